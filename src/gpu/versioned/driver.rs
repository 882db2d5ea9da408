//! Carrying out a plan with wgpu.

use std::ops::Range;
use std::sync::OnceLock;

use super::pipeline::{Pipeline, Timestamps};
use super::staging::Staging;
use super::{mapped_for_writing, wgpu};
use crate::error::{Error, Result};
use crate::gpu::{Binding, BufferCopy, BufferKind, DeviceLimits, Dispatch, Driver, Kernel, Limits, Recorder};
use crate::layout::VertexLayout;

pub(crate) struct WgpuDriver {
    pub(super) device: wgpu::Device,
    layout: VertexLayout,
    /// One for each [`Kernel`], once it has been needed.
    pipelines: [OnceLock<Pipeline>; 3],
    pub(super) staging: Staging,
    pub(super) timestamps: Timestamps,
    /// Those of the last update's dispatches, which the next update's usually match.
    bind_groups: Vec<(Kernel, [Binding<wgpu::Buffer>; 4], wgpu::BindGroup)>,
}

/// Compiles the shader for a layout.
pub(crate) fn recorder(device: &wgpu::Device, layout: &VertexLayout) -> Result<Recorder<WgpuDriver>> {
    let limits = limits_of(device)?;
    Ok(Recorder::new(WgpuDriver::new(device, &limits, layout), limits, layout))
}

pub(super) fn limits_of(device: &wgpu::Device) -> Result<Limits> {
    let limits = device.limits();
    Limits::new(&DeviceLimits {
        max_storage_buffers_per_shader_stage: limits.max_storage_buffers_per_shader_stage,
        max_compute_invocations_per_workgroup: limits.max_compute_invocations_per_workgroup,
        max_compute_workgroup_size_x: limits.max_compute_workgroup_size_x,
        max_compute_workgroups_per_dimension: limits.max_compute_workgroups_per_dimension,
        max_storage_buffer_binding_size: limits.max_storage_buffer_binding_size,
        max_buffer_size: limits.max_buffer_size,
        min_storage_buffer_offset_alignment: limits.min_storage_buffer_offset_alignment,
    })
}

impl WgpuDriver {
    /// Compiles the layout's usual kernel.
    pub(super) fn new(device: &wgpu::Device, limits: &Limits, layout: &VertexLayout) -> Self {
        let driver = Self {
            device: device.clone(),
            layout: layout.clone(),
            pipelines: Default::default(),
            staging: Staging::new(limits.buffer_bytes),
            timestamps: Timestamps::default(),
            bind_groups: Vec::new(),
        };
        driver.pipeline(Kernel::usual_for(layout));
        driver
    }

    pub fn set_timestamp_writes(&mut self, writes: Option<wgpu::ComputePassTimestampWrites>) {
        self.timestamps = Timestamps::new(writes);
    }

    pub(super) fn pipeline(&self, kernel: Kernel) -> &Pipeline {
        self.pipelines[kernel as usize]
            .get_or_init(|| Pipeline::new(&self.device, &kernel.shader(&self.layout)))
    }

    /// Makes sure that the bind group in a slot is the one for a dispatch.
    fn bind(&mut self, slot: usize, Dispatch { kernel, bindings, .. }: &Dispatch<wgpu::Buffer>) {
        let is_kept = self.bind_groups.get(slot).is_some_and(|(kept_kernel, kept, _)| {
            kept_kernel == kernel && kept.iter().map(Binding::as_ref).eq(bindings.clone())
        });
        if is_kept {
            return;
        }
        let [jobs, samples, sources, output] = bindings.clone();
        let used = [jobs]
            .into_iter()
            .chain((*kernel != Kernel::Indices).then_some(samples))
            .chain([sources, output]);
        let bind_group = self.pipeline(*kernel).bind(&self.device, used);
        let made = (*kernel, bindings.each_ref().map(Binding::cloned), bind_group);
        match self.bind_groups.get_mut(slot) {
            Some(kept) => *kept = made,
            None => self.bind_groups.push(made),
        }
    }
}

impl Driver for WgpuDriver {
    type Buffer = wgpu::Buffer;
    type Mapping = wgpu::BufferViewMut;
    type Encoder = wgpu::CommandEncoder;

    fn create_buffer(&self, kind: BufferKind, size: u64) -> wgpu::Buffer {
        use wgpu::BufferUsages as Usage;
        let (label, usage) = match kind {
            BufferKind::Jobs => ("splinebend jobs", Usage::COPY_DST),
            BufferKind::Samples => ("splinebend samples", Usage::COPY_DST),
            BufferKind::Sources => ("splinebend sources", Usage::COPY_DST),
            BufferKind::Vertices => {
                ("splinebend vertices", Usage::VERTEX | Usage::COPY_SRC | Usage::COPY_DST)
            }
            BufferKind::Indices => ("splinebend indices", Usage::INDEX | Usage::COPY_SRC),
        };
        let usage = usage | Usage::STORAGE;
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some(label),
            size,
            usage,
            mapped_at_creation: false,
        })
    }

    fn buffer_size(buffer: &wgpu::Buffer) -> u64 {
        buffer.size()
    }

    fn staging_buffer(&self, bytes: u64) -> wgpu::Buffer {
        self.staging.acquire(&self.device, bytes)
    }

    fn map(staging: &wgpu::Buffer, bytes: Range<u64>) -> Result<wgpu::BufferViewMut> {
        mapped_for_writing(staging, bytes).map_err(|reason| Error::DeviceFailed { reason })
    }

    fn write(mapping: &mut wgpu::BufferViewMut, offset: usize, bytes: &[u8]) {
        mapping.slice(offset..offset + bytes.len()).copy_from_slice(bytes);
    }

    fn release_memory(&mut self) {
        self.staging.release();
        self.bind_groups = Vec::new();
    }

    fn record<'a>(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        staging: &[wgpu::Buffer],
        copies: impl Iterator<Item = &'a BufferCopy<wgpu::Buffer>>,
        dispatches: impl Iterator<Item = Dispatch<'a, wgpu::Buffer>>,
    ) {
        staging.iter().for_each(wgpu::Buffer::unmap);
        for BufferCopy { source, bytes, destination, offset } in copies {
            encoder.copy_buffer_to_buffer(source, bytes.start, destination, *offset, bytes.end - bytes.start);
        }
        staging.iter().for_each(|buffer| self.staging.recall(encoder, buffer));

        let mut dispatches = dispatches.peekable();
        let mut used = 0;
        if dispatches.peek().is_some() {
            let mut pass = self.timestamps.begin_pass(encoder, [true; 2]);
            for dispatch in dispatches {
                self.bind(used, &dispatch);
                self.pipeline(dispatch.kernel).dispatch(
                    &mut pass,
                    &self.bind_groups[used].2,
                    dispatch.workgroups,
                );
                used += 1;
            }
        }
        // A kept bind group would keep its buffers alive.
        self.bind_groups.truncate(used);
    }
}
