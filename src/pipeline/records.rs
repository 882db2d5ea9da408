//! The records that pass from one stage to the next.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::DVec3;

use crate::bend::{Bookmark, Placement};
use crate::reference::SectionTransform;

/// Consecutive copies of one bend, to go through the pipeline.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Task<K> {
    /// Whatever the caller needs to find the bend, and to use its samples.
    pub key: K,
    /// Where the first of the copies is among the bend's.
    pub from: Bookmark,
    pub copies: u32,
    /// Where the first copy's output goes, and the size of each copy's, in the caller's units.
    pub offset: usize,
    pub copy_size: usize,
}

impl Task<()> {
    /// All of a bend that has this many copies, with no output.
    pub fn whole(copies: u32) -> Self {
        Self { key: (), from: Bookmark::default(), copies, offset: 0, copy_size: 0 }
    }
}

impl<K> Task<K> {
    /// The size of all its output.
    #[inline]
    pub fn size(&self) -> usize {
        self.copies as usize * self.copy_size
    }
}

/// One copy, as the place stage leaves it.
#[derive(Clone, Debug)]
pub(crate) struct PlacedCopy {
    /// The index of its bend, and of its task, in the batch.
    pub bend: usize,
    pub placement: Placement,
    /// Where its output goes, in the units of [`Task::offset`].
    pub offset: usize,
    /// Its samples among the batch's.
    pub samples: Range<usize>,
}

/// One cross-section of a copy, which is all that a vertex needs to know of its spline. This is
/// `Sample` in `shaders/records.wgsl`. Rates are per unit of the mesh's X.
///
/// The fields come in rows of four numbers, which is how SIMD code moves them.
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
    /// counted from the copy's first sample. Otherwise zero, but for a strand, whose flags it holds.
    pub exact: u32,
    /// The Y and Z of `SectionTransform::miter`.
    pub miter: [f32; 2],
    /// The rate at which the spline rises through an upright frame.
    pub climb: f32,
    /// The distance along the spline, if that is wanted.
    pub distance: f32,
}

impl Sample {
    #[inline]
    pub fn new(section: &SectionTransform, origin: DVec3) -> Self {
        let SectionTransform { pose, stretch, direction, miter } = *section;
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
            distance: 0.0,
        }
    }
}
