//! A bend's life on the GPU: going wrong, overlapping, and giving its memory back.

use splinebend::{Error, Stats, VertexLayout};

use super::rig::Rig;
use super::{Bender, Pool, wgpu};
use crate::support::{assert_matches_reference, motion, move_end, tiled_ropes};

#[test]
#[ignore = "needs a GPU adapter: run scripts/test"]
fn a_paused_bend_keeps_its_draws_and_records_nothing() {
    let (rig, layout, (mut set, bends)) = (Rig::new(), motion::layout(), tiled_ropes([3.0]));
    let mut pool = rig.pool(&layout);
    rig.update(&mut pool, &set);
    let before = rig.vertices(&pool, bends[0]);
    set.set_paused(bends[0], true).unwrap();
    for length in [4.0, 1e11] {
        move_end(&mut set, bends[0], [0.0, 0.0, length]);
        assert_eq!(rig.update(&mut pool, &set), Stats::default());
    }
    assert_eq!(rig.vertices(&pool, bends[0]), before);
}

#[test]
#[ignore = "needs a GPU adapter: run scripts/test"]
fn an_exploded_rope_does_not_stop_the_rest() {
    let (rig, layout) =
        (Rig::with_limits(|limits| limits.max_buffer_size = 1 << 20), VertexLayout::default());
    // A buffer holds 3,640 tiles, so the first of these is too long only together with the other ropes.
    for (is_single, lengths) in [(true, &[3000.0, 4000.0, 1e11][..]), (false, &[4000.0, 1e11])] {
        let (mut set, bends) = tiled_ropes([5.0, 500.0, 500.0]);
        let create = if is_single { Pool::with_single_buffer } else { Pool::new };
        let mut pool = create(&rig.device, layout.clone()).unwrap();
        rig.update(&mut pool, &set);
        for (step, &length) in (1_u8..).zip(lengths) {
            move_end(&mut set, bends[0], [length, 0.0, 0.0]);
            move_end(&mut set, bends[2], [0.0, 0.0, 500.0 + f64::from(step)]);
            pool.set_skip_bad_bends(false);
            let error = pool.update(&set, &mut rig.encoder()).unwrap_err();
            assert!(matches!(error, Error::TooLarge { .. }));

            pool.set_skip_bad_bends(true);
            assert_eq!(rig.update(&mut pool, &set).bends, 1);
            assert!(pool.skipped().eq([(bends[0], &error)]));
            assert!(pool.draws().map(|draw| draw.bend()).eq([bends[1], bends[2]]));
            bends[1..].iter().for_each(|&bend| rig.assert_drawn(&pool, &set, bend, &layout));
        }
        move_end(&mut set, bends[0], [3000.0, 0.0, 0.0]);
        rig.update(&mut pool, &set);
        assert_eq!(pool.skipped().len(), usize::from(is_single));
        set.remove_bend(bends[1]).unwrap();
        rig.update(&mut pool, &set);
        assert_eq!(pool.skipped().len(), 0);
        set.bends().for_each(|bend| rig.assert_drawn(&pool, &set, bend, &layout));
    }
}

#[test]
#[ignore = "needs a GPU adapter: run scripts/test"]
fn targets_that_overlap_in_one_buffer_are_refused_or_skipped() {
    let (rig, layout, (set, bends)) = (Rig::new(), VertexLayout::default(), tiled_ropes([1.0, 2.0]));
    let (buffers, mut bender) =
        ([(); 2].map(|()| rig.target(2048)), Bender::new(&rig.device, layout.clone()).unwrap());
    bender.set_target(&set, bends[0], &buffers[0], 0..288).unwrap();
    rig.submit(|encoder| bender.update(&set, encoder)).unwrap();
    bender.set_target(&set, bends[1], &buffers[0], 284..1024).unwrap();
    assert!(matches!(bender.update(&set, &mut rig.encoder()), Err(Error::InvalidTarget { .. })));

    bender.set_skip_bad_bends(true);
    assert_eq!(rig.submit(|encoder| bender.update(&set, encoder)), Ok(Stats::default()));
    assert!(bender.skipped().map(|(bend, _)| bend).eq([bends[1]]));
    assert_matches_reference(&set, bends[0], &layout, &rig.read(&buffers[0], 0..288));

    bender.shrink_to_fit();
    bender.set_target(&set, bends[0], &buffers[1], 284..1024).unwrap();
    assert_eq!(rig.submit(|encoder| bender.update(&set, encoder)).unwrap().bends, 2);
    assert_matches_reference(&set, bends[1], &layout, &rig.read(&buffers[0], 284..284 + 576));
}

#[test]
#[ignore = "needs a GPU adapter: run scripts/test"]
fn memory_comes_back() {
    let (rig, layout) = (Rig::new(), VertexLayout::default());
    // GL has no allocator to report. Vulkan's counts every buffer: staging, samples and sources too.
    let device_bytes = || {
        rig.submit(|_| {});
        rig.wait();
        rig.device.generate_allocator_report().map(|report| report.total_allocated_bytes)
    };
    for create in [Pool::new, Pool::with_single_buffer] {
        let (at_first, (mut set, bends)) = (device_bytes(), tiled_ropes([400.0; 200]));
        assert!(at_first.is_some() || rig.backend != wgpu::Backend::Vulkan);
        let mut pool = create(&rig.device, layout.clone()).unwrap();
        rig.update(&mut pool, &set);
        for (_, &bend) in bends.iter().enumerate().filter(|(number, _)| number % 70 != 0) {
            set.remove_bend(bend).unwrap();
        }
        rig.update(&mut pool, &set);
        assert!(pool.buffer_bytes() > 20 << 20);
        assert!(device_bytes().zip(at_first).is_none_or(|(now, first)| now > first + (60 << 20)));

        pool.shrink_to_fit();
        rig.update(&mut pool, &set);
        assert!(pool.buffer_bytes() < 1 << 20, "{pool:?}");
        let held = device_bytes().zip(at_first).map(|(now, first)| now.saturating_sub(first));
        assert!(held.is_none_or(|bytes| bytes < 2 << 20), "{held:?}");
        set.bends().for_each(|bend| rig.assert_drawn(&pool, &set, bend, &layout));
    }
}
