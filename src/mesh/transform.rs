//! Transforming a mesh, and completing its normals and tangents.

use glam::{DAffine3, DMat3, DVec3, Vec3};

use super::data::MeshData;

pub(super) fn widen(vector: [f32; 3]) -> DVec3 {
    Vec3::from(vector).as_dvec3()
}

pub(super) fn narrow(vector: DVec3) -> [f32; 3] {
    vector.as_vec3().to_array()
}

impl MeshData {
    /// Applies a transform. A vector that it flattens away becomes zero.
    pub(crate) fn transform(&mut self, transform: DAffine3) {
        let linear = transform.matrix3;
        let mirrors = linear.determinant() < 0.0;
        let sign = if mirrors { -1.0 } else { 1.0 };
        // The inverse transpose times |determinant|, which exists for a flattening transform too.
        let (x, y, z) = (linear.x_axis, linear.y_axis, linear.z_axis);
        let for_normals = DMat3::from_cols(y.cross(z), z.cross(x), x.cross(y)) * sign;
        for position in &mut self.positions {
            *position = narrow(transform.transform_point3(widen(*position)));
        }
        for normal in &mut self.normals {
            *normal = narrow((for_normals * widen(*normal)).normalize_or_zero());
        }
        for tangent in &mut self.tangents {
            let [x, y, z] =
                narrow((linear * widen([tangent[0], tangent[1], tangent[2]])).normalize_or_zero());
            *tangent = [x, y, z, tangent[3] * sign as f32];
        }
        if mirrors {
            self.indices.chunks_exact_mut(3).for_each(|triangle| triangle.swap(1, 2));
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
