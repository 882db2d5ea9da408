//! A creature that waves its arms. Each arm is one spline with two bends: a stretched skin, and
//! rings that come and go as its length changes.
//!
//! Given a path, it saves a screenshot there and ends.

mod common;

use std::f64::consts::TAU;

use bevy::prelude::*;
use bevy_splinebend::splinebend::{Axis, Bend, Fill, MeshOptions, Node, Spline};
use bevy_splinebend::{BendSpline, BentMesh};

const ARMS: u32 = 7;
const NODES: usize = 6;

#[derive(Component)]
struct Arm {
    /// Radians by which its wave leads.
    phase: f64,
}

fn main() -> AppExit {
    let camera = Transform::from_xyz(0.0, 6.5, 8.0).looking_at(Vec3::new(0.0, 0.3, 0.5), Vec3::Y);
    common::app("Arms", camera).add_systems(Startup, spawn_creature).add_systems(Update, wave).run()
}

fn spawn_creature(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) -> Result {
    let flesh = MeshMaterial3d(materials.add(Color::srgb(0.75, 0.2, 0.25)));
    let brass = MeshMaterial3d(materials.add(Color::srgb(0.95, 0.75, 0.3)));
    commands.spawn((Mesh3d(meshes.add(Sphere::new(0.9))), flesh.clone(), Transform::from_xyz(0.0, 0.7, 0.0)));

    // Bevy's round shapes stand along Y.
    let along_y = MeshOptions::default().with_axis(Axis::PlusY);
    let skin = BentMesh::new(meshes.add(Cylinder::new(0.3, 1.0))).with_mesh_options(along_y).with_slices(48);
    let rings = BentMesh::new(meshes.add(Torus::new(0.27, 0.39)))
        .with_mesh_options(along_y)
        .with_bend(Bend::new(Fill::Repeat { gap: 0.3 }).with_start(0.7));

    for number in 0..ARMS {
        let heading = TAU * f64::from(number) / f64::from(ARMS);
        let phase = 3.0 * heading;
        let spline = BendSpline(Spline::new((0..NODES).map(|index| arm_node(index, phase)))?);
        let transform = Transform::from_rotation(Quat::from_rotation_y(heading as f32));
        let arm = commands.spawn((Arm { phase }, spline, transform)).id();
        commands.spawn((skin.clone().with_spline(arm), flesh.clone(), ChildOf(arm)));
        commands.spawn((rings.clone().with_spline(arm), brass.clone(), ChildOf(arm)));
    }
    Ok(())
}

/// A node of an arm that reaches along +X and tapers, `phase` radians into its wave.
fn arm_node(index: usize, phase: f64) -> Node {
    let share = index as f64 / (NODES - 1) as f64;
    let (sway, lift) = (phase - 5.0 * share).sin_cos();
    let position = [0.3 + 4.0 * share, 0.6 + share * (1.1 + 0.8 * lift), 0.9 * share * sway];
    Node::new(position).with_scale([1.2 - 1.05 * share; 2])
}

fn wave(time: Res<Time>, mut arms: Query<(&Arm, &mut BendSpline)>) -> Result {
    for (arm, mut spline) in &mut arms {
        for index in 0..NODES {
            spline.set_node(index, arm_node(index, arm.phase + 1.5 * time.elapsed_secs_f64()))?;
        }
    }
    Ok(())
}
