//! 1,000 swinging ropes, with steady frames. Those out of view are paused.
//!
//! Given a path, it saves a screenshot there and ends. Given `--measure`, it opens no window, and prints what
//! the ropes cost through the plugin and through the library alone.

#[path = "../common/mod.rs"]
mod common;
mod measure;
mod rope;

use bevy::prelude::*;
use bevy_splinebend::{BendSpline, BentMesh, SteadyFrames};

const COLUMNS: usize = 50;
const SPACING: f32 = 0.4;
const HEIGHT: f32 = 2.6;

#[derive(Component)]
struct Rope(usize);

fn main() -> Result<AppExit> {
    if std::env::args().any(|argument| argument == "--measure") {
        return measure::run().map(|()| AppExit::Success);
    }
    let camera = Transform::from_xyz(-3.0, 4.5, 7.0).looking_at(Vec3::new(0.0, 0.8, -1.0), Vec3::Y);
    Ok(common::app("Ropes", camera).add_systems(Startup, hang_ropes).add_systems(Update, swing).run())
}

fn hang_ropes(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) -> Result {
    let tube = meshes.add(rope::to_bevy(rope::tube()?.data()));
    let bent = BentMesh::new(tube).with_loose_bounds(true).with_pause_unseen(true);
    let colors = [20.0, 45.0, 200.0].map(|hue| MeshMaterial3d(materials.add(Color::hsl(hue, 0.7, 0.45))));
    for number in 0..rope::ROPES {
        let (column, row) = (number % COLUMNS, number / COLUMNS);
        let across = (column as f32 - 0.5 * COLUMNS as f32) * SPACING;
        commands.spawn((
            Rope(number),
            (BendSpline(rope::spline()?), SteadyFrames::default(), bent.clone()),
            colors[row % colors.len()].clone(),
            Transform::from_xyz(across, HEIGHT, -SPACING * row as f32),
        ));
    }
    Ok(())
}

fn swing(time: Res<Time>, mut ropes: Query<(&Rope, &mut BendSpline)>) -> Result {
    for (Rope(number), mut spline) in &mut ropes {
        spline.set_positions(&rope::positions(*number, time.elapsed_secs()))?;
    }
    Ok(())
}
