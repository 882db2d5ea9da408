//! Packing a pool into as few buffers as may be: to shrink it, or to keep it to one of each kind.

use std::collections::HashMap;

use super::driver::{BufferCopy, Driver};
use super::pool::Pool;
use crate::error::{Result, check_size};
use crate::pipeline::Write;
use crate::set::{BendSet, Change};

const FEWER_BENDS: &str = "use fewer or lighter bends, several pools, or a pool with several buffers";

/// The vertices and the indices that some bends take together.
#[derive(Default)]
struct Totals {
    vertices: u64,
    indices: u64,
    /// For each mesh, the most indices that one of its bends draws. They share those.
    indices_by_mesh: HashMap<(u32, u64), u64>,
}

impl Totals {
    /// Adds a bend that draws this many indices, unless that would pass the capacities.
    fn add(&mut self, bend: &Change, indices: u64, [most_vertices, most_indices]: [u64; 2]) -> Result<()> {
        let shared = self.indices_by_mesh.entry(bend.mesh).or_default();
        let totals =
            (self.vertices + u64::from(bend.vertices), self.indices + indices.saturating_sub(*shared));
        check_size("the vertices in the pool's one buffer", totals.0, most_vertices, FEWER_BENDS)?;
        check_size("the indices in the pool's one buffer", totals.1, most_indices, FEWER_BENDS)?;
        (self.vertices, self.indices) = totals;
        *shared = indices.max(*shared);
        Ok(())
    }
}

impl<D: Driver> Pool<D> {
    /// Refuses the changes that one buffer of each kind has no room for. The largest go first, since it is
    /// those that a runaway simulation makes.
    pub(super) fn check_totals(&mut self, set: &BendSet) -> Result<()> {
        let indices_of = |change: &Change| {
            set.inputs(change.bend.0.slot).mesh.data().drawn_index_count() * u64::from(change.copies)
        };
        let (capacities, fresh) = (self.capacities(), || self.follower.fresh_changes());
        let most_vertices =
            self.vertices.allocated + fresh().map(|change| u64::from(change.vertices)).sum::<u64>();
        let most_indices = self.indices.pages.allocated + fresh().map(indices_of).sum::<u64>();
        if most_vertices <= capacities[0] && most_indices <= capacities[1] {
            return Ok(());
        }

        let (mut fresh, kept): (Vec<_>, Vec<_>) =
            self.follower.all_after_changes().into_iter().partition(|change| change.write == Write::Fresh);
        let mut totals = Totals::default();
        for bend in &kept {
            let per_copy = self.indices.per_copy(bend.mesh).unwrap_or(0);
            totals.add(bend, u64::from(per_copy) * u64::from(bend.copies), capacities)?;
        }
        fresh.sort_by_key(|change| u64::from(change.vertices) + indices_of(change));
        self.follower.changes.retain(|change| change.write != Write::Fresh);
        for change in fresh {
            match totals.add(&change, indices_of(&change), capacities) {
                Ok(()) => self.follower.changes.push(change),
                Err(error) => self.follower.refuse(change.bend, error)?,
            }
        }
        Ok(())
    }

    /// Moves every bend into new pages, with no gaps. Its vertices are copied there on the GPU, so paused
    /// bends and motion vectors survive. `with_spare` gives the size to make from the size needed.
    pub(super) fn repack_vertices(&mut self, with_spare: impl Fn(u64) -> u64) {
        let bends = self.follower.all_after_changes().into_iter().filter(|bend| bend.vertices > 0);
        let mut bends: Vec<_> = bends.map(|bend| (bend, self.follower.target_of(&bend).clone())).collect();
        // Neighbours stay neighbours, and then share a copy.
        bends.sort_unstable_by_key(|(_, room)| (room.page, room.range.start));
        self.follower.targets_mut().for_each(|room| *room = Default::default());

        let (old_pages, stride) = (self.vertices.take(), u64::from(self.recorder.stride));
        let mut left = with_spare(bends.iter().map(|(bend, _)| u64::from(bend.vertices)).sum());
        for (bend, old_room) in bends {
            let room = self.vertices.allocate_tightly(bend.vertices, left);
            left -= u64::from(bend.vertices);
            if bend.write != Write::Fresh {
                self.vertices.create_buffers(&self.recorder.driver);
                let start = stride * u64::from(old_room.range.start);
                self.recorder.add_move(BufferCopy {
                    source: old_pages.buffer(old_room.page).clone(),
                    bytes: start..start + stride * u64::from(bend.vertices),
                    destination: self.vertices.buffer(room.page).clone(),
                    offset: stride * u64::from(room.range.start),
                });
            }
            *self.follower.target_mut(bend.bend) = room;
        }
    }

    /// The same for indices, which are written again.
    pub(super) fn repack_indices(&mut self, with_spare: impl Fn(u64) -> u64) {
        let bends = self.follower.all_after_changes();
        self.indices.repack(bends.iter().map(|bend| (bend.mesh, bend.copies)), with_spare);
    }
}
