//! Fill modes: where each copy of a mesh goes.

use super::tiling::Part;
use super::{Bend, Fill};
use crate::spline::{Side, Table};

/// Forgives a tile that is a hair too long for its last copy to fit.
const REPEAT_SLACK: f64 = 1e-4;
/// Keeps the stretch of an absurdly thin mesh finite in f32.
const MAX_STRETCH: f64 = 1e15;
/// Variants are counted one place at a time, which with more places than this would seem to hang.
const MAX_VARIANT_PLACES: u64 = 1 << 26;

/// The distances that one copy's span covers.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Placement {
    pub from: f64,
    pub to: f64,
    /// The distance that stands for `to` at the very end of the span. After one lap of a closed
    /// spline this is the lap's start, so that rounding cannot open the seam.
    pub seam: f64,
    /// Distance per unit of the mesh's X. Zero means that vectors are only rotated.
    pub stretch: f64,
    /// Its number among the interval's places, counting those that other variants or chunks fill.
    pub place: u64,
}

impl Placement {
    /// The distance of a place along the span. Exact at 0 and 1, so that copies meet.
    #[inline(always)]
    pub fn distance(&self, share: f64) -> f64 {
        if share == 1.0 { self.seam } else { self.unwrapped_distance(share) }
    }

    /// [`distance`](Self::distance), but rising to the very end.
    #[inline(always)]
    pub fn unwrapped_distance(&self, share: f64) -> f64 {
        self.from + (self.to - self.from) * share
    }

    /// At a node, a copy takes the curve that it lies on.
    pub fn side(&self, share: f64) -> Side {
        if share == 1.0 && self.to > self.from { Side::Before } else { Side::After }
    }
}

/// The copies of one bend, in order.
#[derive(Clone, Debug)]
pub(crate) struct Placements<'a> {
    bend: &'a Bend,
    table: &'a Table,
    mesh_length: f64,
    interval: Interval,
    /// The next place, counted within `interval` and over all intervals.
    index: u64,
    place: u64,
    /// The next curve to become the interval.
    curve: usize,
}

#[derive(Clone, Copy, Debug, Default)]
struct Interval {
    whole: [f64; 2],
    /// What the caps leave for the tiles.
    inner: [f64; 2],
    tiles: u64,
    /// The tiles, or the one place of a cap.
    places: u64,
}

impl<'a> Placements<'a> {
    #[inline]
    pub fn new(bend: &'a Bend, table: &'a Table, mesh_length: f64) -> Self {
        let mut placements =
            Self { bend, table, mesh_length, interval: Interval::default(), index: 0, place: 0, curve: 0 };
        if !bend.per_curve {
            let start = bend.start.unwrap_or(0.0);
            let whole = if table.options.closed { start + table.length } else { table.length.max(start) };
            placements.interval = placements.interval([start, bend.end.unwrap_or(whole)]);
            placements.curve = table.curves.len();
        }
        placements.skip_places(bend.role.places[0]);
        placements
    }

    /// How many copies remain; `u64::MAX` if too many to count.
    #[inline]
    pub fn remaining(&self) -> u64 {
        let (role, later) = (&self.bend.role, self.curve..self.table.curves.len());
        let places = later
            .map(|curve| self.curve_interval(curve).places)
            .fold(self.interval.places - self.index, u64::saturating_add);
        let places = places.min(role.places[1].saturating_sub(self.place));
        match places {
            _ if role.takes_all() => places,
            MAX_VARIANT_PLACES.. => u64::MAX,
            _ => (self.place..self.place + places).filter(|&place| role.takes(place, self.bend.seed)).count()
                as u64,
        }
    }

    /// How many tiles the whole interval has, whichever bends fill them.
    pub fn all_tiles(&self) -> u64 {
        if !self.bend.per_curve {
            return self.interval.tiles;
        }
        (0..self.table.curves.len())
            .map(|curve| self.curve_interval(curve).tiles)
            .fold(0, u64::saturating_add)
    }

    /// Passes over `count` copies.
    #[inline]
    pub fn advance(&mut self, count: u64) {
        if self.bend.role.takes_all() {
            self.skip_places(count);
        } else {
            self.take(count as usize).for_each(drop);
        }
    }

    #[inline]
    fn skip_places(&mut self, mut count: u64) {
        self.place = self.place.saturating_add(count);
        while count >= self.interval.places - self.index && self.curve < self.table.curves.len() {
            count -= self.interval.places - self.index;
            (self.interval, self.index) = (self.curve_interval(self.curve), 0);
            self.curve += 1;
        }
        self.index += count.min(self.interval.places - self.index);
    }

    fn curve_interval(&self, curve: usize) -> Interval {
        let curve = &self.table.curves[curve];
        if curve.length() > 0.0 { self.interval(curve.distance) } else { Interval::default() }
    }

    #[inline]
    fn tile_length(&self) -> f64 {
        self.bend.role.tile_length.unwrap_or(self.mesh_length)
    }

    #[inline]
    fn interval(&self, whole @ [start, end]: [f64; 2]) -> Interval {
        let [first, last] = self.bend.role.caps;
        // Caps that do not fit shrink until they meet.
        let is_all_caps = first + last > 0.0 && first + last >= end - start;
        let inner = if is_all_caps {
            [start + (end - start) * first / (first + last); 2]
        } else {
            [start + first, end - last]
        };
        let room = inner[1] - inner[0];
        let tiles = match self.bend.fill {
            Fill::Stretch | Fill::Once => 1,
            Fill::Fit { count: Some(count) } => count,
            _ if is_all_caps => 0,
            Fill::Repeat { gap } => ((room + gap) / (self.tile_length() + gap) + REPEAT_SLACK) as u64,
            Fill::Fit { count: None } => ((room / self.tile_length()).round() as u64).max(1),
        };
        Interval {
            whole,
            inner,
            tiles,
            places: if matches!(self.bend.role.part, Part::Variant(_)) { tiles } else { 1 },
        }
    }

    /// Where a tile starts and ends, before any slide.
    #[inline]
    fn tile(&self, tile: u64) -> [f64; 2] {
        let Interval { inner: [start, end], tiles, .. } = self.interval;
        let length = self.tile_length();
        match self.bend.fill {
            Fill::Stretch if length == 0.0 => [start, start],
            Fill::Stretch => [start, end],
            Fill::Once => [start, start + unit(length)],
            Fill::Repeat { gap } => {
                [tile, tile + 1].map(|lengths| start + lengths as f64 * length + tile as f64 * gap)
            }
            Fill::Fit { .. } => [tile, tile + 1].map(|edge| {
                if edge == tiles { end } else { start + (end - start) * (edge as f64 / tiles as f64) }
            }),
        }
    }

    /// Where a tile has slid to, and how far the interval's start has moved with it.
    fn slid_tile(&self, tile: u64) -> ([f64; 2], f64) {
        let Interval { inner: [start, end], tiles, .. } = self.interval;
        let pitch = match self.bend.fill {
            Fill::Repeat { gap } => self.tile_length() + gap,
            _ => (end - start) / tiles as f64,
        };
        let (tile, shift) = if pitch == 0.0 {
            (tile, 0.0)
        } else if self.is_lap(end - start) {
            (tile, self.bend.slide.rem_euclid(self.table.length))
        } else {
            // Whole steps change a tile's place, so that no tile overhangs by more than half.
            let steps = (self.bend.slide / pitch).round();
            ((tile + steps.rem_euclid(tiles as f64) as u64) % tiles, self.bend.slide - steps * pitch)
        };
        (self.tile(tile).map(|edge| edge + shift), shift)
    }

    #[inline]
    fn place(&self) -> Placement {
        let Interval { whole, inner, tiles, .. } = self.interval;
        let ([from, to], shift) = match self.bend.role.part {
            Part::Variant(_) if self.bend.slide == 0.0 => (self.tile(self.index), 0.0),
            Part::Variant(_) => self.slid_tile(self.index),
            Part::StartCap => ([whole[0], inner[0]], 0.0),
            Part::EndCap => {
                let from = tiles.checked_sub(1).map_or(inner[0], |last| self.tile(last)[1]);
                (if from == inner[1] { [from, whole[1]] } else { [from, from + (whole[1] - inner[1])] }, 0.0)
            }
        };
        let start = whole[0] + shift;
        let seam = if self.is_lap(to - start) { start } else { to };
        let stretch =
            if self.table.options.compat.is_some() { 0.0 } else { stretch(to - from, self.mesh_length) };
        Placement { from, to, seam, stretch, place: self.place }
    }

    #[inline]
    fn is_lap(&self, length: f64) -> bool {
        self.table.options.closed && (length - self.table.length).abs() < 1.5e-7 * self.table.length
    }
}

impl Iterator for Placements<'_> {
    type Item = Placement;

    #[inline]
    fn next(&mut self) -> Option<Placement> {
        while self.index < self.interval.places && self.place < self.bend.role.places[1] {
            let placement = self.bend.role.takes(self.place, self.bend.seed).then(|| self.place());
            self.skip_places(1);
            if placement.is_some() {
                return placement;
            }
        }
        None
    }
}

/// A span of no length counts as one unit long, as it does in the sample index.
#[inline]
pub(super) fn unit(mesh_length: f64) -> f64 {
    if mesh_length > 0.0 { mesh_length } else { 1.0 }
}

#[inline]
pub(super) fn stretch(length: f64, mesh_length: f64) -> f64 {
    (length / unit(mesh_length)).min(MAX_STRETCH)
}
