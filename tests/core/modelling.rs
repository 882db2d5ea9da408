//! Rigid and upright copies, tiling, UVs by distance, corners and chunks.

use glam::{DVec3, Mat4, Vec3};
use splinebend::*;

use crate::support::{bake, *};

on_every_backend!(
    rigid_links_meet_on_the_chord,
    upright_keeps_verticals_vertical,
    scatter_is_seeded_bounded_and_equals_its_transforms,
    caps_take_their_length_from_the_tiles,
    variants_share_the_places,
    a_slide_wraps,
    uvs_follow_distance,
    a_miter_keeps_the_width,
    easing_is_a_smoothstep,
    chunks_are_the_whole,
);

const FIT: Fill = Fill::Fit { count: None };

fn points(positions: &[[f32; 3]]) -> Mesh {
    Mesh::new(MeshData::new(positions.to_vec(), vec![])).unwrap()
}

fn rod(length: f32) -> Mesh {
    points(&[[0.0; 3], [length, 0.0, 0.0]])
}

#[track_caller]
fn assert_xs(baked: &Baked, expected: &[f64]) {
    assert_eq!(baked.positions.len(), expected.len(), "{:?}", baked.positions);
    expected
        .iter()
        .enumerate()
        .for_each(|(vertex, &x)| assert_near(world_position(baked, vertex), [x, 0.0, 0.0], 1e-5));
}

fn rigid_links_meet_on_the_chord(backend: Backend) {
    let link = points(&[[0.0; 3], [0.5, 0.0, 0.0], [1.0, 0.0, 0.0], [1.0, 1.0, 0.0]]);
    let bend = Bend::new(Fill::Fit { count: Some(6) }).with_rigid(true);
    let baked = bake(backend, &link, &circle(2.0, SplineOptions::default()), bend);
    let pin = |pin: usize| DVec3::X.rotate_y(-std::f64::consts::FRAC_PI_3 * pin as f64) * 2.0;
    for copy in 0..6 {
        let expected =
            [pin(copy), pin(copy).midpoint(pin(copy + 1)), pin(copy + 1), pin(copy + 1) + DVec3::Y];
        (0..4).for_each(|vertex| {
            assert_near(world_position(&baked, 4 * copy + vertex), expected[vertex], 1e-5)
        });
    }
}

fn upright_keeps_verticals_vertical(backend: Backend) {
    let mut wall = MeshData::new(vec![[0.0, 2.0, 0.5], [5.0, 2.0, 0.5]], vec![]);
    wall.normals = vec![[0.0, 1.0, 0.0], [1.0, 0.0, 0.0]];
    let (wall, slope) = (
        Mesh::new(wall).unwrap(),
        Spline::new([Node::new([0.0; 3]), Node::new([0.0, 3.0, 4.0]).with_roll(1.0)]).unwrap(),
    );

    let sheared = bake(backend, &wall, &slope, Bend::default().with_upright(true));
    assert_near(world_position(&sheared, 0), [-0.5, 2.0, 0.0], 1e-5);
    assert_near(world_position(&sheared, 1), [-0.5, 5.0, 4.0], 1e-5);
    assert_direction(sheared.normals[0], [0.0, 4.0, -3.0]);
    assert_direction(sheared.normals[1], DVec3::Z);

    let level = bake(backend, &wall, &slope, Bend::default().with_upright(true).with_rigid(true));
    assert_near(world_position(&level, 0), [-0.5, 3.5, -0.5], 1e-5);
    assert_near(world_position(&level, 1), [-0.5, 3.5, 4.5], 1e-5);
}

fn scatter_is_seeded_bounded_and_equals_its_transforms(backend: Backend) {
    let (mesh, spline) =
        (points(&[[2.0, 0.0, 0.0], [2.5, 0.0, 0.0], [3.0, 0.0, 0.0], [2.2, 1.0, -1.0]]), line(100.0));
    let scatter = Scatter::default().with_offset([0.0, 0.0, 2.0]).with_turn([0.1, 3.0, 0.2]).with_scale(0.25);
    let bend = Bend::new(FIT).with_rigid(true).with_scatter(scatter).with_seed(9);
    let baked = bake(backend, &mesh, &spline, bend);
    assert_ne!(baked.positions, bake(backend, &mesh, &spline, bend.with_seed(10)).positions);
    let mut offsets = Vec::new();
    for (copy, transform) in baked.positions.chunks(4).zip(bend.transforms(&mesh, &spline).unwrap()) {
        assert!((0.75..=1.25).contains(&Vec3::from(copy[0]).distance(copy[2].into())));
        offsets.push(copy[1][2]);
        for (&bent, &source) in copy.iter().zip(&mesh.data().positions) {
            assert_near(
                Vec3::from(bent),
                Mat4::from_cols_array_2d(&transform).transform_point3(source.into()),
                1e-4,
            );
        }
    }
    assert!(offsets.len() == 100 && offsets.iter().all(|offset| offset.abs() <= 2.0));
    assert!(offsets.iter().any(|&offset| offset > 1.5) && offsets.iter().any(|&offset| offset < -1.5));
}

#[test]
fn a_seed_always_gives_the_same_numbers() {
    // Seed 0 starts SplitMix64 from 0, whose second published output is this.
    let expected = 2.0 * 0x6e78_9e6a_a1b9_65f4_u64 as f64 / 2.0_f64.powi(64) - 1.0;
    let bend = Bend::default().with_rigid(true).with_scatter(Scatter::default().with_offset([1.0, 0.0, 0.0]));
    assert_near(bend.point(&rod(1.0), &line(1.0), 0, [0.0; 3]).unwrap(), [expected, 0.0, 0.0], 1e-12);
}

fn caps_take_their_length_from_the_tiles(backend: Backend) {
    let overhanging = MeshData::new(vec![[-0.1, 0.0, 0.0], [1.1, 0.0, 0.0]], vec![]);
    let tile = Mesh::with_options(overhanging, MeshOptions::default().with_span([0.0, 1.0])).unwrap();
    let capped = Tiling::new([tile.clone()]).with_caps(Some(rod(0.5)), Some(rod(0.5)));
    let baked = |length: f64, fill: Fill| -> Vec<Baked> {
        capped
            .bends(Bend::new(fill))
            .unwrap()
            .iter()
            .map(|(mesh, bend)| bake(backend, mesh, &line(length), *bend))
            .collect()
    };
    for fill in [FIT, Fill::Repeat { gap: 0.0 }] {
        assert_eq!(bake(backend, &tile, &line(10.0), Bend::new(fill)).copies, 10);
        let parts = baked(10.0, fill);
        assert_xs(&parts[0], &[0.0, 0.5]);
        assert_xs(
            &parts[1],
            &Vec::from_iter((0..9).flat_map(|tile| [0.4, 1.6].map(|x| x + f64::from(tile)))),
        );
        assert_xs(&parts[2], &[9.5, 10.0]);
        let squeezed = baked(0.6, fill);
        assert_eq!(squeezed[1].copies, 0);
        assert_xs(&squeezed[2], &[0.3, 0.6]);
    }
    assert_xs(&baked(3.7, Fill::Repeat { gap: 0.0 })[2], &[2.5, 3.0]);
}

fn variants_share_the_places(backend: Backend) {
    let starts = |order: Order, length: f64| -> Vec<Vec<i32>> {
        let bends = Tiling::new([rod(1.0), rod(7.0), rod(1.0)])
            .with_order(order)
            .bends(Bend::new(FIT).with_seed(4))
            .unwrap();
        let starts =
            |baked: Baked| baked.positions.iter().step_by(2).map(|start| start[0].round() as i32).collect();
        bends.iter().map(|(mesh, bend)| starts(bake(backend, mesh, &line(length), *bend))).collect()
    };
    assert_eq!(starts(Order::Cycle, 7.0), [vec![0, 3, 6], vec![1, 4], vec![2, 5]]);
    let random = starts(Order::Random, 30_000.0);
    assert!(random.iter().all(|starts| (9_500..10_500).contains(&starts.len())));
    let mut all = random.concat();
    all.sort_unstable();
    assert!(all.into_iter().eq(0..30_000));
}

fn a_slide_wraps(backend: Backend) {
    let slid = |slide| bake(backend, &rod(1.0), &line(3.0), Bend::new(FIT).with_slide(slide));
    assert_xs(&slid(0.25), &[0.25, 1.25, 1.25, 2.25, 2.25, 3.25]);
    assert_xs(&slid(0.75), &[0.75, 1.75, 1.75, 2.75, -0.25, 0.75]);
    assert_xs(&slid(-301.0), &[2.0, 3.0, 0.0, 1.0, 1.0, 2.0]);

    let belt = circle(1.0, SplineOptions::default());
    let turned = bake(backend, &rod(1.0), &belt, Bend::new(FIT).with_slide(7.25 * belt.length()));
    assert_near(world_position(&turned, 0), DVec3::Z, 1e-5);
    (0..6).for_each(|copy| assert_eq!(turned.positions[2 * copy + 1], turned.positions[(2 * copy + 2) % 12]));
}

fn uvs_follow_distance(backend: Backend) {
    let spline = polyline(&[[0.0; 3], [1.0, 0.0, 0.0], [10.0, 0.0, 0.0]], SplineOptions::default());
    let bend = Bend::default().with_per_curve(true).with_uv(DistanceUv::new(2.0));
    let whole = bake(backend, &rod(1.0), &spline, bend).into_mesh_data().unwrap();
    assert_eq!(whole.uv_sets, [[[0.0, 0.0], [0.5, 0.0], [0.5, 0.0], [5.0, 0.0]]]);

    let mesh = scan(300, 20, 1.0, 0.1);
    for (every, repeats) in [(2.0, 3.0), (100.0, 1.0)] {
        let uv = DistanceUv::new(every).with_snap(true).with_axis(UvAxis::V);
        let baked = bake(backend, &mesh, &circle(1.0, SplineOptions::default()), Bend::default().with_uv(uv));
        for (vertex, &[x, ..]) in mesh.data().positions.iter().enumerate() {
            assert_eq!(baked.uvs[vertex][0], mesh.data().uv_sets[0][vertex][0]);
            assert!((baked.uvs[vertex][1] - repeats * x).abs() < 1e-5);
        }
    }
}

fn a_miter_keeps_the_width(backend: Backend) {
    let strip = Mesh::new(Profile::ribbon(2.0).extrude().unwrap()).unwrap();
    let ring = |end: [f64; 3], bend: Bend| {
        let spline =
            polyline(&[[0.0; 3], [10.0, 0.0, 0.0], end], SplineOptions::default().with_miter_limit(4.0));
        let sliced = bend.slice(&strip, &spline, 0.01).unwrap();
        let baked = bake(backend, &sliced, &spline, bend);
        assert_eq!(baked.positions.len(), 10, "only the corner needs a cut, with a ring for each leg");
        [-1.0, 1.0].map(|z| {
            world_position(&baked, (4..7).find(|&vertex| sliced.data().positions[vertex][2] == z).unwrap())
        })
    };
    for [outer, inner] in [
        ring([10.0, 0.0, 10.0], Bend::default()),
        ring([10.0, 7.0, 10.0], Bend::default().with_upright(true)),
    ] {
        assert_near(inner, [9.0, 0.0, 1.0], 1e-5);
        assert_near(outer, [11.0, 0.0, -1.0], 1e-5);
    }
    let [outer, inner] = ring([0.0, 0.0, 0.5], Bend::default());
    assert!((outer.distance(inner) - 8.0).abs() < 1e-4);
}

fn easing_is_a_smoothstep(backend: Backend) {
    let nodes = [Node::new([0.0; 3]), Node::new([4.0, 0.0, 0.0]).with_scale([3.0; 2]).with_roll(2.0)];
    let spline = Spline::with_options(nodes, SplineOptions::default().with_ease(true)).unwrap();
    let baked = bake(backend, &tube(5, 3, 1.0, 1.0), &spline, Bend::default());
    for (ring, (eased, slope)) in
        [(0.0, 0.0), (0.15625, 1.125), (0.5, 1.5), (0.84375, 1.125), (1.0_f64, 0.0)].into_iter().enumerate()
    {
        let (outward, along) = (DVec3::Y.rotate_x(2.0 * eased), DVec3::X * ring as f64);
        assert_near(world_position(&baked, 3 * ring), along + outward * (1.0 + 2.0 * eased), 1e-5);
        assert_direction(baked.normals[3 * ring], outward - DVec3::X * (slope / 2.0));
    }
}

fn chunks_are_the_whole(backend: Backend) {
    let spline = circle(16.0, SplineOptions::default());
    for (mesh, bend) in [(tube(3, 4, 1.0, 0.5), Bend::new(FIT)), (tube(200, 4, 1.0, 0.5), Bend::default())] {
        let triangles = |mesh: &Mesh, bend: Bend| -> Vec<[Vec<u32>; 3]> {
            let data = bake(backend, mesh, &spline, bend).into_mesh_data().unwrap();
            let bits = |corner: u32| {
                let at = corner as usize;
                let attributes: [&[f32]; 5] = [
                    &data.positions[at],
                    &data.normals[at],
                    &data.tangents[at],
                    &data.uv_sets[0][at],
                    &data.colors[at],
                ];
                attributes.concat().into_iter().map(f32::to_bits).collect()
            };
            data.indices.as_chunks().0.iter().map(|corners| corners.map(bits)).collect()
        };
        let (chunks, mut set) = (bend.chunks(&mesh, &spline, 10.5).unwrap(), BendSet::new());
        assert!((10..=11).contains(&chunks.len()));
        let mut parts: Vec<_> = chunks.iter().flat_map(|(mesh, bend)| triangles(mesh, *bend)).collect();
        let mut whole = triangles(&mesh, bend);
        parts.sort_unstable();
        whole.sort_unstable();
        assert!(!whole.is_empty() && parts == whole);

        let spline = set.add_spline(spline.clone());
        for (mesh, bend) in chunks {
            let mesh = set.add_mesh(mesh);
            let bend = set.add_bend(mesh, spline, bend).unwrap();
            let bounds = set.bounds(bend).unwrap().unwrap();
            assert!(Vec3::from(bounds.min).distance(bounds.max.into()) < 13.0);
        }
    }
}

#[test]
fn chunks_of_a_scan_share_their_edges_exactly() {
    let (mesh, spline) = (scan(1000, 20, 1.0, 0.1), circle(2.0, SplineOptions::default()));
    let chunks = Bend::default().chunks(&mesh, &spline, 4.0).unwrap();
    let bent = chunks.iter().flat_map(|(mesh, bend)| bake(Backend::Cpu, mesh, &spline, *bend).positions);
    let distinct: std::collections::HashSet<_> = bent.map(|position| position.map(f32::to_bits)).collect();
    // The last ring meets the first.
    assert_eq!((chunks.len(), distinct.len()), (4, 999 * 20));
}

#[test]
fn a_variant_shows_no_motion_when_the_tiles_are_recounted() {
    let (mesh, bend) = Tiling::new([rod(1.0), rod(1.0)]).bends(Bend::new(FIT)).unwrap().remove(0);
    let (mut set, mut bender, mut bytes) = (BendSet::new(), CpuBender::new(motion::layout()), [0; 240]);
    let (mesh, spline) = (set.add_mesh(mesh), set.add_spline(line(1.0)));
    let bend = set.add_bend(mesh, spline, bend).unwrap();
    bender.set_target(&set, bend, 0..240).unwrap();
    for length in [9.499, 9.501] {
        *set.spline_mut(spline).unwrap() = line(length);
        assert_eq!(bender.update(&set, &mut bytes).unwrap().vertices, 10);
        assert_matches_reference(&set, bend, &motion::layout(), &bytes);
        assert!(bytes.chunks(24).all(|vertex| vertex[..12] == vertex[12..]));
    }
}

#[test]
fn degenerate_copies_stay_usable() {
    let (flat, spline, bend) = (points(&[[5.0, 1.0, 0.0]]), line(3.0), Bend::default().with_start(2.0));
    let transform = Mat4::from_cols_array_2d(&bend.transforms(&flat, &spline).unwrap().next().unwrap());
    assert_eq!(
        (transform.determinant(), transform.transform_point3(Vec3::new(5.0, 1.0, 0.0))),
        (1.0, Vec3::new(2.0, 1.0, 0.0))
    );

    let collapsed =
        Spline::with_options([Node::new([0.0; 3]); 2], SplineOptions::default().with_closed(true)).unwrap();
    let bend = Bend::new(Fill::Repeat { gap: 20.0 }).with_slide(1.0).with_uv(DistanceUv::new(1.0));
    let baked = bake(Backend::Cpu, &rod(0.001), &collapsed, bend);
    assert_eq!((baked.copies, baked.uvs.len()), (1, 2));
    assert!(baked.uvs.as_flattened().iter().all(|value| value.is_finite()));
}
