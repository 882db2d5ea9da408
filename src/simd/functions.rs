//! Polynomials, roots and trigonometry.

use std::f32::consts::PI;

use fearless_simd::{f32x8, prelude::*};

/// `Σ coefficients[i] xⁱ`. Each coefficient may be one number or a number for each lane.
#[inline(always)]
pub(crate) fn polynomial<S: Simd>(
    coefficients: &[impl SimdInto<f32x8<S>, S> + Copy],
    x: f32x8<S>,
) -> f32x8<S> {
    // Two terms a step, which halves the chain of dependent operations.
    let (squared, last) = (x * x, coefficients.len() - 1);
    let mut sum: f32x8<S> = coefficients[last].simd_into(x.simd);
    if last % 2 == 1 {
        sum = sum.mul_add(x, coefficients[last - 1]);
    }
    for pair in (0..last / 2).rev() {
        sum = sum.mul_add(squared, x.mul_add(coefficients[2 * pair + 1], coefficients[2 * pair]));
    }
    sum
}

/// The sine and cosine of half of an angle given in turns, both negated on odd turns: the
/// quaternion of that rotation. Good to 3e-7.
#[inline(always)]
pub(crate) fn half_angle_sin_cos<S: Simd>(turns: f32x8<S>) -> (f32x8<S>, f32x8<S>) {
    // Minimax fits of sin(πt) / t and cos(πt) in powers of t², for t within ±1/2.
    const SIN: [f32; 5] = [PI.next_down(), -5.167_707, 2.550_031_4, -0.598_045_2, 0.077_220_13];
    const COS: [f32; 5] = [1.0, -4.934_795_4, 4.058_451, -1.332_093_8, 0.220_080_66];
    // A flat curve twists only by rounding. The fourth power of that would be subnormal, which takes some
    // processors a hundred times as long. This keeps it normal, and is too small to change the result.
    const LEAST_SQUARE: f32 = 1e-15;
    let turns = turns - turns.round_ties_even();
    let squared = turns.mul_add(turns, LEAST_SQUARE);
    (turns * polynomial(&SIN, squared), polynomial(&COS, squared))
}

/// `1 / sqrt(x)` to 4e-7, for `x` from 1e-37 to 1e37.
#[inline(always)]
pub(crate) fn inverse_sqrt<S: Simd>(x: f32x8<S>) -> f32x8<S> {
    // An estimate and one step of Newton's method are quicker than a root and a division.
    #[cfg(target_arch = "x86_64")]
    if x.simd.level().as_avx2().is_some() {
        let estimate = rough_inverse_sqrt(x);
        return (x * estimate).mul_sub(estimate, 3.0) * (estimate * -0.5);
    }
    1.0 / x.sqrt()
}

/// [`inverse_sqrt`] to 3.7e-4.
#[inline(always)]
pub(crate) fn rough_inverse_sqrt<S: Simd>(x: f32x8<S>) -> f32x8<S> {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = x.simd.level().as_avx2() {
        return avx2::estimate_inverse_sqrt(avx2, x.to_array()).simd_into(x.simd);
    }
    1.0 / x.sqrt()
}

#[cfg(target_arch = "x86_64")]
mod avx2 {
    use std::arch::x86_64::_mm256_rsqrt_ps;

    use bytemuck::cast;

    fearless_simd::kernel!(
        #[inline(always)]
        pub(super) fn estimate_inverse_sqrt(_avx2: Avx2, x: [f32; 8]) -> [f32; 8] {
            cast(_mm256_rsqrt_ps(cast(x)))
        }
    );
}

#[cfg(test)]
mod tests {
    use fearless_simd::{Level, dispatch};

    use super::*;

    /// This processor's best, and the plainest that the build supports.
    fn levels() -> [Level; 2] {
        [Level::new(), Level::baseline()]
    }

    #[test]
    fn inverse_roots_are_as_good_as_stated() {
        for (level, step) in
            levels().into_iter().flat_map(|level| (-37_000..37_000).map(move |step| (level, step)))
        {
            let x = 10_f32.powf(step as f32 / 1000.0);
            let [fine, rough] = dispatch!(level, simd => [inverse_sqrt(f32x8::splat(simd, x))[0], rough_inverse_sqrt(f32x8::splat(simd, x))[0]]);
            let error = |found: f32| (f64::from(found) * f64::from(x).sqrt() - 1.0).abs();
            assert!(error(fine) <= 4e-7 && error(rough) <= 3.7e-4, "at {x}");
        }
    }

    #[test]
    fn half_angles_are_as_good_as_stated() {
        for (level, step) in
            levels().into_iter().flat_map(|level| (-4999..5000).map(move |step| (level, step)))
        {
            let turns = step as f32 / 10_000.0;
            let (sin, cos) = dispatch!(level, simd => {
                let (sin, cos) = half_angle_sin_cos(f32x8::splat(simd, turns));
                (f64::from(sin[0]), f64::from(cos[0]))
            });
            let expected = (std::f64::consts::PI * f64::from(turns)).sin_cos();
            assert!((sin - expected.0).abs() <= 3e-7 && (cos - expected.1).abs() <= 3e-7, "at {turns}");
        }
    }
}
