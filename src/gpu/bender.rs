//! Keeping buffers that the caller owns up to date with a set.

use std::ops::Range;

use super::driver::Driver;
use super::recorder::{Recorder, VertexWork};
use crate::bend::BendInputs;
use crate::error::{Error, Result, check_target_holds};
use crate::set::{BendId, BendSet, Follower, Stats};

#[derive(PartialEq)]
pub(crate) struct Target<B> {
    pub buffer: B,
    pub bytes: Range<u64>,
}

pub(crate) struct Bender<D: Driver> {
    pub recorder: Recorder<D>,
    follower: Follower<Target<D::Buffer>>,
}

impl<D: Driver> Bender<D> {
    pub fn new(recorder: Recorder<D>, has_motion: bool) -> Self {
        Self { recorder, follower: Follower::new(has_motion) }
    }

    pub fn set_target(&mut self, set: &BendSet, bend: BendId, target: Target<D::Buffer>) -> Result<()> {
        let (Range { start, end }, size) = (target.bytes.clone(), D::buffer_size(&target.buffer));
        if !start.is_multiple_of(4) || start > end || end > size {
            let problem = format!(
                "bytes {start}..{end} must start at a multiple of 4 and lie within the buffer's {size}"
            );
            return Err(Error::InvalidTarget { problem });
        }
        self.follower.set_target(set, bend, target)
    }

    pub fn remove_target(&mut self, bend: BendId) {
        self.follower.remove(bend);
    }

    pub fn invalidate(&mut self) {
        self.follower.invalidate();
        self.recorder.invalidate();
    }

    pub fn check(&self, set: &BendSet, bend: BendId) -> Result<()> {
        let Some(target) = self.follower.target(bend) else { return Ok(()) };
        let inputs = set.inputs_of(bend)?;
        self.check_size(inputs, inputs.drawable_size()?, target)
    }

    #[inline]
    fn check_size(
        &self,
        bend: BendInputs,
        (copies, vertices): (u32, u32),
        target: &Target<D::Buffer>,
    ) -> Result<()> {
        check_target_holds(target.bytes.end - target.bytes.start, vertices, self.recorder.stride)?;
        self.recorder.check(bend, copies)
    }

    pub fn update(&mut self, set: &BendSet, encoder: &mut D::Encoder) -> Result<Stats> {
        self.follower.follow(set)?;
        if self.follower.is_idle(set) {
            return Ok(Stats::default());
        }
        set.changes().meshes_since(self.follower.seen()).for_each(|mesh| self.recorder.evict(mesh));
        self.follower.catch_up(set, None, drop);
        self.follower.find_changes(set, self.recorder.threads)?;
        for change in self.follower.grown() {
            let (inputs, target) = (set.inputs(change.bend.0.slot), self.follower.target_of(change));
            self.check_size(inputs, (change.copies, change.vertices), target)?;
        }
        self.follower.sort_changes(|a, b| a.buffer.cmp(&b.buffer));
        for change in self.follower.changes.iter().filter(|change| change.copies > 0) {
            let (inputs, target) = (set.inputs(change.bend.0.slot), self.follower.target_of(change));
            self.recorder.add_vertices(VertexWork::whole(inputs, change), &target.buffer, target.bytes.start);
        }
        let recorded = self.recorder.record(encoder, |slot| set.inputs(slot))?;
        Ok(self.follower.commit(recorded))
    }
}
