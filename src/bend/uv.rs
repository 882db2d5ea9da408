//! Texture coordinates that follow distance.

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

    /// The distance over which the texture repeats on a spline of this length.
    pub(super) fn period(&self, length: f64) -> f64 {
        if self.snap && length > 0.0 { length / (length / self.every).round().max(1.0) } else { self.every }
    }
}
