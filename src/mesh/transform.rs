//! Transforming a mesh, and completing its normals and tangents.

use glam::{DAffine3, DMat3, DVec3, Vec3};

use super::data::MeshData;

pub(super) fn widen(vector: [f32; 3]) -> DVec3 {
    Vec3::from(vector).as_dvec3()
}

pub(super) fn narrow(vector: DVec3) -> [f32; 3] {
    vector.as_vec3().to_array()
}

/// An affine transform, ready for positions, normals and tangents.
struct VertexTransform {
    affine: DAffine3,
    for_normals: DMat3,
    mirrors: bool,
}

impl VertexTransform {
    fn new(affine: DAffine3) -> Self {
        let mirrors = affine.matrix3.determinant() < 0.0;
        // The inverse transpose times |determinant|, which exists for a flattening transform too.
        let DMat3 { x_axis: x, y_axis: y, z_axis: z } = affine.matrix3;
        let for_normals =
            DMat3::from_cols(y.cross(z), z.cross(x), x.cross(y)) * if mirrors { -1.0 } else { 1.0 };
        Self { affine, for_normals, mirrors }
    }

    /// Moves one vertex. A vector that is flattened away becomes zero.
    fn apply(&self, data: &mut MeshData, vertex: usize) {
        data.positions[vertex] = narrow(self.affine.transform_point3(widen(data.positions[vertex])));
        if let Some(normal) = data.normals.get_mut(vertex) {
            *normal = narrow((self.for_normals * widen(*normal)).normalize_or_zero());
        }
        if let Some([direction @ .., handedness]) = data.tangents.get_mut(vertex) {
            *direction = narrow((self.affine.matrix3 * widen(*direction)).normalize_or_zero());
            *handedness *= if self.mirrors { -1.0 } else { 1.0 };
        }
    }
}

impl MeshData {
    /// Applies a transform, and keeps the triangles facing outwards.
    pub(crate) fn transform(&mut self, transform: DAffine3) {
        let transform = VertexTransform::new(transform);
        (0..self.positions.len()).for_each(|vertex| transform.apply(self, vertex));
        if transform.mirrors {
            self.indices.chunks_exact_mut(3).for_each(|triangle| triangle.swap(1, 2));
        }
    }

    /// Likewise, with a transform for each vertex, as a skin has.
    #[cfg(feature = "io")]
    pub(crate) fn transform_each(&mut self, mut transform_of: impl FnMut(usize) -> DAffine3) {
        let mut is_mirrored = Vec::with_capacity(self.positions.len());
        for vertex in 0..self.positions.len() {
            let transform = VertexTransform::new(transform_of(vertex));
            transform.apply(self, vertex);
            is_mirrored.push(transform.mirrors);
        }
        for triangle in self.indices.chunks_exact_mut(3).filter(|triangle| is_mirrored[triangle[0] as usize])
        {
            triangle.swap(1, 2);
        }
    }

    /// Gives each vertex without a normal the mean of its triangles', weighted by their angles at
    /// it, and each zero tangent a direction across the normal.
    pub(crate) fn complete_vectors(&mut self) {
        self.normals.resize(self.positions.len(), [0.0; 3]);
        if self.normals.contains(&[0.0; 3]) {
            let sums = self.summed_face_normals();
            for (normal, sum) in self.normals.iter_mut().zip(sums).filter(|(normal, _)| **normal == [0.0; 3])
            {
                *normal = narrow(sum.normalize_or(DVec3::Y));
            }
        }
        for (tangent, normal) in self.tangents.iter_mut().zip(&self.normals) {
            if tangent[..3] == [0.0; 3] {
                *tangent = any_tangent(*normal);
            }
        }
    }

    /// A vertex's tangent, made up if the mesh has none.
    pub(crate) fn tangent(&self, vertex: usize) -> [f32; 4] {
        self.tangents.get(vertex).copied().unwrap_or_else(|| any_tangent(self.normals[vertex]))
    }

    fn summed_face_normals(&self) -> Vec<DVec3> {
        let mut sums = vec![DVec3::ZERO; self.positions.len()];
        for triangle in self.indices.chunks_exact(3) {
            for corner in 0..3 {
                let [at, next, previous] =
                    [0, 1, 2].map(|step| widen(self.positions[triangle[(corner + step) % 3] as usize]));
                let (ahead, behind) = (next - at, previous - at);
                let cross = ahead.cross(behind);
                sums[triangle[corner] as usize] +=
                    cross.normalize_or_zero() * cross.length().atan2(ahead.dot(behind));
            }
        }
        sums
    }
}

/// A tangent for a vertex that has none.
fn any_tangent(normal: [f32; 3]) -> [f32; 4] {
    Vec3::from(normal).any_orthonormal_vector().extend(1.0).to_array()
}
