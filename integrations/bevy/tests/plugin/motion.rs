//! Bends that move in every frame: steady frames, a rest direction, rigid hands and loose bounds.

use bevy::camera::primitives::Aabb;
use bevy::math::DVec3;
use bevy::prelude::*;
use bevy_splinebend::splinebend::{MeshOptions, Node, Spline, SplineOptions, Stats};
use bevy_splinebend::{BendSpline, SteadyFrames};

use crate::fixtures::{curve, line, tube};
use crate::harness::Harness;

/// An arm that leans from the vertical, by this much along X.
fn arm(lean: f64, options: SplineOptions) -> BendSpline {
    BendSpline(Spline::with_options([[0.0; 3], [lean, 2.0, 0.0]].map(Node::new), options).unwrap())
}

fn side(app: &Harness, entity: Entity) -> DVec3 {
    app.get::<BendSpline>(entity).unwrap().station_at(0.0).unwrap().side.into()
}

#[test]
fn steady_frames_turn_a_flip_into_steps_and_then_cost_nothing() {
    const MAX_TWIST: f64 = 0.5;
    let (mut app, source) = (Harness::rendering(), tube(6));
    let bent = app.bent(&source);
    let entity = app.spawn((arm(0.01, default()), SteadyFrames::new(MAX_TWIST), bent));
    app.frame();
    let mut before = side(&app, entity);
    app.move_node(entity, 1, [-0.01, 2.0, 0.0]);
    // Half a turn is six whole steps and part of a seventh.
    for _ in 0..7 {
        assert_eq!(app.frame().bends, 1);
        assert!(side(&app, entity).angle_between(before) <= MAX_TWIST);
        before = side(&app, entity);
        app.assert_matches_reference(entity, &source);
    }
    assert!(side(&app, entity).abs_diff_eq(DVec3::NEG_Z, 1e-5));
    assert_eq!(app.frame(), Stats::default());
}

#[test]
fn without_the_component_the_frames_are_the_ordinary_ones_again() {
    let (mut app, source) = (Harness::rendering(), tube(6));
    let bent = app.bent(&source);
    let entity = app.spawn((arm(0.01, default()), SteadyFrames::default(), bent));
    app.frame();
    app.move_node(entity, 1, [-0.01, 2.0, 0.0]);
    app.frame();
    assert!(side(&app, entity).z > 0.999);
    app.world_mut().entity_mut(entity).remove::<SteadyFrames>();
    app.frame();
    assert!(side(&app, entity).z < -0.999);
    app.assert_matches_reference(entity, &source);
}

#[test]
fn a_bad_limit_is_reported_until_it_is_put_right() {
    let mut app = Harness::headless();
    let bent = app.bent(&tube(6));
    let entity = app.spawn((curve(), SteadyFrames::new(-1.0), bent));
    app.frame();
    assert!(app.error(entity).unwrap().contains("max_twist"));
    app.world_mut().get_mut::<SteadyFrames>(entity).unwrap().max_twist = 0.1;
    app.frame();
    assert!(app.error(entity).is_none() && app.get::<Mesh3d>(entity).is_some());
}

#[test]
fn an_arm_with_a_rest_direction_keeps_its_side_and_its_hand() {
    let (mut app, source) = (Harness::rendering(), tube(6));
    let hand = MeshOptions::default().with_span([0.0, 0.7]).with_rigid_overhang(true);
    let bent = app.bent(&source).with_mesh_options(hand).with_slices(7);
    let entity = app.spawn((arm(0.001, SplineOptions::default().with_rest_direction([0.0, 1.0, 0.0])), bent));
    for (lean, length) in [(0.001, 2.0), (-0.001, 0.5)] {
        app.move_node(entity, 1, [lean, length, 0.0]);
        app.frame();
        app.assert_matches_reference(entity, &source);
        assert!(side(&app, entity).z > 0.999);
        let top = app.get::<Aabb>(entity).unwrap().max().y;
        assert!((f64::from(top) - (length + 0.3)).abs() < 1e-3, "{top}");
    }
}

#[test]
fn loose_bounds_are_the_control_points_and_the_radius() {
    let mut app = Harness::headless();
    let bent = app.bent(&tube(8)).with_loose_bounds(true);
    let entity = app.spawn((line(1.0), bent));
    for length in [3.0, 7.0] {
        app.move_node(entity, 1, [length, 0.0, 0.0]);
        app.frame();
        let corner = Vec3::from(app.get::<Aabb>(entity).unwrap().max());
        assert!(corner.abs_diff_eq(Vec3::new(length as f32 + 0.2, 0.2, 0.2), 1e-3), "{corner}");
    }
}
