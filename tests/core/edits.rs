//! An edited spline is the spline that its nodes would make afresh.

use fastrand::Rng;
use splinebend::{Backend, Bend, Spline};

use crate::support::*;

#[test]
fn edits_leave_nothing_stale() {
    let (rng, mesh) = (&mut Rng::with_seed(3), tube(40, 3, 1.0, 1.0));
    let mut spline = random::spline(rng);
    for round in 0..3000 {
        // A query makes even a short spline keep its table, which the edits must then mark as stale.
        assert!(spline.length() > 0.0);
        for _ in 0..rng.u8(1..4) {
            random::edit(rng, &mut spline);
        }
        let fresh = Spline::with_options(spline.nodes().to_vec(), spline.options()).unwrap();
        let [edited, fresh] =
            [&spline, &fresh].map(|spline| bake(Backend::Cpu, &mesh, spline, Bend::default()));
        assert!(
            edited.positions == fresh.positions && edited.normals == fresh.normals,
            "round {round}: {spline:?}"
        );
    }
}

#[test]
fn all_positions_at_once_equal_one_at_a_time() {
    let rng = &mut Rng::with_seed(4);
    for _ in 0..50 {
        let mut one_by_one = random::spline(rng);
        let (before, mut at_once) = (one_by_one.length(), one_by_one.clone());
        let positions: Vec<_> =
            one_by_one.nodes().iter().map(|_| random::vector(rng, 5.0).as_vec3()).collect();
        for (node, position) in positions.iter().enumerate() {
            one_by_one.set_position(node, position.as_dvec3()).unwrap();
        }
        at_once.set_positions(&positions).unwrap();
        assert_eq!((at_once.nodes(), at_once.length()), (one_by_one.nodes(), one_by_one.length()));
        assert_ne!(at_once.length(), before);
    }
}

#[test]
fn bad_positions_move_no_node() {
    let mut spline = line(2.0);
    let refused = spline.set_positions(&[[1.0_f64; 3]]);
    assert!(
        matches!(refused, Err(splinebend::Error::PositionCount { count: 1, nodes: 2, .. })),
        "{refused:?}"
    );
    for bad in [f32::NAN, f32::NEG_INFINITY, 2e12] {
        let error = spline.set_positions(&[[1.0; 3], [1.0, 1.0, bad]]).unwrap_err();
        assert!(error.to_string().contains("position of node 1"), "{error}");
    }
    assert_eq!(spline.nodes(), line(2.0).nodes());
}
