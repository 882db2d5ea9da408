//! The benchmark's scenes.

use std::f32::consts::TAU;

use splinebend::{Bend, BendSet, Mesh, MeshData, Node, Spline, SplineId};

#[derive(Clone, Copy, PartialEq)]
pub enum Order {
    Rings,
    /// Every vertex has an X of its own.
    Scan,
    Shuffled,
}

#[derive(Clone, Copy)]
pub struct Scene {
    pub name: &'static str,
    rings: u32,
    sides: u32,
    order: Order,
    /// Separate copies of the three splines.
    plants: usize,
    /// One spline in this many moves.
    moving_one_in: usize,
}

const BIG: Scene =
    Scene { name: "big", rings: 170, sides: 270, order: Order::Rings, plants: 1, moving_one_in: 1 };
const CROWD: Scene = Scene { name: "crowd", rings: 22, sides: 36, plants: 50, ..BIG };

pub const SCENES: [Scene; 8] = [
    BIG,
    CROWD,
    Scene { name: "scan", order: Order::Scan, ..BIG },
    Scene { name: "big_shuffled", order: Order::Shuffled, ..BIG },
    Scene { name: "crowd_x10", plants: 500, ..CROWD },
    Scene { name: "crowd_x100", plants: 5000, ..CROWD },
    Scene { name: "crowd_1_in_100", moving_one_in: 100, ..CROWD },
    Scene { name: "crowd_of_boxes", rings: 2, sides: 4, plants: 500, ..CROWD },
];

impl Scene {
    pub fn vertices(&self) -> usize {
        3 * self.plants * (self.rings * self.sides) as usize
    }

    fn mesh(&self) -> Mesh {
        let Self { rings, sides, .. } = *self;
        let mut rng = fastrand::Rng::with_seed(1);
        let mut order: Vec<u32> = (0..rings * sides).collect();
        if self.order == Order::Shuffled {
            rng.shuffle(&mut order);
        }
        // Triangles play no part in bending. One is enough to give the pool something to draw.
        let mut data = MeshData::new(Vec::new(), vec![0, 1, 2]);
        for vertex in order {
            let jitter = if self.order == Order::Scan { rng.f32() } else { 0.0 };
            let (sin, cos) = (TAU * (vertex % sides) as f32 / sides as f32).sin_cos();
            data.positions.push([
                2.4 * ((vertex / sides) as f32 + jitter) / (rings - 1) as f32,
                0.3 * cos,
                0.3 * sin,
            ]);
            data.normals.push([0.0, cos, sin]);
        }
        Mesh::new(data).unwrap()
    }
}

/// A scene in motion. Each contender has its own, so that each pays for measuring the splines.
pub struct Animation {
    pub set: BendSet,
    moving: Vec<(SplineId, Vec<[f64; 3]>)>,
    frame: u32,
}

impl Animation {
    pub fn new(scene: &Scene) -> Self {
        let (mut set, mut moving, roots) = (BendSet::new(), Vec::new(), roots());
        let mesh = set.add_mesh(scene.mesh());
        for (number, nodes) in roots.iter().cycle().take(3 * scene.plants).enumerate() {
            let spline = set.add_spline(Spline::new(nodes.iter().copied()).unwrap());
            set.add_bend(mesh, spline, Bend::default()).unwrap();
            if number % scene.moving_one_in == 0 {
                moving.push((spline, nodes.iter().map(|node| node.position).collect()));
            }
        }
        Self { set, moving, frame: 0 }
    }

    /// Moves every node of the moving splines, each by a different amount.
    pub fn advance(&mut self) {
        self.frame += 1;
        let sway: [f64; 7] = std::array::from_fn(|i| 0.01 * (0.3 * f64::from(self.frame) + i as f64).sin());
        let mut sway = sway.iter().cycle();
        for (spline, rest) in &self.moving {
            let spline = self.set.spline_mut(*spline).unwrap();
            for (node, (&[x, y, z], sway)) in rest.iter().zip(&mut sway).enumerate() {
                spline.set_position(node, [x, y + sway, z]).unwrap();
            }
        }
    }
}

fn roots() -> Vec<Vec<Node>> {
    #[derive(serde::Deserialize)]
    struct Stated {
        position: [f64; 3],
        handle_out: [f64; 3],
        scale: f64,
    }
    let roots: Vec<Vec<Stated>> = serde_json::from_str(include_str!("roots.json")).unwrap();
    let node =
        |node: &Stated| Node::new(node.position).with_handle_out(node.handle_out).with_scale([node.scale; 2]);
    roots.iter().map(|nodes| nodes.iter().map(node).collect()).collect()
}
