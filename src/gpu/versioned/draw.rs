//! What a pool gives to be drawn.

use std::fmt;
use std::ops::Range;

use super::wgpu;
use crate::gpu::DrawRange;
use crate::set::BendId;

/// One primitive of one bend, in all its copies, from [`Pool::draws`](super::Pool::draws).
pub struct Draw<'a> {
    pub(super) range: DrawRange<'a, wgpu::Buffer>,
    pub(super) stride: u64,
}

impl<'a> Draw<'a> {
    /// Binds the vertices to slot 0 and the indices, and draws these instances. Set your pipeline and bind groups
    /// first.
    pub fn record(&self, pass: &mut wgpu::RenderPass, instances: Range<u32>) {
        pass.set_vertex_buffer(0, self.vertex_buffer().slice(..));
        pass.set_index_buffer(self.index_buffer().slice(..), wgpu::IndexFormat::Uint32);
        pass.draw_indexed(self.indices(), self.vertices().start as i32, instances);
    }

    /// Returns the arguments of the same draw, for an indirect buffer. A [`MultiDraw`](super::MultiDraw) keeps such
    /// a buffer for you.
    pub fn indirect_args(&self, instances: Range<u32>) -> wgpu::util::DrawIndexedIndirectArgs {
        wgpu::util::DrawIndexedIndirectArgs {
            index_count: self.indices().len() as u32,
            instance_count: instances.len() as u32,
            first_index: self.indices().start,
            base_vertex: self.vertices().start as i32,
            first_instance: instances.start,
        }
    }

    /// Returns the bend that this draws.
    pub fn bend(&self) -> BendId {
        self.range.bend
    }

    /// Returns the primitive's index in its mesh's [`primitives`](crate::MeshData::primitives).
    pub fn primitive(&self) -> usize {
        self.range.indices.primitive
    }

    /// Returns the primitive's [`material`](crate::Primitive::material) number.
    pub fn material(&self) -> Option<usize> {
        self.range.indices.material
    }

    /// Returns the point in world coordinates that the positions are relative to. It is zero unless the bend sets
    /// one.
    pub fn origin(&self) -> [f64; 3] {
        self.range.origin
    }

    /// The buffer that the compute shader wrote, with `VERTEX`, `STORAGE` and `COPY_SRC` usage.
    pub fn vertex_buffer(&self) -> &'a wgpu::Buffer {
        self.range.vertex_buffer
    }

    /// Returns the whole bend's range in the vertex buffer, counted in vertices. Its start is the base vertex.
    pub fn vertices(&self) -> Range<u32> {
        self.range.vertices.clone()
    }

    /// Returns the whole bend's range in the vertex buffer, in bytes, for copying it or
    /// [checking it](crate::Baked::compare_bytes).
    pub fn vertex_bytes(&self) -> Range<u64> {
        self.stride * u64::from(self.range.vertices.start)..self.stride * u64::from(self.range.vertices.end)
    }

    /// A buffer of 32-bit indices, with `INDEX`, `STORAGE` and `COPY_SRC` usage.
    pub fn index_buffer(&self) -> &'a wgpu::Buffer {
        self.range.indices.buffer
    }

    /// Returns the primitive's range in the index buffer, counted in indices.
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
