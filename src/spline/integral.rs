//! The integral of a smooth function on `-1..=1`, as a polynomial.
//!
//! Sixteen values at the Chebyshev points give the function's Chebyshev series, whose last terms
//! tell how good it is. Going through that series, and not straight to powers of x, is what keeps
//! the result accurate in f32.

use std::f64::consts::PI;
use std::sync::LazyLock;

use fearless_simd::{f32x8, prelude::*};

use crate::lanes::{LANES, polynomial};

type Matrix = [[f32; LANES]; LANES];

/// The constants of the fit. Index 0 of each pair is for a function's even part, 1 for its odd part.
pub(super) struct Quadrature {
    /// The positive Chebyshev points; the other eight are their negations.
    pub points: [f32; LANES],
    /// Row `j` is what the value at point `j` adds to each term of the series.
    to_series: [Matrix; 2],
    /// Row `k` is the integral of term `k`, in powers of x.
    to_integral: [Matrix; 2],
}

pub(super) static QUADRATURE: LazyLock<Quadrature> = LazyLock::new(|| {
    const TERMS: usize = 2 * LANES;
    let angle = |point: usize| PI * (point as f64 + 0.5) / TERMS as f64;
    let mut chebyshev = [[0.0_f64; TERMS]; TERMS];
    (chebyshev[0][0], chebyshev[1][1]) = (1.0, 1.0);
    for degree in 2..TERMS {
        chebyshev[degree] = std::array::from_fn(|power| {
            let raised = if power == 0 { 0.0 } else { chebyshev[degree - 1][power - 1] };
            2.0 * raised - chebyshev[degree - 2][power]
        });
    }
    let matrix = |entry: &dyn Fn(usize, usize) -> f64| -> Matrix {
        std::array::from_fn(|row| std::array::from_fn(|column| entry(row, column) as f32))
    };
    Quadrature {
        points: std::array::from_fn(|point| angle(point).cos() as f32),
        to_series: [0, 1].map(|parity| {
            matrix(&|point, term| {
                let degree = 2 * term + parity;
                let weight = if degree == 0 { 1.0 } else { 2.0 };
                weight * (degree as f64 * angle(point)).cos() / TERMS as f64
            })
        }),
        to_integral: [0, 1].map(|parity| {
            matrix(&|term, column| {
                let power = 2 * column + parity;
                chebyshev[2 * term + parity][power] / (power + 1) as f64
            })
        }),
    }
});

/// `x · odd(x²) + x² · even(x²)`: the integral from 0 to x.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Integral {
    odd: [f32; LANES],
    even: [f32; LANES],
    /// The values at -1 and 1.
    pub ends: [f32; 2],
}

impl Integral {
    /// Integrates the function that has these values at the positive and the negative points.
    /// Also says whether its series ends in terms under `tolerance`, which leaves the integral
    /// about 30 times better than that.
    #[inline(always)]
    pub fn fit<S: Simd>(
        quadrature: &Quadrature,
        positive: f32x8<S>,
        negative: f32x8<S>,
        tolerance: f32,
    ) -> (Self, bool) {
        // The terms before the last count too, in case the last happen to be near zero.
        const TAIL: [f32; LANES] = [0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.1, 1.0];
        let even_terms = transform(&quadrature.to_series[0], positive + negative);
        let odd_terms = transform(&quadrature.to_series[1], positive - negative);
        let tail = (even_terms.abs() + odd_terms.abs()) * f32x8::simd_from(positive.simd, TAIL);
        let odd = transform(&quadrature.to_integral[0], even_terms);
        let even = transform(&quadrature.to_integral[1], odd_terms);
        let (odd_sum, even_sum) = (odd.reduce_sum(), even.reduce_sum());
        let integral = Self {
            odd: odd.to_array(),
            even: even.to_array(),
            ends: [even_sum - odd_sum, even_sum + odd_sum],
        };
        (integral, tail.simd_le(tolerance).all_true())
    }

    pub fn at(&self, x: f64) -> f64 {
        let series =
            |terms: &[f32; LANES]| terms.iter().rfold(0.0, |sum, &term| sum * x * x + f64::from(term));
        x * (series(&self.odd) + x * series(&self.even))
    }

    #[inline(always)]
    pub fn at_lanes<S: Simd>(&self, x: f32x8<S>) -> f32x8<S> {
        let squared = x * x;
        x * x.mul_add(polynomial(&self.even, squared), polynomial(&self.odd, squared))
    }
}

/// The sum of the rows, each times one lane of `weights`.
#[inline(always)]
fn transform<S: Simd>(rows: &Matrix, weights: f32x8<S>) -> f32x8<S> {
    let (simd, weights) = (weights.simd, weights.to_array());
    // Broadcasting from memory is free, and from a register is two shuffles. This keeps it in memory.
    let weights = std::hint::black_box(&weights);
    // Two sums, to halve the chain of dependent operations.
    let mut first = f32x8::simd_from(simd, rows[0]) * weights[0];
    let mut second = f32x8::simd_from(simd, rows[1]) * weights[1];
    for row in [2, 4, 6] {
        first = f32x8::simd_from(simd, rows[row]).mul_add(weights[row], first);
        second = f32x8::simd_from(simd, rows[row + 1]).mul_add(weights[row + 1], second);
    }
    first + second
}
