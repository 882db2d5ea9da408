//! One mesh with its materials and names, whatever it came from.

use std::ops::Range;

use super::{Material, Result};
use crate::{MeshData, Primitive};

/// Engines stop at eight.
pub(super) const MAX_UV_SETS: usize = 8;

/// Triangles as one mesh, with what a [`MeshData`] has no room for.
#[derive(Clone, Debug, Default)]
pub(super) struct Model {
    /// Its primitives' materials count in `materials`.
    pub data: MeshData,
    pub materials: Vec<Material>,
    pub labels: Labels,
}

/// What a writer needs to give a mesh back as it came.
#[derive(Clone, Debug, Default)]
pub(super) struct Labels {
    /// One for each primitive.
    pub parts: Vec<Part>,
    pub copyright: Option<String>,
}

/// A primitive's name, and the attributes that it really has. The others are padding.
#[derive(Clone, Debug)]
pub(super) struct Part {
    pub name: Option<String>,
    pub has_tangents: bool,
    pub has_colors: bool,
    pub uv_sets: usize,
}

impl Model {
    /// Adds a primitive with vertices of its own.
    pub fn push(&mut self, name: Option<String>, material: Option<usize>, part: MeshData) -> Result<()> {
        if part.indices.is_empty() {
            return Ok(());
        }
        let mut part = part.validated()?;
        self.labels.parts.push(Part {
            name,
            has_tangents: !part.tangents.is_empty(),
            has_colors: !part.colors.is_empty(),
            uv_sets: part.uv_sets.len(),
        });

        let data = &mut self.data;
        let added = data.positions.len()..data.positions.len() + part.positions.len();
        data.positions.extend(part.positions);
        append(&mut data.normals, part.normals, &added, [0.0; 3]);
        append(&mut data.tangents, part.tangents, &added, [0.0, 0.0, 0.0, 1.0]);
        append(&mut data.colors, part.colors, &added, [1.0; 4]);
        let sets = data.uv_sets.len().max(part.uv_sets.len());
        data.uv_sets.resize(sets, Vec::new());
        part.uv_sets.resize(sets, Vec::new());
        for (all, own) in data.uv_sets.iter_mut().zip(part.uv_sets) {
            append(all, own, &added, [0.0; 2]);
        }
        let first = data.indices.len() as u32;
        data.indices.extend(part.indices.iter().map(|index| index + added.start as u32));
        data.primitives.push(Primitive::new(first..data.indices.len() as u32, material));
        Ok(())
    }
}

/// Appends one primitive's values of an attribute, padding wherever only some primitives have it.
fn append<T: Copy>(all: &mut Vec<T>, own: Vec<T>, added: &Range<usize>, padding: T) {
    if !all.is_empty() || !own.is_empty() {
        all.resize(added.start, padding);
        all.extend(own);
        all.resize(added.end, padding);
    }
}
