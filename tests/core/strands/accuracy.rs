//! Strands against the reference, and against closed forms.

use glam::{Quat, Vec3};
use splinebend::{Backend, Bend, Fill, Node, Profile, Spline, Spread, Strand};

use super::*;
use crate::support::random_strands::every_kind;
use crate::support::{assert_direction, assert_near, attribute, bake, scan, tube};

fn assert_right(rig: &Rig, options: StrandOptions, extras: &[Extra], seed: u64) {
    let mut random = RandomStrands::new(options, extras, seed).unwrap();
    let mut strands = strands(rig, &random.mesh, options);
    for _ in 0..3 {
        assert_frame_is_right(rig, &mut strands, &mut random);
        random.advance();
    }
}

#[test]
#[ignore = "needs a GPU adapter: run scripts/test"]
fn every_kind_matches_the_reference() {
    let rig = Rig::new();
    every_kind().into_iter().for_each(|(_, options, extras)| assert_right(&rig, options, extras, 2));
}

#[test]
#[ignore = "needs a GPU adapter: run scripts/test"]
fn random_mixtures_of_options_match_the_reference() {
    use Extra::*;
    let rig = Rig::new();
    for seed in 0..24 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut options = StrandOptions::new(rng.u32(1..30), rng.u32(2..24)).with_copies(rng.u32(1..6));
        options.rigid = rng.u8(..3) == 0;
        options.spread = if rng.bool() { Spread::ByNode } else { Spread::ByLength };
        options.rest_direction = rng.bool().then(|| [rng.f64() - 0.5, rng.f64() - 0.5, rng.f64() - 0.5]);
        options.max_twist = rng.bool().then(|| 0.2 * rng.f64());
        let choices = [
            &[Scales, UniformScales][..],
            &[Rolls, Orientations],
            &[Roots],
            &[Ranges],
            &[Overhang, RigidOverhang],
        ];
        let extras = choices.map(|choice| choice.get(rng.usize(..=choice.len())).copied());
        assert_right(&rig, options, &Vec::from_iter(extras.into_iter().flatten()), seed);
    }
}

#[test]
#[ignore = "needs a GPU adapter: run scripts/test"]
fn any_number_of_nodes_fits_the_workgroups() {
    let rig = Rig::new();
    for nodes in [2, 21, 32, 33, 63, 64, 65, 128, 129, 1024, 4096] {
        let options = StrandOptions::new(if nodes > 200 { 2 } else { 7 }, nodes).with_max_twist(0.035);
        assert_right(&rig, options, &[], nodes.into());
    }
}

/// Bends one strand, and compares it with a spline and a bend that the test states for itself.
#[track_caller]
fn assert_equals_bend(
    rig: &Rig,
    mesh: &Mesh,
    options: StrandOptions,
    nodes: StrandNodes,
    (spline, bend): (Spline, Bend),
) {
    let bytes = frame(rig, &mut strands(rig, mesh, options), nodes);
    let deviation =
        bake(Backend::Reference, mesh, &spline, bend).compare_bytes(&bytes, &rich_layout(), [0.0; 3]);
    assert!(deviation.is_within_tolerance(), "{deviation} with {options:?}");
}

const PATH: [[f32; 3]; 4] = [[0.0, 0.0, 0.0], [1.0, 0.5, 0.0], [1.5, 0.5, 2.0], [1.0, 1.5, 3.0]];

fn through(points: &[[f32; 3]]) -> Spline {
    Spline::new(points.iter().map(|point| Node::new(point.map(f64::from)))).unwrap()
}

#[test]
#[ignore = "needs a GPU adapter: run scripts/test"]
fn spreading_by_node_is_a_fill_of_each_curve() {
    let (rig, mesh) = (Rig::new(), tube(5, 6, 1.0, 0.05));
    for rigid in [false, true] {
        let options = StrandOptions::new(1, 4).with_spread(Spread::ByNode).with_copies(6).with_rigid(rigid);
        let bend = Bend::new(Fill::Fit { count: Some(2) }).with_per_curve(true).with_rigid(rigid);
        assert_equals_bend(&rig, &mesh, options, at(&PATH), (through(&PATH), bend));
    }
}

#[test]
#[ignore = "needs a GPU adapter: run scripts/test"]
fn by_node_a_ring_stays_with_its_node_when_one_leg_stretches() {
    let (rig, mesh) = (Rig::new(), tube(5, 1, 1.0, 0.0));
    let mut strands = strands(&rig, &mesh, StrandOptions::new(1, 3).with_spread(Spread::ByNode));
    for end in [2.0, 4.0] {
        let bytes = frame(&rig, &mut strands, at(&[[0.0; 3], [1.0, 0.0, 0.0], [end, 0.0, 0.0]]));
        let expected = [0.0, 0.5, 1.0, 0.5 + 0.5 * end, end];
        for (found, x) in attribute::<3>(&bytes, &rich_layout(), Position).into_iter().zip(expected) {
            assert_near(Vec3::from(found), Vec3::X * x, 1e-6);
        }
    }
}

#[test]
#[ignore = "needs a GPU adapter: run scripts/test"]
fn a_scan_and_a_pointed_tip_are_as_on_a_spline() {
    let (rig, options) = (Rig::new(), StrandOptions::new(1, 4));
    assert_equals_bend(&rig, &scan(300, 6, 1.0, 0.05), options, at(&PATH), (through(&PATH), Bend::default()));

    let (radii, mut spline) = ([1.0_f32, 0.7, 0.4, 0.0], through(&PATH));
    for (index, radius) in radii.into_iter().enumerate() {
        spline.set_node(index, spline.nodes()[index].with_scale([radius.into(); 2])).unwrap();
    }
    let nodes = at(&PATH).with_uniform_scales(StrandData::slice(&radii));
    assert_equals_bend(&rig, &tube(20, 6, 1.0, 0.05), options, nodes, (spline, Bend::default()));
}

#[test]
#[ignore = "needs a GPU adapter: run scripts/test"]
fn nodes_that_repeat_at_either_end_or_once_between_are_as_on_a_spline() {
    let (rig, mesh) = (Rig::new(), tube(20, 6, 1.0, 0.05));
    for order in [[0, 0, 0, 1, 2, 3], [0, 1, 2, 3, 3, 3], [0, 0, 1, 1, 2, 3]] {
        let points = order.map(|index| PATH[index]);
        assert_equals_bend(
            &rig,
            &mesh,
            StrandOptions::new(1, 6),
            at(&points),
            (through(&points), Bend::default()),
        );
    }
}

#[test]
#[ignore = "needs a GPU adapter: run scripts/test"]
fn a_strand_along_any_axis_has_a_splines_frame() {
    let (rig, mesh) = (Rig::new(), tube(3, 4, 1.0, 0.1));
    let (ends, options) = (Vec3::AXES.map(|axis| [axis, -axis]).concat(), StrandOptions::new(6, 2));
    let positions: Vec<[f32; 3]> = ends.iter().flat_map(|end| [[0.0; 3], end.to_array()]).collect();
    let mut strands = strands(&rig, &mesh, options);
    let bytes = frame(&rig, &mut strands, at(&positions));
    for (strand, points) in positions.chunks(2).enumerate() {
        let expected = bake(Backend::Reference, &mesh, &through(points), Bend::default());
        let deviation = expected.compare_bytes(of_strand(&bytes, &strands, strand), &rich_layout(), [0.0; 3]);
        assert!(deviation.is_within_tolerance(), "{deviation} towards {}", ends[strand]);
    }
}

#[test]
#[ignore = "needs a GPU adapter: run scripts/test"]
fn roots_and_orientations_turn_the_up_as_stated() {
    let (rig, mesh, positions) = (Rig::new(), tube(3, 4, 1.0, 0.1), [[0.0; 3], [2.0, 0.0, 0.0]]);
    let mut strands = strands(&rig, &mesh, StrandOptions::new(1, 2));
    let rolled = |degrees: f32| Quat::from_rotation_x(degrees.to_radians()).to_array();
    // The last is turned off the strand too, which makes no difference.
    let leaning = (Quat::from_rotation_z(0.5) * Quat::from_array(rolled(90.0))).to_array();
    let (root, orientations) = ([rolled(90.0)], [rolled(-30.0), leaning]);
    for (nodes, degrees) in [
        (at(&positions).with_roots(StrandData::slice(&root)), [90.0_f64; 3]),
        (at(&positions).with_orientations(StrandData::slice(&orientations)), [-30.0, 30.0, 90.0]),
    ] {
        let normals = attribute::<3>(&frame(&rig, &mut strands, nodes), &rich_layout(), Normal);
        for (ring, (sin, cos)) in
            degrees.map(|degrees| degrees.to_radians().sin_cos()).into_iter().enumerate()
        {
            assert_direction(normals[4 * ring], [0.0, cos, sin]);
        }
    }
}

#[test]
#[ignore = "needs a GPU adapter: run scripts/test"]
fn bent_copies_meet_to_the_bit() {
    let (rig, mesh) = (Rig::new(), tube(3, 4, 1.0, 0.1));
    for spread in [Spread::ByLength, Spread::ByNode] {
        let options = StrandOptions::new(1, 4).with_copies(6).with_spread(spread);
        let bytes = frame(&rig, &mut strands(&rig, &mesh, options), at(&PATH));
        let positions = attribute::<3>(&bytes, &rich_layout(), Position);
        (1..6).for_each(|copy| assert_eq!(positions[12 * copy - 4..][..4], positions[12 * copy..][..4]));
    }
}

#[test]
fn the_equal_spline_has_what_the_strand_states() {
    let (options, scales, rolls) =
        (StrandOptions::new(1, 4).with_rest_direction([0.0, -1.0, 0.0]), [[2.0, 3.0]; 4], [0.5; 4]);
    let spline = options.spline(Strand::new(&PATH).with_scales(&scales).with_rolls(&rolls)).unwrap();
    assert_eq!(spline.nodes()[2], Node::new([1.5, 0.5, 2.0]).with_scale([2.0, 3.0]).with_roll(0.5));
    assert_eq!(spline.options().rest_direction, Some([0.0, -1.0, 0.0]));

    let turned = options
        .spline(Strand::new(&PATH).with_root(Quat::from_rotation_z(std::f32::consts::FRAC_PI_2)))
        .unwrap();
    assert_near(turned.options().rest_direction.unwrap(), [1.0, 0.0, 0.0], 1e-6);
    let mesh = Mesh::new(Profile::tube(0.1, 6).unwrap().extrude().unwrap()).unwrap();
    assert_eq!(options.with_copies(5).reference(&mesh, &turned).unwrap().copies, 5);
}
