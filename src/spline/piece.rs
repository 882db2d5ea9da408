//! Cutting a curve into pieces on which arc length and twist are polynomials.
//!
//! An ordinary curve is one piece. Hairpins and cusps are halved until each part is tame.

use fearless_simd::{f32x8, prelude::*};
use glam::{DVec3, Vec3A};

use super::bezier::Bezier;
use super::integral::{Integral, QUADRATURE, Quadrature};
use crate::lanes::{Vec3x8, splat};

/// Halvings after which a piece is taken to be straight. Only cusps get that far.
const MAX_DEPTH: u32 = 24;
/// Keeps distance within about 1e-7 of the piece's length.
const ARC_TOLERANCE: f32 = 4e-6;
/// Keeps the frame within about 1e-6 radians.
const TURN_TOLERANCE: f32 = 3e-5;
/// How far speed may stray from that at the middle, so that two steps invert the arc length.
const MAX_SPEED_RATIO: f32 = 2.5;

/// Part of a curve, with a parameter `x` that runs from -1 to 1.
///
/// Lengths are in units of `size`, which makes the speed 1 at the middle. That keeps f32 as
/// precise on a tiny piece as on a large one.
#[derive(Clone, Copy, Debug)]
pub(super) struct Piece {
    /// The curve's own parameter is `t + radius x`, unless the whole curve is straight.
    t: f64,
    radius: f64,
    /// The point at `x = 0`.
    pub middle: DVec3,
    pub size: f64,
    /// The derivative of position is `velocity[0] + velocity[1] x + velocity[2] x²`.
    pub velocity: [[f32; 3]; 3],
    /// Unit tangents at both ends.
    pub end_tangents: [Vec3A; 2],
    /// Arc length from the middle, less `x`.
    pub extra_arc: Integral,
    /// Radians by which to roll the middle's frame, once the shortest rotation has taken it to
    /// the tangent at `x`, to get the frame that has not twisted on the way.
    pub turn: Integral,
    /// Stands for a cusp, so its curvature means nothing.
    pub is_cusp: bool,
}

impl Piece {
    /// Appends the pieces of `curve` in order; none if it has no length.
    #[inline(always)]
    pub fn cut<S: Simd>(simd: S, curve: &Bezier, pieces: &mut Vec<Self>) {
        if curve.is_point() {
            return;
        }
        if curve.is_straight() {
            let half = curve.chord() * 0.5;
            pieces.extend(Self::line(curve.start + half, half));
            return;
        }
        let quadrature = &*QUADRATURE;
        // The part `index` of `2^depth`, in a depth-first walk.
        let (mut index, mut depth) = (0_u32, 0);
        loop {
            let radius = 0.5 / f64::from(1_u32 << depth);
            let t = f64::from(2 * index + 1) * radius;
            if let Some(piece) = Self::fit(simd, quadrature, curve, t, radius) {
                pieces.push(piece);
            } else if depth < MAX_DEPTH {
                (index, depth) = (2 * index, depth + 1);
                continue;
            } else if let Some(line) = Self::line(curve.point(t), curve.derivatives(t)[0] * radius) {
                pieces.push(Self { t, radius, is_cusp: true, ..line });
            }
            let finished_levels = index.trailing_ones();
            if finished_levels == depth {
                return;
            }
            (index, depth) = ((index >> finished_levels) + 1, depth - finished_levels);
        }
    }

    fn line(middle: DVec3, half: DVec3) -> Option<Self> {
        let direction = half.try_normalize()?.as_vec3a();
        Some(Self {
            t: 0.5,
            radius: 0.5,
            middle,
            size: half.length(),
            velocity: [direction.to_array(), [0.0; 3], [0.0; 3]],
            end_tangents: [direction; 2],
            extra_arc: Integral::default(),
            turn: Integral::default(),
            is_cusp: false,
        })
    }

    /// The piece for `t ± radius`, if it meets the tolerances.
    #[inline(always)]
    fn fit<S: Simd>(simd: S, quadrature: &Quadrature, curve: &Bezier, t: f64, radius: f64) -> Option<Self> {
        let [first, second, third] = curve.derivatives(t);
        let speed = first.length();
        let inverse = speed.recip();
        let exact = [first * inverse, second * (radius * inverse), third * (0.5 * radius * radius * inverse)];
        let [v0, v1, v2] = [exact[0].as_vec3a(), exact[1].as_vec3a(), exact[2].as_vec3a()];
        let velocity = [v0.to_array(), v1.to_array(), v2.to_array()];

        let x = f32x8::simd_from(simd, quadrature.points);
        let ahead = Rates::at(&velocity, x);
        let behind = Rates::at(&velocity, -x);
        if !(ahead.is_tame() && behind.is_tame()) {
            return None;
        }
        let (extra_arc, arc_holds) =
            Integral::fit(quadrature, ahead.speed - 1.0, behind.speed - 1.0, ARC_TOLERANCE);
        // The shortest rotation from the middle's tangent c to v twists at the rate
        // c · (v × v') / (|v| (|v| + c · v)), and on a cubic that numerator is x² det(velocity).
        let numerator = x * x * v0.dot(v1.cross(v2));
        let (turn, turn_holds) = Integral::fit(
            quadrature,
            numerator / ahead.twist_divisor(),
            numerator / behind.twist_divisor(),
            TURN_TOLERANCE,
        );
        (arc_holds && turn_holds).then_some(Self {
            t,
            radius,
            middle: curve.point(t),
            size: speed * radius,
            velocity,
            end_tangents: [
                (exact[0] - exact[1] + exact[2]).as_vec3a().normalize(),
                (exact[0] + exact[1] + exact[2]).as_vec3a().normalize(),
            ],
            extra_arc,
            turn,
            is_cusp: false,
        })
    }

    /// The `x` at a parameter of the curve; outside ±1 if that is in another piece.
    pub fn parameter_of(&self, t: f64) -> f64 {
        (t - self.t) / self.radius
    }

    /// Arc length from the middle to each end, in units of `size`; the first is negative.
    #[inline(always)]
    pub fn arc_ends(&self) -> [f64; 2] {
        [f64::from(self.extra_arc.ends[0]) - 1.0, f64::from(self.extra_arc.ends[1]) + 1.0]
    }

    /// The offset from the middle, and its first two derivatives, in units of `size`.
    pub fn motion(&self, x: f64) -> [DVec3; 3] {
        let [v0, v1, v2] = self.velocity.map(|term| Vec3A::from(term).as_dvec3());
        [(v0 + (v1 / 2.0 + v2 * (x / 3.0)) * x) * x, v0 + (v1 + v2 * x) * x, v1 + v2 * (2.0 * x)]
    }

    /// The `x` whose arc length from the middle is `arc`, in units of `size`.
    pub fn parameter_at(&self, arc: f64) -> f64 {
        let [before, after] = self.arc_ends();
        let mut x = (arc / if arc < 0.0 { -before } else { after }).clamp(-1.0, 1.0);
        for _ in 0..12 {
            let step = (x + self.extra_arc.at(x) - arc) / self.motion(x)[1].length();
            x = (x - step).clamp(-1.0, 1.0);
            if step.abs() < 1e-5 {
                break;
            }
        }
        x
    }

    /// A first guess at [`parameter_at`](Self::parameter_at) for eight lengths: a parabola on each
    /// side that is right at the end, and right to first order at the middle.
    #[inline(always)]
    pub fn guess_parameters<S: Simd>(&self, arc: f32x8<S>) -> f32x8<S> {
        let is_behind = arc.simd_lt(0.0);
        let [before, after] = self.extra_arc.ends;
        let extra = is_behind.select(splat(arc.simd, before), splat(arc.simd, after));
        let share = arc / (extra + splat(arc.simd, 1.0).copysign(arc));
        arc - extra * (share * share)
    }

    /// One step of Chebyshev's method: Newton's step, corrected for the change of speed along it.
    #[inline(always)]
    pub fn refine_parameters<S: Simd>(&self, x: f32x8<S>, arc: f32x8<S>) -> f32x8<S> {
        let (velocity, acceleration) = derivatives(&self.velocity, x);
        let squared = velocity.dot(velocity);
        let (speed, inverse_squared) = (squared.sqrt(), 1.0 / squared);
        let step = ((x - arc) + self.extra_arc.at_lanes(x)) * (speed * inverse_squared);
        let correction = velocity.dot(acceleration) * 0.5 * inverse_squared;
        ((x - step) - step * step * correction).max(-1.0).min(1.0)
    }
}

/// A piece's velocity and acceleration.
#[inline(always)]
pub(super) fn derivatives<S: Simd>([v0, v1, v2]: &[[f32; 3]; 3], x: f32x8<S>) -> (Vec3x8<S>, Vec3x8<S>) {
    let v2 = Vec3x8::splat(x.simd, v2);
    let slope = v2.mul_add(x, Vec3x8::splat(x.simd, v1));
    (slope.mul_add(x, Vec3x8::splat(x.simd, v0)), v2.mul_add(x, slope))
}

/// Speed, and its part along the middle's tangent.
struct Rates<S: Simd> {
    speed: f32x8<S>,
    forward: f32x8<S>,
}

impl<S: Simd> Rates<S> {
    #[inline(always)]
    fn at(terms: &[[f32; 3]; 3], x: f32x8<S>) -> Self {
        let (velocity, _) = derivatives(terms, x);
        Self { speed: velocity.dot(velocity).sqrt(), forward: velocity.dot(Vec3x8::splat(x.simd, &terms[0])) }
    }

    /// False for NaN too, which is what a cusp at the middle gives.
    #[inline(always)]
    fn is_tame(&self) -> bool {
        let steady = self.speed.simd_ge(1.0 / MAX_SPEED_RATIO) & self.speed.simd_le(MAX_SPEED_RATIO);
        (steady & self.forward.simd_ge(0.0)).all_true()
    }

    #[inline(always)]
    fn twist_divisor(&self) -> f32x8<S> {
        self.speed * (self.speed + self.forward)
    }
}
