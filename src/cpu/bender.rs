//! Keeping a slice of vertices up to date with a set.

use std::ops::Range;

use super::lengths::UnitLength;
use super::threads::{Threads, join};
use super::writer::Writer;
use crate::bend::{BendId, BendSet, Change, Follower, Stats, VertexLayout};
use crate::error::{Error, Result};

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
}

impl CpuBender {
    /// A bender that writes vertices in this layout.
    pub fn new(layout: VertexLayout) -> Self {
        Self { follower: Follower::new(layout.has_motion()), writer: Writer::new(layout, UnitLength::Rough) }
    }

    /// Whether large updates are shared between rayon's threads. They are by default, if the
    /// `rayon` feature is on. The result is the same either way.
    pub fn set_parallel(&mut self, parallel: bool) {
        self.writer.threads = Threads(parallel);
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

    /// Writes the bends that have changed since the last update. `bytes` needs no alignment.
    pub fn update(&mut self, set: &BendSet, bytes: &mut [u8]) -> Result<Stats> {
        self.follower.follow(set)?;
        if self.follower.is_idle(set) {
            return Ok(Stats::default());
        }
        self.follower.sweep(set, |_| {});
        self.follower.find_changes(set)?;
        self.follower.sort_changes(|a, b| (a.start, a.end).cmp(&(b.start, b.end)));
        self.check_targets(bytes.len())?;
        let samples = self.write(set, &self.follower.changes, 0, bytes)?;
        Ok(self.follower.commit(set, Stats { samples, ..Stats::default() }))
    }

    fn check_targets(&self, slice_len: usize) -> Result<()> {
        let mut free_from = 0;
        for change in &self.follower.changes {
            let Range { start, end } = *self.follower.target_of(change);
            if start < free_from || start > end || end > slice_len {
                let problem = format!(
                    "bytes {start}..{end} must lie within the slice's {slice_len}, clear of other targets"
                );
                return Err(Error::InvalidTarget { problem });
            }
            let (needed, available) =
                (u64::from(change.vertices) * self.writer.stride() as u64, (end - start) as u64);
            if needed > available {
                return Err(Error::TargetTooSmall { needed, available });
            }
            free_from = end;
        }
        Ok(())
    }

    /// Writes changes that are sorted by target. `bytes` starts at `offset` in the caller's slice.
    fn write(&self, set: &BendSet, changes: &[Change], offset: usize, bytes: &mut [u8]) -> Result<u64> {
        if changes.len() > 1 && self.writer.threads.0 {
            let vertices = changes.iter().map(|change| change.vertices as usize).sum();
            if self.writer.threads.should_split(vertices) {
                let (first, second) = changes.split_at(changes.len() / 2);
                let middle = self.follower.target_of(&second[0]).start;
                let (head, tail) = bytes.split_at_mut(middle - offset);
                let (a, b) =
                    join(|| self.write(set, first, offset, head), || self.write(set, second, middle, tail));
                return Ok(a? + b?);
            }
        }
        let mut samples = 0;
        for change in changes {
            let view = set.view(change.bend)?;
            let start = self.follower.target_of(change).start - offset;
            let bytes = &mut bytes[start..][..change.vertices as usize * self.writer.stride()];
            samples +=
                self.writer.write(&view, view.placements(), 0..view.mesh.vertex_count(), change.write, bytes);
        }
        Ok(samples)
    }
}
