//! Apps with no renderer.

use bevy::camera::primitives::Aabb;
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::render::settings::WgpuSettings;
use bevy_splinebend::splinebend::Stats;
use bevy_splinebend::{BentMesh, SplineBendPlugin};

use crate::fixtures::{line, tube};
use crate::harness::{Harness, windowless_plugins};

#[test]
fn bounds_follow_the_spline_without_a_render_app() {
    let render_creation = WgpuSettings { backends: None, ..default() }.into();
    let plugins = windowless_plugins().set(RenderPlugin { render_creation, ..default() });
    let without_back_end = Harness::new(|app| app.add_plugins((plugins, SplineBendPlugin::default())));
    for mut app in [Harness::headless(), without_back_end] {
        let bent = app.bent(&tube(8));
        let entity = app.spawn((line(1.0), bent));
        for length in [3.0, 7.0] {
            app.move_node(entity, 1, [length, 0.0, 0.0]);
            assert_eq!(app.frame(), Stats::default());
            let corner = Vec3::from(app.get::<Aabb>(entity).unwrap().max());
            assert!(corner.abs_diff_eq(Vec3::new(length as f32, 0.2, 0.2), 1e-3), "{corner}");
        }
    }
}

#[test]
fn an_app_without_assets_runs() {
    let mut app = Harness::new(|app| app.add_plugins((MinimalPlugins, SplineBendPlugin::default())));
    let entity = app.spawn((line(1.0), BentMesh::new(Handle::default())));
    app.frame();
    assert_eq!((app.get::<Mesh3d>(entity), app.error(entity)), (None, None));
}
