//! The Rust side of `shaders/bend.wgsl`.

use bytemuck::{Pod, Zeroable};

use crate::layout::{Attribute, Field, VertexFormat, VertexLayout};

pub(crate) const SHADER: &str = include_str!("../../shaders/bend.wgsl");

/// A whole wave on any GPU, and the fastest of the sizes tried on the software adapter.
pub(super) const WORKGROUP_SIZE: u32 = 64;
/// Elements in a job at most. More would upload fewer jobs, and leave a small frame with too few
/// workgroups to fill a GPU.
pub(super) const JOB_ELEMENTS: u32 = 8 * WORKGROUP_SIZE;

pub(super) const BLENDED: u32 = 1;
pub(super) const FRESH: u32 = 2;
pub(super) const SETTLED: u32 = 4;
pub(super) const INDICES: u32 = 8;
pub(super) const SHEARED: u32 = 16;
pub(super) const DISTANCE_U: u32 = 32;
pub(super) const DISTANCE_V: u32 = 64;
pub(super) const MOVED_ORIGIN: u32 = 128;

/// One workgroup's work. The shader describes the fields.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Job {
    pub source: u32,
    pub plane_words: u32,
    pub elements: u32,
    pub count: u32,
    pub base: u32,
    pub base_step: u32,
    pub output: u32,
    pub flags: u32,
    pub uv_scale: f32,
    pub uv_shift: f32,
    pub origin_shift: [f32; 3],
}

impl Job {
    /// Takes on the work of a job that goes on just where this one stops, unless that would make more
    /// than `most` elements. Many small bends of one mesh then fill a workgroup together.
    #[inline]
    pub fn absorb(&mut self, next: &Self, words_per_element: u32, most: u32) -> bool {
        let shape = |job: &Self| (job.source, job.plane_words, job.elements, job.base_step, job.flags);
        let transforms = |job: &Self| (job.uv_scale, job.uv_shift, job.origin_shift);
        let has_transforms = self.flags & (DISTANCE_U | DISTANCE_V | MOVED_ORIGIN) != 0;
        let follows = shape(self) == shape(next)
            && (!has_transforms || transforms(self) == transforms(next))
            && next.output == self.output + self.count * words_per_element
            && u64::from(next.base.wrapping_sub(self.base)) * u64::from(self.elements)
                == u64::from(self.count) * u64::from(self.base_step)
            && self.count + next.count <= most;
        if follows {
            self.count += next.count;
        }
        follows
    }
}

/// The formats of normals and tangents, each at the index that the shader knows it by. Any other is 0.
pub(super) const DIRECTION_FORMATS: [VertexFormat; 4] =
    [VertexFormat::Float32x3, VertexFormat::Snorm16x4, VertexFormat::Snorm8x4, VertexFormat::Unorm10_10_10_2];

/// The values of the shader's `override` constants for a layout.
pub(crate) fn shader_constants(layout: &VertexLayout) -> Vec<(String, u32)> {
    let mut constants = vec![("STRIDE".into(), layout.stride() / 4)];
    for Field { attribute, format, offset } in layout.fields() {
        let name = match attribute {
            Attribute::Position => "POSITION".into(),
            Attribute::Normal => "NORMAL".into(),
            Attribute::Tangent => "TANGENT".into(),
            Attribute::PreviousPosition => "PREVIOUS_POSITION".into(),
            Attribute::Distance => "DISTANCE".into(),
            Attribute::Uv(set) => format!("UV_{set}"),
            Attribute::Color => "COLOR".into(),
            Attribute::Custom(set) => format!("CUSTOM_{set}"),
        };
        if matches!(attribute, Attribute::Normal | Attribute::Tangent) {
            let code = DIRECTION_FORMATS.iter().position(|&known| known == format).unwrap_or(0);
            constants.push((format!("{name}_FORMAT"), code as u32));
        } else if Attribute::carried().any(|carried| carried == attribute) {
            constants.push((format!("{name}_WORDS"), format.size() / 4));
        }
        constants.push((name, offset / 4));
    }
    constants
}
