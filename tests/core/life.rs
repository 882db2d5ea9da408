//! A bend's life in a game: pausing, swapping, going wrong, and being listed. `embedding/life.rs` has the GPU's share.

use std::collections::BTreeSet;

use splinebend::{Bend, BendId, BendSet, CpuBender, Error, Fill, Mesh, MeshData, Stats, VertexLayout};

use crate::support::{assert_matches_reference, line, move_end, tiled_ropes, tube};

/// Room for ten copies of a rope's tile.
const TARGET_BYTES: usize = 10 * 12 * 24;

fn bender_of(set: &BendSet, bends: &[BendId]) -> (CpuBender, Vec<u8>) {
    let mut bender = CpuBender::new(VertexLayout::default());
    for (number, &bend) in bends.iter().enumerate() {
        bender.set_target(set, bend, number * TARGET_BYTES..(number + 1) * TARGET_BYTES).unwrap();
    }
    (bender, vec![0; bends.len() * TARGET_BYTES])
}

#[track_caller]
fn assert_written(set: &BendSet, bend: BendId, bytes: &[u8]) {
    let size = 24 * set.vertex_count(bend).unwrap() as usize;
    assert_matches_reference(set, bend, &VertexLayout::default(), &bytes[..size]);
}

#[test]
fn a_paused_bend_costs_nothing_and_is_written_once_when_it_resumes() {
    let (mut set, bends) = tiled_ropes([3.0]);
    let (mut bender, mut bytes) = bender_of(&set, &bends);
    bender.update(&set, &mut bytes).unwrap();
    let before = bytes.clone();
    set.set_paused(bends[0], true).unwrap();
    // Not even a length that no follower could take is looked at.
    for length in [4.0, 1e11, 5.0] {
        move_end(&mut set, bends[0], [0.0, 0.0, length]);
        assert_eq!(bender.update(&set, &mut bytes).unwrap(), Stats::default());
    }
    assert_eq!(bytes, before);
    assert_eq!(set.copy_count(bends[0]), Ok(5));
    assert!(matches!(
        set.remove_spline(set.spline_of(bends[0]).unwrap()),
        Err(Error::InUse { bends: 1, .. })
    ));

    set.set_paused(bends[0], false).unwrap();
    assert_eq!([(); 2].map(|()| bender.update(&set, &mut bytes).unwrap().vertices), [60, 0]);
    assert_written(&set, bends[0], &bytes);
}

#[test]
fn a_swap_keeps_the_handle_and_frees_what_was_used() {
    let (mut set, bends) = tiled_ropes([3.0, 2.0]);
    let (bend, old_mesh) = (bends[0], set.mesh_of(bends[0]).unwrap());
    let (old_spline, mesh, spline) =
        (set.spline_of(bend).unwrap(), set.add_mesh(tube(2, 3, 2.0, 0.1)), set.add_spline(line(8.0)));
    set.set_mesh_of(bend, mesh).unwrap();
    set.set_spline_of(bend, spline).unwrap();
    assert_eq!((set.mesh_of(bend), set.spline_of(bend), set.copy_count(bend)), (Ok(mesh), Ok(spline), Ok(4)));
    assert!(set.bends_of_mesh(old_mesh).unwrap().eq([bends[1]]));
    set.remove_spline(old_spline).unwrap();

    let flat = set.add_mesh(Mesh::new(MeshData::new(vec![[0.0; 3]], vec![])).unwrap());
    assert_eq!(set.set_mesh_of(bend, flat), Err(Error::ZeroSpan));
    assert!(matches!(set.set_spline_of(bend, old_spline), Err(Error::StaleHandle { kind: "spline", .. })));
    assert_eq!((set.mesh_of(bend), set.spline_of(bend)), (Ok(mesh), Ok(spline)));
}

#[test]
fn a_set_lists_its_meshes_and_splines_and_the_bends_of_each() {
    let mut set = BendSet::new();
    let meshes = [(); 3].map(|()| set.add_mesh(tube(2, 3, 1.0, 0.1)));
    let splines = [(); 2].map(|()| set.add_spline(line(1.0)));
    let bends = [(0, 0), (0, 1), (2, 1)]
        .map(|(mesh, spline)| set.add_bend(meshes[mesh], splines[spline], Bend::default()).unwrap());
    set.remove_mesh(meshes[1]).unwrap();
    set.set_paused(bends[1], true).unwrap();
    assert!(set.meshes().eq([meshes[0], meshes[2]]) && set.splines().eq(splines));
    assert_eq!(BTreeSet::from_iter(set.bends_of_mesh(meshes[0]).unwrap()), [bends[0], bends[1]].into());
    assert_eq!(BTreeSet::from_iter(set.bends_of_spline(splines[1]).unwrap()), [bends[1], bends[2]].into());
    assert!(set.bends_of_mesh(meshes[1]).is_err());
    set.set_bend(bends[0], Bend::new(Fill::Fit { count: Some(7) })).unwrap();
    assert_eq!(set.copy_count(bends[0]), Ok(7));
}

#[test]
fn a_bad_bend_is_left_out_and_returns_when_it_can() {
    let (mut set, bends) = tiled_ropes([3.0, 3.0]);
    let (mut bender, mut bytes) = bender_of(&set, &bends);
    bender.set_skip_bad_bends(true);
    bender.update(&set, &mut bytes).unwrap();
    let before = bytes[..TARGET_BYTES].to_vec();
    for length in [11.0, 1e11] {
        move_end(&mut set, bends[0], [length, 0.0, 0.0]);
        move_end(&mut set, bends[1], [0.0, 1.0, length.log10().min(5.0)]);
        assert_eq!([(); 2].map(|()| bender.update(&set, &mut bytes).unwrap().bends), [1, 0]);
        assert!(bender.skipped().eq([(bends[0], &bender.check(&set, bends[0]).unwrap_err())]));
        assert_eq!(bytes[..TARGET_BYTES], before);
        move_end(&mut set, bends[1], [0.0, 1.0, 4.0]);
        bender.update(&set, &mut bytes).unwrap();
        assert_written(&set, bends[1], &bytes[TARGET_BYTES..]);
    }
    bender.set_skip_bad_bends(false);
    assert!(matches!(bender.update(&set, &mut bytes), Err(Error::TooLarge { .. })));

    bender.set_skip_bad_bends(true);
    move_end(&mut set, bends[0], [0.0, 6.0, 0.0]);
    bender.update(&set, &mut bytes).unwrap();
    assert_eq!(bender.skipped().len(), 0);
    assert_written(&set, bends[0], &bytes);
}

#[test]
fn a_target_may_not_overlap_even_that_of_a_still_bend() {
    let (mut set, bends) = tiled_ropes([3.0, 4.0, 5.0]);
    let (mut bender, mut bytes) = bender_of(&set, &bends);
    bender.update(&set, &mut bytes).unwrap();
    let before = bytes.clone();
    for start in [1, TARGET_BYTES, 2 * TARGET_BYTES - 1] {
        bender.set_target(&set, bends[2], start..start + TARGET_BYTES).unwrap();
        let error = bender.update(&set, &mut bytes).unwrap_err();
        assert!(
            matches!(error, Error::InvalidTarget { .. }) && error.to_string().contains("overlap"),
            "{error}"
        );
        assert_eq!((bender.check(&set, bends[2]), bender.check(&set, bends[1])), (Err(error), Ok(())));
        assert_eq!(bytes, before);
    }

    // Bends may trade places between updates, and take over from one that has gone.
    set.remove_bend(bends[1]).unwrap();
    bender.set_target(&set, bends[2], 0..TARGET_BYTES).unwrap();
    bender.set_target(&set, bends[0], TARGET_BYTES..3 * TARGET_BYTES).unwrap();
    bender.update(&set, &mut bytes).unwrap();
    assert_written(&set, bends[2], &bytes);
    assert_written(&set, bends[0], &bytes[TARGET_BYTES..]);
}

#[test]
fn one_refused_update_shows_every_overlap() {
    let (set, bends) = tiled_ropes([3.0; 4]);
    let (mut bender, mut bytes) = bender_of(&set, &bends);
    bender.set_target(&set, bends[1], 0..TARGET_BYTES).unwrap();
    bender.set_target(&set, bends[3], 2 * TARGET_BYTES..3 * TARGET_BYTES).unwrap();
    bender.update(&set, &mut bytes).unwrap_err();
    let at_fault: Vec<_> = set.bends().filter(|&bend| bender.check(&set, bend).is_err()).collect();
    at_fault.into_iter().for_each(|bend| bender.remove_target(bend));
    assert_eq!(bender.update(&set, &mut bytes).unwrap().bends, 2);
}

#[test]
fn a_target_past_the_slice_is_left_out_until_the_slice_holds_it() {
    let (set, bends) = tiled_ropes([3.0, 4.0, 5.0]);
    let (mut bender, mut bytes) = bender_of(&set, &bends);
    bender.set_skip_bad_bends(true);
    assert_eq!(bender.update(&set, &mut bytes[..2 * TARGET_BYTES]).unwrap().bends, 2);
    assert_written(&set, bends[0], &bytes);

    // The list is that of the last update, whatever has happened since.
    bender.remove_target(bends[0]);
    assert_eq!(Vec::from_iter(bender.skipped().map(|(bend, _)| bend)), [bends[2]]);
    assert_eq!(bender.update(&set, &mut bytes[..2 * TARGET_BYTES]).unwrap().bends, 0);

    assert_eq!((bender.update(&set, &mut bytes).unwrap().bends, bender.skipped().len()), (1, 0));
    assert_written(&set, bends[2], &bytes[2 * TARGET_BYTES..]);
}

#[test]
fn a_paused_bend_is_not_at_fault() {
    let (mut set, bends) = tiled_ropes([3.0]);
    let (bender, _) = bender_of(&set, &bends);
    set.set_bend(bends[0], Bend::new(Fill::Fit { count: Some(100_000) })).unwrap();
    assert!(matches!(bender.check(&set, bends[0]), Err(Error::TargetTooSmall { .. })));
    set.set_paused(bends[0], true).unwrap();
    assert_eq!(bender.check(&set, bends[0]), Ok(()));
}
