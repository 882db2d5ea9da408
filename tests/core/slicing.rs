//! Slicing, and meshes from profiles.

use std::collections::HashMap;

use fastrand::Rng;
use glam::{DVec3, Vec3};
use splinebend::{
    Assembly, Backend, Bend, BendSet, Fill, Mesh, MeshData, Node, Piece, Profile, ProfilePoint, Spline,
    SplineOptions, Tiling, WarningKind,
};

use crate::support::*;

fn triangles(data: &MeshData) -> impl Iterator<Item = [Vec3; 3]> + '_ {
    data.indices
        .as_chunks()
        .0
        .iter()
        .map(|corners| corners.map(|corner| data.positions[corner as usize].into()))
}

/// Positive if the triangles face outwards. Also asserts that each edge meets its reverse.
#[track_caller]
fn closed_volume(data: &MeshData) -> f32 {
    let mut edges: HashMap<_, i32> = HashMap::new();
    for corners in
        triangles(data).map(|corners| corners.map(|corner| (corner + 0.0).to_array().map(f32::to_bits)))
    {
        for (a, b) in [(0, 1), (1, 2), (2, 0)].map(|(a, b)| (corners[a], corners[b])) {
            *edges.entry((a.min(b), a.max(b))).or_default() += if a < b { 1 } else { -1 };
        }
    }
    assert!(edges.values().all(|&balance| balance == 0), "a crack or a T-junction");
    triangles(data).map(|[a, b, c]| a.dot(b.cross(c)) / 6.0).sum()
}

fn bar(size: f32) -> Mesh {
    Mesh::new(Profile::cuboid(size, size).extrude().unwrap()).unwrap()
}

#[test]
fn a_sag_too_small_to_show_on_the_mesh_gives_no_warning() {
    // Each of twelve edges turns by 30°, and strays 0.034.
    let spline = circle(1.0, Default::default());
    let warns = |height: f32| {
        let (mut set, wall) = (BendSet::new(), Profile::cuboid(0.01, height).extrude().unwrap());
        let (mesh, spline) =
            (set.add_mesh(Mesh::new(wall).unwrap().sliced(12).unwrap()), set.add_spline(spline.clone()));
        let bend = set.add_bend(mesh, spline, Bend::default()).unwrap();
        set.warnings(bend).unwrap().iter().any(|warning| warning.kind == WarningKind::TooFewLoops)
    };
    assert_eq!([3.2, 3.6].map(warns), [true, false]);
}

#[test]
fn a_box_on_a_quarter_circle_warns_until_it_is_sliced() {
    let spline = Spline::new(helix_nodes(10.0, 0.0, 1).into_iter().take(7)).unwrap();
    let warnings = |mesh: Mesh| {
        let mut set = BendSet::new();
        let (mesh, spline) = (set.add_mesh(mesh), set.add_spline(spline.clone()));
        let bend = set.add_bend(mesh, spline, Bend::default()).unwrap();
        set.warnings(bend).unwrap()
    };
    let [warning] = warnings(bar(0.001))[..] else { panic!("not one warning") };
    assert_eq!(warning.kind, WarningKind::TooFewLoops);
    assert!((warning.deviation - 2.93).abs() < 0.005 && warning.to_string().contains("slice"), "{warning}");

    let sliced = Bend::default().slice(&bar(1.0), &spline, 0.01).unwrap();
    assert!((closed_volume(sliced.data()) - 1.0).abs() < 1e-5);
    assert!(sliced.data().indices.len() < 3 * 12 * 64);
    assert_eq!(warnings(sliced), []);
}

#[test]
fn a_sliced_surface_is_within_its_tolerance_of_the_true_bend() {
    let mesh = Mesh::new(Profile::tube(0.15, 5).unwrap().extrude().unwrap()).unwrap();
    for seed in 0..30 {
        let rng = &mut Rng::with_seed(seed);
        let node = |i: u8| {
            let position = DVec3::X * 6.0 * f64::from(i) + random::vector(rng, 2.0);
            Node::new(position)
                .with_roll(random::between(rng, -2.0, 2.0))
                .with_scale([random::between(rng, 0.5, 2.0), 1.0])
        };
        let (spline, bend) =
            (Spline::new((0..4).map(node)).unwrap(), Bend::new(Fill::Fit { count: Some(1 + seed % 3) }));
        let sliced = bend.slice(&mesh, &spline, 0.01).unwrap();
        let bent = bake(Backend::Cpu, &sliced, &spline, bend.with_origin([0.0; 3])).into_mesh_data().unwrap();
        assert_eq!(bent.indices.len() as u64, (1 + seed % 3) * sliced.data().indices.len() as u64);
        let sources = (0..).flat_map(|copy| triangles(sliced.data()).map(move |source| (copy, source)));
        for (bent @ [a, b, c], (copy, source)) in triangles(&bent).zip(sources) {
            let normal = (b - a).cross(c - a).normalize().as_dvec3();
            for (from, to) in [(0, 1), (1, 2), (2, 0)] {
                let truth = DVec3::from(
                    bend.point(&mesh, &spline, copy, source[from].midpoint(source[to]).as_dvec3()).unwrap(),
                );
                let gap = (truth - bent[from].as_dvec3()).dot(normal).abs();
                assert!(gap <= 0.01, "seed {seed}: {gap}");
            }
        }
    }
}

/// A grid of points on each triangle of the source is bent exactly, and must be near the sliced surface.
#[test]
fn each_copys_own_slices_are_within_the_tolerance_with_twist_taper_and_corners() {
    const TOLERANCE: f64 = 0.01;
    for seed in 0..60 {
        let rng = &mut Rng::with_seed(seed);
        let profile = [Profile::tube(0.3, 5).unwrap(), Profile::cuboid(0.8, 0.2), Profile::ribbon(1.0)]
            [rng.usize(0..3)]
        .clone();
        let mesh = Mesh::new(profile.with_end_faces(false).extrude().unwrap()).unwrap();
        let node = |i: u8| {
            let node = Node::new(DVec3::X * 8.0 * f64::from(i) + random::vector(rng, 2.0))
                .with_roll(random::between(rng, -2.0, 2.0));
            let node = node.with_scale([random::between(rng, 0.2, 2.0), random::between(rng, 0.2, 2.0)]);
            if rng.u8(0..3) == 0 { node.with_handle_out([0.0; 3]) } else { node }
        };
        let nodes = Vec::from_iter((0..4).map(node));
        let options = SplineOptions::default()
            .with_miter_limit(4.0)
            .with_ease(rng.bool())
            .with_twist(random::between(rng, -9.0, 9.0));
        let spline =
            Spline::with_options(nodes, options.with_smoothing([0.0, 0.3][rng.usize(0..2)])).unwrap();
        let mitre = |node: &Node| {
            let corner = spline.nearest(node.position).unwrap().distance;
            let [before, after] =
                [-1e-3, 1e-3].map(|step| DVec3::from(spline.station_at(corner + step).unwrap().tangent));
            let (turn, radius) = (before.angle_between(after), 0.5 * node.scale[0].max(node.scale[1]));
            (turn > 0.01)
                .then(|| (DVec3::from(node.position), radius * (1.1 * (turn / 2.0).tan()).hypot(1.1)))
        };
        let mitres = Vec::from_iter(spline.nodes().iter().filter_map(mitre));
        let bend = Bend::new(Fill::Fit { count: Some(rng.u64(1..6)) }).with_origin([0.0; 3]);
        let sliced = Assembly::new(&Tiling::new([mesh]), &spline, bend).unwrap().sliced(TOLERANCE).unwrap();
        for Piece { mesh, bend, .. } in sliced.pieces() {
            let baked = bake(Backend::Cpu, mesh, &spline, *bend);
            let (copies, bent) = (baked.copies as u64, baked.into_mesh_data().unwrap());
            let surface =
                Vec::from_iter(triangles(&bent).map(|corners| corners.map(|corner| corner.as_dvec3())));
            let sources =
                (0..copies).flat_map(|copy| triangles(mesh.data()).map(move |source| (copy, source)));
            for (index, (copy, [a, b, c])) in sources.enumerate() {
                let weights = (0..=6_u8)
                    .flat_map(|i| (0..=6 - i).map(move |j| [i, j].map(|step| f32::from(step) / 6.0)));
                let grid = weights.map(|[i, j]| (a + (b - a) * i + (c - a) * j).as_dvec3());
                for point in bend.points(mesh, &spline, copy, grid).unwrap().into_iter().map(DVec3::from) {
                    // Within a mitre's reach the legs overlap or part, so there is no true bend.
                    if mitres.iter().any(|&(corner, reach)| point.distance(corner) < reach) {
                        continue;
                    }
                    let is_near = |corners: &[DVec3; 3]| distance_to_triangle(point, *corners) <= TOLERANCE;
                    assert!(
                        is_near(&surface[index]) || surface.iter().any(is_near),
                        "seed {seed}: {}",
                        distance_to_triangle(point, surface[index])
                    );
                }
            }
        }
    }
}

fn distance_to_triangle(point: DVec3, [a, b, c]: [DVec3; 3]) -> f64 {
    let (normal, edges) = ((b - a).cross(c - a), [(a, b), (b, c), (c, a)]);
    if edges.iter().all(|&(from, to)| (to - from).cross(point - from).dot(normal) > 0.0) {
        return (point - a).dot(normal.normalize()).abs();
    }
    let to_edge = |(from, to): (DVec3, DVec3)| {
        point.distance(
            from.lerp(to, ((point - from).dot(to - from) / from.distance_squared(to)).clamp(0.0, 1.0)),
        )
    };
    edges.into_iter().map(to_edge).fold(f64::MAX, f64::min)
}

#[test]
fn slicing_by_count_interpolates_and_leaves_no_crack() {
    let tilted = splinebend::MeshOptions::default().with_rotate([0.3, 0.5, 0.7]);
    let mut data = Profile::cuboid(1.0, 2.0).extrude().unwrap();
    data.colors = data.positions.iter().map(|&[x, y, z]| [x, y, z, 1.0]).collect();
    let mesh = Mesh::with_options(data, tilted).unwrap();
    let sliced = mesh.sliced(7).unwrap();
    assert!((closed_volume(sliced.data()) - 2.0).abs() < 1e-5);
    let length = (mesh.span()[1] - mesh.span()[0]) as f32;
    assert!(
        triangles(sliced.data())
            .all(|[a, b, c]| a.max(b).max(c).x - a.min(b).min(c).x <= length / 7.0 + 1e-6)
    );
    assert_eq!(sliced.data().colors.len(), sliced.data().positions.len());
    for (&position, &[x, y, z, _]) in sliced.data().positions.iter().zip(&sliced.data().colors) {
        assert_near(Vec3::from(position), Vec3::new(x, y, z).rotate_x(0.3).rotate_y(0.5).rotate_z(0.7), 1e-5);
    }
    assert!(mesh.sliced(0).is_err() && mesh.sliced(u32::MAX).is_err());
}

#[test]
fn a_mesh_that_is_fine_enough_is_left_alone() {
    for mesh in [tube(100, 8, 1.0, 0.1), scan(200, 8, 1.0, 0.1)] {
        let sliced = Bend::default().slice(&mesh, &circle(3.0, Default::default()), 0.02).unwrap();
        assert_eq!(sliced.data(), mesh.data());
    }
}

#[test]
fn a_concave_profile_is_closed_and_faces_out_either_way_round() {
    let mut corners = [[0.0, 0.0], [2.0, 0.0], [2.0, 1.0], [1.0, 1.0], [1.0, 3.0], [0.0, 3.0], [0.0, 0.0]];
    for _ in 0..2 {
        corners.reverse();
        let data =
            Profile::new(corners.map(ProfilePoint::sharp), true).with_end_faces(true).extrude().unwrap();
        assert!((closed_volume(&data) - 4.0).abs() < 1e-5);
        for (corners, [a, b, c]) in data.indices.chunks(3).zip(triangles(&data)) {
            let ([first, second, third], normal) =
                ([0, 1, 2].map(|i| corners[i] as usize), (b - a).cross(c - a));
            assert_direction(data.normals[first], normal.as_dvec3());
            // The tangent is the way that U rises, and normal × tangent the way that V falls.
            let [du, dv] = [second, third].map(|vertex| {
                glam::Vec2::from(data.uv_sets[0][vertex]) - glam::Vec2::from(data.uv_sets[0][first])
            });
            let ([x, y, z, w], area) = (data.tangents[first], du.perp_dot(dv));
            assert_direction([x, y, z], (((b - a) * dv.y - (c - a) * du.y) / area).as_dvec3());
            assert!(w * normal.cross(Vec3::new(x, y, z)).dot(((c - a) * du.x - (b - a) * dv.x) / area) < 0.0);
        }
    }
}

#[test]
fn a_tube_is_smooth_and_a_ribbon_faces_up() {
    let tube = Profile::tube(2.0, 12).unwrap().with_end_faces(false).extrude().unwrap();
    assert_eq!([tube.positions.len(), tube.normals.len()], [2 * 13; 2]);
    tube.positions
        .iter()
        .zip(&tube.normals)
        .for_each(|(&[_, y, z], &normal)| assert_direction(normal, Vec3::new(0.0, y, z)));
    assert_eq!(Profile::ribbon(1.0).extrude().unwrap().normals, [[0.0, 1.0, 0.0]; 4]);
    assert!(
        Profile::ribbon(0.0).extrude().is_err() && Profile::tube(f32::NAN, 8).unwrap().extrude().is_err()
    );
}

#[test]
fn whole_turns_and_late_nodes_are_not_missed() {
    let reach = |spline: &Spline| {
        let sliced = Bend::default().slice(&bar(1.0), spline, 0.01).unwrap();
        let baked = bake(Backend::Cpu, &sliced, spline, Bend::default());
        baked.positions.iter().map(|position| position[1]).fold(0.0, f32::max)
    };
    let mut twisted = line(20.0);
    twisted.set_options(twisted.options().with_twist(8.0 * std::f64::consts::TAU)).unwrap();
    assert!(reach(&twisted) > 0.7);
    let node =
        |i: u8| Node::new([10.0 * f64::from(i), 0.0, 0.0]).with_scale([if i == 70 { 5.0 } else { 1.0 }; 2]);
    assert!(reach(&Spline::new((0..=100).map(node)).unwrap()) > 2.49);
}
