//! A bend together with its mesh and its spline.

use glam::DVec3;

use super::fill::{Bookmark, Placements};
use super::options::Bend;
use super::placement::Placement;
use crate::error::Result;
use crate::layout::Attribute;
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
}

impl<'a> BendInputs<'a> {
    /// A live bend, if it is valid.
    pub fn checked(mesh: &'a Mesh, spline: &'a Spline, bend: &'a Bend) -> Result<Self> {
        bend.validate(mesh)?;
        Ok(Self { mesh, spline, bend, is_baked: false })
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
        MeasuredBend { mesh: self.mesh, spline, bend: self.bend, origin: self.origin() }
    }
}

/// A valid bend with its mesh and its measured spline.
#[derive(Clone, Copy)]
pub(crate) struct MeasuredBend<'a> {
    pub mesh: &'a Mesh,
    pub spline: MeasuredSpline<'a>,
    pub bend: &'a Bend,
    pub origin: DVec3,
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

    /// The distance of a fraction of a copy's span. A rigid overhang goes on from its end, unstretched.
    #[inline]
    pub fn distance(&self, placement: &Placement, fraction: f64) -> f64 {
        let bent = self.mesh.index().bent_fraction(fraction);
        placement.unwrapped_distance(bent) + (fraction - bent) * self.mesh.span_unit()
    }

    /// The coordinate that the bend's `DistanceUv` gives a fraction of a copy's span; 0 if it has none.
    #[inline]
    pub fn distance_uv(&self, placement: &Placement, fraction: f64) -> f32 {
        let period = self.bend.uv.map(|uv| uv.period(self.spline.length()));
        period.map_or(0.0, |period| (self.distance(placement, fraction) / period) as f32)
    }

    /// A vertex's UV set 0, padded as [`Attribute::carried_value`] pads it.
    pub fn first_uv(&self, placement: &Placement, vertex: usize) -> [f32; 4] {
        let mut value = Attribute::Uv(0).carried_value(self.mesh, vertex);
        if let Some(uv) = self.bend.uv {
            value[uv.axis as usize] = self.distance_uv(placement, self.mesh.index().span_fraction(vertex));
        }
        value
    }
}
