//! Keeping a slice of vertices up to date with a set.

use std::ops::Range;

use crate::bend::Bookmark;
use crate::error::{Error, Result, check_target_holds};
use crate::layout::VertexLayout;
use crate::pipeline::{Task, UnitLength, VertexRange, Writer};
use crate::set::{BendId, BendSet, Follower, Stats};

/// Writes the bends of a set into a slice that you own, with SIMD, and only those that changed.
///
/// Its normals may be up to 5e-4 from unit length, which is quicker than a [`Baker`](crate::Baker)'s.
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
    follower: Follower<Range<usize>>,
    /// Those of the update in progress. Each names its bend by slot, and has the end of its target.
    tasks: Vec<Task<VertexRange<(u32, usize)>>>,
}

impl CpuBender {
    /// A bender that writes vertices in this layout.
    pub fn new(layout: VertexLayout) -> Self {
        Self {
            follower: Follower::new(layout.has_motion()),
            writer: Writer::new(layout, UnitLength::Rough),
            tasks: Vec::new(),
        }
    }

    /// Whether large updates are shared between rayon's threads. They are by default, if the
    /// `rayon` feature is on. The result is the same either way.
    pub fn set_parallel(&mut self, parallel: bool) {
        self.writer.threads.are_allowed = parallel;
    }

    /// Says which bytes of the slice a bend may fill, from their start. Targets must not overlap.
    /// A bend without a target is not written.
    pub fn set_target(&mut self, set: &BendSet, bend: BendId, bytes: Range<usize>) -> Result<()> {
        self.follower.set_target(set, bend, bytes)
    }

    /// Stops writing a bend. Removing it from the set does that too.
    pub fn remove_target(&mut self, bend: BendId) {
        self.follower.remove(bend);
    }

    /// Makes the next update write everything. Call it if the slice has lost what was written.
    pub fn invalidate(&mut self) {
        self.follower.invalidate();
    }

    /// The error that one bend would give an update, by being too large to draw or for its target. An
    /// update writes every bend or none, so when one is refused, this finds the bends at fault.
    pub fn check(&self, set: &BendSet, bend: BendId) -> Result<()> {
        let Some(target) = self.follower.target(bend) else { return Ok(()) };
        self.check_holds(target, set.inputs_of(bend)?.drawable_size()?.1)
    }

    /// Writes the bends that have changed since the last update. `bytes` needs no alignment.
    pub fn update(&mut self, set: &BendSet, bytes: &mut [u8]) -> Result<Stats> {
        self.follower.follow(set)?;
        if self.follower.is_idle(set) {
            return Ok(Stats::default());
        }
        self.follower.catch_up(set, None, drop);
        self.follower.find_changes(set, self.writer.threads)?;
        self.list_tasks(bytes.len())?;
        let samples = self.writer.write(&self.tasks, |(slot, _)| set.inputs(slot), bytes);
        Ok(self.follower.commit(Stats { samples, ..Stats::default() }))
    }

    /// Makes a task of each change, in the order of their targets, if those are all good.
    fn list_tasks(&mut self, slice_len: usize) -> Result<()> {
        let invalid = |Range { start, end }: Range<usize>| Error::InvalidTarget {
            problem: format!(
                "bytes {start}..{end} must lie within the slice's {slice_len}, clear of other targets"
            ),
        };
        self.tasks.clear();
        for change in &self.follower.changes {
            let target = self.follower.target_of(change);
            if target.start > target.end || target.end > slice_len {
                return Err(invalid(target.clone()));
            }
            self.check_holds(target, change.vertices)?;
            self.tasks.push(Task {
                key: VertexRange {
                    bend: (change.bend.0.slot, target.end),
                    first_vertex: 0,
                    write: change.write,
                },
                from: Bookmark::default(),
                copies: change.copies,
                offset: target.start,
                copy_size: change.vertices.checked_div(change.copies).unwrap_or(0) as usize
                    * self.writer.stride(),
            });
        }
        let target = |task: &Task<VertexRange<(u32, usize)>>| task.offset..task.key.bend.1;
        self.tasks.sort_unstable_by_key(|task| (task.offset, target(task).end));
        match self.tasks.windows(2).find(|pair| pair[1].offset < target(&pair[0]).end) {
            Some(pair) => Err(invalid(target(&pair[1]))),
            None => Ok(()),
        }
    }

    fn check_holds(&self, target: &Range<usize>, vertices: u32) -> Result<()> {
        check_target_holds(target.len() as u64, vertices, self.writer.stride() as u32)
    }
}
