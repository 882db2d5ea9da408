//! What a set can tell of a bend without writing its vertices.

use std::sync::PoisonError;

use super::slots::BendId;
use super::store::BendSet;
use crate::analysis::{Bounds, Hit, Warning, cast_ray, loose_bounds, tight_bounds};
use crate::error::Result;

impl BendSet {
    /// How many copies of its mesh a bend has now.
    pub fn copy_count(&self, id: BendId) -> Result<u64> {
        Ok(self.inputs_of(id)?.copies())
    }

    /// How many vertices a bend has now: its mesh's, times its copies.
    pub fn vertex_count(&self, id: BendId) -> Result<u64> {
        Ok(self.inputs_of(id)?.vertex_count())
    }

    /// A box that holds every vertex of a bend and little more, or `None` if it has no copies. It is
    /// worked out from the samples when first asked for, and kept until the bend changes. For culling
    /// bends that move, [`loose_bounds`](Self::loose_bounds) is much quicker.
    pub fn bounds(&self, id: BendId) -> Result<Option<Bounds>> {
        let mut kept = self.bends.get(id.0)?.bounds.lock().unwrap_or_else(PoisonError::into_inner);
        let (revision, inputs) = (self.changes.latest_revision(id.0.slot), self.inputs(id.0.slot));
        if kept.0 != revision {
            *kept = (revision, tight_bounds(inputs, inputs.drawable_size()?.0));
        }
        Ok(kept.1)
    }

    /// A box that holds every vertex of a bend, found without sampling it, or `None` if it has no copies.
    ///
    /// It is the box of the spline's control points, grown by as far as the mesh can reach from them at
    /// its greatest scale, with any mitre, scatter and overhang. It is worked out anew at each call, and
    /// fails as [`bounds`](Self::bounds) does: for a stale handle, or a bend too large to draw.
    pub fn loose_bounds(&self, id: BendId) -> Result<Option<Bounds>> {
        let inputs = self.inputs_of(id)?;
        inputs.drawable_size()?;
        Ok(loose_bounds(inputs))
    }

    /// Where a ray first meets a bend's triangles, from either side, as they are now. The ray starts at the
    /// point `from`, in world coordinates whatever the bend's origin. Nothing is read back from a GPU: only
    /// the copies that the ray passes near are bent, on the CPU.
    ///
    /// Fails as [`bounds`](Self::bounds) does, or if the ray is not finite or has no direction.
    pub fn cast_ray(
        &self,
        id: BendId,
        from: impl Into<[f64; 3]>,
        direction: impl Into<[f64; 3]>,
    ) -> Result<Option<Hit>> {
        cast_ray(self.inputs_of(id)?, from.into(), direction.into())
    }

    /// What will look wrong in a bend, and where. Only this call pays for finding out.
    pub fn warnings(&self, id: BendId) -> Result<Vec<Warning>> {
        let inputs = self.inputs_of(id)?;
        inputs.drawable_size()?;
        Ok(inputs.measured().warnings())
    }
}
