//! Texture coordinates that follow distance.

use crate::error::{Error, MAX_COORDINATE, Result, check_magnitude};

/// One of the two texture coordinates.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum UvAxis {
    /// The first texture coordinate.
    #[default]
    U,
    /// The second texture coordinate.
    V,
}

/// Replaces one coordinate of UV set 0 by distance along the spline, so that a texture's density is
/// even however the mesh is stretched.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct DistanceUv {
    /// The distance along the spline over which the texture repeats once, in scene units. It must be positive.
    pub every: f64,
    /// Adjusts `every` so that the spline holds a whole number of repeats, and at least one. A loop
    /// then shows no seam.
    pub snap: bool,
    /// The coordinate to replace.
    pub axis: UvAxis,
    /// Moves the texture this many scene units along the spline, so that a belt scrolls. The coordinate is an
    /// `f32`, so wrap an offset that keeps growing: at `every`, or with `snap` at the spline's length.
    pub offset: f64,
    /// Whole repeats that are taken off, so that a far chunk's coordinates are small.
    pub(crate) skipped_repeats: f64,
}

impl DistanceUv {
    /// Makes U follow distance, and repeat once in `every` scene units.
    pub fn new(every: f64) -> Self {
        Self { every, snap: false, axis: UvAxis::U, offset: 0.0, skipped_repeats: 0.0 }
    }

    /// Sets [`snap`](Self::snap), which fits a whole number of repeats on the spline.
    #[must_use]
    pub fn with_snap(self, snap: bool) -> Self {
        Self { snap, ..self }
    }

    /// Sets [`axis`](Self::axis), the coordinate to replace.
    #[must_use]
    pub fn with_axis(self, axis: UvAxis) -> Self {
        Self { axis, ..self }
    }

    /// Sets [`offset`](Self::offset), the distance that the texture is moved along the spline.
    #[must_use]
    pub fn with_offset(self, offset: f64) -> Self {
        Self { offset, ..self }
    }

    pub(super) fn validate(&self) -> Result<()> {
        check_magnitude(&[self.offset], MAX_COORDINATE, || "the texture's offset".into())?;
        if (1e-9..=MAX_COORDINATE).contains(&self.every) {
            return Ok(());
        }
        Err(Error::invalid_number(
            "the distance between the texture's repeats",
            self.every,
            "a positive distance",
        ))
    }

    /// The coordinate is distance times the first of these, plus the second. `length` gives the spline's, and
    /// is called only if that matters.
    pub(crate) fn scale_and_shift(&self, length: impl FnOnce() -> f64) -> [f64; 2] {
        let period = match self.snap.then(length).filter(|&length| length > 0.0) {
            Some(length) => length / (length / self.every).round().max(1.0),
            None => self.every,
        };
        [period.recip(), -self.offset / period - self.skipped_repeats]
    }
}
