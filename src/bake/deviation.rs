//! How far some vertices are from those expected, by the worst error of each attribute.

use std::fmt;

/// The largest error of one attribute. A value that is missing, extra or not finite counts as
/// infinite, and so does a vector that is not of unit length.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Worst {
    /// The size of the error. It is in scene units for positions and distances, and in radians for normals and
    /// tangents. For UVs and colours it is the difference in one component.
    pub error: f64,
    /// The error that the library promises to stay within, in the same unit.
    pub tolerance: f64,
    /// The vertex that has the error, counting from 0.
    pub vertex: usize,
}

impl Worst {
    pub(super) fn of(errors: impl Iterator<Item = f64>, tolerance: f64) -> Self {
        let errors = errors.map(|error| if error.is_nan() { f64::INFINITY } else { error });
        let (vertex, error) = errors.enumerate().max_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or_default();
        Self { error, tolerance, vertex }
    }

    /// Pairs the values up. If one side runs out first, the vertex at which it does is the worst.
    pub(super) fn between<T>(
        mut expected: impl Iterator<Item = T>,
        mut found: impl Iterator<Item = T>,
        tolerance: f64,
        error: impl Fn(T, T) -> f64,
    ) -> Self {
        let mut is_uneven = false;
        let errors = std::iter::from_fn(|| match (expected.next(), found.next()) {
            (Some(expected), Some(found)) => Some(error(expected, found)),
            (None, None) => None,
            _ => (!std::mem::replace(&mut is_uneven, true)).then_some(f64::INFINITY),
        });
        Self::of(errors, tolerance)
    }

    /// Infinite if there are fewer `values` than `vertices`, a fault that both sides may share.
    pub(super) fn or_missing(self, values: usize, vertices: usize) -> Self {
        if values < vertices { Self { error: f64::INFINITY, vertex: values, ..self } } else { self }
    }

    fn is_within_tolerance(&self) -> bool {
        self.error <= self.tolerance
    }

    /// Whichever is further past its tolerance; `self` if neither is past it.
    pub(super) fn worse(self, other: Self) -> Self {
        let excess = |worst: Self| (worst.error - worst.tolerance).max(0.0);
        if excess(other) > excess(self) { other } else { self }
    }
}

/// How far some vertices are from those expected. Its `Display` form suits a failed assertion.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Deviation {
    /// How many vertices were expected.
    pub expected_vertices: usize,
    /// How many vertices were found.
    pub found_vertices: usize,
    /// The worst position, in scene units.
    pub position: Worst,
    /// The worst normal, in radians.
    pub normal: Worst,
    /// The worst tangent, in radians. A wrong handedness counts as infinite.
    pub tangent: Worst,
    /// The worst UV of any set. Unless it is packed, only a coordinate that follows distance may be inexact.
    pub uv: Worst,
    /// The worst colour. Unless it is packed, it must be exact.
    pub color: Worst,
    /// The worst [`Attribute::Distance`](crate::Attribute::Distance), in scene units.
    pub distance: Worst,
    /// A custom attribute whose bits differ, if there is one. Its error is then infinite.
    pub custom: Worst,
}

impl Deviation {
    /// Whether the counts agree and every error is within its tolerance.
    pub fn is_within_tolerance(&self) -> bool {
        let attributes =
            [self.position, self.normal, self.tangent, self.uv, self.color, self.distance, self.custom];
        self.expected_vertices == self.found_vertices && attributes.iter().all(Worst::is_within_tolerance)
    }
}

impl fmt::Display for Deviation {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (expected, found) = (self.expected_vertices, self.found_vertices);
        let Worst { error, tolerance, vertex } = self.position;
        if expected != found {
            write!(formatter, "{found} vertices where {expected} were expected; ")?;
        }
        write!(formatter, "position {error:.1e} of {tolerance:.1e} allowed (vertex {vertex})")?;
        for (name, Worst { error, vertex, .. }) in [("normal", self.normal), ("tangent", self.tangent)] {
            write!(formatter, ", {name} {:.4}° (vertex {vertex})", error.to_degrees())?;
        }
        let others =
            [("UV", self.uv), ("colour", self.color), ("distance", self.distance), ("custom", self.custom)];
        for (name, Worst { error, tolerance, vertex }) in others {
            if error > 0.0 {
                write!(formatter, ", {name} {error:.1e} of {tolerance:.1e} allowed (vertex {vertex})")?;
            }
        }
        Ok(())
    }
}
