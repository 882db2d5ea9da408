//! Bad data spoils only its own strand.

use super::*;
use crate::support::attribute;

/// The strand that is given it. It shares a workgroup with both its neighbours, unless it is long.
const VICTIM: usize = 3;

#[derive(Clone, Copy, PartialEq)]
enum Outcome {
    DrawsNothing,
    IsFinite,
}

type Spoiler = fn(&mut RandomStrands, usize);

/// Runs a good frame, a spoilt one and a good one, beside strands that see only good ones. A spoiler is given
/// the number of one of the victim's inner nodes.
fn assert_contained(extras: &[Extra], outcome: Outcome, spoilers: &[Spoiler]) {
    let (rig, layout) = (Rig::new(), rich_layout());
    for (nodes, rigid) in [(6, false), (6, true), (100, false)] {
        let options = StrandOptions::new(7, nodes).with_copies(2).with_rigid(rigid).with_max_twist(0.035);
        let fresh = || {
            let mut random = RandomStrands::new(options, extras, 5).unwrap();
            random.ranges = (0..7).map(|strand| [strand * nodes, nodes]).collect();
            random
        };
        let mut both = [(); 2].map(|()| strands(&rig, &fresh().mesh, options));
        for (number, spoil) in spoilers.iter().enumerate() {
            let mut good = fresh();
            let [strands, control] = &mut both;
            strands.reset();
            control.reset();
            for is_spoilt in [false, true, false] {
                good.advance();
                let mut given = fresh();
                (given.positions, given.orientations) = (good.positions.clone(), good.orientations.clone());
                if is_spoilt {
                    spoil(&mut given, VICTIM * nodes as usize + 2);
                }
                let (found, expected) =
                    (frame(&rig, strands, nodes_of!(&given)), frame(&rig, control, nodes_of!(&good)));
                let (found_bounds, expected_bounds) = (bounds(&rig, strands), bounds(&rig, control));
                let case = format!("spoiler {number} with {options:?}");
                for other in (0..7).filter(|&strand| strand != VICTIM) {
                    assert!(
                        of_strand(&found, strands, other) == of_strand(&expected, control, other),
                        "strand {other}, {case}"
                    );
                    assert_eq!(found_bounds[other], expected_bounds[other], "{case}");
                }
                let (own, [low, high]) = (of_strand(&found, strands, VICTIM), found_bounds[VICTIM]);
                assert!(own.as_chunks().0.iter().all(|&word| f32::from_ne_bytes(word).is_finite()), "{case}");
                assert!(low.is_finite() && high.is_finite(), "{case}");
                let is_nothing = is_spoilt && outcome == Outcome::DrawsNothing;
                let is_at_zero =
                    attribute::<3>(own, &layout, Position).iter().all(|&position| position == [0.0; 3]);
                assert_eq!([is_at_zero, low.cmpgt(high).all()], [is_nothing; 2], "{case}");
            }
        }
    }
}

#[test]
#[ignore = "needs a GPU adapter: run scripts/test"]
fn a_position_that_is_not_a_modest_number_draws_nothing() {
    let spoilers: [Spoiler; 5] = [
        |strands, node| strands.positions[node][1] = f32::NAN,
        |strands, node| strands.positions[node - 2][0] = -f32::NAN,
        |strands, node| strands.positions[node][2] = f32::NEG_INFINITY,
        |strands, node| strands.positions[node][0] = 3e38,
        |strands, node| strands.positions[node - 3 + strands.options.nodes as usize][0] = f32::NAN,
    ];
    assert_contained(&[], Outcome::DrawsNothing, &spoilers);
}

#[test]
#[ignore = "needs a GPU adapter: run scripts/test"]
fn so_does_such_a_scale_roll_or_root() {
    let spoilers: [Spoiler; 5] = [
        |strands, node| strands.scales[node][1] = f32::NAN,
        |strands, node| strands.scales[node][0] = 1e30,
        |strands, node| strands.rolls[node] = f32::INFINITY,
        |strands, _| strands.roots[VICTIM][3] = f32::NAN,
        |strands, _| strands.roots[VICTIM] = [0.0; 4],
    ];
    assert_contained(&[Extra::Scales, Extra::Rolls, Extra::Roots], Outcome::DrawsNothing, &spoilers);
}

#[test]
#[ignore = "needs a GPU adapter: run scripts/test"]
fn so_does_an_orientation_that_is_no_rotation() {
    let spoilers: [Spoiler; 2] = [
        |strands, node| strands.orientations[node][0] = f32::NAN,
        |strands, node| strands.orientations[node] = [0.0; 4],
    ];
    assert_contained(&[Extra::Orientations], Outcome::DrawsNothing, &spoilers);
}

#[test]
#[ignore = "needs a GPU adapter: run scripts/test"]
fn so_does_a_wild_range() {
    let spoilers: [Spoiler; 7] = [
        |strands, _| strands.ranges[VICTIM][1] = 0,
        |strands, _| strands.ranges[VICTIM][1] = 1,
        |strands, _| strands.ranges[VICTIM][1] += 1,
        |strands, _| strands.ranges[VICTIM][1] = u32::MAX,
        |strands, _| strands.ranges[VICTIM][0] = u32::MAX,
        |strands, _| strands.ranges[VICTIM] = [u32::MAX - 1, 4],
        |strands, _| strands.ranges[VICTIM] = [strands.positions.len() as u32 - 1, 2],
    ];
    assert_contained(&[Extra::Ranges], Outcome::DrawsNothing, &spoilers);
}

#[test]
#[ignore = "needs a GPU adapter: run scripts/test"]
fn repeated_nodes_reversals_and_extremes_are_finite() {
    fn own(strands: &mut RandomStrands) -> &mut [[f32; 3]] {
        strands.positions.chunks_mut(strands.options.nodes as usize).nth(VICTIM).unwrap()
    }
    let spoilers: [Spoiler; 7] = [
        |strands, node| strands.positions[node] = strands.positions[node - 1],
        |strands, node| strands.positions[node + 1] = strands.positions[node - 1],
        |strands, _| own(strands).fill([1.0; 3]),
        |strands, _| own(strands).iter_mut().flatten().for_each(|x| *x *= 1e-11),
        |strands, node| strands.positions[node] = [1e12, -1e12, 1e12],
        |strands, node| (strands.scales[node], strands.rolls[node]) = ([-1e6, 1e6], 1e6),
        |strands, node| strands.scales[node - 2..node + 4].fill([0.0; 2]),
    ];
    assert_contained(&[Extra::Scales, Extra::Rolls, Extra::Overhang], Outcome::IsFinite, &spoilers);
}
