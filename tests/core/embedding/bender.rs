//! Writing into buffers that the caller owns.

use splinebend::{Attribute, Bend, BendId, BendSet, Error, SplineId, Stats, VertexLayout};

use super::rig::Rig;
use super::{Bender, wgpu};
use crate::support::*;

/// A bend of 600 vertices.
fn scene() -> (BendSet, SplineId, BendId) {
    let mut set = BendSet::new();
    let (mesh, spline) =
        (set.add_mesh(tube(50, 12, 1.0, 0.3)), set.add_spline(circle(2.0, Default::default())));
    let bend = set.add_bend(mesh, spline, Bend::default()).unwrap();
    (set, spline, bend)
}

#[test]
#[ignore = "needs a GPU adapter: run scripts/test"]
fn offset_stride_and_order_are_the_callers() {
    use Attribute::*;
    let layout = [(Uv(0), 0), (Normal, 12), (Tangent, 28), (Position, 44), (Color, 60), (Uv(2), 80)];
    let layout = VertexLayout::new(88, &layout).unwrap();
    // The second has to bind the buffer a part at a time.
    for binding_size in [1 << 20, 5000] {
        let rig = Rig::with_limits(|limits| limits.max_storage_buffer_binding_size = binding_size);
        let ((set, _, bend), buffer) = (scene(), rig.target(60_000));
        let mut bender = Bender::new(&rig.device, layout.clone()).unwrap();
        bender.set_target(&set, bend, &buffer, 1004..60_000).unwrap();
        rig.submit(|encoder| bender.update(&set, encoder)).unwrap();

        let bytes = rig.read(&buffer, 0..60_000);
        let (before, rest) = bytes.split_at(1004);
        let (written, after) = rest.split_at(600 * 88);
        assert_matches_reference(&set, bend, &layout, written);
        let source = set.mesh(set.mesh_of(bend).unwrap()).unwrap().data();
        assert_eq!(attribute::<2>(written, &layout, Uv(0)), source.uv_sets[0]);
        assert_eq!(attribute::<2>(written, &layout, Uv(2)), [[0.0; 2]; 600]);
        assert_eq!(attribute::<4>(written, &layout, Color), source.colors);
        let gaps = written.chunks(88).flat_map(|vertex| [8, 24, 56, 76].map(|gap| &vertex[gap..gap + 4]));
        assert!(gaps.chain([before, after]).flatten().all(|&byte| byte == 0xAB));
    }
}

#[test]
#[ignore = "needs a GPU adapter: run scripts/test"]
fn two_updates_in_one_submit_each_give_their_own_result() {
    let (rig, layout, (mut set, spline, bend)) = (Rig::new(), VertexLayout::default(), scene());
    let (buffer, snapshot) = (rig.target(14_400), rig.target(14_400));
    let mut bender = Bender::new(&rig.device, layout.clone()).unwrap();
    bender.set_target(&set, bend, &buffer, 0..14_400).unwrap();
    rig.submit(|encoder| {
        bender.update(&set, encoder).unwrap();
        encoder.copy_buffer_to_buffer(&buffer, 0, &snapshot, 0, 14_400);
        *set.spline_mut(spline).unwrap() = line(9.0);
        bender.update(&set, encoder).unwrap();
    });
    assert_matches_reference(&set, bend, &layout, &rig.read(&buffer, 0..14_400));
    let (first, _, bend) = scene();
    assert_matches_reference(&first, bend, &layout, &rig.read(&snapshot, 0..14_400));
}

#[test]
#[ignore = "needs a GPU adapter: run scripts/test"]
fn a_bad_target_is_refused_and_leaves_all_usable() {
    let (rig, layout, (mut set, _, bend)) = (Rig::new(), VertexLayout::default(), scene());
    let (buffer, vertex_only) = (rig.target(14_400), rig.buffer(14_400, wgpu::BufferUsages::VERTEX));
    let mut bender = Bender::new(&rig.device, layout.clone()).unwrap();
    assert_eq!(bender.set_target(&set, bend, &vertex_only, 0..14_400), Err(Error::TargetNotStorage));
    for bytes in [2..14_400, 0..14_404] {
        assert!(matches!(bender.set_target(&set, bend, &buffer, bytes), Err(Error::InvalidTarget { .. })));
    }
    bender.set_target(&set, bend, &buffer, 4..14_400).unwrap();
    let refused = rig.submit(|encoder| bender.update(&set, encoder));
    assert!(matches!(refused, Err(Error::TargetTooSmall { needed: 14_400, available: 14_396, .. })));
    assert_eq!(bender.check(&set, bend), refused.map(drop));
    assert_eq!(rig.read(&buffer, 0..14_400), [0xAB; 14_400]);

    for expected_bends in [1, 0] {
        bender.set_target(&set, bend, &buffer, 0..14_400).unwrap();
        assert_eq!(bender.check(&set, bend), Ok(()));
        assert_eq!(rig.submit(|encoder| bender.update(&set, encoder)).unwrap().bends, expected_bends);
    }
    assert_matches_reference(&set, bend, &layout, &rig.read(&buffer, 0..14_400));
    set.remove_bend(bend).unwrap();
    assert!(matches!(bender.set_target(&set, bend, &buffer, 0..14_400), Err(Error::StaleHandle { .. })));
    assert_eq!(rig.submit(|encoder| bender.update(&set, encoder)).unwrap().bends, 0);
}

#[test]
#[ignore = "needs a GPU adapter: run scripts/test"]
fn a_device_without_compute_is_refused() {
    let rig = Rig::with_limits(|limits| *limits = wgpu::Limits::downlevel_webgl2_defaults());
    assert!(matches!(Bender::new(&rig.device, VertexLayout::default()), Err(Error::NoCompute { .. })));
}

#[test]
#[ignore = "needs a GPU adapter: run scripts/test"]
fn invalidating_recovers_from_a_dropped_encoder() {
    let (rig, layout, (set, _, bend)) = (Rig::new(), carried::layout(), scene());
    let size = 600 * u64::from(layout.stride());
    let (buffer, mut bender) = (rig.target(size), Bender::new(&rig.device, layout.clone()).unwrap());
    bender.set_target(&set, bend, &buffer, 0..size).unwrap();
    // The mesh's upload is lost with it.
    bender.update(&set, &mut rig.encoder()).unwrap();
    assert_eq!(rig.submit(|encoder| bender.update(&set, encoder)), Ok(Stats::default()));

    bender.invalidate();
    assert_eq!(rig.submit(|encoder| bender.update(&set, encoder)).unwrap().bends, 1);
    assert_matches_reference(&set, bend, &layout, &rig.read(&buffer, 0..size));
    assert_eq!(rig.submit(|encoder| bender.update(&set, encoder)), Ok(Stats::default()));
}

#[test]
#[ignore = "needs a GPU adapter: run scripts/test"]
fn a_bend_whose_target_is_removed_is_left_alone() {
    let (rig, layout, (mut set, spline, removed)) = (Rig::new(), VertexLayout::default(), scene());
    let kept = set.add_bend(set.mesh_of(removed).unwrap(), spline, Bend::default()).unwrap();
    let (buffer, mut bender) = (rig.target(28_800), Bender::new(&rig.device, layout.clone()).unwrap());
    bender.set_target(&set, removed, &buffer, 0..14_400).unwrap();
    bender.set_target(&set, kept, &buffer, 14_400..28_800).unwrap();
    assert_eq!(rig.submit(|encoder| bender.update(&set, encoder)).unwrap().bends, 2);
    let before = rig.read(&buffer, 0..14_400);

    // Once with a change that is not yet written, and once with no target left to remove.
    for length in [9.0, 7.0] {
        *set.spline_mut(spline).unwrap() = line(length);
        bender.remove_target(removed);
        assert_eq!(rig.submit(|encoder| bender.update(&set, encoder)).unwrap().bends, 1);
        assert!(rig.read(&buffer, 0..14_400) == before);
        assert_matches_reference(&set, kept, &layout, &rig.read(&buffer, 14_400..28_800));
    }

    bender.set_target(&set, removed, &buffer, 0..14_400).unwrap();
    assert_eq!(rig.submit(|encoder| bender.update(&set, encoder)).unwrap().bends, 1);
    assert_matches_reference(&set, removed, &layout, &rig.read(&buffer, 0..14_400));
}

/// Brings the one bend of a set up to date, and returns its vertices.
fn follower(rig: &Rig, layout: VertexLayout) -> impl FnMut(&BendSet, BendId) -> Vec<u8> {
    let stride = u64::from(layout.stride());
    let (buffer, mut bender) = (rig.target(1 << 19), Bender::new(&rig.device, layout).unwrap());
    move |set, bend| {
        bender.set_target(set, bend, &buffer, 0..buffer.size()).unwrap();
        rig.submit(|encoder| bender.update(set, encoder)).unwrap();
        rig.read(&buffer, 0..stride * set.vertex_count(bend).unwrap())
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
