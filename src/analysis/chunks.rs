//! Cutting a long bend into chunks that can be culled one by one.

use crate::bend::{Bend, BendInputs};
use crate::error::{Result, check_distance, check_size};
use crate::mesh::Mesh;
use crate::spline::Spline;

const MAX_CHUNKS: u64 = 100_000;
/// A chunk may be this fraction too long, so that rounding does not make one more.
const LENGTH_SLACK: f64 = 1e-6;

impl Bend {
    /// Meshes and bends that together give just what this one does, each about `length` long, so
    /// that each can be culled by its own bounds. Whole copies are kept together; a copy that is
    /// longer than `length` has its triangles shared out.
    pub fn chunks(&self, mesh: &Mesh, spline: &Spline, length: f64) -> Result<Vec<(Mesh, Self)>> {
        check_distance("the chunk length", length)?;
        let inputs = BendInputs::checked(mesh, spline, self)?;
        inputs.drawable_size()?;
        let (mut firsts, mut start, mut longest) = (Vec::new(), f64::NAN, 0.0_f64);
        for placement in inputs.measured().placements() {
            if !(start..=start + length * (1.0 + LENGTH_SLACK)).contains(&placement.to) {
                firsts.push(placement.tile_index);
                check_chunks(firsts.len() as u64)?;
                start = placement.from;
            }
            longest = longest.max(placement.to - placement.from);
        }
        let parts = if mesh.data().indices.is_empty() {
            1.0
        } else {
            (longest / length - LENGTH_SLACK).ceil().max(1.0)
        };
        check_chunks((parts * firsts.len() as f64) as u64)?;
        let meshes = if parts > 1.0 { mesh.parted(parts as usize) } else { vec![mesh.clone()] };

        let ends = firsts.iter().skip(1).copied().chain([self.role.tiles[1]]);
        let bends = firsts
            .iter()
            .zip(ends)
            .map(|(&first, end)| Self { role: self.role.with_tiles([first, end]), ..*self });
        Ok(bends.flat_map(|bend| meshes.iter().map(move |mesh| (mesh.clone(), bend))).collect())
    }
}

fn check_chunks(count: u64) -> Result<()> {
    check_size("the number of chunks", count, MAX_CHUNKS, "use longer chunks")
}
