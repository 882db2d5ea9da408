//! Comparing vertices with the reference's, by their worst error.

use std::fmt;

use glam::{DVec3, Vec3, Vec4};

use super::baked::{Baked, read};
use crate::layout::{Attribute, VertexLayout};
use crate::precision::{ANGLE_DEGREES, POSITION_PER_DIAGONAL, POSITION_PER_LENGTH, UNIT_LENGTH};

/// The promised accuracy of a UV that follows distance, as a fraction of the largest in the result. A
/// scan blends two such values in f32, and the roundings of that add up to 9 × 2⁻²⁴ at most.
const DISTANCE_UV_FRACTION: f64 = 1e-6;

/// What a layout's attribute holds if the mesh lacks it.
const ABSENT_UV: [f32; 2] = [0.0; 2];
const ABSENT_COLOR: [f32; 4] = [1.0; 4];

/// The largest error of one attribute. A value that is missing, extra or not finite counts as
/// infinite, and so does a vector that is not of unit length.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Worst {
    /// A distance for positions; radians for normals and tangents; the difference in one component
    /// for UVs and colours.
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

    /// Pairs the values up. If one side runs out first, the vertex at which it does is the worst.
    fn between<T>(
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

    /// For an attribute that is copied from the mesh, and so must be exact.
    fn between_copies<const N: usize>(
        expected: impl Iterator<Item = [f32; N]>,
        found: impl Iterator<Item = [f32; N]>,
    ) -> Self {
        Self::between(expected, found, 0.0, |expected, found| {
            (0..N).map(|component| difference(expected[component], found[component])).fold(0.0, f64::max)
        })
    }

    /// Infinite if there are fewer `values` than `vertices`, a fault that both sides may share.
    fn or_missing(self, values: usize, vertices: usize) -> Self {
        if values < vertices { Self { error: f64::INFINITY, vertex: values, ..self } } else { self }
    }

    fn is_within_tolerance(&self) -> bool {
        self.error <= self.tolerance
    }

    /// Whichever is further past its tolerance; `self` if neither is past it.
    fn worse(self, other: Self) -> Self {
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
    /// How many there were.
    pub found_vertices: usize,
    /// The worst position.
    pub position: Worst,
    /// The worst normal.
    pub normal: Worst,
    /// The worst tangent.
    pub tangent: Worst,
    /// The worst UV of any set. Only a coordinate that follows distance may be inexact.
    pub uv: Worst,
    /// The worst colour. Colours must be exact.
    pub color: Worst,
}

impl Deviation {
    /// Whether the counts agree and every error is within its tolerance.
    pub fn is_within_tolerance(&self) -> bool {
        let attributes = [self.position, self.normal, self.tangent, self.uv, self.color];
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
        for (name, Worst { error, tolerance, vertex }) in [("UV", self.uv), ("colour", self.color)] {
            if error > 0.0 {
                write!(formatter, ", {name} {error:.1e} of {tolerance:.1e} allowed (vertex {vertex})")?;
            }
        }
        Ok(())
    }
}

impl Baked {
    /// How far `other` is from this result, in every attribute: its own, and the UV sets and colours
    /// that it takes from its mesh. One that only one of the two has is out of tolerance.
    pub fn compare(&self, other: &Self) -> Deviation {
        let (own_mesh, other_mesh) = (self.mesh().data(), other.mesh().data());
        let copied_sets = usize::from(self.has_uvs)..own_mesh.uv_sets.len().max(other_mesh.uv_sets.len());
        let copied_uvs = copied_sets.map(|set| {
            Worst::between_copies(self.repeat(self.source_uvs(set)), other.repeat(other.source_uvs(set)))
        });
        Deviation {
            expected_vertices: self.positions.len(),
            found_vertices: other.positions.len(),
            position: self.worst_position(other.positions.iter().copied(), other.origin),
            normal: self.worst_normal(other.normals.iter().copied()),
            tangent: self.worst_tangent(other.tangents.iter().copied()),
            uv: copied_uvs.fold(self.worst_distance_uv(other.uvs.iter().copied()), Worst::worse),
            color: Worst::between_copies(self.repeat(&own_mesh.colors), other.repeat(&other_mesh.colors)),
        }
    }

    /// How far some vertices that you have read back are from this result. They are relative to
    /// `origin`, which is zero for a live bend that does not set one. Bytes after the last whole vertex
    /// count as one more, which lacks its attributes.
    ///
    /// Every attribute of the layout is compared, and no other. A bake has no values for two of them:
    /// a previous position need only be finite, and a tangent that was made up, of unit length.
    pub fn compare_bytes(
        &self,
        bytes: &[u8],
        layout: &VertexLayout,
        origin: impl Into<[f64; 3]>,
    ) -> Deviation {
        let mut deviation = Deviation {
            expected_vertices: self.positions.len(),
            found_vertices: bytes.len().div_ceil(layout.stride() as usize),
            position: self.worst_position(read(layout, Attribute::Position, bytes), origin.into()),
            normal: Worst::of(std::iter::empty(), ANGLE_DEGREES.to_radians()),
            tangent: Worst::of(std::iter::empty(), ANGLE_DEGREES.to_radians()),
            uv: Worst::default(),
            color: Worst::default(),
        };
        let Deviation { position, normal, tangent, uv, color, .. } = &mut deviation;
        for &(attribute, _) in layout.attributes() {
            match attribute {
                Attribute::Position => {}
                Attribute::PreviousPosition => {
                    let errors =
                        read(layout, attribute, bytes).map(|found| distance(found, found, DVec3::ZERO));
                    *position = position.worse(Worst::of(errors, position.tolerance));
                }
                Attribute::Normal => *normal = self.worst_normal(read(layout, attribute, bytes)),
                Attribute::Tangent if !self.wants_tangents() => {
                    let errors = read(layout, attribute, bytes).map(|found| tangent_angle(found, found));
                    *tangent = Worst::of(errors, tangent.tolerance);
                }
                Attribute::Tangent => *tangent = self.worst_tangent(read(layout, attribute, bytes)),
                Attribute::Uv(0) if self.has_uvs => {
                    *uv = self.worst_distance_uv(read(layout, attribute, bytes)).worse(*uv);
                }
                Attribute::Uv(set) => {
                    let expected = self.repeat(or_absent(self.source_uvs(set.into()), &ABSENT_UV));
                    *uv = uv.worse(Worst::between_copies(expected, read(layout, attribute, bytes)));
                }
                Attribute::Color => {
                    let expected = self.repeat(or_absent(&self.mesh().data().colors, &ABSENT_COLOR));
                    *color = Worst::between_copies(expected, read(layout, attribute, bytes));
                }
            }
        }
        deviation
    }

    fn worst_position(&self, found: impl Iterator<Item = [f32; 3]>, origin: [f64; 3]) -> Worst {
        // An infinite position would otherwise allow any error.
        let finite = self.positions.iter().map(|&at| Vec3::from(at).as_dvec3()).filter(|at| at.is_finite());
        let corners = finite.map(|at| (at, at)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
        let diagonal = corners.map_or(0.0, |(min, max)| min.distance(max));
        let tolerance = (POSITION_PER_DIAGONAL * diagonal).max(POSITION_PER_LENGTH * self.spline_length);
        let shift = DVec3::from(origin) - DVec3::from(self.origin);
        let error = |expected, found| distance(expected, found, shift);
        Worst::between(self.positions.iter().copied(), found, tolerance, error)
    }

    fn worst_normal(&self, found: impl Iterator<Item = [f32; 3]>) -> Worst {
        let error = |expected: [f32; 3], found: [f32; 3]| angle(expected.into(), found.into());
        Worst::between(self.normals.iter().copied(), found, ANGLE_DEGREES.to_radians(), error)
            .or_missing(self.normals.len(), self.positions.len())
    }

    fn worst_tangent(&self, found: impl Iterator<Item = [f32; 4]>) -> Worst {
        Worst::between(self.tangents.iter().copied(), found, ANGLE_DEGREES.to_radians(), tangent_angle)
            .or_missing(self.tangents.len(), if self.wants_tangents() { self.positions.len() } else { 0 })
    }

    /// Against [`uvs`](Self::uvs), whose other coordinate is the mesh's and must be exact.
    fn worst_distance_uv(&self, found: impl Iterator<Item = [f32; 2]>) -> Worst {
        let (along, across) = (self.uv_axis as usize, 1 - self.uv_axis as usize);
        let sizes = self.uvs.iter().map(|uv| f64::from(uv[along]).abs()).filter(|size| size.is_finite());
        let tolerance = DISTANCE_UV_FRACTION * sizes.fold(0.0, f64::max);
        let error = |expected: [f32; 2], found: [f32; 2]| {
            let is_exact_across = difference(expected[across], found[across]) == 0.0;
            if is_exact_across { difference(expected[along], found[along]) } else { f64::INFINITY }
        };
        Worst::between(self.uvs.iter().copied(), found, tolerance, error)
            .or_missing(self.uvs.len(), if self.has_uvs { self.positions.len() } else { 0 })
    }

    /// One of the mesh's UV sets; empty if it lacks that set.
    fn source_uvs(&self, set: usize) -> &[[f32; 2]] {
        self.mesh().data().uv_sets.get(set).map_or(&[], Vec::as_slice)
    }

    /// An attribute of the mesh, for each vertex of each copy; nothing if it is empty.
    fn repeat<T: Copy>(&self, values: &[T]) -> impl Iterator<Item = T> {
        values.iter().copied().cycle().take(self.positions.len())
    }
}

fn or_absent<'a, T>(values: &'a [T], absent: &'a T) -> &'a [T] {
    if values.is_empty() { std::slice::from_ref(absent) } else { values }
}

/// Infinite unless both are finite.
fn difference(expected: f32, found: f32) -> f64 {
    let difference = (f64::from(expected) - f64::from(found)).abs();
    if difference.is_nan() { f64::INFINITY } else { difference }
}

/// `shift` takes `found` to the origin of `expected`. It is not finite unless both are.
fn distance(expected: [f32; 3], found: [f32; 3], shift: DVec3) -> f64 {
    (Vec3::from(found).as_dvec3() + shift).distance(Vec3::from(expected).as_dvec3())
}

/// In radians; infinite unless both have unit length.
fn angle(expected: Vec3, found: Vec3) -> f64 {
    let (expected, found) = (expected.as_dvec3(), found.as_dvec3());
    if [expected, found].iter().all(|vector| (vector.length() - 1.0).abs() <= UNIT_LENGTH) {
        expected.cross(found).length().atan2(expected.dot(found))
    } else {
        f64::INFINITY
    }
}

/// [`angle`], and infinite too unless the handedness is the same.
fn tangent_angle(expected: [f32; 4], found: [f32; 4]) -> f64 {
    let (expected, found) = (Vec4::from(expected), Vec4::from(found));
    let is_same_hand = difference(expected.w, found.w) == 0.0;
    if is_same_hand { angle(expected.truncate(), found.truncate()) } else { f64::INFINITY }
}
