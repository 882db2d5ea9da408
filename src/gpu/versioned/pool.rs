//! The public face of `gpu::Pool`.

use std::fmt;
use std::ops::Range;

use super::driver::{WgpuDriver, recorder};
use super::wgpu;
use crate::error::Result;
use crate::gpu::{self, DrawRange};
use crate::layout::VertexLayout;
use crate::set::{BendId, BendSet, Stats};

/// Keeps vertex and index buffers for every bend of a set, ready to draw.
///
/// Call [`update`](Self::update) once a frame, then record each of [`draws`](Self::draws) in as many
/// passes as you like. It never submits, polls or blocks. After the device is lost, make a new one
/// from the same set.
pub struct Pool {
    pool: gpu::Pool<WgpuDriver>,
    stride: u64,
    attributes: Vec<wgpu::VertexAttribute>,
}

impl Pool {
    /// Compiles the compute shader for vertices in this layout.
    pub fn new(device: &wgpu::Device, layout: VertexLayout) -> Result<Self> {
        let attributes = (0..).zip(layout.attributes()).map(|(shader_location, &(attribute, offset))| {
            let format = match attribute.components() {
                2 => wgpu::VertexFormat::Float32x2,
                3 => wgpu::VertexFormat::Float32x3,
                _ => wgpu::VertexFormat::Float32x4,
            };
            wgpu::VertexAttribute { format, offset: offset.into(), shader_location }
        });
        Ok(Self {
            pool: gpu::Pool::new(recorder(device, &layout)?, layout.has_motion()),
            stride: layout.stride().into(),
            attributes: attributes.collect(),
        })
    }

    /// For your render pipelines. Shader locations count from 0 in the order of the layout.
    pub fn vertex_buffer_layout(&self) -> wgpu::VertexBufferLayout<'_> {
        wgpu::VertexBufferLayout {
            array_stride: self.stride,
            step_mode: wgpu::VertexStepMode::Vertex,
            attributes: &self.attributes,
        }
    }

    /// Records the uploads and the one compute pass that write whatever has changed since the last
    /// update; nothing if nothing has. Submit encoders in the order that they were updated.
    pub fn update(&mut self, set: &BendSet, encoder: &mut wgpu::CommandEncoder) -> Result<Stats> {
        self.pool.update(set, encoder)
    }

    /// The error that one bend would give an update. An update writes every bend or none, so when
    /// one is refused, this finds the bends at fault.
    pub fn check(&self, set: &BendSet, bend: BendId) -> Result<()> {
        self.pool.check(set, bend)
    }

    /// Whether the samples of a large update are built on rayon's threads. They are by default, if the
    /// `rayon` feature is on. The result is the same either way.
    pub fn set_parallel(&mut self, parallel: bool) {
        self.pool.recorder.threads.are_allowed = parallel;
    }

    /// Has the compute pass write these timestamps, in each update that records one.
    pub fn set_timestamp_writes(&mut self, writes: Option<wgpu::ComputePassTimestampWrites>) {
        self.pool.recorder.driver.set_timestamp_writes(writes);
    }

    /// Makes the next update write everything, and leaves nothing to draw until then. Call it after
    /// dropping an updated encoder.
    pub fn invalidate(&mut self) {
        self.pool.invalidate();
    }

    /// One draw for each primitive of each bend, as of the last update.
    pub fn draws(&self) -> impl Iterator<Item = Draw<'_>> {
        self.pool.draws().map(|range| Draw { range, stride: self.stride })
    }

    /// The draws of one bend: none if it has no copies, or was not in the last update's set.
    pub fn draws_of(&self, bend: BendId) -> impl Iterator<Item = Draw<'_>> {
        self.pool.draws_of(bend).map(|range| Draw { range, stride: self.stride })
    }

    /// The size of all the vertex and index buffers.
    pub fn buffer_bytes(&self) -> u64 {
        self.pool.buffer_bytes()
    }
}

impl fmt::Debug for Pool {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Pool").field("buffer_bytes", &self.buffer_bytes()).finish_non_exhaustive()
    }
}

/// One primitive of one bend, in all its copies.
pub struct Draw<'a> {
    range: DrawRange<'a, wgpu::Buffer>,
    stride: u64,
}

impl<'a> Draw<'a> {
    /// Binds the vertices to slot 0 and the indices, and draws these instances.
    pub fn record(&self, pass: &mut wgpu::RenderPass, instances: Range<u32>) {
        pass.set_vertex_buffer(0, self.vertex_buffer().slice(..));
        pass.set_index_buffer(self.index_buffer().slice(..), wgpu::IndexFormat::Uint32);
        pass.draw_indexed(self.indices(), self.vertices().start as i32, instances);
    }

    /// The same draw for an indirect buffer. Draws that share both buffers can share a multi-draw.
    pub fn indirect_args(&self, instances: Range<u32>) -> wgpu::util::DrawIndexedIndirectArgs {
        wgpu::util::DrawIndexedIndirectArgs {
            index_count: self.indices().len() as u32,
            instance_count: instances.len() as u32,
            first_index: self.indices().start,
            base_vertex: self.vertices().start as i32,
            first_instance: instances.start,
        }
    }

    /// The bend.
    pub fn bend(&self) -> BendId {
        self.range.bend
    }

    /// The primitive's number in its mesh.
    pub fn primitive(&self) -> usize {
        self.range.indices.primitive
    }

    /// The primitive's material.
    pub fn material(&self) -> Option<usize> {
        self.range.indices.material
    }

    /// The point that the positions are relative to.
    pub fn origin(&self) -> [f64; 3] {
        self.range.origin
    }

    /// The buffer that the compute shader wrote, with `VERTEX`, `STORAGE` and `COPY_SRC` usage.
    pub fn vertex_buffer(&self) -> &'a wgpu::Buffer {
        self.range.vertex_buffer
    }

    /// The whole bend's vertices in that buffer. The first is the base vertex.
    pub fn vertices(&self) -> Range<u32> {
        self.range.vertices.clone()
    }

    /// The bytes of those vertices, for copying them or [checking them](crate::Baked::compare_bytes).
    pub fn vertex_bytes(&self) -> Range<u64> {
        self.stride * u64::from(self.range.vertices.start)..self.stride * u64::from(self.range.vertices.end)
    }

    /// A buffer of 32-bit indices, with `INDEX`, `STORAGE` and `COPY_SRC` usage.
    pub fn index_buffer(&self) -> &'a wgpu::Buffer {
        self.range.indices.buffer
    }

    /// The primitive's indices in that buffer.
    pub fn indices(&self) -> Range<u32> {
        self.range.indices.range.clone()
    }
}

impl fmt::Debug for Draw<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("Draw");
        fields
            .field("bend", &self.bend())
            .field("vertices", &self.vertices())
            .field("indices", &self.indices());
        fields.finish_non_exhaustive()
    }
}
