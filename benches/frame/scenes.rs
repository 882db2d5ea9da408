//! The benchmark's scenes.

use std::f32::consts::TAU;

use fastrand::Rng;
use glam::{Quat, Vec3};
use splinebend::{Attribute, Bend, Fill, Mesh, MeshData, Node, VertexLayout};

#[derive(Clone, Copy, PartialEq)]
enum Order {
    Rings,
    /// Every vertex has an X of its own.
    Scan,
    Shuffled,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Shape {
    /// The three splines of `roots.json` in turn, with stated handles and a taper.
    Roots,
    /// Random walks of this many nodes, with automatic handles. No two are alike.
    Strands(usize),
}

#[derive(Clone, Copy)]
pub struct Scene {
    pub name: &'static str,
    rings: u32,
    sides: u32,
    radius: f32,
    order: Order,
    pub shape: Shape,
    /// Each has one bend.
    splines: usize,
    /// Rigid copies on each spline. Without them, one copy is bent over all of it.
    links: Option<u64>,
    /// One spline in this many moves.
    pub moving_one_in: usize,
    /// Adds a UV and a tangent to the position and the normal.
    is_textured: bool,
    /// The nodes are in a buffer, and `Strands` bends them.
    pub is_on_gpu: bool,
}

const BIG: Scene = Scene {
    name: "big",
    rings: 170,
    sides: 270,
    radius: 0.3,
    order: Order::Rings,
    shape: Shape::Roots,
    splines: 3,
    links: None,
    moving_one_in: 1,
    is_textured: false,
    is_on_gpu: false,
};
const CROWD: Scene = Scene { name: "crowd", rings: 22, sides: 36, splines: 150, ..BIG };
const ROPES: Scene = Scene {
    name: "ropes",
    rings: 32,
    sides: 8,
    radius: 0.02,
    shape: Shape::Strands(10),
    splines: 1000,
    ..BIG
};
const BLADES: Scene =
    Scene { name: "blades", rings: 8, sides: 2, shape: Shape::Strands(3), splines: 100_000, ..ROPES };

pub const SCENES: [Scene; 16] = [
    BIG,
    CROWD,
    Scene { name: "scan", order: Order::Scan, ..BIG },
    ROPES,
    Scene { name: "ropes_48", is_textured: true, ..ROPES },
    Scene { name: "chains", rings: 6, splines: 200, links: Some(36), ..ROPES },
    BLADES,
    Scene { name: "strands_1k", is_on_gpu: true, ..ROPES },
    Scene { name: "strands_100k", is_on_gpu: true, ..BLADES },
    Scene { name: "one_blade", moving_one_in: BLADES.splines, ..BLADES },
    Scene { name: "huge", rings: 4000, sides: 2500, splines: 1, ..BIG },
    Scene { name: "big_shuffled", order: Order::Shuffled, ..BIG },
    Scene { name: "crowd_x10", splines: 1500, ..CROWD },
    Scene { name: "crowd_x100", splines: 15_000, ..CROWD },
    Scene { name: "crowd_1_in_100", moving_one_in: 100, ..CROWD },
    Scene { name: "crowd_of_boxes", rings: 2, sides: 4, splines: 1500, ..CROWD },
];

/// The most that a strand turns at a node, in radians.
const MAX_TURN: f32 = 0.7;
/// The mean distance between a strand's nodes. Each is within a quarter of it.
const NODE_SPACING: f32 = 0.4;

impl Scene {
    pub fn vertices(&self) -> usize {
        self.splines * self.links.unwrap_or(1) as usize * (self.rings * self.sides) as usize
    }

    pub fn layout(&self) -> VertexLayout {
        use Attribute::{Normal, Position, Tangent, Uv};
        let attributes: &[Attribute] =
            if self.is_textured { &[Position, Normal, Uv(0), Tangent] } else { &[Position, Normal] };
        VertexLayout::packed(attributes).unwrap()
    }

    /// The size of the vertices that a frame writes.
    pub fn moving_bytes(&self) -> usize {
        let per_spline = self.vertices() / self.splines * self.layout().stride() as usize;
        per_spline * self.splines.div_ceil(self.moving_one_in)
    }

    pub fn bend(&self) -> Bend {
        self.links
            .map_or(Bend::default(), |count| Bend::new(Fill::Fit { count: Some(count) }).with_rigid(true))
    }

    pub fn mesh(&self) -> Mesh {
        let Self { rings, sides, radius, .. } = *self;
        let mut rng = Rng::with_seed(1);
        let mut order: Vec<u32> = (0..rings * sides).collect();
        if self.order == Order::Shuffled {
            rng.shuffle(&mut order);
        }
        // Triangles play no part in bending. One is enough to give the pool something to draw.
        let (mut data, mut uvs) = (MeshData::new(Vec::new(), vec![0, 1, 2]), Vec::new());
        for vertex in order {
            let jitter = if self.order == Order::Scan { rng.f32() } else { 0.0 };
            let along = ((vertex / sides) as f32 + jitter) / (rings - 1) as f32;
            let around = (vertex % sides) as f32 / sides as f32;
            let (sin, cos) = (TAU * around).sin_cos();
            data.positions.push([2.4 * along, radius * cos, radius * sin]);
            data.normals.push([0.0, cos, sin]);
            if self.is_textured {
                data.tangents.push([1.0, 0.0, 0.0, 1.0]);
                uvs.push([along, around]);
            }
        }
        data.uv_sets.extend(self.is_textured.then_some(uvs));
        Mesh::new(data).unwrap()
    }

    /// The nodes of each spline, at rest.
    pub fn splines(&self) -> impl Iterator<Item = Vec<Node>> {
        let (roots, mut rng) = (roots(), Rng::with_seed(2));
        (0..self.splines).map(move |number| match self.shape {
            Shape::Roots => roots[number % roots.len()].clone(),
            Shape::Strands(nodes) => strand(&mut rng, nodes),
        })
    }
}

fn strand(rng: &mut Rng, nodes: usize) -> Vec<Node> {
    let vector = |rng: &mut Rng| Vec3::from([(); 3].map(|()| 2.0 * rng.f32() - 1.0));
    let (mut position, mut direction) = (vector(rng) * 20.0, vector(rng).normalize());
    let node = |_| {
        let node = Node::new(position.as_dvec3());
        position += direction * NODE_SPACING * (0.75 + 0.5 * rng.f32());
        let axis = direction.cross(vector(rng)).normalize();
        direction = Quat::from_axis_angle(axis, MAX_TURN * rng.f32()) * direction;
        node
    };
    (0..nodes).map(node).collect()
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
