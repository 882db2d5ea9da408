//! Cutting a long bend into chunks that can be culled one by one.

use crate::bend::{Bend, BendInputs, MeasuredBend};
use crate::error::{Result, check_distance, check_size};
use crate::mesh::{Mesh, Parting};
use crate::spline::Spline;

const MAX_CHUNKS: u64 = 100_000;
/// A chunk may be this fraction too long, so that rounding does not make one more.
const LENGTH_SLACK: f64 = 1e-6;

impl Bend {
    /// Splits this bend into meshes and bends that together give just what it does, each about `length` scene units
    /// long, so that each can be culled by its own bounds. Bend them all along the same spline.
    ///
    /// Whole copies are kept together. A copy that is longer than `length` has its triangles shared out.
    ///
    /// # Errors
    ///
    /// - One of the [errors of a bend](crate::Bend#errors) if its settings are not valid for the mesh.
    /// - [`Error::InvalidNumber`](crate::Error::InvalidNumber) unless `length` is positive and at most 1e12.
    /// - [`Error::TooLarge`](crate::Error::TooLarge) if the bend has more than `i32::MAX` vertices, or there would
    ///   be more than 100,000 chunks.
    pub fn chunks(&self, mesh: &Mesh, spline: &Spline, length: f64) -> Result<Vec<(Mesh, Self)>> {
        check_distance("the chunk length", length)?;
        let inputs = BendInputs::checked(mesh, spline, self)?;
        inputs.drawable_size()?;
        let (bends, parts) = inputs.measured().chunks(length)?;
        let meshes = mesh.parted(Parting::of(mesh), parts, false)?;
        Ok(bends
            .into_iter()
            .flat_map(|bend| meshes.iter().map(move |(_, mesh)| (mesh.clone(), bend)))
            .collect())
    }
}

impl MeasuredBend<'_> {
    /// A bend for each run of copies, and the number of parts that each copy is to be in.
    fn chunks(&self, length: f64) -> Result<(Vec<Bend>, usize)> {
        let mut chunker = Chunker::new(length);
        let runs = self.placements().runs(|placement| chunker.chunk_of([placement.from, placement.to]))?;
        Ok((runs.into_iter().map(|(bend, _)| bend).collect(), chunker.parts(self.mesh)?))
    }
}

/// Decides where chunks start, from one copy after another.
pub(crate) struct Chunker {
    length: f64,
    /// Where the last chunk starts.
    start: f64,
    /// Where the last copy starts. One that lies across a cut corner comes once for each leg.
    last_from: f64,
    chunks: u64,
    longest_copy: f64,
}

impl Chunker {
    pub fn new(length: f64) -> Self {
        Self { length, start: f64::NAN, last_from: f64::NAN, chunks: 0, longest_copy: 0.0 }
    }

    /// The chunk of the next copy, which is between these distances.
    pub fn chunk_of(&mut self, [from, to]: [f64; 2]) -> Result<usize> {
        self.longest_copy = self.longest_copy.max(to - from);
        let is_same_copy =
            (from - std::mem::replace(&mut self.last_from, from)).abs() < LENGTH_SLACK * (to - from);
        if !is_same_copy && !(self.start..=self.start + self.length * (1.0 + LENGTH_SLACK)).contains(&to) {
            (self.start, self.chunks) = (from, self.chunks + 1);
        }
        check_chunks(self.chunks).map(|()| self.chunks as usize - 1)
    }

    /// The number of parts that each copy must be in, for none to be too long.
    pub fn parts(&self, mesh: &Mesh) -> Result<usize> {
        let needed = (self.longest_copy / self.length - LENGTH_SLACK).ceil().max(1.0);
        let parts = if mesh.data().indices.is_empty() { 1.0 } else { needed };
        check_chunks((parts * self.chunks as f64) as u64).map(|()| parts as usize)
    }
}

fn check_chunks(count: u64) -> Result<()> {
    check_size("the number of chunks", count, MAX_CHUNKS, "use longer chunks")
}
