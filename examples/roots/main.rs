//! Fifty plants of three roots each, which grow, sway and draw back, with no readback.
//!
//! `cargo run --release --example roots` opens a window; add `-- frame.png` to write one frame.

#[path = "../viewer/mod.rs"]
mod viewer;

use std::f64::consts::TAU;

use glam::{DVec3, Vec3};
use splinebend::{Bend, BendSet, Mesh, Node, Profile, Result, Spline, SplineId};
use viewer::Look;
use viewer::bends::{Animation, Bends};

const PLANTS: u32 = 50;
const NODES: usize = 6;

struct Garden {
    set: BendSet,
    roots: Vec<SplineId>,
}

impl Animation for Garden {
    const LOOK: Look =
        Look { eye: Vec3::new(0.0, 9.0, 13.5), target: Vec3::Z, radius: 10.0, paint, repeats_per_unit: 0.0 };

    fn new() -> Result<Self> {
        let mut set = BendSet::new();
        let mesh = set.add_mesh(Mesh::new(Profile::tube(1.0, 14)?.extrude()?)?.sliced(39)?);
        let mut roots = Vec::new();
        for _ in 0..3 * PLANTS {
            // A root starts with no length at all.
            let spline = set.add_spline(Spline::new([Node::new([0.0; 3]); NODES])?);
            set.add_bend(mesh, spline, Bend::default())?;
            roots.push(spline);
        }
        Ok(Self { set, roots })
    }

    fn at(&mut self, seconds: f64) -> Result<&BendSet> {
        for (number, &root) in (0..).zip(&self.roots) {
            let plant = f64::from(number / 3);
            // Plants stand as the seeds of a sunflower do.
            let ground = around(2.4 * plant) * 0.95 * (plant + 0.3).sqrt();
            let growth = 0.5 - 0.5 * (0.6 * seconds * (1.0 + plant / 100.0)).cos();
            let spline = self.set.spline_mut(root)?;
            for node in 0..NODES {
                let along = node as f64 / (NODES - 1) as f64;
                let (reach, sway) = (along * growth, 0.4 * (1.3 * seconds + plant).sin());
                let angle = plant + f64::from(number % 3) * TAU / 3.0 + reach * (5.0 + sway);
                let radius = 0.22 - 0.35 * reach + 0.75 * reach * reach;
                let position = ground + around(angle) * radius + DVec3::Y * (2.4 * reach - 0.1);
                spline.set_node(
                    node,
                    Node::new(position).with_scale([0.14 * growth.sqrt() * (1.0 - along); 2]),
                )?;
            }
        }
        Ok(&self.set)
    }
}

fn around(angle: f64) -> DVec3 {
    DVec3::new(angle.cos(), 0.0, angle.sin())
}

/// From brown at the foot to green at the tip.
fn paint([along, _]: [f32; 2]) -> [u8; 3] {
    Vec3::new(149.0, 105.0, 69.0)
        .lerp(Vec3::new(179.0, 203.0, 108.0), along)
        .to_array()
        .map(|level| level as u8)
}

fn main() -> viewer::Result<()> {
    viewer::run::<Bends<Garden>>()
}
