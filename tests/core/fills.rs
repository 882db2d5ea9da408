//! Fill modes, and the seams between copies.

use std::f64::consts::TAU;

use fastrand::Rng;
use splinebend::{
    Backend, Bend, BendSet, Fill, Mesh, MeshData, MeshOptions, Node, Spline, SplineOptions, VertexLayout,
};

use crate::support::*;

on_every_backend!(
    copies_go_where_the_fill_says,
    seams_are_bit_identical,
    seams_hold_between_unlike_rings,
    scale_steps_at_a_repeated_node,
    a_stream_is_the_bake_in_order
);

const FIT: Fill = Fill::Fit { count: None };

fn copies_go_where_the_fill_says(backend: Backend) {
    let rod = Mesh::new(MeshData::new(vec![[1.0, 0.0, 0.0], [4.0, 0.0, 0.0]], vec![])).unwrap();
    let spline =
        polyline(&[[0.0; 3], [4.0, 0.0, 0.0], [4.0, 0.0, 0.0], [10.0, 0.0, 0.0]], SplineOptions::default());
    let cases: [(Bend, &[f64]); 12] = [
        (Bend::default(), &[0.0, 10.0]),
        (Bend::default().with_start(-2.0).with_end(13.0), &[-2.0, 13.0]),
        (Bend::default().with_start(12.0), &[12.0, 12.0]),
        (Bend::default().with_per_curve(true), &[0.0, 4.0, 4.0, 10.0]),
        (Bend::new(Fill::Once).with_start(9.0), &[9.0, 12.0]),
        (Bend::new(Fill::Repeat { gap: 0.5 }), &[0.0, 3.0, 3.5, 6.5, 7.0, 10.0]),
        (Bend::new(Fill::Repeat { gap: 0.0 }).with_end(5.9999), &[0.0, 3.0, 3.0, 6.0]),
        (Bend::new(Fill::Repeat { gap: 0.0 }).with_end(2.0), &[]),
        (Bend::new(Fill::Repeat { gap: 0.0 }).with_per_curve(true), &[0.0, 3.0, 4.0, 7.0, 7.0, 10.0]),
        (Bend::new(FIT).with_start(2.5), &[2.5, 5.0, 5.0, 7.5, 7.5, 10.0]),
        (Bend::new(FIT).with_end(1.0), &[0.0, 1.0]),
        (Bend::new(Fill::Fit { count: Some(0) }), &[]),
    ];
    for (bend, expected) in cases {
        let baked = bake(backend, &rod, &spline, bend);
        assert_eq!(baked.positions.len(), expected.len(), "{bend:?}");
        for (vertex, &x) in expected.iter().enumerate() {
            assert_near(world_position(&baked, vertex), [x, 0.0, 0.0], 2e-6);
        }
    }
}

fn seams_are_bit_identical(backend: Backend) {
    let mut seams = 0;
    for seed in 0..150 {
        let rng = &mut Rng::with_seed(seed);
        let (rings, sides) = [(2, 3), (7, 12), (60, 20)][rng.usize(0..3)];
        let mesh = if rings == 60 { scan(rings, sides, 2.1, 0.3) } else { tube(rings, sides, 2.1, 0.3) };
        let mut spline = random::spline(rng);
        spline.set_options(spline.options().with_twist(TAU * f64::from(rng.i8(-2..3)))).unwrap();
        let bend = match rng.u8(0..4) {
            0 => Bend::new(FIT).with_per_curve(true),
            1 => Bend::new(FIT).with_start(random::between(rng, -3.0, 3.0)),
            2 => Bend::new(Fill::Repeat { gap: 0.0 }),
            _ => Bend::new(FIT),
        };
        let baked = bake(backend, &mesh, &spline, bend);
        let copies: Vec<_> = baked.positions.chunks((rings * sides) as usize).collect();
        let closes = spline.options().closed && bend.fill == FIT;
        for (copy, next) in copies.iter().zip(copies.iter().skip(1).chain(closes.then(|| &copies[0]))) {
            assert_eq!(copy[copy.len() - sides as usize..], next[..sides as usize], "seed {seed}");
            seams += 1;
        }
    }
    assert!(seams > 1000, "only {seams} seams");
}

fn scale_steps_at_a_repeated_node(backend: Backend) {
    let nodes = [(0.0, 1.0), (2.0, 1.0), (2.0, 3.0), (4.0, 3.0)]
        .map(|(x, scale)| Node::new([x, 0.0, 0.0]).with_scale([scale; 2]));
    let baked = bake(
        backend,
        &tube(2, 3, 1.0, 1.0),
        &Spline::new(nodes).unwrap(),
        Bend::default().with_per_curve(true),
    );
    assert_eq!([0, 3, 6, 9].map(|top| baked.positions[top][1]), [1.0, 1.0, 3.0, 3.0]);
}

fn a_stream_is_the_bake_in_order(backend: Backend) {
    let mut set = BendSet::new();
    let spline = set.add_spline(circle(9.0, SplineOptions::default()));
    for (mesh, count) in
        [(tube(30, 30, 1.0, 1.0), 300), (tube(3, 3, 1.0, 1.0), 0), (scan(500, 400, 1.0, 1.0), 2)]
    {
        let mesh = set.add_mesh(mesh);
        set.add_bend(mesh, spline, Bend::new(Fill::Fit { count: Some(count) }).with_origin([0.0; 3]))
            .unwrap();
    }
    let (layout, bends) = (VertexLayout::default(), set.bends().collect::<Vec<_>>());
    let mut streamed = vec![Vec::new(); 3];
    with_baker(backend, |baker| {
        baker.stream(&set, &layout, |batch| {
            let bytes = &mut streamed[bends.iter().position(|&bend| bend == batch.bend).unwrap()];
            assert_eq!(batch.first_vertex, bytes.len() as u64 / 24);
            bytes.extend_from_slice(batch.bytes);
            Ok::<(), splinebend::Error>(())
        })
    })
    .unwrap();
    for (bend, bytes) in bends.into_iter().zip(streamed) {
        assert_matches_reference(&set, bend, &layout, &bytes);
    }
}

#[test]
fn a_stated_span_meets_vertices_that_are_only_f32() {
    let data = MeshData::new(vec![[0.2, 1.0, 1.0], [0.7, 1.0, 1.0], [0.9, 0.0, 0.0]], vec![]);
    let mesh = Mesh::with_options(data, MeshOptions::default().with_span([0.2, 0.7])).unwrap();
    let baked = bake(Backend::Cpu, &mesh, &circle(3.0, SplineOptions::default()), Bend::new(FIT));
    // Tiles of 0.5 on a circle of 18.85.
    assert_eq!(baked.copies, 38);
    for copy in 0..baked.copies {
        assert_eq!(baked.positions[3 * copy + 1], baked.positions[3 * ((copy + 1) % baked.copies)]);
    }
}

#[test]
fn a_flat_mesh_is_stretched_to_the_start() {
    let flat = Mesh::new(MeshData::new(vec![[5.0, 1.0, 0.0], [5.0, 0.0, 1.0]], vec![])).unwrap();
    let baked = bake(Backend::Cpu, &flat, &line(10.0), Bend::default().with_start(2.0));
    assert_eq!(baked.positions, [[2.0, 1.0, 0.0], [2.0, 0.0, 1.0]]);
}

/// A full ring and a few stray vertices are bent by different loops.
fn seams_hold_between_unlike_rings(backend: Backend) {
    let mut data = tube_data(2, 12, 1.0, 0.7);
    (data.indices, data.tangents, data.uv_sets, data.colors) = Default::default();
    data.positions.truncate(15);
    data.normals.truncate(15);
    let mesh = Mesh::new(data).unwrap();
    let nodes = helix_nodes(3.0, 0.4, 1).into_iter().map(|node| node.with_scale([0.3, 1.7]));
    let baked = bake(backend, &mesh, &Spline::new(nodes).unwrap(), Bend::new(Fill::Fit { count: Some(37) }));
    let copies: Vec<_> = baked.positions.chunks(15).collect();
    assert_eq!(copies.len(), 37);
    assert!(copies.windows(2).all(|pair| pair[0][12..] == pair[1][..3]));
}
