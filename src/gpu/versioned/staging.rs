//! Uploads that go through the caller's encoder.
//!
//! `Queue::write_buffer` takes effect before the whole next submit, so two updates in one submit
//! would both see the second one's samples. wgpu's `StagingBelt` has no such fault, but in wgpu 29
//! it needs a call after each submit, and it panics on a lost device.

use std::sync::{Arc, Mutex, PoisonError};

use super::{mapped_for_writing, wgpu};
use crate::error::{Error, Result};
use crate::gpu::Upload;

const MIN_BYTES: u64 = 1 << 16;
/// Enough for a few updates in each of a few frames in flight.
const MAX_IDLE_BUFFERS: usize = 8;

pub(super) struct Staging {
    max_bytes: u64,
    /// Mapped buffers that the GPU has finished with. One in an encoder that is dropped never comes
    /// back, and is freed.
    idle: Arc<Mutex<Vec<wgpu::Buffer>>>,
    /// The buffers of the upload in progress, and the bytes used of each.
    filled: Vec<(wgpu::Buffer, u64)>,
}

impl Staging {
    #[allow(clippy::arc_with_non_send_sync, reason = "a buffer is Send everywhere but on the web")]
    pub fn new(max_bytes: u64) -> Self {
        Self { max_bytes, idle: Arc::default(), filled: Vec::new() }
    }

    /// Records a copy for each upload, none of which is over `max_bytes`, and returns their number.
    pub fn upload<'a>(
        &mut self,
        device: &wgpu::Device,
        encoder: &mut wgpu::CommandEncoder,
        mut uploads: impl Iterator<Item = Upload<'a, wgpu::Buffer>> + Clone,
    ) -> Result<u64> {
        self.fill(device, uploads.clone())?;
        let mut copies = 0;
        for (buffer, used) in self.filled.drain(..) {
            buffer.unmap();
            let mut offset = 0;
            while offset < used
                && let Some(upload) = uploads.next()
            {
                encoder.copy_buffer_to_buffer(
                    &buffer,
                    offset,
                    upload.buffer,
                    upload.offset,
                    upload.bytes.len() as u64,
                );
                offset += padded_len(&upload);
                copies += 1;
            }
            let (idle, returning) = (Arc::clone(&self.idle), buffer.clone());
            encoder.map_buffer_on_submit(&buffer, wgpu::MapMode::Write, .., move |mapped| {
                if mapped.is_ok() {
                    idle.lock().unwrap_or_else(PoisonError::into_inner).push(returning);
                }
            });
        }
        Ok(copies)
    }

    /// Writes every upload into `filled`. This can fail, so it is done before anything is recorded.
    fn fill<'a>(
        &mut self,
        device: &wgpu::Device,
        uploads: impl Iterator<Item = Upload<'a, wgpu::Buffer>> + Clone,
    ) -> Result<()> {
        self.filled.clear();
        let mut left: u64 = uploads.clone().map(|upload| padded_len(&upload)).sum();
        for upload in uploads {
            let len = padded_len(&upload);
            if self.filled.last().is_none_or(|(buffer, used)| used + len > buffer.size()) {
                self.filled.push((self.acquire(device, left.min(self.max_bytes)), 0));
            }
            let last = self.filled.len() - 1;
            let (buffer, used) = &mut self.filled[last];
            let mut view = mapped_for_writing(buffer, *used..*used + len)
                .map_err(|reason| Error::DeviceFailed { reason })?;
            view.slice(..upload.bytes.len()).copy_from_slice(upload.bytes);
            *used += len;
            left -= len;
        }
        Ok(())
    }

    fn acquire(&self, device: &wgpu::Device, bytes: u64) -> wgpu::Buffer {
        let size = bytes.next_power_of_two().max(MIN_BYTES).min(self.max_bytes);
        let mut idle = self.idle.lock().unwrap_or_else(PoisonError::into_inner);
        // One left by the upload of a large mesh is not worth keeping for a frame's samples.
        let surplus = idle.len().saturating_sub(MAX_IDLE_BUFFERS);
        idle.drain(..surplus);
        idle.retain(|buffer| buffer.size() <= 16 * size.max(1 << 20));
        if let Some(found) = idle.iter().rposition(|buffer| buffer.size() >= bytes) {
            return idle.remove(found);
        }
        drop(idle);
        device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("splinebend staging"),
            size,
            usage: wgpu::BufferUsages::MAP_WRITE | wgpu::BufferUsages::COPY_SRC,
            mapped_at_creation: true,
        })
    }
}

fn padded_len(upload: &Upload<wgpu::Buffer>) -> u64 {
    (upload.bytes.len() as u64).next_multiple_of(wgpu::MAP_ALIGNMENT)
}
