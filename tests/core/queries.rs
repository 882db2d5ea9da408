//! Queries, and their agreement with bent meshes.

use fastrand::Rng;
use glam::DVec3;
use splinebend::{Backend, Bend, Fill, Mesh, MeshData, MeshOptions, Node, Spline};

use crate::support::*;

#[test]
fn stations_and_points_agree_with_the_bent_mesh() {
    let mesh = tube(7, 4, 1.0, 1.0);
    for seed in 0..100 {
        let mut spline = random::spline(&mut Rng::with_seed(seed));
        // A station is a frame, and a mitre is more than that.
        let mut options = spline.options();
        options.miter_limit = None;
        spline.set_options(options).unwrap();
        let baked = bake(Backend::Cpu, &mesh, &spline, Bend::default().with_end(0.9 * spline.length()));
        for (vertex, source) in mesh.data().positions.iter().map(|source| source.map(f64::from)).enumerate() {
            let station = spline.station_at(0.9 * spline.length() * source[0]).unwrap();
            let across = DVec3::from(station.up) * source[1] * station.scale[1]
                + DVec3::from(station.side) * source[2] * station.scale[0];
            assert_near(world_position(&baked, vertex), DVec3::from(station.position) + across, 2e-4);
            let point =
                Bend::default().with_end(0.9 * spline.length()).point(&mesh, &spline, 0, source).unwrap();
            assert_near(world_position(&baked, vertex), point, 2e-4);
        }
    }
}

#[test]
fn a_parameter_is_the_beziers() {
    let [a, b, c, d] = [[0.0, 0.0, 0.0], [9.0, 0.0, 0.0], [8.0, 1.0, 0.5], [0.0, 0.2, 0.5]].map(DVec3::from);
    for [a, b, c, d] in [[a, b, c, d], [a, b, b, b]] {
        let spline = Spline::new([
            Node::new(a - DVec3::Y),
            Node::new(a).with_handle_out(b - a),
            Node::new(d).with_handle_in(c - d),
        ])
        .unwrap();
        for t in (0..=20).map(|step| f64::from(step) / 20.0) {
            let expected =
                a * (1.0 - t).powi(3) + (b * (1.0 - t) + c * t) * 3.0 * t * (1.0 - t) + d * t.powi(3);
            assert_near(
                spline.station_at(spline.distance_at(1.0 + t).unwrap()).unwrap().position,
                expected,
                1e-5,
            );
        }
        assert!(spline.distance_at(2.1).is_err() && spline.distance_at(f64::NAN).is_err());
    }
}

#[test]
fn no_station_is_nearer_than_the_nearest() {
    assert_near(
        circle(2.0, Default::default()).nearest([3.0, 9.0, 4.0]).unwrap().position,
        [1.2, 0.0, 1.6],
        1e-4,
    );
    for seed in 0..100 {
        let rng = &mut Rng::with_seed(seed);
        let (spline, point) = (random::spline(rng), random::vector(rng, 6.0));
        let found = point.distance(spline.nearest(point).unwrap().position.into());
        let stations =
            (0..=2000).map(|step| spline.station_at(spline.length() * f64::from(step) / 2000.0).unwrap());
        let least = stations.map(|station| point.distance(station.position.into())).fold(f64::MAX, f64::min);
        assert!(found <= least + 1e-5, "seed {seed}: {found} against {least}");
    }
}

#[test]
fn splitting_changes_nothing_but_the_nodes() {
    let mesh = tube(41, 4, 1.0, 0.3);
    for seed in 0..200 {
        let rng = &mut Rng::with_seed(seed);
        let mut spline = random::spline(rng);
        let mut options = spline.options().with_ease(false);
        options.compat = None;
        spline.set_options(options).unwrap();
        let (before, count, distance) = (
            bake(Backend::Reference, &mesh, &spline, Bend::default()),
            spline.nodes().len(),
            rng.f64() * spline.length(),
        );
        let expected = spline.station_at(distance).unwrap().position;
        let index = spline.split(distance).unwrap();
        assert_near(spline.nodes()[index].position, expected, 1e-5);
        assert_eq!((spline.split(distance).unwrap(), spline.nodes().len()), (index, count + 1));
        let deviation = before.compare(&bake(Backend::Reference, &mesh, &spline, Bend::default()));
        assert!(deviation.is_within_tolerance(), "seed {seed}: {deviation}");
    }
}

#[test]
fn a_coarse_mesh_with_the_same_span_takes_the_same_copies_and_frames() {
    let (detailed, spline) = (tube(30, 12, 2.0, 0.5), random::spline(&mut Rng::with_seed(8)));
    let coarse = MeshData::new(vec![[0.0, 0.5, 0.0], [2.3, 0.0, 0.0]], vec![]);
    let coarse = Mesh::with_options(coarse, MeshOptions::default().with_span(detailed.span())).unwrap();
    let [detailed, coarse] = [detailed, coarse]
        .map(|mesh| bake(Backend::Cpu, &mesh, &spline, Bend::new(Fill::Fit { count: None })));
    assert!(
        coarse.copies > 1 && coarse.positions.iter().step_by(2).eq(detailed.positions.iter().step_by(360))
    );
}

#[test]
fn splitting_leaves_open_ends_smooth_for_later_nodes() {
    let mut spline = line(9.0);
    spline.split(3.0).unwrap();
    assert_near(spline.handles(0).unwrap()[0], [-1.0, 0.0, 0.0], 1e-9);
    assert_near(spline.handles(2).unwrap()[1], [2.0, 0.0, 0.0], 1e-9);
}

#[test]
fn many_points_go_where_each_goes_alone() {
    let mut compared = 0;
    for seed in 0..100 {
        let rng = &mut Rng::with_seed(seed);
        let (mesh, spline, bend) = (random::small_mesh(rng), random::spline(rng), random::bend(rng));
        let points = [(); 5].map(|()| random::vector(rng, 3.0));
        let alone: Result<Vec<_>, _> =
            points.iter().map(|&point| bend.point(&mesh, &spline, 1, point)).collect();
        compared += usize::from(alone.is_ok());
        assert_eq!(bend.points(&mesh, &spline, 1, points), alone);
    }
    assert!((20..100).contains(&compared), "some bends must have a second copy, and some not");
    assert!(Bend::default().points(&tube(2, 3, 1.0, 1.0), &line(1.0), 0, [[0.0; 3], [f64::NAN; 3]]).is_err());
}
