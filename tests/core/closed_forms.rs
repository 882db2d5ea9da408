//! Every back end against shapes whose bends are known exactly.

use std::f64::consts::{FRAC_1_SQRT_2, FRAC_PI_2, TAU};

use glam::{DVec3, Vec3};
use splinebend::{Backend, Bend, Fill, Frame, Mesh, MeshData, Node, Spline, SplineOptions};

use crate::support::*;

on_every_backend!(
    a_line_of_the_meshs_length_changes_nothing,
    a_circle_makes_a_torus,
    a_helix_turns_its_frame_against_its_torsion,
    the_up_frame_keeps_a_helix_level,
    a_cones_tip_shades_as_its_side_does,
    roll_follows_the_right_hand_rule,
    a_corner_takes_the_halfway_frame,
    a_reversal_always_turns_the_same_way,
    a_collapsed_spline_only_rotates_vectors,
    a_hanging_rope_stays_finite,
    two_kilometres_far_from_the_origin_are_within_two_millimetres,
);

fn sources(mesh: &Mesh) -> impl Iterator<Item = (usize, DVec3)> + '_ {
    mesh.data().positions.iter().map(|&position| Vec3::from(position).as_dvec3()).enumerate()
}

fn a_line_of_the_meshs_length_changes_nothing(backend: Backend) {
    let mesh = tube(7, 9, 3.0, 0.5);
    let baked = bake(backend, &mesh, &line(3.0), Bend::default());
    for (vertex, source) in sources(&mesh) {
        assert_near(world_position(&baked, vertex), source, 1e-6);
        assert_near(Vec3::from(baked.normals[vertex]), Vec3::from(mesh.data().normals[vertex]), 1e-6);
        let [found, expected] = [baked.tangents[vertex], mesh.data().tangents[vertex]].map(glam::Vec4::from);
        assert!(found.abs_diff_eq(expected, 1e-6), "{found} is not {expected}");
    }
}

fn a_circle_makes_a_torus(backend: Backend) {
    for mesh in [tube(50, 12, 1.0, 2.0), scan(500, 40, 1.0, 2.0)] {
        let baked = bake(backend, &mesh, &circle(5.0, SplineOptions::default()), Bend::default());
        for (vertex, source) in sources(&mesh) {
            let (sin, cos) = (TAU * source.x).sin_cos();
            let outward = DVec3::new(cos, 0.0, sin);
            let across = DVec3::Y * source.y - outward * source.z;
            assert_near(world_position(&baked, vertex), outward * 5.0 + across, 3e-4);
            assert_direction(baked.normals[vertex], across);
        }
    }
}

/// The centre, tangent and level up of a helix of radius 4 that rises 3 for each radian.
fn on_helix(angle: f64) -> [DVec3; 3] {
    let (sin, cos) = angle.sin_cos();
    let ahead = DVec3::new(-sin, 0.0, cos);
    [
        DVec3::new(4.0 * cos, 3.0 * angle, 4.0 * sin),
        ahead * 0.8 + DVec3::Y * 0.6,
        DVec3::Y * 0.8 - ahead * 0.6,
    ]
}

fn assert_helix(backend: Backend, frame: Frame, roll_per_radian: f64) {
    let mesh = tube(49, 8, 1.0, 1.0);
    let spline =
        Spline::with_options(helix_nodes(4.0, 3.0, 2), SplineOptions::default().with_frame(frame)).unwrap();
    let baked = bake(backend, &mesh, &spline, Bend::default());
    for (vertex, source) in sources(&mesh) {
        let angle = 2.0 * TAU * source.x;
        let [center, tangent, level] = on_helix(angle);
        let (sin, cos) = (roll_per_radian * angle).sin_cos();
        let up = level * cos + tangent.cross(level) * sin;
        let across = up * source.y + tangent.cross(up) * source.z;
        assert_near(world_position(&baked, vertex), center + across, 2e-4);
        assert_direction(baked.normals[vertex], across);
    }
}

fn a_helix_turns_its_frame_against_its_torsion(backend: Backend) {
    // The level frame turns about -Y once a radian, which is -0.6 about the tangent.
    assert_helix(backend, Frame::MinimalTwist, 0.6);
}

fn the_up_frame_keeps_a_helix_level(backend: Backend) {
    assert_helix(backend, Frame::Up, 0.0);
}

fn a_cones_tip_shades_as_its_side_does(backend: Backend) {
    let (base, tip) = (Node::new([0.0; 3]), Node::new([2.0, 0.0, 0.0]).with_scale([0.0; 2]));
    let beyond = Node::new([5.0, 0.0, 0.0]).with_scale([-1.0; 2]);
    let mesh = tube(5, 8, 1.0, 1.0);
    for (nodes, bend) in
        [(vec![base, tip], Bend::default()), (vec![base, tip, beyond], Bend::default().with_end(2.0))]
    {
        let baked = bake(backend, &mesh, &Spline::new(nodes).unwrap(), bend);
        for top in (0..40).step_by(8) {
            assert_near(Vec3::from(baked.normals[top]), [0.4472, 0.8944, 0.0], 1e-4);
        }
        assert_eq!(baked.positions[32..], [[2.0, 0.0, 0.0]; 8]);
    }
}

fn roll_follows_the_right_hand_rule(backend: Backend) {
    let nodes = [0.0, 2.0].map(|x| Node::new([x, 0.0, 0.0]).with_roll(FRAC_PI_2).with_scale([3.0, 2.0]));
    let baked = bake(backend, &tube(2, 4, 2.0, 1.0), &Spline::new(nodes).unwrap(), Bend::default());
    assert_near(world_position(&baked, 0), [0.0, 0.0, 2.0], 1e-6);
    assert_near(world_position(&baked, 1), [0.0, -3.0, 0.0], 1e-6);
}

fn a_corner_takes_the_halfway_frame(backend: Backend) {
    // The ring at a third of the way is there only to f32's precision.
    let mesh =
        Mesh::new(MeshData::new([0.0, 1.0 / 3.0, 1.0].map(|x| [x, 0.0, 1.0]).to_vec(), vec![])).unwrap();
    let spline = polyline(&[[0.0; 3], [10.0, 0.0, 0.0], [10.0, 0.0, 20.0]], SplineOptions::default());
    let baked = bake(backend, &mesh, &spline, Bend::default());
    assert_near(world_position(&baked, 1), [10.0 - FRAC_1_SQRT_2, 0.0, FRAC_1_SQRT_2], 1e-5);
    assert_near(world_position(&baked, 2), [9.0, 0.0, 20.0], 1e-5);
}

fn a_reversal_always_turns_the_same_way(backend: Backend) {
    let mut data = MeshData::new(vec![[0.0; 3], [0.5, 0.0, 1.0], [1.0, 0.0, 0.0]], vec![]);
    data.normals = vec![[0.0, 1.0, 0.0]; 3];
    let (mesh, rng) = (Mesh::new(data).unwrap(), &mut fastrand::Rng::with_seed(3));
    for frame in [Frame::MinimalTwist, Frame::Up].repeat(40) {
        let far = random::vector(rng, 5.0);
        let spline = polyline(&[[0.0; 3], far.into(), [0.0; 3]], SplineOptions::default().with_frame(frame));
        // A quarter turn about up leaves the side pointing the way that the spline came.
        assert_near(
            world_position(&bake(backend, &mesh, &spline, Bend::default()), 1),
            far + far.normalize(),
            1e-4,
        );
    }
}

fn a_collapsed_spline_only_rotates_vectors(backend: Backend) {
    let (mesh, node) = (tube(3, 5, 2.0, 1.0), Node::new([1.0, 2.0, 3.0]).with_scale([2.0, 3.0]));
    for closed in [false, true] {
        let spline = Spline::with_options([node; 3], SplineOptions::default().with_closed(closed)).unwrap();
        let baked = bake(backend, &mesh, &spline, Bend::default());
        for (vertex, source) in sources(&mesh) {
            assert_near(
                world_position(&baked, vertex),
                [1.0, 2.0 + 3.0 * source.y, 3.0 + 2.0 * source.z],
                1e-6,
            );
            assert_direction(baked.normals[vertex], [0.0, source.y, source.z]);
        }
    }
}

fn a_hanging_rope_stays_finite(backend: Backend) {
    let mesh = tube(9, 6, 1.0, 1.0);
    for frame in [Frame::MinimalTwist, Frame::Up] {
        let spline = polyline(&[[0.0; 3], [0.0, -4.0, 0.0]], SplineOptions::default().with_frame(frame));
        let baked = bake(backend, &mesh, &spline, Bend::default());
        for (vertex, source) in sources(&mesh) {
            assert_near(world_position(&baked, vertex), [source.y, -4.0 * source.x, source.z], 1e-5);
        }
    }
}

fn two_kilometres_far_from_the_origin_are_within_two_millimetres(backend: Backend) {
    let (radius, far) = (2000.0 / TAU, DVec3::new(5e6, 0.0, -3e6));
    let nodes = helix_nodes(radius, 0.0, 1).into_iter().map(|mut node| {
        node.position = (far + DVec3::from(node.position)).to_array();
        node
    });
    let (mesh, spline) = (scan(60, 30, 10.0, 3.0), Spline::new(nodes).unwrap());
    let baked = bake(backend, &mesh, &spline, Bend::new(Fill::Fit { count: None }));
    assert_eq!(baked.copies, 200);
    for (copy, (vertex, source)) in (0..200).flat_map(|copy| sources(&mesh).map(move |source| (copy, source)))
    {
        let (sin, cos) = (TAU * (copy as f64 + source.x / 10.0) / 200.0).sin_cos();
        let expected = far + DVec3::new(cos, 0.0, sin) * (radius - source.z) + DVec3::Y * source.y;
        assert_near(world_position(&baked, copy * 1800 + vertex), expected, 2e-3);
    }
}
