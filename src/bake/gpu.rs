//! Baking with the compute shader: bend a bufferful, read it back, and repeat.

use std::sync::Arc;

use futures_channel::oneshot;

use super::passes::{Batch, Portion, baked_bends, passes};
use super::poller::{Poller, failed};
use crate::error::{Error, Result};
use crate::gpu::open::request_device;
use crate::gpu::versions::wgpu_30::driver::{WgpuDriver, recorder};
use crate::gpu::versions::wgpu_30::wgpu;
use crate::gpu::{BufferKind, Driver, Recorder, VertexWork};
use crate::layout::VertexLayout;
use crate::pipeline::Write;
use crate::set::BendSet;

/// Bytes of output in one pass at most.
const PASS_BYTES: u64 = 32 << 20;

pub(super) struct Gpu {
    pub adapter: String,
    poller: Poller,
    device: wgpu::Device,
    queue: wgpu::Queue,
    /// One for each layout used so far.
    recorders: Vec<(VertexLayout, Recorder<WgpuDriver>)>,
}

/// What the passes of one stream write, and where that is copied to be read.
struct Buffers {
    output: wgpu::Buffer,
    readback: wgpu::Buffer,
}

impl Drop for Buffers {
    /// A browser would otherwise keep them until it next collects garbage.
    fn drop(&mut self) {
        self.output.destroy();
        self.readback.destroy();
    }
}

impl Gpu {
    pub async fn open() -> Result<Self> {
        let (device, queue) = request_device().await?;
        // `checked` reports the errors that bear on a result. wgpu would panic at one in clearing up.
        device.on_uncaptured_error(Arc::new(drop::<wgpu::Error>));
        let wgpu::AdapterInfo { name, backend, .. } = device.adapter_info();
        // Browsers keep the name to themselves.
        let adapter = if name.is_empty() { backend.to_string() } else { format!("{name} on {backend}") };
        Ok(Self { adapter, poller: Poller::new(&device)?, device, queue, recorders: Vec::new() })
    }

    pub async fn stream<E: From<Error>>(
        &mut self,
        set: &BendSet,
        layout: &VertexLayout,
        receive: impl FnMut(Batch) -> Result<(), E>,
    ) -> Result<(), E> {
        // Taken out, so that an abandoned stream leaves no half-used recorder behind.
        let mut recorder = match self.recorders.iter().position(|(kept, _)| kept == layout) {
            Some(found) => self.recorders.swap_remove(found).1,
            None => self.checked(|| recorder(&self.device, layout)).await?,
        };
        let streamed = self.stream_with(&mut recorder, set, receive).await;
        // The next set has other meshes under the same slots.
        recorder.invalidate();
        self.recorders.push((layout.clone(), recorder));
        streamed
    }

    async fn stream_with<E: From<Error>>(
        &self,
        recorder: &mut Recorder<WgpuDriver>,
        set: &BendSet,
        mut receive: impl FnMut(Batch) -> Result<(), E>,
    ) -> Result<(), E> {
        let stride = u64::from(recorder.stride);
        let mut total = 0_u64;
        for (_, bend) in baked_bends(set) {
            recorder.check(bend, bend.copies().try_into().unwrap_or(u32::MAX))?;
            total = total.saturating_add(bend.vertex_count());
        }
        let most = total.min(PASS_BYTES.min(recorder.limits.buffer_bytes) / stride).max(1);
        let buffers = self.checked(|| Ok(self.create_buffers(&recorder.driver, most * stride))).await?;

        for pass in passes(set, most as usize)? {
            self.run_pass(recorder, set, &pass, &buffers, &mut receive).await?;
        }
        Ok(())
    }

    fn create_buffers(&self, driver: &WgpuDriver, size: u64) -> Buffers {
        let readback = self.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("splinebend readback"),
            size,
            usage: wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        Buffers { output: driver.create_buffer(BufferKind::Vertices, size), readback }
    }

    /// Bends the portions, waits to read them back, and hands each to `receive`.
    async fn run_pass<E: From<Error>>(
        &self,
        recorder: &mut Recorder<WgpuDriver>,
        set: &BendSet,
        pass: &[Portion<'_>],
        buffers: &Buffers,
        receive: &mut impl FnMut(Batch) -> Result<(), E>,
    ) -> Result<(), E> {
        let (readback, (sender, mapped)) = (&buffers.readback, oneshot::channel());
        let submit = || {
            let size = self.submit(recorder, set, pass, buffers)?;
            readback.map_async(wgpu::MapMode::Read, ..size, |result| drop(sender.send(result)));
            Ok(size)
        };
        let size = self.checked(submit).await?;
        self.poller.poll().await?;
        mapped.await.map_err(failed)?.map_err(failed)?;

        let view = readback.get_mapped_range(..size).map_err(failed)?;
        pass.iter().try_for_each(|portion| receive(portion.batch(&view, recorder.stride as usize)))?;
        drop(view);
        readback.unmap();
        Ok(())
    }

    /// Starts bending the portions one after another into the buffers, and returns their size in bytes.
    fn submit(
        &self,
        recorder: &mut Recorder<WgpuDriver>,
        set: &BendSet,
        pass: &[Portion],
        Buffers { output, readback }: &Buffers,
    ) -> Result<u64> {
        let mut encoder = self.device.create_command_encoder(&wgpu::CommandEncoderDescriptor::default());
        let mut offset = 0;
        for (bend, portion) in (0..).zip(pass) {
            let Portion { inputs, from, copies, .. } = *portion;
            let (mesh, vertices) = (
                set.changes().uses(portion.bend.0.slot).mesh,
                portion.vertices.start as u32..portion.vertices.end as u32,
            );
            recorder.add_vertices(
                VertexWork {
                    inputs,
                    bend,
                    mesh,
                    from,
                    copies,
                    vertices,
                    write: Write::Fresh,
                    origin_shift: glam::Vec3::ZERO,
                },
                output,
                offset,
            );
            offset += portion.len() as u64 * u64::from(recorder.stride);
        }
        recorder.record(&mut encoder, |portion| pass[portion as usize].inputs)?;
        encoder.copy_buffer_to_buffer(output, 0, readback, 0, offset);
        self.queue.submit([encoder.finish()]);
        Ok(offset)
    }

    /// Fails if the device objects to `work`. A browser may report an uncaptured error only after the
    /// readback has finished, which would pass off zeros as a result.
    async fn checked<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<T> {
        use wgpu::ErrorFilter::{Internal, OutOfMemory, Validation};
        // Scopes belong to a thread, so none may be open across an await.
        let (result, errors) = {
            let outer = self.device.push_error_scope(Validation);
            let middle = self.device.push_error_scope(Internal);
            let inner = self.device.push_error_scope(OutOfMemory);
            (work(), [inner.pop(), middle.pop(), outer.pop()])
        };
        for error in errors {
            if let Some(error) = error.await {
                return Err(failed(error));
            }
        }
        result
    }
}
