//! What writers are given beside the baked vertices.

use std::path::PathBuf;

use super::material::Material;
use super::model::Part;
use crate::mesh::compact;
use crate::{Baked, MeshData};

/// All that goes into a file but the vertices, so that it can be checked before they are baked.
pub(super) struct Export<'a> {
    pub objects: Vec<Object<'a>>,
    pub materials: &'a [Material],
    /// The files that no output may replace.
    pub inputs: &'a [PathBuf],
}

/// One bend.
pub(super) struct Object<'a> {
    pub name: &'a str,
    pub copies: u64,
    pub parts: &'a [SourcePart],
    pub copyright: Option<&'a str>,
}

impl<'a> Object<'a> {
    /// Its parts, given its vertices; none if it has no copies.
    pub fn baked_parts(&self, baked: &'a Baked) -> impl Iterator<Item = BakedPart<'a>> + use<'a> {
        self.parts.iter().filter(|_| baked.copies > 0).map(move |part| BakedPart { part, baked })
    }
}

/// One primitive of a source mesh, with vertices of its own.
#[derive(Clone, Debug)]
pub(super) struct SourcePart {
    pub label: Part,
    /// An index into [`Export::materials`].
    pub material: Option<usize>,
    /// The mesh's vertices that it has, in order.
    pub vertices: Vec<u32>,
    /// Its triangles, counting in `vertices`.
    pub indices: Vec<u32>,
}

impl SourcePart {
    /// `labels` has one for each primitive.
    pub fn all_of(data: &MeshData, labels: &[Part]) -> Vec<Self> {
        let part = |(primitive, label): (&crate::Primitive, &Part)| {
            let corners = data.indices_of(primitive);
            // A lone primitive keeps even unused vertices, so that the output's order is the source's.
            let (vertices, indices) = if labels.len() == 1 {
                ((0..data.positions.len() as u32).collect(), corners.to_vec())
            } else {
                compact(corners)
            };
            Self { label: label.clone(), material: primitive.material, vertices, indices }
        };
        // A chunk may have none of a primitive's triangles, and glTF allows no empty primitive.
        data.primitives
            .iter()
            .zip(labels)
            .filter(|(primitive, _)| !primitive.indices.is_empty())
            .map(part)
            .collect()
    }
}

/// One primitive in all the copies of a bend.
#[derive(Clone, Copy)]
pub(super) struct BakedPart<'a> {
    pub part: &'a SourcePart,
    pub baked: &'a Baked,
}

impl<'a> BakedPart<'a> {
    pub fn vertex_count(self) -> u64 {
        (self.part.vertices.len() * self.baked.copies) as u64
    }

    /// Its values from an array of the baked result, or of the source mesh, which every copy repeats.
    pub fn values<T: Copy>(self, values: &'a [T]) -> impl Iterator<Item = T> + 'a {
        let copies =
            values.chunks_exact(self.baked.mesh().data().positions.len()).cycle().take(self.baked.copies);
        copies.flat_map(move |copy| self.part.vertices.iter().map(|&vertex| copy[vertex as usize]))
    }

    /// One of its UV sets: the bend's own, if it has that.
    pub fn uvs(self, set: usize) -> impl Iterator<Item = [f32; 2]> + 'a {
        let source = self.baked.mesh().data().uv_sets.get(set).map_or(&[][..], Vec::as_slice);
        self.values(if set == 0 && !self.baked.uvs.is_empty() { &self.baked.uvs } else { source })
    }

    /// Three for each triangle, counting in the values above.
    pub fn indices(self) -> impl Iterator<Item = u32> + 'a {
        let firsts = (0..self.baked.copies).map(move |copy| (copy * self.part.vertices.len()) as u32);
        firsts.flat_map(move |first| self.part.indices.iter().map(move |index| first + index))
    }
}
