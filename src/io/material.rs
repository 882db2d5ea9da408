//! Materials, kept as glTF states them so that extensions we know nothing of come through.

use std::sync::Arc;

use glam::{Affine2, Vec2};
use serde_json::Value;

/// A material of a scene's mesh. The accessors give what a preview needs; a written `.glb` has all
/// of it.
#[derive(Clone, Debug, PartialEq)]
pub struct Material {
    /// A glTF material, whose texture indices count in `textures`.
    pub(super) json: Value,
    pub(super) textures: Vec<StoredTexture>,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct StoredTexture {
    /// A glTF texture, whose sources count in `images`, with its sampler in place of the index.
    pub json: Value,
    pub images: Vec<Arc<Image>>,
}

/// An encoded image. It is never decoded here, so it comes through bit for bit.
#[derive(Debug, PartialEq, Eq, Hash)]
pub(super) struct Image {
    pub name: Option<String>,
    pub mime_type: &'static str,
    pub bytes: Vec<u8>,
}

impl Image {
    /// `None` if glTF has no place for the format.
    pub fn new(name: Option<String>, bytes: Vec<u8>) -> Option<Self> {
        Some(Self { name, mime_type: Self::mime_type_of(&bytes)?, bytes })
    }

    pub fn mime_type_of(bytes: &[u8]) -> Option<&'static str> {
        let has = |at: usize, magic: &[u8]| bytes.get(at..).is_some_and(|rest| rest.starts_with(magic));
        let formats: [(usize, &[u8], _); 6] = [
            (0, b"\x89PNG", "image/png"),
            (0, b"\xff\xd8\xff", "image/jpeg"),
            (8, b"WEBP", "image/webp"),
            (4, b"ftypavi", "image/avif"),
            (0, b"\xabKTX 20", "image/ktx2"),
            (0, b"DDS ", "image/vnd-ms.dds"),
        ];
        formats.into_iter().find(|(at, magic, _)| has(*at, magic)).map(|(.., mime_type)| mime_type)
    }
}

/// An image and how it is laid on a mesh.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Texture<'a> {
    /// The bytes of an image file, usually PNG or JPEG.
    pub image: &'a [u8],
    /// Which of the mesh's UV sets it uses, counting from 0.
    pub uv_set: usize,
    /// An affine transform of those UVs, as three columns: where the U and V axes go, and then an offset.
    pub transform: [[f32; 2]; 3],
    /// What lies past the edges in U and in V.
    pub wrap: [Wrap; 2],
    /// Whether magnified texels stay sharp squares.
    pub is_pixelated: bool,
}

/// What lies past the edge of a [`Texture`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Wrap {
    /// The image starts again.
    Repeat,
    /// The image starts again, flipped each time.
    Mirror,
    /// The texels at the edge go on.
    Clamp,
}

// glTF's numbers for sampler settings.
pub(super) const CLAMP_TO_EDGE: u64 = 33071;
const MIRRORED_REPEAT: u64 = 33648;
const NEAREST: u64 = 9728;

impl Material {
    /// Returns the name that its file gave it, if any.
    pub fn name(&self) -> Option<&str> {
        self.json["name"].as_str()
    }

    /// Returns the base colour in linear RGBA, which multiplies the texture and the vertex colours.
    pub fn base_color(&self) -> [f32; 4] {
        numbers(&self.json["pbrMetallicRoughness"]["baseColorFactor"], [1.0; 4])
    }

    /// Returns the base colour's texture, which is in sRGB, if there is one.
    pub fn base_color_texture(&self) -> Option<Texture<'_>> {
        self.texture(&self.json["pbrMetallicRoughness"]["baseColorTexture"])
    }

    /// Returns the roughness, from 0 for a mirror to 1 for chalk.
    pub fn roughness(&self) -> f32 {
        number(&self.json["pbrMetallicRoughness"]["roughnessFactor"], 1.0)
    }

    /// Returns the alpha under which the surface is not there, for a renderer that does not blend. It is 0 if the
    /// material is opaque.
    pub fn alpha_cutoff(&self) -> f32 {
        match self.json["alphaMode"].as_str() {
            Some("MASK") => number(&self.json["alphaCutoff"], 0.5),
            Some("BLEND") => 0.1,
            _ => 0.0,
        }
    }

    /// How many UV sets a mesh needs for all its textures.
    pub(super) fn uv_sets(&self) -> usize {
        self.textures().map(|(_, texture)| texture.uv_set.saturating_add(1)).max().unwrap_or(0)
    }

    /// All its textures, each with the JSON pointer of its reference.
    pub(super) fn textures(&self) -> impl Iterator<Item = (String, Texture<'_>)> {
        let (mut pending, mut found) = (vec![(String::new(), &self.json)], Vec::new());
        while let Some((pointer, value)) = pending.pop() {
            let fields = value.as_object().into_iter().flatten();
            let objects = fields.filter(|(key, value)| *key != "extras" && value.is_object());
            pending
                .extend(objects.map(|(key, value)| (format!("{pointer}/{}", super::text::name(key)), value)));
            found.extend(self.texture(value).map(|texture| (pointer, texture)));
        }
        found.into_iter()
    }

    /// The texture that a glTF texture reference within `json` names.
    pub(super) fn texture(&self, reference: &Value) -> Option<Texture<'_>> {
        let texture = self.textures.get(reference["index"].as_u64()? as usize)?;
        let (sampler, change) = (&texture.json["sampler"], &reference["extensions"]["KHR_texture_transform"]);
        let transform = Affine2::from_translation(numbers(&change["offset"], [0.0; 2]).into())
            * Affine2::from_angle(-number(&change["rotation"], 0.0))
            * Affine2::from_scale(Vec2::from(numbers(&change["scale"], [1.0; 2])));
        Some(Texture {
            image: &texture.images.first()?.bytes,
            uv_set: change["texCoord"].as_u64().or(reference["texCoord"].as_u64()).unwrap_or(0) as usize,
            transform: transform.to_cols_array_2d(),
            wrap: ["wrapS", "wrapT"].map(|key| match sampler[key].as_u64() {
                Some(CLAMP_TO_EDGE) => Wrap::Clamp,
                Some(MIRRORED_REPEAT) => Wrap::Mirror,
                _ => Wrap::Repeat,
            }),
            is_pixelated: sampler["magFilter"] == NEAREST,
        })
    }
}

pub(super) fn number(value: &Value, default: f32) -> f32 {
    value.as_f64().map(|number| number as f32).filter(|number| number.is_finite()).unwrap_or(default)
}

pub(super) fn numbers<const N: usize>(value: &Value, default: [f32; N]) -> [f32; N] {
    std::array::from_fn(|i| number(&value[i], default[i]))
}
