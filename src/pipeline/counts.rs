//! What is known of a bend ahead of the pipeline, measuring its spline only if that is needed.

use crate::bend::{BendInputs, FEWER_VERTICES, MeasuredBend};
use crate::error::{Result, check_size};
use crate::mesh::MAX_VERTICES;

impl<'a> BendInputs<'a> {
    /// The bend with its spline's own table, which is first measured if that is due.
    #[inline]
    pub fn measured(&self) -> MeasuredBend<'a> {
        self.with_measured(self.spline.measured())
    }

    /// `u64::MAX` if too many to count.
    #[inline]
    pub fn copies(&self) -> u64 {
        self.bend.fixed_copies().unwrap_or_else(|| self.measured().placements().remaining())
    }

    /// `u64::MAX` if more than that.
    pub fn vertex_count(&self) -> u64 {
        self.copies().saturating_mul(self.mesh.vertex_count() as u64)
    }

    /// The copies and the vertices, if 32-bit indices can reach them all.
    #[inline]
    pub fn drawable_size(&self) -> Result<(u32, u32)> {
        let copies = self.copies();
        let vertices = copies.saturating_mul(self.mesh.vertex_count() as u64);
        check_size("the bend's vertex count", vertices, MAX_VERTICES, FEWER_VERTICES)?;
        Ok((copies as u32, vertices as u32))
    }
}
