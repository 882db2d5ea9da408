//! The second stage: where each copy of each bend goes, and which samples it will have.

use super::records::{PlacedCopy, Task};
use crate::bend::MeasuredBend;

/// A batch ends once it has this many samples, so that they are still in the processor's first cache
/// when they are used.
const SAMPLES_AT_ONCE: usize = 256;

/// Places the copies of each task, given its bend. It hands them on a batch at a time, using `copies`
/// as its room. A copy with a blended index ends its batch, so that it is free to add samples.
#[inline]
pub(super) fn place<K>(
    tasks: &[&Task<K>],
    bends: &[MeasuredBend],
    copies: &mut Vec<PlacedCopy>,
    mut next_stage: impl FnMut(&mut [PlacedCopy]),
) {
    copies.clear();
    let mut samples = 0;
    for (number, (task, bend)) in tasks.iter().zip(bends).enumerate() {
        let index = bend.mesh.index();
        let (per_copy, is_blended) = (index.sampled_fractions().len(), index.cells.is_some());
        let mut placements = bend.placements_from(task.from);
        for copy in 0..task.copies as usize {
            // A `zip` here is not inlined, and shows in the profile of a frame of many copies.
            let Some(placement) = placements.next() else { break };
            let offset = task.offset + copy * task.copy_size;
            copies.push(PlacedCopy { bend: number, placement, offset, samples: samples..samples + per_copy });
            samples += per_copy;
            if samples >= SAMPLES_AT_ONCE || is_blended {
                next_stage(copies);
                copies.clear();
                samples = 0;
            }
        }
    }
    if !copies.is_empty() {
        next_stage(copies);
    }
}
