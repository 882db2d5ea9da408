//! The images of OBJ and FBX materials, as glTF would have them.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::classic::{Classic, Map, Slot};
use super::loader::{Loader, missing};
use super::material::Image;
use super::{Material, Result};

/// The images of one mesh file, each read once.
pub(super) struct Images<'a> {
    mesh: &'a Path,
    read: HashMap<PathBuf, Option<Arc<Image>>>,
    /// By the colour map, if there is one, and the alpha map that went into each.
    masked: HashMap<(Option<*const Image>, *const Image), Option<Arc<Image>>>,
}

impl<'a> Images<'a> {
    pub fn new(mesh: &'a Path) -> Self {
        Self { mesh, read: HashMap::new(), masked: HashMap::new() }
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

    /// The material, with a separate alpha map moved into its colour map.
    pub fn finish(&mut self, mut classic: Classic, loader: &mut Loader) -> Material {
        let last_in = |maps: &[Map], slot: Slot| maps.iter().rposition(|map| map.slot == slot);
        let Some(mask) = last_in(&classic.maps, Slot::Alpha).map(|at| classic.maps.remove(at)) else {
            return classic.into();
        };
        let color = last_in(&classic.maps, Slot::Color).map(|at| &mut classic.maps[at]);
        let image = color.as_ref().map(|color| color.image.clone());
        if image.as_ref() == Some(&mask.image) {
            return classic.into();
        }
        let is_aligned = color.as_ref().is_none_or(|color| {
            (color.offset, color.scale, color.uv_set) == (mask.offset, mask.scale, mask.uv_set)
        });
        let entry = self.masked.entry((image.as_ref().map(Arc::as_ptr), Arc::as_ptr(&mask.image)));
        let masked = entry.or_insert_with(|| with_alpha(image.as_deref(), &mask.image).map(Arc::new));
        match (masked.clone().filter(|_| is_aligned), color) {
            (Some(image), Some(color)) => color.image = image,
            (Some(image), None) => classic.maps.push(Map { slot: Slot::Color, image, ..mask }),
            (None, _) => {
                let why = "it cannot be joined to the colour map; save it as that map's alpha channel";
                self.leave_out(mask.image.name.as_deref().unwrap_or_default(), why, loader);
            }
        }
        classic.into()
    }

    pub fn leave_out(&self, reference: &str, why: &str, loader: &mut Loader) {
        loader.note(self.mesh, format!("the texture {reference:?} is left out: {why}"));
    }
}

#[cfg(feature = "textures")]
fn to_png(bytes: &[u8], extension: &str) -> Option<Vec<u8>> {
    // TGA has no signature.
    let format = image::guess_format(bytes).ok().or(image::ImageFormat::from_extension(extension))?;
    encode(&image::load_from_memory_with_format(bytes, format).ok()?)
}

#[cfg(feature = "textures")]
fn encode(pixels: &image::DynamicImage) -> Option<Vec<u8>> {
    let mut png = std::io::Cursor::new(Vec::new());
    pixels.write_to(&mut png, image::ImageFormat::Png).ok()?;
    Some(png.into_inner())
}

/// A colour map, or white, whose alpha is a mask's: its own alpha if it uses that, or else its grey.
#[cfg(feature = "textures")]
fn with_alpha(color: Option<&Image>, mask: &Image) -> Option<Image> {
    use image::imageops::{FilterType, resize};

    let name = color.unwrap_or(mask).name.clone();
    let mask = image::load_from_memory(&mask.bytes).ok()?.into_luma_alpha8();
    let color = match color {
        Some(color) => image::load_from_memory(&color.bytes).ok()?.into_rgba8(),
        None => image::RgbaImage::from_pixel(1, 1, [u8::MAX; 4].into()),
    };
    let channel = usize::from(mask.pixels().any(|pixel| pixel[1] < u8::MAX));
    let (width, height) =
        if mask.pixels().len() > color.pixels().len() { mask.dimensions() } else { color.dimensions() };
    let (mut color, mask) = (
        resize(&color, width, height, FilterType::Triangle),
        resize(&mask, width, height, FilterType::Triangle),
    );
    color.pixels_mut().zip(mask.pixels()).for_each(|(color, mask)| color[3] = mask[channel]);
    Image::new(name, encode(&color.into())?)
}

#[cfg(not(feature = "textures"))]
fn with_alpha(_color: Option<&Image>, _mask: &Image) -> Option<Image> {
    None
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
