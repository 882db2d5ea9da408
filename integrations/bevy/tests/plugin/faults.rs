//! Bad input is reported once, with its cause and remedy, and can be put right.

use std::cell::RefCell;
use std::io::{self, Write};
use std::sync::Once;

use bevy::asset::RenderAssetUsages;
use bevy::ecs::schedule::SingleThreadedExecutor;
use bevy::log::{Level, tracing_subscriber};
use bevy::mesh::{Indices, MeshVertexAttribute, PrimitiveTopology, VertexFormat};
use bevy::prelude::*;
use bevy_splinebend::BentMesh;
use bevy_splinebend::splinebend::{Bend, Fill, MeshOptions};

use crate::fixtures::{bevy_mesh, curve, repeat, tube};
use crate::harness::Harness;

thread_local! {
    static LOG: RefCell<Vec<u8>> = RefCell::default();
}

/// Keeps each thread's log apart, since tests run side by side.
struct ThreadLog;

impl Write for ThreadLog {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        LOG.with_borrow_mut(|log| log.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[track_caller]
fn assert_reported_once(mesh: Mesh, spoil: impl FnOnce(BentMesh) -> BentMesh, message: &str) {
    static SUBSCRIBE: Once = Once::new();
    SUBSCRIBE.call_once(|| {
        tracing_subscriber::fmt().with_max_level(Level::ERROR).with_writer(|| ThreadLog).init()
    });
    let mut app = Harness::headless();
    app.edit_schedule(PostUpdate, |schedule| _ = schedule.set_executor(SingleThreadedExecutor::new()));
    let (good, bad) = (app.bent(&tube(6)), spoil(BentMesh::new(app.meshes().add(mesh))));
    let (entity, bystander) = (app.spawn((curve(), bad)), app.spawn((curve(), good.clone())));
    for step in 1..5 {
        app.move_node(entity, 0, [0.0, f64::from(step), 0.0]);
        app.frame();
    }
    let (error, log) = (app.error(entity).unwrap(), String::from_utf8(LOG.take()).unwrap());
    assert!(error.contains(message), "{error}");
    assert!(log.lines().count() == 1 && log.contains(message) && log.contains(&entity.to_string()), "{log}");
    assert!(app.get::<Mesh3d>(entity).is_none() && app.get::<Mesh3d>(bystander).is_some());

    *app.edit(entity) = good;
    app.frame();
    assert!(app.error(entity).is_none() && app.get::<Mesh3d>(entity).is_some());
}

#[test]
fn bad_meshes() {
    let good = || bevy_mesh(&tube(6));
    let with = |edit: fn(&mut Mesh)| {
        let mut mesh = good();
        edit(&mut mesh);
        mesh
    };
    let flat = MeshVertexAttribute { format: VertexFormat::Float32x2, ..Mesh::ATTRIBUTE_POSITION };
    let cases = [
        (good().with_removed_attribute(Mesh::ATTRIBUTE_POSITION), "no positions; give it"),
        (Mesh::new(PrimitiveTopology::LineList, default()), "is a LineList; use a TriangleList"),
        (good().with_inserted_indices(Indices::U32(vec![])), "no triangles; give it"),
        (good().with_inserted_indices(Indices::U32(vec![0, 1, 999])), "index 2 is 999"),
        (good().with_inserted_indices(Indices::U32(vec![0, 1])), "three for each triangle"),
        (good().with_inserted_attribute(flat, vec![[0.0_f32; 2]; 3]), "another format; use Float32x3"),
        (good().with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, vec![Vec3::Y]), "one for each position"),
        (good().with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, vec![Vec3::NAN]), "NaN; use a finite"),
        (with(|mesh| mesh.asset_usage = RenderAssetUsages::RENDER_WORLD), "add MAIN_WORLD"),
    ];
    for (mesh, message) in cases {
        assert_reported_once(mesh, |bent| bent, message);
    }
}

#[test]
fn bad_settings() {
    let check =
        |spoil: fn(BentMesh) -> BentMesh, message| assert_reported_once(bevy_mesh(&tube(6)), spoil, message);
    check(|bent| bent.with_spline(Entity::PLACEHOLDER), "has no BendSpline; add one");
    check(|bent| bent.with_slices(0), "slices is 0.0; use 1 or more");
    check(|bent| bent.with_bend(repeat().with_start(2.0).with_end(1.0)), "swap them");
    check(|bent| bent.with_bend(repeat().with_slide(f64::NAN)), "slide is NaN");
    check(|bent| bent.with_mesh_options(MeshOptions::default().with_scale([f64::NAN; 3])), "scale is NaN");
    check(|bent| bent.with_bend(Bend::new(Fill::Fit { count: Some(u64::MAX) })), "use fewer copies");
    // Its figure differs in every frame.
    check(|bent| bent.with_bend(Bend::new(Fill::Repeat { gap: -0.999_999 })), "use fewer copies");
}
