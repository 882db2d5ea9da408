//! What one follower of a set has written, and what it has yet to write.

use glam::Vec3;

use super::change::Change;
use super::lists::entry;
use super::slots::BendId;
use super::stats::Stats;
use super::store::BendSet;
use crate::error::{Error, Result};
use crate::pipeline::{Threads, Write};

/// Reading the set's changes may take this many steps for each target, before a follower turns to
/// looking at its own targets. A spline that has moved takes two: one for itself, and one for its bend.
const STEPS_PER_TARGET: usize = 4;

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
    /// Whether any of those is written afresh. In most frames none is.
    has_fresh_changes: bool,
    skips_bad_bends: bool,
    /// The bends that the last update left out.
    skipped: Vec<(BendId, Error)>,
    /// Something outside the set may have made room for those.
    must_retry: bool,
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
            has_fresh_changes: false,
            skips_bad_bends: false,
            skipped: Vec::new(),
            must_retry: false,
        }
    }

    /// Starts following `set`, or checks that it is the one followed.
    pub fn follow(&mut self, set: &BendSet) -> Result<()> {
        if *self.set.get_or_insert(set.id()) == set.id() { Ok(()) } else { Err(Error::WrongSet) }
    }

    pub fn is_idle(&self, set: &BendSet) -> bool {
        self.seen == set.changes().revision() && self.pending.is_empty() && !self.must_retry
    }

    /// Gives a bend a target, which is then written afresh unless it is the one that the bend has. Returns
    /// the target that it displaces.
    pub fn set_target(&mut self, set: &BendSet, bend: BendId, target: T) -> Result<Option<T>>
    where
        T: PartialEq,
    {
        set.bend(bend)?;
        self.follow(set)?;
        if self.target(bend) == Some(&target) {
            return Ok(None);
        }
        let displaced = self.take(bend.0.slot);
        self.insert(bend, target);
        Ok(displaced)
    }

    /// Takes a bend's target away.
    pub fn remove(&mut self, bend: BendId) -> Option<T> {
        self.target(bend)?;
        self.retry_skipped();
        self.take(bend.0.slot)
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
        // Any change may have made room for those that were left out.
        while let Some((bend, _)) = self.skipped.pop() {
            self.mark_pending(bend.0.slot);
        }
        self.must_retry = false;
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

    /// Lists in `changes` the bends that need writing. `check` may refuse any that is new or may have grown.
    /// It sees them all even after one is refused, so that it can find each overlap of targets.
    pub fn find_changes(
        &mut self,
        set: &BendSet,
        threads: Threads,
        mut check: impl FnMut(&Change, &T) -> Result<()>,
    ) -> Result<()> {
        self.measure_ahead(set, threads);
        self.changes.clear();
        self.has_fresh_changes = false;
        let mut outcome = Ok(());
        for number in 0..self.pending.len() {
            let Some(index) = self.slots[self.pending[number] as usize].entry else { continue };
            let Entry { bend, ref target, ref written } = self.entries[index as usize];
            match Change::after(written.as_ref(), set, bend, self.has_motion) {
                Ok(None) => {}
                Ok(Some(change)) if !change.may_have_grown() => self.changes.push(change),
                Ok(Some(change)) => match check(&change, target) {
                    Ok(()) => {
                        self.has_fresh_changes |= change.write == Write::Fresh;
                        self.changes.push(change);
                    }
                    Err(error) => outcome = outcome.and(self.refuse(bend, error)),
                },
                Err(error) => outcome = outcome.and(self.refuse(bend, error)),
            }
        }
        outcome
    }

    /// [Refuses](Self::refuse) those of `changes` whose targets fail a check.
    pub fn check_targets(&mut self, check: impl Fn(&T) -> Result<()>) -> Result<()> {
        let (mut changes, mut outcome) = (std::mem::take(&mut self.changes), Ok(()));
        changes.retain(|change| {
            let Err(error) = check(self.target_of(change)) else { return true };
            outcome = outcome.clone().and(self.refuse(change.bend, error));
            false
        });
        self.changes = changes;
        outcome
    }

    /// Measures together the splines that must keep their tables.
    fn measure_ahead(&mut self, set: &BendSet, threads: Threads) {
        let slots = self.pending.iter().filter(|&&slot| self.slots[slot as usize].entry.is_some());
        let splines = slots.filter_map(|&slot| {
            set.spline_to_measure(slot).filter(|_| !set.changes().playback(slot).is_paused)
        });
        self.splines.clear();
        self.splines.extend(splines);
        set.measure_splines(&mut self.splines, threads);
    }

    /// Fails with the error, or else skips a bend that has a target and is not among `changes`.
    pub fn refuse(&mut self, bend: BendId, error: Error) -> Result<()> {
        if !self.skips_bad_bends {
            return Err(error);
        }
        let index = self.index_of(bend);
        self.entries[index].written = None;
        self.skipped.push((bend, error));
        Ok(())
    }

    pub fn set_skip_bad_bends(&mut self, skip: bool) {
        if std::mem::replace(&mut self.skips_bad_bends, skip) != skip {
            self.retry_skipped();
        }
    }

    pub fn skipped(&self) -> impl ExactSizeIterator<Item = (BendId, &Error)> {
        self.skipped.iter().map(|(bend, error)| (*bend, error))
    }

    /// Has the next update try them again, even if the set has not changed.
    pub fn retry_skipped(&mut self) {
        self.must_retry = !self.skipped.is_empty();
    }

    /// What to add to the last positions of one of `changes`, to make them relative to its origin.
    #[inline]
    pub fn origin_shift(&self, change: &Change) -> Vec3 {
        let written = || self.entries[self.index_of(change.bend)].written;
        let old = if change.write == Write::MovedOrigin { written() } else { None };
        old.map_or(Vec3::ZERO, |old| (old.origin - change.origin).as_vec3())
    }

    /// Notes that `changes` have been written, and adds their count to `stats`.
    pub fn commit(&mut self, mut stats: Stats) -> Stats {
        for slot in self.pending.drain(..) {
            self.slots[slot as usize].is_pending = false;
        }
        stats.bends = self.changes.len() as u64;
        for number in 0..self.changes.len() {
            let change = self.changes[number];
            let index = self.index_of(change.bend);
            self.entries[index].written = Some(change);
            stats.vertices += u64::from(change.vertices);
            if self.has_motion && change.write.shows_motion() {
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
        &self.entries[self.index_of(change.bend)].target
    }

    #[inline]
    fn index_of(&self, bend: BendId) -> usize {
        self.slots[bend.0.slot as usize].entry.expect("only a bend with a target is written") as usize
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

    /// Those of `changes` that are written afresh.
    pub fn fresh_changes(&self) -> impl Iterator<Item = &Change> {
        let changes = if self.has_fresh_changes { &self.changes[..] } else { &[] };
        changes.iter().filter(|change| change.write == Write::Fresh)
    }

    /// Lets go of the memory that only a larger update needed.
    pub fn shrink_to_fit(&mut self) {
        self.entries.shrink_to_fit();
        self.pending.shrink_to_fit();
        (self.splines, self.changes) = Default::default();
    }

    /// Sorts `changes` by something about their targets.
    pub fn sort_changes(&mut self, compare: impl Fn(&T, &T) -> std::cmp::Ordering) {
        let mut changes = std::mem::take(&mut self.changes);
        changes.sort_unstable_by(|a, b| compare(self.target_of(a), self.target_of(b)));
        self.changes = changes;
    }

    /// The target of a bend that has one.
    pub fn target_mut(&mut self, bend: BendId) -> &mut T {
        let index = self.index_of(bend);
        &mut self.entries[index].target
    }

    /// Every bend that will have been written once `changes` are, as it will be then. One that is not among
    /// those is given as [`Write::Settled`].
    pub fn all_after_changes(&self) -> Vec<Change> {
        let mut all: Vec<Option<Change>> = self.entries.iter().map(|entry| entry.written).collect();
        all.iter_mut().flatten().for_each(|change| change.write = Write::Settled);
        self.changes.iter().for_each(|change| all[self.index_of(change.bend)] = Some(*change));
        all.into_iter().flatten().collect()
    }

    /// Every bend's target.
    pub fn targets_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.entries.iter_mut().map(|entry| &mut entry.target)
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
