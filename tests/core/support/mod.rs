//! What the tests share.

pub mod carried;
pub mod churn;
pub mod history;
pub mod motion;
pub mod oracle;
pub mod random;
#[path = "../../../src/bin/splinebend/check/random_strands.rs"]
pub mod random_strands;

use std::f32::consts::TAU;
use std::sync::{LazyLock, Mutex, PoisonError};

use glam::{DVec3, Vec3};
use splinebend::{
    Attribute, Backend, Baked, Baker, Bend, BendId, BendSet, Fill, Mesh, MeshData, Node, Spline,
    SplineOptions, VertexLayout,
};

/// Makes a test on each back end from each of these functions, which take the back end.
macro_rules! on_every_backend {
    ($($name:ident),* $(,)?) => {$(
        mod $name {
            #[test]
            fn reference() {
                super::$name(splinebend::Backend::Reference);
            }

            #[test]
            fn cpu() {
                super::$name(splinebend::Backend::Cpu);
            }

            #[test]
            #[ignore = "needs a GPU adapter: run scripts/test"]
            fn gpu() {
                super::$name(splinebend::Backend::Gpu);
            }
        }
    )*};
}
pub(crate) use on_every_backend;

/// Held by whatever uses a GPU: Mesa's GL driver does not like contexts on several threads.
pub static GPU_TURN: Mutex<()> = Mutex::new(());

pub fn with_baker<T>(backend: Backend, work: impl FnOnce(&mut Baker) -> T) -> T {
    static GPU: LazyLock<Mutex<Baker>> = LazyLock::new(|| Mutex::new(Baker::new(Backend::Gpu).unwrap()));
    if backend != Backend::Gpu {
        return work(&mut Baker::new(backend).unwrap());
    }
    let _turn = GPU_TURN.lock().unwrap_or_else(PoisonError::into_inner);
    work(&mut GPU.lock().unwrap_or_else(PoisonError::into_inner))
}

pub fn bake(backend: Backend, mesh: &Mesh, spline: &Spline, bend: Bend) -> Baked {
    with_baker(backend, |baker| baker.bake(mesh, spline, bend)).unwrap()
}

/// An open tube along X from 0 to `length`, ring after ring. The first vertex of a ring is its top.
pub fn tube_data(rings: u32, sides: u32, length: f32, radius: f32) -> MeshData {
    let mut data = MeshData::default();
    data.uv_sets.push(Vec::new());
    for (ring, side) in (0..rings).flat_map(|ring| (0..sides).map(move |side| (ring, side))) {
        let (along, around) = (ring as f32 / (rings - 1) as f32, side as f32 / sides as f32);
        let (sin, cos) = (TAU * around).sin_cos();
        data.positions.push([length * along, radius * cos, radius * sin]);
        data.normals.push([0.0, cos, sin]);
        data.tangents.push([0.6, -0.8 * sin, 0.8 * cos, if side % 2 == 0 { 1.0 } else { -1.0 }]);
        data.uv_sets[0].push([along, around]);
        data.colors.push([along, around, 0.5, 1.0]);
        if ring + 1 < rings {
            let (a, b) = (ring * sides + side, ring * sides + (side + 1) % sides);
            data.indices.extend([a, b, b + sides, a, b + sides, a + sides]);
        }
    }
    data
}

/// Adds UV sets until there are `sets`. No two of them have a value in common.
pub fn with_uv_sets(mut data: MeshData, sets: u8) -> MeshData {
    for set in data.uv_sets.len() as u8..sets {
        let shift = 2.0 * f32::from(set);
        data.uv_sets.push(data.uv_sets[0].iter().map(|&[u, v]| [u + shift, v - shift]).collect());
    }
    data
}

pub fn tube(rings: u32, sides: u32, length: f32, radius: f32) -> Mesh {
    Mesh::new(tube_data(rings, sides, length, radius)).unwrap()
}

/// A tube with every vertex but those of its end rings at an X of its own.
pub fn scan(rings: u32, sides: u32, length: f32, radius: f32) -> Mesh {
    let mut data = tube_data(rings, sides, length, radius);
    let (mut rng, spacing) = (fastrand::Rng::with_seed(1), length / (rings - 1) as f32);
    for position in &mut data.positions[sides as usize..((rings - 1) * sides) as usize] {
        position[0] += spacing * (rng.f32() - 0.5);
    }
    Mesh::new(data).unwrap()
}

pub fn line(length: f64) -> Spline {
    Spline::new([Node::new([0.0; 3]), Node::new([length, 0.0, 0.0])]).unwrap()
}

/// A set of straight ropes of these lengths, each tiled by the same tube of 12 vertices and length 1.
pub fn tiled_ropes(lengths: impl IntoIterator<Item = f64>) -> (BendSet, Vec<BendId>) {
    let mut set = BendSet::new();
    let mesh = set.add_mesh(tube(3, 4, 1.0, 0.1));
    let add = |length| {
        let spline = set.add_spline(line(length));
        set.add_bend(mesh, spline, Bend::new(Fill::Repeat { gap: 0.0 })).unwrap()
    };
    let bends = lengths.into_iter().map(add).collect();
    (set, bends)
}

/// Moves the last of the two nodes that a bend follows.
pub fn move_end(set: &mut BendSet, bend: BendId, end: [f64; 3]) {
    set.spline_mut(set.spline_of(bend).unwrap()).unwrap().set_position(1, end).unwrap();
}

pub fn polyline(points: &[[f64; 3]], options: SplineOptions) -> Spline {
    Spline::with_options(points.iter().copied().map(Node::new), options.with_smoothing(0.0)).unwrap()
}

/// Nodes on a helix about Y that starts at +X and heads for +Z. The curves are within 1e-7 of it.
pub fn helix_nodes(radius: f64, rise_per_radian: f64, turns: u32) -> Vec<Node> {
    const PER_TURN: u32 = 24;
    let step = std::f64::consts::TAU / f64::from(PER_TURN);
    let node = |i: u32| {
        let (angle, handle) = (step * f64::from(i), 4.0 / 3.0 * (step / 4.0).tan());
        let (sin, cos) = angle.sin_cos();
        Node::new([radius * cos, rise_per_radian * angle, radius * sin])
            .with_handle_out(DVec3::new(-radius * sin, rise_per_radian, radius * cos) * handle)
    };
    (0..=PER_TURN * turns).map(node).collect()
}

pub fn circle(radius: f64, options: SplineOptions) -> Spline {
    Spline::with_options(helix_nodes(radius, 0.0, 1).into_iter().take(24), options.with_closed(true)).unwrap()
}

pub fn world_position(baked: &Baked, vertex: usize) -> DVec3 {
    DVec3::from(baked.origin) + Vec3::from(baked.positions[vertex]).as_dvec3()
}

#[track_caller]
pub fn assert_near(found: impl Into<DVec3>, expected: impl Into<DVec3>, tolerance: f64) {
    let (found, expected) = (found.into(), expected.into());
    assert!(found.distance(expected) <= tolerance, "found {found}, expected {expected} within {tolerance:e}");
}

#[track_caller]
pub fn assert_direction(found: [f32; 3], expected: impl Into<DVec3>) {
    assert_near(Vec3::from(found), expected.into().normalize(), 0.25_f64.to_radians());
}

/// Asserts that vertices read back from a live bend equal a fresh reference.
#[track_caller]
pub fn assert_matches_reference(set: &BendSet, id: BendId, layout: &VertexLayout, bytes: &[u8]) {
    let (mesh, spline, bend) = (set.mesh_of(id).unwrap(), set.spline_of(id).unwrap(), set.bend(id).unwrap());
    let spline = set.spline(spline).unwrap();
    let fresh = Spline::with_options(spline.nodes().to_vec(), spline.options()).unwrap();
    let reference = bake(Backend::Reference, set.mesh(mesh).unwrap(), &fresh, *bend);
    let deviation = reference.compare_bytes(bytes, layout, bend.origin.unwrap_or_default());
    assert!(deviation.is_within_tolerance(), "{deviation} in {bend:?} along {spline:?}");
}

/// One attribute of each vertex.
pub fn attribute<const N: usize>(bytes: &[u8], layout: &VertexLayout, attribute: Attribute) -> Vec<[f32; N]> {
    let offset = layout.offset(attribute).unwrap() as usize;
    let read =
        |vertex: &[u8]| std::array::from_fn(|i| bytemuck::pod_read_unaligned(&vertex[offset + 4 * i..][..4]));
    bytes.chunks_exact(layout.stride() as usize).map(read).collect()
}
