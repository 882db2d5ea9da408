//! The Rust side of `shaders/records.wgsl`.

use bytemuck::{Pod, Zeroable};

/// A whole wave on any GPU, and the fastest of the sizes tried on the software adapter.
pub(super) const WORKGROUP_SIZE: u32 = 64;
/// Elements in a job at most. More would upload fewer jobs, and leave a small frame with too few
/// workgroups to fill a GPU.
pub(super) const JOB_ELEMENTS: u32 = 8 * WORKGROUP_SIZE;

pub(super) const BLENDED: u32 = 1;
pub(super) const FRESH: u32 = 2;
pub(super) const SETTLED: u32 = 4;
pub(super) const STRANDS: u32 = 8;
pub(super) const SHEARED: u32 = 16;
pub(super) const DISTANCE_U: u32 = 32;
pub(super) const DISTANCE_V: u32 = 64;
pub(super) const MOVED_ORIGIN: u32 = 128;

/// One workgroup's work. The shader describes the fields.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Job {
    pub source: u32,
    pub weights: u32,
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
        let shape = |job: &Self| (job.source, job.weights, job.elements, job.base_step, job.flags);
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
