//! Fill modes: where each copy of a mesh goes.

use std::hash::{DefaultHasher, Hash, Hasher};

use super::options::{Bend, Fill};
use super::place::{Anchors, Place};
use super::placement::{Placement, stretch};
use super::role::TileKind;
use crate::error::Result;
use crate::mesh::{Mesh, span_unit};
use crate::spline::MeasuredSpline;

/// Forgives a tile that is a hair too long for its last copy to fit.
const REPEAT_SLACK: f64 = 1e-4;
/// Variants are counted one tile at a time, which with more tiles than this would seem to hang.
const MAX_VARIANT_TILES: u64 = 1 << 26;

/// The copies of one bend, in order.
#[derive(Clone)]
pub(crate) struct Placements<'a> {
    bend: &'a Bend,
    mesh: &'a Mesh,
    spline: MeasuredSpline<'a>,
    interval: Interval,
    next: Bookmark,
}

/// How far some [`Placements`] have gone, so that others can go on from there. The default is the start.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Bookmark {
    /// The next tile, counted over all intervals, and within its own.
    tile_index: u64,
    in_interval: u64,
    /// The next curve to become the interval.
    curve: usize,
}

/// A bookmark that spares a chunk from counting the tiles of all the curves before it. It holds only while
/// the spline and the settings have the same fingerprint.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Shortcut {
    bookmark: Bookmark,
    fingerprint: u64,
}

#[derive(Clone, Copy, Debug, Default)]
struct Interval {
    whole: [f64; 2],
    /// What the caps leave for the tiles; or the anchors of the first and the last placed copy.
    inner: [f64; 2],
    tiles: u64,
    /// The tiles that the bend chooses from: all of them, or just one if it is a cap.
    candidates: u64,
}

impl<'a> Placements<'a> {
    #[inline]
    pub fn new(bend: &'a Bend, mesh: &'a Mesh, spline: MeasuredSpline<'a>, next: Bookmark) -> Self {
        let mut placements = Self { bend, mesh, spline, interval: Interval::default(), next };
        placements.next.tile_index = next.tile_index.max(bend.role.first_tile);
        if bend.goes_by_curve() {
            placements.resume_at_curve();
        } else {
            placements.interval = placements.interval(bend.interval(spline));
            placements.next.curve = placements.curve_count();
        }
        placements.skip_tiles(bend.role.tiles[0].saturating_sub(placements.next.tile_index));
        placements
    }

    #[cold]
    fn resume_at_curve(&mut self) {
        let helps = |shortcut: &Shortcut| self.next.curve == 0 && shortcut.fingerprint == self.fingerprint();
        if let Some(shortcut) = self.bend.role.shortcut.filter(helps) {
            self.next = shortcut.bookmark;
        }
        if self.next.curve > 0 {
            self.interval = self.curve_interval(self.next.curve - 1);
        }
    }

    /// Stands for all that decides how many tiles each curve has.
    fn fingerprint(&self) -> u64 {
        let fill = match self.bend.fill {
            Fill::Stretch | Fill::Once | Fill::Place(Place::At(_)) => (0, 0),
            Fill::Repeat { gap } => (1, gap.to_bits()),
            Fill::Fit { count } => (2, count.unwrap_or(u64::MAX)),
            Fill::Place(Place::Every(step)) => (3, step.to_bits()),
            Fill::Place(Place::Nodes) => (4, 0),
            Fill::Place(Place::Corners) => (5, 0),
        };
        let ([start, end], mut hasher) = (self.bend.interval(self.spline), DefaultHasher::new());
        (self.spline.fingerprint(), fill, [start, end, self.tile_length()].map(f64::to_bits))
            .hash(&mut hasher);
        hasher.finish()
    }

    /// Bends that share out the copies: one for each run of copies with equal keys, with its key. They still share out
    /// all the copies if the spline is edited.
    pub fn runs<K: PartialEq>(
        mut self,
        mut key: impl FnMut(&Placement) -> Result<K>,
    ) -> Result<Vec<(Bend, K)>> {
        let mut runs: Vec<(Bend, K)> = Vec::new();
        while let (bookmark, Some(placement)) = (self.next, self.next()) {
            let (mut run, key) = (*self.bend, key(&placement)?);
            match runs.last_mut() {
                Some((_, last_key)) if *last_key == key => continue,
                Some((last, _)) => {
                    (last.role.tiles[1], run.role.tiles[0]) = (placement.tile_index, placement.tile_index);
                    let shortcut = || Shortcut { bookmark, fingerprint: self.fingerprint() };
                    run.role.shortcut = self.bend.goes_by_curve().then(shortcut);
                }
                None => {}
            }
            runs.push((run, key));
        }
        Ok(runs)
    }

    pub fn bookmark(&self) -> Bookmark {
        self.next
    }

    /// How many copies remain; `u64::MAX` if too many to count.
    #[inline]
    pub fn remaining(&self) -> u64 {
        let (role, first) = (&self.bend.role, self.next.tile_index);
        let (mut tiles, most) = (self.left_in_interval(), role.tiles[1].saturating_sub(first));
        for curve in self.next.curve..self.curve_count() {
            if tiles >= most {
                break;
            }
            tiles = tiles.saturating_add(self.curve_interval(curve).candidates);
        }
        let tiles = tiles.min(most);
        match tiles {
            _ if role.takes_all() => tiles,
            MAX_VARIANT_TILES.. => u64::MAX,
            _ => (first..first + tiles).filter(|&tile| role.takes(tile, self.bend.seed)).count() as u64,
        }
    }

    /// How many tiles the whole interval has, whichever bends fill them.
    pub fn all_tiles(&self) -> u64 {
        if !self.bend.goes_by_curve() {
            return self.interval.tiles;
        }
        (0..self.curve_count()).map(|curve| self.curve_interval(curve).tiles).fold(0, u64::saturating_add)
    }

    /// Passes over `count` copies.
    #[inline]
    pub fn advance(&mut self, count: u64) {
        if self.bend.role.takes_all() {
            self.skip_tiles(count);
        } else {
            self.take(usize::try_from(count).unwrap_or(usize::MAX)).for_each(drop);
        }
    }

    #[inline]
    fn skip_tiles(&mut self, mut count: u64) {
        self.next.tile_index = self.next.tile_index.saturating_add(count);
        while count >= self.left_in_interval() && self.next.curve < self.curve_count() {
            count -= self.left_in_interval();
            (self.interval, self.next.in_interval) = (self.curve_interval(self.next.curve), 0);
            self.next.curve += 1;
        }
        self.next.in_interval += count.min(self.left_in_interval());
    }

    #[inline]
    fn left_in_interval(&self) -> u64 {
        self.interval.candidates - self.next.in_interval
    }

    #[inline]
    fn curve_count(&self) -> usize {
        self.spline.table.curves.len()
    }

    /// The interval that starts with a curve. It runs on past minor nodes, whose own curves have none.
    #[inline(never)]
    fn curve_interval(&self, curve: usize) -> Interval {
        let last = match self.bend.fill {
            Fill::Place(Place::Corners) => curve,
            _ if curve > 0 && self.spline.nodes[curve].minor => return Interval::default(),
            _ => self.spline.next_major_node(curve) - 1,
        };
        let curves = &self.spline.table.curves;
        let (start, end) = (curves[curve].distance[0], curves[last].distance[1]);
        if end > start { self.interval([start, end]) } else { Interval::default() }
    }

    #[inline]
    fn tile_length(&self) -> f64 {
        self.bend.role.tile_length.unwrap_or(self.mesh.span_length())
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
            Fill::Place(place) => {
                let Anchors { first_and_last: inner, count } = place.anchors(self.bend, self.spline, whole);
                return Interval { whole, inner, tiles: count, candidates: count };
            }
            Fill::Stretch | Fill::Once => 1,
            Fill::Fit { count: Some(count) } => count,
            _ if is_all_caps => 0,
            Fill::Repeat { gap } if self.bend.role.trims => {
                ((room + gap.min(0.0)) / (self.tile_length() + gap) - REPEAT_SLACK).ceil().max(1.0) as u64
            }
            Fill::Fit { count: None } if self.bend.role.whole_cycles && self.spline.is_lap(room) => {
                let cycle = self.bend.role.variants;
                ((room / (self.tile_length() * cycle as f64)).round() as u64).max(1).saturating_mul(cycle)
            }
            Fill::Repeat { gap } => ((room + gap) / (self.tile_length() + gap) + REPEAT_SLACK) as u64,
            Fill::Fit { count: None } => ((room / self.tile_length()).round() as u64).max(1),
        };
        Interval {
            whole,
            inner,
            tiles,
            candidates: if matches!(self.bend.role.kind, TileKind::Variant(_)) { tiles } else { 1 },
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
            Fill::Once => [start, start + span_unit(length)],
            Fill::Repeat { gap } => {
                let [from, to] =
                    [tile, tile + 1].map(|lengths| start + lengths as f64 * length + tile as f64 * gap);
                let ends_there =
                    self.bend.role.trims && tile + 1 == tiles && to > end - REPEAT_SLACK * length;
                [from, if ends_there { end } else { to }]
            }
            Fill::Place(_) => {
                let from =
                    Anchors { first_and_last: [start, end], count: tiles }.get(tile) + self.mesh.span()[0];
                [from, from + self.mesh.span_unit()]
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
        } else if self.spline.is_lap(end - start) {
            (tile, self.bend.slide.rem_euclid(self.spline.length()))
        } else {
            // Whole steps change a tile's turn, so that no tile overhangs by more than half.
            let steps = (self.bend.slide / pitch).round();
            ((tile + steps.rem_euclid(tiles as f64) as u64) % tiles, self.bend.slide - steps * pitch)
        };
        (self.tile(tile).map(|edge| edge + shift), shift)
    }

    #[inline]
    fn placement(&self) -> Placement {
        let Interval { whole, inner, tiles, .. } = self.interval;
        let ([from, to], shift) = match self.bend.role.kind {
            TileKind::Variant(_) if self.bend.slide == 0.0 => (self.tile(self.next.in_interval), 0.0),
            TileKind::Variant(_) => self.slid_tile(self.next.in_interval),
            TileKind::StartCap => ([whole[0], inner[0]], 0.0),
            TileKind::EndCap => {
                let from = tiles.checked_sub(1).map_or(inner[0], |last| self.tile(last)[1]);
                (if from == inner[1] { [from, whole[1]] } else { [from, from + (whole[1] - inner[1])] }, 0.0)
            }
        };
        let start = whole[0] + shift;
        let seam = if self.spline.is_lap(to - start) { start } else { to };
        let stretch = if self.spline.options.compat.is_some() { 0.0 } else { stretch(to - from, self.mesh) };
        Placement { from, to, seam, stretch, tile_index: self.next.tile_index }
    }
}

impl Iterator for Placements<'_> {
    type Item = Placement;

    #[inline]
    fn next(&mut self) -> Option<Placement> {
        while self.left_in_interval() > 0 && self.next.tile_index < self.bend.role.tiles[1] {
            let placement =
                self.bend.role.takes(self.next.tile_index, self.bend.seed).then(|| self.placement());
            self.skip_tiles(1);
            if placement.is_some() {
                return placement;
            }
        }
        None
    }
}
