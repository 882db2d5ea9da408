//! From arc length to a piece's parameter, in eight pieces at once.
//!
//! The arc length `s(x)` has the speed `σ = |v|` as its slope. From a guess `x`, let `h = (arc - s(x)) / σ`
//! be Newton's step. Inverting the Taylor series of `s` about `x` gives the true step as
//!
//! ```text
//! h - (σ′ / 2σ) h² + (σ′² / 2σ² - σ″ / 6σ) h³ + O(h⁴)
//! ```
//!
//! Differentiating `σ² = v · v` gives `σ′ / σ = p` and `σ″ / σ = q - p²`, where `p = v · v′ / σ²` and
//! `q = (v′ · v′ + v · v″) / σ²`. So the step is `h - p h² / 2 + (2 p² / 3 - q / 6) h³`.

use std::mem::offset_of;

use fearless_simd::{f32x8, mask32x8, prelude::*};

use crate::simd::{Records, Vec3x8, inverse_sqrt, polynomial, splat};
use crate::spline::{Piece, TERMS};

/// After a smaller step than this the error, of the order of its fourth power, is under 1e-7.
const SETTLED_STEP: f32 = 0.015;
/// One is usual, and two have been enough for every piece tried. The third is a margin.
const MAX_STEPS: usize = 3;

/// A point in each of eight pieces.
#[derive(Clone, Copy)]
pub(super) struct PiecePoints<S: Simd> {
    pub x: f32x8<S>,
    /// Arc length from the middle, in units of the piece's size.
    pub arc: f32x8<S>,
    /// The piece's factors of 1, x and x² in its velocity.
    velocity_terms: [Vec3x8<S>; 3],
}

impl<S: Simd> PiecePoints<S> {
    /// The points at these arc lengths from the middles. A lane stops when it has settled, so its result
    /// does not depend on its neighbours, and seams stay bit-identical.
    #[inline(always)]
    pub fn at(pieces: Records<Piece>, arc: f32x8<S>) -> Self {
        let simd = arc.simd;
        let (tangent, _) = Vec3x8::split(pieces.gather(simd, offset_of!(Piece, tangent)));
        let (acceleration, start_extra) = Vec3x8::split(pieces.gather(simd, offset_of!(Piece, acceleration)));
        let (half_jerk, end_extra) = Vec3x8::split(pieces.gather(simd, offset_of!(Piece, half_jerk)));
        let arc = arc.max(start_extra - 1.0).min(end_extra + 1.0);

        let (guess, is_before) = (pieces.gather(simd, offset_of!(Piece, guess)), arc.simd_lt(0.0));
        let (square, cube) = (is_before.select(guess[0], guess[2]), is_before.select(guess[1], guess[3]));
        let x = cube.mul_add(arc, square).mul_add(arc * arc, arc);
        let mut points = Self { x, arc, velocity_terms: [tangent, acceleration, half_jerk] };

        let extra_arc = gather_terms(simd, pieces, offset_of!(Piece, extra_arc));
        let mut unsettled = mask32x8::splat(simd, true);
        for _ in 0..MAX_STEPS {
            let (x, [velocity, acceleration]) = (points.x, points.derivatives());
            let inverse_speed = inverse_sqrt(velocity.dot(velocity));
            let h = (-x).mul_add(polynomial(&extra_arc, x), arc - x) * inverse_speed;
            let p = velocity.dot(acceleration) * (inverse_speed * inverse_speed);
            let q = velocity.dot(half_jerk).mul_add(2.0, acceleration.dot(acceleration))
                * (inverse_speed * inverse_speed);
            let cubic = (p * p).mul_sub(2.0 / 3.0, q * (1.0 / 6.0));
            let next = cubic.mul_add(h, p * -0.5).mul_add(h * h, x + h);
            points.x = unsettled.select(next, x).max(-1.0).min(1.0);
            unsettled &= h.abs().simd_gt(SETTLED_STEP);
            if !unsettled.any_true() {
                break;
            }
        }
        points
    }

    /// Velocity and acceleration, in units of the piece's size.
    #[inline(always)]
    pub fn derivatives(&self) -> [Vec3x8<S>; 2] {
        let [v0, v1, v2] = self.velocity_terms;
        let slope = v2.mul_add(self.x, v1);
        [slope.mul_add(self.x, v0), v2.mul_add(self.x, slope)]
    }

    /// The points themselves, given the pieces' middles and sizes.
    #[inline(always)]
    pub fn position(&self, middle: Vec3x8<S>, size: f32x8<S>) -> Vec3x8<S> {
        let [v0, v1, v2] = self.velocity_terms;
        v2.mul_add(self.x * (2.0 / 3.0), v1).mul_add(self.x * 0.5, v0).mul_add(self.x * size, middle)
    }

    /// [`Piece::twist`] at the points.
    #[inline(always)]
    pub fn twist(&self, pieces: Records<Piece>) -> f32x8<S> {
        self.x * polynomial(&gather_terms(self.x.simd, pieces, offset_of!(Piece, twist)), self.x)
    }
}

#[inline(always)]
fn gather_terms<S: Simd>(simd: S, pieces: Records<Piece>, offset: usize) -> [f32x8<S>; TERMS] {
    let mut terms = [splat(simd, 0.0); TERMS];
    for (row, columns) in terms.as_chunks_mut::<4>().0.iter_mut().enumerate() {
        *columns = pieces.gather(simd, offset + row * size_of::<[f32; 4]>());
    }
    terms
}
