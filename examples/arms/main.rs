//! A character whose rubber arms stretch and circle through the vertical, with rigid hands and no pop.
//!
//! `cargo run --release --example arms` opens a window; add `-- arms.png 120` to write a lap's frames.

mod character;
#[path = "../viewer/mod.rs"]
mod viewer;

use std::f64::consts::PI;

use glam::{DVec3, Vec3};
use splinebend::{Bend, BendSet, Mesh, MeshOptions, Node, Result, Spline, SplineId, SplineOptions};
use viewer::Look;
use viewer::bends::{Animation, Bends};

/// 3° a frame, at 60 frames a second.
const RADIANS_PER_SECOND: f64 = PI;
/// The most that an arm twists in a frame: 6°.
const MAX_TWIST: f64 = 0.105;
const ARM_NODES: usize = 5;
/// The signs of X on the character's two sides.
const SIDES: [f64; 2] = [-1.0, 1.0];

struct Character {
    set: BendSet,
    arms: Vec<SplineId>,
}

impl Animation for Character {
    const LOOK: Look = Look {
        eye: Vec3::new(0.6, 3.0, 7.2),
        target: Vec3::new(0.0, 2.1, 0.0),
        radius: 4.0,
        paint: character::paint,
        repeats_per_unit: 0.0,
    };

    fn new() -> Result<Self> {
        let mut set = BendSet::new();
        let mut add = |mesh: Mesh, spline: Spline| {
            let (mesh, spline) = (set.add_mesh(mesh), set.add_spline(spline));
            set.add_bend(mesh, spline, Bend::default()).map(|_| spline)
        };
        let facing_ahead = |position: [f64; 3]| Node::new(position).with_up(DVec3::Z);
        add(
            Mesh::new(character::body())?,
            Spline::new([[0.0, 1.0, 0.0], [0.0, 2.9, 0.0]].map(facing_ahead))?,
        )?;

        // A limb's tube runs from X = 0 to 1. The hand or the shoe beyond that keeps its shape.
        let limb = MeshOptions::default().with_span([0.0, 1.0]).with_rigid_overhang(true);
        let mut arms = Vec::new();
        for side in SIDES {
            let leg = [
                facing_ahead([0.2 * side, 1.2, 0.0]),
                Node::new([0.4 * side, 0.24, 0.0]).with_handle_in([0.0, 0.4, 0.0]),
            ];
            add(Mesh::with_options(character::leg(), limb)?, Spline::new(leg)?)?;

            // The arm is modelled sticking out to the side, with the back of its hand up.
            let at_rest = SplineOptions::default().with_rest_direction([side, 0.0, 0.0]);
            let mesh = Mesh::with_options(character::arm(), limb.with_scale([1.0, 1.0, side]))?;
            arms.push(add(mesh, Spline::with_options([Node::new([0.0; 3]); ARM_NODES], at_rest)?)?);
        }
        Ok(Self { set, arms })
    }

    fn at(&mut self, seconds: f64) -> Result<&BendSet> {
        for (side, &arm) in SIDES.into_iter().zip(&self.arms) {
            // The arm turns in a vertical plane, so twice a lap it points straight up or down.
            let (shoulder, level) = (DVec3::new(0.52 * side, 2.1, 0.0), DVec3::new(0.28 * side, 0.0, 0.96));
            let (angle, length) =
                (RADIANS_PER_SECOND * seconds + side, 1.15 + 0.45 * (2.3 * seconds + side).sin());
            let positions: [DVec3; ARM_NODES] = std::array::from_fn(|node| {
                let along = node as f64 / (ARM_NODES - 1) as f64;
                // The hand trails behind, and swings out.
                let (sin, cos) = (angle - 0.8 * along * along).sin_cos();
                shoulder
                    + (level * cos + DVec3::Y * sin + DVec3::X * side * 0.7 * along.powi(3)) * length * along
            });
            let spline = self.set.spline_mut(arm)?;
            spline.set_positions(&positions)?;
            spline.steady(MAX_TWIST)?;
        }
        Ok(&self.set)
    }
}

fn main() -> viewer::Result<()> {
    viewer::run::<Bends<Character>>()
}
