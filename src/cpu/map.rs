//! The SIMD twin of `bend_vertex` in `shaders/bend.wgsl`: what samples do to eight vertices.

use fearless_simd::{f32x8, prelude::*};

use super::lengths::Lengths;
use super::sampling::SampleLanes;
use crate::bend::COLLAPSED;
use crate::lanes::{Quatx8, Vec3x8, inverse_sqrt, splat};
use crate::mesh::Block;

#[derive(Clone, Copy)]
pub(super) struct Lanes<S: Simd> {
    pub y: f32x8<S>,
    pub z: f32x8<S>,
    pub normal: Vec3x8<S>,
}

impl<S: Simd> Lanes<S> {
    #[inline(always)]
    pub fn load(simd: S, block: &Block) -> Self {
        Self {
            y: block.y.simd_into(simd),
            z: block.z.simd_into(simd),
            normal: Vec3x8::load(simd, &block.normal),
        }
    }
}

/// Where eight points of the source go. Every loop uses this one sum, so that copies meet to the bit.
#[derive(Clone, Copy)]
pub(super) struct Plane<S: Simd> {
    center: Vec3x8<S>,
    /// Where a unit of the source's Y, and of its Z, goes.
    up: Vec3x8<S>,
    side: Vec3x8<S>,
}

impl<S: Simd> Plane<S> {
    #[inline(always)]
    pub fn position(&self, lanes: &Lanes<S>) -> Vec3x8<S> {
        self.up.mul_add(lanes.y, self.side.mul_add(lanes.z, self.center))
    }

    #[inline(always)]
    pub fn spread(&self, lane: usize) -> Self {
        Self { center: self.center.spread(lane), up: self.up.spread(lane), side: self.side.spread(lane) }
    }
}

/// Samples, with all that does not depend on the vertex worked out.
#[derive(Clone, Copy)]
pub(super) struct Map<S: Simd> {
    pub plane: Plane<S>,
    /// The frame: tangent, up and side.
    pub axes: [Vec3x8<S>; 3],
    /// For shading. These are those of no bend at all where vectors are only rotated.
    pub width: f32x8<S>,
    pub height: f32x8<S>,
    pub stretch: f32x8<S>,
    pub taper: [f32x8<S>; 2],
    pub spin: Vec3x8<S>,
    pub climb: Option<f32x8<S>>,
}

impl<S: Simd> Map<S> {
    #[inline(always)]
    pub fn new(SampleLanes { rows, shear }: SampleLanes<S>) -> Self {
        let [[x, y, z, stretch], rotation, [width, height, widening, heightening], spin] = rows;
        let (zero, one, only_rotates) = (splat(x.simd, 0.0), splat(x.simd, 1.0), stretch.simd_eq(0.0));
        let axes = Quatx8 { xyz: Vec3x8::new(rotation[0], rotation[1], rotation[2]), w: rotation[3] }.axes();
        let (mut up, mut side, mut climb) = (axes[1], axes[2], None);
        if let Some([miter_y, miter_z, rise, _]) = shear {
            let miter = up.mul_add(miter_y, side * miter_z);
            (up, side, climb) = (miter.mul_add(miter_y, up), miter.mul_add(miter_z, side), Some(rise));
        }
        Self {
            plane: Plane {
                center: Vec3x8::new(x, y, z),
                up: up * height.abs().simd_lt(COLLAPSED).select(zero, height),
                side: side * width.abs().simd_lt(COLLAPSED).select(zero, width),
            },
            axes,
            width: only_rotates.select(one, width),
            height: only_rotates.select(one, height),
            stretch: only_rotates.select(one, stretch),
            taper: [widening, heightening],
            spin: Vec3x8::new(spin[0], spin[1], spin[2]),
            climb,
        }
    }

    /// The derivative of the position with respect to the source's X, in the frame's coordinates.
    #[inline(always)]
    fn along(&self, lanes: &Lanes<S>) -> Vec3x8<S> {
        let (y, z, spin) = (lanes.y * self.height, lanes.z * self.width, self.spin);
        let rise = match self.climb {
            Some(climb) => lanes.y.mul_add(self.taper[1], climb),
            None => lanes.y * self.taper[1],
        };
        Vec3x8::new(
            (-y).mul_add(spin.z, z.mul_add(spin.y, self.stretch)),
            (-z).mul_add(spin.x, rise),
            y.mul_add(spin.x, lanes.z * self.taper[0]),
        )
    }

    /// In the frame's coordinates, and of any length.
    #[inline(always)]
    fn local_normal(&self, lanes: &Lanes<S>) -> Vec3x8<S> {
        let (along, source) = (self.along(lanes), lanes.normal);
        let (y, z) = (source.y * self.width, source.z * self.height);
        let x = source.x.mul_sub(self.width * self.height, y.mul_add(along.y, z * along.z));
        Vec3x8::new(x, y * along.x, z * along.x)
    }

    #[inline(always)]
    pub fn normal(&self, lanes: &Lanes<S>) -> Vec3x8<S> {
        self.unit_in_world(self.local_normal(lanes), lanes.normal)
    }

    /// Positions and normals, provided that `lengths` proves to be ordinary.
    #[inline(always)]
    pub fn unchecked_pair(&self, lanes: &Lanes<S>, lengths: &mut Lengths<S>) -> [Vec3x8<S>; 2] {
        let normal = self.local_normal(lanes);
        [self.plane.position(lanes), self.in_world(normal) * lengths.invert(normal)]
    }

    #[inline(always)]
    pub fn tangent(&self, lanes: &Lanes<S>, source: Vec3x8<S>) -> Vec3x8<S> {
        let along = self.along(lanes) * source.x;
        let bent = Vec3x8::new(
            along.x,
            source.y.mul_add(self.height, along.y),
            source.z.mul_add(self.width, along.z),
        );
        self.unit_in_world(bent, source)
    }

    /// `bent` at unit length, or `unbent` where it has no direction, turned by the frame.
    #[inline(always)]
    fn unit_in_world(&self, bent: Vec3x8<S>, unbent: Vec3x8<S>) -> Vec3x8<S> {
        let (mut vector, mut squared) = (bent, bent.dot(bent));
        if (squared.simd_gt(1e-30) & squared.simd_lt(1e30)).to_bitmask() != 0xff {
            let size = bent.x.abs() + bent.y.abs() + bent.z.abs();
            let has_direction = size.simd_gt(1e-36) & size.simd_lt(1e36);
            vector = Vec3x8::new(
                has_direction.select(bent.x / size, unbent.x),
                has_direction.select(bent.y / size, unbent.y),
                has_direction.select(bent.z / size, unbent.z),
            );
            squared = vector.dot(vector);
        }
        self.in_world(vector) * inverse_sqrt(squared)
    }

    #[inline(always)]
    fn in_world(&self, vector: Vec3x8<S>) -> Vec3x8<S> {
        let [tangent, up, side] = self.axes;
        tangent.mul_add(vector.x, up.mul_add(vector.y, side * vector.z))
    }
}
