//! The SIMD twin of `bend_vertex` in `shaders/bend.wgsl`: what samples do to eight vertices.

use fearless_simd::{f32x8, prelude::*};

use crate::bend::COLLAPSED;
use crate::lanes::{Quatx8, Vec3x8, splat};
use crate::mesh::Block;

/// The numbers of eight samples, in the shape of `Sample::rows`.
#[derive(Clone, Copy)]
pub(super) struct SampleLanes<S: Simd> {
    pub rows: [[f32x8<S>; 4]; 4],
    /// The fifth row, which is left unread unless the bend is sheared.
    pub shear: Option<[f32x8<S>; 4]>,
}

#[derive(Clone, Copy)]
pub(super) struct Lanes<S: Simd> {
    y: f32x8<S>,
    z: f32x8<S>,
    normal: Vec3x8<S>,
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

/// Samples, with all that does not depend on the vertex worked out.
pub(super) struct Map<S: Simd> {
    center: Vec3x8<S>,
    /// Where a unit of the source's Y, and of its Z, goes.
    up: Vec3x8<S>,
    side: Vec3x8<S>,
    /// The frame: tangent, up and side.
    axes: [Vec3x8<S>; 3],
    /// For shading. These and `along` are those of no bend at all where vectors are only rotated.
    width: f32x8<S>,
    height: f32x8<S>,
    /// A vertex's derivative along X, in the frame, is `(stretch, climb, 0) + along[0] y + along[1] z`.
    stretch: f32x8<S>,
    climb: f32x8<S>,
    along: [Vec3x8<S>; 2],
}

impl<S: Simd> Map<S> {
    #[inline(always)]
    pub fn new(SampleLanes { rows, shear }: SampleLanes<S>) -> Self {
        let [[x, y, z, stretch], rotation, [width, height, widening, heightening], spin] = rows;
        let (zero, one) = (splat(x.simd, 0.0), splat(x.simd, 1.0));
        let axes = Quatx8 { xyz: Vec3x8::new(rotation[0], rotation[1], rotation[2]), w: rotation[3] }.axes();
        let (mut up, mut side, mut climb) = (axes[1], axes[2], zero);
        if let Some([miter_y, miter_z, rise, _]) = shear {
            let miter = up.mul_add(miter_y, side * miter_z);
            (up, side, climb) = (miter.mul_add(miter_y, up), miter.mul_add(miter_z, side), rise);
        }
        let only_rotates = stretch.simd_eq(0.0);
        Self {
            center: Vec3x8::new(x, y, z),
            up: up * height.abs().simd_lt(COLLAPSED).select(zero, height),
            side: side * width.abs().simd_lt(COLLAPSED).select(zero, width),
            axes,
            width: only_rotates.select(one, width),
            height: only_rotates.select(one, height),
            stretch: only_rotates.select(one, stretch),
            climb,
            along: [
                Vec3x8::new(-spin[2] * height, heightening, spin[0] * height),
                Vec3x8::new(spin[1] * width, -spin[0] * width, widening),
            ],
        }
    }

    #[inline(always)]
    pub fn position(&self, lanes: &Lanes<S>) -> Vec3x8<S> {
        self.up.mul_add(lanes.y, self.side.mul_add(lanes.z, self.center))
    }

    #[inline(always)]
    fn along(&self, lanes: &Lanes<S>) -> Vec3x8<S> {
        let ([per_y, per_z], Lanes { y, z, .. }) = (self.along, *lanes);
        Vec3x8::new(
            per_y.x.mul_add(y, per_z.x.mul_add(z, self.stretch)),
            per_y.y.mul_add(y, per_z.y.mul_add(z, self.climb)),
            per_y.z.mul_add(y, per_z.z * z),
        )
    }

    #[inline(always)]
    pub fn local_normal(&self, lanes: &Lanes<S>) -> Direction<S> {
        let (along, source) = (self.along(lanes), lanes.normal);
        let (y, z) = (source.y * self.width, source.z * self.height);
        let x = source.x.mul_sub(self.width * self.height, y.mul_add(along.y, z * along.z));
        Direction::new(Vec3x8::new(x, y * along.x, z * along.x), source)
    }

    #[inline(always)]
    pub fn tangent(&self, lanes: &Lanes<S>, source: Vec3x8<S>) -> Vec3x8<S> {
        let along = self.along(lanes) * source.x;
        let bent = Vec3x8::new(
            along.x,
            source.y.mul_add(self.height, along.y),
            source.z.mul_add(self.width, along.z),
        );
        self.to_world(Direction::new(bent, source))
    }

    #[inline(always)]
    pub fn to_world(&self, Direction { vector, inverse_length }: Direction<S>) -> Vec3x8<S> {
        let [tangent, up, side] = self.axes;
        tangent.mul_add(vector.x, up.mul_add(vector.y, side * vector.z)) * inverse_length
    }
}

/// Vectors in the frame's coordinates, and what will give them unit length.
#[derive(Clone, Copy)]
pub(super) struct Direction<S: Simd> {
    vector: Vec3x8<S>,
    inverse_length: f32x8<S>,
}

impl<S: Simd> Direction<S> {
    /// That of `bent`, or of `unbent` where it has none.
    #[inline(always)]
    fn new(bent: Vec3x8<S>, unbent: Vec3x8<S>) -> Self {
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
        Self { vector, inverse_length: 1.0 / squared.sqrt() }
    }
}
