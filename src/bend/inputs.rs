//! A bend together with its mesh and its spline.

use glam::DVec3;

use super::fill::{Bookmark, Placements};
use super::options::Bend;
use super::placement::Placement;
use crate::error::{Error, Result};
use crate::layout::{Attribute, Field, VertexFormat, VertexLayout};
use crate::mesh::Mesh;
use crate::spline::{MeasuredSpline, Spline};

pub(crate) const FEWER_VERTICES: &str = "use fewer copies, a longer or lighter mesh, or several bends";

/// A valid bend with its mesh, and a spline that may not have been measured yet.
#[derive(Clone, Copy)]
pub(crate) struct BendInputs<'a> {
    pub mesh: &'a Mesh,
    pub spline: &'a Spline,
    pub bend: &'a Bend,
    /// Without an origin of its own, it is relative to the spline's first node, and not to the world.
    pub is_baked: bool,
    /// Its samples are to have their `distance`, which only the shader reads.
    pub wants_distances: bool,
}

impl<'a> BendInputs<'a> {
    #[inline]
    pub fn live(mesh: &'a Mesh, spline: &'a Spline, bend: &'a Bend) -> Self {
        Self { mesh, spline, bend, is_baked: false, wants_distances: false }
    }

    /// A live bend, if it is valid.
    pub fn checked(mesh: &'a Mesh, spline: &'a Spline, bend: &'a Bend) -> Result<Self> {
        bend.validate(mesh)?;
        Ok(Self::live(mesh, spline, bend))
    }

    /// Checks that its UVs are in the range of their formats, since clamping would ruin them.
    pub fn check_layout(&self, layout: &VertexLayout) -> Result<()> {
        Self::check_uvs(self.mesh, self.bend, layout)
    }

    /// The same, with no spline.
    pub fn check_uvs(mesh: &Mesh, bend: &Bend, layout: &VertexLayout) -> Result<()> {
        for Field { attribute, format, .. } in layout.fields() {
            let Attribute::Uv(set) = attribute else { continue };
            let ([least, most], [low, high]) = (mesh.uv_range(set), format.range());
            let fault = if set == 0 && bend.uv.is_some() && format == VertexFormat::Unorm16x2 {
                "the bend has a DistanceUv".into()
            } else if least < low || most > high {
                format!("the mesh's reach {}", if least < low { least } else { most })
            } else {
                continue;
            };
            let problem =
                format!("{attribute:?} in {format:?} holds {low} to {high}, but {fault}; use a wider format");
            return Err(Error::InvalidLayout { problem });
        }
        Ok(())
    }

    /// The point that output positions are relative to.
    #[inline]
    pub fn origin(&self) -> DVec3 {
        match self.bend.origin {
            Some(origin) => origin.into(),
            None if self.is_baked => self.spline.nodes()[0].position.into(),
            None => DVec3::ZERO,
        }
    }

    /// The bend, given what measuring its spline gave.
    #[inline]
    pub fn with_measured(&self, spline: MeasuredSpline<'a>) -> MeasuredBend<'a> {
        let Self { mesh, bend, wants_distances, .. } = *self;
        MeasuredBend { mesh, spline, bend, origin: self.origin(), wants_distances }
    }
}

/// A valid bend with its mesh and its measured spline.
#[derive(Clone, Copy)]
pub(crate) struct MeasuredBend<'a> {
    pub mesh: &'a Mesh,
    pub spline: MeasuredSpline<'a>,
    pub bend: &'a Bend,
    pub origin: DVec3,
    pub wants_distances: bool,
}

impl<'a> MeasuredBend<'a> {
    /// Where each copy goes.
    #[inline]
    pub fn placements(&self) -> Placements<'a> {
        self.placements_from(Bookmark::default())
    }

    #[inline]
    pub fn placements_from(&self, bookmark: Bookmark) -> Placements<'a> {
        Placements::new(self.bend, self.mesh, self.spline, bookmark)
    }

    /// Where the copies have got to, this many after `from`.
    pub fn bookmark_after(&self, from: Bookmark, copies: u64) -> Bookmark {
        let mut placements = self.placements_from(from);
        placements.advance(copies);
        placements.bookmark()
    }

    /// A vertex's [`Attribute::Distance`], padded to four numbers.
    pub fn vertex_distance(&self, placement: &Placement, vertex: usize) -> [f32; 4] {
        [placement.distance_in(self.mesh, self.mesh.index().span_fraction(vertex)) as f32, 0.0, 0.0, 0.0]
    }

    /// A vertex's UV set 0, likewise.
    pub fn first_uv(&self, placement: &Placement, vertex: usize) -> [f32; 4] {
        let mut value = Attribute::Uv(0).carried_value(self.mesh, vertex);
        if let Some(uv) = self.bend.uv {
            let [scale, shift] = uv.scale_and_shift(|| self.spline.length());
            let distance = placement.distance_in(self.mesh, self.mesh.index().span_fraction(vertex));
            value[uv.axis as usize] = (distance * scale + shift) as f32;
        }
        value
    }
}
