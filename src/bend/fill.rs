//! Fill modes: where each copy of a mesh goes.

use super::{Bend, Fill};
use crate::spline::{Side, Table};

/// Forgives a tile that is a hair too long for its last copy to fit.
const REPEAT_SLACK: f64 = 1e-4;
/// Keeps the stretch of an absurdly thin mesh finite in f32.
const MAX_STRETCH: f64 = 1e15;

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
}

impl Placement {
    /// The distance of a place along the span. Exact at 0 and 1, so that copies meet.
    #[inline(always)]
    pub fn distance(&self, share: f64) -> f64 {
        if share == 1.0 { self.seam } else { self.from + (self.to - self.from) * share }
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
    /// The next copy within `interval`.
    copy: u64,
    /// The next curve to become the interval.
    curve: usize,
}

#[derive(Clone, Copy, Debug, Default)]
struct Interval {
    start: f64,
    end: f64,
    copies: u64,
}

impl<'a> Placements<'a> {
    #[inline]
    pub fn new(bend: &'a Bend, table: &'a Table, mesh_length: f64) -> Self {
        let mut placements =
            Self { bend, table, mesh_length, interval: Interval::default(), copy: 0, curve: 0 };
        if !bend.per_curve {
            let start = bend.start.unwrap_or(0.0);
            let whole = if table.options.closed { start + table.length } else { table.length.max(start) };
            placements.interval = placements.interval(start, bend.end.unwrap_or(whole));
            placements.curve = table.curves.len();
        }
        placements
    }

    /// How many copies remain; `u64::MAX` if more than that.
    #[inline]
    pub fn remaining(&self) -> u64 {
        let later = (self.curve..self.table.curves.len()).map(|curve| self.curve_interval(curve).copies);
        later.fold(self.interval.copies - self.copy, u64::saturating_add)
    }

    /// Passes over `count` copies without placing them.
    #[inline]
    pub fn advance(&mut self, mut count: u64) {
        while count >= self.interval.copies - self.copy && self.curve < self.table.curves.len() {
            count -= self.interval.copies - self.copy;
            (self.interval, self.copy) = (self.curve_interval(self.curve), 0);
            self.curve += 1;
        }
        self.copy += count.min(self.interval.copies - self.copy);
    }

    fn curve_interval(&self, curve: usize) -> Interval {
        let [start, end] = self.table.curves[curve].distance;
        if end > start { self.interval(start, end) } else { Interval::default() }
    }

    #[inline]
    fn interval(&self, start: f64, end: f64) -> Interval {
        let copies = match self.bend.fill {
            Fill::Stretch | Fill::Once => 1,
            Fill::Repeat { gap } => ((end - start + gap) / (self.mesh_length + gap) + REPEAT_SLACK) as u64,
            Fill::Fit { count } => {
                count.unwrap_or_else(|| (((end - start) / self.mesh_length).round() as u64).max(1))
            }
        };
        Interval { start, end, copies }
    }

    #[inline]
    fn place(&self, copy: u64) -> Placement {
        let Interval { start, end, copies } = self.interval;
        let length = if self.mesh_length > 0.0 { self.mesh_length } else { 1.0 };
        let [from, to] = match self.bend.fill {
            Fill::Stretch if self.mesh_length == 0.0 => [start, start],
            Fill::Stretch => [start, end],
            Fill::Once => [start, start + length],
            Fill::Repeat { gap } => {
                [copy, copy + 1].map(|lengths| start + lengths as f64 * length + copy as f64 * gap)
            }
            Fill::Fit { .. } => [copy, copy + 1].map(|edge| {
                if edge == copies { end } else { start + (end - start) * (edge as f64 / copies as f64) }
            }),
        };
        let stretch =
            if self.table.options.compat.is_some() { 0.0 } else { ((to - from) / length).min(MAX_STRETCH) };
        Placement { from, to, seam: self.seam(to), stretch }
    }

    /// `to`, or the interval's start if `to` is one lap after it.
    #[inline]
    fn seam(&self, to: f64) -> f64 {
        let (start, lap) = (self.interval.start, self.table.length);
        let closes = self.table.options.closed && (to - start - lap).abs() <= 1.5e-7 * lap;
        if closes { start } else { to }
    }
}

impl Iterator for Placements<'_> {
    type Item = Placement;

    #[inline]
    fn next(&mut self) -> Option<Placement> {
        self.advance(0);
        let placement = (self.copy < self.interval.copies).then(|| self.place(self.copy))?;
        self.copy += 1;
        Some(placement)
    }
}
