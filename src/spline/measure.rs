//! Cutting curves into pieces on which arc length and twist are polynomials.
//!
//! An ordinary curve is one piece. Hairpins and cusps are halved until each part is tame.

use arrayvec::ArrayVec;
use fearless_simd::{Level, dispatch, f32x8, mask32x8, prelude::*};

use super::bezier::Bezier;
use super::integral::{Integrand, QUADRATURE};
use super::piece::{Draft, Part, Piece};
use super::{Curve, Node, SplineOptions, chords};
use crate::lanes::Vec3x8;

/// Halvings after which a piece is taken to be straight. Only cusps get that far.
const MAX_DEPTH: u8 = 24;
/// Keeps distance within about 1e-7 of the piece's length.
const ARC_TOLERANCE: f32 = 4e-6;
/// Keeps the frame within about 1e-6 radians.
const TURN_TOLERANCE: f32 = 3e-5;
/// How far speed may stray from that at the middle, so that a few steps invert the arc length.
const MAX_SPEED_RATIO: f32 = 2.5;
/// Pieces that go through the stages of a fit together.
const AT_ONCE: usize = 8;

/// The most that has happened to a node, as far as the shape of curves goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Edit {
    None,
    Handles,
    Moved,
}

/// Whether the curve that leaves node `from` may have changed shape.
#[inline(always)]
fn is_due(nodes: &[Node], edits: &[Edit], is_closed: bool, from: usize) -> bool {
    let count = nodes.len();
    let next = |node: usize| if node + 1 < count { node + 1 } else { 0 };
    // Automatic handles follow the node beyond. An open spline has none past its ends.
    let follows =
        |node: usize, beyond: usize| edits[beyond] == Edit::Moved && nodes[node].has_automatic_handles();
    let to = next(from);
    edits[from] != Edit::None
        || edits[to] != Edit::None
        || ((is_closed || from > 0) && follows(from, from.checked_sub(1).unwrap_or(count - 1)))
        || ((is_closed || to + 1 < count) && follows(to, next(to)))
}

/// Measures the curves that are due, and returns their number.
#[inline(always)]
pub(super) fn measure<S: Simd>(
    simd: S,
    curves: &mut [Curve],
    nodes: &[Node],
    edits: &[Edit],
    options: &SplineOptions,
) -> u64 {
    let mut measured = 0;
    for (first, curves) in (0..).step_by(AT_ONCE).zip(curves.chunks_mut(AT_ONCE)) {
        let mut drafts: ArrayVec<(Draft, &mut Piece), AT_ONCE> = ArrayVec::new();
        let mut indices = [0; AT_ONCE];
        for (index, curve) in curves.iter_mut().enumerate() {
            if is_due(nodes, edits, options.closed, first + index) {
                measured += 1;
                let bezier = Bezier::leaving(nodes, options, first + index);
                if let Some(piece) = piece_to_fit(&bezier, options, curve) {
                    indices[drafts.len()] = index;
                    drafts.push((Draft::new(&bezier, Part::WHOLE), piece));
                }
            }
        }
        let holds = fit(simd, &mut drafts);
        drop(drafts);
        for (index, _) in indices.into_iter().zip(holds).filter(|(_, holds)| !holds) {
            subdivide(
                &Bezier::leaving(nodes, options, first + index),
                Part::WHOLE,
                curves[index].pieces.reset_to_parts(),
            );
        }
    }
    measured
}

/// Measures a curve that needs no fit. Otherwise leaves it one piece, and gives that.
#[inline(always)]
fn piece_to_fit<'a>(bezier: &Bezier, options: &SplineOptions, curve: &'a mut Curve) -> Option<&'a mut Piece> {
    let Curve { pieces, chords, .. } = curve;
    chords.clear();
    if bezier.is_point() {
        pieces.reset_to_parts();
    } else if options.compat.is_some() {
        pieces.reset_to_parts();
        chords::cut(bezier, chords);
    } else if bezier.is_straight() {
        let half = bezier.chord() * 0.5;
        *pieces.reset_to_whole() = Piece::line(bezier.start + half, half, Part::WHOLE);
    } else {
        return Some(pieces.reset_to_whole());
    }
    None
}

/// Appends the pieces of a part that is too much for one.
fn subdivide(bezier: &Bezier, part: Part, pieces: &mut Vec<Piece>) {
    let (parts, mut halves) = (part.halves(), [Piece::default(); 2]);
    let [first, second] = &mut halves;
    let mut drafts = [(Draft::new(bezier, parts[0]), first), (Draft::new(bezier, parts[1]), second)];
    let holds = dispatch!(Level::new(), simd => fit(simd, &mut drafts));
    for (half, part) in parts.into_iter().enumerate() {
        if holds[half] {
            pieces.push(halves[half]);
        } else if part.depth < MAX_DEPTH {
            subdivide(bezier, part, pieces);
        } else {
            pieces.extend(Piece::cusp(bezier, part));
        }
    }
}

/// Makes a piece of each draft, and says of each whether it meets the tolerances.
///
/// That is one long chain of dependent operations, so it comes in stages. Taking several pieces
/// through each stage in turn lets the processor overlap them.
#[inline(always)]
fn fit<S: Simd>(simd: S, drafts: &mut [(Draft, &mut Piece)]) -> ArrayVec<bool, AT_ONCE> {
    let quadrature = &*QUADRATURE;
    for (draft, piece) in &mut *drafts {
        piece.shape(simd, draft);
    }
    let (mut integrands, mut holds) = (ArrayVec::<_, AT_ONCE>::new(), ArrayVec::new());
    for (_, piece) in &*drafts {
        let (extra_arc, turn, is_tame) = rates(piece, f32x8::simd_from(simd, quadrature.points));
        integrands.push((extra_arc, turn));
        holds.push(is_tame);
    }
    for ((extra_arc, turn), holds) in integrands.iter_mut().zip(&mut holds) {
        *holds &=
            extra_arc.expand(simd, quadrature, ARC_TOLERANCE) & turn.expand(simd, quadrature, TURN_TOLERANCE);
    }
    for ((extra_arc, turn), (_, piece)) in integrands.iter().zip(drafts) {
        piece.extra_arc = extra_arc.integral(simd, quadrature);
        piece.turn = turn.integral(simd, quadrature);
    }
    holds
}

/// The rates of a piece's extra arc and of its turn at `±x`, and whether it is tame at them all.
#[inline(always)]
fn rates<S: Simd>(piece: &Piece, x: f32x8<S>) -> (Integrand, Integrand, bool) {
    let [v0, v1, v2] = piece.velocity_lanes(x.simd);
    let even = v2.mul_add(x * x, v0);
    let (ahead, behind) = (Motion::new(v1.mul_add(x, even), v0), Motion::new(v1.mul_add(-x, even), v0));
    // The shortest rotation from the middle's tangent c to v twists at the rate
    // c · (v × v') / (|v| (|v| + c · v)), and on a cubic that numerator is x² det(velocity).
    let numerator = x * x * v0.dot(v1.cross(v2));
    (
        Integrand::new(ahead.speed - 1.0, behind.speed - 1.0),
        Integrand::new(numerator / ahead.twist_divisor(), numerator / behind.twist_divisor()),
        (ahead.is_tame() & behind.is_tame()).all_true(),
    )
}

/// Speed, and its part along the middle's tangent.
struct Motion<S: Simd> {
    speed: f32x8<S>,
    forward: f32x8<S>,
}

impl<S: Simd> Motion<S> {
    #[inline(always)]
    fn new(velocity: Vec3x8<S>, tangent: Vec3x8<S>) -> Self {
        Self { speed: velocity.dot(velocity).sqrt(), forward: velocity.dot(tangent) }
    }

    /// False for NaN too, which is what a cusp at the middle gives.
    #[inline(always)]
    fn is_tame(&self) -> mask32x8<S> {
        self.speed.simd_ge(1.0 / MAX_SPEED_RATIO)
            & self.speed.simd_le(MAX_SPEED_RATIO)
            & self.forward.simd_ge(0.0)
    }

    #[inline(always)]
    fn twist_divisor(&self) -> f32x8<S> {
        self.speed * (self.speed + self.forward)
    }
}
