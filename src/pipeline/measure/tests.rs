//! The measure stage against brute force, and what it does after an edit.

use fastrand::Rng;
use glam::DVec3;

use super::measure;
use crate::bend::Side;
use crate::reference::curve::steps;
use crate::spline::{Node, Spline, SplineOptions, Table};

/// A spline with no corners, whose handles are automatic or stated, gentle or wild.
fn smooth_spline(rng: &mut Rng) -> Spline {
    let vector = |rng: &mut Rng, reach: f64| DVec3::from([(); 3].map(|()| reach * (2.0 * rng.f64() - 1.0)));
    let node = |rng: &mut Rng| {
        let node = Node::new(vector(rng, 5.0));
        if rng.bool() { node } else { node.with_handle_out(vector(rng, 6.0)) }
    };
    let nodes: Vec<Node> = (0..rng.usize(2..7)).map(|_| node(rng)).collect();
    Spline::with_options(nodes, SplineOptions::default().with_smoothing(0.2 + 0.3 * rng.f64())).unwrap()
}

#[test]
fn splines_measured_together_match_brute_force() {
    let rng = &mut Rng::with_seed(1);
    let splines: Vec<Spline> = (0..40).map(|_| smooth_spline(rng)).collect();
    let mut tables = vec![Box::<Table>::default(); splines.len()];
    measure(&Vec::from_iter(&splines), &mut tables);
    assert!(tables.iter().any(|table| table.subdivided.is_empty()));
    assert!(tables.iter().any(|table| table.subdivided.len() > 8));

    for (spline, table) in splines.iter().zip(&tables) {
        let expected = steps(spline);
        let length = expected[expected.len() - 1].distance;
        assert!((table.length / length - 1.0).abs() < 1e-7, "{} is not {length}: {spline:?}", table.length);
        for step in expected.iter().step_by(37) {
            let pose = spline.with_table(table).pose(step.distance, Side::After);
            assert!(pose.center.distance(step.center) < 3e-7 * length, "{pose:?} is not {step:?}");
            // About the tangent, since on a hairpin the tangent itself is quick to feel an error in distance.
            let twist = (pose.rotation * DVec3::Z).dot(step.up);
            assert!(
                twist.abs() < 1e-5 && (pose.rotation * DVec3::Y).dot(step.up) > 0.0,
                "{twist} at {step:?}"
            );
        }
    }
}

fn zigzag(node: impl Fn(Node) -> Node) -> Spline {
    Spline::new((0..10).map(|i| node(Node::new([f64::from(i), f64::from(i % 2), 0.0])))).unwrap()
}

fn curves_measured(spline: &mut Spline, edit: impl FnOnce(&mut Spline)) -> usize {
    spline.measured();
    edit(spline);
    measure(&[spline], &mut [spline.take_stale_table()])
}

#[test]
fn each_touched_curve_is_measured_once() {
    let mut spline = zigzag(|node| node.with_handle_out([0.3, 0.0, 0.0]));
    let measured = curves_measured(&mut spline, |spline| {
        for step in 1..5 {
            spline.set_position(4, [4.0, 0.0, f64::from(step)]).unwrap();
            spline.set_position(5, [5.0, 1.0, f64::from(step)]).unwrap();
        }
    });
    assert_eq!(measured, 3);
}

#[test]
fn automatic_handles_reach_one_curve_further() {
    let mut spline = zigzag(|node| node);
    assert_eq!(curves_measured(&mut spline, |spline| spline.set_position(4, [4.0, 0.0, 1.0]).unwrap()), 4);
}

#[test]
fn scale_roll_and_up_measure_nothing() {
    let mut spline = zigzag(|node| node);
    let node = spline.nodes()[4].with_scale([2.0, 3.0]).with_roll(1.0).with_up([0.0, 0.0, 1.0]);
    assert_eq!(curves_measured(&mut spline, |spline| spline.set_node(4, node).unwrap()), 0);
    assert_eq!(spline.station_at(spline.distance_at(4.0).unwrap()).unwrap().scale, [2.0, 3.0]);
}
