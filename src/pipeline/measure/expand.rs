//! From the nodes of eight curves to each curve's polynomial about its middle.

use fearless_simd::{f64x8, mask64x8, prelude::*};
use glam::DVec3;

use crate::simd::{DVec3x8, LANES};
use crate::spline::{Bezier, MIN_BISECTOR, Node, ParameterRange, Spline, handles};

/// A vector in each lane: all the X, all the Y, all the Z.
type Vectors = [[f64; LANES]; 3];

#[inline(always)]
fn set_lane(vectors: &mut Vectors, lane: usize, vector: impl Into<[f64; 3]>) {
    [vectors[0][lane], vectors[1][lane], vectors[2][lane]] = vector.into();
}

/// Parts of eight curves, each with a parameter `x` from -1 to 1.
pub(super) struct Expansions<S: Simd> {
    /// The point at `x = 0`.
    pub middle: DVec3x8<S>,
    /// The factors of 1, x and x² in the derivative of the position.
    pub velocity: [DVec3x8<S>; 3],
}

impl<S: Simd> Expansions<S> {
    /// Up to eight parts of curves. Few curves need this, so it is plain code.
    #[inline(always)]
    pub fn of_parts<'a>(simd: S, parts: impl Iterator<Item = (&'a Bezier, ParameterRange)>) -> Self {
        let (mut middle, mut velocity) = (Vectors::default(), [Vectors::default(); 3]);
        for (lane, (curve, range)) in parts.enumerate() {
            let [t, radius] = range.middle_and_radius();
            let [first, second, third] = curve.derivatives(t);
            set_lane(&mut middle, lane, curve.point(t));
            set_lane(&mut velocity[0], lane, first * radius);
            set_lane(&mut velocity[1], lane, second * (radius * radius));
            set_lane(&mut velocity[2], lane, third * (0.5 * radius * radius * radius));
        }
        let [v0, v1, v2] = &velocity;
        Self {
            middle: DVec3x8::load(simd, &middle),
            velocity: [DVec3x8::load(simd, v0), DVec3x8::load(simd, v1), DVec3x8::load(simd, v2)],
        }
    }
}

/// What the nodes say of eight whole curves.
#[derive(Default)]
pub(super) struct CurveNodes {
    /// The node before, the curve's own two, and the node after.
    positions: [Vectors; 4],
    smoothing: [f64; LANES],
    /// The first and last legs of the control polygon, in the lanes whose bits are set in `is_stated`.
    stated_legs: [Vectors; 2],
    is_stated: [u8; 2],
}

impl CurveNodes {
    /// Puts a curve in a lane, given the node before it, its own two, and the node after.
    #[inline(always)]
    pub fn set(&mut self, lane: usize, nodes @ [_, from, to, _]: [&Node; 4], smoothing: f64) {
        for (positions, node) in self.positions.iter_mut().zip(nodes) {
            set_lane(positions, lane, node.position);
        }
        self.smoothing[lane] = smoothing;
        self.set_leg(lane, 0, from.stated_handles().map(|[_, handle_out]| handle_out));
        self.set_leg(lane, 1, to.stated_handles().map(|[handle_in, _]| -handle_in));
    }

    /// States a lane's handles as the spline has them, since the lanes know of no limit.
    #[cold]
    pub fn set_limited_handles(&mut self, lane: usize, spline: &Spline, ends: [usize; 2]) {
        let [[_, handle_out], [handle_in, _]] =
            ends.map(|node| handles(spline.nodes(), &spline.options(), node));
        self.set_leg(lane, 0, Some(handle_out));
        self.set_leg(lane, 1, Some(-handle_in));
    }

    #[inline(always)]
    fn set_leg(&mut self, lane: usize, end: usize, leg: Option<DVec3>) {
        if let Some(leg) = leg {
            set_lane(&mut self.stated_legs[end], lane, leg);
            self.is_stated[end] |= 1 << lane;
        }
    }

    /// The SIMD twin of `Bezier::leaving`, then [`Expansions::of_parts`] for the whole of each curve.
    /// The lanes are then free to be set again.
    #[inline(always)]
    pub fn expand<S: Simd>(&mut self, simd: S) -> Expansions<S> {
        let (start, end) = (DVec3x8::load(simd, &self.positions[1]), DVec3x8::load(simd, &self.positions[2]));
        let mut legs = [DVec3x8::load(simd, &self.stated_legs[0]), DVec3x8::load(simd, &self.stated_legs[1])];
        let is_stated = std::mem::take(&mut self.is_stated);
        if is_stated != [u8::MAX; 2] {
            let chord = Chords::new(end - start);
            let beyond = [
                Chords::new(start - DVec3x8::load(simd, &self.positions[0])),
                Chords::new(DVec3x8::load(simd, &self.positions[3]) - end),
            ];
            let length = chord.length * f64x8::simd_from(simd, self.smoothing);
            for side in 0..2 {
                let is_stated = mask64x8::from_bitmask(simd, is_stated[side].into());
                legs[side] = DVec3x8::select(is_stated, legs[side], chord.bisector(&beyond[side], length));
            }
        }
        // With legs a, b and c, the velocity in t is 3 (a (1 - t)² + 2 b t (1 - t) + c t²). Put
        // t = (1 + x) / 2 and b = chord - a - c.
        let (chord, sum, difference) = (end - start, legs[0] + legs[1], legs[1] - legs[0]);
        Expansions {
            middle: start + difference.mul_add(-0.375, chord * 0.5),
            velocity: [
                sum.mul_add(-0.375, chord * 0.75),
                difference * 0.75,
                sum.mul_add(1.125, chord * -0.75),
            ],
        }
    }
}

/// The vectors from eight nodes to the next.
struct Chords<S: Simd> {
    vector: DVec3x8<S>,
    length: f64x8<S>,
}

impl<S: Simd> Chords<S> {
    #[inline(always)]
    fn new(vector: DVec3x8<S>) -> Self {
        Self { vector, length: vector.dot(vector).sqrt() }
    }

    /// A vector of this length along the sum of two chords' directions, or zero if that is nothing.
    #[inline(always)]
    fn bisector(&self, other: &Self, length: f64x8<S>) -> DVec3x8<S> {
        // The sum is taken times both lengths, which saves two divisions.
        let (zero, one) = (f64x8::splat(length.simd, 0.0), f64x8::splat(length.simd, 1.0));
        let other_length = other.length.simd_eq(0.0).select(one, other.length);
        let sum = self.vector.mul_add(other_length, other.vector * self.length);
        let size = sum.dot(sum).sqrt();
        sum * size.simd_gt(self.length * other_length * MIN_BISECTOR).select(length / size, zero)
    }
}
