//! Timing the GPU path, and a plain shader that moves the same bytes.

use std::time::Instant;

use splinebend::wgpu_30::{Pool, open_device, wgpu};

use crate::animation::Animation;
#[allow(unused_imports, reason = "only an older commit needs it")]
use crate::older::SetParallel;
use crate::scenes::Scene;
use crate::turns::{Contender, micros_since};

const COPY_SHADER: &str = "
@group(0) @binding(0) var<storage, read> source: array<u32>;
@group(0) @binding(1) var<storage, read_write> output: array<u32>;

@compute @workgroup_size(256)
fn copy(@builtin(global_invocation_id) thread: vec3u) {
    let word = 6 * thread.x;
    if word < arrayLength(&output) {
        output[word] = source[word];
        output[word + 1] = source[word + 1];
        output[word + 2] = source[word + 2];
        output[word + 3] = source[word + 3];
        output[word + 4] = source[word + 4];
        output[word + 5] = source[word + 5];
    }
}";

pub struct Gpu {
    device: wgpu::Device,
    queue: wgpu::Queue,
    /// Without these, a pass is timed from submit until the device is idle, its uploads included.
    timestamps: Option<wgpu::QuerySet>,
}

impl Gpu {
    pub fn open(force_timestamps: bool) -> splinebend::Result<Self> {
        let (device, queue) = open_device()?;
        // Old versions of Mesa's software driver report wrong timestamps.
        let is_trusted = force_timestamps || device.adapter_info().device_type != wgpu::DeviceType::Cpu;
        let timestamps =
            (is_trusted && device.features().contains(wgpu::Features::TIMESTAMP_QUERY)).then(|| {
                device.create_query_set(&wgpu::QuerySetDescriptor {
                    label: None,
                    ty: wgpu::QueryType::Timestamp,
                    count: 2,
                })
            });
        Ok(Self { device, queue, timestamps })
    }

    pub fn description(&self) -> String {
        let info = self.device.adapter_info();
        let kind = if info.device_type == wgpu::DeviceType::Cpu { "a software adapter" } else { "hardware" };
        let clock = if self.timestamps.is_some() { "timestamp queries" } else { "the wall clock" };
        format!("{} ({}, {}): {kind}, timed by {clock}", info.name, info.backend, info.driver_info)
    }

    /// Measures the CPU's share of a frame as `column`, and the GPU's as `gpu_kernel`.
    pub fn bender<'a>(&'a self, scene: &Scene, column: &'static str, parallel: bool) -> Contender<'a> {
        let (mut animation, mut pool) =
            (Animation::new(scene), Pool::new(&self.device, scene.layout()).unwrap());
        pool.set_parallel(parallel);
        pool.set_timestamp_writes(self.timestamp_writes());
        Box::new(move |report| {
            let start = Instant::now();
            animation.advance();
            let mut encoder = self.device.create_command_encoder(&Default::default());
            let stats = pool.update(&animation.set, &mut encoder).unwrap();
            let commands = encoder.finish();
            report(column, micros_since(start));
            report("samples", stats.samples as f64);
            report("gpu_kernel", self.run(commands));
        })
    }

    /// Measures `gpu_copy_kernel`.
    pub fn copier<'a>(&'a self, scene: &Scene) -> Contender<'a> {
        let source = wgpu::ShaderSource::Wgsl(COPY_SHADER.into());
        let pipeline = self.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: None,
            layout: None,
            module: &self.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source }),
            entry_point: None,
            compilation_options: Default::default(),
            cache: None,
        });
        // In parts that fit any device's storage binding.
        const PART: usize = 1 << 22;
        // The shader takes a vertex to be 24 bytes.
        let total = scene.bytes() / 24;
        let part = |start: usize| {
            let vertices = PART.min(total - start);
            let buffers = [(); 2].map(|()| self.buffer(24 * vertices as u64, wgpu::BufferUsages::STORAGE));
            let entries = [0, 1].map(|binding| wgpu::BindGroupEntry {
                binding,
                resource: buffers[binding as usize].as_entire_binding(),
            });
            let descriptor = wgpu::BindGroupDescriptor {
                label: None,
                layout: &pipeline.get_bind_group_layout(0),
                entries: &entries,
            };
            (self.device.create_bind_group(&descriptor), vertices.div_ceil(256) as u32)
        };
        let parts: Vec<_> = (0..total).step_by(PART).map(part).collect();
        Box::new(move |report| {
            let mut encoder = self.device.create_command_encoder(&Default::default());
            let mut pass = encoder.begin_compute_pass(&wgpu::ComputePassDescriptor {
                label: None,
                timestamp_writes: self.timestamp_writes(),
            });
            pass.set_pipeline(&pipeline);
            for (bind_group, workgroups) in &parts {
                pass.set_bind_group(0, bind_group, &[]);
                pass.dispatch_workgroups(*workgroups, 1, 1);
            }
            drop(pass);
            report("gpu_copy_kernel", self.run(encoder.finish()));
        })
    }

    fn timestamp_writes(&self) -> Option<wgpu::ComputePassTimestampWrites<'_>> {
        let query_set = self.timestamps.as_ref()?;
        Some(wgpu::ComputePassTimestampWrites {
            query_set,
            beginning_of_pass_write_index: Some(0),
            end_of_pass_write_index: Some(1),
        })
    }

    fn buffer(&self, size: u64, usage: wgpu::BufferUsages) -> wgpu::Buffer {
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size,
            usage,
            mapped_at_creation: false,
        })
    }

    /// Runs commands, and returns the microseconds that their compute pass took.
    fn run(&self, commands: wgpu::CommandBuffer) -> f64 {
        let start = Instant::now();
        self.queue.submit([commands]);
        self.device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
        let Some(timestamps) = &self.timestamps else { return micros_since(start) };

        use wgpu::BufferUsages as Usage;
        let (resolved, readback) = (
            self.buffer(16, Usage::QUERY_RESOLVE | Usage::COPY_SRC),
            self.buffer(16, Usage::MAP_READ | Usage::COPY_DST),
        );
        let mut encoder = self.device.create_command_encoder(&Default::default());
        encoder.resolve_query_set(timestamps, 0..2, &resolved, 0);
        encoder.copy_buffer_to_buffer(&resolved, 0, &readback, 0, 16);
        self.queue.submit([encoder.finish()]);
        readback.map_async(wgpu::MapMode::Read, .., Result::unwrap);
        self.device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
        let [begin, end]: [u64; 2] = bytemuck::pod_read_unaligned(&readback.get_mapped_range(..).unwrap());
        end.saturating_sub(begin) as f64 * f64::from(self.queue.get_timestamp_period()) / 1e3
    }
}
