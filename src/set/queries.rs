//! What a set can tell of a bend without writing its vertices.

use std::sync::PoisonError;

use super::slots::BendId;
use super::store::BendSet;
use crate::analysis::{Bounds, Hit, Warning, cast_ray, loose_bounds, tight_bounds};
use crate::error::Result;

impl BendSet {
    /// Returns how many copies of its mesh a bend has now, or `u64::MAX` if there are too many to count.
    ///
    /// # Errors
    ///
    /// [`Error::StaleHandle`](crate::Error::StaleHandle) if the bend was removed or belongs to another set.
    pub fn copy_count(&self, id: BendId) -> Result<u64> {
        Ok(self.inputs_of(id)?.copies())
    }

    /// Returns how many vertices a bend has now: its mesh's, times its copies.
    ///
    /// # Errors
    ///
    /// [`Error::StaleHandle`](crate::Error::StaleHandle) if the bend was removed or belongs to another set.
    pub fn vertex_count(&self, id: BendId) -> Result<u64> {
        Ok(self.inputs_of(id)?.vertex_count())
    }

    /// A box that holds every vertex of a bend and little more, or `None` if it has no copies. It is
    /// worked out from the samples when first asked for, and kept until the bend changes. For culling
    /// bends that move, [`loose_bounds`](Self::loose_bounds) is much quicker.
    ///
    /// # Errors
    ///
    /// - [`Error::StaleHandle`](crate::Error::StaleHandle) if the bend was removed or belongs to another set.
    /// - [`Error::TooLarge`](crate::Error::TooLarge) if the bend has more than `i32::MAX` vertices.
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
    /// It is the box of the spline's control points, grown by as far as the mesh can reach from them at its
    /// greatest scale, with any mitre, scatter and overhang. It is worked out anew at each call.
    ///
    /// # Errors
    ///
    /// - [`Error::StaleHandle`](crate::Error::StaleHandle) if the bend was removed or belongs to another set.
    /// - [`Error::TooLarge`](crate::Error::TooLarge) if the bend has more than `i32::MAX` vertices.
    pub fn loose_bounds(&self, id: BendId) -> Result<Option<Bounds>> {
        let inputs = self.inputs_of(id)?;
        inputs.drawable_size()?;
        Ok(loose_bounds(inputs))
    }

    /// Returns where a ray first meets a bend's triangles as they are now, from either side, or `None` if it
    /// misses.
    ///
    /// The ray starts at the point `from`, in world coordinates whatever the bend's origin. `direction` need not be
    /// of unit length. Nothing is read back from a GPU: only the copies that the ray passes near are bent, on the
    /// CPU.
    ///
    /// # Errors
    ///
    /// - [`Error::StaleHandle`](crate::Error::StaleHandle) if the bend was removed or belongs to another set.
    /// - [`Error::InvalidNumber`](crate::Error::InvalidNumber) if either vector is not finite or is beyond ±1e12,
    ///   or if `direction` has no length.
    /// - [`Error::TooLarge`](crate::Error::TooLarge) if the bend has more than `i32::MAX` vertices.
    pub fn cast_ray(
        &self,
        id: BendId,
        from: impl Into<[f64; 3]>,
        direction: impl Into<[f64; 3]>,
    ) -> Result<Option<Hit>> {
        cast_ray(self.inputs_of(id)?, from.into(), direction.into())
    }

    /// Returns what will look wrong in a bend, in order of distance along its spline. Only this call pays for
    /// finding out.
    ///
    /// # Errors
    ///
    /// - [`Error::StaleHandle`](crate::Error::StaleHandle) if the bend was removed or belongs to another set.
    /// - [`Error::TooLarge`](crate::Error::TooLarge) if the bend has more than `i32::MAX` vertices.
    pub fn warnings(&self, id: BendId) -> Result<Vec<Warning>> {
        let inputs = self.inputs_of(id)?;
        inputs.drawable_size()?;
        Ok(inputs.measured().warnings())
    }
}
