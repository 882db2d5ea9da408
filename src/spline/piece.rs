//! Part of a curve on which arc length and twist are polynomials.

use std::mem::offset_of;

use bytemuck::{Pod, Zeroable, bytes_of, cast_slice};
use glam::{DVec3, Vec3, Vec3A, Vec4};

/// The number of terms in a piece's polynomials.
pub(crate) const TERMS: usize = 16;

/// Part `index` of the `2^depth` equal parts of a curve's Bézier parameter.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct ParameterRange {
    index: u32,
    pub depth: u32,
}

impl ParameterRange {
    pub const WHOLE: Self = Self { index: 0, depth: 0 };

    pub fn halves(self) -> [Self; 2] {
        [0, 1].map(|half| Self { index: 2 * self.index + half, depth: self.depth + 1 })
    }

    /// The parameter at its middle, and how far that is from its ends.
    pub fn middle_and_radius(self) -> [f64; 2] {
        let radius = 0.5 / f64::from(1_u32 << self.depth);
        [f64::from(2 * self.index + 1) * radius, radius]
    }
}

/// Part of a curve, with a parameter `x` that runs from -1 to 1.
///
/// Lengths are in units of `size`, which makes the speed 1 at the middle. That keeps f32 as precise on
/// a tiny piece as on a large one. The velocity is `tangent + acceleration x + half_jerk x²`.
///
/// The f32 fields come in rows of four, which is how SIMD code moves them.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C, align(16))]
pub(crate) struct Piece {
    /// The unit tangent at the middle.
    pub tangent: [f32; 3],
    /// What restores a frame's length after `turned_unnormalized` has taken it to the middle and the end.
    pub frame_scale: f32,
    pub acceleration: [f32; 3],
    /// `extra_arc` at the start.
    pub start_extra_arc: f32,
    pub half_jerk: [f32; 3],
    pub end_extra_arc: f32,
    /// The unit tangent at the start.
    pub start_tangent: [f32; 3],
    /// `twist` at the start.
    pub start_twist: f32,
    pub end_tangent: [f32; 3],
    pub end_twist: f32,
    /// A first guess of `x` is `arc + a arc² + b arc³`. These are `a` and `b` before the middle, and after it.
    pub guess: [[f32; 2]; 2],
    /// The factors of x, x², … in the arc length from the middle, less `x`.
    pub extra_arc: [f32; TERMS],
    /// The same for an angle in radians. Take the middle's frame to the tangent at `x` by the shortest
    /// rotation, and roll it by this: that is the frame which has not twisted on the way.
    pub twist: [f32; TERMS],
    /// The point at `x = 0`.
    pub middle: [f64; 3],
    pub size: f64,
    /// `x` is linear in the curve's own parameter over this, unless the whole curve is straight.
    pub range: ParameterRange,
    /// Not zero if this is a line that stands for a cusp, so that its curvature means nothing.
    pub is_cusp: u32,
    padding: u32,
}

impl Piece {
    /// For lanes that have none.
    pub const EMPTY: Self = bytemuck::zeroed();

    /// The straight piece `middle ± half`, which must have a length.
    pub fn line(middle: DVec3, half: DVec3, range: ParameterRange) -> Self {
        let tangent = half.normalize().as_vec3().to_array();
        Self {
            tangent,
            frame_scale: 0.25,
            start_tangent: tangent,
            end_tangent: tangent,
            middle: middle.to_array(),
            size: half.length(),
            range,
            ..Self::default()
        }
    }

    /// The `x` at a parameter of the curve; outside ±1 if that is in another piece.
    pub fn x_at_parameter(&self, t: f64) -> f64 {
        let [middle, radius] = self.range.middle_and_radius();
        (t - middle) / radius
    }

    /// The unit tangents at the start, the middle and the end.
    #[inline(always)]
    pub fn tangents(&self) -> [Vec3A; 3] {
        // Each is one load, with the rest of its row in the spare lane.
        let row = |offset: usize| Vec3A::from_vec4(Vec4::from_slice(cast_slice(&bytes_of(self)[offset..])));
        [
            row(offset_of!(Self, start_tangent)),
            row(offset_of!(Self, tangent)),
            row(offset_of!(Self, end_tangent)),
        ]
    }

    /// Arc length from the middle to each end, in units of `size`; the first is negative.
    #[inline]
    pub fn arc_ends(&self) -> [f64; 2] {
        [f64::from(self.start_extra_arc) - 1.0, f64::from(self.end_extra_arc) + 1.0]
    }

    /// Arc length from the middle to `x`, in units of `size`.
    pub fn arc_at(&self, x: f64) -> f64 {
        x + evaluate(&self.extra_arc, x)
    }

    /// [`twist`](Self::twist) at `x`.
    pub fn twist_at(&self, x: f64) -> f64 {
        evaluate(&self.twist, x)
    }

    /// The point at `x`, in world coordinates.
    #[inline]
    pub fn point(&self, x: f64) -> DVec3 {
        let [v0, v1, v2] = self.velocity_terms();
        DVec3::from(self.middle) + (v0 + (v1 * 0.5 + v2 * (x * (1.0 / 3.0))) * x) * (x * self.size)
    }

    /// Velocity and acceleration at `x`, in units of `size`.
    pub fn derivatives(&self, x: f64) -> [DVec3; 2] {
        let [v0, v1, v2] = self.velocity_terms();
        [v0 + (v1 + v2 * x) * x, v1 + v2 * (2.0 * x)]
    }

    #[inline]
    fn velocity_terms(&self) -> [DVec3; 3] {
        let widen = |term: [f32; 3]| Vec3::from(term).as_dvec3();
        [widen(self.tangent), widen(self.acceleration), widen(self.half_jerk)]
    }
}

/// `Σ terms[i] xⁱ⁺¹`.
fn evaluate(terms: &[f32; TERMS], x: f64) -> f64 {
    terms.iter().rfold(0.0, |sum, &term| (sum + f64::from(term)) * x)
}
