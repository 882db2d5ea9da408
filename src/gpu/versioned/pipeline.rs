//! A compiled kernel, and the passes that run kernels.

use super::wgpu;
use crate::gpu::{Access, Binding, Shader};

const LABEL: Option<&str> = Some("splinebend");

pub(super) struct Pipeline {
    bind_group_layout: wgpu::BindGroupLayout,
    pipeline: wgpu::ComputePipeline,
}

impl Pipeline {
    pub fn new(device: &wgpu::Device, shader: &Shader) -> Self {
        let entry = |(binding, access): (u32, &Access)| wgpu::BindGroupLayoutEntry {
            binding,
            visibility: wgpu::ShaderStages::COMPUTE,
            ty: wgpu::BindingType::Buffer {
                ty: match access {
                    Access::Uniform => wgpu::BufferBindingType::Uniform,
                    _ => wgpu::BufferBindingType::Storage { read_only: *access == Access::Read },
                },
                has_dynamic_offset: false,
                min_binding_size: None,
            },
            count: None,
        };
        let entries: Vec<_> = (0..).zip(shader.bindings).map(entry).collect();
        let bind_group_layout = device
            .create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: LABEL, entries: &entries });
        let constants: Vec<_> =
            shader.constants.iter().map(|(name, value)| (name.as_str(), f64::from(*value))).collect();
        let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: LABEL,
            layout: Some(&device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
                label: LABEL,
                bind_group_layouts: &[Some(&bind_group_layout)],
                ..Default::default()
            })),
            module: &device.create_shader_module(wgpu::ShaderModuleDescriptor {
                label: LABEL,
                source: wgpu::ShaderSource::Wgsl(shader.source.as_str().into()),
            }),
            entry_point: Some(shader.entry_point),
            // No kernel reads workgroup memory that it has not written.
            compilation_options: wgpu::PipelineCompilationOptions {
                constants: &constants,
                zero_initialize_workgroup_memory: false,
            },
            cache: None,
        });
        Self { bind_group_layout, pipeline }
    }

    /// The bindings are in the order of their numbers.
    pub fn bind<'a>(
        &self,
        device: &wgpu::Device,
        bindings: impl IntoIterator<Item = Binding<&'a wgpu::Buffer>>,
    ) -> wgpu::BindGroup {
        let entry = |(binding, Binding { buffer, bytes })| {
            let size = wgpu::BufferSize::new(bytes.end - bytes.start);
            let resource =
                wgpu::BindingResource::Buffer(wgpu::BufferBinding { buffer, offset: bytes.start, size });
            wgpu::BindGroupEntry { binding, resource }
        };
        let entries: Vec<_> = (0..).zip(bindings).map(entry).collect();
        device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: LABEL,
            layout: &self.bind_group_layout,
            entries: &entries,
        })
    }

    pub fn dispatch(&self, pass: &mut wgpu::ComputePass, bind_group: &wgpu::BindGroup, workgroups: u32) {
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, bind_group, &[]);
        pass.dispatch_workgroups(workgroups, 1, 1);
    }
}

/// The timestamps that a caller has asked for: a query set, and its queries for a beginning and an end.
#[derive(Default)]
pub(super) struct Timestamps(Option<(wgpu::QuerySet, [Option<u32>; 2])>);

impl Timestamps {
    pub fn new(writes: Option<wgpu::ComputePassTimestampWrites>) -> Self {
        Self(writes.map(|writes| {
            (writes.query_set.clone(), [writes.beginning_of_pass_write_index, writes.end_of_pass_write_index])
        }))
    }

    /// Begins a pass, which may be the first of those that are timed together, or the last, or both.
    pub fn begin_pass<'a>(
        &self,
        encoder: &'a mut wgpu::CommandEncoder,
        [is_first, is_last]: [bool; 2],
    ) -> wgpu::ComputePass<'a> {
        let timestamp_writes = self.0.as_ref().and_then(|(query_set, [beginning, end])| {
            let (beginning, end) = (beginning.filter(|_| is_first), end.filter(|_| is_last));
            beginning.or(end).map(|_| wgpu::ComputePassTimestampWrites {
                query_set,
                beginning_of_pass_write_index: beginning,
                end_of_pass_write_index: end,
            })
        });
        encoder.begin_compute_pass(&wgpu::ComputePassDescriptor { label: LABEL, timestamp_writes })
    }
}
