//! What is bent: one ribbed arm, along each of many splines that sway.

use std::f32::consts::TAU;

use glam::{DVec3, Vec3};
use splinebend::{Bend, BendSet, Mesh, MeshData, Node, Result, Spline, SplineId};

const ARMS: u32 = 34;
const NODES: usize = 7;
/// Radians from one arm to the next, which spreads them evenly.
const GOLDEN_ANGLE: f64 = 2.399_963;

pub struct Anemone {
    pub set: BendSet,
    arms: Vec<SplineId>,
}

impl Anemone {
    pub fn new() -> Result<Self> {
        let mut set = BendSet::new();
        let mesh = set.add_mesh(arm_mesh()?);
        let mut arms = Vec::new();
        for arm in 0..ARMS {
            let spline = set.add_spline(Spline::new(nodes(arm, 0.0))?);
            set.add_bend(mesh, spline, Bend::default())?;
            arms.push(spline);
        }
        Ok(Self { set, arms })
    }

    pub fn animate(&mut self, seconds: f64) -> Result<()> {
        for (arm, &spline) in (0..).zip(&self.arms) {
            let spline = self.set.spline_mut(spline)?;
            for (index, node) in nodes(arm, seconds).into_iter().enumerate() {
                spline.set_node(index, node)?;
            }
        }
        Ok(())
    }
}

/// Steps of equal length from an arm's root, turned by a wave that runs towards its tip.
fn nodes(arm: u32, seconds: f64) -> [Node; NODES] {
    let (heading, rim) = (GOLDEN_ANGLE * f64::from(arm), ((f64::from(arm) + 0.5) / f64::from(ARMS)).sqrt());
    let outward = |heading: f64| DVec3::new(heading.cos(), 0.0, heading.sin());
    let mut position = 0.7 * rim * outward(heading) - 0.3 * rim * rim * DVec3::Y;
    std::array::from_fn(|index| {
        let along = index as f64 / (NODES - 1) as f64;
        let node = Node::new(position).with_scale([0.17 - 0.13 * along; 2]);
        let phase = 1.3 * seconds - 5.0 * along + 1.7 * f64::from(arm);
        let lean = rim * (0.95 + 0.7 * along) + 1.1 * along * phase.sin();
        let heading = heading + 0.9 * along * (0.7 * phase).cos();
        position += 0.55 * (lean.sin() * outward(heading) + lean.cos() * DVec3::Y);
        node
    })
}

/// A ribbed tube along X, of radius about 1 and closed at both ends. The nodes taper it.
fn arm_mesh() -> Result<Mesh> {
    const RIBS: u32 = 20;
    const RINGS: u32 = 6 * RIBS + 1;
    const SIDES: u32 = 14;
    let mut data = MeshData::default();
    for ring in 0..RINGS {
        let along = ring as f32 / (RINGS - 1) as f32;
        let rib = (TAU * RIBS as f32 * along).cos();
        let rounding = (1.0 - (2.0 * along - 1.0).powi(40)).sqrt();
        let radius = (1.0 + 0.1 * rib) * rounding;
        let color = Vec3::new(0.2, 0.02, 0.22).lerp(Vec3::new(1.0, 0.3, 0.08), along);
        let color = color.lerp(Vec3::new(1.0, 0.9, 0.55), along.powi(6)) * (0.85 + 0.15 * rib);
        for side in 0..SIDES {
            let (sin, cos) = (TAU * side as f32 / SIDES as f32).sin_cos();
            data.positions.push([30.0 * along, radius * cos, radius * sin]);
            data.colors.push(color.extend(1.0).to_array());
            if ring + 1 < RINGS {
                let (a, b) = (ring * SIDES + side, ring * SIDES + (side + 1) % SIDES);
                data.indices.extend([a, b, b + SIDES, a, b + SIDES, a + SIDES]);
            }
        }
    }
    Mesh::new(data)
}
