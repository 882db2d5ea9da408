//! What a pool gives to be drawn.

use std::fmt;
use std::ops::Range;

use super::wgpu;
use crate::gpu::DrawRange;
use crate::set::BendId;

/// One primitive of one bend, in all its copies.
pub struct Draw<'a> {
    pub(super) range: DrawRange<'a, wgpu::Buffer>,
    pub(super) stride: u64,
}

impl<'a> Draw<'a> {
    /// Binds the vertices to slot 0 and the indices, and draws these instances.
    pub fn record(&self, pass: &mut wgpu::RenderPass, instances: Range<u32>) {
        pass.set_vertex_buffer(0, self.vertex_buffer().slice(..));
        pass.set_index_buffer(self.index_buffer().slice(..), wgpu::IndexFormat::Uint32);
        pass.draw_indexed(self.indices(), self.vertices().start as i32, instances);
    }

    /// The same draw for an indirect buffer. A [`MultiDraw`](super::MultiDraw) keeps one for you.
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
