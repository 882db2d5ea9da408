//! Strands from one frame to the next: previous positions, and steady frames.

use glam::{Quat, Vec3};

use super::*;
use crate::support::{assert_direction, attribute, tube};

fn positions(bytes: &[u8]) -> Vec<[f32; 3]> {
    attribute(bytes, &rich_layout(), Position)
}

fn previous(bytes: &[u8]) -> Vec<[f32; 3]> {
    attribute(bytes, &rich_layout(), PreviousPosition)
}

#[test]
#[ignore = "needs a GPU adapter: run scripts/test"]
fn previous_positions_are_the_last_frames_unless_that_was_another_strand() {
    let (rig, options) = (Rig::new(), StrandOptions::new(4, 6).with_copies(3));
    let mut random = RandomStrands::new(options, &[Extra::Ranges], 1).unwrap();
    let (mut strands, mut last) = (strands(&rig, &random.mesh, options), Vec::new());
    type Change = fn(&Rig, &mut Strands, &mut RandomStrands);
    // What happens before a frame, and the strands that then show no motion.
    let steps: [(Change, &[usize]); 9] = [
        (|_, _, random| random.ranges = vec![[0, 6], [6, 6], [12, 6], [18, 6]], &[0, 1, 2, 3]),
        (|_, _, _| {}, &[]),
        (|_, _, random| (random.ranges[1], random.ranges[2]) = ([6, 5], [13, 6]), &[1, 2]),
        (|_, _, random| random.ranges[0][1] = 0, &[0]),
        (|_, _, random| random.ranges[0][1] = 6, &[0]),
        (|_, strands, _| strands.reset(), &[0, 1, 2, 3]),
        (
            |rig, strands, _| {
                _ = rig.submit(|encoder| strands.bend(Some(StrandData::slice(&[0, 0, 0, 1])), encoder))
            },
            &[3],
        ),
        (
            |rig, strands, _| strands.set_target(&rig.target(strands.vertex_bytes().end), 0).unwrap(),
            &[0, 1, 2, 3],
        ),
        (|_, strands, _| strands.set_target(&strands.vertex_buffer().clone(), 0).unwrap(), &[]),
    ];
    for (step, (change, still)) in steps.into_iter().enumerate() {
        change(&rig, &mut strands, &mut random);
        random.advance();
        let now = frame(&rig, &mut strands, nodes_of!(&random));
        for strand in 0..4 {
            let expected = of_strand(if still.contains(&strand) { &now } else { &last }, &strands, strand);
            assert!(
                previous(of_strand(&now, &strands, strand)) == positions(expected),
                "strand {strand} at step {step}"
            );
        }
        last = now;
    }
}

#[test]
#[ignore = "needs a GPU adapter: run scripts/test"]
fn two_updates_in_one_submit_each_give_their_own_result() {
    let (rig, mesh) = (Rig::new(), tube(2, 1, 1.0, 0.0));
    let mut strands = strands(&rig, &mesh, StrandOptions::new(1, 2));
    rig.submit(|encoder| {
        for x in [1.0, 2.0] {
            strands.update(at(&[[0.0; 3], [x, 0.0, 0.0]]), encoder).unwrap();
        }
    });
    let bytes = vertices(&rig, &strands);
    assert_eq!([previous(&bytes)[1], positions(&bytes)[1]], [[1.0, 0.0, 0.0], [2.0, 0.0, 0.0]]);
}

#[test]
#[ignore = "needs a GPU adapter: run scripts/test"]
fn after_a_dropped_encoder_a_reset_puts_all_right() {
    let (rig, options) = (Rig::new(), StrandOptions::new(5, 4));
    let mut random = RandomStrands::new(options, &[], 1).unwrap();
    let mut strands = strands(&rig, &random.mesh, options);
    strands.update(nodes_of!(&random), &mut rig.encoder()).unwrap();
    strands.reset();
    assert_frame_is_right(&rig, &mut strands, &mut random);
    assert_eq!(super::culling::drawn(&rig, &strands, &random.mesh), [0, 1, 2, 3, 4]);
}

/// The most that any ring twists from one frame to the next, in degrees, as an arm circles through the vertical.
fn worst_twist_of_a_circling_arm(rig: &Rig, options: StrandOptions) -> f32 {
    let mut strands = strands(rig, &tube(3, 4, 1.0, 0.1), options);
    let (mut last, mut worst) = (None::<(Vec3, Vec<[f32; 3]>)>, 0.0_f32);
    for step in 0..120 {
        let tangent = Quat::from_rotation_x((1.0 + 3.0 * step as f32).to_radians()) * Vec3::Z;
        let bytes = frame(rig, &mut strands, at(&[0.0, 1.0, 2.0].map(|along| (tangent * along).into())));
        let ups = attribute::<3>(&bytes, &rich_layout(), Normal);
        if let Some((old_tangent, old_ups)) = last.replace((tangent, ups.clone())) {
            for (&old, &new) in old_ups.iter().zip(&ups) {
                let carried = Quat::from_rotation_arc(old_tangent, tangent) * Vec3::from(old);
                worst =
                    worst.max(carried.cross(new.into()).length().atan2(carried.dot(new.into())).to_degrees());
            }
        }
    }
    worst
}

#[test]
#[ignore = "needs a GPU adapter: run scripts/test"]
fn an_arm_that_circles_through_the_vertical_twists_by_no_more_than_the_limit() {
    let (rig, arm) = (Rig::new(), StrandOptions::new(1, 3));
    assert!(worst_twist_of_a_circling_arm(&rig, arm) > 179.0);
    let steady = worst_twist_of_a_circling_arm(&rig, arm.with_max_twist(2_f64.to_radians()));
    assert!((1.99..=2.0).contains(&steady), "{steady}");
}

#[test]
#[ignore = "needs a GPU adapter: run scripts/test"]
fn steady_frames_settle_on_the_ordinary_ones_and_a_reset_goes_straight_there() {
    let (rig, options) = (Rig::new(), StrandOptions::new(9, 8));
    let mut random = RandomStrands::new(options, &[], 3).unwrap();
    let mut ordinary = strands(&rig, &random.mesh, options);
    let mut steady = strands(&rig, &random.mesh, options.with_max_twist(0.1));
    for waits in [true, false] {
        frame(&rig, &mut steady, nodes_of!(&random));
        random.advance();
        let expected = positions(&frame(&rig, &mut ordinary, nodes_of!(&random)));
        let is_ordinary = |steady: &mut Strands| {
            let found = positions(&frame(&rig, steady, nodes_of!(&random)));
            found.iter().zip(&expected).all(|(&a, &b)| Vec3::from(a).abs_diff_eq(b.into(), 1e-5))
        };
        assert!(!is_ordinary(&mut steady));
        if waits {
            (0..32).for_each(|_| _ = is_ordinary(&mut steady));
        } else {
            steady.reset();
        }
        assert!(is_ordinary(&mut steady));
    }
}

#[test]
#[ignore = "needs a GPU adapter: run scripts/test"]
fn a_strand_that_was_another_rope_or_a_point_starts_on_its_ordinary_frames() {
    let (rig, options) = (Rig::new(), StrandOptions::new(2, 8).with_max_twist(0.01));
    let mut random = RandomStrands::new(options, &[Extra::Ranges], 3).unwrap();
    random.ranges = vec![[0, 8], [8, 8]];
    let mut strands = strands(&rig, &random.mesh, options);
    let expected = positions(&frame(&rig, &mut strands, nodes_of!(&random)));
    let swapped = at(&random.positions).with_ranges(StrandData::slice(&[[8, 8], [0, 8]]));
    for other in [swapped, at(&[[0.0; 3]; 16]).with_ranges(StrandData::slice(&random.ranges))] {
        strands.reset();
        frame(&rig, &mut strands, other);
        assert!(positions(&frame(&rig, &mut strands, nodes_of!(&random))) == expected);
    }
}

#[test]
#[ignore = "needs a GPU adapter: run scripts/test"]
fn steady_strands_that_grow_and_shrink_follow_the_spline() {
    let (rig, options) = (Rig::new(), StrandOptions::new(6, 80).with_max_twist(0.035));
    let mut random = RandomStrands::new(options, &[Extra::Ranges], 4).unwrap();
    let mut strands = strands(&rig, &random.mesh, options);
    for count in [5, 5, 9, 70, 70, 3, 80] {
        random.ranges = (0..6).map(|strand| [80 * strand, count]).collect();
        assert_frame_is_right(&rig, &mut strands, &mut random);
        random.advance();
    }
}

#[test]
#[ignore = "needs a GPU adapter: run scripts/test"]
fn with_steady_frames_the_winding_between_orientations_is_carried_on() {
    let (rig, mesh) = (Rig::new(), tube(3, 4, 1.0, 0.1));
    let mut strands = strands(&rig, &mesh, StrandOptions::new(1, 2).with_max_twist(0.035));
    for degrees in [179.0_f32, 181.0, 300.0, 420.0] {
        let orientations =
            [Quat::IDENTITY, Quat::from_rotation_x(degrees.to_radians())].map(|rotation| rotation.to_array());
        let nodes = at(&[[0.0; 3], [1.0, 0.0, 0.0]]).with_orientations(StrandData::slice(&orientations));
        let middle = attribute::<3>(&frame(&rig, &mut strands, nodes), &rich_layout(), Normal)[4];
        let (sin, cos) = f64::from(degrees / 2.0).to_radians().sin_cos();
        assert_direction(middle, [0.0, cos, sin]);
    }
}
