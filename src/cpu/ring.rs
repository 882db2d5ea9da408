//! Positions and normals for many vertices that share a sample.

use fearless_simd::{f32x8, prelude::*};

use super::lengths::Lengths;
use super::map::{Lanes, Map, Plane};
use crate::lanes::{Vec3x8, spread};

/// A [`Map`] multiplied out, which pays when many blocks share it.
pub(super) struct Ring<S: Simd> {
    plane: Plane<S>,
    /// The frame's tangent, its up times the width, and its side times the height.
    normal_axes: [Vec3x8<S>; 3],
    /// The X of `Map::along`, as factors of 1, y and z.
    forward: Vec3x8<S>,
    /// What the source normal's X, Y and Z add along the tangent: a constant, then factors of y and z.
    area: f32x8<S>,
    leans: [[f32x8<S>; 2]; 2],
    /// The constant for its Y.
    climbing_lean: Option<f32x8<S>>,
}

impl<S: Simd> Ring<S> {
    #[inline(always)]
    pub fn new(map: &Map<S>) -> Self {
        let Map { plane, axes: [tangent, up, side], width, height, stretch, taper, spin, climb } = *map;
        Self {
            plane,
            normal_axes: [tangent, up * width, side * height],
            forward: Vec3x8::new(stretch, -spin.z * height, spin.y * width),
            area: width * height,
            leans: [
                [-taper[1] * width, spin.x * width * width],
                [-spin.x * height * height, -taper[0] * height],
            ],
            climbing_lean: climb.map(|climb| -climb * width),
        }
    }

    /// The ring of one lane, in all eight.
    #[inline(always)]
    pub fn spread(&self, lane: usize) -> Self {
        let ([tangent, up, side], [[a, b], [c, d]]) = (&self.normal_axes, &self.leans);
        Self {
            plane: self.plane.spread(lane),
            normal_axes: [tangent.spread(lane), up.spread(lane), side.spread(lane)],
            forward: self.forward.spread(lane),
            area: spread(&self.area, lane),
            leans: [[spread(a, lane), spread(b, lane)], [spread(c, lane), spread(d, lane)]],
            climbing_lean: self.climbing_lean.as_ref().map(|lean| spread(lean, lane)),
        }
    }

    /// [`Map::unchecked_pair`].
    #[inline(always)]
    pub fn unchecked_pair(&self, lanes: &Lanes<S>, lengths: &mut Lengths<S>) -> [Vec3x8<S>; 2] {
        let (Lanes { y, z, normal: source }, [[a, b], [c, d]]) = (*lanes, self.leans);
        let lean_y = y.mul_add(a, self.climbing_lean.map_or(z * b, |lean| z.mul_add(b, lean)));
        let lean = source.y.mul_add(lean_y, source.z.mul_add(y.mul_add(c, z * d), source.x * self.area));
        let forward = y.mul_add(self.forward.y, z.mul_add(self.forward.z, self.forward.x));
        let [tangent, up, side] = self.normal_axes;
        let normal = tangent.mul_add(lean, up.mul_add(source.y * forward, side * (source.z * forward)));
        [self.plane.position(lanes), normal * lengths.invert(normal)]
    }
}
