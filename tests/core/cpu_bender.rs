//! The live CPU path.

use fastrand::Rng;
use splinebend::{
    Attribute, Bend, BendId, BendSet, CpuBender, Error, Fill, Node, Spline, SplineId, Stats, VertexLayout,
};

use crate::support::churn::{self, Churn};
use crate::support::*;

/// Bends of several kinds, each with a target after the last one's.
fn scene(
    bender: &mut CpuBender,
    stride: usize,
) -> (BendSet, Vec<(BendId, SplineId, std::ops::Range<usize>)>) {
    let (rng, mut set, mut bends) = (&mut Rng::with_seed(5), BendSet::new(), Vec::new());
    // An odd offset, since the slice needs no alignment.
    let mut offset = 3;
    for (mesh, count) in [
        (tube(100, 200, 1.0, 0.2), 1),
        (scan(200, 90, 1.0, 0.1), 2),
        (tube(5, 9, 1.0, 0.2), 400),
        (tube(9, 3, 1.0, 0.2), 1),
    ] {
        let (mesh, spline) =
            (set.add_mesh(mesh), set.add_spline(circle(random::between(rng, 2.0, 4.0), Default::default())));
        let bend = set.add_bend(mesh, spline, Bend::new(Fill::Fit { count: Some(count) })).unwrap();
        let bytes = offset..offset + stride * set.vertex_count(bend).unwrap() as usize;
        bender.set_target(&set, bend, bytes.clone()).unwrap();
        offset = bytes.end + 5;
        bends.push((bend, spline, bytes));
    }
    (set, bends)
}

#[test]
fn any_layout_is_written_and_other_bytes_are_left() {
    use Attribute::*;
    let scattered =
        VertexLayout::new(80, &[(Uv(0), 0), (Normal, 12), (Tangent, 28), (Position, 44), (Color, 60)]);
    for layout in [VertexLayout::default(), VertexLayout::packed(&[Position]).unwrap(), scattered.unwrap()] {
        let results = [false, true].map(|parallel| {
            let mut bender = CpuBender::new(layout.clone());
            bender.set_parallel(parallel);
            let (set, bends) = scene(&mut bender, layout.stride() as usize);
            let mut bytes = vec![0xAB; bends[3].2.end + 5];
            bender.update(&set, &mut bytes).unwrap();
            for (bend, _, range) in bends {
                assert_matches_reference(&set, bend, &layout, &bytes[range.clone()]);
                assert_eq!(bytes[range.end..range.end + 5], [0xAB; 5]);
                if layout.stride() == 80 {
                    let source = set.mesh(set.mesh_of(bend).unwrap()).unwrap().data();
                    assert!(
                        attribute::<2>(&bytes[range.clone()], &layout, Uv(0)).ends_with(&source.uv_sets[0])
                    );
                    assert!(attribute::<4>(&bytes[range.clone()], &layout, Color).ends_with(&source.colors));
                    let is_untouched =
                        |vertex: &[u8]| [8, 24, 56, 76].iter().all(|&gap| vertex[gap..gap + 4] == [0xAB; 4]);
                    assert!(bytes[range].chunks(80).all(is_untouched));
                }
            }
            bytes
        });
        assert!(results[0] == results[1], "threads changed the result");
    }
}

/// Layouts with no tangent have loops of their own, which a bake of these meshes never takes.
#[test]
fn random_bends_match_the_reference_without_tangents() {
    use Attribute::*;
    let layouts = [VertexLayout::default(), VertexLayout::packed(&[Uv(0), Position, Normal]).unwrap()];
    for seed in 0..600 {
        let (rng, mut set, layout) = (&mut Rng::with_seed(seed), BendSet::new(), &layouts[seed as usize % 2]);
        let (mesh, spline) = (set.add_mesh(random::mesh(rng)), set.add_spline(random::spline(rng)));
        let bend = set.add_bend(mesh, spline, random::bend(rng)).unwrap();
        assert_matches_reference(&set, bend, layout, &write(&set, bend, layout).0);
    }
}

#[test]
fn normals_too_short_or_long_to_square_are_still_right() {
    let layout = VertexLayout::default();
    for (scale, length) in [(0.0, 2.0), (1e-11, 1e-9), (1e6, 1e11), (1e6, 1e-9)] {
        for mesh in [tube(9, 12, 1.0, 1e3), scan(80, 40, 1.0, 1e3), tube(9, 12, 1e-6, 1e3)] {
            let mut set = BendSet::new();
            let nodes = [Node::new([0.0; 3]), Node::new([length, 0.0, 0.0]).with_scale([scale; 2])];
            let (mesh, spline) = (set.add_mesh(mesh), set.add_spline(Spline::new(nodes).unwrap()));
            let bend = set.add_bend(mesh, spline, Bend::default()).unwrap();
            assert_matches_reference(&set, bend, &layout, &write(&set, bend, &layout).0);
        }
    }
}

/// Each turn changes the sign of a quaternion, and only the cells around that may need exact samples.
#[test]
fn a_twisted_scan_is_still_mostly_blended() {
    let (mut set, layout) = (BendSet::new(), VertexLayout::default());
    let mut spline = line(20.0);
    spline.set_options(spline.options().with_twist(3.0 * std::f64::consts::TAU)).unwrap();
    let (mesh, spline) = (set.add_mesh(scan(1000, 64, 1.0, 0.1)), set.add_spline(spline));
    let bend = set.add_bend(mesh, spline, Bend::default()).unwrap();
    let (bytes, stats) = write(&set, bend, &layout);
    assert_matches_reference(&set, bend, &layout, &bytes);
    assert!(stats.samples < stats.vertices / 24, "{stats:?}");
}

fn write(set: &BendSet, bend: BendId, layout: &VertexLayout) -> (Vec<u8>, Stats) {
    let mut bytes = vec![0; layout.stride() as usize * set.vertex_count(bend).unwrap() as usize];
    let mut bender = CpuBender::new(layout.clone());
    bender.set_target(set, bend, 0..bytes.len()).unwrap();
    let stats = bender.update(set, &mut bytes).unwrap();
    (bytes, stats)
}

#[test]
fn only_what_changed_is_written_and_nothing_is_allocated() {
    let mut bender = CpuBender::new(VertexLayout::default());
    bender.set_parallel(false);
    let (mut set, bends) = scene(&mut bender, 24);
    let mut bytes = vec![0; bends[3].2.end];
    assert_eq!(bender.update(&set, &mut bytes).unwrap().bends, 4);
    assert_eq!(bender.update(&set, &mut bytes).unwrap(), Stats::default());

    let (bend, spline, range) = bends[3].clone();
    let mut frame = |frame: u8| {
        let mut position = set.spline(spline).unwrap().nodes()[4].position;
        position[1] = f64::from(frame % 2) / 100.0;
        set.spline_mut(spline).unwrap().set_position(4, position).unwrap();
        let stats = bender.update(&set, &mut bytes).unwrap();
        assert_eq!((stats.bends, stats.vertices, stats.samples), (1, 27, 9));
    };
    (0..2).for_each(&mut frame);
    assert_eq!(allocation_counter::measure(|| (2..10).for_each(frame)).count_total, 0);
    assert_matches_reference(&set, bend, &VertexLayout::default(), &bytes[range]);
}

/// Brings the one bend of a set up to date, and returns its vertices.
fn follower(layout: VertexLayout) -> impl FnMut(&BendSet, BendId) -> Vec<u8> {
    let stride = layout.stride() as usize;
    let (mut bender, mut bytes) = (CpuBender::new(layout), vec![0xAB; 1 << 19]);
    move |set, bend| {
        bender.set_target(set, bend, 0..bytes.len()).unwrap();
        bender.update(set, &mut bytes).unwrap();
        bytes[..stride * set.vertex_count(bend).unwrap() as usize].to_vec()
    }
}

#[test]
fn previous_positions_lag_by_one_update() {
    motion::check(follower(motion::layout()));
}

#[test]
fn a_new_mesh_or_origin_shows_no_motion() {
    motion::check_resets(follower(motion::layout()));
}

#[test]
fn uvs_and_colors_are_kept_up_to_date() {
    carried::check(follower(carried::layout()));
}

#[test]
fn invalidating_writes_everything_again() {
    use Attribute::*;
    let layout = VertexLayout::packed(&[Position, PreviousPosition, Normal, Uv(0), Color]).unwrap();
    let mut bender = CpuBender::new(layout.clone());
    let (set, bends) = scene(&mut bender, layout.stride() as usize);
    let mut bytes = vec![0xAB; bends[3].2.end];
    bender.update(&set, &mut bytes).unwrap();
    let first = bytes.clone();
    bytes.fill(0xAB);
    assert_eq!(bender.update(&set, &mut bytes).unwrap(), Stats::default());

    bender.invalidate();
    assert_eq!(bender.update(&set, &mut bytes).unwrap().bends, 4);
    assert!(bytes == first);
    assert_eq!(bender.update(&set, &mut bytes).unwrap(), Stats::default());
}

#[test]
fn a_changing_set_always_equals_a_fresh_reference() {
    (12..).zip(churn::layouts()).for_each(|(seed, layout)| follow_churn(seed, &layout));
}

fn follow_churn(seed: u64, layout: &VertexLayout) {
    /// Enough for any bend of the churn.
    const TARGET_BYTES: usize = 1 << 20;
    let (rng, mut churn) = (&mut Rng::with_seed(seed), Churn::default());
    let (mut bender, mut bytes) = (CpuBender::new(layout.clone()), Vec::new());
    // The bend that each target was last given to.
    let mut owners: Vec<BendId> = Vec::new();
    for _ in 0..400 {
        (0..rng.u8(0..16)).for_each(|_| churn.change(rng));
        let Churn { set, history, .. } = &mut churn;
        for bend in set.bends() {
            if !owners.contains(&bend) {
                let slot = owners.iter().position(|&owner| set.bend(owner).is_err()).unwrap_or(owners.len());
                owners.resize(owners.len().max(slot + 1), bend);
                owners[slot] = bend;
                bender.set_target(set, bend, slot * TARGET_BYTES..(slot + 1) * TARGET_BYTES).unwrap();
            }
        }
        bytes.resize(owners.len() * TARGET_BYTES, 0xAB);
        bender.update(set, &mut bytes).unwrap();
        for (&bend, target) in owners.iter().zip(bytes.chunks(TARGET_BYTES)) {
            if set.bend(bend).is_ok() {
                history.check(
                    set,
                    bend,
                    layout,
                    &target[..history.vertex_count(set, bend) * layout.stride() as usize],
                );
            }
        }
    }
    churn.history.assert_saw_every_case();
}

#[test]
fn a_bad_target_is_refused_before_anything_is_written() {
    let mut bender = CpuBender::new(VertexLayout::default());
    let (set, bends) = scene(&mut bender, 24);
    let (bend, _, range) = bends[3].clone();
    let mut bytes = vec![0; range.end];
    bender.set_target(&set, bend, range.start..range.end - 1).unwrap();
    assert!(matches!(
        bender.update(&set, &mut bytes),
        Err(Error::TargetTooSmall { needed: 648, available: 647, .. })
    ));
    assert_eq!(bender.check(&set, bend), bender.update(&set, &mut bytes).map(drop));
    assert_eq!(bender.check(&set, bends[0].0), Ok(()));
    for bad in [range.start..range.end + 1, 100..1000] {
        bender.set_target(&set, bend, bad).unwrap();
        assert!(matches!(bender.update(&set, &mut bytes), Err(Error::InvalidTarget { .. })));
    }
    assert_eq!(bender.update(&BendSet::new(), &mut bytes), Err(Error::WrongSet));
    assert!(bytes.iter().all(|&byte| byte == 0));
    bender.remove_target(bend);
    assert_eq!(bender.update(&set, &mut bytes).unwrap().bends, 3);
}
