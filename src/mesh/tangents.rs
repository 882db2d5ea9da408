//! Tangents by MikkTSpace, which is what normal maps are baked against.

use std::collections::HashMap;

use bevy_mikktspace::{Geometry, TangentSpace, generate_tangents};

use super::data::MeshData;
use crate::error::{Error, Result};

impl MeshData {
    /// The mesh with MikkTSpace tangents for one of its UV sets, in place of any that it had. Missing normals
    /// are computed first. V is taken to run down the image, as in glTF.
    ///
    /// The vertices keep their numbers. One whose triangles disagree, as on a seam of mirrored UVs, is
    /// repeated at the end.
    ///
    /// # Errors
    ///
    /// - Any error of [`Mesh::new`](crate::Mesh::new).
    /// - [`Error::NoSuchUvSet`] if the set numbered `uv_set`, counting from 0, is missing or empty.
    pub fn with_generated_tangents(self, uv_set: usize) -> Result<Self> {
        let mut data = self.validated()?;
        if data.uv_sets.get(uv_set).is_none_or(Vec::is_empty) {
            return Err(Error::NoSuchUvSet { set: uv_set });
        }
        data.complete_vectors();
        let mut corners = Corners { data: &data, uv_set, tangents: vec![None; data.indices.len()] };
        generate_tangents(&mut corners).expect("the crate's error type has no values");

        // For each vertex, the one that it is a copy of, and its tangent.
        let mut vertices: Vec<(u32, Option<[f32; 4]>)> =
            (0..).zip(vec![None; data.positions.len()]).collect();
        let (mut copies, mut indices) = (HashMap::new(), data.indices.clone());
        for (index, tangent) in indices.iter_mut().zip(corners.tangents) {
            let Some(tangent) = tangent else { continue };
            if *vertices[*index as usize].1.get_or_insert(tangent) != tangent {
                *index = *copies.entry((*index, tangent.map(f32::to_bits))).or_insert_with(|| {
                    vertices.push((*index, Some(tangent)));
                    vertices.len() as u32 - 1
                });
            }
        }
        let sources: Vec<u32> = vertices.iter().map(|&(source, _)| source).collect();
        let tangents = vertices.iter().map(|(_, tangent)| tangent.unwrap_or([0.0, 0.0, 0.0, 1.0])).collect();
        let mut data =
            Self { tangents, indices, primitives: data.primitives.clone(), ..data.with_only(&sources) };
        data.complete_vectors();
        Ok(data)
    }
}

/// A mesh as MikkTSpace sees it, and the tangent that it has found for each index.
struct Corners<'a> {
    data: &'a MeshData,
    uv_set: usize,
    tangents: Vec<Option<[f32; 4]>>,
}

impl Corners<'_> {
    fn vertex(&self, face: usize, corner: usize) -> usize {
        self.data.indices[3 * face + corner] as usize
    }
}

impl Geometry for Corners<'_> {
    fn num_faces(&self) -> usize {
        self.data.indices.len() / 3
    }

    fn num_vertices_of_face(&self, _: usize) -> usize {
        3
    }

    fn position(&self, face: usize, corner: usize) -> [f32; 3] {
        self.data.positions[self.vertex(face, corner)]
    }

    fn normal(&self, face: usize, corner: usize) -> [f32; 3] {
        glam::Vec3::from(self.data.normals[self.vertex(face, corner)]).normalize_or_zero().to_array()
    }

    /// MikkTSpace has V running up.
    fn tex_coord(&self, face: usize, corner: usize) -> [f32; 2] {
        let [u, v] = self.data.uv_sets[self.uv_set][self.vertex(face, corner)];
        [u, -v]
    }

    fn set_tangent(&mut self, space: Option<TangentSpace>, face: usize, corner: usize) {
        let tangent = space.map(|space| space.tangent_encoded());
        self.tangents[3 * face + corner] =
            tangent.filter(|tangent| tangent.iter().all(|number| number.is_finite()));
    }
}
