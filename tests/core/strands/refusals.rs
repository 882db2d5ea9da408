//! What strands refuse, before anything is recorded.

use splinebend::{Error, Result, Strand};

use super::*;
use crate::support::tube;

#[track_caller]
fn assert_says<T>(result: Result<T>, phrase: &str) {
    let Err(error) = result else { panic!("no error, despite {phrase:?}") };
    assert!(error.to_string().contains(phrase), "no {phrase:?} in: {error}");
}

#[test]
#[ignore = "needs a GPU adapter: run scripts/test"]
fn options_that_are_invalid_or_past_a_limit_are_refused() {
    let (rig, mesh, good) = (Rig::new(), tube(100, 10, 1.0, 0.1), StrandOptions::new(10, 4));
    for (options, phrase) in [
        (StrandOptions::new(0, 4), "capacity"),
        (StrandOptions::new(10, 1), "at least 2 nodes"),
        (StrandOptions::new(10, 4097), "nodes of one strand would be 4097"),
        (StrandOptions::new(u32::MAX, 4), "number of strands"),
        (StrandOptions::new(100_000, 4), "vertices of all the strands"),
        (good.with_copies(0), "copies"),
        (good.with_copies(u32::MAX), "copies on one strand"),
        (good.with_rest_direction([0.0; 3]), "rest direction"),
        (good.with_max_twist(f64::NAN), "max_twist"),
    ] {
        assert_says(Strands::new(&rig.device, &mesh, rich_layout(), options), phrase);
    }
    assert_eq!(
        Strands::new(&rig.device, &tube(2, 3, 0.0, 1.0), rich_layout(), good).err(),
        Some(Error::ZeroSpan)
    );
}

#[test]
#[ignore = "needs a GPU adapter: run scripts/test"]
fn data_that_cannot_be_read_is_refused_and_records_nothing() {
    use wgpu::BufferUsages as Usage;
    let (rig, options) = (
        Rig::with_limits(|limits| limits.max_storage_buffer_binding_size = 1 << 16),
        StrandOptions::new(4, 3),
    );
    let mut random = RandomStrands::new(options, &[], 1).unwrap();
    let mut strands = strands(&rig, &random.mesh, options);
    let before = assert_frame_is_right(&rig, &mut strands, &mut random);
    random.advance();

    let [unreadable, uncopyable, large] =
        [(1024, Usage::VERTEX), (1024, Usage::STORAGE), (1 << 20, Usage::STORAGE)]
            .map(|(size, usage)| rig.buffer(size, usage));
    let (good, positions, ranges) =
        (at(&random.positions), StrandData::slice(&random.positions), StrandData::slice(&random.ranges));
    let mut encoder = rig.encoder();
    for (nodes, phrase) in [
        (at(&random.positions[1..]), "positions of 4 strands need 144 bytes, and there are 132"),
        (at(&[]).with_ranges(ranges), "there are 0"),
        (StrandNodes::new(positions.with_offset(2)), "offset of the positions is 2 bytes"),
        (StrandNodes::new(positions.with_offset(u64::MAX - 3)).with_ranges(ranges), "need"),
        (StrandNodes::new(positions.with_node_stride(16)), "need 188 bytes"),
        (StrandNodes::new(positions.with_strand_stride(u64::MAX - 3)), "need"),
        (StrandNodes::new(StrandData::buffer(&unreadable)), "lacks STORAGE"),
        (StrandNodes::new(StrandData::buffer(&large).with_node_stride(1 << 16)), "one strand's nodes span"),
        (StrandNodes::new(StrandData::buffer(&large)).with_ranges(ranges), "ranges can reach"),
        (good.with_rolls(StrandData::slice(&[0.0_f32; 11])), "rolls of 4 strands"),
        (good.with_ranges(StrandData::buffer(&uncopyable)), "lacks COPY_SRC"),
        (good.with_ranges(ranges.with_strand_stride(16)), "pack them at 8 bytes"),
        (good.with_ranges(ranges).with_roots(StrandData::slice(&random.roots[1..])), "roots of 4 strands"),
    ] {
        assert_says(strands.update(nodes, &mut encoder), phrase);
    }
    assert_says(strands.bend(Some(StrandData::slice(&[0_u8; 4])), &mut encoder), "need 16 bytes");
    assert_eq!(strands.set_target(&unreadable, 0), Err(Error::TargetNotStorage));
    assert!(matches!(strands.set_target(&uncopyable, 0), Err(Error::TargetTooSmall { .. })));
    assert!(matches!(strands.set_target(&large, 2), Err(Error::InvalidTarget { .. })));
    rig.queue.submit([encoder.finish()]);
    assert!(vertices(&rig, &strands) == before);
    assert_frame_is_right(&rig, &mut strands, &mut random);
}

#[test]
fn a_strand_that_draws_nothing_has_no_equal_spline() {
    let (options, points) = (StrandOptions::new(1, 2), [[0.0; 3], [1.0; 3]]);
    for (strand, phrase) in [
        (Strand::new(&points[..1]), "at least 2 nodes"),
        (Strand::new(&[[0.0; 3], [f32::NAN; 3]]), "position of node 1"),
        (Strand::new(&points).with_rolls(&[0.0]), "1 rolls for 2 positions"),
        (Strand::new(&points).with_root([0.0; 4]), "root frame"),
        (Strand::new(&points).with_orientations(&[[1.0; 4], [f32::NAN; 4]]), "orientation of node 1"),
    ] {
        assert_says(options.spline(strand), phrase);
    }
}
