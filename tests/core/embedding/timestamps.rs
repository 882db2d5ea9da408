//! Timestamps around the compute pass. Only whether each is written is checked, never a duration.

use splinebend::{Bend, BendId, BendSet, VertexLayout};

use super::rig::Rig;
use super::{Bender, wgpu};
use crate::support::*;

/// What a follower is asked to do.
enum Call<'a> {
    SetWrites(Option<wgpu::ComputePassTimestampWrites<'a>>),
    Update(&'a BendSet, BendId),
}

fn rig() -> Rig {
    Rig::with(wgpu::Features::TIMESTAMP_QUERY, |_| {})
}

fn check(rig: &Rig, mut follower: impl FnMut(Call)) {
    let mut set = BendSet::new();
    let (mesh, spline) = (set.add_mesh(tube(50, 12, 1.0, 0.3)), set.add_spline(line(1.0)));
    let bend = set.add_bend(mesh, spline, Bend::default()).unwrap();
    let descriptor = wgpu::QuerySetDescriptor { label: None, ty: wgpu::QueryType::Timestamp, count: 2 };
    let query_set = rig.device.create_query_set(&descriptor);
    let resolved = rig.buffer(16, wgpu::BufferUsages::QUERY_RESOLVE | wgpu::BufferUsages::COPY_SRC);
    let writes = |beginning_of_pass_write_index, end_of_pass_write_index| {
        Some(wgpu::ComputePassTimestampWrites {
            query_set: &query_set,
            beginning_of_pass_write_index,
            end_of_pass_write_index,
        })
    };

    let mut last = [0_u64; 2];
    for (step, (change, moves, expected)) in [
        (Some(writes(Some(0), Some(1))), true, [true, true]),
        (None, true, [true, true]),
        (None, false, [false, false]),
        (Some(writes(None, Some(0))), true, [true, false]),
        (Some(writes(Some(1), None)), true, [false, true]),
        (Some(None), true, [false, false]),
    ]
    .into_iter()
    .enumerate()
    {
        if let Some(writes) = change {
            follower(Call::SetWrites(writes));
        }
        if moves {
            *set.spline_mut(spline).unwrap() = line(2.0 + step as f64);
        }
        follower(Call::Update(&set, bend));
        rig.wait();
        rig.submit(|encoder| encoder.resolve_query_set(&query_set, 0..2, &resolved, 0));
        let now: [u64; 2] = bytemuck::pod_read_unaligned(&rig.read(&resolved, 0..16));
        assert_eq!([0, 1].map(|query| now[query] != last[query]), expected, "step {step}: {last:?}, {now:?}");
        assert!(step > 0 || now[0] <= now[1], "the pass ended before it began: {now:?}");
        last = now;
    }
}

#[test]
#[ignore = "needs a GPU adapter: run scripts/test"]
fn a_pool_writes_those_asked_for_whenever_it_records_a_pass() {
    let rig = rig();
    let mut pool = rig.pool(&VertexLayout::default());
    check(&rig, |call| match call {
        Call::SetWrites(writes) => pool.set_timestamp_writes(writes),
        Call::Update(set, _) => _ = rig.update(&mut pool, set),
    });
}

#[test]
#[ignore = "needs a GPU adapter: run scripts/test"]
fn a_bender_writes_those_asked_for_whenever_it_records_a_pass() {
    let rig = rig();
    let (buffer, mut bender) =
        (rig.target(14_400), Bender::new(&rig.device, VertexLayout::default()).unwrap());
    check(&rig, |call| match call {
        Call::SetWrites(writes) => bender.set_timestamp_writes(writes),
        Call::Update(set, bend) => {
            bender.set_target(set, bend, &buffer, 0..14_400).unwrap();
            rig.submit(|encoder| bender.update(set, encoder)).unwrap();
        }
    });
}
