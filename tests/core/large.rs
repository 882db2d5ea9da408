//! Sizes past a device's limits, and a long run. `scripts/test --large` runs these.

use fastrand::Rng;
use splinebend::{Backend, Bend, BendSet, Error, Fill, Mesh, Node, Spline, VertexLayout};

use crate::embedding::wgpu_30::rig::Rig;
use crate::support::churn::Churn;
use crate::support::*;

#[test]
#[ignore = "large, and needs a GPU adapter: run scripts/test --large"]
fn ten_thousand_bends() {
    let (rng, rig, layout, mut set) =
        (&mut Rng::with_seed(1), Rig::new(), VertexLayout::default(), BendSet::new());
    let mesh = set.add_mesh(tube(22, 36, 1.0, 0.05));
    for _ in 0..10_000 {
        let spline =
            set.add_spline(Spline::new([(); 4].map(|()| Node::new(random::vector(rng, 5.0)))).unwrap());
        set.add_bend(mesh, spline, Bend::default()).unwrap();
    }
    let mut pool = rig.pool(&layout);
    let stats = rig.update(&mut pool, &set);
    // Two windows on the vertices, and the indices.
    assert_eq!((stats.vertices, stats.dispatches), (7_920_000, 3));
    set.bends().for_each(|bend| assert_matches_reference(&set, bend, &layout, &rig.vertices(&pool, bend)));
}

#[test]
#[ignore = "large, and needs a GPU adapter: run scripts/test --large"]
fn twenty_million_vertices_headless() {
    let mut one_mesh = tube_data(20_000, 1000, 1.0, 1.0);
    (one_mesh.indices, one_mesh.tangents, one_mesh.colors, one_mesh.uv_sets) = Default::default();
    for (mesh, count) in [(tube(20, 50, 1.0, 1.0), 20_000), (Mesh::new(one_mesh).unwrap(), 1)] {
        let (spline, bend) = (circle(300.0, Default::default()), Bend::new(Fill::Fit { count: Some(count) }));
        let baked = bake(Backend::Gpu, &mesh, &spline, bend);
        let deviation = bake(Backend::Reference, &mesh, &spline, bend).compare(&baked);
        assert!(baked.positions.len() == 20_000_000 && deviation.is_within_tolerance(), "{deviation}");
    }
}

#[test]
#[ignore = "large, and needs a GPU adapter: run scripts/test --large"]
fn a_stream_of_five_gigabytes_needs_little_memory() {
    let mut set = BendSet::new();
    let (mesh, spline) = (set.add_mesh(tube(10, 100, 1.0, 1.0)), set.add_spline(line(1e3)));
    set.add_bend(mesh, spline, Bend::new(Fill::Fit { count: Some(210_000) })).unwrap();
    for backend in [Backend::Cpu, Backend::Gpu] {
        let mut bytes = 0;
        let count = |batch: splinebend::Batch| {
            bytes += batch.bytes.len() as u64;
            assert!(batch.bytes.len() <= 32 << 20);
            Ok::<(), Error>(())
        };
        let stream =
            || with_baker(backend, |baker| baker.stream(&set, &VertexLayout::default(), count)).unwrap();
        assert!(allocation_counter::measure(stream).bytes_max < 50 << 20);
        assert_eq!(bytes, 210_000 * 1000 * 24);
    }
}

#[test]
#[ignore = "large, and needs a GPU adapter: run scripts/test --large"]
fn a_thousand_moving_ropes() {
    let (rig, layout, mut set) = (Rig::new(), VertexLayout::default(), BendSet::new());
    let (mesh, mut pool) = (set.add_mesh(tube(6, 8, 0.5, 0.02)), rig.pool(&layout));
    let ropes: Vec<_> =
        (0..1000).map(|_| set.add_spline(Spline::new([Node::new([0.0; 3]); 10]).unwrap())).collect();
    for &rope in &ropes {
        set.add_bend(mesh, rope, Bend::new(Fill::Fit { count: None })).unwrap();
    }
    for frame in (0..30).map(f64::from) {
        for (number, &rope) in (0..).zip(&ropes) {
            let size = if number == 0 { frame / 10.0 } else { 1.0 };
            for node in 0..10 {
                let (sin, cos) = (0.2 * frame + f64::from(number) + node as f64).sin_cos();
                set.spline_mut(rope)
                    .unwrap()
                    .set_position(node, [0.3 * sin, -(node as f64), 0.3 * cos].map(|x| x * size))
                    .unwrap();
            }
        }
        assert_eq!(rig.update(&mut pool, &set).bends, 1000);
        let step = if frame == 29.0 { 1 } else { 100 };
        set.bends().step_by(step).for_each(|bend| rig.assert_drawn(&pool, &set, bend, &layout));
    }
}

#[test]
#[ignore = "large, and needs a GPU adapter: run scripts/test --large"]
fn ten_thousand_frames_of_churn_hold_memory_flat() {
    let (rng, rig, mut churn) = (&mut Rng::with_seed(2), Rig::new(), Churn::default());
    let mut pool = rig.pool(&VertexLayout::default());
    // The growth of the heap, and the most that the pool held.
    let mut run = |frames: u32| {
        let mut most = 0;
        let heap = allocation_counter::measure(|| {
            for _ in 0..frames {
                (0..4).for_each(|_| churn.change(rng));
                rig.update(&mut pool, &churn.set);
                rig.wait();
                let vertices: u64 = churn.set.bends().map(|bend| churn.set.vertex_count(bend).unwrap()).sum();
                assert!(pool.buffer_bytes() >= 24 * vertices, "{pool:?} cannot hold {vertices} vertices");
                most = most.max(pool.buffer_bytes());
            }
        });
        (heap.bytes_current, most)
    };
    let ((_, early), (growth, late)) = (run(2000), run(8000));
    assert!(
        growth < 1 << 19 && early > 0 && late <= 2 * early,
        "the heap grew by {growth}, and the pool from {early} to {late}"
    );
}
