//! Seeded random strands in motion, with the reference for each.
//!
//! It names no version of wgpu, since the tests and the browser's checks mount it too.

use std::f32::consts::{FRAC_PI_2, TAU};

use fastrand::Rng;
use glam::{Quat, Vec3};
use splinebend::{
    Deviation, Mesh, MeshData, MeshOptions, Primitive, Result, Spline, Spread, Strand, StrandOptions,
    VertexLayout,
};

/// The accuracy is promised up to this turn at a node, and this ratio between neighbouring legs.
const MAX_TURN: f32 = FRAC_PI_2;
const MAX_LEG_RATIO: f32 = 4.0;
const SHORTEST_LEG: f32 = 0.25;
/// Thin enough that no curve folds the mesh.
const RADIUS: f32 = 0.01;
/// How far a strand turns as a whole in each frame, in radians. That is far past any limit of twist.
const TURN_PER_FRAME: f32 = 0.6;

/// What the nodes have beside their positions, and what lies past the mesh's span.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Extra {
    Scales,
    UniformScales,
    Rolls,
    Orientations,
    Roots,
    Ranges,
    Overhang,
    RigidOverhang,
}

/// Between them, these have every option and every variant of the strands' kernels.
pub fn every_kind() -> Vec<(&'static str, StrandOptions, &'static [Extra])> {
    use Extra::*;
    let (ropes, hanging) = (StrandOptions::new(20, 10), [0.0, -1.0, 0.0]);
    let by_node = ropes.with_spread(Spread::ByNode);
    vec![
        ("ropes", ropes, &[]),
        ("blades", StrandOptions::new(50, 3).with_rest_direction([0.0, 1.0, 0.0]), &[Roots, UniformScales]),
        ("sticks", StrandOptions::new(40, 2), &[Scales, Rolls, Overhang]),
        (
            "torn ropes",
            ropes.with_rest_direction(hanging).with_copies(3),
            &[Ranges, Rolls, Scales, RigidOverhang],
        ),
        ("steady ropes", ropes.with_max_twist(0.035), &[Rolls]),
        ("steady hair", by_node.with_max_twist(0.035).with_copies(2), &[Roots, Overhang]),
        ("rods", by_node.with_copies(9), &[Orientations, Scales]),
        ("steady rods", ropes.with_max_twist(0.035), &[Orientations]),
        ("chains", ropes.with_copies(24).with_rigid(true), &[Overhang, Rolls]),
        ("chains by node", by_node.with_copies(9).with_rigid(true), &[RigidOverhang, Ranges, Scales]),
        ("long cables", StrandOptions::new(2, 1024).with_spread(Spread::ByNode).with_copies(93), &[]),
        ("long steady cables", StrandOptions::new(3, 150).with_max_twist(0.035), &[Ranges]),
    ]
}

/// Makes the `StrandNodes` that is in scope from a [`RandomStrands`].
macro_rules! nodes_of {
    ($strands:expr) => {{
        let strands: &RandomStrands = $strands;
        let none = StrandNodes::new(StrandData::slice(&strands.positions));
        strands.extras.iter().fold(none, |nodes, extra| match extra {
            Extra::Scales => nodes.with_scales(StrandData::slice(&strands.scales)),
            Extra::UniformScales => nodes.with_uniform_scales(StrandData::slice(&strands.scales)),
            Extra::Rolls => nodes.with_rolls(StrandData::slice(&strands.rolls)),
            Extra::Orientations => nodes.with_orientations(StrandData::slice(&strands.orientations)),
            Extra::Roots => nodes.with_roots(StrandData::slice(&strands.roots)),
            Extra::Ranges => nodes.with_ranges(StrandData::slice(&strands.ranges)),
            Extra::Overhang | Extra::RigidOverhang => nodes,
        })
    }};
}
pub(crate) use nodes_of;

pub struct RandomStrands {
    pub options: StrandOptions,
    pub extras: Vec<Extra>,
    pub mesh: Mesh,
    pub positions: Vec<[f32; 3]>,
    pub scales: Vec<[f32; 2]>,
    pub rolls: Vec<f32>,
    pub orientations: Vec<[f32; 4]>,
    pub roots: Vec<[f32; 4]>,
    pub ranges: Vec<[u32; 2]>,
    /// For each strand, its turn in a frame, and the spline that has followed it so far.
    turns: Vec<Quat>,
    splines: Vec<Option<Spline>>,
}

impl RandomStrands {
    pub fn new(options: StrandOptions, extras: &[Extra], seed: u64) -> Result<Self> {
        let (rng, StrandOptions { capacity, nodes, .. }) = (&mut Rng::with_seed(seed), options);
        let has = |extra| extras.contains(&extra);
        let span = if has(Extra::Overhang) || has(Extra::RigidOverhang) { [0.1, 0.8] } else { [0.0, 1.0] };
        let mesh_options =
            MeshOptions::default().with_span(span).with_rigid_overhang(has(Extra::RigidOverhang));
        let (positions, orientations) = (0..capacity).flat_map(|_| walk(rng, nodes)).unzip();
        let scale = |rng: &mut Rng| {
            let [width, height] = [(); 2].map(|()| 0.5 + rng.f32());
            [width, if has(Extra::UniformScales) { width } else { height }]
        };
        let range = |rng: &mut Rng, strand: u32| {
            let count = if has(Extra::Ranges) { rng.u32(2..=nodes) } else { nodes };
            [strand * nodes + rng.u32(0..=nodes - count), count]
        };
        Ok(Self {
            mesh: Mesh::with_options(tube(12, 5, RADIUS), mesh_options)?,
            positions,
            orientations,
            scales: (0..capacity * nodes).map(|_| scale(rng)).collect(),
            rolls: (0..capacity * nodes).map(|_| 8.0 * rng.f32() - 4.0).collect(),
            roots: (0..capacity)
                .map(|_| Quat::from_axis_angle(direction(rng), TAU * rng.f32()).into())
                .collect(),
            ranges: (0..capacity).map(|strand| range(rng, strand)).collect(),
            turns: (0..capacity).map(|_| Quat::from_axis_angle(direction(rng), TURN_PER_FRAME)).collect(),
            splines: vec![None; capacity as usize],
            extras: extras.to_vec(),
            options,
        })
    }

    /// Turns each strand about the origin.
    pub fn advance(&mut self) {
        for (node, (position, orientation)) in
            self.positions.iter_mut().zip(&mut self.orientations).enumerate()
        {
            let turn = self.turns[node / self.options.nodes as usize];
            *position = (turn * Vec3::from(*position)).into();
            *orientation = (turn * Quat::from_array(*orientation)).into();
        }
    }

    /// How far each strand's vertices are from the reference. Call it once for each update.
    pub fn compare(&mut self, bytes: &[u8], layout: &VertexLayout) -> Result<Vec<Deviation>> {
        let (options, mesh, size) = (self.options, self.mesh.clone(), bytes.len() / self.splines.len());
        let deviation = |strand: usize| {
            let expected = options.reference(&mesh, self.follow(strand)?)?;
            Ok(expected.compare_bytes(&bytes[strand * size..][..size], layout, [0.0; 3]))
        };
        (0..options.capacity as usize).map(deviation).collect()
    }

    /// Brings a strand's spline up to this frame.
    fn follow(&mut self, strand: usize) -> Result<&Spline> {
        let now = self.options.spline(self.strand(strand))?;
        let spline = self.splines[strand].get_or_insert_with(|| now.clone());
        // A node that has gone takes its past with it, and a new one borrows its neighbour's.
        while spline.nodes().len() > now.nodes().len() {
            spline.remove(spline.nodes().len() - 1)?;
        }
        for (index, &node) in now.nodes().iter().enumerate() {
            if index < spline.nodes().len() { spline.set_node(index, node) } else { spline.push(node) }?;
        }
        spline.set_options(now.options())?;
        self.options.max_twist.map_or(Ok(()), |limit| spline.steady(limit))?;
        Ok(spline)
    }

    fn strand(&self, strand: usize) -> Strand<'_> {
        let [first, count] = self.ranges[strand].map(|number| number as usize);
        let nodes = || first..first + count;
        self.extras.iter().fold(Strand::new(&self.positions[nodes()]), |stated, extra| match extra {
            Extra::Scales | Extra::UniformScales => stated.with_scales(&self.scales[nodes()]),
            Extra::Rolls => stated.with_rolls(&self.rolls[nodes()]),
            Extra::Orientations => stated.with_orientations(&self.orientations[nodes()]),
            Extra::Roots => stated.with_root(self.roots[strand]),
            Extra::Ranges | Extra::Overhang | Extra::RigidOverhang => stated,
        })
    }
}

fn direction(rng: &mut Rng) -> Vec3 {
    Vec3::from([(); 3].map(|()| 2.0 * rng.f32() - 1.0)).normalize_or(Vec3::X)
}

/// The positions and orientations of one strand, as rough as its accuracy is promised for.
fn walk(rng: &mut Rng, nodes: u32) -> Vec<([f32; 3], [f32; 4])> {
    let (mut position, mut frame) =
        (direction(rng) * 3.0, Quat::from_axis_angle(direction(rng), TAU * rng.f32()));
    let node = |_| {
        let node = (position.into(), frame.into());
        position += frame * Vec3::X * SHORTEST_LEG * MAX_LEG_RATIO.powf(rng.f32());
        let axis = Quat::from_rotation_x(TAU * rng.f32()) * Vec3::Y;
        let turn = Quat::from_axis_angle(axis, MAX_TURN * (1.25 * rng.f32()).min(1.0));
        frame = (frame * turn * Quat::from_rotation_x(4.0 * rng.f32() - 2.0)).normalize();
        node
    };
    (0..nodes).map(node).collect()
}

/// An open tube from X = 0 to 1 in two primitives, with slanting normals and every attribute.
pub fn tube(rings: u32, sides: u32, radius: f32) -> MeshData {
    let (mut data, mut uvs) = (MeshData::default(), Vec::new());
    for (ring, side) in (0..rings).flat_map(|ring| (0..sides).map(move |side| (ring, side))) {
        let (along, around) = (ring as f32 / (rings - 1) as f32, side as f32 / sides as f32);
        let (sin, cos) = (TAU * around).sin_cos();
        data.positions.push([along, radius * cos, radius * sin]);
        data.normals.push([0.28, 0.96 * cos, 0.96 * sin]);
        data.tangents.push([0.6, -0.8 * sin, 0.8 * cos, if side % 2 == 0 { 1.0 } else { -1.0 }]);
        data.colors.push([along, around, 0.5, 1.0]);
        uvs.push([along, around]);
        if ring + 1 < rings {
            let (a, b) = (ring * sides + side, ring * sides + (side + 1) % sides);
            data.indices.extend([a, b, b + sides, a, b + sides, a + sides]);
        }
    }
    data.uv_sets.push(uvs);
    let (split, end) = (3 * sides, data.indices.len() as u32);
    data.primitives = vec![Primitive::new(0..split, Some(1)), Primitive::new(split..end, None)];
    data
}
