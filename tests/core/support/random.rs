//! Seeded random splines, meshes and bends.

use fastrand::Rng;
use glam::DVec3;
use splinebend::{
    Bend, Compat, CustomAttribute, DistanceUv, Fill, Frame, Mesh, MeshOptions, Node, Scatter, Spline,
    SplineOptions,
};

use super::{scan, tube, tube_data};

pub fn between(rng: &mut Rng, low: f64, high: f64) -> f64 {
    low + (high - low) * rng.f64()
}

pub fn vector(rng: &mut Rng, reach: f64) -> DVec3 {
    DVec3::from_array([(); 3].map(|()| between(rng, -reach, reach)))
}

/// A node anywhere near the origin, with any kind of handles.
pub fn node(rng: &mut Rng) -> Node {
    let mut node = Node::new(vector(rng, 5.0));
    match rng.u8(0..10) {
        0..3 => {}
        3..7 => node = node.with_handle_out(vector(rng, 3.0)),
        7..9 => node = node.with_handle_in(vector(rng, 3.0)).with_handle_out(vector(rng, 3.0)),
        _ => node = node.with_handle_in([0.0; 3]),
    }
    if rng.bool() {
        node = node
            .with_scale([between(rng, 0.3, 2.0), between(rng, 0.3, 2.0)])
            .with_roll(between(rng, -4.0, 4.0));
    }
    if rng.u8(0..4) == 0 { node.with_up(DVec3::Y + vector(rng, 0.7)) } else { node }
}

pub fn options(rng: &mut Rng) -> SplineOptions {
    let options = SplineOptions::default()
        .with_closed(rng.u8(0..3) == 0)
        .with_smoothing([0.0, 0.2, 1.0 / 3.0, 0.5][rng.usize(0..4)])
        .with_twist(if rng.bool() { 0.0 } else { between(rng, -7.0, 7.0) });
    let options = if rng.u8(0..4) == 0 { options.with_miter_limit(3.0) } else { options };
    let options = options.with_ease(rng.u8(0..5) == 0);
    let options = if rng.u8(0..4) == 0 { options.with_rest_direction(vector(rng, 1.0)) } else { options };
    match rng.u8(0..6) {
        0 => options.with_compat(Compat::SplineMesh),
        1 | 2 => options.with_frame(Frame::Up),
        _ => options,
    }
}

pub fn spline(rng: &mut Rng) -> Spline {
    let nodes: Vec<Node> = (0..rng.usize(3..7)).map(|_| node(rng)).collect();
    Spline::with_options(nodes, options(rng)).unwrap()
}

/// A mesh of at most 120 vertices, in rings or shuffled.
pub fn small_mesh(rng: &mut Rng) -> Mesh {
    let mut data = tube_data(rng.u32(2..11), rng.u32(3..13), between(rng, 2.0, 5.0) as f32, 0.2);
    if rng.bool() {
        rng.shuffle(&mut data.positions);
    }
    let count = data.positions.len();
    data.custom.push(CustomAttribute::Integers((0..count).map(|_| [(); 4].map(|()| rng.u32(..))).collect()));
    Mesh::new(data).unwrap()
}

/// A mesh of any kind that the library treats differently.
pub fn mesh(rng: &mut Rng) -> Mesh {
    let mesh = match rng.u8(0..8) {
        0 => scan(rng.u32(100..400), 40, 6.0, 0.1),
        1 => tube(rng.u32(20..300), rng.u32(8..70), 6.0, 0.3),
        _ => small_mesh(rng),
    };
    if rng.u8(0..4) > 0 {
        return mesh;
    }
    let span = [between(rng, -0.2, 0.5), mesh.span()[1] - between(rng, -0.2, 0.5)];
    Mesh::with_options(mesh.data().clone(), MeshOptions::default().with_span(span).with_rigid_overhang(true))
        .unwrap()
}

pub fn bend(rng: &mut Rng) -> Bend {
    let bend = Bend::new(match rng.u8(0..5) {
        0 => Fill::Once,
        1 => Fill::Repeat { gap: between(rng, 0.0, 1.0) },
        2 => Fill::Fit { count: rng.bool().then(|| rng.u64(0..4)) },
        _ => Fill::Stretch,
    });
    let bend = match rng.u8(0..10) {
        0 => bend
            .with_rigid(true)
            .with_upright(rng.bool())
            .with_scatter(Scatter::default().with_turn([1.0; 3])),
        1 => bend.with_upright(true),
        2 => bend.with_slide(between(rng, -9.0, 9.0)),
        3 => bend.with_uv(DistanceUv::new(2.0).with_snap(rng.bool()).with_offset(between(rng, -3.0, 3.0))),
        _ => bend,
    };
    let start = between(rng, -3.0, 9.0);
    match rng.u8(0..5) {
        0 => bend.with_per_curve(true),
        1 => bend.with_start(start),
        2 => bend.with_start(start).with_end(start + between(rng, 1.0, 30.0)),
        _ => bend,
    }
}

/// One edit of any kind.
pub fn edit(rng: &mut Rng, spline: &mut Spline) {
    let count = spline.nodes().len();
    let (index, node) = (rng.usize(0..count), node(rng));
    match rng.u8(0..10) {
        0 if count < 8 => spline.push(node),
        1 if count < 8 => spline.insert(index, node),
        2 | 3 if count > 3 => spline.remove(index).map(drop),
        4 => spline.set_node(index, node),
        5 if rng.bool() => spline.set_options(options(rng)),
        6 => {
            let mut changed = spline.nodes()[index];
            (changed.handle_in, changed.handle_out) = (node.handle_in, node.handle_out);
            spline.set_node(index, changed)
        }
        7 => {
            let mut changed = spline.nodes()[index];
            (changed.up, changed.scale, changed.roll) = (node.up, node.scale, node.roll);
            spline.set_node(index, changed)
        }
        8 => {
            let positions: Vec<_> = (0..count).map(|_| vector(rng, 5.0)).collect();
            spline.set_positions(&positions)
        }
        _ => spline.set_position(index, node.position),
    }
    .unwrap();
}
