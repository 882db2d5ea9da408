//! Giving every stale curve of some splines its pieces.

use std::cell::Cell;

use arrayvec::ArrayVec;
use fearless_simd::{Level, dispatch};

use super::expand::CurveNodes;
use super::fit::fit;
use super::halves::{CurveIndex, Halves};
use crate::simd::LANES;
use crate::spline::{Bezier, Curve, CurvePieces, ParameterRange, Piece, Spline, Table, compat};

/// Memory that is kept for the thread's next call.
#[derive(Default)]
struct Scratch {
    halves: Halves,
    /// The pieces that a table keeps while it is cleared of the others.
    kept: Vec<Piece>,
    /// What lanes with no curve write.
    spare: Vec<Piece>,
}

/// Fits the curves that are stale, in the table of the same index as each spline. Returns their number.
pub(super) fn fit_stale_curves(splines: &[&Spline], tables: &mut [Box<Table>]) -> usize {
    thread_local!(static SCRATCH: Cell<Scratch> = Cell::default());
    let (mut scratch, mut count) = (SCRATCH.take(), 0);
    let Scratch { halves, kept, spare } = &mut scratch;
    spare.resize(LANES, Piece::default());
    let mut queue = Queue { splines, nodes: CurveNodes::default(), curves: ArrayVec::new(), halves, spare };
    for (number, (spline, table)) in splines.iter().zip(&mut *tables).enumerate() {
        clear_stale_pieces(spline, table, kept);
        let (nodes, options, Table { curves, edits, .. }) = (spline.nodes(), spline.options(), &mut **table);
        let [before, to] = options.neighbours(0, nodes.len());
        let mut around = [before, before, 0, to];
        for (index, curve) in curves.iter_mut().enumerate() {
            around = [around[1], around[2], around[3], options.neighbours(around[3], nodes.len())[1]];
            if !edits.is_stale(nodes, around) {
                continue;
            }
            count += 1;
            if options.compat.is_some() {
                cut_chords(&Bezier::leaving(nodes, &options, index), curve);
                continue;
            }
            let ([before, from, to, after], lane) = (around, queue.curves.len() % LANES);
            queue.nodes.set(
                lane,
                [&nodes[before], &nodes[from], &nodes[to], &nodes[after]],
                options.smoothing,
            );
            if options.handle_limit.is_some() {
                queue.nodes.set_limited_handles(lane, spline, [from, to]);
            }
            queue.curves.push((CurveIndex { spline: number, curve: index }, curve));
            if queue.curves.is_full() {
                queue.flush();
            }
        }
    }
    queue.flush();
    drop(queue);
    halves.finish(tables);
    SCRATCH.set(scratch);
    count
}

/// Gives a table one entry for each curve, and leaves in `subdivided` only what is not stale.
#[inline]
fn clear_stale_pieces(spline: &Spline, table: &mut Table, kept: &mut Vec<Piece>) {
    if table.curves.len() != spline.curve_count() {
        table.curves.resize_with(spline.curve_count(), Curve::default);
    }
    if table.edits.is_all_stale() || table.subdivided.is_empty() {
        return table.subdivided.clear();
    }
    let (nodes, options) = (spline.nodes(), spline.options());
    for (from, curve) in table.curves.iter_mut().enumerate() {
        let CurvePieces::Subdivided(range) = &mut curve.pieces else { continue };
        let [before, to] = options.neighbours(from, nodes.len());
        if !table.edits.is_stale(nodes, [before, from, to, options.neighbours(to, nodes.len())[1]]) {
            let start = kept.len() as u32;
            kept.extend_from_slice(&table.subdivided[range.start as usize..range.end as usize]);
            *range = start..kept.len() as u32;
        }
    }
    table.subdivided.clear();
    table.subdivided.append(kept);
}

/// Up to eight whole curves that are waiting to be fitted.
struct Queue<'a> {
    splines: &'a [&'a Spline],
    nodes: CurveNodes,
    curves: ArrayVec<(CurveIndex, &'a mut Curve), LANES>,
    halves: &'a mut Halves,
    spare: &'a mut [Piece],
}

impl Queue<'_> {
    fn flush(&mut self) {
        if self.curves.is_empty() {
            return;
        }
        let mut pieces = self.spare.as_chunks_mut::<LANES>().0[0].each_mut();
        for (piece, (_, curve)) in pieces.iter_mut().zip(&mut self.curves) {
            if !matches!(curve.pieces, CurvePieces::Whole) {
                curve.pieces = CurvePieces::Whole;
            }
            *piece = &mut curve.whole;
        }
        let verdicts = dispatch!(Level::new(), simd => fit(simd, &self.nodes.expand(simd), &mut pieces));
        if verdicts.holds & verdicts.is_curved != u8::MAX {
            for lane in
                (0..self.curves.len()).filter(|lane| verdicts.holds & verdicts.is_curved & (1 << lane) == 0)
            {
                self.mend(lane, verdicts.holds & (1 << lane) != 0);
            }
        }
        self.curves.clear();
    }

    /// Deals with a curve that may be a point or a line, or whose fit does not hold.
    fn mend(&mut self, lane: usize, holds: bool) {
        let (index, curve) = &mut self.curves[lane];
        let spline = self.splines[index.spline];
        let bezier = Bezier::leaving(spline.nodes(), &spline.options(), index.curve);
        if bezier.is_point() {
            curve.pieces = CurvePieces::None;
        } else if bezier.is_straight() {
            let half = bezier.chord() * 0.5;
            curve.whole = Piece::line(bezier.start + half, half, ParameterRange::WHOLE);
        } else if !holds {
            curve.pieces = CurvePieces::None;
            self.halves.add(*index, bezier);
        }
    }
}

fn cut_chords(bezier: &Bezier, curve: &mut Curve) {
    let mut chords = match std::mem::take(&mut curve.pieces) {
        CurvePieces::Chords(chords) => chords,
        _ => Vec::new(),
    };
    chords.clear();
    if !bezier.is_point() {
        compat::cut(bezier, &mut chords);
    }
    curve.pieces = CurvePieces::Chords(chords);
}
