//! An edited spline is the spline that its nodes would make afresh.

use fastrand::Rng;
use splinebend::{Backend, Bend, Spline};

use crate::support::*;

#[test]
fn edits_leave_nothing_stale() {
    let (rng, mesh) = (&mut Rng::with_seed(3), tube(40, 3, 1.0, 1.0));
    let mut spline = random::spline(rng);
    for round in 0..3000 {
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
