//! Halving the curves that are too much for one piece, until each part holds.

use fearless_simd::{Level, dispatch};

use super::expand::Expansions;
use super::fit::fit;
use crate::simd::LANES;
use crate::spline::{Bezier, CurvePieces, ParameterRange, Piece, Table};

/// Halvings after which a piece is taken to be straight. Only cusps get that far.
const MAX_DEPTH: u32 = 24;

/// Which curve of which of the splines.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct CurveIndex {
    pub spline: usize,
    pub curve: usize,
}

#[derive(Default)]
pub(super) struct Halves {
    /// Parts of curves that have yet to be fitted.
    waiting: Vec<(CurveIndex, Bezier, ParameterRange)>,
    /// Those that have been, in no order, and their order once that is known.
    fitted: Vec<Piece>,
    order: Vec<(CurveIndex, f64, usize)>,
}

impl Halves {
    /// Adds a curve whose fit as a whole does not hold.
    pub fn add(&mut self, index: CurveIndex, bezier: Bezier) {
        self.waiting.extend(ParameterRange::WHOLE.halves().map(|half| (index, bezier, half)));
    }

    /// Gives the curves that were added their pieces, in the tables of their splines.
    pub fn finish(&mut self, tables: &mut [Box<Table>]) {
        while !self.waiting.is_empty() {
            self.fit_some();
        }
        self.order.sort_unstable_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
        for pieces in self.order.chunk_by(|a, b| a.0 == b.0) {
            let CurveIndex { spline, curve } = pieces[0].0;
            let (start, table) = (tables[spline].subdivided.len() as u32, &mut tables[spline]);
            table.subdivided.extend(pieces.iter().map(|&(.., piece)| self.fitted[piece]));
            table.curves[curve].pieces = CurvePieces::Subdivided(start..table.subdivided.len() as u32);
        }
        self.fitted.clear();
        self.order.clear();
    }

    /// Fits the last eight that are waiting. Those that do not hold wait again, as halves.
    fn fit_some(&mut self) {
        let Self { waiting, fitted, order } = self;
        let (taken, first) = (waiting.len().saturating_sub(LANES)..waiting.len(), fitted.len());
        fitted.resize(first + LANES, Piece::default());
        let pieces = &mut fitted[first..].as_chunks_mut::<LANES>().0[0];
        let parts = waiting[taken.clone()].iter().map(|(_, bezier, range)| (bezier, *range));
        let verdicts = dispatch!(Level::new(), simd => fit(simd, &Expansions::of_parts(simd, parts), &mut pieces.each_mut()));
        for (lane, part) in taken.clone().enumerate() {
            let (index, bezier, range) = waiting[part];
            if verdicts.holds & (1 << lane) != 0 {
                pieces[lane].range = range;
            } else if range.depth < MAX_DEPTH {
                waiting.extend(range.halves().map(|half| (index, bezier, half)));
                continue;
            } else {
                let Some(line) = cusp(&bezier, range) else { continue };
                pieces[lane] = line;
            }
            order.push((index, range.middle_and_radius()[0], first + lane));
        }
        waiting.drain(taken);
    }
}

/// A line in place of a part that no halving has tamed, if it has a length.
fn cusp(bezier: &Bezier, range: ParameterRange) -> Option<Piece> {
    let [t, radius] = range.middle_and_radius();
    let half = bezier.derivatives(t)[0] * radius;
    half.try_normalize()?;
    let mut piece = Piece::line(bezier.point(t), half, range);
    piece.is_cusp = 1;
    Some(piece)
}
