//! The vertices to expect of a strand.

use super::baked::Baked;
use super::baker::{Backend, Baker};
use crate::bend::BendInputs;
use crate::error::Result;
use crate::layout::{Attribute, VertexLayout};
use crate::mesh::Mesh;
use crate::reference;
use crate::spline::Spline;
use crate::strands::{Spread, StrandOptions};

impl StrandOptions {
    /// Returns the vertices that a strand should have, by the reference back end, given the mesh and the strand's
    /// [`spline`](Self::spline). Check those that you read back with [`Baked::compare_bytes`] and an origin of
    /// zero.
    ///
    /// # Errors
    ///
    /// - One of the [errors of these options](Self#errors) if they are not valid for the mesh.
    /// - [`Error::TooLarge`](crate::Error::TooLarge) or [`Error::OutOfMemory`](crate::Error::OutOfMemory) if the
    ///   result is too large to [bake](crate::bake).
    ///
    /// # Examples
    ///
    /// ```
    /// # use splinebend::*;
    /// # let mesh = Mesh::new(Profile::tube(0.1, 6)?.extrude()?)?.sliced(8)?;
    /// let options = StrandOptions::new(1000, 3).with_copies(2);
    /// let spline = options.spline(Strand::new(&[[0.0; 3], [1.0, 1.0, 0.0], [2.0, 0.0, 0.0]]))?;
    /// assert_eq!(options.reference(&mesh, &spline)?.copies, 2);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn reference(&self, mesh: &Mesh, spline: &Spline) -> Result<Baked> {
        self.validate(mesh)?;
        let bend = self.bend();
        let mut baked = Baker::new(Backend::Reference)?.bake(mesh, spline, bend)?;
        if self.spread == Spread::ByLength {
            return Ok(baked);
        }
        let bend = BendInputs { is_baked: true, ..BendInputs::live(mesh, spline, &bend) }.measured();
        let layout = VertexLayout::packed(&[Attribute::Position, Attribute::Normal, Attribute::Tangent])?;
        let mut bytes = vec![0; layout.stride() as usize];
        (baked.positions, baked.normals, baked.tangents) = Default::default();
        for (copy, vertex) in
            (0..self.copies).flat_map(|copy| (0..mesh.vertex_count()).map(move |vertex| (copy, vertex)))
        {
            let placement = bend.placement_by_node([copy, self.copies], mesh.index().span_fraction(vertex));
            reference::write_vertices(
                &bend,
                std::iter::once(placement),
                vertex..vertex + 1,
                &layout,
                &mut bytes,
            );
            baked.extend(&layout, &bytes);
            baked.distances.push(bend.vertex_distance(&placement, vertex)[0]);
        }
        Ok(baked)
    }
}
