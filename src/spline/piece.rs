//! Part of a curve on which arc length and twist are polynomials.

use std::ops::Deref;

use fearless_simd::{f32x8, f64x4, prelude::*};
use glam::{DVec3, DVec4, Vec3A};

use super::bezier::Bezier;
use super::integral::Integral;
use crate::lanes::Vec3x8;

/// The part `index` of the `2^depth` equal parts of a curve's parameter.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Part {
    index: u32,
    pub depth: u8,
}

impl Part {
    pub const WHOLE: Self = Self { index: 0, depth: 0 };

    pub fn halves(self) -> [Self; 2] {
        [0, 1].map(|half| Self { index: 2 * self.index + half, depth: self.depth + 1 })
    }

    /// The parameter at its middle, and how far that is from its ends.
    #[inline(always)]
    fn middle_and_radius(self) -> [f64; 2] {
        let radius = 0.5 / f64::from(1_u32 << self.depth);
        [f64::from(2 * self.index + 1) * radius, radius]
    }
}

/// What a [`Piece`] is made from.
pub(super) struct Draft {
    part: Part,
    middle: DVec3,
    size: f64,
    /// Times `pace`, this is the piece's.
    velocity: [DVec3; 3],
    pace: f64,
}

impl Draft {
    #[inline(always)]
    pub fn new(curve: &Bezier, part: Part) -> Self {
        let [t, radius] = part.middle_and_radius();
        let [first, second, third] = curve.derivatives(t);
        let velocity = [first, second * radius, third * (0.5 * radius * radius)];
        Self {
            part,
            middle: curve.point(t),
            size: first.length() * radius,
            velocity,
            pace: first.length_recip(),
        }
    }
}

/// Part of a curve, with a parameter `x` that runs from -1 to 1.
///
/// Lengths are in units of `size`, which makes the speed 1 at the middle. That keeps f32 as
/// precise on a tiny piece as on a large one.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Piece {
    /// `x` is linear in the curve's own parameter, unless the whole curve is straight.
    part: Part,
    /// The point at `x = 0`.
    pub middle: DVec3,
    pub size: f64,
    /// The derivative of position is `velocity[0] + velocity[1] x + velocity[2] x²`.
    pub velocity: [Vec3A; 3],
    /// Velocity, and one over the speed, at both ends.
    end_velocities: [Vec3A; 2],
    pub end_paces: [f32; 2],
    /// Arc length from the middle, less `x`.
    pub extra_arc: Integral,
    /// Radians by which to roll the middle's frame, once the shortest rotation has taken it to
    /// the tangent at `x`, to get the frame that has not twisted on the way.
    pub turn: Integral,
    /// Stands for a cusp, so its curvature means nothing.
    pub is_cusp: bool,
}

impl Piece {
    /// Sets everything but the integrals.
    #[inline(always)]
    pub fn shape<S: Simd>(&mut self, simd: S, draft: &Draft) {
        (self.part, self.middle, self.size, self.is_cusp) = (draft.part, draft.middle, draft.size, false);
        let [v0, v1, v2] = &draft.velocity;
        let scaled = |term: &DVec3| f64x4::simd_from(simd, [term.x, term.y, term.z, 0.0]) * draft.pace;
        let (v0, v1, v2) = (scaled(v0), scaled(v1), scaled(v2));
        let narrow = |term: f64x4<S>| Vec3A::from_vec4(DVec4::from(term.to_array()).as_vec4());
        self.velocity = [narrow(v0), narrow(v1), narrow(v2)];
        // Summed in f64, so that a handle along an axis gives a tangent along it.
        self.end_velocities = [narrow((v0 + v2) - v1), narrow((v0 + v2) + v1)];
        self.end_paces = [self.end_velocities[0].length_recip(), self.end_velocities[1].length_recip()];
    }

    /// The unit tangent at the start (0) or the end (1).
    #[inline(always)]
    pub fn end_tangent(&self, end: usize) -> Vec3A {
        self.end_velocities[end] * self.end_paces[end]
    }

    /// The straight piece `middle ± half`, which must have a length.
    pub fn line(middle: DVec3, half: DVec3, part: Part) -> Self {
        let direction = half.normalize().as_vec3a();
        Self {
            part,
            middle,
            size: half.length(),
            velocity: [direction, Vec3A::ZERO, Vec3A::ZERO],
            end_velocities: [direction; 2],
            end_paces: [1.0; 2],
            ..Self::default()
        }
    }

    /// A line in place of a part that no halving has tamed, if it has a length.
    pub fn cusp(curve: &Bezier, part: Part) -> Option<Self> {
        let [t, radius] = part.middle_and_radius();
        let half = curve.derivatives(t)[0] * radius;
        half.try_normalize().map(|_| Self { is_cusp: true, ..Self::line(curve.point(t), half, part) })
    }

    /// The `x` at a parameter of the curve; outside ±1 if that is in another piece.
    pub fn parameter_of(&self, t: f64) -> f64 {
        let [middle, radius] = self.part.middle_and_radius();
        (t - middle) / radius
    }

    /// Arc length from the middle to each end, in units of `size`; the first is negative.
    #[inline(always)]
    pub fn arc_ends(&self) -> [f64; 2] {
        [f64::from(self.extra_arc.ends[0]) - 1.0, f64::from(self.extra_arc.ends[1]) + 1.0]
    }

    /// The offset from the middle, and its first two derivatives, in units of `size`.
    pub fn motion(&self, x: f64) -> [DVec3; 3] {
        let [v0, v1, v2] = self.velocity.map(|term| term.as_dvec3());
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

    #[inline(always)]
    pub fn velocity_lanes<S: Simd>(&self, simd: S) -> [Vec3x8<S>; 3] {
        let [v0, v1, v2] = &self.velocity;
        [Vec3x8::splat(simd, v0.as_ref()), Vec3x8::splat(simd, v1.as_ref()), Vec3x8::splat(simd, v2.as_ref())]
    }

    /// Velocity and acceleration.
    #[inline(always)]
    pub fn derivatives<S: Simd>(&self, x: f32x8<S>) -> (Vec3x8<S>, Vec3x8<S>) {
        let [v0, v1, v2] = self.velocity_lanes(x.simd);
        let slope = v2.mul_add(x, v1);
        (slope.mul_add(x, v0), v2.mul_add(x, slope))
    }
}

/// The pieces of a curve. Most are one piece, which is kept in line.
#[derive(Clone, Debug, Default)]
pub(super) struct Pieces {
    is_whole: bool,
    whole: Piece,
    parts: Vec<Piece>,
}

impl Pieces {
    /// Makes them one piece, which the caller must fill in.
    #[inline(always)]
    pub fn reset_to_whole(&mut self) -> &mut Piece {
        self.is_whole = true;
        &mut self.whole
    }

    /// Makes them none, and gives the list to add to.
    pub fn reset_to_parts(&mut self) -> &mut Vec<Piece> {
        self.is_whole = false;
        self.parts.clear();
        &mut self.parts
    }
}

impl Deref for Pieces {
    type Target = [Piece];

    #[inline(always)]
    fn deref(&self) -> &[Piece] {
        if self.is_whole { std::slice::from_ref(&self.whole) } else { &self.parts }
    }
}
