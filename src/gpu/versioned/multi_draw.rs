//! Many of a pool's draws as indirect arguments, recorded in one call.

use std::fmt;
use std::ops::Range;

use wgpu::util::DrawIndexedIndirectArgs;

use super::draw::Draw;
use super::driver::WgpuDriver;
use super::staging::Staging;
use super::wgpu;
use crate::error::{Error, Result, check_size};
use crate::gpu::Driver;

const ARGUMENT_BYTES: u64 = size_of::<DrawIndexedIndirectArgs>() as u64;

/// Consecutive draws that share their buffers.
struct Run {
    vertices: wgpu::Buffer,
    indices: wgpu::Buffer,
    draws: Range<u32>,
}

/// An indirect buffer of the draws that you list: all of a pool's, or those of one material or one view.
///
/// Draws of a [single-buffer pool](super::Pool::with_single_buffer) are one multi-draw. With any other pool
/// there is one more wherever the list goes on to another buffer.
pub struct MultiDraw {
    device: wgpu::Device,
    staging: Staging,
    buffer: wgpu::Buffer,
    /// The bytes of the last list's arguments.
    arguments: Vec<u8>,
    runs: Vec<Run>,
}

impl MultiDraw {
    /// Returns an empty list for this device.
    pub fn new(device: &wgpu::Device) -> Self {
        Self {
            device: device.clone(),
            staging: Staging::new(device.limits().max_buffer_size),
            buffer: indirect_buffer(device, ARGUMENT_BYTES),
            arguments: Vec::new(),
            runs: Vec::new(),
        }
    }

    /// Replaces the list by some draws, each with its instances, and records the upload of their arguments.
    /// Call it after each update of the pool, since that can move them.
    ///
    /// # Errors
    ///
    /// The list is empty after any of these:
    ///
    /// - [`Error::MissingFeature`] if a first instance is not 0, and the device lacks `INDIRECT_FIRST_INSTANCE`.
    /// - [`Error::TooLarge`] if the arguments do not fit the device's `max_buffer_size`.
    /// - [`Error::DeviceFailed`] if a staging buffer cannot be mapped, as after the device is lost.
    pub fn update<'a>(
        &mut self,
        draws: impl IntoIterator<Item = (Draw<'a>, Range<u32>)>,
        encoder: &mut wgpu::CommandEncoder,
    ) -> Result<()> {
        self.arguments.clear();
        self.runs.clear();
        self.list(draws).and_then(|()| self.upload(encoder)).inspect_err(|_| self.runs.clear())
    }

    fn list<'a>(&mut self, draws: impl IntoIterator<Item = (Draw<'a>, Range<u32>)>) -> Result<()> {
        let has_first_instance = self.device.features().contains(wgpu::Features::INDIRECT_FIRST_INSTANCE);
        for (number, (draw, instances)) in (0..).zip(draws) {
            if instances.start != 0 && !has_first_instance {
                return Err(Error::MissingFeature {
                    feature: "INDIRECT_FIRST_INSTANCE",
                    purpose: "an indirect draw with a first instance",
                    remedy: "record each draw by itself",
                });
            }
            self.arguments.extend(draw.indirect_args(instances).as_bytes());
            let (vertices, indices) = (draw.vertex_buffer(), draw.index_buffer());
            match self.runs.last_mut() {
                Some(run) if (&run.vertices, &run.indices) == (vertices, indices) => run.draws.end += 1,
                _ => self.runs.push(Run {
                    vertices: vertices.clone(),
                    indices: indices.clone(),
                    draws: number..number + 1,
                }),
            }
        }
        Ok(())
    }

    fn upload(&mut self, encoder: &mut wgpu::CommandEncoder) -> Result<()> {
        let (size, most) = (self.arguments.len() as u64, self.device.limits().max_buffer_size);
        check_size("the number of draws", size / ARGUMENT_BYTES, most / ARGUMENT_BYTES, "use several lists")?;
        if size == 0 {
            return Ok(());
        }
        if self.buffer.size() < size {
            self.buffer = indirect_buffer(&self.device, size.next_power_of_two().min(most));
        }
        let staging = self.staging.acquire(&self.device, size);
        WgpuDriver::write(&mut WgpuDriver::map(&staging, 0..size)?, 0, &self.arguments);
        staging.unmap();
        encoder.copy_buffer_to_buffer(&staging, 0, &self.buffer, 0, size);
        self.staging.recall(encoder, &staging);
        Ok(())
    }

    /// Binds the vertices to slot 0 and the indices, and draws the list.
    pub fn record(&self, pass: &mut wgpu::RenderPass) {
        for Run { vertices, indices, draws } in &self.runs {
            pass.set_vertex_buffer(0, vertices.slice(..));
            pass.set_index_buffer(indices.slice(..), wgpu::IndexFormat::Uint32);
            pass.multi_draw_indexed_indirect(
                &self.buffer,
                ARGUMENT_BYTES * u64::from(draws.start),
                draws.len() as u32,
            );
        }
    }

    /// Returns the buffer of arguments: one `DrawIndexedIndirectArgs` of 20 bytes for each draw, in the order of
    /// the list. It has `INDIRECT`, `STORAGE` and `COPY_SRC` usage, so a pass of your own can cull them. An update
    /// may replace it.
    pub fn indirect_buffer(&self) -> &wgpu::Buffer {
        &self.buffer
    }

    /// Returns how many draws the list has.
    pub fn draw_count(&self) -> u32 {
        self.runs.last().map_or(0, |run| run.draws.end)
    }
}

fn indirect_buffer(device: &wgpu::Device, size: u64) -> wgpu::Buffer {
    use wgpu::BufferUsages as Usage;
    device.create_buffer(&wgpu::BufferDescriptor {
        label: Some("splinebend indirect arguments"),
        size,
        usage: Usage::INDIRECT | Usage::STORAGE | Usage::COPY_SRC | Usage::COPY_DST,
        mapped_at_creation: false,
    })
}

impl fmt::Debug for MultiDraw {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("MultiDraw").field("draw_count", &self.draw_count()).finish_non_exhaustive()
    }
}
