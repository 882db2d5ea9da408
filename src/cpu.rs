//! Keeping a slice of vertices up to date with a set.

use std::ops::Range;

use crate::bend::Bookmark;
use crate::error::{Error, Result};
use crate::layout::VertexLayout;
use crate::pipeline::{Task, UnitLength, VertexRange, Write, Writer};
use crate::set::{BendId, BendSet, Stats, Target, Targets};

/// Writes the bends of a set into a slice that you own, with SIMD, and only those that changed.
///
/// Its normals and tangents may be up to 5e-4 from unit length, which is quicker than a [`Baker`](crate::Baker)'s.
///
/// ```
/// # use splinebend::*;
/// # let mut set = BendSet::new();
/// # let mesh = set.add_mesh(Mesh::new(MeshData::new(vec![[0.0; 3], [1.0, 0.0, 0.0]], vec![]))?);
/// # let spline = set.add_spline(Spline::new([Node::new([0.0; 3]), Node::new([0.0, 0.0, 2.0])])?);
/// let bend = set.add_bend(mesh, spline, Bend::default())?;
/// let mut bytes = vec![0; 24 * set.vertex_count(bend)? as usize];
/// let mut bender = CpuBender::new(VertexLayout::default());
/// bender.set_target(&set, bend, 0..bytes.len())?;
///
/// assert_eq!(bender.update(&set, &mut bytes)?.vertices, 2);
/// assert_eq!(bender.update(&set, &mut bytes)?.vertices, 0);
/// # Ok::<(), Error>(())
/// ```
#[derive(Debug)]
pub struct CpuBender {
    writer: Writer,
    /// All are in the one slice.
    targets: Targets<()>,
    /// Those of the update in progress. Each names its bend by slot.
    tasks: Vec<Task<VertexRange<u32>>>,
    /// The length of the last update's slice.
    slice_len: usize,
}

impl CpuBender {
    /// Returns a bender that writes vertices in this layout. It has no targets yet, and follows the first set that
    /// it is given.
    pub fn new(layout: VertexLayout) -> Self {
        Self {
            targets: Targets::new(layout.stride(), layout.has_motion()),
            writer: Writer::new(layout, UnitLength::Rough),
            tasks: Vec::new(),
            slice_len: 0,
        }
    }

    /// Sets whether large updates are shared between rayon's threads. They are by default, if the `rayon` feature
    /// is on. The result is the same either way.
    pub fn set_parallel(&mut self, parallel: bool) {
        self.writer.threads.are_allowed = parallel;
    }

    /// Sets whether an update leaves out a bend that it would refuse, and writes the others. By default it writes
    /// every bend or none. The bytes of one that is [`skipped`](Self::skipped) are left as they were.
    pub fn set_skip_bad_bends(&mut self, skip: bool) {
        self.targets.follower.set_skip_bad_bends(skip);
    }

    /// The bends that are [left out](Self::set_skip_bad_bends) as of the last update, and why. Each is tried
    /// again whenever anything changes, and returns with no motion.
    pub fn skipped(&self) -> impl ExactSizeIterator<Item = (BendId, &Error)> {
        self.targets.follower.skipped()
    }

    /// Says which bytes of the slice a bend may fill, from their start. It needs the layout's stride times its
    /// [vertex count](BendSet::vertex_count). A bend without a target is not written. The range is not checked
    /// until an [update](Self::update).
    ///
    /// # Errors
    ///
    /// - [`Error::StaleHandle`] if the bend was removed or belongs to another set.
    /// - [`Error::WrongSet`] if this bender already follows another set.
    pub fn set_target(&mut self, set: &BendSet, bend: BendId, bytes: Range<usize>) -> Result<()> {
        self.targets.set(set, bend, (), bytes.start as u64..bytes.end as u64)
    }

    /// Stops writing a bend. Removing it from the set does that too.
    pub fn remove_target(&mut self, bend: BendId) {
        self.targets.remove(bend);
    }

    /// Makes the next update write everything that is not paused. Call it if the slice has lost what was written.
    pub fn invalidate(&mut self) {
        self.targets.follower.invalidate();
    }

    /// Checks one bend as an update would. When an update is refused, this finds the bends at fault, unless their
    /// targets only lie past the slice. A bend that is paused or has no target passes.
    ///
    /// # Errors
    ///
    /// - [`Error::TargetTooSmall`] if the bend's vertices do not fit its target.
    /// - [`Error::InvalidTarget`] if the target runs backwards, or overlaps one that another bend has been written
    ///   to.
    /// - [`Error::InvalidLayout`] if the bend's UVs do not fit the layout's format for them.
    /// - [`Error::TooLarge`] if the bend has more than `i32::MAX` vertices.
    /// - [`Error::StaleHandle`] if the bend has a target, but is not in this set.
    pub fn check(&self, set: &BendSet, bend: BendId) -> Result<()> {
        self.targets.check(set, bend, |inputs, _| inputs.check_layout(self.writer.layout()))
    }

    /// Writes the bends that have changed since the last update into their targets in `bytes`, and returns how much
    /// it wrote. `bytes` needs no alignment, and must still hold what earlier updates wrote.
    ///
    /// # Errors
    ///
    /// Nothing is written after any of these. All but the first can be [skipped](Self::set_skip_bad_bends).
    ///
    /// - [`Error::WrongSet`] if this bender already follows another set.
    /// - [`Error::InvalidTarget`] if a target runs backwards, overlaps another, or lies past the end of `bytes`.
    /// - [`Error::TargetTooSmall`], [`Error::InvalidLayout`] or [`Error::TooLarge`] if a bend fails its
    ///   [`check`](Self::check).
    pub fn update(&mut self, set: &BendSet, bytes: &mut [u8]) -> Result<Stats> {
        self.targets.follower.follow(set)?;
        if std::mem::replace(&mut self.slice_len, bytes.len()) != bytes.len() {
            self.targets.follower.retry_skipped();
        }
        if self.targets.follower.is_idle(set) {
            return Ok(Stats::default());
        }
        let writer = &self.writer;
        self.targets.find_changes(set, writer.threads, |inputs, _| inputs.check_layout(writer.layout()))?;
        self.list_tasks()?;
        let samples = self.writer.write(&self.tasks, |slot| set.inputs(slot), bytes);
        Ok(self.targets.follower.commit(Stats { samples, ..Stats::default() }))
    }

    /// Makes a task of each change whose target lies within the slice, in the order of their targets.
    fn list_tasks(&mut self) -> Result<()> {
        let (follower, slice_len) = (&mut self.targets.follower, self.slice_len as u64);
        let mut are_all_inside = true;
        self.tasks.clear();
        for change in &follower.changes {
            let bytes = &follower.target_of(change).bytes;
            if bytes.end > slice_len {
                are_all_inside = false;
                continue;
            }
            // Settling takes nothing from the bend, which may have changed while it was paused.
            let copies = if change.write == Write::Settled { 1 } else { change.copies };
            let Some(vertices) = change.vertices.checked_div(copies).filter(|&vertices| vertices > 0) else {
                continue;
            };
            self.tasks.push(Task {
                key: VertexRange {
                    bend: change.bend.0.slot,
                    first_vertex: 0,
                    write: change.write,
                    origin_shift: follower.origin_shift(change),
                },
                from: Bookmark::default(),
                copies,
                offset: bytes.start as usize,
                copy_size: vertices as usize * self.writer.stride(),
            });
        }
        self.tasks.sort_unstable_by_key(|task| task.offset);
        if are_all_inside {
            return Ok(());
        }
        follower.check_targets(|Target { bytes, .. }| {
            let problem = || format!("bytes {bytes:?} must lie within the slice's {slice_len}");
            if bytes.end <= slice_len { Ok(()) } else { Err(Error::InvalidTarget { problem: problem() }) }
        })
    }
}
