//! What samples do to eight vertices. This is the SIMD twin of `reference/vertex.rs`.

use std::mem::offset_of;

use fearless_simd::{f32x8, prelude::*};

use super::lengths::{Lengths, ORDINARY_LENGTH};
use crate::mesh::Block;
use crate::pipeline::records::Sample;
use crate::precision::COLLAPSED_SCALE;
use crate::simd::{LANES, Quatx8, Vec3x8, gather, inverse_sqrt, splat};

/// A vector whose coordinates sum to less than the inverse of this, or to more, has no direction in f32.
const MAX_SIZE: f32 = 1e36;

/// Eight vertices of the source mesh.
#[derive(Clone, Copy)]
pub(super) struct Sources<S: Simd> {
    y: f32x8<S>,
    z: f32x8<S>,
    normal: Vec3x8<S>,
}

impl<S: Simd> Sources<S> {
    #[inline(always)]
    pub fn load(simd: S, block: &Block) -> Self {
        Self {
            y: block.y.simd_into(simd),
            z: block.z.simd_into(simd),
            normal: Vec3x8::load(simd, &block.normal),
        }
    }
}

/// Eight of [`Sample`].
#[derive(Clone, Copy)]
pub(super) struct SampleLanes<S: Simd> {
    center: Vec3x8<S>,
    stretch: f32x8<S>,
    rotation: Quatx8<S>,
    scale: [f32x8<S>; 2],
    taper: [f32x8<S>; 2],
    spin: Vec3x8<S>,
    /// `miter` and `climb`, which are left unread unless the bend is sheared.
    shear: Option<[f32x8<S>; 3]>,
}

impl<S: Simd> SampleLanes<S> {
    #[inline(always)]
    pub fn gather<const IS_SHEARED: bool>(simd: S, samples: &[&Sample; LANES]) -> Self {
        let (center, stretch) = Vec3x8::split(gather(simd, samples, offset_of!(Sample, center)));
        let rotation = Quatx8::new(gather(simd, samples, offset_of!(Sample, rotation)));
        let [width, height, widening, heightening] = gather(simd, samples, offset_of!(Sample, scale));
        let (spin, _) = Vec3x8::split(gather(simd, samples, offset_of!(Sample, spin)));
        let mut shear = None;
        if IS_SHEARED {
            let [miter_y, miter_z, climb, _] = gather(simd, samples, offset_of!(Sample, miter));
            shear = Some([miter_y, miter_z, climb]);
        }
        Self {
            center,
            stretch,
            rotation,
            scale: [width, height],
            taper: [widening, heightening],
            spin,
            shear,
        }
    }

    /// One sample in every lane.
    #[inline(always)]
    pub fn splat<const IS_SHEARED: bool>(simd: S, sample: &Sample) -> Self {
        let [x, y, z] = splat_each(simd, &sample.center);
        let [spin_x, spin_y, spin_z] = splat_each(simd, &sample.spin);
        Self {
            center: Vec3x8::new(x, y, z),
            stretch: splat(simd, sample.stretch),
            rotation: Quatx8::new(splat_each(simd, &sample.rotation)),
            scale: splat_each(simd, &sample.scale),
            taper: splat_each(simd, &sample.taper),
            spin: Vec3x8::new(spin_x, spin_y, spin_z),
            shear: IS_SHEARED.then_some(splat_each(simd, &[sample.miter[0], sample.miter[1], sample.climb])),
        }
    }

    /// Goes part of the way to other samples. What is not blended is constant between nodes.
    #[inline(always)]
    pub fn blend(self, to: &Self, weight: f32x8<S>) -> Self {
        let Self { center, rotation, scale: [width, height], spin, .. } = self;
        Self {
            center: (to.center - center).mul_add(weight, center),
            rotation: Quatx8 {
                xyz: (to.rotation.xyz - rotation.xyz).mul_add(weight, rotation.xyz),
                w: (to.rotation.w - rotation.w).mul_add(weight, rotation.w),
            },
            scale: [
                (to.scale[0] - width).mul_add(weight, width),
                (to.scale[1] - height).mul_add(weight, height),
            ],
            spin: (to.spin - spin).mul_add(weight, spin),
            ..self
        }
    }
}

#[inline(always)]
fn splat_each<S: Simd, const N: usize>(simd: S, values: &[f32; N]) -> [f32x8<S>; N] {
    let mut lanes = [splat(simd, 0.0); N];
    for (lanes, &value) in lanes.iter_mut().zip(values) {
        *lanes = splat(simd, value);
    }
    lanes
}

/// The axes of `SectionTransform::shading_rotation`, given the frame's, and the miter in the world and in the frame.
#[inline(always)]
fn axes_of_leg<S: Simd>(
    [tangent, up, side]: [Vec3x8<S>; 3],
    miter: Vec3x8<S>,
    [y, z]: [f32x8<S>; 2],
) -> [Vec3x8<S>; 3] {
    let widening = y.mul_add(y, z.mul_add(z, 1.0));
    let cos = splat(y.simd, 1.0) / widening;
    // The sine, over the miter's length.
    let sin = (widening + 1.0).sqrt() * cos;
    let turned = miter.mul_add(cos, tangent * sin);
    [miter.mul_add(sin, tangent * cos), turned.mul_add(-y, up), turned.mul_add(-z, side)]
}

/// Eight cross-sections: samples, with all that does not depend on the vertex worked out.
#[derive(Clone, Copy)]
pub(super) struct Sections<S: Simd> {
    center: Vec3x8<S>,
    /// Where a unit of the source's Y, and of its Z, goes.
    up: Vec3x8<S>,
    side: Vec3x8<S>,
    /// The frame that shades: tangent, up and side.
    axes: [Vec3x8<S>; 3],
    /// Width, height and their product, for shading. They are 1 where vectors are only rotated.
    scale: Vec3x8<S>,
    /// The factors of the source's Y and Z in [`Self::along`], and its X and Y on the axis.
    along_per_y: Vec3x8<S>,
    along_per_z: Vec3x8<S>,
    stretch: f32x8<S>,
    climb: Option<f32x8<S>>,
}

impl<S: Simd> Sections<S> {
    #[inline(always)]
    pub fn new(samples: SampleLanes<S>) -> Self {
        let SampleLanes { center, stretch, rotation, scale: [width, height], taper, spin, shear } = samples;
        let (zero, one) = (splat(stretch.simd, 0.0), splat(stretch.simd, 1.0));
        let mut axes = rotation.axes();
        let (mut up, mut side, mut climb) = (axes[1], axes[2], None);
        if let Some([miter_y, miter_z, rise]) = shear {
            let miter = up.mul_add(miter_y, side * miter_z);
            (up, side, climb) = (miter.mul_add(miter_y, up), miter.mul_add(miter_z, side), Some(rise));
            axes = axes_of_leg(axes, miter, [miter_y, miter_z]);
        }
        let only_rotates = stretch.simd_eq(0.0);
        let scale = [only_rotates.select(one, width), only_rotates.select(one, height)];
        Self {
            center,
            up: up * height.abs().simd_lt(COLLAPSED_SCALE).select(zero, height),
            side: side * width.abs().simd_lt(COLLAPSED_SCALE).select(zero, width),
            axes,
            scale: Vec3x8::new(scale[0], scale[1], scale[0] * scale[1]),
            // The offset (0, y height, z width) grows by the taper, and turns by the spin.
            along_per_y: Vec3x8::new(-spin.z * height, taper[1], spin.x * height),
            along_per_z: Vec3x8::new(spin.y * width, -spin.x * width, taper[0]),
            stretch: only_rotates.select(one, stretch),
            climb,
        }
    }

    /// One lane's section in all eight.
    #[inline(always)]
    pub fn broadcast(&self, lane: usize) -> Self {
        let (simd, [tangent, up, side]) = (self.stretch.simd, &self.axes);
        let mut climb = None;
        if let Some(lanes) = &self.climb {
            climb = Some(splat(simd, lanes[lane]));
        }
        Self {
            center: self.center.broadcast(lane),
            up: self.up.broadcast(lane),
            side: self.side.broadcast(lane),
            axes: [tangent.broadcast(lane), up.broadcast(lane), side.broadcast(lane)],
            scale: self.scale.broadcast(lane),
            along_per_y: self.along_per_y.broadcast(lane),
            along_per_z: self.along_per_z.broadcast(lane),
            stretch: splat(simd, self.stretch[lane]),
            climb,
        }
    }

    /// Every loop uses this one sum, so that copies meet to the bit.
    #[inline(always)]
    pub fn position(&self, sources: &Sources<S>) -> Vec3x8<S> {
        self.up.mul_add(sources.y, self.side.mul_add(sources.z, self.center))
    }

    /// The derivative of the position with respect to the source's X, in the frame's coordinates.
    #[inline(always)]
    fn along(&self, &Sources { y, z, .. }: &Sources<S>) -> Vec3x8<S> {
        let (per_y, per_z) = (self.along_per_y, self.along_per_z);
        let rise = match self.climb {
            Some(climb) => z.mul_add(per_z.y, climb),
            None => z * per_z.y,
        };
        Vec3x8::new(
            y.mul_add(per_y.x, z.mul_add(per_z.x, self.stretch)),
            y.mul_add(per_y.y, rise),
            y.mul_add(per_y.z, z * per_z.z),
        )
    }

    /// The normal in the frame's coordinates, at any length.
    #[inline(always)]
    fn local_normal(&self, sources: &Sources<S>) -> Vec3x8<S> {
        let (along, Vec3x8 { x: width, y: height, z: area }) = (self.along(sources), self.scale);
        let (y, z) = (sources.normal.y * width, sources.normal.z * height);
        Vec3x8::new(sources.normal.x.mul_sub(area, y.mul_add(along.y, z * along.z)), y * along.x, z * along.x)
    }

    #[inline(always)]
    pub fn normal(&self, sources: &Sources<S>) -> Vec3x8<S> {
        self.unit_in_world(self.local_normal(sources), sources.normal)
    }

    /// [`normal`](Self::normal), provided that `lengths` proves to be ordinary.
    #[inline(always)]
    pub fn unchecked_normal(&self, sources: &Sources<S>, lengths: &mut Lengths<S>) -> Vec3x8<S> {
        let normal = self.local_normal(sources);
        self.in_world(normal) * lengths.invert(normal)
    }

    /// The tangent in the frame's coordinates, at any length.
    #[inline(always)]
    fn local_tangent(&self, sources: &Sources<S>, tangent: Vec3x8<S>) -> Vec3x8<S> {
        let (along, Vec3x8 { x: width, y: height, .. }) = (self.along(sources) * tangent.x, self.scale);
        Vec3x8::new(along.x, tangent.y.mul_add(height, along.y), tangent.z.mul_add(width, along.z))
    }

    #[inline(always)]
    pub fn tangent(&self, sources: &Sources<S>, tangent: Vec3x8<S>) -> Vec3x8<S> {
        self.unit_in_world(self.local_tangent(sources, tangent), tangent)
    }

    /// [`tangent`](Self::tangent), provided that `lengths` proves to be ordinary.
    #[inline(always)]
    pub fn unchecked_tangent(
        &self,
        sources: &Sources<S>,
        tangent: Vec3x8<S>,
        lengths: &mut Lengths<S>,
    ) -> Vec3x8<S> {
        let tangent = self.local_tangent(sources, tangent);
        self.in_world(tangent) * lengths.invert(tangent)
    }

    /// `bent` at unit length, or `unbent` where it has no direction, turned by the frame.
    #[inline(always)]
    fn unit_in_world(&self, bent: Vec3x8<S>, unbent: Vec3x8<S>) -> Vec3x8<S> {
        let (mut vector, mut squared) = (bent, bent.dot(bent));
        let most = ORDINARY_LENGTH * ORDINARY_LENGTH;
        if !(squared.simd_gt(1.0 / most) & squared.simd_lt(most)).all_true() {
            let size = bent.x.abs() + bent.y.abs() + bent.z.abs();
            let has_direction = size.simd_gt(1.0 / MAX_SIZE) & size.simd_lt(MAX_SIZE);
            vector = Vec3x8::select(
                has_direction,
                Vec3x8::new(bent.x / size, bent.y / size, bent.z / size),
                unbent,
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
