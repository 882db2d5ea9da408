//! Eight vectors, and eight quaternions, with one in each lane.

use std::ops::{Add, Mul, Sub};

use fearless_simd::{f32x8, f64x8, mask32x8, mask64x8, prelude::*};

/// Defines eight vectors of one precision.
macro_rules! vectors {
    ($name:ident, $lanes:ident, $mask:ident, $number:ty) => {
        #[derive(Clone, Copy)]
        pub(crate) struct $name<S: Simd> {
            pub x: $lanes<S>,
            pub y: $lanes<S>,
            pub z: $lanes<S>,
        }

        impl<S: Simd> $name<S> {
            #[inline(always)]
            pub fn new(x: $lanes<S>, y: $lanes<S>, z: $lanes<S>) -> Self {
                Self { x, y, z }
            }

            #[inline(always)]
            pub fn load(simd: S, [x, y, z]: &[[$number; 8]; 3]) -> Self {
                Self::new((*x).simd_into(simd), (*y).simd_into(simd), (*z).simd_into(simd))
            }

            #[inline(always)]
            pub fn select(mask: $mask<S>, a: Self, b: Self) -> Self {
                Self::new(mask.select(a.x, b.x), mask.select(a.y, b.y), mask.select(a.z, b.z))
            }

            /// `self * factor + addend`.
            #[inline(always)]
            pub fn mul_add(self, factor: impl SimdInto<$lanes<S>, S> + Copy, addend: Self) -> Self {
                Self::new(
                    self.x.mul_add(factor, addend.x),
                    self.y.mul_add(factor, addend.y),
                    self.z.mul_add(factor, addend.z),
                )
            }

            #[inline(always)]
            pub fn dot(self, other: Self) -> $lanes<S> {
                self.x.mul_add(other.x, self.y.mul_add(other.y, self.z * other.z))
            }
        }

        impl<S: Simd> Add for $name<S> {
            type Output = Self;

            #[inline(always)]
            fn add(self, other: Self) -> Self {
                Self::new(self.x + other.x, self.y + other.y, self.z + other.z)
            }
        }

        impl<S: Simd> Sub for $name<S> {
            type Output = Self;

            #[inline(always)]
            fn sub(self, other: Self) -> Self {
                Self::new(self.x - other.x, self.y - other.y, self.z - other.z)
            }
        }

        impl<S: Simd, F: SimdInto<$lanes<S>, S>> Mul<F> for $name<S> {
            type Output = Self;

            #[inline(always)]
            fn mul(self, factor: F) -> Self {
                let factor: $lanes<S> = factor.simd_into(self.x.simd);
                Self::new(self.x * factor, self.y * factor, self.z * factor)
            }
        }
    };
}

vectors!(Vec3x8, f32x8, mask32x8, f32);
vectors!(DVec3x8, f64x8, mask64x8, f64);

impl<S: Simd> Vec3x8<S> {
    /// The first three of four columns as vectors, and the fourth.
    #[inline(always)]
    pub fn split([x, y, z, rest]: [f32x8<S>; 4]) -> (Self, f32x8<S>) {
        (Self::new(x, y, z), rest)
    }

    /// The reverse of [`split`](Self::split).
    #[inline(always)]
    pub fn extend(self, rest: f32x8<S>) -> [f32x8<S>; 4] {
        [self.x, self.y, self.z, rest]
    }

    /// One lane's vector in all eight.
    #[inline(always)]
    pub fn broadcast(&self, lane: usize) -> Self {
        let simd = self.x.simd;
        Self::new(self.x[lane].simd_into(simd), self.y[lane].simd_into(simd), self.z[lane].simd_into(simd))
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

/// Eight quaternions.
#[derive(Clone, Copy)]
pub(crate) struct Quatx8<S: Simd> {
    pub xyz: Vec3x8<S>,
    pub w: f32x8<S>,
}

impl<S: Simd> Quatx8<S> {
    #[inline(always)]
    pub fn new([x, y, z, w]: [f32x8<S>; 4]) -> Self {
        Self { xyz: Vec3x8::new(x, y, z), w }
    }

    #[inline(always)]
    pub fn select(mask: mask32x8<S>, if_true: Self, if_false: Self) -> Self {
        Self { xyz: Vec3x8::select(mask, if_true.xyz, if_false.xyz), w: mask.select(if_true.w, if_false.w) }
    }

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
