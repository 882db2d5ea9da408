//! A scene in motion.

use splinebend::{BendSet, Spline, SplineId};

#[allow(unused_imports, reason = "only an older commit needs it")]
use crate::older::{SetPositions, Steady};
use crate::scenes::{Scene, Shape};

/// The most that a node with steady frames twists in a frame, in radians.
const MAX_TWIST: f64 = 0.035;

/// How a follower is run.
#[derive(Clone, Copy)]
pub struct Mode {
    pub is_parallel: bool,
    /// Each moving spline has steady frames.
    pub is_steady: bool,
}

/// How far the nodes are lifted in a frame. They take these in turn.
pub fn sway(frame: u32) -> [f32; 8] {
    std::array::from_fn(|i| 0.01 * (0.3 * frame as f32 + i as f32).sin())
}

/// Each contender has its own, so that each pays for measuring the splines.
pub struct Animation {
    pub set: BendSet,
    shape: Shape,
    moving: Vec<SplineId>,
    /// The moving splines' nodes at rest, one spline after another.
    rest: Vec<[f32; 3]>,
    /// One strand's nodes in this frame.
    positions: Vec<[f32; 3]>,
    frame: u32,
    is_steady: bool,
}

impl Animation {
    pub fn new(scene: &Scene, is_steady: bool) -> Self {
        let (mut set, mut moving, mut rest) = (BendSet::new(), Vec::new(), Vec::new());
        let mesh = set.add_mesh(scene.mesh());
        for (number, nodes) in scene.splines().enumerate() {
            let spline = set.add_spline(Spline::new(nodes.iter().copied()).unwrap());
            set.add_bend(mesh, spline, scene.bend()).unwrap();
            if number % scene.moving_one_in == 0 {
                moving.push(spline);
                rest.extend(nodes.iter().map(|node| node.position.map(|x| x as f32)));
            }
        }
        Self { set, shape: scene.shape, moving, rest, positions: Vec::new(), frame: 0, is_steady }
    }

    /// Moves every node of the moving splines, each by a different amount from its neighbours. Roots
    /// are set node by node, and strands from a slice, as a simulation would.
    pub fn advance(&mut self) {
        self.frame += 1;
        let sway = sway(self.frame);
        let mut first = 0;
        for &spline in &self.moving {
            let spline = self.set.spline_mut(spline).unwrap();
            let nodes = first..first + spline.nodes().len();
            first = nodes.end;
            let moved = self.rest[nodes.clone()].iter().zip(nodes);
            let moved = moved.map(|(&[x, y, z], node)| [x, y + sway[node % sway.len()], z]);
            if self.shape == Shape::Roots {
                for (node, position) in moved.enumerate() {
                    spline.set_position(node, position.map(f64::from)).unwrap();
                }
            } else {
                self.positions.clear();
                self.positions.extend(moved);
                spline.set_positions(&self.positions).unwrap();
            }
            if self.is_steady {
                spline.steady(MAX_TWIST).unwrap();
            }
        }
    }
}
