//! Sharing an assembly's copies out among chunks.

use super::piece::{Assembly, Piece};
use crate::analysis::Chunker;
use crate::error::{Result, check_distance};
use crate::mesh::Parting;

/// A chunk that starts this near the end of a repeat starts with the next.
const UV_SLACK: f64 = 1e-6;

impl Assembly<'_> {
    /// Returns the assembly with each mesh's copies sorted into [chunks](crate::Piece::chunk) about `length` scene
    /// units long, so that each can be culled by itself. A [`DistanceUv`](crate::DistanceUv) restarts in each, by
    /// whole repeats, so that it stays precise.
    ///
    /// A copy that is longer than a chunk is cut at the borders, unless it is rigid, and has its triangles shared
    /// out. So if the result is sliced for levels of detail, all have the same borders.
    ///
    /// # Errors
    ///
    /// - [`Error::InvalidNumber`](crate::Error::InvalidNumber) unless `length` is positive and at most 1e12.
    /// - [`Error::TooLarge`](crate::Error::TooLarge) if the assembly has more than `i32::MAX` vertices, or if one
    ///   mesh would have more than 100,000 chunks or be cut into more than 50 million triangles.
    pub fn chunked(&self, length: f64) -> Result<Self> {
        self.chunked_with(length, true)
    }

    /// Without `cut` the triangles stay as they are, for a mesh that is not to be sliced.
    pub(crate) fn chunked_with(&self, length: f64, cut: bool) -> Result<Self> {
        check_distance("the chunk length", length)?;
        self.check_vertices()?;
        let mut pieces = Vec::new();
        for tile in self.pieces.chunk_by(|a, b| a.tile == b.tile) {
            let (mut chunker, mut runs) = (Chunker::new(length), Vec::new());
            for piece in tile {
                let placements = piece.measured(self.spline).placements();
                let found = placements
                    .runs(|copy| chunker.chunk_of([copy.from, copy.to].map(|end| end + piece.leg_start)))?;
                runs.extend(
                    found
                        .into_iter()
                        .map(|(bend, chunk)| Piece { chunk, ..piece.with(piece.mesh.clone(), bend) }),
                );
            }
            let count = chunker.parts(&tile[0].mesh)?;
            for runs in runs.chunk_by(|a, b| a.mesh.identity() == b.mesh.identity()) {
                let Piece { mesh, bend, parting, .. } = &runs[0];
                let meshes = mesh.parted(
                    parting.unwrap_or_else(|| Parting::of(mesh)),
                    count,
                    cut && !bend.is_rigid(),
                )?;
                for (run, (part, mesh)) in
                    runs.iter().flat_map(|run| meshes.iter().map(move |part| (run, part)))
                {
                    pieces.push(Piece {
                        chunk: run.chunk * count + part,
                        parting: None,
                        ..run.with(mesh.clone(), run.bend)
                    });
                }
            }
        }
        pieces.sort_by_key(|piece| (piece.tile, piece.chunk));
        for tile in pieces.chunk_by_mut(|a, b| a.tile == b.tile) {
            for (number, chunk) in tile.chunk_by_mut(|a, b| a.chunk == b.chunk).enumerate() {
                let repeats = self.repeats_before(&chunk[0]);
                for piece in chunk {
                    piece.chunk = number;
                    piece.bend.uv.iter_mut().for_each(|uv| uv.skipped_repeats += repeats);
                }
            }
        }
        Ok(self.with_pieces(pieces))
    }

    /// The whole part of the distance UV where a piece starts.
    fn repeats_before(&self, piece: &Piece) -> f64 {
        let bend = piece.measured(self.spline);
        let (Some(uv), Some(first)) = (piece.bend.uv, bend.placements().next()) else { return 0.0 };
        let [scale, shift] = uv.scale_and_shift(|| bend.spline.length());
        (first.unwrapped_distance(piece.mesh.index().bent_extent()[0].max(0.0)) * scale + shift + UV_SLACK)
            .floor()
    }
}
