//! What the examples share: a window, a floor under a sun, and taking a screenshot.

use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::light::CascadeShadowConfigBuilder;
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured, save_to_disk};
use bevy_splinebend::SplineBendPlugin;

/// Late enough for the window to have opened and the shaders to have loaded.
const SCREENSHOT_FRAME: u32 = 20;

/// An app with a window and the plugin. Given a path as its argument, it saves a screenshot there and ends.
pub fn app(title: &str, camera: Transform) -> App {
    let screenshot = std::env::args().nth(1);
    let window = Window { title: title.into(), resolution: (960, 540).into(), ..default() };
    let plugins = DefaultPlugins
        .set(WindowPlugin { primary_window: Some(window), ..default() })
        .set(RenderPlugin { synchronous_pipeline_compilation: screenshot.is_some(), ..default() });

    let mut app = App::new();
    app.add_plugins((plugins, SplineBendPlugin::default())).add_systems(Startup, spawn_stage);
    // The default tone mapping needs Bevy's `tonemapping_luts` feature.
    app.world_mut().spawn((Camera3d::default(), Tonemapping::SomewhatBoringDisplayTransform, camera));
    if let Some(path) = screenshot {
        app.add_systems(Update, move |mut frame: Local<u32>, mut commands: Commands| {
            *frame += 1;
            if *frame == SCREENSHOT_FRAME {
                commands
                    .spawn(Screenshot::primary_window())
                    .observe(save_to_disk(path.clone()))
                    .observe(quit);
            }
        });
    }
    app
}

fn spawn_stage(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    let sand =
        materials.add(StandardMaterial { perceptual_roughness: 1.0, ..Color::srgb(0.7, 0.72, 0.7).into() });
    commands.spawn((Mesh3d(meshes.add(Plane3d::new(Vec3::Y, Vec2::splat(40.0)))), MeshMaterial3d(sand)));
    commands.spawn((
        DirectionalLight { illuminance: 4000.0, shadow_maps_enabled: true, ..default() },
        CascadeShadowConfigBuilder { num_cascades: 1, maximum_distance: 18.0, ..default() }.build(),
        Transform::from_xyz(-3.0, 8.0, 2.0).looking_at(Vec3::ZERO, Vec3::Y),
    ));
}

fn quit(_: On<ScreenshotCaptured>, mut exit: MessageWriter<AppExit>) {
    exit.write(AppExit::Success);
}
