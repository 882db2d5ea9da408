//! Texture coordinates that follow distance.

use super::BendView;
use super::fill::Placement;
use crate::error::{Error, MAX_COORDINATE, Result};

/// One of the two texture coordinates.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum UvAxis {
    /// The first.
    #[default]
    U,
    /// The second.
    V,
}

/// Replaces one coordinate of UV set 0 by distance along the spline, so that a texture's density is
/// even however the mesh is stretched.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct DistanceUv {
    /// The distance over which the texture repeats once.
    pub every: f64,
    /// Adjusts `every` so that the spline holds a whole number of repeats, and at least one. A loop
    /// then shows no seam.
    pub snap: bool,
    /// The coordinate to replace.
    pub axis: UvAxis,
}

impl DistanceUv {
    /// U repeats once in this distance.
    pub fn new(every: f64) -> Self {
        Self { every, snap: false, axis: UvAxis::U }
    }

    /// Sets [`snap`](Self::snap).
    #[must_use]
    pub fn with_snap(self, snap: bool) -> Self {
        Self { snap, ..self }
    }

    /// Sets [`axis`](Self::axis).
    #[must_use]
    pub fn with_axis(self, axis: UvAxis) -> Self {
        Self { axis, ..self }
    }

    pub(super) fn validate(&self) -> Result<()> {
        if (1e-9..=MAX_COORDINATE).contains(&self.every) {
            return Ok(());
        }
        Err(Error::invalid_number(
            "the distance between the texture's repeats",
            self.every,
            "a positive distance",
        ))
    }
}

impl BendView<'_> {
    /// The coordinate that the bend's [`DistanceUv`] gives a place along a copy; 0 if it has none.
    pub fn distance_uv(&self, placement: &Placement, share: f64) -> f32 {
        let Some(DistanceUv { every, snap, .. }) = self.bend.uv else { return 0.0 };
        let length = self.track.length;
        let every = if snap && length > 0.0 { length / (length / every).round().max(1.0) } else { every };
        (placement.unwrapped_distance(share) / every) as f32
    }

    /// A vertex's UV set 0, padded as `Attribute::carried_value` pads it.
    pub fn first_uv(&self, placement: &Placement, vertex: usize) -> [f32; 4] {
        let mut value = super::Attribute::Uv(0).carried_value(self.mesh, vertex);
        if let Some(uv) = self.bend.uv {
            value[uv.axis as usize] = self.distance_uv(placement, self.mesh.index().share_of(vertex));
        }
        value
    }
}
