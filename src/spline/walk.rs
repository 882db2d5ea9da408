//! Finding poses quickly, for callers that move along a spline in order.

use std::ops::Range;

use arrayvec::ArrayVec;
use fearless_simd::{f64x8, prelude::*};
use glam::DVec3;

use super::inverse::MAX_STEPS;
use super::reach::{Frames, Places, Poses, Reach};
use super::table::Stop;
use super::track::Track;
use crate::lanes::LANES;

/// Sets of eight lanes that go through the stages together.
const BATCH: usize = 8;

/// Numbered distances, and what is to become of their poses.
pub(crate) trait Route {
    fn distance(&self, number: usize) -> f64;

    /// Eight from `first` on, the same to the bit as [`distance`](Self::distance) gives.
    fn distances<S: Simd>(&self, simd: S, first: usize) -> f64x8<S>;

    /// Takes eight poses from `first` on. Some of the last may be wrong, and are then given again.
    fn take<S: Simd>(&mut self, first: usize, poses: &Poses<S>);

    /// Called for a distance that needs [`Track::pose`].
    fn take_plain(&mut self, number: usize);
}

/// Up to [`BATCH`] sets of eight distances, each of which starts inside a piece.
struct Batch<'a, S: Simd> {
    /// In the order visited.
    stops: ArrayVec<&'a Stop, BATCH>,
    /// For each set: the number of its first distance, its index in `stops`, and its distances on
    /// the first lap.
    sets: ArrayVec<(usize, usize, f64x8<S>), BATCH>,
}

impl<'a> Track<'a> {
    /// Gives a route the poses at some of its distances, with centres relative to `origin`.
    #[inline(always)]
    pub fn walk<S: Simd>(&self, simd: S, route: &mut impl Route, mut numbers: Range<usize>, origin: DVec3) {
        let mut stop = 0;
        while !numbers.is_empty() {
            let mut batch = Batch { stops: ArrayVec::new(), sets: ArrayVec::new() };
            self.fill(simd, &mut batch, route, &mut numbers, &mut stop);
            if batch.sets.is_empty() {
                route.take_plain(numbers.start);
                numbers.start += 1;
            } else {
                self.pose_batch(&batch, route, origin);
            }
        }
    }

    /// Takes from the front of `numbers` until the batch is full or a distance needs the plain code.
    #[inline(always)]
    fn fill<S: Simd>(
        &self,
        simd: S,
        batch: &mut Batch<'a, S>,
        route: &impl Route,
        numbers: &mut Range<usize>,
        stop: &mut usize,
    ) {
        while numbers.start < numbers.end && !batch.sets.is_full() {
            let distance = route.distance(numbers.start);
            let laps = self.laps_before(distance);
            let Some(inside) = self.seek(stop, distance - laps) else { return };
            loop {
                let distances = route.distances(simd, numbers.start) - laps;
                let is_inside = distances.simd_ge(inside.start) & distances.simd_lt(inside.end);
                let count = is_inside.to_bitmask().trailing_ones() as usize;
                if count > 0 {
                    batch.sets.push((numbers.start, batch.stops.len(), distances));
                }
                numbers.start += count;
                if count < LANES || numbers.start >= numbers.end || batch.sets.is_full() {
                    break;
                }
            }
            batch.stops.push(&self.table.stops[*stop]);
        }
    }

    /// A pose is one long chain of dependent operations, so it comes in stages. Taking a whole batch
    /// through each stage in turn lets the processor overlap them.
    #[inline(always)]
    fn pose_batch<S: Simd>(&self, batch: &Batch<'a, S>, route: &mut impl Route, origin: DVec3) {
        let mut reaches: ArrayVec<Reach, BATCH> = ArrayVec::new();
        for stop in &batch.stops {
            reaches.push(Reach::new(*self, stop, origin));
        }
        let mut sets: ArrayVec<(usize, &Reach, Places<S>), BATCH> = ArrayVec::new();
        for &(first, stop, distances) in &batch.sets {
            sets.push((first, &reaches[stop], reaches[stop].places(distances)));
        }
        for _ in 0..MAX_STEPS {
            let mut are_found = true;
            for (_, reach, places) in &mut sets {
                are_found &= places.search.step(reach.piece);
            }
            if are_found {
                break;
            }
        }
        let mut frames: ArrayVec<Frames<S>, BATCH> = ArrayVec::new();
        for (_, reach, places) in &sets {
            frames.push(reach.carry(places));
        }
        for ((_, reach, places), frames) in sets.iter().zip(&mut frames) {
            reach.roll(places, frames);
        }
        for ((first, reach, places), frames) in sets.iter().zip(&frames) {
            route.take(*first, &reach.poses(places, frames));
        }
    }

    /// Moves `stop` to a distance on the first lap, without searching if it is the same or the next.
    /// Gives the distances there that a [`Reach`] can do, if this is one of them.
    #[inline(always)]
    fn seek(&self, stop: &mut usize, distance: f64) -> Option<Range<f64>> {
        let holds = |stop: &Stop| (stop.start..stop.end).contains(&distance);
        if self.stops.get(*stop + 1).is_some_and(holds) {
            *stop += 1;
        } else if !holds(self.stops.get(*stop)?) {
            *stop = self.stop_at(distance);
        }
        let Stop { mut start, mut end, curve, piece, .. } = self.stops[*stop];
        let curve = &self.curves[curve as usize];
        let (margin, is_open) = (self.node_margin(curve), !self.options.closed);
        if !(is_open && *stop == 0) {
            start = start.max(curve.distance[0] + margin);
        }
        end = if is_open && *stop + 1 == self.stops.len() {
            end.next_up()
        } else {
            end.min(curve.distance[1] - margin)
        };
        let is_smooth = !curve.pieces.get(piece as usize)?.is_cusp;
        (is_smooth && (start..end).contains(&distance)).then_some(start..end)
    }
}
