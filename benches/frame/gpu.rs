//! Timing the GPU path, and a plain shader that moves the same bytes.

use std::time::Instant;

use splinebend::wgpu_30::{Pool, open_device, wgpu};
use wgpu::util::{BufferInitDescriptor, DeviceExt};

use crate::animation::{Animation, Mode};
#[allow(unused_imports, reason = "only an older commit needs it")]
use crate::older::SetParallel;
use crate::scenes::Scene;
use crate::turns::{Contender, micros_since};

/// The fastest way to move bytes: neighbouring threads take neighbouring runs of 16.
const COPY_SHADER: &str = "
@group(0) @binding(0) var<storage, read> source: array<vec4u>;
@group(0) @binding(1) var<storage, read_write> output: array<vec4u>;

@compute @workgroup_size(256)
fn copy(@builtin(global_invocation_id) thread: vec3u) {
    if thread.x < arrayLength(&output) {
        output[thread.x] = source[thread.x];
    }
}";
const COPY_BYTES_PER_THREAD: usize = 16;
const COPY_BYTES_PER_WORKGROUP: usize = 256 * COPY_BYTES_PER_THREAD;
/// The most that any device can bind.
const COPY_BYTES_PER_DISPATCH: usize = 128 << 20;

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

    /// Measures the CPU's share of a frame as `column`, and the GPU's as `gpu_submit` and `gpu_kernel`.
    pub fn bender<'a>(&'a self, scene: &Scene, column: &'static str, mode: Mode) -> Contender<'a> {
        let (mut animation, mut pool) =
            (Animation::new(scene, mode.is_steady), Pool::new(&self.device, scene.layout()).unwrap());
        pool.set_parallel(mode.is_parallel);
        pool.set_timestamp_writes(self.timestamp_writes());
        Box::new(move |report| {
            let start = Instant::now();
            animation.advance();
            let mut encoder = self.device.create_command_encoder(&Default::default());
            let stats = pool.update(&animation.set, &mut encoder).unwrap();
            let commands = encoder.finish();
            report(column, micros_since(start));
            report("samples", stats.samples as f64);
            let submit = self.submit(commands);
            report("gpu_submit", submit);
            report("gpu_kernel", self.pass_micros().unwrap_or(submit));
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
        let total = scene.moving_bytes().next_multiple_of(COPY_BYTES_PER_THREAD);
        let part = |start: usize| {
            let bytes = COPY_BYTES_PER_DISPATCH.min(total - start);
            let buffers = [self.noise(bytes), self.buffer(bytes as u64, wgpu::BufferUsages::STORAGE)];
            let entries = [0, 1].map(|binding| wgpu::BindGroupEntry {
                binding,
                resource: buffers[binding as usize].as_entire_binding(),
            });
            let descriptor = wgpu::BindGroupDescriptor {
                label: None,
                layout: &pipeline.get_bind_group_layout(0),
                entries: &entries,
            };
            (self.device.create_bind_group(&descriptor), bytes.div_ceil(COPY_BYTES_PER_WORKGROUP) as u32)
        };
        let parts: Vec<_> = (0..total).step_by(COPY_BYTES_PER_DISPATCH).map(part).collect();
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
            let submit = self.submit(encoder.finish());
            report("gpu_copy_kernel", self.pass_micros().unwrap_or(submit));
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

    /// A storage buffer of random bytes. Some GPUs move zeros faster than other data.
    fn noise(&self, bytes: usize) -> wgpu::Buffer {
        let mut contents = vec![0; bytes];
        fastrand::Rng::with_seed(1).fill(&mut contents);
        let usage = wgpu::BufferUsages::STORAGE;
        self.device.create_buffer_init(&BufferInitDescriptor { label: None, contents: &contents, usage })
    }

    /// Runs commands, and returns the microseconds until the device was idle.
    fn submit(&self, commands: wgpu::CommandBuffer) -> f64 {
        let start = Instant::now();
        self.queue.submit([commands]);
        self.device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
        micros_since(start)
    }

    /// The microseconds that the last compute pass took, if the device has timestamps.
    fn pass_micros(&self) -> Option<f64> {
        use wgpu::BufferUsages as Usage;
        let timestamps = self.timestamps.as_ref()?;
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
        Some(end.saturating_sub(begin) as f64 * f64::from(self.queue.get_timestamp_period()) / 1e3)
    }
}
