//! Planning, against a driver that does nothing.

use std::ops::Range;

use crate::gpu::{BufferCopy, BufferKind, Dispatch, Driver, Limits, Pool, Recorder};
use crate::{Attribute, Bend, BendSet, Fill, Mesh, MeshData, Node, Result, Spline, VertexLayout};

/// Its buffers are their sizes.
struct IdleDriver;

impl Driver for IdleDriver {
    type Buffer = u64;
    type Mapping = ();
    type Encoder = ();

    fn create_buffer(&self, _: BufferKind, bytes: u64) -> u64 {
        bytes
    }

    fn buffer_size(buffer: &u64) -> u64 {
        *buffer
    }

    fn staging_buffer(&self, bytes: u64) -> u64 {
        bytes
    }

    fn map(&size: &u64, bytes: Range<u64>) -> Result<()> {
        assert!(bytes.start.is_multiple_of(8) && bytes.end <= size);
        Ok(())
    }

    fn write((): &mut (), _: usize, _: &[u8]) {}

    fn release_memory(&mut self) {}

    fn record<'a>(
        &mut self,
        (): &mut (),
        _: &[u64],
        _: impl Iterator<Item = &'a BufferCopy<u64>>,
        dispatches: impl Iterator<Item = Dispatch<'a, u64>>,
    ) {
        dispatches.for_each(drop);
    }
}

#[test]
fn a_steady_frame_allocates_nothing() {
    let limits =
        Limits { binding_bytes: 1 << 16, buffer_bytes: 1 << 17, binding_alignment: 256, workgroups: 50 };
    let layout = VertexLayout::packed(&[Attribute::Position, Attribute::PreviousPosition]).unwrap();
    let mut pool = Pool::new(Recorder::new(IdleDriver, limits, &layout), true, false);
    pool.recorder.threads.are_allowed = false;
    let mut set = BendSet::new();
    let positions = (0..30u8).map(|i| [f32::from(i / 3), f32::from(i % 3), 0.0]).collect();
    let mesh = set.add_mesh(Mesh::new(MeshData::new(positions, vec![0, 1, 4])).unwrap());
    let nodes = [[0.0, 0.0, 0.0], [3.0, 1.0, 0.0], [5.0, 0.0, 2.0]].map(Node::new);
    let splines: Vec<_> = (0..200).map(|_| set.add_spline(Spline::new(nodes).unwrap())).collect();
    for &spline in &splines {
        set.add_bend(mesh, spline, Bend::new(Fill::Fit { count: Some(3) })).unwrap();
    }
    let mut frame = |frame: u32| {
        for &spline in &splines {
            set.spline_mut(spline).unwrap().set_position(1, [3.0, 1.0, f64::from(frame % 5) / 10.0]).unwrap();
        }
        let stats = pool.update(&set, &mut ()).unwrap();
        assert_eq!((stats.vertices, pool.draws().count()), (200 * 90, 200));
        assert!(set.bends().all(|bend| set.bounds(bend).unwrap().is_some()));
        assert!(set.bends().all(|bend| set.loose_bounds(bend).unwrap().is_some()));
    };
    (0..5).for_each(&mut frame);
    assert_eq!(allocation_counter::measure(|| (5..20).for_each(frame)).count_total, 0);
}
