//! Buffers that never change, and the bind groups that hold them.
//!
//! Nothing here goes through an encoder, so dropping one loses none of it.

use super::super::driver::WgpuDriver;
use super::super::pipeline::Pipeline;
use super::wgpu;
use crate::error::Result;
use crate::gpu::strands::Params;
use crate::gpu::{Binding, Driver};

/// A bind group is kept for this many calls after its last use: enough for a simulation that takes turns
/// between several buffers.
const KEPT_CALLS: u32 = 4;

pub(super) fn buffer(
    device: &wgpu::Device,
    label: &str,
    size: u64,
    usage: wgpu::BufferUsages,
) -> wgpu::Buffer {
    device.create_buffer(&wgpu::BufferDescriptor {
        label: Some(label),
        size,
        usage,
        mapped_at_creation: false,
    })
}

/// It fails if the device is lost.
pub(super) fn filled<T: bytemuck::NoUninit>(
    device: &wgpu::Device,
    label: &str,
    items: &[T],
    usage: wgpu::BufferUsages,
) -> Result<wgpu::Buffer> {
    let size = (size_of_val(items) as u64).max(wgpu::COPY_BUFFER_ALIGNMENT);
    let buffer = device.create_buffer(&wgpu::BufferDescriptor {
        label: Some(label),
        size,
        usage,
        mapped_at_creation: true,
    });
    WgpuDriver::write(&mut WgpuDriver::map(&buffer, 0..size)?, 0, bytemuck::cast_slice(items));
    buffer.unmap();
    Ok(buffer)
}

pub(super) fn whole(buffer: &wgpu::Buffer) -> Binding<&wgpu::Buffer> {
    Binding { buffer, bytes: 0..buffer.size() }
}

struct Kept {
    params: Params,
    bindings: [Binding<wgpu::Buffer>; 4],
    bind_group: wgpu::BindGroup,
    idle_calls: u32,
}

/// A kernel that takes [`Params`] and four buffers. A frame that is like a recent one uploads nothing.
pub(super) struct ParamsKernel {
    pub pipeline: Pipeline,
    kept: Vec<Kept>,
}

impl ParamsKernel {
    pub fn new(pipeline: Pipeline) -> Self {
        Self { pipeline, kept: Vec::new() }
    }

    /// Lets go of the bind groups that have fallen out of use, and so of the caller's buffers in them.
    pub fn begin_call(&mut self) {
        self.kept.iter_mut().for_each(|kept| kept.idle_calls += 1);
        self.kept.retain(|kept| kept.idle_calls <= KEPT_CALLS);
    }

    pub fn bind(
        &mut self,
        device: &wgpu::Device,
        params: Params,
        bindings: [Binding<&wgpu::Buffer>; 4],
    ) -> Result<wgpu::BindGroup> {
        let is_same = |kept: &&mut Kept| {
            kept.params == params && kept.bindings.each_ref().map(Binding::as_ref) == bindings
        };
        if let Some(kept) = self.kept.iter_mut().find(is_same) {
            kept.idle_calls = 0;
            return Ok(kept.bind_group.clone());
        }
        let uniform = filled(device, "splinebend strand parameters", &[params], wgpu::BufferUsages::UNIFORM)?;
        let bind_group = self.pipeline.bind(device, [whole(&uniform)].into_iter().chain(bindings.clone()));
        let bindings = bindings.each_ref().map(Binding::cloned);
        self.kept.push(Kept { params, bindings, bind_group: bind_group.clone(), idle_calls: 0 });
        Ok(bind_group)
    }
}
