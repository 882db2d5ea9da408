//! What has changed in a set since one of its followers last wrote it.

use std::ops::AddAssign;

use glam::DVec3;
use slotmap::{DefaultKey, SecondaryMap};

use super::set::{Handle, Revisions};
use super::tiling::Role;
use super::{BendId, BendSet, UvAxis};
use crate::error::{Error, Result};

/// What one update did.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// Bends written.
    pub bends: u64,
    /// Vertices written.
    pub vertices: u64,
    /// Curve samples built.
    pub samples: u64,
    /// Bytes of samples and jobs uploaded.
    pub sample_bytes: u64,
    /// Bytes of source meshes uploaded.
    pub mesh_bytes: u64,
    /// Buffer copies recorded.
    pub buffer_copies: u64,
    /// Dispatches recorded, all in one compute pass.
    pub dispatches: u64,
}

impl AddAssign for Stats {
    fn add_assign(&mut self, more: Self) {
        let Self { bends, vertices, samples, sample_bytes, mesh_bytes, buffer_copies, dispatches } = more;
        self.bends += bends;
        self.vertices += vertices;
        self.samples += samples;
        self.sample_bytes += sample_bytes;
        self.mesh_bytes += mesh_bytes;
        self.buffer_copies += buffer_copies;
        self.dispatches += dispatches;
    }
}

/// How much of a bend's output to write.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Write {
    /// Everything, with no motion: what was there is not this bend's last frame.
    Fresh,
    /// What bending changes. The old positions become the previous ones.
    Moved,
    /// Only the previous positions, of a bend that has stopped moving.
    Settled,
}

/// A bend that needs writing.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Change {
    pub bend: BendId,
    pub write: Write,
    pub revisions: Revisions,
    pub copies: u32,
    pub vertices: u32,
    /// Of the whole tiling. When this changes every tile jumps, even in a bend that keeps its copies.
    tiles: u64,
    pub origin: DVec3,
    /// The texture coordinate that follows distance.
    pub uv: Option<UvAxis>,
}

#[derive(Debug)]
struct Entry<T> {
    target: T,
    /// The last change written to the target.
    written: Option<Change>,
}

/// The bends that a follower writes, each with a target of type `T`.
#[derive(Debug)]
pub(crate) struct Follower<T> {
    entries: SecondaryMap<DefaultKey, Entry<T>>,
    has_motion: bool,
    set: Option<u32>,
    /// The revision of the set at which nothing is left to write.
    idle_at: Option<u64>,
    /// The set's last removal that `entries` reflects.
    swept_at: u64,
    /// Filled by [`Self::find_changes`].
    pub changes: Vec<Change>,
}

impl<T> Follower<T> {
    pub fn new(has_motion: bool) -> Self {
        Self {
            entries: SecondaryMap::new(),
            has_motion,
            set: None,
            idle_at: None,
            swept_at: 0,
            changes: Vec::new(),
        }
    }

    /// Starts following `set`, or checks that it is the one followed.
    pub fn follow(&mut self, set: &BendSet) -> Result<()> {
        if *self.set.get_or_insert(set.id()) == set.id() { Ok(()) } else { Err(Error::WrongSet) }
    }

    pub fn is_idle(&self, set: &BendSet) -> bool {
        self.idle_at == Some(set.revision())
    }

    #[inline]
    pub fn target(&self, bend: BendId) -> Option<&T> {
        self.entries.get(bend.0.key).filter(|_| self.set == Some(bend.0.set)).map(|entry| &entry.target)
    }

    /// Gives a live bend a target, which is then written afresh.
    pub fn insert(&mut self, bend: BendId, target: T) {
        self.entries.insert(bend.0.key, Entry { target, written: None });
        self.idle_at = None;
    }

    /// [`insert`](Self::insert) for a user's target: checked, and no change if it is the same.
    pub fn set_target(&mut self, set: &BendSet, bend: BendId, target: T) -> Result<()>
    where
        T: PartialEq,
    {
        set.bend(bend)?;
        self.follow(set)?;
        if self.target(bend) != Some(&target) {
            self.insert(bend, target);
        }
        Ok(())
    }

    pub fn remove(&mut self, bend: BendId) {
        if self.target(bend).is_some() {
            self.entries.remove(bend.0.key);
        }
    }

    /// Forgets what was written, so that everything is written afresh.
    pub fn invalidate(&mut self) {
        self.entries.values_mut().for_each(|entry| entry.written = None);
        self.idle_at = None;
    }

    /// Drops the bends that have left the set, and hands over their targets. Returns whether the
    /// set has lost any bend or mesh since the last call.
    pub fn sweep(&mut self, set: &BendSet, mut release: impl FnMut(&mut T)) -> bool {
        let has_lost = std::mem::replace(&mut self.swept_at, set.last_removal()) != set.last_removal();
        if has_lost {
            self.entries.retain(|key, entry| {
                let is_live = set.bend(BendId(Handle { set: set.id(), key })).is_ok();
                if !is_live {
                    release(&mut entry.target);
                }
                is_live
            });
        }
        has_lost
    }

    /// Lists in `changes` the bends that need writing. Call [`sweep`](Self::sweep) first.
    pub fn find_changes(&mut self, set: &BendSet) -> Result<()> {
        self.changes.clear();
        for (key, entry) in &self.entries {
            let bend = BendId(Handle { set: set.id(), key });
            let revisions = set.revisions(bend)?;
            if let Some(written) = entry.written.filter(|written| written.revisions == revisions) {
                if self.has_motion && written.write == Write::Moved {
                    self.changes.push(Change { write: Write::Settled, ..written });
                }
                continue;
            }
            let (copies, vertices) = set.drawable_size(bend)?;
            let settings = set.bend(bend)?;
            let (origin, uv) =
                (settings.origin.map_or(DVec3::ZERO, DVec3::from), settings.uv.map(|uv| uv.axis));
            let is_part = settings.role != Role::default();
            let tiles = if is_part { set.view(bend)?.placements().all_tiles() } else { 0 };
            let continues = |old: Change| {
                (old.revisions.mesh, old.copies, old.tiles, old.origin, old.uv)
                    == (revisions.mesh, copies, tiles, origin, uv)
            };
            let write = if entry.written.is_some_and(continues) { Write::Moved } else { Write::Fresh };
            self.changes.push(Change { bend, write, revisions, copies, vertices, tiles, origin, uv });
        }
        Ok(())
    }

    /// Notes that `changes` have been written, and adds their count to `stats`.
    pub fn commit(&mut self, set: &BendSet, mut stats: Stats) -> Stats {
        stats.bends = self.changes.len() as u64;
        let mut must_settle = false;
        for change in &self.changes {
            self.entries[change.bend.0.key].written = Some(*change);
            must_settle |= self.has_motion && change.write == Write::Moved;
            stats.vertices += u64::from(change.vertices);
        }
        self.idle_at = (!must_settle).then_some(set.revision());
        stats
    }

    /// Sorts `changes` by something about their targets.
    pub fn sort_changes(&mut self, compare: impl Fn(&T, &T) -> std::cmp::Ordering) {
        let target = |change: &Change| &self.entries[change.bend.0.key].target;
        self.changes.sort_unstable_by(|a, b| compare(target(a), target(b)));
    }

    /// The target of one of `changes`.
    #[inline]
    pub fn target_of(&self, change: &Change) -> &T {
        &self.entries[change.bend.0.key].target
    }
}

#[cfg(any(feature = "wgpu-29", feature = "wgpu-30", feature = "wgpu-31"))]
impl<T> Follower<T> {
    /// Gives every bend of the set that has no target the default one. Call [`sweep`](Self::sweep) first.
    pub fn adopt_all(&mut self, set: &BendSet)
    where
        T: Default,
    {
        if self.entries.len() != set.bends().len() {
            for bend in set.bends() {
                if self.target(bend).is_none() {
                    self.insert(bend, T::default());
                }
            }
        }
    }

    /// Lets `retarget` replace the target of each of `changes` that is written afresh.
    pub fn retarget(&mut self, mut retarget: impl FnMut(&Change, &mut T)) {
        for change in self.changes.iter().filter(|change| change.write == Write::Fresh) {
            retarget(change, &mut self.entries[change.bend.0.key].target);
        }
    }

    /// The last change written for a bend, and its target.
    pub fn written(&self, bend: BendId) -> Option<(&Change, &T)> {
        Some((self.entries.get(bend.0.key)?.written.as_ref()?, self.target(bend)?))
    }

    /// [`written`](Self::written) for every bend.
    pub fn all_written(&self) -> impl Iterator<Item = (&Change, &T)> {
        self.entries.values().filter_map(|entry| Some((entry.written.as_ref()?, &entry.target)))
    }
}
