//! Where the points of a bend's copies go, without bending any vertex.

use glam::{DMat4, DQuat, DVec2, DVec3};

use crate::bend::{Bend, BendInputs, FEWER_VERTICES, MeasuredBend, Placement};
use crate::error::{Error, MAX_COORDINATE, Result, check_magnitude, check_size};
use crate::mesh::{MAX_VERTICES, Mesh};
use crate::precision::SAME_COORDINATE;
use crate::reference::Pose;
use crate::spline::Spline;

impl Bend {
    /// Returns where a point goes in one copy, in world coordinates. Copies count from 0. The point is in the space
    /// of [`Mesh::data`], and need not be a vertex. For many, [`points`](Self::points) is quicker.
    ///
    /// # Errors
    ///
    /// - One of the [errors of a bend](crate::Bend#errors) if its settings are not valid for the mesh.
    /// - [`Error::InvalidNumber`] if there is no such copy, or the point is not finite or is beyond ±1e12.
    pub fn point(
        &self,
        mesh: &Mesh,
        spline: &Spline,
        copy: u64,
        point: impl Into<[f64; 3]>,
    ) -> Result<[f64; 3]> {
        let point = check_point(point.into())?;
        Ok(self.point_bender(mesh, spline, copy)?(point))
    }

    /// Returns where each of many points goes in one copy, in world coordinates. Copies count from 0. The points
    /// are in the space of [`Mesh::data`], and need not be vertices.
    ///
    /// # Errors
    ///
    /// - One of the [errors of a bend](crate::Bend#errors) if its settings are not valid for the mesh.
    /// - [`Error::InvalidNumber`] if there is no such copy, or a point is not finite or is beyond ±1e12.
    ///
    /// # Examples
    ///
    /// ```
    /// # use splinebend::*;
    /// let mesh = Mesh::new(Profile::cuboid(1.0, 1.0).extrude()?)?;
    /// let spline = Spline::new([[0.0, 0.0, 0.0], [8.0, 0.0, 0.0]].map(Node::new))?;
    /// let sockets = Bend::default().points(&mesh, &spline, 0, [[0.25, 1.0, 0.0], [0.5, 0.0, 1.0]])?;
    /// assert_eq!(sockets, [[2.0, 1.0, 0.0], [4.0, 0.0, 1.0]]);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn points(
        &self,
        mesh: &Mesh,
        spline: &Spline,
        copy: u64,
        points: impl IntoIterator<Item = impl Into<[f64; 3]>>,
    ) -> Result<Vec<[f64; 3]>> {
        let bend_point = self.point_bender(mesh, spline, copy)?;
        points.into_iter().map(|point| check_point(point.into()).map(&bend_point)).collect()
    }

    /// A function that bends the points of one copy.
    fn point_bender<'a>(
        &'a self,
        mesh: &'a Mesh,
        spline: &'a Spline,
        copy: u64,
    ) -> Result<impl Fn([f64; 3]) -> [f64; 3] + 'a> {
        let bend = BendInputs::checked(mesh, spline, self)?.measured();
        let mut placements = bend.placements();
        placements.advance(copy);
        let placement = placements.next().ok_or_else(|| {
            let copies = bend.placements().remaining();
            Error::invalid_number("the copy", copy as f64, format!("a number below {copies}"))
        })?;
        let section_at = bend.sections(placement);
        Ok(move |[x, y, z]: [f64; 3]| {
            // A point at a ring of vertices goes where that does, which at the end of a span may be across a seam.
            let fraction = (x - mesh.span()[0]) / mesh.span_unit();
            let fraction = mesh.index().groups.near(fraction, SAME_COORDINATE).unwrap_or(fraction);
            section_at(fraction).position(DVec2::new(y, z)).to_array()
        })
    }

    /// The transform of each copy as if the bend were rigid, for a renderer's own instancing. Each
    /// is a column-major matrix from the space of [`Mesh::data`] to the world, less `origin` if set.
    ///
    /// # Errors
    ///
    /// - One of the [errors of a bend](crate::Bend#errors) if its settings are not valid for the mesh.
    /// - [`Error::TooLarge`] if there are more than `i32::MAX` copies.
    pub fn transforms<'a>(
        &'a self,
        mesh: &'a Mesh,
        spline: &'a Spline,
    ) -> Result<impl Iterator<Item = [[f32; 4]; 4]> + 'a> {
        let bend = BendInputs::checked(mesh, spline, self)?.measured();
        check_size("the number of copies", bend.placements().remaining(), MAX_VERTICES, FEWER_VERTICES)?;
        Ok(bend.placements().map(move |placement| {
            let Transform { scale, rotation, translation } = bend.rigid_transform(&placement);
            DMat4::from_scale_rotation_translation(scale, rotation, translation - bend.origin)
                .as_mat4()
                .to_cols_array_2d()
        }))
    }
}

/// From the space of a mesh to the world.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Transform {
    pub scale: DVec3,
    pub rotation: DQuat,
    pub translation: DVec3,
}

impl Transform {
    pub fn apply(&self, point: DVec3) -> DVec3 {
        self.rotation * (point * self.scale) + self.translation
    }
}

impl MeasuredBend<'_> {
    /// The transform of a copy, as if the bend were rigid.
    pub fn rigid_transform(&self, placement: &Placement) -> Transform {
        let copy = self.rigid_copy(placement);
        let (Pose { rotation, scale, .. }, stretch) = (copy.middle.pose, copy.middle.stretch);
        // A flat mesh has no length to stretch, and its matrix must still have an inverse.
        let stretch = if self.mesh.span_length() == 0.0 && stretch == 0.0 { 1.0 } else { stretch };
        let translation = copy.ends[0] - rotation * DVec3::X * (stretch * self.mesh.span()[0]);
        Transform { scale: DVec3::new(stretch, scale.y, scale.x), rotation, translation }
    }
}

fn check_point(point: [f64; 3]) -> Result<[f64; 3]> {
    check_magnitude(&point, MAX_COORDINATE, || "the point".into()).map(|()| point)
}
