//! A bend's vertices do not depend on the threads, on the other bends, or on who measured its spline.

use fastrand::Rng;
use splinebend::{Bend, BendId, BendSet, CpuBender, Fill, Mesh, Order, Spline, Tiling, VertexLayout};

use crate::support::*;

/// Bends of every kind, among them one of many copies that threads must share.
pub fn cases() -> Vec<(Mesh, Spline, Bend)> {
    let rng = &mut Rng::with_seed(9);
    let mut cases: Vec<_> =
        (0..300).map(|_| (random::small_mesh(rng), random::spline(rng), random::bend(rng))).collect();
    cases
        .insert(100, (scan(100, 40, 6.0, 0.1), random::spline(rng), Bend::new(Fill::Fit { count: Some(2) })));
    let tiling = Tiling::new([tube(4, 4, 1.0, 0.1), tube(4, 4, 1.0, 0.1)]).with_order(Order::Random);
    let (mesh, bend) =
        tiling.bends(Bend::new(Fill::Fit { count: Some(400) }).with_per_curve(true)).unwrap().remove(0);
    cases.insert(200, (mesh, circle(9.0, Default::default()), bend));
    cases
}

pub fn set_of(cases: &[(Mesh, Spline, Bend)]) -> (BendSet, Vec<BendId>) {
    let mut set = BendSet::new();
    let add = |(mesh, spline, bend): &(Mesh, Spline, Bend)| {
        let (mesh, spline) = (set.add_mesh(mesh.clone()), set.add_spline(spline.clone()));
        set.add_bend(mesh, spline, *bend).unwrap()
    };
    let bends = cases.iter().map(add).collect();
    (set, bends)
}

fn written(cases: &[(Mesh, Spline, Bend)], parallel: bool) -> Vec<u8> {
    let ((set, bends), mut bender, mut end) = (set_of(cases), CpuBender::new(VertexLayout::default()), 0);
    bender.set_parallel(parallel);
    for bend in bends {
        let start = end;
        end += 24 * set.vertex_count(bend).unwrap() as usize;
        bender.set_target(&set, bend, start..end).unwrap();
    }
    let mut bytes = vec![0; end];
    bender.update(&set, &mut bytes).unwrap();
    bytes
}

#[test]
fn a_bend_is_the_same_to_the_bit_alone_in_a_crowd_and_on_threads() {
    let cases = cases();
    let alone: Vec<u8> = cases.chunks(1).flat_map(|case| written(case, false)).collect();
    assert!(alone.len() > 24 * 100_000);
    assert!(written(&cases, false) == alone, "other bends changed the result");
    assert!(written(&cases, true) == alone, "threads changed the result");
    assert!(cases.iter().all(|(_, spline, _)| spline.length() > 0.0));
    assert!(written(&cases, true) == alone, "measuring the splines first changed the result");
}
