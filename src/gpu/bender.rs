//! Keeping buffers that the caller owns up to date with a set.

use std::ops::Range;

use super::driver::Driver;
use super::recorder::Recorder;
use crate::error::{Error, Result};
use crate::set::{BendId, BendSet, Stats, Targets};

pub(crate) struct Bender<D: Driver> {
    pub recorder: Recorder<D>,
    pub targets: Targets<D::Buffer>,
}

impl<D: Driver> Bender<D> {
    pub fn new(recorder: Recorder<D>, has_motion: bool) -> Self {
        Self { targets: Targets::new(recorder.stride, has_motion), recorder }
    }

    pub fn set_target(
        &mut self,
        set: &BendSet,
        bend: BendId,
        buffer: &D::Buffer,
        bytes: Range<u64>,
    ) -> Result<()> {
        let size = D::buffer_size(buffer);
        if !bytes.start.is_multiple_of(4) || bytes.start > bytes.end || bytes.end > size {
            let problem =
                format!("bytes {bytes:?} must start at a multiple of 4 and lie within the buffer's {size}");
            return Err(Error::InvalidTarget { problem });
        }
        self.targets.set(set, bend, buffer.clone(), bytes)
    }

    pub fn invalidate(&mut self) {
        self.targets.follower.invalidate();
        self.recorder.invalidate();
    }

    pub fn shrink_to_fit(&mut self) {
        self.targets.follower.shrink_to_fit();
        self.recorder.shrink_to_fit();
    }

    pub fn check(&self, set: &BendSet, bend: BendId) -> Result<()> {
        self.targets.check(set, bend, |inputs, copies| self.recorder.check(inputs, copies))
    }

    pub fn update(&mut self, set: &BendSet, encoder: &mut D::Encoder) -> Result<Stats> {
        let Self { recorder, targets } = self;
        targets.follower.follow(set)?;
        if targets.follower.is_idle(set) {
            return Ok(Stats::default());
        }
        set.changes().meshes_since(targets.follower.seen()).for_each(|mesh| recorder.evict(mesh));
        targets.find_changes(set, recorder.threads, |inputs, copies| recorder.check(inputs, copies))?;
        let follower = &mut targets.follower;
        follower.sort_changes(|a, b| a.buffer.cmp(&b.buffer));
        for change in follower.changes.iter().filter(|change| change.copies > 0) {
            let target = follower.target_of(change);
            recorder.add_change(set, follower, change, &target.buffer, target.bytes.start);
        }
        let recorded = recorder.record(encoder, |slot| set.inputs(slot))?;
        Ok(follower.commit(recorded))
    }
}
