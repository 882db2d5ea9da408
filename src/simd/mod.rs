//! Maths on eight values at once.
//!
//! Everything here is inlined into a caller that runs under `fearless_simd::dispatch!`, which is how
//! it comes to be compiled for the instruction set found at run time. A function or closure that is
//! not inlined loses that, so SIMD code uses `#[inline(always)]` and plain loops, not `array::map`.

mod functions;
mod transpose;
mod vector;

use fearless_simd::{f32x8, f64x8, prelude::*};
pub(crate) use functions::{half_angle_sin_cos, inverse_sqrt, polynomial, rough_inverse_sqrt};
pub(crate) use transpose::{Records, gather, scatter, to_rows, zip_halves, zip_three};
pub(crate) use vector::{DVec3x8, Quatx8, Vec3x8};

pub(crate) const LANES: usize = 8;

#[inline(always)]
pub(crate) fn splat<S: Simd>(simd: S, value: f32) -> f32x8<S> {
    f32x8::splat(simd, value)
}

/// `f64::min` for numbers that are not NaN, which is one instruction and not four.
#[inline(always)]
pub(crate) fn lesser(a: f64, b: f64) -> f64 {
    if a < b { a } else { b }
}

/// Likewise for `f64::max`.
#[inline(always)]
pub(crate) fn greater(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}

/// Rounds to f32.
#[inline(always)]
pub(crate) fn narrow<S: Simd>(values: f64x8<S>) -> f32x8<S> {
    let (low, high) = values.split();
    low.narrow(high)
}

/// Gives `work` a stack frame of its own in a build that is not optimised. There every inlined value
/// has its own slot, and all the loops in one frame would overflow a stack of 1 MiB.
#[inline(always)]
pub(crate) fn in_own_frame<S: Simd, T>(simd: S, work: impl FnOnce() -> T) -> T {
    simd.vectorize(work)
}

/// Asks the processor to bring some items into its cache, and does not wait. Stable Rust can do that only
/// on x86-64. Elsewhere this does nothing.
#[inline(always)]
pub(crate) fn prefetch<T>(items: &[T]) {
    const CACHE_LINE_BYTES: usize = 64;
    for offset in (0..size_of_val(items)).step_by(CACHE_LINE_BYTES) {
        let _line = items.as_ptr().cast::<i8>().wrapping_add(offset);
        #[cfg(target_arch = "x86_64")]
        #[allow(unsafe_code, reason = "every x86-64 has SSE, and a prefetch neither reads nor faults")]
        unsafe {
            std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T1 }>(_line);
        }
    }
}
