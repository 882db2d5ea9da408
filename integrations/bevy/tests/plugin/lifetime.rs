//! Sources, splines, bends and devices that come and go.

use bevy::camera::primitives::Aabb;
use bevy::camera::visibility::{NoAutoAabb, VisibilityClass};
use bevy::ecs::entity_disabling::Disabled;
use bevy::prelude::*;
use bevy::render::error_handler::{RenderErrorHandler, RenderErrorPolicy};
use bevy::render::renderer::RenderDevice;
use bevy_splinebend::{BendSpline, BentMesh};

use crate::fixtures::{bevy_mesh, curve, painted_tube, repeat, tube};
use crate::harness::Harness;

/// Vertices and indices, and from Bevy 0.20 metadata.
const ALLOCATIONS_PER_MESH: usize = if cfg!(bevy_0_20) { 3 } else { 2 };

#[test]
fn a_source_can_load_late_change_and_go() {
    let mut app = Harness::rendering();
    let handle = app.meshes().reserve_handle();
    let bends = [(); 2].map(|()| app.spawn((curve(), BentMesh::new(handle.clone()).with_bend(repeat()))));
    let mut taller = tube(6);
    taller.positions.iter_mut().for_each(|position| position[1] *= 2.0);
    for source in [None, Some(tube(6)), Some(taller), Some(painted_tube()), None, Some(tube(4))] {
        match &source {
            Some(source) => app.meshes().insert(&handle, bevy_mesh(source)).unwrap(),
            None => drop(app.meshes().remove(&handle)),
        }
        app.frame();
        app.frame();
        for entity in bends {
            match &source {
                Some(source) => app.assert_matches_reference(entity, source),
                None => assert_eq!((app.get::<Mesh3d>(entity), app.error(entity)), (None, None)),
            }
        }
    }
}

#[test]
fn every_way_of_ending_a_bend_frees_its_mesh() {
    let mut app = Harness::rendering();
    let bent = app.bent(&tube(6));
    app.frame();
    let held = |app: &mut Harness| (app.meshes().len(), app.allocator().key_to_slab.len());
    let before = held(&mut app);
    let endings: [fn(&mut World, Entity, Entity); 4] = [
        |world, bend, _| world.entity_mut(bend).despawn(),
        |world, _, spline| world.entity_mut(spline).despawn(),
        |world, bend, _| _ = world.entity_mut(bend).remove::<BentMesh>(),
        |world, _, spline| _ = world.entity_mut(spline).remove::<BendSpline>(),
    ];
    for end in endings {
        let spline = app.spawn(curve());
        let bend = app.spawn(bent.clone().with_spline(spline));
        app.frame();
        assert_eq!(held(&mut app), (before.0 + 1, before.1 + ALLOCATIONS_PER_MESH));
        end(app.world_mut(), bend, spline);
        app.frame();
        assert!(app.get::<Mesh3d>(bend).is_none());
        assert!(app.get::<Aabb>(bend).is_none() && app.get::<NoAutoAabb>(bend).is_none());
        app.frame();
        assert_eq!(held(&mut app), before);
    }
}

#[test]
fn components_can_be_removed_and_added_again() {
    let (mut app, source) = (Harness::rendering(), tube(6));
    let bent = app.bent(&source);
    let entity = app.spawn((curve(), bent.clone()));
    for (frames_between, height) in [(0, 1.0), (1, 2.0), (3, 3.0)] {
        app.frame();
        app.world_mut().entity_mut(entity).remove::<(BentMesh, BendSpline)>();
        for _ in 0..frames_between {
            app.frame();
        }
        app.world_mut().entity_mut(entity).insert((curve(), bent.clone()));
        app.move_node(entity, 0, [0.0, height, 0.0]);
        app.frame();
        app.assert_matches_reference(entity, &source);
        assert_eq!(app.get::<VisibilityClass>(entity).unwrap().len(), 1);
    }
}

#[test]
fn a_mesh_put_in_place_of_a_bend_stays_and_gets_its_own_bounds() {
    let mut app = Harness::rendering();
    let (bent, cube) = (app.bent(&tube(6)), Mesh3d(app.meshes().add(Cuboid::from_length(2.0))));
    let entity = app.spawn((curve(), bent));
    app.frame();
    app.world_mut().entity_mut(entity).remove::<BentMesh>().insert(cube.clone());
    app.frame();
    assert_eq!(app.get(entity), Some(&cube));
    assert_eq!(app.get(entity), Some(&Aabb::from_min_max(Vec3::NEG_ONE, Vec3::ONE)));
}

#[test]
fn a_cloned_entity_bends_on_its_own_and_a_disabled_one_keeps_up() {
    let (mut app, source) = (Harness::rendering(), tube(6));
    let bent = app.bent(&source);
    let original = app.spawn((curve(), bent));
    app.frame();
    let clone = app.world_mut().entity_mut(original).clone_and_spawn();
    app.world_mut().entity_mut(original).insert(Disabled);
    app.move_node(clone, 0, [0.0, 4.0, 0.0]);
    app.move_node(original, 0, [0.0, -4.0, 0.0]);
    app.frame();
    app.world_mut().entity_mut(original).remove::<Disabled>();
    app.frame();
    app.assert_matches_reference(original, &source);
    app.assert_matches_reference(clone, &source);
}

#[test]
fn bends_are_written_again_on_a_new_device() {
    let (mut app, source) = (Harness::rendering(), tube(6));
    app.insert_resource(RenderErrorHandler(|_, _, _| RenderErrorPolicy::Recover(default())));
    let bent = app.bent(&source);
    let entity = app.spawn((curve(), bent));
    app.frame();
    assert_eq!(app.frame().mesh_bytes, 0);
    app.world().resource::<RenderDevice>().wgpu_device().destroy();
    app.wait_for_device();
    assert!((0..10).any(|_| app.frame().mesh_bytes > 0), "the source is uploaded to the new device");
    app.assert_matches_reference(entity, &source);
}
