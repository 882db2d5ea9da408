//! How large a bend is, for a caller that keeps its meshes and splines in no set.

use super::{Bounds, loose_bounds, tight_bounds};
use crate::bend::{Bend, BendInputs};
use crate::error::Result;
use crate::mesh::Mesh;
use crate::spline::Spline;

impl Bend {
    /// Returns how many copies of the mesh this bend puts on the spline, or `u64::MAX` if there are too many to
    /// count. For a bend in a set, use [`BendSet::copy_count`](crate::BendSet::copy_count).
    ///
    /// # Errors
    ///
    /// One of the [errors of a bend](crate::Bend#errors) if its settings are not valid for the mesh.
    pub fn copy_count(&self, mesh: &Mesh, spline: &Spline) -> Result<u64> {
        Ok(BendInputs::checked(mesh, spline, self)?.copies())
    }

    /// Returns a box that holds every vertex of the bent mesh and little more, or `None` if there are no copies. It
    /// is relative to [`origin`](Self::origin) if that is set, and otherwise in world coordinates.
    ///
    /// It is worked out anew at each call, where [`BendSet::bounds`](crate::BendSet::bounds) keeps its result.
    ///
    /// # Errors
    ///
    /// - One of the [errors of a bend](crate::Bend#errors) if its settings are not valid for the mesh.
    /// - [`Error::TooLarge`](crate::Error::TooLarge) if the bend has more than `i32::MAX` vertices.
    pub fn bounds(&self, mesh: &Mesh, spline: &Spline) -> Result<Option<Bounds>> {
        let inputs = BendInputs::checked(mesh, spline, self)?;
        Ok(tight_bounds(inputs, inputs.drawable_size()?.0))
    }

    /// Returns a box that holds every vertex of the bent mesh, or `None` if there are no copies. It is larger than
    /// [`bounds`](Self::bounds) and much quicker to find, since it comes from the spline's control points. It is
    /// relative to [`origin`](Self::origin) if that is set, and otherwise in world coordinates.
    ///
    /// # Errors
    ///
    /// - One of the [errors of a bend](crate::Bend#errors) if its settings are not valid for the mesh.
    /// - [`Error::TooLarge`](crate::Error::TooLarge) if the bend has more than `i32::MAX` vertices.
    pub fn loose_bounds(&self, mesh: &Mesh, spline: &Spline) -> Result<Option<Bounds>> {
        let inputs = BendInputs::checked(mesh, spline, self)?;
        inputs.drawable_size()?;
        Ok(loose_bounds(inputs))
    }
}
