//! What planning needs from a GPU API.

use std::ops::Range;

use super::job::WORKGROUP_SIZE;
use super::shaders::Kernel;
use crate::error::{Error, Result};
use crate::pipeline::Shared;

/// WebGPU maps a buffer only from a multiple of this many bytes.
pub(super) const MAP_ALIGNMENT: u64 = 8;

pub(crate) trait Driver {
    /// A handle: clones are the same buffer, and compare equal.
    type Buffer: Clone + Ord + Shared;
    /// Some bytes of a staging buffer, open for writing until this is dropped.
    type Mapping;
    type Encoder;

    fn create_buffer(&self, kind: BufferKind, bytes: u64) -> Self::Buffer;

    fn buffer_size(buffer: &Self::Buffer) -> u64;

    /// A mapped buffer of at least this many bytes, which is no more than [`Limits::buffer_bytes`].
    fn staging_buffer(&self, bytes: u64) -> Self::Buffer;

    /// Opens bytes that start at a multiple of [`MAP_ALIGNMENT`]. Any thread may do so, for bytes that no
    /// other has opened. It fails if the device is lost.
    fn map(staging: &Self::Buffer, bytes: Range<u64>) -> Result<Self::Mapping>;

    /// `offset` counts from the start of the mapping.
    fn write(mapping: &mut Self::Mapping, offset: usize, bytes: &[u8]);

    /// Lets go of the staging buffers and bindings that it keeps for later updates.
    fn release_memory(&mut self);

    /// Closes the staging buffers, and records the copies and then one compute pass of the dispatches.
    fn record<'a>(
        &mut self,
        encoder: &mut Self::Encoder,
        staging: &[Self::Buffer],
        copies: impl Iterator<Item = &'a BufferCopy<Self::Buffer>>,
        dispatches: impl Iterator<Item = Dispatch<'a, Self::Buffer>>,
    ) where
        Self::Buffer: 'a;
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum BufferKind {
    Jobs,
    Samples,
    Sources,
    Vertices,
    Indices,
}

pub(crate) struct BufferCopy<B> {
    pub source: B,
    pub bytes: Range<u64>,
    pub destination: B,
    pub offset: u64,
}

impl<B: PartialEq> BufferCopy<B> {
    /// Whether `next` starts just where this ends, in both buffers.
    pub fn is_followed_by(&self, next: &Self) -> bool {
        let end = self.offset + (self.bytes.end - self.bytes.start);
        (&self.source, self.bytes.end, &self.destination, end)
            == (&next.source, next.bytes.start, &next.destination, next.offset)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Binding<B> {
    pub buffer: B,
    pub bytes: Range<u64>,
}

impl<B> Binding<B> {
    pub fn as_ref(&self) -> Binding<&B> {
        Binding { buffer: &self.buffer, bytes: self.bytes.clone() }
    }
}

impl<B: Clone> Binding<&B> {
    pub fn cloned(&self) -> Binding<B> {
        Binding { buffer: self.buffer.clone(), bytes: self.bytes.clone() }
    }
}

pub(crate) struct Dispatch<'a, B> {
    pub kernel: Kernel,
    /// Jobs, samples, sources and output. The kernel for indices leaves out the samples.
    pub bindings: [Binding<&'a B>; 4],
    pub workgroups: u32,
}

/// The limits of a device that matter here, under WebGPU's names.
pub(crate) struct DeviceLimits {
    pub max_storage_buffers_per_shader_stage: u32,
    pub max_compute_invocations_per_workgroup: u32,
    pub max_compute_workgroup_size_x: u32,
    pub max_compute_workgroups_per_dimension: u32,
    pub max_storage_buffer_binding_size: u64,
    pub max_buffer_size: u64,
    pub min_storage_buffer_offset_alignment: u32,
}

/// The limits that work is split to fit.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Limits {
    pub binding_bytes: u64,
    pub buffer_bytes: u64,
    pub binding_alignment: u64,
    pub workgroups: u32,
}

impl Limits {
    /// Fails if the device cannot run the shader at all.
    pub fn new(device: &DeviceLimits) -> Result<Self> {
        /// Room for the widest vertex, whatever its alignment.
        const MIN_BINDING_BYTES: u64 = 4096;
        /// Keeps byte offsets within a binding in range of the 32-bit signed sums of some drivers.
        const MAX_BINDING_BYTES: u64 = 1 << 30;
        let needs = [
            ("max_storage_buffers_per_shader_stage", device.max_storage_buffers_per_shader_stage.into(), 4),
            (
                "max_compute_invocations_per_workgroup",
                device.max_compute_invocations_per_workgroup.into(),
                WORKGROUP_SIZE.into(),
            ),
            (
                "max_compute_workgroup_size_x",
                device.max_compute_workgroup_size_x.into(),
                WORKGROUP_SIZE.into(),
            ),
            ("max_compute_workgroups_per_dimension", device.max_compute_workgroups_per_dimension.into(), 1),
            ("max_storage_buffer_binding_size", device.max_storage_buffer_binding_size, MIN_BINDING_BYTES),
            ("max_buffer_size", device.max_buffer_size, MIN_BINDING_BYTES),
        ];
        if let Some((limit, value, needed)) = needs.into_iter().find(|(_, value, needed)| value < needed) {
            return Err(Error::NoCompute { limit, value, needed });
        }
        let whole_samples = |bytes: u64| bytes - bytes % 256;
        // A base vertex is an i32, which the vertices of a buffer this size cannot overflow.
        let buffer_bytes = whole_samples(device.max_buffer_size.min(1 << 33));
        Ok(Self {
            binding_bytes: whole_samples(device.max_storage_buffer_binding_size.min(MAX_BINDING_BYTES))
                .min(buffer_bytes),
            buffer_bytes,
            binding_alignment: device.min_storage_buffer_offset_alignment.into(),
            workgroups: device.max_compute_workgroups_per_dimension,
        })
    }
}
