//! Finding the piece that a distance lies in, for callers that mostly move along a spline in order.

use std::ops::Range;

use crate::simd::{greater, lesser};
use crate::spline::{Curve, LinkedPiece, MeasuredSpline, Piece};

/// A piece in which poses can be found by SIMD.
pub(super) struct Located<'a> {
    pub linked: &'a LinkedPiece,
    pub curve: &'a Curve,
    pub piece: &'a Piece,
    /// What was subtracted from the distance to bring it onto the first lap.
    pub laps: f64,
    /// The distances on the first lap that lie in the piece and are not at a node between two curves.
    pub smooth: Range<f64>,
}

/// A spline, with what locating needs at hand.
#[derive(Clone, Copy)]
pub(super) struct Locator<'a> {
    spline: MeasuredSpline<'a>,
    /// Empty under `compat`.
    pieces: &'a [LinkedPiece],
    is_open: bool,
}

impl<'a> Locator<'a> {
    #[inline(always)]
    pub fn new(spline: MeasuredSpline<'a>) -> Self {
        let pieces = if spline.options.compat.is_some() { &[] } else { spline.table.linked.as_slice() };
        Self { spline, pieces, is_open: !spline.options.closed }
    }

    /// The piece at a distance, unless that needs the reference. `hint` is the index of the last piece
    /// found, on any spline. There is no search if this one is the next, the same or the first.
    #[inline(always)]
    pub fn locate(&self, distance: f64, hint: &mut usize) -> Option<Located<'a>> {
        let Self { spline, pieces, is_open } = *self;
        let laps = if is_open { 0.0 } else { spline.laps_before(distance) };
        let distance = distance - laps;
        let holds = |index: usize| {
            pieces.get(index).is_some_and(|linked| linked.start <= distance && distance < linked.end)
        };
        if holds(*hint + 1) {
            *hint += 1;
        } else if !holds(*hint) {
            *hint = if holds(0) { 0 } else { spline.piece_at(distance) };
        }

        let linked = pieces.get(*hint)?;
        let (curve, piece) = (spline.curve_of(linked), spline.table.piece(linked));
        let margin = spline.node_margin(curve);
        let mut smooth =
            greater(linked.start, curve.distance[0] + margin)..lesser(linked.end, curve.distance[1] - margin);
        if is_open && *hint == 0 {
            smooth.start = 0.0;
        }
        if is_open && *hint + 1 == pieces.len() {
            smooth.end = linked.end.next_up();
        }
        (piece.is_cusp == 0 && smooth.contains(&distance)).then_some(Located {
            linked,
            curve,
            piece,
            laps,
            smooth,
        })
    }
}
