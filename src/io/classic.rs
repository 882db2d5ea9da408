//! The materials of OBJ and FBX, and their images, as glTF would have them.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::{Value, json};

use super::loader::{Loader, missing};
use super::material::{CLAMP_TO_EDGE, Image, StoredTexture};
use super::{Material, Result};

/// Colours are linear.
pub(super) struct Classic {
    name: String,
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
        let (color, emission) = ([1.0; 3], [0.0; 3]);
        Self {
            name,
            color,
            emission,
            opacity: 1.0,
            roughness: None,
            metallic: 0.0,
            has_alpha_map: false,
            maps: Vec::new(),
        }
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

/// The images of one mesh file, each read once.
pub(super) struct Images<'a> {
    mesh: &'a Path,
    read: HashMap<PathBuf, Option<Arc<Image>>>,
}

impl<'a> Images<'a> {
    pub fn new(mesh: &'a Path) -> Self {
        Self { mesh, read: HashMap::new() }
    }

    /// `None`, with a note, if the image cannot be had. `reference` is relative to `base`.
    pub fn load(&mut self, base: &Path, reference: &str, loader: &mut Loader) -> Result<Option<Arc<Image>>> {
        let Some(path) = loader.locate(self.mesh, base, reference)? else {
            loader.note(self.mesh, format!("a texture is left out: {}", missing(reference)));
            return Ok(None);
        };
        if !self.read.contains_key(&path) {
            let image = self.take(reference, loader.read(&path)?, loader);
            self.read.insert(path.clone(), image);
        }
        Ok(self.read[&path].clone())
    }

    /// An image from the bytes of its file. PNG and JPEG stay as they are; the rest become PNG.
    pub fn take(&self, reference: &str, bytes: Vec<u8>, loader: &mut Loader) -> Option<Arc<Image>> {
        let file_name = reference.rsplit(['/', '\\']).next().unwrap_or_default();
        let (stem, extension) = file_name.rsplit_once('.').unwrap_or((file_name, ""));
        let is_native = matches!(Image::mime_type_of(&bytes), Some("image/png" | "image/jpeg"));
        let bytes = if is_native { Some(bytes) } else { to_png(&bytes, extension) };
        let image = bytes.and_then(|bytes| Image::new(Some(stem.into()), bytes));
        if image.is_none() {
            self.leave_out(reference, "its format cannot be read; save it as PNG or JPEG", loader);
        }
        image.map(Arc::new)
    }

    pub fn leave_out(&self, reference: &str, why: &str, loader: &mut Loader) {
        loader.note(self.mesh, format!("the texture {reference:?} is left out: {why}"));
    }
}

#[cfg(feature = "textures")]
fn to_png(bytes: &[u8], extension: &str) -> Option<Vec<u8>> {
    // TGA has no signature.
    let format = image::guess_format(bytes).ok().or(image::ImageFormat::from_extension(extension))?;
    let mut png = std::io::Cursor::new(Vec::new());
    image::load_from_memory_with_format(bytes, format)
        .ok()?
        .write_to(&mut png, image::ImageFormat::Png)
        .ok()?;
    Some(png.into_inner())
}

#[cfg(not(feature = "textures"))]
fn to_png(_bytes: &[u8], _extension: &str) -> Option<Vec<u8>> {
    None
}

impl Image {
    /// Normal maps are mostly blue, and height maps grey. Without a decoder, nothing looks like one.
    pub fn looks_like_normals(&self) -> bool {
        #[cfg(feature = "textures")]
        if let Ok(image) = image::load_from_memory(&self.bytes) {
            let pixels = image.into_rgb8();
            return 2 * pixels.pixels().filter(|pixel| pixel[2].saturating_sub(pixel[0]) > 32).count()
                > pixels.pixels().len();
        }
        false
    }
}
