//! Thousands of random changes, under limits so tiny that everything has to be split.

use fastrand::Rng;
use splinebend::{Attribute, VertexLayout};

use super::rig::Rig;
use crate::support::churn::Churn;
use crate::support::history::History;

#[test]
#[ignore = "needs a GPU adapter: run scripts/test"]
fn the_pool_always_equals_a_fresh_reference() {
    use Attribute::*;
    let rig = Rig::with_limits(|limits| {
        limits.max_storage_buffer_binding_size = 4096;
        limits.max_buffer_size = 1 << 19;
        limits.max_compute_workgroups_per_dimension = 3;
    });
    let layout = VertexLayout::packed(&[Tangent, Position, PreviousPosition, Normal, Uv(0)]).unwrap();
    let (rng, mut churn, mut pool) = (&mut Rng::with_seed(11), Churn::default(), rig.pool(&layout));
    let mut history = History::default();
    for _ in 0..400 {
        (0..rng.u8(0..16)).for_each(|_| churn.change(rng));
        if rng.u8(0..20) == 0 {
            pool.update(&churn.set, &mut rig.encoder()).unwrap();
            pool.invalidate();
            history.forget();
        }
        rig.update(&mut pool, &churn.set);
        for bend in churn.set.bends() {
            rig.assert_drawn(&pool, &churn.set, bend, &layout);
            history.check(&churn.set, bend, &layout, &rig.vertices(&pool, bend));
        }
        let mut drawn: Vec<_> = pool.draws().map(|draw| draw.bend()).collect();
        let mut expected: Vec<_> =
            churn.set.bends().filter(|&bend| churn.set.vertex_count(bend).unwrap() > 0).collect();
        drawn.sort();
        expected.sort();
        assert_eq!(drawn, expected);
    }
    history.assert_saw_every_case();
}
