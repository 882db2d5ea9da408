//! Vector maths on eight values at once.
//!
//! Everything here is inlined into a caller that runs under `fearless_simd::dispatch!`, which is
//! how it comes to be compiled for the instruction set found at run time.

use std::f32::consts::PI;
use std::ops::{Add, Mul, Sub};

use fearless_simd::{f32x4, f32x8, prelude::*};

pub(crate) const LANES: usize = 8;

#[inline(always)]
pub(crate) fn splat<S: Simd>(simd: S, value: f32) -> f32x8<S> {
    f32x8::splat(simd, value)
}

/// Gives `work` a stack frame of its own in a build that is not optimised. There every inlined value
/// has its own slot, and all the loops in one frame would overflow a stack of 1 MiB.
#[inline(always)]
pub(crate) fn apart<S: Simd>(simd: S, work: impl FnOnce()) {
    simd.vectorize(work);
}

/// `Σ coefficients[i] xⁱ`.
#[inline(always)]
pub(crate) fn polynomial<S: Simd, const N: usize>(coefficients: &[f32; N], x: f32x8<S>) -> f32x8<S> {
    let (mut sum, squared) = (splat(x.simd, coefficients[N - 1]), x * x);
    if N.is_multiple_of(2) {
        sum = sum.mul_add(x, coefficients[N - 2]);
    }
    // Two terms a step, which halves the chain of dependent operations.
    for pair in (0..(N - 1) / 2).rev() {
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
    let turns = turns - turns.round_ties_even();
    let squared = turns * turns;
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

/// One lane in all eight.
#[inline(always)]
pub(crate) fn spread<S: Simd>(values: &f32x8<S>, lane: usize) -> f32x8<S> {
    splat(values.simd, values[lane])
}

/// Turns four columns of eight values into eight rows of four.
#[inline(always)]
pub(crate) fn to_rows<S: Simd>(columns: [f32x8<S>; 4]) -> [f32x4<S>; LANES] {
    let simd = columns[0].simd;
    let [a, b, c, d] = transpose_halves(columns);
    let (a, b) = (simd.split_f32x8(a), simd.split_f32x8(b));
    let (c, d) = (simd.split_f32x8(c), simd.split_f32x8(d));
    [a.0, b.0, c.0, d.0, a.1, b.1, c.1, d.1]
}

/// Turns eight rows of four values into four columns of eight.
#[inline(always)]
pub(crate) fn to_columns<S: Simd>(rows: [f32x4<S>; LANES]) -> [f32x8<S>; 4] {
    transpose_halves([
        rows[0].combine(rows[4]),
        rows[1].combine(rows[5]),
        rows[2].combine(rows[6]),
        rows[3].combine(rows[7]),
    ])
}

/// Transposes the 4×4 matrix in the low halves, and the one in the high halves.
#[inline(always)]
fn transpose_halves<S: Simd>([a, b, c, d]: [f32x8<S>; 4]) -> [f32x8<S>; 4] {
    let ((ac_low, ac_high), (bd_low, bd_high)) = (zip_halves(a, c), zip_halves(b, d));
    let ((first, second), (third, fourth)) = (zip_halves(ac_low, bd_low), zip_halves(ac_high, bd_high));
    [first, second, third, fourth]
}

/// Interleaves within each half: `a0 b0 a1 b1 | a4 b4 a5 b5` and `a2 b2 a3 b3 | a6 b6 a7 b7`.
#[inline(always)]
pub(crate) fn zip_halves<S: Simd>(a: f32x8<S>, b: f32x8<S>) -> (f32x8<S>, f32x8<S>) {
    let simd = a.simd;
    // AVX2 does each in one instruction, which the portable operations cannot ask for.
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = simd.level().as_avx2() {
        let (low, high) = avx2::zip_halves(avx2, a.to_array(), b.to_array());
        return (low.simd_into(simd), high.simd_into(simd));
    }
    let (a, b) = (simd.split_f32x8(a), simd.split_f32x8(b));
    (a.0.zip_low(b.0).combine(a.1.zip_low(b.1)), a.0.zip_high(b.0).combine(a.1.zip_high(b.1)))
}

/// `a0 b0 c0 a1`, `b1 c1 a2 b2` and `c2 a3 b3 c3`.
#[inline(always)]
#[cfg_attr(not(target_arch = "x86_64"), allow(unused_variables, reason = "only AVX2 needs the token"))]
pub(crate) fn zip_three<S: Simd>(simd: S, [a, b, c]: [[f64; 4]; 3]) -> [[f64; 4]; 3] {
    #[cfg(target_arch = "x86_64")]
    if let Some(avx2) = simd.level().as_avx2() {
        return avx2::zip_three(avx2, [a, b, c]);
    }
    [[a[0], b[0], c[0], a[1]], [b[1], c[1], a[2], b[2]], [c[2], a[3], b[3], c[3]]]
}

#[cfg(target_arch = "x86_64")]
mod avx2 {
    use std::arch::x86_64::*;

    use bytemuck::cast;

    fearless_simd::kernel!(
        #[inline(always)]
        pub(super) fn estimate_inverse_sqrt(_avx2: Avx2, x: [f32; 8]) -> [f32; 8] {
            cast(_mm256_rsqrt_ps(cast(x)))
        }
    );

    fearless_simd::kernel!(
        #[inline(always)]
        pub(super) fn zip_three(_avx2: Avx2, columns: [[f64; 4]; 3]) -> [[f64; 4]; 3] {
            let [a, b, c] = cast(columns);
            let (ab, ca, bc) =
                (_mm256_unpacklo_pd(a, b), _mm256_blend_pd::<0b1010>(c, a), _mm256_unpackhi_pd(b, c));
            cast([
                _mm256_permute2f128_pd::<0x20>(ab, ca),
                _mm256_blend_pd::<0b1100>(bc, ab),
                _mm256_permute2f128_pd::<0x31>(ca, bc),
            ])
        }
    );

    fearless_simd::kernel!(
        #[inline(always)]
        pub(super) fn zip_halves(_avx2: Avx2, a: [f32; 8], b: [f32; 8]) -> ([f32; 8], [f32; 8]) {
            let (a, b) = (cast(a), cast(b));
            (cast(_mm256_unpacklo_ps(a, b)), cast(_mm256_unpackhi_ps(a, b)))
        }
    );
}

/// Eight vectors.
#[derive(Clone, Copy)]
pub(crate) struct Vec3x8<S: Simd> {
    pub x: f32x8<S>,
    pub y: f32x8<S>,
    pub z: f32x8<S>,
}

impl<S: Simd> Vec3x8<S> {
    #[inline(always)]
    pub fn new(x: f32x8<S>, y: f32x8<S>, z: f32x8<S>) -> Self {
        Self { x, y, z }
    }

    #[inline(always)]
    pub fn splat(simd: S, vector: &[f32; 3]) -> Self {
        Self::new(splat(simd, vector[0]), splat(simd, vector[1]), splat(simd, vector[2]))
    }

    #[inline(always)]
    pub fn load(simd: S, [x, y, z]: &[[f32; LANES]; 3]) -> Self {
        Self::new((*x).simd_into(simd), (*y).simd_into(simd), (*z).simd_into(simd))
    }

    #[inline(always)]
    pub fn spread(&self, lane: usize) -> Self {
        Self::new(spread(&self.x, lane), spread(&self.y, lane), spread(&self.z, lane))
    }

    /// `self * factor + addend`.
    #[inline(always)]
    pub fn mul_add(self, factor: f32x8<S>, addend: Self) -> Self {
        Self::new(
            self.x.mul_add(factor, addend.x),
            self.y.mul_add(factor, addend.y),
            self.z.mul_add(factor, addend.z),
        )
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> f32x8<S> {
        self.x.mul_add(other.x, self.y.mul_add(other.y, self.z * other.z))
    }

    #[inline(always)]
    pub fn cross(self, other: Self) -> Self {
        Self::new(
            self.y.mul_sub(other.z, self.z * other.y),
            self.z.mul_sub(other.x, self.x * other.z),
            self.x.mul_sub(other.y, self.y * other.x),
        )
    }
}

impl<S: Simd> Add for Vec3x8<S> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y, self.z + other.z)
    }
}

impl<S: Simd> Sub for Vec3x8<S> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y, self.z - other.z)
    }
}

impl<S: Simd> Mul<f32x8<S>> for Vec3x8<S> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: f32x8<S>) -> Self {
        Self::new(self.x * factor, self.y * factor, self.z * factor)
    }
}

/// Eight quaternions.
#[derive(Clone, Copy)]
pub(crate) struct Quatx8<S: Simd> {
    pub xyz: Vec3x8<S>,
    pub w: f32x8<S>,
}

impl<S: Simd> Quatx8<S> {
    /// Turns each frame about its own X axis, given the sine and cosine of half the angle.
    #[inline(always)]
    pub fn rolled(self, sin: f32x8<S>, cos: f32x8<S>) -> Self {
        let (Vec3x8 { x, y, z }, w) = (self.xyz, self.w);
        Self {
            xyz: Vec3x8::new(x.mul_add(cos, w * sin), y.mul_add(cos, z * sin), z.mul_sub(cos, y * sin)),
            w: w.mul_sub(cos, x * sin),
        }
    }

    /// A world vector in each frame's own coordinates.
    #[inline(always)]
    pub fn to_local(self, vector: Vec3x8<S>) -> Vec3x8<S> {
        let cross = vector.cross(self.xyz);
        let doubled = cross + cross;
        doubled.mul_add(self.w, vector) + doubled.cross(self.xyz)
    }

    /// Where each rotation takes X, Y and Z.
    #[inline(always)]
    pub fn axes(self) -> [Vec3x8<S>; 3] {
        let (Vec3x8 { x, y, z }, w) = (self.xyz, self.w);
        let (x2, y2, z2) = (x + x, y + y, z + z);
        let (xx, yy, zz) = (x * x2, y * y2, z * z2);
        let (wx, wy, wz) = (w * x2, w * y2, w * z2);
        [
            Vec3x8::new(1.0 - (yy + zz), x.mul_add(y2, wz), x.mul_sub(z2, wy)),
            Vec3x8::new(x.mul_sub(y2, wz), 1.0 - (xx + zz), y.mul_add(z2, wx)),
            Vec3x8::new(x.mul_add(z2, wy), y.mul_sub(z2, wx), 1.0 - (xx + yy)),
        ]
    }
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
    fn every_level_interleaves_alike() {
        for level in levels() {
            let columns = [[0.0, 3.0, 6.0, 9.0], [1.0, 4.0, 7.0, 10.0], [2.0, 5.0, 8.0, 11.0]];
            let zipped = dispatch!(level, simd => zip_three(simd, columns));
            assert!(zipped.as_flattened().iter().copied().eq((0..12).map(f64::from)), "{zipped:?}");
        }
    }

    #[test]
    fn inverse_roots_are_as_good_as_stated() {
        for (level, step) in
            levels().into_iter().flat_map(|level| (-37_000..37_000).map(move |step| (level, step)))
        {
            let x = 10_f32.powf(step as f32 / 1000.0);
            let [fine, rough] = dispatch!(level, simd => [inverse_sqrt(splat(simd, x))[0], rough_inverse_sqrt(splat(simd, x))[0]]);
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
                let (sin, cos) = half_angle_sin_cos(splat(simd, turns));
                (f64::from(sin[0]), f64::from(cos[0]))
            });
            let expected = (std::f64::consts::PI * f64::from(turns)).sin_cos();
            assert!((sin - expected.0).abs() <= 3e-7 && (cos - expected.1).abs() <= 3e-7, "at {turns}");
        }
    }
}
