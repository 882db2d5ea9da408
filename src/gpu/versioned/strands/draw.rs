//! What strands give to be drawn.

use std::fmt;
use std::ops::Range;

use super::stages::{Listed, Stages};
use super::wgpu;
use crate::gpu::strands::StrandDrawRange;

/// One primitive of the mesh, on every strand that the last mask left, from
/// [`Strands::draws`](super::Strands::draws).
pub struct StrandDraw<'a> {
    pub(super) stages: &'a Stages,
    pub(super) range: &'a StrandDrawRange,
}

impl<'a> StrandDraw<'a> {
    /// Binds the vertices to slot 0 and the indices, and draws them once. After a mask, the draw is indirect.
    pub fn record(&self, pass: &mut wgpu::RenderPass) {
        let target = &self.stages.target;
        pass.set_vertex_buffer(0, target.buffer.slice(target.bytes.clone()));
        pass.set_index_buffer(self.index_buffer().slice(..), wgpu::IndexFormat::Uint32);
        if self.stages.listed == Listed::All {
            pass.draw_indexed(self.indices(), 0, 0..1);
        } else {
            pass.draw_indexed_indirect(self.indirect_buffer(), self.indirect_offset());
        }
    }

    /// Returns the primitive's index in the mesh's [`primitives`](crate::MeshData::primitives).
    pub fn primitive(&self) -> usize {
        self.range.primitive
    }

    /// Returns the primitive's [`material`](crate::Primitive::material) number.
    pub fn material(&self) -> Option<usize> {
        self.range.material
    }

    /// A buffer of 32-bit indices, with `INDEX`, `STORAGE` and `COPY_SRC` usage. They count from the first
    /// strand's first vertex.
    pub fn index_buffer(&self) -> &'a wgpu::Buffer {
        &self.stages.indices
    }

    /// Returns the primitive's range in the index buffer, counted in indices. After a mask, only as many as the
    /// indirect arguments say are filled.
    pub fn indices(&self) -> Range<u32> {
        self.range.indices.clone()
    }

    /// The buffer of arguments for `draw_indexed_indirect`, with or without a mask. It has `INDIRECT`, `STORAGE`
    /// and `COPY_SRC` usage.
    pub fn indirect_buffer(&self) -> &'a wgpu::Buffer {
        &self.stages.visible
    }

    /// Returns the byte of the [indirect buffer](Self::indirect_buffer) at which this draw's arguments start.
    pub fn indirect_offset(&self) -> u64 {
        self.range.arguments
    }
}

impl fmt::Debug for StrandDraw<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("StrandDraw");
        fields.field("primitive", &self.primitive()).field("indices", &self.indices()).finish_non_exhaustive()
    }
}
