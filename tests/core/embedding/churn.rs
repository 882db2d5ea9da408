//! Thousands of random changes, under limits so tiny that everything has to be split.

use fastrand::Rng;
use splinebend::{Attribute, VertexLayout};

use super::rig::Rig;
use crate::support::churn::Churn;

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
    for _ in 0..400 {
        (0..rng.u8(0..16)).for_each(|_| churn.change(rng));
        if rng.u8(0..20) == 0 {
            pool.update(&churn.set, &mut rig.encoder()).unwrap();
            pool.invalidate();
        }
        rig.update(&mut pool, &churn.set);
        churn.set.bends().for_each(|bend| rig.assert_drawn(&pool, &churn.set, bend, &layout));
        assert!(pool.draws().all(|draw| churn.set.bend(draw.bend()).is_ok()));
    }
}
