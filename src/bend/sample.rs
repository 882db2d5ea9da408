//! The curve sample, which is all that a vertex needs to know of its spline.

use std::cell::Cell;
use std::ops::{Deref, DerefMut};

use bytemuck::{Pod, Zeroable};
use fearless_simd::{f32x4, f32x8, prelude::*};
use glam::DVec3;

use super::Posture;
use crate::lanes::{LANES, to_columns};

/// A scale smaller than this is a zero that stands for its limit; see `spline::VANISHING`.
pub(crate) const COLLAPSED: f32 = 1e-12;

/// `Sample` in `shaders/bend.wgsl`. Rates are per unit of the mesh's X.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C, align(16))]
pub(crate) struct Sample {
    /// Relative to the bend's origin.
    pub center: [f32; 3],
    /// The rate of distance along the frame's X. Zero means that normals and tangents are only rotated.
    pub stretch: f32,
    /// The quaternion that takes X to the tangent, Y to up and Z to the side.
    pub rotation: [f32; 4],
    /// Width and height.
    pub scale: [f32; 2],
    /// The rate of `scale`.
    pub taper: [f32; 2],
    /// The frame's angular velocity, in its own coordinates.
    pub spin: [f32; 3],
    /// On the knot of a cell that cannot be blended: where the samples of the cell's groups start,
    /// counted from the copy's first sample. Otherwise zero.
    pub exact: u32,
    /// The Y and Z of `Posture::miter`.
    pub miter: [f32; 2],
    /// The rate at which the spline rises through an upright frame.
    pub climb: f32,
    /// The texture coordinate, if the bend makes one follow distance.
    pub uv: f32,
}

impl Sample {
    pub fn new(posture: &Posture, origin: DVec3) -> Self {
        let Posture { pose, stretch, direction, miter } = *posture;
        Self {
            center: (pose.center - origin).as_vec3().to_array(),
            stretch: (stretch * direction.x) as f32,
            rotation: pose.rotation.as_quat().to_array(),
            scale: pose.shading_scale.as_vec2().to_array(),
            taper: (pose.taper * stretch).as_vec2().to_array(),
            spin: (pose.spin * stretch).as_vec3().to_array(),
            exact: 0,
            miter: [miter.y as f32, miter.z as f32],
            climb: (stretch * direction.y) as f32,
            uv: 0.0,
        }
    }

    /// The sample as five rows of four numbers.
    #[inline(always)]
    pub fn rows(&self) -> &[[f32; 4]; 5] {
        bytemuck::cast_ref(self)
    }
}

/// One of the [`rows`](Sample::rows) of eight samples, with a sample in each lane.
#[inline(always)]
pub(crate) fn gather_row<S: Simd>(simd: S, samples: &[&Sample; LANES], row: usize) -> [f32x8<S>; 4] {
    let mut rows = [f32x4::splat(simd, 0.0); LANES];
    for (values, sample) in rows.iter_mut().zip(samples) {
        *values = sample.rows()[row].simd_into(simd);
    }
    to_columns(rows)
}

/// A growing list of samples that hands out room past its end without clearing it, so that eight
/// can be written where fewer are kept.
#[derive(Debug, Default)]
pub(crate) struct Samples {
    storage: Vec<Sample>,
    len: usize,
}

impl Samples {
    /// Runs `work` with an empty list that is kept for the thread's next call.
    pub fn with_scratch<T>(work: impl FnOnce(&mut Self) -> T) -> T {
        thread_local!(static SCRATCH: Cell<Samples> = Cell::default());
        let mut samples = SCRATCH.take();
        samples.truncate(0);
        let result = work(&mut samples);
        SCRATCH.set(samples);
        result
    }

    #[inline]
    pub fn truncate(&mut self, len: usize) {
        self.len = self.len.min(len);
    }

    /// Appends `count` samples of no meaning, and gives them and `spare` more to write to.
    #[inline(always)]
    pub fn grow(&mut self, count: usize, spare: usize) -> &mut [Sample] {
        let room = self.len..self.len + count + spare;
        if self.storage.len() < room.end {
            self.storage.resize(room.end, Sample::default());
        }
        self.len += count;
        &mut self.storage[room]
    }
}

impl Deref for Samples {
    type Target = [Sample];

    #[inline(always)]
    fn deref(&self) -> &[Sample] {
        &self.storage[..self.len]
    }
}

impl DerefMut for Samples {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [Sample] {
        &mut self.storage[..self.len]
    }
}
