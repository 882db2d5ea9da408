//! An image as a terrain.

use std::path::Path;

use super::loader::Loader;
use super::{Error, Result};
use crate::MeshData;

/// `size` is that of [`MeshData::from_heights`].
pub(super) fn read(path: &Path, size: [f64; 3], loader: &mut Loader) -> Result<MeshData> {
    let (heights, columns) = loader.cached_for_later(path, |loader| {
        decode(&loader.read(path)?, path).map_err(|error| error.in_file(path))
    })?;
    Ok(MeshData::from_heights(&heights, columns, size)?)
}

/// Each pixel's grey from 0 to 1, as it is stored, and the length of a row.
#[cfg(feature = "textures")]
fn decode(bytes: &[u8], path: &Path) -> Result<(Vec<f32>, usize)> {
    use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader};

    let unreadable = |error: &dyn std::fmt::Display| {
        Error::malformed(format!("{error}; save the height map as a PNG of 8 or 16 bits"))
    };
    // TGA has no signature.
    let format = image::guess_format(bytes)
        .or_else(|_| ImageFormat::from_path(path))
        .map_err(|error| unreadable(&error))?;
    let decoder = ImageReader::with_format(std::io::Cursor::new(bytes), format)
        .into_decoder()
        .map_err(|error| unreadable(&error))?;
    let (columns, rows) = decoder.dimensions();
    crate::ground::check_heightmap([columns.into(), rows.into()])?;
    let greys = DynamicImage::from_decoder(decoder).map_err(|error| unreadable(&error))?.into_luma16();
    Ok((greys.iter().map(|&grey| f32::from(grey) / f32::from(u16::MAX)).collect(), columns as usize))
}

#[cfg(not(feature = "textures"))]
fn decode(_bytes: &[u8], _path: &Path) -> Result<(Vec<f32>, usize)> {
    Err(Error::needs_feature("textures"))
}
