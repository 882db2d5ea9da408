//! The materials of OBJ and FBX, as glTF would have them.

use std::sync::Arc;

use serde_json::{Value, json};

use super::Material;
use super::material::{CLAMP_TO_EDGE, Image, StoredTexture};

/// Colours are linear.
#[derive(Default)]
pub(super) struct Classic {
    pub name: String,
    pub color: [f32; 3],
    pub emission: [f32; 3],
    pub opacity: f32,
    pub roughness: Option<f32>,
    pub metallic: f32,
    /// Whether the colour map's alpha counts.
    pub has_alpha_map: bool,
    pub maps: Vec<Map>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Slot {
    Color,
    Emission,
    Normal,
    /// glTF has no place for it but the colour map's alpha, where `Images::finish` moves it.
    Alpha,
}

/// A texture. Its offset and scale are for coordinates whose V runs upwards.
pub(super) struct Map {
    pub slot: Slot,
    pub image: Arc<Image>,
    pub offset: [f32; 2],
    pub scale: [f32; 2],
    pub is_clamped: [bool; 2],
    pub uv_set: usize,
}

impl Classic {
    /// Plain white.
    pub fn new(name: String) -> Self {
        Self { name, color: [1.0; 3], opacity: 1.0, ..Self::default() }
    }
}

impl From<Classic> for Material {
    fn from(classic: Classic) -> Self {
        let unit = |value: f32| if value.is_nan() { 1.0 } else { value.clamp(0.0, 1.0) };
        // Exporters write black for a colour that a texture replaces, but in glTF it multiplies.
        let factor = |color: [f32; 3], slot: Slot| {
            let is_replaced = color == [0.0; 3] && classic.maps.iter().any(|map| map.slot == slot);
            if is_replaced { [1.0; 3] } else { color.map(unit) }
        };
        let [r, g, b] = factor(classic.color, Slot::Color);
        let mut json = json!({
            "name": classic.name,
            "emissiveFactor": factor(classic.emission, Slot::Emission),
            "pbrMetallicRoughness": {
                "baseColorFactor": [r, g, b, unit(classic.opacity)],
                "metallicFactor": unit(classic.metallic),
                "roughnessFactor": unit(classic.roughness.unwrap_or(1.0)),
            },
        });
        if classic.opacity < 1.0 || classic.has_alpha_map {
            json["alphaMode"] = "BLEND".into();
        }
        let mut textures = Vec::new();
        for map in classic.maps {
            *match map.slot {
                Slot::Color => &mut json["pbrMetallicRoughness"]["baseColorTexture"],
                Slot::Emission => &mut json["emissiveTexture"],
                Slot::Normal => &mut json["normalTexture"],
                Slot::Alpha => continue,
            } = map.reference(textures.len());
            let clamped =
                ["wrapS", "wrapT"].into_iter().zip(map.is_clamped).filter(|(_, is_clamped)| *is_clamped);
            let sampler: Value = clamped.map(|(key, _)| (key, CLAMP_TO_EDGE)).collect();
            textures.push(StoredTexture {
                json: json!({ "source": 0, "sampler": sampler }),
                images: vec![map.image],
            });
        }
        Self { json, textures }
    }
}

impl Map {
    fn reference(&self, index: usize) -> Value {
        let mut reference = json!({ "index": index, "texCoord": self.uv_set });
        let offset = [self.offset[0], 1.0 - self.scale[1] - self.offset[1]];
        if (offset, self.scale) != ([0.0; 2], [1.0; 2])
            && offset.iter().chain(&self.scale).all(|value| value.is_finite())
        {
            reference["extensions"]["KHR_texture_transform"] =
                json!({ "offset": offset, "scale": self.scale });
        }
        reference
    }
}

/// Vertex colours in OBJ and FBX files are sRGB, as Blender and three.js take them.
pub(super) fn linear_from_srgb(value: f32) -> f32 {
    if value <= 0.04045 { value / 12.92 } else { ((value + 0.055) / 1.055).powf(2.4) }
}

pub(super) fn srgb_from_linear(value: f32) -> f32 {
    if value <= 0.003_130_8 { value * 12.92 } else { 1.055 * value.powf(1.0 / 2.4) - 0.055 }
}
