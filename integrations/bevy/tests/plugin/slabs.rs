//! Bevy's allocator moving things about, and the limits of it and of the device.

use bevy::pbr::PbrPlugin;
use bevy::prelude::*;
use bevy::render::mesh::allocator::MeshAllocatorSettings;
use bevy::render::settings::{WgpuLimits, WgpuSettings};
use bevy::render::{RenderApp, RenderPlugin};
use bevy_splinebend::SplineBendPlugin;

use crate::fixtures::{bevy_mesh, curve, line, repeat, tube};
use crate::harness::{Harness, windowless_plugins};

/// A position and a normal.
const STRIDE: u32 = 24;
const LARGE_BYTES: u64 = 1 << 18;

fn with_small_slabs() -> Harness {
    Harness::new(|app| {
        app.add_plugins((windowless_plugins(), SplineBendPlugin::default()));
        let mut settings = app.sub_app_mut(RenderApp).world_mut().resource_mut::<MeshAllocatorSettings>();
        (settings.min_slab_size, settings.large_threshold) = (4096, LARGE_BYTES);
        app
    })
}

#[test]
fn a_bend_follows_its_slab_into_a_larger_buffer() {
    let (mut app, source) = (with_small_slabs(), tube(6));
    let bent = app.bent(&source);
    let entity = app.spawn((curve(), bent));
    app.frame();
    let (old_buffer, _) = app.place(entity);

    let _large = app.meshes().add(bevy_mesh(&tube(1000)));
    app.frame();
    assert_ne!(app.place(entity).0, old_buffer);
    app.assert_matches_reference(entity, &source);
    app.move_node(entity, 0, [0.0, 3.0, 0.0]);
    app.frame();
    app.assert_matches_reference(entity, &source);
}

#[test]
fn a_bend_that_moves_within_a_slab_leaves_its_neighbours_alone() {
    let (mut app, source) = (Harness::rendering(), tube(6));
    let bent = app.bent(&source).with_bend(repeat());
    let entity = app.spawn((line(2.5), bent));
    app.frame();
    let plain = bevy_mesh(&tube(4));
    let handle = app.meshes().add(plain.clone());
    let behind = app.spawn(Mesh3d(handle));
    app.frame();
    let (old_buffer, old_vertices) = app.place(entity);

    app.move_node(entity, 1, [30.5, 0.0, 0.0]);
    let handle = app.meshes().add(plain.clone());
    let successor = app.spawn(Mesh3d(handle));
    app.frame();
    let (buffer, vertices) = app.place(entity);
    assert!(buffer == old_buffer && vertices.start != old_vertices.start);
    assert_eq!(app.place(successor).1.start, old_vertices.start);
    app.assert_matches_reference(entity, &source);
    for neighbour in [behind, successor] {
        assert_eq!(
            app.read(&buffer, app.place(neighbour).1, STRIDE),
            plain.create_packed_vertex_buffer_data()
        );
    }
}

#[test]
fn a_mesh_uploaded_again_to_the_same_place_is_written_again() {
    let (mut app, source) = (Harness::rendering(), tube(6));
    let bent = app.bent(&source);
    app.frame();
    let entity = app.spawn((curve(), bent));
    app.frame();
    let (place, output) = (app.place(entity), app.get::<Mesh3d>(entity).unwrap().id());
    app.meshes().get_mut(output).unwrap().enable_raytracing = false;
    app.frame();
    assert_eq!(app.place(entity), place);
    app.assert_matches_reference(entity, &source);
}

#[test]
fn a_bend_too_large_for_a_slab_is_reported() {
    let (mut app, source) = (with_small_slabs(), tube(6));
    let most = (LARGE_BYTES - 1) / (u64::from(STRIDE) * source.positions.len() as u64);
    let bent = app.bent(&source).with_bend(repeat());
    let entity = app.spawn((line(most as f64 + 1.5), bent));
    app.frame();
    assert!(app.error(entity).unwrap().contains(&format!("must stay under {LARGE_BYTES}")));
    app.move_node(entity, 1, [most as f64 + 0.5, 0.0, 0.0]);
    app.frame();
    app.assert_matches_reference(entity, &source);
}

/// Leaves out Bevy's materials, which have demands of their own.
fn with_limits(limits: WgpuLimits) -> Harness {
    let render_creation = WgpuSettings { constrained_limits: Some(limits), ..default() }.into();
    let plugins =
        windowless_plugins().set(RenderPlugin { render_creation, ..default() }).disable::<PbrPlugin>();
    Harness::new(|app| app.add_plugins((plugins, SplineBendPlugin::default())))
}

#[test]
fn a_device_without_compute_shaders_is_reported() {
    let mut app = with_limits(WgpuLimits::downlevel_webgl2_defaults());
    let bent = app.bent(&tube(6));
    let entity = app.spawn((curve(), bent));
    app.frame();
    app.frame();
    assert!(app.error(entity).unwrap().contains("request a device with compute limits"));
}

#[test]
fn a_bend_that_the_device_refuses_does_not_stop_the_others() {
    let mut app = with_limits(WgpuLimits { max_storage_buffer_binding_size: 1 << 16, ..default() });
    let (source, bent) = (tube(3), app.bent(&tube(3)));
    let [good, refused] = [8, 1000].map(|slices| app.spawn((curve(), bent.clone().with_slices(slices))));
    for height in [1.0, 2.0, 3.0] {
        app.move_node(good, 0, [0.0, height, 0.0]);
        app.frame();
        app.assert_matches_reference(good, &source);
    }
    assert!(app.error(refused).unwrap().contains("the samples of one copy"));
    app.edit(refused).slices = Some(4);
    app.frame();
    app.frame();
    app.assert_matches_reference(refused, &source);
}
