//! What Bevy's standard material draws, seen from above with one pixel to a unit.

use bevy::camera::{RenderTarget, ScalingMode};
use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::prelude::*;
use bevy::render::render_resource::TextureFormat;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};
use bevy_splinebend::BentMesh;
use bevy_splinebend::splinebend::MeshOptions;

use crate::fixtures::{line, repeat};
use crate::harness::Harness;

/// Pixels, and units, across the picture.
const SIZE: u32 = 32;

#[derive(Resource, Default)]
struct Picture(Option<Image>);

/// White ground, under a sun that casts shadows as far along +Z as their caster is high.
fn spawn_stage(app: &mut Harness) -> Handle<Image> {
    let world = app.world_mut();
    let image = world.add_asset(Image::new_target_texture(SIZE, SIZE, TextureFormat::Rgba8UnormSrgb, None));
    let scaling_mode = ScalingMode::Fixed { width: SIZE as f32, height: SIZE as f32 };
    world.spawn((
        Camera3d::default(),
        Projection::from(OrthographicProjection { scaling_mode, ..OrthographicProjection::default_3d() }),
        RenderTarget::from(image.clone()),
        (Tonemapping::None, Msaa::Off),
        Transform::from_xyz(0.0, 20.0, 0.0).looking_at(Vec3::ZERO, Vec3::NEG_Z),
    ));
    let sun = Transform::from_xyz(0.0, 1.0, -1.0).looking_at(Vec3::ZERO, Vec3::Y);
    world.spawn((DirectionalLight { shadow_maps_enabled: true, ..default() }, sun));
    let ground = Mesh3d(world.add_asset(Plane3d::new(Vec3::Y, Vec2::splat(SIZE as f32))));
    let white = MeshMaterial3d::<StandardMaterial>(world.add_asset(Color::WHITE));
    world.spawn((ground, white));
    image
}

/// The pixels that are red, and those that are in shadow, in the very next frame.
fn count_pixels(app: &mut Harness, image: &Handle<Image>) -> [usize; 2] {
    app.init_resource::<Picture>().world_mut().spawn(Screenshot::image(image.clone())).observe(
        |captured: On<ScreenshotCaptured>, mut picture: ResMut<Picture>| {
            picture.0 = Some(captured.image.clone())
        },
    );
    let picture = (0..1000).find_map(|_| {
        app.frame();
        app.wait_for_device();
        app.world_mut().resource_mut::<Picture>().0.take()
    });
    let bytes = picture.expect("the screenshot arrives").data.unwrap();
    let count = |test: fn(u8, u8) -> bool| bytes.chunks(4).filter(|pixel| test(pixel[0], pixel[1])).count();
    [count(|red, green| red > 200 && green < 128), count(|red, green| red < 128 && green < 128)]
}

#[test]
fn bends_are_drawn_shadowed_and_culled_in_the_space_of_their_own_entity() {
    let mut app = Harness::rendering();
    let image = spawn_stage(&mut app);
    let spline = app.spawn((line(4.5), Transform::from_xyz(500.0, 0.0, 0.0)));
    let red = MeshMaterial3d::<StandardMaterial>(app.world_mut().add_asset(Color::srgb(1.0, 0.0, 0.0)));
    // Each copy covers two pixels, and so does its shadow.
    let tile = BentMesh::new(app.meshes().add(Cuboid::new(1.0, 0.01, 1.0)))
        .with_mesh_options(MeshOptions::default().with_scale([1.0, 1.0, 2.0]));
    let entity =
        app.spawn((tile.with_spline(spline).with_bend(repeat()), red, Transform::from_xyz(-8.0, 5.0, 0.0)));
    // Bevy's shaders take a few frames to load.
    for _ in 0..10 {
        app.frame();
    }
    assert_eq!(count_pixels(&mut app, &image), [8, 8]);

    for copies in [20, 3, 0, 7] {
        app.move_node(spline, 1, [copies as f64 + 0.5, 0.0, 0.0]);
        assert_eq!(count_pixels(&mut app, &image), [2 * copies; 2]);
    }
    for (x, pixels) in [(200.0, 0), (2.0, 14)] {
        app.move_node(spline, 0, [x, 0.0, 0.0]);
        app.move_node(spline, 1, [x + 7.5, 0.0, 0.0]);
        assert_eq!(count_pixels(&mut app, &image), [pixels; 2]);
        assert_eq!(app.get::<ViewVisibility>(entity).unwrap().get(), pixels > 0);
    }
    let mut bent = app.world_mut().entity_mut(entity).take::<BentMesh>().unwrap();
    assert_eq!(count_pixels(&mut app, &image), [0, 0]);

    bent.source = app.meshes().reserve_handle();
    app.world_mut().entity_mut(entity).insert(bent.clone());
    assert_eq!(count_pixels(&mut app, &image), [0, 0]);
    // The second has no UVs, and so needs another pipeline and another slab.
    let wide = Mesh::from(Cuboid::new(1.0, 0.01, 2.0));
    let wider = Mesh::from(Cuboid::new(1.0, 0.01, 3.0)).with_removed_attribute(Mesh::ATTRIBUTE_UV_0);
    for (source, pixels) in [(wide, [28, 28]), (wider, [42, 35])] {
        app.meshes().insert(&bent.source, source).unwrap();
        app.frame();
        assert_eq!(count_pixels(&mut app, &image), pixels);
    }
}

#[test]
fn an_unseen_bend_is_paused_and_is_right_in_the_frame_of_its_return() {
    let mut app = Harness::rendering();
    let image = spawn_stage(&mut app);
    let red = MeshMaterial3d::<StandardMaterial>(app.world_mut().add_asset(Color::srgb(1.0, 0.0, 0.0)));
    let tile = BentMesh::new(app.meshes().add(Cuboid::new(1.0, 0.01, 2.0))).with_pause_unseen(true);
    let entity = app.spawn((line(4.0), tile, red, Transform::from_xyz(-8.0, 5.0, 0.0)));
    for _ in 0..10 {
        app.frame();
    }
    assert_eq!(count_pixels(&mut app, &image), [8, 8]);

    let out_of_view = Transform::from_xyz(5000.0, 5.0, 0.0);
    for length in [5.0, 6.0] {
        app.world_mut().entity_mut(entity).insert(out_of_view);
        app.move_node(entity, 1, [length, 0.0, 0.0]);
        assert_eq!(app.frame().bends, 0);
    }
    app.world_mut().entity_mut(entity).insert(Transform::from_xyz(-8.0, 5.0, 0.0));
    assert_eq!(count_pixels(&mut app, &image), [12, 12]);

    app.world_mut().entity_mut(entity).insert(Visibility::Hidden);
    app.edit(entity).slices = Some(3);
    assert_eq!(app.frame().bends, 0);
    app.edit(entity).pause_unseen = false;
    assert_eq!(app.frame().bends, 1);
}
