//! The integral of a smooth function on `-1..=1`, as a polynomial.
//!
//! Sixteen values at the Chebyshev points give the function's Chebyshev series, whose last terms
//! tell how good it is. Going through that series, and not straight to powers of x, is what keeps
//! the result accurate in f32.
//!
//! Both steps keep a function's even and odd parts apart, so numbers travel in pairs: even, odd.

use std::f64::consts::PI;
use std::sync::LazyLock;

use bytemuck::{cast, cast_ref};
use fearless_simd::{f32x8, prelude::*, u64x4};

use crate::lanes::{LANES, polynomial, zip_halves};

const TERMS: usize = 2 * LANES;

/// Eight pairs.
type Terms = [[f32; LANES]; 2];
/// Row `j` is what pair `j` adds to each pair of the result.
type Matrix = [Terms; LANES];

/// The constants of the fit.
#[repr(align(32))]
pub(super) struct Quadrature {
    /// The positive Chebyshev points; the other eight are their negations.
    pub points: [f32; LANES],
    to_series: Matrix,
    /// A term adds nothing to higher powers than its own.
    to_integral: Matrix,
}

pub(super) static QUADRATURE: LazyLock<Quadrature> = LazyLock::new(|| {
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
        std::array::from_fn(|row| {
            cast::<[f32; TERMS], _>(std::array::from_fn(|term| entry(row, term) as f32))
        })
    };
    Quadrature {
        // In the order that `zip_halves` undoes.
        points: [0, 1, 4, 5, 2, 3, 6, 7].map(|point| angle(point).cos() as f32),
        to_series: matrix(&|point, degree| {
            let weight = if degree == 0 { 1.0 } else { 2.0 };
            weight * (degree as f64 * angle(point)).cos() / TERMS as f64
        }),
        to_integral: matrix(&|pair, power| chebyshev[2 * pair + power % 2][power] / (power + 1) as f64),
    }
});

/// A function on its way to being integrated: first its values, then its series.
#[derive(Clone, Copy)]
#[repr(align(32))]
pub(super) struct Integrand(Terms);

impl Integrand {
    /// The function that has these values at the positive and the negative points.
    #[inline(always)]
    pub fn new<S: Simd>(positive: f32x8<S>, negative: f32x8<S>) -> Self {
        let (low, high) = zip_halves(positive + negative, positive - negative);
        Self([low.to_array(), high.to_array()])
    }

    /// Turns the values into the series, and says whether that ends in terms under `tolerance`,
    /// which leaves the integral about 30 times better than that.
    #[inline(always)]
    pub fn expand<S: Simd>(&mut self, simd: S, quadrature: &Quadrature, tolerance: f32) -> bool {
        // The pair before the last counts too, in case the last happens to be near zero.
        const TAIL: [f32; LANES] = [0.0, 0.0, 0.0, 0.0, 0.1, 0.0, 1.0, 0.0];
        let [low, high] = self.transform(simd, &quadrature.to_series, 0);
        self.0 = [low.to_array(), high.to_array()];
        let pairs = high.abs() + high.abs().slide_within_blocks::<1>(high.abs());
        (pairs * f32x8::simd_from(simd, TAIL)).simd_le(tolerance).all_true()
    }

    /// Follows [`expand`](Self::expand).
    #[inline(always)]
    pub fn integral<S: Simd>(&self, simd: S, quadrature: &Quadrature) -> Integral {
        let [low, high] = self.transform(simd, &quadrature.to_integral, LANES / 2);
        let (first, second) = (low + high).split();
        let sums = first + second;
        let sums = sums + sums.slide::<2>(sums);
        Integral {
            terms: cast([low.to_array(), high.to_array()]),
            ends: [sums[1] - sums[0], sums[1] + sums[0]],
        }
    }

    /// The sum of the rows, each times its pair. Rows before `first_long` end halfway.
    #[inline(always)]
    fn transform<S: Simd>(&self, simd: S, rows: &Matrix, first_long: usize) -> [f32x8<S>; 2] {
        let pairs: &[u64; LANES] = cast_ref(&self.0);
        let mut sums = [f32x8::splat(simd, 0.0); 2];
        // From the small terms to the large, which rounds least.
        for row in (0..LANES).rev() {
            let pair: f32x8<S> = u64x4::splat(simd, pairs[row]).bitcast();
            sums[0] = pair.mul_add(f32x8::simd_from(simd, rows[row][0]), sums[0]);
            if row >= first_long {
                sums[1] = pair.mul_add(f32x8::simd_from(simd, rows[row][1]), sums[1]);
            }
        }
        sums
    }
}

/// `Σ terms[i] xⁱ⁺¹`: the integral from 0 to x.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Integral {
    terms: [f32; TERMS],
    /// The values at -1 and 1.
    pub ends: [f32; 2],
}

impl Integral {
    pub fn at(&self, x: f64) -> f64 {
        self.terms.iter().rfold(0.0, |sum, &term| (sum + f64::from(term)) * x)
    }

    #[inline(always)]
    pub fn at_lanes<S: Simd>(&self, x: f32x8<S>) -> f32x8<S> {
        x * polynomial(&self.terms, x)
    }
}
