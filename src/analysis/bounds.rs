//! Tight bounds of a bend, from its samples and the mesh's extents. No vertex is bent.

use glam::{Mat3A, Quat, Vec3A};

use crate::bend::BendInputs;
use crate::mesh::Extent;
use crate::pipeline::{self, Sample, Task};
use crate::precision::POSITION_PER_DIAGONAL;

/// A vertex's coordinate is off by less than this fraction of it, after a GPU's few roundings.
const ROUNDING: f32 = 1e-6;

/// An axis-aligned box in scene units, relative to the bend's [origin](crate::Bend::origin) as its vertices are.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Bounds {
    /// The least X, Y and Z.
    pub min: [f32; 3],
    /// The greatest X, Y and Z.
    pub max: [f32; 3],
}

impl Bounds {
    /// A box with room around it for the error of blending, and for rounding.
    #[inline]
    pub(super) fn with_margin(min: Vec3A, max: Vec3A) -> Self {
        let margin = (POSITION_PER_DIAGONAL * (max - min).as_dvec3().length()) as f32
            + ROUNDING * min.abs().max(max.abs());
        Self { min: (min - margin).to_array(), max: (max + margin).to_array() }
    }
}

/// The bounds of a bend that has this many copies; `None` if that is none.
pub(crate) fn tight_bounds(inputs: BendInputs, copies: u32) -> Option<Bounds> {
    let (mut min, mut max) = (Vec3A::INFINITY, Vec3A::NEG_INFINITY);
    for_each_copy_box(inputs, copies, |low, high| (min, max) = (min.min(low), max.max(high)));
    min.is_finite().then(|| Bounds::with_margin(min, max))
}

/// Gives `visit` the least and the greatest corner of each copy of a bend, in order and with no margin.
#[inline]
pub(super) fn for_each_copy_box(inputs: BendInputs, copies: u32, mut visit: impl FnMut(Vec3A, Vec3A)) {
    let (extents, cells) = (inputs.mesh.extents(), inputs.mesh.index().cells.as_ref());
    // The spline keeps its table, so that the update which follows need not measure it again.
    inputs.measured();
    pipeline::run(
        [&Task::whole(copies)],
        |()| inputs,
        |batch| {
            for copy in batch.copies {
                let (mut min, mut max) = (Vec3A::INFINITY, Vec3A::NEG_INFINITY);
                let samples = &batch.samples[copy.samples.clone()];
                for (i, extent) in extents.iter().enumerate() {
                    let used = match (cells, samples[i].exact as usize) {
                        (None, _) => i..i + 1,
                        (Some(_), 0) => i..extents.len().min(i + 2),
                        (Some(cells), first) => first..first + cells.groups(i).len(),
                    };
                    for sample in &samples[used] {
                        let (center, half_size) = section_box(sample, extent);
                        (min, max) = (min.min(center - half_size), max.max(center + half_size));
                    }
                }
                visit(min, max);
            }
        },
    );
}

/// The centre and half size of a box around a section placed by a sample.
#[inline]
fn section_box(sample: &Sample, extent: &Extent) -> (Vec3A, Vec3A) {
    let axes = Mat3A::from_quat(Quat::from_array(sample.rotation));
    let miter = axes.y_axis * sample.miter[0] + axes.z_axis * sample.miter[1];
    let up = (axes.y_axis + miter * sample.miter[0]) * sample.scale[1];
    let side = (axes.z_axis + miter * sample.miter[1]) * sample.scale[0];
    let center = Vec3A::from(sample.center) + up * extent.center.x + side * extent.center.y;
    (center, extent.half_box(up, side))
}
