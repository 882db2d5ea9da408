//! What one follower of a set has written, and what it has yet to write.

use glam::DVec3;

use super::lists::entry;
use super::slots::BendId;
use super::stats::Stats;
use super::store::BendSet;
use crate::bend::{Role, UvAxis};
use crate::error::{Error, Result};
use crate::pipeline::{Threads, Write};

/// Reading the set's changes may take this many steps for each target, before a follower turns to
/// looking at its own targets. A spline that has moved takes two: one for itself, and one for its bend.
const STEPS_PER_TARGET: usize = 4;

/// A bend that needs writing.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Change {
    pub bend: BendId,
    pub write: Write,
    /// The latest of the bend's, its spline's and its mesh's.
    revision: u64,
    /// The slot and the revision of its mesh.
    pub mesh: (u32, u64),
    pub copies: u32,
    /// If so, all the rest stays the same while only its spline changes.
    has_fixed_copies: bool,
    /// If so, the number of its samples depends on the spline.
    is_blended: bool,
    pub vertices: u32,
    /// Of the whole tiling. When this changes every tile jumps, even in a bend that keeps its copies.
    tiles: u64,
    pub origin: DVec3,
    /// The texture coordinate that follows distance.
    uv: Option<UvAxis>,
}

impl Change {
    /// Whether it may have more vertices or samples than its target was last checked for.
    #[inline]
    fn may_have_grown(&self) -> bool {
        self.write == Write::Fresh || (self.write == Write::Moved && self.is_blended)
    }

    /// Whether its vertices are the same ones as before, so that their motion has a meaning.
    fn continues(&self, old: &Self) -> bool {
        let identity = |change: &Self| (change.mesh, change.copies, change.tiles, change.origin, change.uv);
        identity(self) == identity(old)
    }
}

#[derive(Debug)]
struct Entry<T> {
    bend: BendId,
    target: T,
    /// The last change written to the target.
    written: Option<Change>,
}

/// What a follower knows of one of the set's slots.
#[derive(Clone, Copy, Debug, Default)]
struct Slot {
    /// An index into [`Follower::entries`].
    entry: Option<u32>,
    is_pending: bool,
}

/// The bends that a follower writes, each with a target of type `T`.
///
/// An update calls [`catch_up`](Self::catch_up), then [`find_changes`](Self::find_changes), writes them,
/// and calls [`commit`](Self::commit). If it stops short of that, the same bends are found again.
#[derive(Debug)]
pub(crate) struct Follower<T> {
    entries: Vec<Entry<T>>,
    slots: Vec<Slot>,
    /// The slots of the bends that may need writing.
    pending: Vec<u32>,
    has_motion: bool,
    set: Option<u32>,
    /// The revision of the set that `pending` reflects.
    seen: u64,
    /// The slots of the splines that must be measured before their bends are written.
    splines: Vec<u32>,
    pub changes: Vec<Change>,
    /// Whether any of those [may have grown](Change::may_have_grown). In most frames none has.
    may_have_grown: bool,
}

impl<T> Follower<T> {
    pub fn new(has_motion: bool) -> Self {
        Self {
            entries: Vec::new(),
            slots: Vec::new(),
            pending: Vec::new(),
            has_motion,
            set: None,
            seen: 0,
            splines: Vec::new(),
            changes: Vec::new(),
            may_have_grown: false,
        }
    }

    /// Starts following `set`, or checks that it is the one followed.
    pub fn follow(&mut self, set: &BendSet) -> Result<()> {
        if *self.set.get_or_insert(set.id()) == set.id() { Ok(()) } else { Err(Error::WrongSet) }
    }

    pub fn is_idle(&self, set: &BendSet) -> bool {
        self.seen == set.changes().revision() && self.pending.is_empty()
    }

    /// Gives a bend a target, which is then written afresh unless it is the one that the bend has.
    pub fn set_target(&mut self, set: &BendSet, bend: BendId, target: T) -> Result<()>
    where
        T: PartialEq,
    {
        set.bend(bend)?;
        self.follow(set)?;
        if self.target(bend) != Some(&target) {
            self.take(bend.0.slot);
            self.insert(bend, target);
        }
        Ok(())
    }

    pub fn remove(&mut self, bend: BendId) {
        if self.target(bend).is_some() {
            self.take(bend.0.slot);
        }
    }

    /// Forgets what was written, so that everything is written afresh.
    pub fn invalidate(&mut self) {
        for index in 0..self.entries.len() {
            self.entries[index].written = None;
            self.mark_pending(self.entries[index].bend.0.slot);
        }
    }

    /// Takes in the set's changes. The bends that have left it hand their targets to `release`. Given
    /// `adopt`, each new one gets a target from that.
    pub fn catch_up(&mut self, set: &BendSet, adopt: Option<fn() -> T>, mut release: impl FnMut(T)) {
        let (changes, first_new) = (set.changes(), self.pending.len());
        let steps = if adopt.is_some() { usize::MAX } else { STEPS_PER_TARGET * self.entries.len() };
        let mut visit = |follower: &mut Self, slot: u32| {
            let (now, known) = (set.bend_in_slot(slot), follower.entry(slot).map(|entry| entry.bend));
            if now != known {
                follower.take(slot).map(&mut release);
                if let (Some(bend), Some(adopt)) = (now, adopt) {
                    follower.insert(bend, adopt());
                }
            } else if now.is_some() {
                follower.mark_pending(slot);
            }
        };
        if !changes.visit_bends_since(self.seen, steps, |slot| visit(self, slot)) {
            // From the last, since taking an entry moves the last one into its place.
            for index in (0..self.entries.len()).rev() {
                visit(self, self.entries[index].bend.0.slot);
            }
        }
        // Oldest first is usually the order in memory, and that of the targets.
        self.pending[first_new..].reverse();
        self.seen = changes.revision();
    }

    /// Lists in `changes` the bends that need writing.
    pub fn find_changes(&mut self, set: &BendSet, threads: Threads) -> Result<()> {
        let (mut changes, mut splines) =
            (std::mem::take(&mut self.changes), std::mem::take(&mut self.splines));
        let slots = self.pending.iter().filter(|&&slot| self.slots[slot as usize].entry.is_some());
        splines.clear();
        splines.extend(slots.filter_map(|&slot| set.spline_to_measure(slot)));
        set.measure_splines(&mut splines, threads);
        changes.clear();
        let mut may_have_grown = false;
        let found = self.pending.iter().filter_map(|&slot| self.entry(slot)).try_for_each(|entry| {
            if let Some(change) = self.change_of(set, entry)? {
                may_have_grown |= change.may_have_grown();
                changes.push(change);
            }
            Ok(())
        });
        (self.changes, self.splines, self.may_have_grown) = (changes, splines, may_have_grown);
        found
    }

    #[inline]
    fn change_of(
        &self,
        set: &BendSet,
        &Entry { bend, ref written, .. }: &Entry<T>,
    ) -> Result<Option<Change>> {
        let (slot, changes) = (bend.0.slot, set.changes());
        let revision = changes.latest_revision(slot);
        if let Some(written) = written {
            if written.revision == revision {
                let must_settle = self.has_motion && written.write == Write::Moved;
                return Ok(must_settle.then_some(Change { write: Write::Settled, ..*written }));
            }
            if written.has_fixed_copies && changes.settings_revision(slot) <= written.revision {
                return Ok(Some(Change { write: Write::Moved, revision, ..*written }));
            }
        }
        let (inputs, mesh) = (set.inputs(slot), changes.uses(slot).mesh);
        let (copies, vertices) = inputs.drawable_size()?;
        let mut change = Change {
            bend,
            write: Write::Fresh,
            revision,
            mesh: (mesh, changes.mesh_revision(mesh)),
            copies,
            has_fixed_copies: inputs.bend.fixed_copies().is_some(),
            is_blended: inputs.mesh.index().cells.is_some(),
            vertices,
            tiles: if inputs.bend.role == Role::default() {
                0
            } else {
                inputs.measured().placements().all_tiles()
            },
            origin: inputs.origin(),
            uv: inputs.bend.uv.map(|uv| uv.axis),
        };
        if written.as_ref().is_some_and(|old| change.continues(old)) {
            change.write = Write::Moved;
        }
        Ok(Some(change))
    }

    /// Notes that `changes` have been written, and adds their count to `stats`.
    pub fn commit(&mut self, mut stats: Stats) -> Stats {
        for slot in self.pending.drain(..) {
            self.slots[slot as usize].is_pending = false;
        }
        stats.bends = self.changes.len() as u64;
        for number in 0..self.changes.len() {
            let change = self.changes[number];
            let index = self.index_of(&change);
            self.entries[index].written = Some(change);
            stats.vertices += u64::from(change.vertices);
            if self.has_motion && change.write == Write::Moved {
                self.mark_pending(change.bend.0.slot);
            }
        }
        stats
    }

    #[inline]
    pub fn target(&self, bend: BendId) -> Option<&T> {
        self.entry(bend.0.slot).filter(|entry| entry.bend == bend).map(|entry| &entry.target)
    }

    /// The target of one of `changes`.
    #[inline]
    pub fn target_of(&self, change: &Change) -> &T {
        &self.entries[self.index_of(change)].target
    }

    #[inline]
    fn index_of(&self, change: &Change) -> usize {
        self.slots[change.bend.0.slot as usize].entry.expect("a change is of a bend with a target") as usize
    }

    #[inline]
    fn entry(&self, slot: u32) -> Option<&Entry<T>> {
        Some(&self.entries[self.slots.get(slot as usize)?.entry? as usize])
    }

    /// Adds an entry in a slot that has none.
    fn insert(&mut self, bend: BendId, target: T) {
        entry(&mut self.slots, bend.0.slot, Slot::default).entry = Some(self.entries.len() as u32);
        self.entries.push(Entry { bend, target, written: None });
        self.mark_pending(bend.0.slot);
    }

    /// Removes a slot's entry, if it has one, and returns its target.
    fn take(&mut self, slot: u32) -> Option<T> {
        let index = self.slots.get_mut(slot as usize)?.entry.take()?;
        let taken = self.entries.swap_remove(index as usize);
        if let Some(moved) = self.entries.get(index as usize) {
            self.slots[moved.bend.0.slot as usize].entry = Some(index);
        }
        Some(taken.target)
    }

    #[inline]
    fn mark_pending(&mut self, slot: u32) {
        if !std::mem::replace(&mut self.slots[slot as usize].is_pending, true) {
            self.pending.push(slot);
        }
    }
}

#[cfg(any(feature = "wgpu-29", feature = "wgpu-30", feature = "wgpu-31"))]
impl<T> Follower<T> {
    /// The revision of the set at the last [`catch_up`](Self::catch_up).
    pub fn seen(&self) -> u64 {
        self.seen
    }

    /// Those of `changes` that may have more vertices or samples than their targets were checked for.
    pub fn grown(&self) -> impl Iterator<Item = &Change> {
        let changes = if self.may_have_grown { &self.changes[..] } else { &[] };
        changes.iter().filter(|change| change.may_have_grown())
    }

    /// Sorts `changes` by something about their targets.
    pub fn sort_changes(&mut self, compare: impl Fn(&T, &T) -> std::cmp::Ordering) {
        let mut changes = std::mem::take(&mut self.changes);
        changes.sort_unstable_by(|a, b| compare(self.target_of(a), self.target_of(b)));
        self.changes = changes;
    }

    /// Lets `retarget` replace the target of each of `changes` that is written afresh.
    pub fn retarget(&mut self, mut retarget: impl FnMut(&Change, &mut T)) {
        if !self.may_have_grown {
            return;
        }
        for change in self.changes.iter().filter(|change| change.write == Write::Fresh) {
            let index = self.index_of(change);
            retarget(change, &mut self.entries[index].target);
        }
    }

    /// The last change written for a bend, and its target.
    pub fn written(&self, bend: BendId) -> Option<(&Change, &T)> {
        Some((self.entry(bend.0.slot)?.written.as_ref()?, self.target(bend)?))
    }

    /// [`written`](Self::written) for every bend, in the set's order.
    pub fn all_written(&self) -> impl Iterator<Item = (&Change, &T)> {
        let entries = (0..self.slots.len() as u32).filter_map(|slot| self.entry(slot));
        entries.filter_map(|entry| Some((entry.written.as_ref()?, &entry.target)))
    }
}
