//! Baking with the compute shader: bend a bufferful, read it back, and repeat.

use std::sync::mpsc;

use super::Batch;
use super::parts::{Part, for_each_part};
use crate::bend::{BendSet, VertexLayout, Write};
use crate::error::{Error, Result};
use crate::gpu::versions::wgpu_30::driver::{WgpuDriver, recorder};
use crate::gpu::versions::wgpu_30::{open_device, wgpu};
use crate::gpu::{self, BufferKind, Driver, Recorder};

/// Bytes of output in one pass at most.
const PASS_BYTES: u64 = 32 << 20;

pub(super) struct Gpu {
    pub adapter: String,
    device: wgpu::Device,
    queue: wgpu::Queue,
    /// Errors that wgpu would otherwise turn into panics.
    errors: mpsc::Receiver<String>,
    /// One for each layout used so far.
    recorders: Vec<(VertexLayout, Recorder<WgpuDriver>)>,
}

impl Gpu {
    pub fn open() -> Result<Self> {
        let (device, queue) = open_device()?;
        let (sender, errors) = mpsc::channel();
        device.on_uncaptured_error(std::sync::Arc::new(move |error: wgpu::Error| {
            drop(sender.send(error.to_string()))
        }));
        let info = device.adapter_info();
        Ok(Self {
            adapter: format!("{} on {}", info.name, info.backend),
            device,
            queue,
            errors,
            recorders: Vec::new(),
        })
    }

    pub fn stream<E: From<Error>>(
        &mut self,
        set: &BendSet,
        layout: &VertexLayout,
        receive: impl FnMut(Batch) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut recorder = match self.recorders.iter().position(|(kept, _)| kept == layout) {
            Some(found) => self.recorders.swap_remove(found).1,
            None => recorder(&self.device, layout)?,
        };
        let streamed = self.stream_with(&mut recorder, set, receive);
        // The next set has other meshes under the same slots.
        recorder.invalidate();
        self.recorders.push((layout.clone(), recorder));
        streamed
    }

    fn stream_with<E: From<Error>>(
        &self,
        recorder: &mut Recorder<WgpuDriver>,
        set: &BendSet,
        mut receive: impl FnMut(Batch) -> Result<(), E>,
    ) -> Result<(), E> {
        let stride = u64::from(recorder.stride);
        let total = set
            .bends()
            .try_fold(0, |total, bend| set.vertex_count(bend).map(|count| count.saturating_add(total)))?;
        let most = total.min(PASS_BYTES.min(recorder.limits.buffer_bytes) / stride).max(1);
        let output = recorder.driver.create_buffer(BufferKind::Vertices, most * stride);
        let readback = self.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("splinebend readback"),
            size: output.size(),
            usage: wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });

        let mut flush = |parts: &mut Vec<Part>| -> Result<(), E> {
            let view = self.run_pass(recorder, set, parts, &output, &readback)?;
            let mut bytes = &view[..];
            for part in parts.drain(..) {
                let own;
                (own, bytes) = bytes.split_at(part.len() * stride as usize);
                receive(part.batch(own))?;
            }
            drop(view);
            readback.unmap();
            Ok(())
        };
        let (mut parts, mut room) = (Vec::new(), most as usize);
        for_each_part(set, most as usize, |part| {
            if part.len() > room {
                flush(&mut parts)?;
                room = most as usize;
            }
            room -= part.len();
            parts.push(part);
            Ok::<(), E>(())
        })?;
        if parts.is_empty() { Ok(()) } else { flush(&mut parts) }
    }

    /// Bends the parts one after another into `output`, and waits to read them from `readback`.
    fn run_pass(
        &self,
        recorder: &mut Recorder<WgpuDriver>,
        set: &BendSet,
        parts: &[Part],
        output: &wgpu::Buffer,
        readback: &wgpu::Buffer,
    ) -> Result<wgpu::BufferView> {
        let mut encoder = self.device.create_command_encoder(&wgpu::CommandEncoderDescriptor::default());
        let mut offset = 0;
        recorder.record(set, &mut encoder, |recorder| {
            for part in parts {
                let planned = gpu::Part {
                    view: part.view,
                    mesh: set.mesh_of(part.bend)?,
                    placements: part.placements.clone(),
                    copies: part.copies as u32,
                    vertices: part.vertices.start as u32..part.vertices.end as u32,
                    write: Write::Fresh,
                };
                recorder.add_vertices(set, planned, output, offset)?;
                offset += part.len() as u64 * u64::from(recorder.stride);
            }
            Ok(())
        })?;
        encoder.copy_buffer_to_buffer(output, 0, readback, 0, offset);
        self.queue.submit([encoder.finish()]);

        let failed = |reason: String| Error::DeviceFailed { reason };
        readback.map_async(wgpu::MapMode::Read, ..offset, drop);
        self.device.poll(wgpu::PollType::wait_indefinitely()).map_err(|error| failed(error.to_string()))?;
        match self.errors.try_iter().reduce(|first, _| first) {
            Some(reason) => Err(failed(reason)),
            None => readback.get_mapped_range(..offset).map_err(|error| failed(error.to_string())),
        }
    }
}
