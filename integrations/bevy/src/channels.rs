//! Which attributes a bent mesh has, in Bevy's terms and in splinebend's.

use bevy::mesh::{Mesh, MeshVertexAttribute};
use splinebend::{Attribute, Bend, MeshData, VertexLayout};

/// The attributes beside the position and the normal, which are always there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Channels {
    uvs: [bool; 2],
    tangent: bool,
    color: bool,
}

impl Channels {
    pub fn of(source: &MeshData, bend: &Bend) -> Self {
        let has_uvs = |set: usize| source.uv_sets.get(set).is_some_and(|uvs| !uvs.is_empty());
        Self {
            uvs: [has_uvs(0) || bend.uv.is_some(), has_uvs(1)],
            tangent: !source.tangents.is_empty(),
            color: !source.colors.is_empty(),
        }
    }

    /// In the order of Bevy's attribute ids, which is how it packs a vertex.
    pub fn attributes(self) -> impl Iterator<Item = (MeshVertexAttribute, Attribute)> {
        [
            Some((Mesh::ATTRIBUTE_POSITION, Attribute::Position)),
            Some((Mesh::ATTRIBUTE_NORMAL, Attribute::Normal)),
            self.uvs[0].then_some((Mesh::ATTRIBUTE_UV_0, Attribute::Uv(0))),
            self.uvs[1].then_some((Mesh::ATTRIBUTE_UV_1, Attribute::Uv(1))),
            self.tangent.then_some((Mesh::ATTRIBUTE_TANGENT, Attribute::Tangent)),
            self.color.then_some((Mesh::ATTRIBUTE_COLOR, Attribute::Color)),
        ]
        .into_iter()
        .flatten()
    }

    /// Bytes from one vertex to the next.
    pub fn stride(self) -> u64 {
        self.attributes().map(|(attribute, _)| attribute.format.size()).sum()
    }

    pub fn layout(self) -> splinebend::Result<VertexLayout> {
        VertexLayout::packed(&self.attributes().map(|(_, attribute)| attribute).collect::<Vec<_>>())
    }
}
