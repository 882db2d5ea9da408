//! Giving each copy of an assembly the cuts that it needs.

use super::piece::Assembly;
use crate::analysis::{SliceCounter, check_slices};
use crate::bend::MeasuredBend;
use crate::error::{Result, check_distance};

impl Assembly<'_> {
    /// Returns the assembly with each copy cut across its axis until its bent surface is within `tolerance` scene
    /// units of the true bend. Unlike [`Bend::slice`](crate::Bend::slice), it gives each copy only the cuts that it
    /// needs itself. Call it with several tolerances for levels of detail.
    ///
    /// # Errors
    ///
    /// - [`Error::InvalidNumber`](crate::Error::InvalidNumber) unless `tolerance` is positive and at most 1e12.
    /// - [`Error::TooLarge`](crate::Error::TooLarge) if the copies have more than `i32::MAX` vertices or would need
    ///   more than about four million slices in all, or if one would have more than 50 million triangles.
    pub fn sliced(&self, tolerance: f64) -> Result<Self> {
        check_distance("the slice tolerance", tolerance)?;
        self.check_vertices()?;
        if self.pieces.iter().any(|piece| !piece.bend.is_rigid()) {
            check_slices(self.copies())?;
        }
        self.cut(tolerance)
    }

    /// The assembly with a hard edge at each edge loop that lies on a mitred corner, for one that is not to be sliced.
    #[cfg(feature = "io")]
    pub(crate) fn creased(&self) -> Result<Self> {
        let has_inner_loops = || self.pieces.iter().any(|piece| piece.mesh.index().groups.len() > 2);
        if self.spline.options().miter_limit.is_none() || !has_inner_loops() {
            return Ok(self.clone());
        }
        self.check_vertices()?;
        self.cut(f64::INFINITY)
    }

    fn cut(&self, tolerance: f64) -> Result<Self> {
        let all = self.pieces.iter().map(|piece| piece.measured(self.spline));
        let bent: Vec<MeasuredBend> = all.filter(|bend| !bend.bend.is_rigid()).collect();
        let (mut counter, mut pieces) = (SliceCounter::new(&bent, tolerance), Vec::new());
        for piece in &self.pieces {
            let bend = piece.measured(self.spline);
            if piece.bend.is_rigid() || bend.placements().next().is_none() {
                pieces.push(piece.clone());
                continue;
            }
            for (run, cuts) in bend.placements().runs(|placement| counter.cuts(bend, placement))? {
                pieces.push(piece.with(cuts.apply(&piece.mesh)?, run));
            }
        }
        Ok(self.with_pieces(pieces))
    }
}
