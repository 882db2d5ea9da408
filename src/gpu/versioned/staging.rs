//! Buffers for uploads that go through the caller's encoder.
//!
//! `Queue::write_buffer` takes effect before the whole next submit, so two updates in one submit
//! would both see the second one's samples. wgpu's `StagingBelt` has no such fault, but in wgpu 29
//! it needs a call after each submit, and it panics on a lost device.

use std::sync::{Arc, Mutex, PoisonError};

use super::wgpu;

const MIN_BYTES: u64 = 1 << 16;
/// Enough for a few updates in each of a few frames in flight.
const MAX_IDLE_BUFFERS: usize = 8;

pub(super) struct Staging {
    max_bytes: u64,
    /// Mapped buffers that the GPU has finished with. One in an encoder that is dropped never comes
    /// back, and is freed.
    idle: Arc<Mutex<Vec<wgpu::Buffer>>>,
}

impl Staging {
    #[allow(clippy::arc_with_non_send_sync, reason = "a buffer is Send everywhere but on the web")]
    pub fn new(max_bytes: u64) -> Self {
        Self { max_bytes, idle: Arc::default() }
    }

    /// Frees the idle buffers, and those in flight as they come back.
    pub fn release(&mut self) {
        self.idle.lock().unwrap_or_else(PoisonError::into_inner).clear();
        *self = Self::new(self.max_bytes);
    }

    /// Has a buffer come back, mapped, once the GPU has finished with the encoder.
    pub fn recall(&self, encoder: &mut wgpu::CommandEncoder, buffer: &wgpu::Buffer) {
        let (idle, returning) = (Arc::clone(&self.idle), buffer.clone());
        encoder.map_buffer_on_submit(buffer, wgpu::MapMode::Write, .., move |mapped| {
            if mapped.is_ok() {
                idle.lock().unwrap_or_else(PoisonError::into_inner).push(returning);
            }
        });
    }

    /// A mapped buffer of at least this many bytes, which is no more than `max_bytes`.
    pub fn acquire(&self, device: &wgpu::Device, bytes: u64) -> wgpu::Buffer {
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
