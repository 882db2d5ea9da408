//! The Rust side of `shaders/bend.wgsl`.

use bytemuck::{Pod, Zeroable};

use crate::layout::{Attribute, VertexLayout};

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
}

impl Job {
    /// Takes on the work of a job that goes on just where this one stops, unless that would make more
    /// than `most` elements. Many small bends of one mesh then fill a workgroup together.
    #[inline]
    pub fn absorb(&mut self, next: &Self, words_per_element: u32, most: u32) -> bool {
        let shape = |job: &Self| (job.source, job.plane_words, job.elements, job.base_step, job.flags);
        let follows = shape(self) == shape(next)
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

/// The values of the shader's `override` constants for a layout.
pub(crate) fn shader_constants(layout: &VertexLayout) -> Vec<(&'static str, f64)> {
    let name = |attribute| match attribute {
        Attribute::Position => "POSITION",
        Attribute::Normal => "NORMAL",
        Attribute::Tangent => "TANGENT",
        Attribute::PreviousPosition => "PREVIOUS_POSITION",
        Attribute::Uv(set) => ["UV_0", "UV_1", "UV_2", "UV_3"][usize::from(set)],
        Attribute::Color => "COLOR",
    };
    let offsets = layout.attributes().iter().map(|&(attribute, offset)| (name(attribute), offset));
    offsets.chain([("STRIDE", layout.stride())]).map(|(name, bytes)| (name, f64::from(bytes / 4))).collect()
}
