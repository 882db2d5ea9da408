//! The managed pool.

use splinebend::{Bend, BendId, BendSet, Error, Fill, Mesh, Primitive, SplineId, Stats, VertexLayout};

use super::rig::Rig;
use crate::support::*;

/// Whatever else a sample holds, it has a position.
const LEAST_SAMPLE_BYTES: u64 = 12;

/// Bends of one mesh of 5 rings of 6 in two primitives, each on a line of its own, in two copies.
fn crowd(count: usize) -> (BendSet, Vec<(SplineId, BendId)>) {
    let (mut set, mut data) = (BendSet::new(), tube_data(5, 6, 1.0, 0.2));
    data.primitives =
        vec![Primitive::new(0..36, Some(4)), Primitive::new(36..36, None), Primitive::new(36..144, Some(2))];
    let mesh = set.add_mesh(Mesh::new(data).unwrap());
    let mut add = |_| {
        let spline = set.add_spline(line(2.0));
        (spline, set.add_bend(mesh, spline, Bend::new(Fill::Fit { count: None })).unwrap())
    };
    let bends = (0..count).map(&mut add).collect();
    (set, bends)
}

#[test]
#[ignore = "needs a GPU adapter: run scripts/test"]
fn work_follows_what_changed_and_commands_do_not_follow_the_bends() {
    let (rig, layout) = (Rig::new(), VertexLayout::default());
    let allocations = [3, 1000].map(|count| {
        let ((mut set, bends), mut pool) = (crowd(count), rig.pool(&layout));
        // The counter sees only this thread's allocations.
        pool.set_parallel(false);
        let first = rig.update(&mut pool, &set);
        assert_eq!((first.bends, first.dispatches, first.mesh_bytes), (count as u64, 2, 30 * 24 + 144 * 4));
        assert_eq!(pool.draws().count(), 2 * count);
        assert_eq!(rig.update(&mut pool, &set), Stats::default());

        set.spline_mut(bends[1].0).unwrap().set_position(1, [2.0, 0.3, 0.0]).unwrap();
        let one = rig.update(&mut pool, &set);
        assert_eq!((one.bends, one.vertices, one.samples, one.mesh_bytes), (1, 60, 10, 0));
        assert!(one.sample_bytes >= one.samples * LEAST_SAMPLE_BYTES, "{one:?}");
        rig.assert_drawn(&pool, &set, bends[1].1, &layout);

        let mut frame = |frame: u8| {
            rig.wait();
            let mut encoder = rig.encoder();
            let measured = allocation_counter::measure(|| {
                for &(spline, _) in &bends {
                    set.spline_mut(spline)
                        .unwrap()
                        .set_position(1, [2.0, 0.0, f64::from(frame) / 100.0])
                        .unwrap();
                }
                let all = pool.update(&set, &mut encoder).unwrap();
                assert_eq!((all.bends, all.buffer_copies, all.dispatches), (count as u64, 2, 1));
                assert_eq!(all.samples, one.samples * count as u64);
                // Neighbouring bends share jobs, so they upload less together than apart.
                assert!(
                    (all.samples * LEAST_SAMPLE_BYTES..one.sample_bytes * count as u64)
                        .contains(&all.sample_bytes)
                );
            });
            rig.queue.submit([encoder.finish()]);
            measured.count_total
        };
        (0..8).map(&mut frame).min()
    });
    assert_eq!(allocations[0], allocations[1], "wgpu's own allocations should be all that there are");
}

#[test]
#[ignore = "needs a GPU adapter: run scripts/test"]
fn buffer_bytes_are_those_of_the_buffers_that_are_drawn() {
    let rig = Rig::with_limits(|limits| limits.max_buffer_size = 1 << 20);
    let ((set, _), mut pool) = (crowd(1000), rig.pool(&VertexLayout::default()));
    assert_eq!(pool.buffer_bytes(), 0);
    rig.update(&mut pool, &set);
    let mut buffers: Vec<_> =
        pool.draws().flat_map(|draw| [draw.vertex_buffer(), draw.index_buffer()]).collect();
    buffers.sort();
    buffers.dedup();
    assert!(buffers.len() > 2, "1.4 MB of vertices need several buffers");
    assert_eq!(pool.buffer_bytes(), buffers.iter().map(|buffer| buffer.size()).sum::<u64>());
}

#[test]
#[ignore = "needs a GPU adapter: run scripts/test"]
fn a_rope_grows_from_nothing_and_shrinks_again() {
    let (rig, layout, (mut set, bends)) = (Rig::new(), VertexLayout::default(), crowd(3));
    let (mut pool, (spline, rope)) = (rig.pool(&layout), bends[1]);
    set.set_bend(rope, Bend::new(Fill::Repeat { gap: 0.0 })).unwrap();
    rig.update(&mut pool, &set);
    for length in [0.0, 0.5, 1.0, 2.0, 3.0, 40.0, 41.0, 900.0, 7.0, 0.0] {
        set.spline_mut(spline).unwrap().set_position(1, [0.0, 0.0, length]).unwrap();
        assert_eq!(rig.update(&mut pool, &set).mesh_bytes, 0);
        assert_eq!(
            pool.draws_of(rope).map(|draw| draw.indirect_args(0..1).index_count).sum::<u32>(),
            144 * length as u32
        );
        bends.iter().for_each(|&(_, bend)| rig.assert_drawn(&pool, &set, bend, &layout));
    }
}

/// Brings a set up to date, and returns the vertices of one bend.
fn follower(rig: &Rig, layout: VertexLayout) -> impl FnMut(&BendSet, BendId) -> Vec<u8> {
    let mut pool = rig.pool(&layout);
    move |set, bend| {
        rig.update(&mut pool, set);
        rig.vertices(&pool, bend)
    }
}

#[test]
#[ignore = "needs a GPU adapter: run scripts/test"]
fn previous_positions_lag_by_one_update() {
    motion::check(follower(&Rig::new(), motion::layout()));
}

#[test]
#[ignore = "needs a GPU adapter: run scripts/test"]
fn a_new_mesh_or_origin_shows_no_motion() {
    motion::check_resets(follower(&Rig::new(), motion::layout()));
}

#[test]
#[ignore = "needs a GPU adapter: run scripts/test"]
fn uvs_and_colors_are_kept_up_to_date() {
    carried::check(follower(&Rig::new(), carried::layout()));
}

#[test]
#[ignore = "needs a GPU adapter: run scripts/test"]
fn a_dropped_encoder_is_recovered_from() {
    let (rig, layout, (set, bends)) = (Rig::new(), VertexLayout::default(), crowd(3));
    let mut pool = rig.pool(&layout);
    pool.update(&set, &mut rig.encoder()).unwrap();
    pool.invalidate();
    rig.update(&mut pool, &set);
    bends.iter().for_each(|&(_, bend)| rig.assert_drawn(&pool, &set, bend, &layout));
}

#[test]
#[ignore = "needs a GPU adapter: run scripts/test"]
fn a_lost_device_is_an_error_and_a_new_one_takes_over() {
    let (rig, layout, (set, bends)) = (Rig::new(), VertexLayout::default(), crowd(3));
    let mut pool = rig.pool(&layout);
    let mut encoder = rig.encoder();
    rig.device.destroy();
    assert!(matches!(pool.update(&set, &mut encoder), Err(Error::DeviceFailed { .. })));
    drop((encoder, pool, rig));

    let rig = Rig::new();
    let mut pool = rig.pool(&layout);
    rig.update(&mut pool, &set);
    bends.iter().for_each(|&(_, bend)| rig.assert_drawn(&pool, &set, bend, &layout));
}

#[test]
#[ignore = "needs a GPU adapter: run scripts/test"]
fn a_bend_too_large_for_a_buffer_is_refused_and_leaves_all_usable() {
    let rig = Rig::with_limits(|limits| limits.max_buffer_size = 1 << 20);
    let (layout, (mut set, bends)) = (VertexLayout::default(), crowd(2));
    let mut pool = rig.pool(&layout);
    rig.update(&mut pool, &set);
    for count in [2000, u64::MAX] {
        set.set_bend(bends[0].1, Bend::new(Fill::Fit { count: Some(count) })).unwrap();
        assert!(matches!(rig.submit(|encoder| pool.update(&set, encoder)), Err(Error::TooLarge { .. })));
        assert_eq!([0, 1].map(|bend| pool.check(&set, bends[bend].1).is_ok()), [false, true]);
        rig.assert_drawn(&pool, &set, bends[1].1, &layout);
    }
    set.set_bend(bends[0].1, Bend::new(Fill::Fit { count: Some(1400) })).unwrap();
    rig.update(&mut pool, &set);
    bends.iter().for_each(|&(_, bend)| rig.assert_drawn(&pool, &set, bend, &layout));
}

#[test]
#[ignore = "needs a GPU adapter: run scripts/test"]
fn a_copy_with_too_many_samples_is_refused_and_the_rest_still_draw() {
    let rig = Rig::with_limits(|limits| limits.max_storage_buffer_binding_size = 4096);
    let (layout, (mut set, bends)) = (VertexLayout::default(), crowd(1));
    let mut pool = rig.pool(&layout);
    rig.update(&mut pool, &set);
    let mesh = set.add_mesh(tube(52, 3, 1.0, 1.0));
    set.add_bend(mesh, bends[0].0, Bend::default()).unwrap();
    assert!(matches!(
        rig.submit(|encoder| pool.update(&set, encoder)),
        Err(Error::TooLarge { needed: 52, .. })
    ));
    rig.assert_drawn(&pool, &set, bends[0].1, &layout);
}

#[test]
#[ignore = "needs a GPU adapter: run scripts/test"]
fn a_bend_is_the_same_to_the_bit_alone_in_a_crowd_and_on_threads() {
    use crate::batching::{cases, set_of};
    let (rig, layout, cases) = (Rig::new(), VertexLayout::default(), cases());
    let (set, bends) = set_of(&cases);
    let [serial, parallel] = [false, true].map(|parallel| {
        let mut pool = rig.pool(&layout);
        pool.set_parallel(parallel);
        assert!(rig.update(&mut pool, &set).samples > 20_000, "too few for threads to share");
        Vec::from_iter(bends.iter().map(|&bend| rig.vertices(&pool, bend)))
    });
    assert!(serial == parallel, "threads changed the result");
    bends
        .iter()
        .zip(&parallel)
        .for_each(|(&bend, bytes)| assert_matches_reference(&set, bend, &layout, bytes));
    for (case, in_crowd) in cases.chunks(1).zip(&serial).step_by(50) {
        let ((set, bends), mut pool) = (set_of(case), rig.pool(&layout));
        rig.update(&mut pool, &set);
        assert!(rig.vertices(&pool, bends[0]) == *in_crowd, "other bends changed the result");
    }
}
