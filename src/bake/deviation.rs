//! Comparing vertices with the reference's, by their worst error.

use std::fmt;

use glam::{DVec3, Vec3, Vec4};

use super::baked::{Baked, read};
use crate::bend::{Attribute, VertexLayout};

/// The promised accuracy of positions: the larger of these shares of the result's diagonal and of
/// the spline's length.
const DIAGONAL_SHARE: f64 = 5e-5;
const LENGTH_SHARE: f64 = 5e-7;
/// The promised accuracy of normals and tangents.
const ANGLE_DEGREES: f64 = 0.25;
const UNIT_LENGTH: f64 = 5e-4;

/// The largest error of one attribute. NaN, and a vector not of unit length, count as infinite.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Worst {
    /// A distance for positions; radians for normals and tangents.
    pub error: f64,
    /// The error that the library promises to stay within.
    pub tolerance: f64,
    /// The vertex that has it.
    pub vertex: usize,
}

impl Worst {
    fn of(errors: impl Iterator<Item = f64>, tolerance: f64) -> Self {
        let errors = errors.map(|error| if error.is_nan() { f64::INFINITY } else { error });
        let (vertex, error) = errors.enumerate().max_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or_default();
        Self { error, tolerance, vertex }
    }
}

/// How far some vertices are from those expected. Its `Display` form suits a failed assertion.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Deviation {
    /// How many vertices were expected.
    pub expected_vertices: usize,
    /// How many there were.
    pub found_vertices: usize,
    /// The worst position.
    pub position: Worst,
    /// The worst normal.
    pub normal: Worst,
    /// The worst tangent.
    pub tangent: Worst,
}

impl Deviation {
    /// Whether the counts agree and every error is within its tolerance.
    pub fn is_within_tolerance(&self) -> bool {
        self.expected_vertices == self.found_vertices
            && [self.position, self.normal, self.tangent].iter().all(|worst| worst.error <= worst.tolerance)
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
        Ok(())
    }
}

impl Baked {
    /// How far `other` is from this result.
    pub fn compare(&self, other: &Self) -> Deviation {
        let [positions, normals] = [&other.positions, &other.normals].map(|values| values.iter().copied());
        self.deviation(
            other.origin,
            other.positions.len(),
            positions,
            normals,
            other.tangents.iter().copied(),
        )
    }

    /// How far some vertices that you have read back are from this result. They are relative to
    /// `origin`, which is zero for a live bend that does not set one. Normals and tangents are compared
    /// only if the layout has them.
    pub fn compare_bytes(
        &self,
        bytes: &[u8],
        layout: &VertexLayout,
        origin: impl Into<[f64; 3]>,
    ) -> Deviation {
        let [positions, normals] =
            [Attribute::Position, Attribute::Normal].map(|attribute| read(layout, attribute, bytes));
        let count = bytes.len() / layout.stride() as usize;
        self.deviation(origin.into(), count, positions, normals, read(layout, Attribute::Tangent, bytes))
    }

    fn deviation(
        &self,
        origin: [f64; 3],
        count: usize,
        positions: impl Iterator<Item = [f32; 3]>,
        normals: impl Iterator<Item = [f32; 3]>,
        tangents: impl Iterator<Item = [f32; 4]>,
    ) -> Deviation {
        let corners = (Vec3::INFINITY, Vec3::NEG_INFINITY);
        let (min, max) =
            self.positions.iter().fold(corners, |(min, max), &at| (min.min(at.into()), max.max(at.into())));
        let diagonal = if self.positions.is_empty() { 0.0 } else { min.as_dvec3().distance(max.as_dvec3()) };
        let shift = DVec3::from(origin) - DVec3::from(self.origin);
        let distances = self.positions.iter().zip(positions).map(|(&expected, found)| {
            (Vec3::from(found).as_dvec3() + shift).distance(Vec3::from(expected).as_dvec3())
        });
        let normals =
            self.normals.iter().zip(normals).map(|(&expected, found)| angle(expected.into(), found.into()));
        let tangents = self.tangents.iter().zip(tangents).map(|(&expected, found)| {
            let (expected, found) = (Vec4::from(expected), Vec4::from(found));
            if expected.w == found.w { angle(expected.truncate(), found.truncate()) } else { f64::INFINITY }
        });
        Deviation {
            expected_vertices: self.positions.len(),
            found_vertices: count,
            position: Worst::of(
                distances,
                (DIAGONAL_SHARE * diagonal).max(LENGTH_SHARE * self.spline_length),
            ),
            normal: Worst::of(normals, ANGLE_DEGREES.to_radians()),
            tangent: Worst::of(tangents, ANGLE_DEGREES.to_radians()),
        }
    }
}

fn angle(expected: Vec3, found: Vec3) -> f64 {
    let (expected, found) = (expected.as_dvec3(), found.as_dvec3());
    if (found.length() - 1.0).abs() <= UNIT_LENGTH {
        expected.cross(found).length().atan2(expected.dot(found))
    } else {
        f64::INFINITY
    }
}
