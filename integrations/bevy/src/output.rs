//! The mesh asset that makes Bevy set aside room for a bend, and draw it.

use bevy::asset::RenderAssetUsages;
use bevy::mesh::{Indices, PrimitiveTopology};
use bevy::prelude::*;
use splinebend::{Attribute, MeshData};

use crate::channels::Channels;
use crate::error::Cause;
use crate::source::SourceId;

/// All that an output asset depends on. While this stays the same, bending leaves the asset alone.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Shape {
    pub source: SourceId,
    pub channels: Channels,
    pub copies: u64,
}

impl Shape {
    /// Checks that the vertices, and the indices, each take less than `limit` bytes.
    pub fn check_size(self, source: &MeshData, limit: u64) -> Result<(), Cause> {
        let vertex_bytes = source.positions.len() as u64 * self.channels.stride();
        let index_bytes = size_of_val(source.indices.as_slice()) as u64;
        let bytes = self.copies.saturating_mul(vertex_bytes.max(index_bytes));
        if bytes < limit { Ok(()) } else { Err(Cause::TooLarge { bytes, limit }) }
    }

    /// The triangles of every copy, over vertices of zeros that the shader will overwrite.
    pub fn blank_mesh(self, source: &MeshData) -> Mesh {
        let (copies, vertices) = (self.copies as usize, source.positions.len());
        // The main world keeps it so that Bevy can upload it again to a new device.
        let mut mesh = Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default());
        for (attribute, meaning) in self.channels.attributes() {
            let count = copies * vertices;
            match meaning {
                Attribute::Uv(_) => mesh.insert_attribute(attribute, vec![[0.0_f32; 2]; count]),
                Attribute::Tangent | Attribute::Color => {
                    mesh.insert_attribute(attribute, vec![[0.0_f32; 4]; count]);
                }
                _ => mesh.insert_attribute(attribute, vec![[0.0_f32; 3]; count]),
            }
        }
        let mut indices = Vec::with_capacity(copies * source.indices.len());
        for first in (0..copies).map(|copy| (copy * vertices) as u32) {
            indices.extend(source.indices.iter().map(|index| first + index));
        }
        mesh.with_inserted_indices(Indices::U32(indices))
    }
}
