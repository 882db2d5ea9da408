//! Targets in memory that the caller owns, and keeping any two from sharing a byte.
//!
//! A target is checked when it is first to be written, and not when it is set. So two bends can trade
//! places between updates, and one can take over from a bend that has just left the set.

use std::collections::BTreeMap;
use std::ops::Range;

use super::follower::Follower;
use super::slots::BendId;
use super::store::BendSet;
use crate::bend::BendInputs;
use crate::error::{Error, Result};
use crate::pipeline::Threads;

/// Some bytes of a buffer of type `B`.
#[derive(Debug, PartialEq)]
pub(crate) struct Target<B> {
    bend: BendId,
    pub buffer: B,
    pub bytes: Range<u64>,
}

impl<B> Target<B> {
    fn check_holds(&self, vertices: u32, stride: u32) -> Result<()> {
        let available = self.bytes.end.checked_sub(self.bytes.start).ok_or_else(|| Error::InvalidTarget {
            problem: format!("bytes {:?} end before they start; swap the two", self.bytes),
        })?;
        let needed = u64::from(vertices) * u64::from(stride);
        if needed <= available { Ok(()) } else { Err(Error::TargetTooSmall { needed, available }) }
    }
}

/// The targets that have been written to, none of which overlap: the end and the bend of each, by its start.
#[derive(Debug)]
struct Claims<B>(BTreeMap<(B, u64), (u64, BendId)>);

impl<B: Clone + Ord> Claims<B> {
    /// `is_gone` tells of a bend that has left the set, though it is still listed here.
    fn check(
        &self,
        Target { bend, buffer, bytes }: &Target<B>,
        is_gone: impl Fn(BendId) -> bool,
    ) -> Result<()> {
        let before_end = self.0.range((buffer.clone(), 0)..(buffer.clone(), bytes.end)).rev();
        let mut overlapping = before_end.take_while(|(_, (end, _))| *end > bytes.start && !bytes.is_empty());
        match overlapping.find(|(_, (_, other))| other != bend && !is_gone(*other)) {
            None => Ok(()),
            Some(((_, start), (end, _))) => Err(Error::InvalidTarget {
                problem: format!(
                    "bytes {bytes:?} overlap another bend's {start}..{end}; give each bend its own"
                ),
            }),
        }
    }

    fn claim(&mut self, target: &Target<B>) {
        if !target.bytes.is_empty() {
            self.0.insert((target.buffer.clone(), target.bytes.start), (target.bytes.end, target.bend));
        }
    }

    fn release(&mut self, Target { bend, buffer, bytes }: Target<B>) {
        let key = (buffer, bytes.start);
        if self.0.get(&key) == Some(&(bytes.end, bend)) {
            self.0.remove(&key);
        }
    }
}

/// A follower whose targets the caller gives.
#[derive(Debug)]
pub(crate) struct Targets<B> {
    pub follower: Follower<Target<B>>,
    claims: Claims<B>,
    stride: u32,
}

impl<B: Clone + Ord> Targets<B> {
    pub fn new(stride: u32, has_motion: bool) -> Self {
        Self { follower: Follower::new(has_motion), claims: Claims(BTreeMap::new()), stride }
    }

    pub fn set(&mut self, set: &BendSet, bend: BendId, buffer: B, bytes: Range<u64>) -> Result<()> {
        if let Some(displaced) = self.follower.set_target(set, bend, Target { bend, buffer, bytes })? {
            self.claims.release(displaced);
        }
        Ok(())
    }

    pub fn remove(&mut self, bend: BendId) {
        if let Some(target) = self.follower.remove(bend) {
            self.claims.release(target);
        }
    }

    /// The error that one bend would give an update. `check` is given its inputs and its number of copies.
    pub fn check(
        &self,
        set: &BendSet,
        bend: BendId,
        check: impl Fn(BendInputs, u32) -> Result<()>,
    ) -> Result<()> {
        let Some(target) = self.follower.target(bend) else { return Ok(()) };
        if set.is_paused(bend)? {
            return Ok(());
        }
        let inputs = set.inputs_of(bend)?;
        let (copies, vertices) = inputs.drawable_size()?;
        target.check_holds(vertices, self.stride)?;
        self.claims.check(target, |other| set.bend(other).is_err())?;
        check(inputs, copies)
    }

    /// Catches up with the set, and has the follower list its changes. Each passes [`check`](Self::check).
    pub fn find_changes(
        &mut self,
        set: &BendSet,
        threads: Threads,
        check: impl Fn(BendInputs, u32) -> Result<()>,
    ) -> Result<()> {
        let Self { follower, claims, stride } = self;
        follower.catch_up(set, None, |target| claims.release(target));
        follower.find_changes(set, threads, |change, target| {
            target.check_holds(change.vertices, *stride)?;
            claims.check(target, |_| false)?;
            check(set.inputs(change.bend.0.slot), change.copies)?;
            claims.claim(target);
            Ok(())
        })
    }
}
