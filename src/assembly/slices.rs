//! Giving each copy of an assembly the cuts that it needs.

use super::piece::{Assembly, Piece};
use crate::analysis::{SliceCounter, check_slices};
use crate::bend::MeasuredBend;
use crate::error::{Result, check_distance};

impl Assembly<'_> {
    /// Cuts each copy across its axis until its bent surface is within `tolerance` of the true bend, as
    /// [`Bend::slice`](crate::Bend::slice) does, but gives it only the cuts that it needs itself. Call it with several
    /// tolerances for LODs.
    pub fn sliced(&self, tolerance: f64) -> Result<Self> {
        check_distance("the slice tolerance", tolerance)?;
        self.check_vertices()?;
        if self.pieces.iter().any(|piece| !piece.bend.is_rigid()) {
            check_slices(self.copies())?;
        }
        self.cut(tolerance)
    }

    /// For an assembly that is not sliced: makes a hard edge of each edge loop that lies on a mitred corner.
    pub fn creased(&self) -> Result<Self> {
        let has_inner_loops = |piece: &Piece| piece.mesh.index().groups.len() > 2;
        if self.spline.options().miter_limit.is_none() || !self.pieces.iter().any(has_inner_loops) {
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
