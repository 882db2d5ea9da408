//! Fitting arc length and twist on eight pieces at once.
//!
//! # The twist
//!
//! Let `c` be the unit tangent at a piece's middle, `v` the velocity, and `T = v / |v|`. Turning the
//! middle's frame by the shortest rotation from `c` to `T` gives a frame that is cheap to find anywhere,
//! but that twists. That rotation is the quaternion `q = (c × T, 1 + c · T) / √(2 + 2 c · T)`, and its
//! angular velocity `2 q′ q⁻¹` has the part `-c · (T × T′) / (1 + c · T)` along `T`. Rolling at the opposite
//! rate undoes it, and in terms of `v` that rate is
//!
//! ```text
//! c · (v × v′) / (|v| (|v| + c · v))
//! ```
//!
//! With `v = c + v₁ x + v₂ x²`, the numerator is just `x² c · (v₁ × v₂)`.

use std::mem::offset_of;

use fearless_simd::{f32x8, prelude::*};

use super::chebyshev::{CHEBYSHEV, Integrand};
use super::expand::Expansions;
use crate::simd::{DVec3x8, LANES, Vec3x8, inverse_sqrt, narrow, scatter, splat};
use crate::spline::{NEGLIGIBLE_LENGTH, ParameterRange, Piece, TERMS};

/// Keeps distance within about 1e-7 of the piece's length.
const ARC_TOLERANCE: f32 = 4e-6;
/// Keeps the frame within about 1e-6 radians.
const TWIST_TOLERANCE: f32 = 3e-5;
/// How far speed may stray from that at the middle, so that a few steps invert the arc length.
const MAX_SPEED_RATIO: f32 = 2.5;
/// A piece that turns by more radians than this is surely not straight, whatever f32 has rounded.
const SURELY_CURVED: f32 = 1e-5;

/// What came of a fit. Each has a bit for each lane.
#[derive(Clone, Copy)]
pub(super) struct Verdicts {
    /// The piece meets the tolerances.
    pub holds: u8,
    /// It is surely neither a point nor a straight line.
    pub is_curved: u8,
}

/// Makes a piece of each expansion, as if each were a whole curve.
#[inline(always)]
pub(super) fn fit<S: Simd>(
    simd: S,
    expansions: &Expansions<S>,
    pieces: &mut [&mut Piece; LANES],
) -> Verdicts {
    let Expansions { middle, velocity: [v0, v1, v2] } = *expansions;
    let size = v0.dot(v0).sqrt();
    let per_size = 1.0 / size;
    // The ends are summed in f64, so that a handle along an axis gives a tangent along it.
    let ends = [to_f32((v0 + v2 - v1) * per_size), to_f32((v0 + v2 + v1) * per_size)];
    let [v0, v1, v2] = [to_f32(v0 * per_size), to_f32(v1 * per_size), to_f32(v2 * per_size)];

    let chebyshev = &*CHEBYSHEV;
    let (mut extra_speed, mut twist_rate) = (Integrand::new(simd), Integrand::new(simd));
    let (determinant, one) = (v0.dot(v1.cross(v2)), splat(simd, 1.0));
    let (mut slowest, mut fastest, mut least_forward) = (one, one, one);
    let forward_terms = [v0.dot(v1), v0.dot(v2)];
    for (point, &x) in chebyshev.points.iter().enumerate() {
        let (even, even_forward) = (v2.mul_add(x * x, v0), forward_terms[1].mul_add(x * x, 1.0));
        let (mut speeds, mut rates) = ([determinant; 2], [determinant * (x * x); 2]);
        for (side, x) in [x, -x].into_iter().enumerate() {
            let (velocity, forward) = (v1.mul_add(x, even), forward_terms[0].mul_add(x, even_forward));
            let speed = velocity.dot(velocity).sqrt();
            (slowest, fastest, least_forward) =
                (slowest.min(speed), fastest.max(speed), least_forward.min(forward));
            (speeds[side], rates[side]) = (speed, rates[side] / (speed * (speed + forward)));
        }
        extra_speed.set(point, speeds[0] - 1.0, speeds[1] - 1.0);
        twist_rate.set(point, rates[0], rates[1]);
    }
    // A cusp at the middle gives NaN, which may pass this test, but does not converge.
    let is_tame = slowest.simd_ge(1.0 / MAX_SPEED_RATIO)
        & fastest.simd_le(MAX_SPEED_RATIO)
        & least_forward.simd_ge(0.0);
    let extra_arc = extra_speed.integrate(chebyshev, ARC_TOLERANCE);
    let twist = twist_rate.integrate(chebyshev, TWIST_TOLERANCE);

    let inverse_speeds = [inverse_sqrt(ends[0].dot(ends[0])), inverse_sqrt(ends[1].dot(ends[1]))];
    let tangents = [ends[0] * inverse_speeds[0], ends[1] * inverse_speeds[1]];
    // Each turn multiplies a frame's length by 2 cos(θ / 2), which is √(2 + 2 cos θ).
    let frame_scale = 0.5 / ((v0.dot(tangents[0]) + 1.0) * (v0.dot(tangents[1]) + 1.0)).sqrt();
    let [a, b] = guess(-1.0, extra_arc.ends[0], inverse_speeds[0]);
    let [c, d] = guess(1.0, extra_arc.ends[1], inverse_speeds[1]);
    store(pieces, offset_of!(Piece, tangent), v0.extend(frame_scale));
    store(pieces, offset_of!(Piece, acceleration), v1.extend(extra_arc.ends[0]));
    store(pieces, offset_of!(Piece, half_jerk), v2.extend(extra_arc.ends[1]));
    store(pieces, offset_of!(Piece, start_tangent), tangents[0].extend(twist.ends[0]));
    store(pieces, offset_of!(Piece, end_tangent), tangents[1].extend(twist.ends[1]));
    store(pieces, offset_of!(Piece, guess), [a, b, c, d]);
    store_terms(pieces, offset_of!(Piece, extra_arc), &extra_arc.terms);
    store_terms(pieces, offset_of!(Piece, twist), &twist.terms);
    for (lane, piece) in pieces.iter_mut().enumerate() {
        (piece.middle, piece.size) = ([middle.x[lane], middle.y[lane], middle.z[lane]], size[lane]);
        (piece.range, piece.is_cusp) = (ParameterRange::WHOLE, 0);
    }

    let turns = [v0.cross(v1), v0.cross(v2)];
    let is_curved = (turns[0].dot(turns[0]) + turns[1].dot(turns[1])).simd_gt(SURELY_CURVED * SURELY_CURVED);
    Verdicts {
        holds: (is_tame & extra_arc.has_converged & twist.has_converged).to_bitmask() as u8,
        // A curve's size is at most 1.5 times its longest leg.
        is_curved: (is_curved.to_bitmask() & size.simd_gt(2.0 * NEGLIGIBLE_LENGTH).to_bitmask()) as u8,
    }
}

/// [`Piece::guess`] between the middle and the end at `x`: the cubic in arc length that has the right
/// value and slope at both.
#[inline(always)]
fn guess<S: Simd>(x: f32, extra_arc: f32x8<S>, inverse_speed: f32x8<S>) -> [f32x8<S>; 2] {
    let arc = extra_arc + x;
    let (slope, per_arc) = ((inverse_speed - 1.0) * arc, 1.0 / arc);
    let per_square = per_arc * per_arc;
    [extra_arc.mul_sub(-3.0, slope) * per_square, extra_arc.mul_add(2.0, slope) * per_square * per_arc]
}

#[inline(always)]
fn to_f32<S: Simd>(vectors: DVec3x8<S>) -> Vec3x8<S> {
    Vec3x8::new(narrow(vectors.x), narrow(vectors.y), narrow(vectors.z))
}

#[inline(always)]
fn store<S: Simd>(pieces: &mut [&mut Piece; LANES], offset: usize, columns: [f32x8<S>; 4]) {
    scatter(pieces.iter_mut().map(|piece| &mut **piece), offset, columns);
}

#[inline(always)]
fn store_terms<S: Simd>(pieces: &mut [&mut Piece; LANES], offset: usize, terms: &[f32x8<S>; TERMS]) {
    for (row, &columns) in terms.as_chunks::<4>().0.iter().enumerate() {
        store(pieces, offset + row * size_of::<[f32; 4]>(), columns);
    }
}
