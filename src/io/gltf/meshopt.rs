//! Buffer views compressed by meshoptimizer.

use super::json::Compressed;
use crate::io::{Error, Result};

#[cfg(not(feature = "meshopt"))]
pub(super) fn decode(_view: &Compressed, _bytes: &[u8]) -> Result<Vec<u8>> {
    Err(Error::needs_feature("meshopt"))
}

/// The caller has checked the size of the result.
#[cfg(feature = "meshopt")]
pub(super) fn decode(view: &Compressed, bytes: &[u8]) -> Result<Vec<u8>> {
    use optimesh::indexcodec::{decode_index_buffer, decode_index_sequence};
    use optimesh::vertexcodec::decode_vertex_buffer;

    let Compressed { count, byte_stride: stride, .. } = *view;
    let corrupt = || Error::corrupt("its meshopt data cannot be decoded");
    let is_triangles = view.mode == "TRIANGLES" && count.is_multiple_of(3);
    if view.mode == "ATTRIBUTES" && stride.is_multiple_of(4) && (4..=256).contains(&stride) {
        // Words, so that the filters find their numbers aligned.
        let mut words = vec![0_u32; count * stride / 4];
        decode_vertex_buffer(bytemuck::cast_slice_mut(&mut words), count, stride, bytes)
            .map_err(|_| corrupt())?;
        unfilter(&mut words, view.filter.as_deref().unwrap_or("NONE"), stride).ok_or_else(corrupt)?;
        Ok(bytemuck::cast_slice(&words).to_vec())
    } else if (is_triangles || view.mode == "INDICES") && (stride == 2 || stride == 4) {
        let mut indices = vec![0_u32; count];
        let decode = if is_triangles { decode_index_buffer } else { decode_index_sequence };
        decode(&mut indices, bytes).map_err(|_| corrupt())?;
        Ok(indices.iter().flat_map(|index| index.to_le_bytes().into_iter().take(stride)).collect())
    } else {
        Err(corrupt())
    }
}

/// `None` if there is no such filter for the stride.
#[cfg(feature = "meshopt")]
fn unfilter(words: &mut [u32], filter: &str, stride: usize) -> Option<()> {
    use bytemuck::cast_slice_mut;
    use optimesh::vertexfilter::*;

    match (filter, stride) {
        ("NONE", _) => {}
        ("EXPONENTIAL", _) => decode_filter_exp(words),
        ("OCTAHEDRAL", 4) => decode_filter_oct8(cast_slice_mut(words)),
        ("OCTAHEDRAL", 8) => decode_filter_oct16(cast_slice_mut(words)),
        ("QUATERNION", 8) => decode_filter_quat(cast_slice_mut(words)),
        ("COLOR", 4) => decode_filter_color8(cast_slice_mut(words)),
        ("COLOR", 8) => decode_filter_color16(cast_slice_mut(words)),
        _ => return None,
    }
    Some(())
}
