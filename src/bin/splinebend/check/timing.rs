//! Timing work on a device, and a plain shader that moves bytes as fast as they can go.
//!
//! The benchmark mounts this file too.

use std::error::Error;
use std::ops::Range;
use std::time::Instant;

use splinebend::wgpu_30::wgpu;
use wgpu::BufferUsages as Usage;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// The fastest way to move bytes: neighbouring threads take neighbouring runs of 16.
const COPY_SHADER: &str = "
@group(0) @binding(0) var<storage, read> source: array<vec4u>;
@group(0) @binding(1) var<storage, read_write> output: array<vec4u>;

@compute @workgroup_size(THREADS)
fn copy(@builtin(global_invocation_id) thread: vec3u) {
    if thread.x < arrayLength(&output) {
        output[thread.x] = source[thread.x];
    }
}";
const COPY_BYTES_PER_THREAD: usize = 16;
const COPY_THREADS: u32 = 256;
/// At that size of workgroup these cover 128 MiB, which is the most that every device can bind.
const COPY_WORKGROUPS: usize = 1 << 15;

pub struct Gpu {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    /// Without these, a pass is timed from submit until the device is idle, its uploads included.
    timestamps: Option<wgpu::QuerySet>,
}

impl Gpu {
    /// A software adapter's timestamps are used only if they are forced, since old versions of Mesa report
    /// wrong ones.
    pub fn new((device, queue): (wgpu::Device, wgpu::Queue), force_timestamps: bool) -> Self {
        let is_trusted = force_timestamps || device.adapter_info().device_type != wgpu::DeviceType::Cpu;
        let timestamps =
            (is_trusted && device.features().contains(wgpu::Features::TIMESTAMP_QUERY)).then(|| {
                device.create_query_set(&wgpu::QuerySetDescriptor {
                    label: None,
                    ty: wgpu::QueryType::Timestamp,
                    count: 2,
                })
            });
        Self { device, queue, timestamps }
    }

    pub fn is_software(&self) -> bool {
        self.device.adapter_info().device_type == wgpu::DeviceType::Cpu
    }

    pub fn description(&self) -> String {
        let info = self.device.adapter_info();
        let kind = if self.is_software() { "a software adapter" } else { "hardware" };
        let clock = if self.timestamps.is_some() { "timestamp queries" } else { "the wall clock" };
        format!("{} ({}, {}): {kind}, timed by {clock}", info.name, info.backend, info.driver_info)
    }

    pub fn timestamp_writes(&self) -> Option<wgpu::ComputePassTimestampWrites<'_>> {
        let query_set = self.timestamps.as_ref()?;
        Some(wgpu::ComputePassTimestampWrites {
            query_set,
            beginning_of_pass_write_index: Some(0),
            end_of_pass_write_index: Some(1),
        })
    }

    pub fn encoder(&self) -> wgpu::CommandEncoder {
        self.device.create_command_encoder(&Default::default())
    }

    pub fn buffer(&self, size: u64, usage: Usage) -> wgpu::Buffer {
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size,
            usage,
            mapped_at_creation: false,
        })
    }

    /// A storage buffer with these contents.
    pub fn storage(&self, contents: &[u8]) -> wgpu::Buffer {
        let buffer = self.buffer(contents.len() as u64, Usage::STORAGE | Usage::COPY_DST);
        self.queue.write_buffer(&buffer, 0, contents);
        buffer
    }

    /// Waits for some bytes of a buffer.
    pub fn read(&self, buffer: &wgpu::Buffer, bytes: Range<u64>) -> Result<Vec<u8>> {
        let readback = self.buffer(bytes.end - bytes.start, Usage::MAP_READ | Usage::COPY_DST);
        let mut encoder = self.encoder();
        encoder.copy_buffer_to_buffer(buffer, bytes.start, &readback, 0, readback.size());
        encoder.map_buffer_on_submit(&readback, wgpu::MapMode::Read, .., drop);
        self.queue.submit([encoder.finish()]);
        self.device.poll(wgpu::PollType::wait_indefinitely())?;
        Ok(readback.get_mapped_range(..)?.to_vec())
    }

    /// Runs commands that write the [timestamps](Self::timestamp_writes). Returns the microseconds between those,
    /// or else from the submit until the device was idle.
    pub fn time(&self, commands: wgpu::CommandBuffer) -> Result<f64> {
        let submit = self.submit(commands)?;
        Ok(self.between_timestamps()?.unwrap_or(submit))
    }

    /// Runs commands, and returns the microseconds until the device was idle.
    pub fn submit(&self, commands: wgpu::CommandBuffer) -> Result<f64> {
        let start = Instant::now();
        self.queue.submit([commands]);
        self.device.poll(wgpu::PollType::wait_indefinitely())?;
        Ok(start.elapsed().as_secs_f64() * 1e6)
    }

    /// The microseconds between the last timestamps, if the device has any.
    pub fn between_timestamps(&self) -> Result<Option<f64>> {
        let Some(timestamps) = &self.timestamps else { return Ok(None) };
        let (resolved, mut encoder) =
            (self.buffer(16, Usage::QUERY_RESOLVE | Usage::COPY_SRC), self.encoder());
        encoder.resolve_query_set(timestamps, 0..2, &resolved, 0);
        self.queue.submit([encoder.finish()]);
        let [begin, end]: [u64; 2] = bytemuck::pod_read_unaligned(&self.read(&resolved, 0..16)?);
        let nanoseconds = end.saturating_sub(begin) as f64 * f64::from(self.queue.get_timestamp_period());
        Ok(Some(nanoseconds / 1e3))
    }

    /// Gives a function that records a copy of this many bytes.
    pub fn copier(&self, bytes: usize) -> impl Fn() -> wgpu::CommandBuffer {
        let limits = self.device.limits();
        let threads = COPY_THREADS
            .min(limits.max_compute_invocations_per_workgroup)
            .min(limits.max_compute_workgroup_size_x);
        let per_workgroup = threads as usize * COPY_BYTES_PER_THREAD;
        let per_dispatch = COPY_WORKGROUPS * per_workgroup;
        let source = wgpu::ShaderSource::Wgsl(format!("const THREADS = {threads};{COPY_SHADER}").into());
        let pipeline = self.device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: None,
            layout: None,
            module: &self.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source }),
            entry_point: None,
            compilation_options: Default::default(),
            cache: None,
        });
        let total = bytes.next_multiple_of(COPY_BYTES_PER_THREAD);
        let part = |start: usize| {
            let bytes = per_dispatch.min(total - start);
            // Some GPUs move zeros faster than other data.
            let mut noise = vec![0; bytes];
            fastrand::Rng::with_seed(1).fill(&mut noise);
            let buffers = [self.storage(&noise), self.buffer(bytes as u64, Usage::STORAGE)];
            let entries = [0, 1].map(|binding| wgpu::BindGroupEntry {
                binding,
                resource: buffers[binding as usize].as_entire_binding(),
            });
            let descriptor = wgpu::BindGroupDescriptor {
                label: None,
                layout: &pipeline.get_bind_group_layout(0),
                entries: &entries,
            };
            (self.device.create_bind_group(&descriptor), bytes.div_ceil(per_workgroup) as u32)
        };
        let parts: Vec<_> = (0..total).step_by(per_dispatch).map(part).collect();
        move || {
            let mut encoder = self.encoder();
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
            encoder.finish()
        }
    }
}
