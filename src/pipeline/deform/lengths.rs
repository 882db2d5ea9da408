//! Giving normals unit length, in loops that have no time to check each one.

use fearless_simd::{f32x8, prelude::*};

use crate::simd::{Vec3x8, inverse_sqrt, rough_inverse_sqrt, splat};

/// A vector that is no longer than this, and no shorter than its inverse, can be squared in f32.
pub(super) const ORDINARY_LENGTH: f32 = 1e15;

/// How near to unit length normals must be.
#[derive(Clone, Copy, Debug)]
pub(crate) enum UnitLength {
    /// To the last bits, for vertices that are kept.
    Precise,
    /// Within the 5e-4 that is promised, for vertices that are drawn once.
    Rough,
}

/// Watches the lengths of many vectors, so that one check can stand for them all.
pub(super) struct Lengths<S: Simd> {
    /// Sums, which cost less than a minimum and a maximum, and keep a NaN.
    inverses: f32x8<S>,
    squares: f32x8<S>,
    unit_length: UnitLength,
}

impl<S: Simd> Lengths<S> {
    #[inline(always)]
    pub fn new(simd: S, unit_length: UnitLength) -> Self {
        Self { inverses: splat(simd, 0.0), squares: splat(simd, 0.0), unit_length }
    }

    /// One over each length.
    #[inline(always)]
    pub fn invert(&mut self, vector: Vec3x8<S>) -> f32x8<S> {
        let squared = vector.dot(vector);
        let inverse = match self.unit_length {
            UnitLength::Precise => inverse_sqrt(squared),
            UnitLength::Rough => rough_inverse_sqrt(squared),
        };
        (self.inverses, self.squares) = (self.inverses + inverse, self.squares + squared);
        inverse
    }

    /// True only if all were of an ordinary length. Many near its limits also make it false.
    #[inline(always)]
    pub fn are_ordinary(&self) -> bool {
        (self.inverses.abs().simd_lt(ORDINARY_LENGTH)
            & self.squares.simd_lt(ORDINARY_LENGTH * ORDINARY_LENGTH))
        .to_bitmask()
            == 0xff
    }
}
