//! Carrying out a plan with wgpu.

use std::ops::Range;

use super::staging::Staging;
use super::{mapped_for_writing, wgpu};
use crate::error::{Error, Result};
use crate::gpu::{
    Binding, BufferCopy, BufferKind, DeviceLimits, Dispatch, Driver, Limits, Recorder, SHADER,
    shader_constants,
};
use crate::layout::VertexLayout;

pub(crate) struct WgpuDriver {
    device: wgpu::Device,
    bind_group_layout: wgpu::BindGroupLayout,
    pipeline: wgpu::ComputePipeline,
    staging: Staging,
    /// A query set, and the queries for the beginning and the end of the pass.
    timestamps: Option<(wgpu::QuerySet, [Option<u32>; 2])>,
    /// Those of the last update's dispatches, which the next update's usually match.
    bind_groups: Vec<([Binding<wgpu::Buffer>; 4], wgpu::BindGroup)>,
}

/// Compiles the shader for a layout.
pub(crate) fn recorder(device: &wgpu::Device, layout: &VertexLayout) -> Result<Recorder<WgpuDriver>> {
    let limits = limits_of(device)?;
    let label = Some("splinebend");
    let entries = [0, 1, 2, 3].map(|binding| wgpu::BindGroupLayoutEntry {
        binding,
        visibility: wgpu::ShaderStages::COMPUTE,
        ty: wgpu::BindingType::Buffer {
            ty: wgpu::BufferBindingType::Storage { read_only: binding != 3 },
            has_dynamic_offset: false,
            min_binding_size: None,
        },
        count: None,
    });
    let bind_group_layout =
        device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label, entries: &entries });
    let constants = shader_constants(layout);
    let constants: Vec<_> =
        constants.iter().map(|(name, value)| (name.as_str(), f64::from(*value))).collect();
    let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label,
        layout: Some(&device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label,
            bind_group_layouts: &[Some(&bind_group_layout)],
            ..Default::default()
        })),
        module: &device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label,
            source: wgpu::ShaderSource::Wgsl(SHADER.into()),
        }),
        entry_point: Some("deform"),
        compilation_options: wgpu::PipelineCompilationOptions { constants: &constants, ..Default::default() },
        cache: None,
    });
    let staging = Staging::new(limits.buffer_bytes);
    let driver = WgpuDriver {
        device: device.clone(),
        bind_group_layout,
        pipeline,
        staging,
        timestamps: None,
        bind_groups: Vec::new(),
    };
    Ok(Recorder::new(driver, limits, layout))
}

fn limits_of(device: &wgpu::Device) -> Result<Limits> {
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
    pub fn set_timestamp_writes(&mut self, writes: Option<wgpu::ComputePassTimestampWrites>) {
        self.timestamps = writes.map(|writes| {
            (writes.query_set.clone(), [writes.beginning_of_pass_write_index, writes.end_of_pass_write_index])
        });
    }

    fn bind_group(&mut self, slot: usize, bindings: [Binding<&wgpu::Buffer>; 4]) -> &wgpu::BindGroup {
        let is_same = |kept: &[Binding<wgpu::Buffer>; 4]| {
            kept.iter()
                .zip(&bindings)
                .all(|(kept, wanted)| kept.buffer == *wanted.buffer && kept.bytes == wanted.bytes)
        };
        if !self.bind_groups.get(slot).is_some_and(|(kept, _)| is_same(kept)) {
            let entries = [0, 1, 2, 3].map(|binding| {
                let Binding { buffer, ref bytes } = bindings[binding as usize];
                let size = wgpu::BufferSize::new(bytes.end - bytes.start);
                let resource =
                    wgpu::BindingResource::Buffer(wgpu::BufferBinding { buffer, offset: bytes.start, size });
                wgpu::BindGroupEntry { binding, resource }
            });
            let descriptor = wgpu::BindGroupDescriptor {
                label: Some("splinebend"),
                layout: &self.bind_group_layout,
                entries: &entries,
            };
            let bind_group = self.device.create_bind_group(&descriptor);
            let made = (
                bindings.map(|Binding { buffer, bytes }| Binding { buffer: buffer.clone(), bytes }),
                bind_group,
            );
            match self.bind_groups.get_mut(slot) {
                Some(kept) => *kept = made,
                None => self.bind_groups.push(made),
            }
        }
        &self.bind_groups[slot].1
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
            let timestamp_writes = self.timestamps.as_ref().map(|(query_set, [beginning, end])| {
                wgpu::ComputePassTimestampWrites {
                    query_set,
                    beginning_of_pass_write_index: *beginning,
                    end_of_pass_write_index: *end,
                }
            });
            let mut pass = encoder.begin_compute_pass(&wgpu::ComputePassDescriptor {
                label: Some("splinebend"),
                timestamp_writes,
            });
            pass.set_pipeline(&self.pipeline);
            for Dispatch { bindings, workgroups } in dispatches {
                pass.set_bind_group(0, self.bind_group(used, bindings), &[]);
                pass.dispatch_workgroups(workgroups, 1, 1);
                used += 1;
            }
        }
        // A kept bind group would keep its buffers alive.
        self.bind_groups.truncate(used);
    }
}
