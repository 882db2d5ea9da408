//! Keeping buffers that the caller owns up to date with a set.

use std::ops::Range;

use super::driver::Driver;
use super::recorder::{Part, Recorder};
use crate::bend::{BendId, BendSet, Follower, Stats};
use crate::error::{Error, Result};

#[derive(PartialEq)]
pub(crate) struct Target<B> {
    pub buffer: B,
    pub bytes: Range<u64>,
}

impl<B> Target<B> {
    fn check_holds(&self, vertices: u32, stride: u32) -> Result<()> {
        let (needed, available) =
            (u64::from(vertices) * u64::from(stride), self.bytes.end - self.bytes.start);
        if needed <= available { Ok(()) } else { Err(Error::TargetTooSmall { needed, available }) }
    }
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
        target.check_holds(set.drawable_size(bend)?.1, self.recorder.stride)?;
        self.recorder.check_samples_fit(set, bend)
    }

    pub fn update(&mut self, set: &BendSet, encoder: &mut D::Encoder) -> Result<Stats> {
        let follower = &mut self.follower;
        follower.follow(set)?;
        if follower.is_idle(set) {
            return Ok(Stats::default());
        }
        follower.sweep(set, |_| {});
        follower.find_changes(set)?;
        for change in &follower.changes {
            follower.target_of(change).check_holds(change.vertices, self.recorder.stride)?;
        }
        follower.sort_changes(|a, b| a.buffer.cmp(&b.buffer));
        let recorded = self.recorder.record(set, encoder, |recorder| {
            follower.changes.iter().filter(|change| change.copies > 0).try_for_each(|change| {
                let target = follower.target_of(change);
                recorder.add_vertices(set, Part::whole(set, change)?, &target.buffer, target.bytes.start)
            })
        })?;
        Ok(follower.commit(set, recorded))
    }
}
