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

impl Track<'_> {
    /// Gives a route the poses at some of its distances, with centres relative to `origin`.
    ///
    /// A pose is one long chain of dependent operations, so it comes in stages. Taking a batch
    /// through each stage in turn lets the processor overlap them.
    #[inline(always)]
    pub fn walk<S: Simd>(&self, simd: S, route: &mut impl Route, numbers: Range<usize>, origin: DVec3) {
        let (mut next, mut stop, twist_rate) = (numbers.start, 0, self.options.twist / self.length);
        while next < numbers.end {
            // The stops to visit; and for each set of lanes its first number, visit and distances.
            let mut visits: ArrayVec<&Stop, BATCH> = ArrayVec::new();
            let mut lanes: ArrayVec<(usize, usize, f64x8<S>), BATCH> = ArrayVec::new();
            while next < numbers.end && !lanes.is_full() {
                let distance = route.distance(next);
                let laps = self.laps_before(distance);
                let Some(inside) = self.seek(&mut stop, distance - laps) else { break };
                loop {
                    let distances = route.distances(simd, next) - laps;
                    let is_inside = distances.simd_ge(inside.start) & distances.simd_lt(inside.end);
                    let count = is_inside.to_bitmask().trailing_ones() as usize;
                    if count > 0 {
                        lanes.push((next, visits.len(), distances));
                    }
                    next += count;
                    if count < LANES || next >= numbers.end || lanes.is_full() {
                        break;
                    }
                }
                visits.push(&self.stops[stop]);
            }
            if lanes.is_empty() {
                route.take_plain(next);
                next += 1;
            }

            let mut reaches: ArrayVec<Reach, BATCH> = ArrayVec::new();
            for stop in &visits {
                reaches.push(Reach::new(*self, stop, origin, twist_rate));
            }
            let mut batch: ArrayVec<(usize, &Reach, Places<S>), BATCH> = ArrayVec::new();
            for &(first, visit, distances) in &lanes {
                batch.push((first, &reaches[visit], reaches[visit].places(distances)));
            }
            for _ in 0..MAX_STEPS {
                let mut are_found = true;
                for (_, reach, places) in &mut batch {
                    are_found &= places.search.step(reach.piece);
                }
                if are_found {
                    break;
                }
            }
            let mut frames: ArrayVec<Frames<S>, BATCH> = ArrayVec::new();
            for (_, reach, places) in &batch {
                frames.push(reach.carry(places));
            }
            for ((_, reach, places), frames) in batch.iter().zip(&mut frames) {
                reach.roll(places, frames);
            }
            for ((first, reach, places), frames) in batch.iter().zip(&frames) {
                route.take(*first, &reach.poses(places, frames));
            }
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
            start = greater(start, curve.distance[0] + margin);
        }
        end = if is_open && *stop + 1 == self.stops.len() {
            f64::from_bits(end.to_bits() + 1)
        } else {
            lesser(end, curve.distance[1] - margin)
        };
        let is_smooth = !curve.pieces.get(piece as usize)?.is_cusp;
        (is_smooth && (start..end).contains(&distance)).then_some(start..end)
    }
}

/// `f64::min`, without its three instructions' care for NaN.
#[inline(always)]
pub(super) fn lesser(a: f64, b: f64) -> f64 {
    if a < b { a } else { b }
}

#[inline(always)]
fn greater(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}
