//! How large a bend is, for a caller that keeps its meshes and splines in no set.

use super::{Bounds, loose_bounds, tight_bounds};
use crate::bend::{Bend, BendInputs};
use crate::error::Result;
use crate::mesh::Mesh;
use crate::spline::Spline;

impl Bend {
    /// [`BendSet::copy_count`](crate::BendSet::copy_count), with no set.
    pub fn copy_count(&self, mesh: &Mesh, spline: &Spline) -> Result<u64> {
        Ok(BendInputs::checked(mesh, spline, self)?.copies())
    }

    /// [`BendSet::bounds`](crate::BendSet::bounds), with no set. It is worked out anew at each call.
    pub fn bounds(&self, mesh: &Mesh, spline: &Spline) -> Result<Option<Bounds>> {
        let inputs = BendInputs::checked(mesh, spline, self)?;
        Ok(tight_bounds(inputs, inputs.drawable_size()?.0))
    }

    /// [`BendSet::loose_bounds`](crate::BendSet::loose_bounds), with no set.
    pub fn loose_bounds(&self, mesh: &Mesh, spline: &Spline) -> Result<Option<Bounds>> {
        let inputs = BendInputs::checked(mesh, spline, self)?;
        inputs.drawable_size()?;
        Ok(loose_bounds(inputs))
    }
}
