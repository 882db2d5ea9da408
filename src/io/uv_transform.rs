//! Moving a texture's transform into a mesh's UVs.
//!
//! A distance UV replaces one coordinate of UV set 0. A transform that stayed in the material would then scale it, and
//! the texture would not repeat as often as was asked. Packed files have such a transform to undo their quantization.

use glam::{Affine2, Vec2};
use serde_json::{Value, json};

use super::Material;
use super::model::Model;

/// The most by which a transform's columns may miss a right angle, as a cosine. glTF cannot state a shear.
const MAX_SHEAR: f32 = 1e-4;

impl Model {
    /// Leaves each material's main texture on UV set 0 with no transform, and the mesh looking as it did.
    /// Returns `false` if some material's textures differ too much for that.
    pub fn apply_uv_transforms(&mut self) -> bool {
        let (mut transforms, mut is_complete) = (Vec::new(), true);
        for material in &mut self.materials {
            let transform = material.main_transform().filter(|&transform| transform != Affine2::IDENTITY);
            let rebased = transform.and_then(|transform| material.rebased(transform.inverse()));
            is_complete &= transform.is_none() || rebased.is_some();
            transforms.push(transform.filter(|_| rebased.is_some()));
            if let Some(rebased) = rebased {
                *material = rebased;
            }
        }
        let Some(uvs) = self.data.uv_sets.first_mut() else { return is_complete };
        // No two primitives of a model share a vertex.
        let mut is_moved = vec![false; uvs.len()];
        for primitive in &self.data.primitives {
            let Some(transform) = primitive.material.and_then(|material| transforms[material]) else {
                continue;
            };
            for &vertex in
                &self.data.indices[primitive.indices.start as usize..primitive.indices.end as usize]
            {
                if !std::mem::replace(&mut is_moved[vertex as usize], true) {
                    let uv = &mut uvs[vertex as usize];
                    *uv = transform.transform_point2(Vec2::from(*uv)).to_array();
                }
            }
        }
        is_complete
    }
}

impl Material {
    /// That of its base colour, or else of its first texture, on UV set 0.
    fn main_transform(&self) -> Option<Affine2> {
        let mut textures =
            self.base_color_texture().into_iter().chain(self.textures().map(|(_, texture)| texture));
        textures
            .find(|texture| texture.uv_set == 0)
            .map(|texture| Affine2::from_cols_array_2d(&texture.transform))
    }

    /// The same look for new UVs in set 0, which `to_old` takes to the old ones.
    fn rebased(&self, to_old: Affine2) -> Option<Self> {
        let mut rebased = self.clone();
        for (pointer, texture) in self.textures().filter(|(_, texture)| texture.uv_set == 0) {
            let transform = Affine2::from_cols_array_2d(&texture.transform) * to_old;
            let shear = transform.x_axis.normalize_or_zero().dot(transform.y_axis.normalize_or_zero());
            if !transform.is_finite() || transform.matrix2.determinant() == 0.0 || shear.abs() > MAX_SHEAR {
                return None;
            }
            let reference = rebased.json.pointer_mut(&pointer)?.as_object_mut()?;
            reference.remove("texCoord");
            let extensions = reference.entry("extensions").or_insert(json!({})).as_object_mut()?;
            extensions.remove("KHR_texture_transform");
            if !transform.abs_diff_eq(Affine2::IDENTITY, 1e-6) {
                let (scale, angle, offset) = transform.to_scale_angle_translation();
                let stated: Value =
                    json!({ "offset": offset.to_array(), "rotation": -angle, "scale": scale.to_array() });
                extensions.insert("KHR_texture_transform".into(), stated);
            }
            if extensions.is_empty() {
                reference.remove("extensions");
            }
        }
        Some(rebased)
    }
}
