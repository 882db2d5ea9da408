//! Thousands of random changes, under limits so tiny that everything has to be split.

use fastrand::Rng;

use super::Pool;
use super::rig::Rig;
use crate::support::churn::{self, Churn};

#[test]
#[ignore = "needs a GPU adapter: run scripts/test"]
fn the_pool_always_equals_a_fresh_reference() {
    follow_churn(0, false);
}

#[test]
#[ignore = "needs a GPU adapter: run scripts/test"]
fn so_does_one_of_packed_vertices() {
    follow_churn(1, false);
}

#[test]
#[ignore = "needs a GPU adapter: run scripts/test"]
fn so_does_one_that_keeps_to_a_single_buffer() {
    follow_churn(2, true);
}

fn follow_churn(layout: usize, is_single: bool) {
    let rig = Rig::with_limits(|limits| {
        limits.max_storage_buffer_binding_size = 4096;
        limits.max_buffer_size = if is_single { 1 << 22 } else { 1 << 19 };
        limits.max_compute_workgroups_per_dimension = 3;
    });
    let (rng, layout) = (&mut Rng::with_seed(11 + layout as u64), &churn::layouts()[layout]);
    let create = if is_single { Pool::with_single_buffer } else { Pool::new };
    let (mut churn, mut pool) = (Churn::default(), create(&rig.device, layout.clone()).unwrap());
    for _ in 0..400 {
        (0..rng.u8(0..16)).for_each(|_| churn.change(rng));
        let Churn { set, history, .. } = &mut churn;
        if rng.u8(0..8) == 0 {
            pool.shrink_to_fit();
        }
        if rng.u8(0..30) == 0 {
            pool.update(set, &mut rig.encoder()).unwrap();
            pool.invalidate();
            history.forget();
        }
        rig.update(&mut pool, set);
        for bend in set.bends() {
            if !set.is_paused(bend).unwrap() {
                rig.assert_triangles(&pool, set, bend);
            }
            history.check(set, bend, layout, &rig.vertices(&pool, bend));
        }
        let drawn = pool.draws().map(|draw| draw.bend());
        assert!(drawn.eq(set.bends().filter(|&bend| history.is_drawn(set, bend))));
        let buffers = Vec::from_iter(pool.draws().map(|draw| (draw.vertex_buffer(), draw.index_buffer())));
        assert!(!is_single || buffers.windows(2).all(|pair| pair[0] == pair[1]));
    }
    churn.history.assert_saw_every_case();
}
