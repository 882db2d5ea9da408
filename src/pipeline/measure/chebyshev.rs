//! The integrals of eight smooth functions on `-1..=1`, as polynomials.
//!
//! With `n` values `f(cos θⱼ)` at the angles `θⱼ = π (j + ½) / n`, a function's Chebyshev series
//! `Σ cₖ Tₖ(x)` has `cₖ = (2 / n) Σⱼ f(cos θⱼ) cos(k θⱼ)`, and half that for `k = 0`. The terms of a smooth
//! function fall geometrically, so the last ones tell how good the series is. Each `Tₖ` is then written
//! in powers of `x`, and integrated term by term. Going through the series, and not straight to
//! powers, is what keeps the result accurate in f32.
//!
//! The points come in pairs `±x`, so even terms need only the sums of the pairs' values, and odd terms
//! only their differences. That halves the work.

use std::f64::consts::PI;
use std::sync::LazyLock;

use fearless_simd::{f32x8, mask32x8, prelude::*};

use crate::spline::TERMS;

/// The number of pairs of points, of even terms, and of odd terms.
pub(super) const PAIRS: usize = TERMS / 2;

/// The last pair of terms may be near zero by chance, so the pair before counts too, by this much.
const EARLIER_TAIL_WEIGHT: f32 = 0.1;

pub(super) struct Chebyshev {
    /// The positive points, falling.
    pub points: [f32; PAIRS],
    /// For each term of the series, the weight of each pair of points.
    to_series: [[f32; PAIRS]; TERMS],
    /// For each power in the integral, the weight of each term of the series with its parity.
    to_integral: [[f32; PAIRS]; TERMS],
}

pub(super) static CHEBYSHEV: LazyLock<Chebyshev> = LazyLock::new(|| {
    let angle = |point: usize| PI * (point as f64 + 0.5) / TERMS as f64;
    // The factor of each power of x in each Tₖ, from Tₖ = 2 x Tₖ₋₁ - Tₖ₋₂.
    let mut powers = [[0.0_f64; TERMS]; TERMS];
    (powers[0][0], powers[1][1]) = (1.0, 1.0);
    for degree in 2..TERMS {
        powers[degree] = std::array::from_fn(|power| {
            let raised = if power == 0 { 0.0 } else { powers[degree - 1][power - 1] };
            2.0 * raised - powers[degree - 2][power]
        });
    }
    let matrix = |entry: &dyn Fn(usize, usize) -> f64| {
        std::array::from_fn(|row| std::array::from_fn(|column| entry(row, column) as f32))
    };
    Chebyshev {
        points: std::array::from_fn(|point| angle(point).cos() as f32),
        to_series: matrix(&|degree, point| {
            let weight = if degree == 0 { 1.0 } else { 2.0 };
            weight * (degree as f64 * angle(point)).cos() / TERMS as f64
        }),
        to_integral: matrix(&|power, pair| powers[2 * pair + power % 2][power] / (power + 1) as f64),
    }
});

/// A function's values at the points: the sum of each pair's, then the difference.
pub(super) struct Integrand<S: Simd>([[f32x8<S>; PAIRS]; 2]);

/// `Σ terms[i] xⁱ⁺¹`: the integral from 0 to x.
pub(super) struct Integral<S: Simd> {
    pub terms: [f32x8<S>; TERMS],
    /// The values at -1 and 1.
    pub ends: [f32x8<S>; 2],
    /// Whether the series ended in terms under the tolerance. The integral is then about 30 times better.
    pub has_converged: mask32x8<S>,
}

impl<S: Simd> Integrand<S> {
    #[inline(always)]
    pub fn new(simd: S) -> Self {
        Self([[f32x8::splat(simd, 0.0); PAIRS]; 2])
    }

    /// States the values at one of [`Chebyshev::points`], and at its negation.
    #[inline(always)]
    pub fn set(&mut self, point: usize, positive: f32x8<S>, negative: f32x8<S>) {
        (self.0[0][point], self.0[1][point]) = (positive + negative, positive - negative);
    }

    #[inline(always)]
    pub fn integrate(&self, chebyshev: &Chebyshev, tolerance: f32) -> Integral<S> {
        let zero = f32x8::splat(self.0[0][0].simd, 0.0);
        let (mut terms, mut sums, mut tails) = ([zero; TERMS], [zero; 2], [zero; 2]);
        for (parity, sum) in sums.iter_mut().enumerate() {
            let mut series = [zero; PAIRS];
            for (pair, term) in series.iter_mut().enumerate() {
                *term = weighted_sum(&self.0[parity], &chebyshev.to_series[2 * pair + parity], 0);
            }
            tails = [tails[0] + series[PAIRS - 2].abs(), tails[1] + series[PAIRS - 1].abs()];
            for pair in (0..PAIRS).rev() {
                // A term of the series adds nothing to higher powers than its own degree.
                let power = 2 * pair + parity;
                terms[power] = weighted_sum(&series, &chebyshev.to_integral[power], pair);
                *sum += terms[power];
            }
        }
        Integral {
            terms,
            ends: [sums[1] - sums[0], sums[1] + sums[0]],
            has_converged: (tails[0] * EARLIER_TAIL_WEIGHT).simd_le(tolerance) & tails[1].simd_le(tolerance),
        }
    }
}

/// `Σ values[i] weights[i]` from `first` on. It starts with the last, which are the smallest.
#[inline(always)]
fn weighted_sum<S: Simd>(values: &[f32x8<S>; PAIRS], weights: &[f32; PAIRS], first: usize) -> f32x8<S> {
    let mut sum = values[PAIRS - 1] * weights[PAIRS - 1];
    for i in (0..PAIRS - 1).rev() {
        if i >= first {
            sum = values[i].mul_add(weights[i], sum);
        }
    }
    sum
}
