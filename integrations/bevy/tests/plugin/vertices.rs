//! What is written into Bevy's buffers, and when.

use bevy::prelude::*;
use bevy_splinebend::splinebend::{Axis, Bend, DistanceUv, MeshData, MeshOptions, Stats};
use bevy_splinebend::{BendSpline, BentMesh, SplineBendPlugin};

use crate::fixtures::{bevy_mesh, curve, line, painted_tube, reference, repeat, tube};
use crate::harness::{Harness, windowless_plugins};

#[test]
fn every_mix_of_attributes_is_right_in_its_first_frame() {
    let mut app = Harness::rendering();
    let spline = app.spawn(curve());
    let spawn = |mix: u32| {
        let mut source = painted_tube();
        let has = |bit: u32| mix >> bit & 1 == 1;
        source.uv_sets[0].retain(|_| has(0));
        source.uv_sets[1].retain(|_| has(1));
        source.tangents.retain(|_| has(2));
        source.colors.retain(|_| has(3));
        let bent = app.bent(&source).with_spline(spline).with_bend(repeat()).with_slices(3);
        (app.spawn(bent), source)
    };
    let bends: Vec<_> = (0..16).map(spawn).collect();
    app.frame();
    for (entity, source) in bends {
        app.assert_matches_reference(entity, &source);
    }
}

#[test]
fn a_source_needs_neither_indices_nor_normals() {
    let mut app = Harness::rendering();
    let source = MeshData::new(vec![[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [0.0, 0.5, 0.0]], vec![0, 1, 2]);
    let handle = app.meshes().add(bevy_mesh(&source).with_removed_indices());
    let entity = app.spawn((curve(), BentMesh::new(handle).with_bend(repeat())));
    app.frame();
    app.assert_matches_reference(entity, &source);
}

#[test]
fn each_kind_of_edit_shows_in_its_own_frame() {
    let (mut app, source, other_source) = (Harness::rendering(), painted_tube(), tube(5));
    let (bent, other_spline) = (app.bent(&source), app.spawn(line(3.5)));
    let entity = app.spawn((curve(), bent));
    app.frame();
    let mirrored = MeshOptions::default().with_scale([1.0, -2.0, 1.0]).with_axis(Axis::PlusZ);
    let edits: [&dyn Fn(&mut Harness); 7] = [
        &|app| app.edit(entity).slices = Some(12),
        &|app| app.move_node(entity, 1, [2.0, 6.0, -3.0]),
        &|app| app.edit(entity).bend = repeat(),
        &|app| app.edit(entity).bend.origin = Some([10.0, 0.0, 3.0]),
        &|app| app.edit(entity).mesh_options = mirrored,
        &|app| app.edit(entity).spline = Some(other_spline),
        &|app| app.move_node(other_spline, 0, [0.0, 1.0, 0.0]),
    ];
    for edit in edits {
        edit(&mut app);
        assert_eq!(app.frame().bends, 1);
        app.assert_matches_reference(entity, &source);
    }
    app.edit(entity).source = app.bent(&other_source).source;
    app.frame();
    app.assert_matches_reference(entity, &other_source);
}

#[test]
fn distance_uvs_are_added_to_a_source_that_has_none() {
    let (mut app, source) = (Harness::rendering(), tube(6));
    let bent = app.bent(&source);
    let entity = app.spawn((line(4.0), bent));
    app.frame();
    app.edit(entity).bend = Bend::default().with_uv(DistanceUv::new(0.5));
    app.frame();
    assert!(reference(app.world(), entity, &source).uvs.as_flattened().contains(&8.0));
    app.assert_matches_reference(entity, &source);
}

#[test]
fn the_copies_follow_the_length_of_the_spline() {
    let (mut app, source) = (Harness::rendering(), painted_tube());
    let bent = app.bent(&source).with_bend(repeat());
    let entity = app.spawn((line(1.0), bent));
    for copies in [3, 4, 40, 2, 0, 0, 5, 5] {
        app.move_node(entity, 1, [copies as f64 + 0.5, 0.0, 0.0]);
        app.frame();
        if copies == 0 {
            assert_eq!((app.get::<Mesh3d>(entity), app.error(entity)), (None, None));
        } else {
            assert_eq!(app.place(entity).1.len(), copies * source.positions.len());
            app.assert_matches_reference(entity, &source);
        }
    }
}

#[test]
fn a_shared_source_is_uploaded_once_and_only_moved_bends_are_written() {
    let (mut app, source) = (Harness::rendering(), painted_tube());
    let (bent, splines) = (app.bent(&source).with_slices(4), [app.spawn(curve()), app.spawn(line(5.0))]);
    let bends: Vec<_> = (0..20).map(|i| app.spawn(bent.clone().with_spline(splines[i % 2]))).collect();
    let shared = app.frame();
    assert_eq!((shared.bends, shared.dispatches), (20, 1));

    app.move_node(splines[0], 2, [5.0, 5.0, 5.0]);
    let moved = app.frame();
    assert_eq!((moved.bends, moved.mesh_bytes), (10, 0));
    bends.iter().for_each(|&entity| app.assert_matches_reference(entity, &source));

    for entity in bends {
        app.world_mut().despawn(entity);
    }
    app.spawn(bent.with_spline(splines[0]));
    let successor = app.frame();
    assert_eq!((successor.bends, successor.mesh_bytes), (1, 0));

    let unshared = app.bent(&source).with_slices(4).with_spline(splines[0]);
    app.spawn(unshared);
    assert!(shared.mesh_bytes > 0);
    assert_eq!(app.frame().mesh_bytes, shared.mesh_bytes);
}

#[test]
fn a_still_frame_does_no_work_and_changes_nothing() {
    let (mut app, source) = (Harness::rendering(), tube(6));
    let bent = app.bent(&source);
    let entity = app.spawn((curve(), bent));
    assert_eq!(app.frame().bends, 1);
    let ticks = |app: &Harness| {
        let entity = app.world().entity(entity);
        [entity.get_change_ticks::<Mesh3d>(), entity.get_change_ticks::<bevy::camera::primitives::Aabb>()]
            .map(|ticks| ticks.unwrap().changed)
    };
    let before = ticks(&app);
    for _ in 0..3 {
        assert_eq!(app.frame(), Stats::default());
    }
    app.edit(entity).set_changed();
    app.world_mut().get_mut::<Transform>(entity).unwrap().translation.x = 3.0;
    assert_eq!(app.frame(), Stats::default());
    assert_eq!(ticks(&app), before);
    app.assert_matches_reference(entity, &source);
}

#[test]
fn the_plugin_can_come_before_the_renderer() {
    let mut app = Harness::new(|app| app.add_plugins((SplineBendPlugin::default(), windowless_plugins())));
    let bent = app.bent(&tube(6));
    let entity = app.spawn((curve(), bent));
    app.frame();
    app.assert_matches_reference(entity, &tube(6));
}

#[test]
fn an_edit_after_the_plugin_has_run_waits_for_the_next_frame() {
    let (mut app, source) = (Harness::rendering(), tube(6));
    let bent = app.bent(&source).with_bend(repeat());
    let entity = app.spawn((line(2.5), bent));
    let lengthen = |mut spline: Single<&mut BendSpline>| spline.set_position(1, [9.5, 0.0, 0.0]).unwrap();
    app.add_systems(Last, lengthen.run_if(run_once));
    assert_eq!(app.frame().vertices, 2 * source.positions.len() as u64);
    app.frame();
    app.assert_matches_reference(entity, &source);
}
