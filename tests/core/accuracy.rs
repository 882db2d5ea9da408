//! Seeded random splines and meshes: against brute force, and against the reference.

use fastrand::Rng;
use glam::{DVec3, Vec3};
use splinebend::{Backend, Bend, BendSet, Mesh, MeshData, Node, Spline};

use crate::support::oracle::Oracle;
use crate::support::*;

on_every_backend!(
    random_splines_match_brute_force,
    cusps_and_extremes_stay_finite,
    blending_loses_no_whole_turns
);

fn random_splines_match_brute_force(backend: Backend) {
    // Each station is a point on the spline with a normal along it, and a point one unit above.
    let mut data = MeshData::new(
        (0..=256).flat_map(|i| [0.0, 1.0].map(|y| [i as f32 / 256.0, y, 0.0])).collect(),
        vec![],
    );
    data.normals = vec![[1.0, 0.0, 0.0]; data.positions.len()];
    let mesh = Mesh::new(data).unwrap();
    for seed in 0..60 {
        let rng = &mut Rng::with_seed(seed);
        let node = |rng: &mut Rng| {
            let reach = [0.1, 2.0, 12.0][rng.usize(0..3)];
            Node::new(random::vector(rng, 5.0))
                .with_handle_in(random::vector(rng, reach))
                .with_handle_out(random::vector(rng, reach))
        };
        let nodes: Vec<Node> = (0..rng.usize(2..5)).map(|_| node(rng)).collect();
        let (oracle, spline) = (Oracle::new(&nodes), Spline::new(nodes).unwrap());
        assert!((spline.length() / oracle.length() - 1.0).abs() < 1e-7, "seed {seed}");
        let baked = bake(backend, &mesh, &spline, Bend::default());
        for i in 0..=256 {
            let station = oracle.at(oracle.length() * i as f64 / 256.0);
            let center = world_position(&baked, 2 * i);
            assert_near(center, station.center, 3e-7 * oracle.length());
            assert_near(world_position(&baked, 2 * i + 1) - center, station.up, 1e-4);
            assert_direction(baked.normals[2 * i], station.tangent);
        }
    }
}

fn assert_random_bends_match_the_reference(backend: Backend, seeds: std::ops::Range<u64>) {
    for seed in seeds {
        let rng = &mut Rng::with_seed(seed);
        let (mesh, spline, bend) = (random::mesh(rng), random::spline(rng), random::bend(rng));
        let deviation =
            bake(Backend::Reference, &mesh, &spline, bend).compare(&bake(backend, &mesh, &spline, bend));
        assert!(deviation.is_within_tolerance(), "seed {seed}: {deviation}\n{mesh:?} {bend:?} {spline:?}");
    }
}

#[test]
fn cpu_matches_the_reference() {
    assert_random_bends_match_the_reference(Backend::Cpu, 0..1000);
}

#[test]
fn baked_normals_have_unit_length_to_the_last_bits() {
    let data = tube_data(50, 20, 1.0, 0.3);
    for tangents in [Vec::new(), data.tangents.clone()] {
        let mut data = data.clone();
        data.tangents = tangents;
        let baked =
            bake(Backend::Cpu, &Mesh::new(data).unwrap(), &circle(2.0, Default::default()), Bend::default());
        assert_eq!(baked.normals.len(), 50 * 20);
        assert!(baked.normals.iter().all(|&normal| (Vec3::from(normal).length() - 1.0).abs() < 2e-6));
    }
}

#[test]
#[ignore = "needs a GPU adapter: run scripts/test"]
fn gpu_matches_the_reference() {
    assert_random_bends_match_the_reference(Backend::Gpu, 1000..1400);
}

fn cusps_and_extremes_stay_finite(backend: Backend) {
    let (origin, x) = (Node::new([0.0; 3]), Node::new([1.0, 0.0, 0.0]));
    let splines = [
        vec![origin.with_handle_out([1.0, 1.0, 0.0]), x.with_handle_in([-1.0, 1.0, 0.0])],
        vec![origin.with_handle_out([3.0, 0.0, 0.0]), x.with_handle_in([-3.0, 0.0, 0.0])],
        vec![origin.with_handle_out([1.0, 0.0, 0.0]), origin.with_handle_in([1.0, 0.0, 0.0])],
        vec![origin, x, origin],
        vec![origin.with_scale([0.0; 2]), x.with_scale([0.0, 1.0]), x.with_scale([0.0; 2]).with_roll(1e6)],
        vec![origin, Node::new([1e-17, 1e-17, 0.0]), Node::new([1e-17, 0.0, 1e-17]).with_scale([1e6; 2])],
        vec![origin, Node::new([1e12, -1e12, 0.0]).with_scale([1e6, -1e6]), Node::new([0.0, 1e12, 1e12]), x],
        vec![origin.with_up([0.0, 1.0, 0.0]), x.with_up([0.0, -1.0, 0.0]), x.with_up([1.0, 0.0, 0.0])],
    ];
    let meshes = [tube(9, 8, 1.0, 0.1), scan(40, 40, 1e-20, 1e12), scan(40, 40, 1e12, 1e-20)];
    let rng = &mut Rng::with_seed(7);
    for (nodes, mesh) in
        splines.iter().flat_map(|nodes| meshes.iter().cycle().take(24).map(move |mesh| (nodes, mesh)))
    {
        let spline = Spline::with_options(nodes.clone(), random::options(rng)).unwrap();
        let bend = [Bend::default(), Bend::new(splinebend::Fill::Once).with_start(-0.5)][rng.usize(0..2)];
        let baked = bake(backend, mesh, &spline, bend);
        let counts = [baked.positions.len(), baked.normals.len(), baked.tangents.len()];
        assert_eq!(counts, [mesh.data().positions.len(); 3]);
        assert!(
            baked.positions.as_flattened().iter().all(|value| value.is_finite()),
            "not finite: {mesh:?} {bend:?} {spline:?}"
        );
        let tangents = baked.tangents.iter().map(|&[x, y, z, _]| [x, y, z]);
        let mut vectors = baked.normals.iter().copied().chain(tangents);
        assert!(
            vectors.all(|vector| (Vec3::from(vector).length() - 1.0).abs() <= 5e-4),
            "not unit: {mesh:?} {bend:?} {spline:?}"
        );
        assert!(baked.tangents.iter().all(|tangent| tangent[3].abs() == 1.0));
    }
}

#[test]
fn bounds_hold_every_vertex_and_little_more() {
    for seed in 0..300 {
        let rng = &mut Rng::with_seed(seed);
        let (mesh, spline, bend) =
            (random::mesh(rng), random::spline(rng), random::bend(rng).with_origin([1.0, 2.0, 3.0]));
        let baked = bake(Backend::Cpu, &mesh, &spline, bend);
        let mut set = BendSet::new();
        let (mesh, spline) = (set.add_mesh(mesh), set.add_spline(spline));
        let id = set.add_bend(mesh, spline, bend).unwrap();
        let positions = || baked.positions.iter().map(|&position| Vec3::from(position));
        let Some(bounds) = set.bounds(id).unwrap() else {
            assert_eq!(baked.copies, 0);
            continue;
        };
        let (min, max) = (positions().reduce(Vec3::min).unwrap(), positions().reduce(Vec3::max).unwrap());
        let slack = [min - Vec3::from(bounds.min), Vec3::from(bounds.max) - max];
        assert!(
            slack.iter().all(|slack| slack.min_element() >= 0.0 && slack.max_element() < 0.5),
            "seed {seed}: {slack:?}"
        );
    }
}

#[test]
fn the_bounds_of_a_torus_are_within_a_thousandth() {
    let mut set = BendSet::new();
    let (mesh, spline) =
        (set.add_mesh(tube(65, 16, 1.0, 2.0)), set.add_spline(circle(5.0, Default::default())));
    let id = set.add_bend(mesh, spline, Bend::default()).unwrap();
    assert_near(Vec3::from(set.bounds(id).unwrap().unwrap().max), DVec3::new(7.0, 2.0, 7.0), 7e-3);
    *set.spline_mut(spline).unwrap() = circle(6.0, Default::default());
    assert_near(Vec3::from(set.bounds(id).unwrap().unwrap().min), DVec3::new(-8.0, -2.0, -8.0), 8e-3);
}

fn blending_loses_no_whole_turns(backend: Backend) {
    let (mesh, mut spline) = (tube(1025, 3, 1.0, 0.5), line(50.0));
    spline.set_options(spline.options().with_twist(32.0 * std::f64::consts::TAU)).unwrap();
    let deviation = bake(Backend::Reference, &mesh, &spline, Bend::default()).compare(&bake(
        backend,
        &mesh,
        &spline,
        Bend::default(),
    ));
    assert!(deviation.is_within_tolerance(), "{deviation}");
}

#[test]
fn an_upside_down_pin_is_always_reached_the_same_way_round() {
    for step in 0..100 {
        let end = Node::new([10.0, 2.0 + f64::from(step) / 100.0, 3.0]).with_up([0.0, -1.0, 0.0]);
        let spline = Spline::new([Node::new([0.0; 3]), end]).unwrap();
        assert!(spline.station_at(spline.length() / 2.0).unwrap().up[2] > 0.9, "step {step}");
    }
}
