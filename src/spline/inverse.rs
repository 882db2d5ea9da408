//! From arc length to a piece's parameter, for eight lengths at once.

use fearless_simd::{f32x8, mask32x8, prelude::*};
use glam::{Vec4, Vec4Swizzles};

use super::piece::Piece;
use crate::lanes::{inverse_sqrt, splat};

/// After a smaller step than this, the parameter is within 1e-7.
const SETTLED_STEP: f32 = 0.015;
/// One is usual, and two have been enough for every piece tried. The third is a margin.
pub(super) const MAX_STEPS: usize = 3;

/// A cubic on each side of a piece's middle that has the right parameter and slope at both its ends.
#[derive(Clone, Copy)]
pub(super) struct Guess {
    /// Arc length from the middle to each end.
    arc_ends: [f32; 4],
    /// The factors of arc² before and after the middle, then those of arc³.
    factors: [f32; 4],
}

impl Guess {
    #[inline(always)]
    pub fn new(piece: &Piece) -> Self {
        let twice = |[before, after]: [f32; 2]| Vec4::new(before, after, 0.0, 0.0).xyxy();
        let extra = twice(piece.extra_arc.ends);
        let arc = extra + Vec4::new(-1.0, 1.0, -1.0, 1.0);
        let slope = (twice(piece.end_paces) - 1.0) * arc;
        let numerators = extra * Vec4::new(-3.0, -3.0, 2.0, 2.0) + slope * Vec4::new(-1.0, -1.0, 1.0, 1.0);
        let powers = arc * arc * Vec4::new(1.0, 1.0, arc.z, arc.w);
        Self { arc_ends: arc.to_array(), factors: (numerators / powers).to_array() }
    }

    /// Starts on the parameters at these lengths from the middle, in units of the piece's size.
    #[inline(always)]
    pub fn search<S: Simd>(&self, arc: f32x8<S>) -> Search<S> {
        let (simd, arc) = (arc.simd, arc.max(self.arc_ends[0]).min(self.arc_ends[1]));
        let is_before = arc.simd_lt(0.0);
        let square = is_before.select(splat(simd, self.factors[0]), splat(simd, self.factors[1]));
        let cube = is_before.select(splat(simd, self.factors[2]), splat(simd, self.factors[3]));
        let x = cube.mul_add(arc, square).mul_add(arc * arc, arc);
        Search { arc, x, unsettled: mask32x8::splat(simd, true) }
    }
}

/// Eight parameters on their way to being found.
#[derive(Clone, Copy)]
pub(super) struct Search<S: Simd> {
    pub arc: f32x8<S>,
    pub x: f32x8<S>,
    unsettled: mask32x8<S>,
}

impl<S: Simd> Search<S> {
    /// Newton's step, corrected to third order for the change of speed along it. Returns whether
    /// all are found. A lane stops when it has settled, so its result does not depend on its
    /// neighbours, and seams stay bit-identical.
    #[inline(always)]
    pub fn step(&mut self, piece: &Piece) -> bool {
        let Self { arc, x, unsettled } = *self;
        let (velocity, acceleration) = piece.derivatives(x);
        let pace = inverse_sqrt(velocity.dot(velocity));
        let step = ((arc - x) - piece.extra_arc.at_lanes(x)) * pace;
        // Half the first and second derivatives of the squared speed, as shares of it.
        let first = velocity.dot(acceleration) * (pace * pace);
        let half_jerk = piece.velocity_lanes(x.simd)[2];
        let second = velocity.dot(half_jerk).mul_add(2.0, acceleration.dot(acceleration)) * (pace * pace);
        let cubic = (first * first).mul_sub(2.0 / 3.0, second * (1.0 / 6.0));
        let next = cubic.mul_add(step, first * -0.5).mul_add(step * step, x + step);
        self.x = unsettled.select(next, x).max(-1.0).min(1.0);
        self.unsettled = unsettled & step.abs().simd_gt(SETTLED_STEP);
        !self.unsettled.any_true()
    }
}
