//! A grid of heights as a mesh.

use crate::error::{Error, MAX_COORDINATE, Result, check_distance, check_magnitude, check_size};
use crate::mesh::MeshData;

/// The most heights in a map: the largest size that game engines commonly export.
const MAX_HEIGHTS: u64 = 4097 * 4097;

impl MeshData {
    /// Builds a terrain from rows of `columns` heights each. A row runs along +X, and the rows follow each other
    /// along +Z. UVs go from 0 to 1.
    ///
    /// It starts at the origin. `size` is in scene units: its extent along X, the Y of a height of 1, and its
    /// extent along Z.
    ///
    /// # Errors
    ///
    /// - [`Error::InvalidNumber`] unless there are two or more whole rows of two or more heights, `size` is within
    ///   ±1e12, and its X and Z are positive.
    /// - [`Error::TooLarge`] if there are more than 4097 × 4097 heights.
    pub fn from_heights(heights: &[f32], columns: usize, size: impl Into<[f64; 3]>) -> Result<Self> {
        let size = size.into();
        let rows = heights.len().checked_div(columns).unwrap_or(0);
        check_heightmap([columns, rows].map(|count| count as u64))?;
        if rows * columns != heights.len() {
            return Err(Error::invalid_number(
                "the number of heights",
                heights.len() as f64,
                format!("whole rows of {columns}"),
            ));
        }
        [size[0], size[2]]
            .into_iter()
            .try_for_each(|side| check_distance("a side of the height map", side))?;
        check_magnitude(&size, MAX_COORDINATE, || "the height map's height".into())?;
        let (mut data, mut uvs) = (Self::default(), Vec::with_capacity(heights.len()));
        for (index, &height) in heights.iter().enumerate() {
            let (column, row) = (index % columns, index / columns);
            let [u, v] = [column as f64 / (columns - 1) as f64, row as f64 / (rows - 1) as f64];
            data.positions.push([u * size[0], f64::from(height) * size[1], v * size[2]].map(|x| x as f32));
            uvs.push([u as f32, v as f32]);
            if column > 0 && row > 0 {
                let [a, b, c, d] =
                    [index - columns - 1, index - 1, index, index - columns].map(|corner| corner as u32);
                data.indices.extend([a, b, c, a, c, d]);
            }
        }
        data.uv_sets.push(uvs);
        Ok(data)
    }
}

/// Checks a height map's columns and rows.
pub(crate) fn check_heightmap([columns, rows]: [u64; 2]) -> Result<()> {
    if columns.min(rows) < 2 {
        return Err(Error::invalid_number(
            "the height map's shorter side",
            columns.min(rows) as f64,
            "2 heights or more",
        ));
    }
    check_size(
        "the number of heights in the map",
        columns.saturating_mul(rows),
        MAX_HEIGHTS,
        "scale it down, or cut it into tiles",
    )
}
