//! A rigid overhang: the hand on a rubber arm.

use fastrand::Rng;
use glam::{DVec3, Vec3};
use splinebend::{Backend, Bend, DistanceUv, Fill, Mesh, MeshData, MeshOptions, Node, Spline};

use crate::support::{
    assert_direction, assert_near, bake, line, on_every_backend, random, scan, tube_data, world_position,
};

on_every_backend!(a_hand_keeps_its_length, an_overhang_moves_as_one_body_with_its_end);

fn with_span(data: MeshData, span: [f64; 2], is_rigid: bool) -> Mesh {
    Mesh::with_options(data, MeshOptions::default().with_span(span).with_rigid_overhang(is_rigid)).unwrap()
}

fn a_hand_keeps_its_length(backend: Backend) {
    let arm = |is_rigid| with_span(tube_data(14, 4, 1.3, 0.1), [0.0, 1.0], is_rigid);
    for (length, is_rigid, hand) in [(0.5, false, 0.15), (0.5, true, 0.3), (4.0, true, 0.3), (0.0, true, 0.3)]
    {
        for bend in [Bend::default(), Bend::default().with_rigid(true)] {
            let baked = bake(backend, &arm(is_rigid), &line(length), bend.with_uv(DistanceUv::new(0.5)));
            assert_near(world_position(&baked, 13 * 4), [length + hand, 0.1, 0.0], 1e-5);
            assert!((f64::from(baked.uvs[13 * 4][0]) - 2.0 * (length + hand)).abs() < 1e-5);
        }
    }
}

fn an_overhang_moves_as_one_body_with_its_end(backend: Backend) {
    let rng = &mut Rng::with_seed(1);
    let span = [0.45, 2.3];
    for data in [tube_data(11, 6, 3.0, 0.2), scan(100, 20, 3.0, 0.2).data().clone()] {
        let mesh = with_span(data.clone(), span, true);
        for _ in 0..10 {
            let nodes = [(); 4].map(|()| {
                let scale = [(); 2].map(|()| random::between(rng, 0.5, 2.0));
                Node::new(random::vector(rng, 4.0)).with_scale(scale).with_roll(rng.f64())
            });
            let (spline, bend) = (Spline::new(nodes).unwrap(), Bend::new(Fill::Fit { count: Some(2) }));
            let baked = bake(backend, &mesh, &spline, bend);
            for (vertex, &[x, y, z]) in data.positions.iter().cycle().take(baked.positions.len()).enumerate()
            {
                let (copy, [x, y, z]) = (vertex / data.positions.len(), [x, y, z].map(f64::from));
                let Some(end) = [x < span[0], x > span[1]].iter().position(|&is_beyond| is_beyond) else {
                    continue;
                };
                let station = spline.station_at((copy + end) as f64 * spline.length() / 2.0).unwrap();
                let [tangent, up, side] = [station.tangent, station.up, station.side].map(DVec3::from);
                let [width, height] = station.scale;
                let expected = DVec3::from(station.position)
                    + tangent * (x - span[end])
                    + up * y * height
                    + side * z * width;
                assert_near(world_position(&baked, vertex), expected, 1e-4);
                assert_near(bend.point(&mesh, &spline, copy as u64, [x, y, z]).unwrap(), expected, 1e-6);
                let normal = Vec3::from(data.normals[vertex % data.positions.len()]).as_dvec3();
                assert_direction(baked.normals[vertex], up * normal.y / height + side * normal.z / width);
            }
        }
    }
}

#[test]
fn slicing_cuts_at_the_wrist_and_leaves_the_hand_whole() {
    let arm = with_span(tube_data(2, 4, 2.0, 0.1), [0.0, 1.0], true);
    let rings = |mesh: Mesh| {
        let mut xs: Vec<f32> = mesh.data().positions.iter().map(|position| position[0]).collect();
        xs.sort_by(f32::total_cmp);
        xs.dedup();
        xs
    };
    assert_eq!(rings(arm.sliced(4).unwrap()), [0.0, 0.25, 0.5, 0.75, 1.0, 2.0]);
    let curve = Spline::new([[0.0, 0.0, 0.0], [1.0, 1.0, 0.0], [2.0, 0.0, 0.0]].map(Node::new)).unwrap();
    let to_tolerance = rings(Bend::default().with_end(2.0).slice(&arm, &curve, 0.01).unwrap());
    assert!(to_tolerance.len() > 6 && to_tolerance.ends_with(&[1.0, 2.0]), "{to_tolerance:?}");
}
