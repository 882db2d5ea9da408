//! Deciding which samples the copies of a batch need.

use std::ops::Range;

use super::blend::mark_rough_cells;
use super::queue::{Request, write_samples};
use super::rigid::write_rigid_samples;
use crate::bend::MeasuredBend;
use crate::mesh::{Cells, SpanFractions};
use crate::pipeline::records::{PlacedCopy, Sample};
use crate::simd::LANES;

/// An upright frame's heading is off by f32's rounding over the tangent's level part. Where that part is
/// shorter than this, the heading would not be good to 1e-5, and is left to the reference.
const MIN_LEVEL_IN_F32: f32 = 0.05;

/// Builds the samples of some copies in `room`, and returns them.
///
/// A copy has one for each group of its mesh. If the index is blended, which only the last copy's may
/// be, it has one for each knot, followed by those of the groups in cells that cannot be blended.
pub(crate) fn sample<'a>(
    bends: &[MeasuredBend],
    copies: &mut [PlacedCopy],
    room: &'a mut Vec<Sample>,
) -> &'a [Sample] {
    let Some(last) = copies.len().checked_sub(1) else { return &[] };
    let samples = first_of(room, copies[last].samples.end);
    let requests = copies.iter().map(|copy| {
        let bend = &bends[copy.bend];
        request(bend, copy, bend.mesh.index().sampled_fractions(), 0..copy.samples.len(), copy.samples.start)
    });
    let poses = requests.clone().map(|request| match request.bend.bend.is_rigid() {
        true => Request { padded_fractions: &[0.5; LANES], ..request },
        false => request.without_rigid_overhang(),
    });
    write_samples(poses, samples);
    write_rigid_samples(bends, copies, samples);
    if bends.iter().any(needs_finishing) {
        requests.for_each(|request| finish(&request, samples));
    }

    let (bend, copy) = (&bends[copies[last].bend], &mut copies[last]);
    if let Some(cells) = bend.mesh.index().cells.as_ref().filter(|_| !bend.bend.is_rigid()) {
        copy.samples.end = sample_rough_cells(bend, copy, cells, room);
    }
    &room[..copy.samples.end]
}

/// Adds samples after a copy's knots for the cells that cannot be blended. Returns where they end.
fn sample_rough_cells(
    bend: &MeasuredBend,
    copy: &PlacedCopy,
    cells: &Cells,
    room: &mut Vec<Sample>,
) -> usize {
    let knots = &mut room[copy.samples.clone()];
    mark_rough_cells(bend, &copy.placement, cells, knots);
    let mut count = knots.len();
    for (cell, knot) in knots.iter_mut().enumerate().filter(|(_, knot)| knot.exact != 0) {
        knot.exact = count as u32;
        count += cells.groups(cell).len();
    }
    let (knots, exact) =
        first_of(room, copy.samples.start + count)[copy.samples.start..].split_at_mut(copy.samples.len());
    let requests = knots.iter().enumerate().filter(|(_, knot)| knot.exact != 0).map(|(cell, knot)| {
        request(bend, copy, &bend.mesh.index().groups, cells.groups(cell), knot.exact as usize - knots.len())
    });
    write_samples(requests.clone().map(Request::without_rigid_overhang), exact);
    if needs_finishing(bend) {
        requests.for_each(|request| finish(&request, exact));
    }
    copy.samples.start + count
}

#[inline(always)]
fn request<'a>(
    bend: &'a MeasuredBend,
    copy: &'a PlacedCopy,
    fractions: &'a SpanFractions,
    range: Range<usize>,
    first_sample: usize,
) -> Request<'a> {
    Request { bend, placement: &copy.placement, padded_fractions: fractions.padded(range), first_sample }
}

fn needs_finishing(MeasuredBend { bend, mesh, wants_distances, .. }: &MeasuredBend) -> bool {
    bend.upright || *wants_distances || mesh.index().rigid_beyond.is_some()
}

/// Redoes the steep samples of an upright bend, adds those of a rigid overhang, and fills in distances.
#[inline(always)]
fn finish(request: &Request, samples: &mut [Sample]) {
    let Request { bend, placement, first_sample, .. } = *request;
    let samples = &mut samples[first_sample..];
    if bend.bend.upright && !bend.bend.is_rigid() {
        let least_stretch = MIN_LEVEL_IN_F32 * placement.stretch as f32;
        for (sample, &fraction) in samples.iter_mut().zip(request.fractions()) {
            if sample.stretch <= least_stretch {
                *sample = request.plain_sample(fraction);
            }
        }
    }
    request.write_rigid_overhang(samples);
    if bend.wants_distances {
        for (sample, &fraction) in samples.iter_mut().zip(request.fractions()) {
            sample.distance = placement.distance_in(bend.mesh, fraction) as f32;
        }
    }
}

/// The first `count` samples of `room`, which only ever grows, so that nothing is cleared in vain.
fn first_of(room: &mut Vec<Sample>, count: usize) -> &mut [Sample] {
    if room.len() < count {
        room.resize(count, Sample::default());
    }
    &mut room[..count]
}
