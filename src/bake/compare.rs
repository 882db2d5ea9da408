//! Comparing vertices with a baked result, to the accuracy that the library promises.

use glam::{DVec3, Vec3, Vec4};

use super::baked::Baked;
use super::deviation::{Deviation, Worst};
use crate::layout::{Attribute, Field, VertexFormat, VertexLayout};
use crate::precision::{ANGLE_DEGREES, POSITION_PER_DIAGONAL, POSITION_PER_LENGTH, UNIT_LENGTH};

/// The promised accuracy of a distance, or a UV that follows it, as a fraction of the largest in the result.
/// A scan blends two distances in f32 and scales that, and the roundings add up to 12 × 2⁻²⁴ at most.
const DISTANCE_FRACTION: f64 = 1e-6;

/// An attribute of each vertex, padded to four numbers.
trait Values: Iterator<Item = [f32; 4]> + Clone {}
impl<T: Iterator<Item = [f32; 4]> + Clone> Values for T {}

impl Baked {
    /// Returns how far `other` is from this result, in every attribute: its own, and those that it takes from its
    /// mesh. An attribute that only one of the two has is out of tolerance. Their origins may differ.
    pub fn compare(&self, other: &Self) -> Deviation {
        let (own_mesh, other_mesh) = (self.mesh().data(), other.mesh().data());
        let copied_sets = usize::from(self.has_uvs())..own_mesh.uv_sets.len().max(other_mesh.uv_sets.len());
        let copied_uvs =
            copied_sets.map(|set| worst_copy(self.source_uvs(set), other.source_uvs(set), EXACT));
        let customs = (0..own_mesh.custom.len().max(other_mesh.custom.len()))
            .map(|set| worst_bits(self.source_custom(set), other.source_custom(set), EXACT));
        Deviation {
            expected_vertices: self.positions.len(),
            found_vertices: other.positions.len(),
            position: self.worst_position(padded(&other.positions), other.origin),
            normal: self.worst_normal(padded(&other.normals), EXACT),
            tangent: self.worst_tangent(padded(&other.tangents), EXACT),
            uv: copied_uvs.fold(self.worst_distance_uv(padded(&other.uvs), EXACT), Worst::worse),
            color: worst_copy(self.repeat(&own_mesh.colors), other.repeat(&other_mesh.colors), EXACT),
            distance: Worst::default(),
            custom: customs.fold(Worst::default(), Worst::worse),
        }
    }

    /// Returns how far some vertices that you have read back, as `bytes` in this layout, are from this result. They
    /// are relative to `origin`, which is zero for a live bend that does not set one. Bytes after the last whole
    /// vertex count as one more, which lacks its attributes.
    ///
    /// Every attribute of the layout is compared, and no other. A packed one is allowed the rounding of its
    /// [format](VertexFormat) too. A bake has no values for two of them: a previous position need only be finite,
    /// and a tangent that was made up, of unit length.
    pub fn compare_bytes(
        &self,
        bytes: &[u8],
        layout: &VertexLayout,
        origin: impl Into<[f64; 3]>,
    ) -> Deviation {
        let no_direction = Worst::of(std::iter::empty(), ANGLE_DEGREES.to_radians());
        let mut deviation = Deviation {
            expected_vertices: self.positions.len(),
            found_vertices: bytes.len().div_ceil(layout.stride() as usize),
            position: Worst::default(),
            normal: no_direction,
            tangent: no_direction,
            uv: Worst::default(),
            color: Worst::default(),
            distance: Worst::default(),
            custom: Worst::default(),
        };
        let Deviation { position, normal, tangent, uv, color, distance, custom, .. } = &mut deviation;
        let (origin, mut previous) = (origin.into(), Worst::default());
        for field @ Field { attribute, format, .. } in layout.fields() {
            let found = bytes.chunks_exact(layout.stride() as usize).map(move |vertex| field.load(vertex));
            let source =
                (0..self.mesh().vertex_count()).map(|vertex| attribute.carried_value(self.mesh(), vertex));
            let source = source.cycle().take(self.positions.len());
            match attribute {
                Attribute::Position => *position = self.worst_position(found, origin),
                Attribute::PreviousPosition => {
                    previous = Worst::of(found.map(|at| gap(at, at, DVec3::ZERO)), 0.0)
                }
                Attribute::Normal => *normal = self.worst_normal(found, format),
                Attribute::Tangent if self.wants_tangents() => *tangent = self.worst_tangent(found, format),
                Attribute::Tangent => {
                    *tangent =
                        Worst::of(found.map(|own| tangent_angle(own, own, format)), angle_allowed(format));
                }
                Attribute::Uv(0) if self.has_uvs() => *uv = self.worst_distance_uv(found, format).worse(*uv),
                Attribute::Uv(_) => *uv = uv.worse(worst_copy(source, found, format)),
                Attribute::Color => *color = worst_copy(source, found, format),
                Attribute::Distance => *distance = self.worst_distance(found),
                Attribute::Custom(_) => *custom = custom.worse(worst_bits(source, found, format)),
            }
        }
        *position = position.worse(Worst { tolerance: position.tolerance, ..previous });
        deviation
    }

    fn worst_position(&self, found: impl Values, origin: [f64; 3]) -> Worst {
        // An infinite position would otherwise allow any error.
        let finite = self.positions.iter().map(|&at| Vec3::from(at).as_dvec3()).filter(|at| at.is_finite());
        let corners = finite.map(|at| (at, at)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
        let diagonal = corners.map_or(0.0, |(min, max)| min.distance(max));
        let tolerance = (POSITION_PER_DIAGONAL * diagonal).max(POSITION_PER_LENGTH * self.spline_length);
        let shift = DVec3::from(origin) - DVec3::from(self.origin);
        Worst::between(padded(&self.positions), found, tolerance, |expected, found| {
            gap(expected, found, shift)
        })
    }

    fn worst_normal(&self, found: impl Values, format: VertexFormat) -> Worst {
        let error = |expected, found| angle(expected, found, format);
        Worst::between(padded(&self.normals), found, angle_allowed(format), error)
            .or_missing(self.normals.len(), self.positions.len())
    }

    fn worst_tangent(&self, found: impl Values, format: VertexFormat) -> Worst {
        let error = |expected, found| tangent_angle(expected, found, format);
        Worst::between(padded(&self.tangents), found, angle_allowed(format), error)
            .or_missing(self.tangents.len(), if self.wants_tangents() { self.positions.len() } else { 0 })
    }

    fn worst_distance(&self, found: impl Values) -> Worst {
        let mesh = self.mesh();
        let placed = self.placements().filter(|_| self.distances.is_empty()).flat_map(|placement| {
            let distance = |vertex| placement.distance_in(mesh, mesh.index().span_fraction(vertex)) as f32;
            (0..mesh.vertex_count()).map(distance)
        });
        let expected = placed.chain(self.distances.iter().copied());
        let tolerance = DISTANCE_FRACTION * largest(expected.clone());
        Worst::between(expected, found.map(|value| value[0]), tolerance, difference)
    }

    /// Against [`uvs`](Self::uvs), whose other coordinate is the mesh's, and so is only rounded by its format.
    fn worst_distance_uv(&self, found: impl Values, format: VertexFormat) -> Worst {
        let along = self.distance_uv.map_or(0, |uv| uv.axis as usize);
        let shift = self.distance_uv.map_or(0.0, |uv| uv.scale_and_shift(|| self.spline_length)[1]);
        let expected = clamped(padded(&self.uvs), format);
        let size = largest(expected.clone().map(|uv| uv[along]));
        let error = |expected: [f32; 4], found: [f32; 4]| {
            let (own, found_own) = (expected[1 - along], found[1 - along]);
            let is_copied = difference(own, found_own) <= format.rounding(own.abs().into());
            if is_copied { difference(expected[along], found[along]) } else { f64::INFINITY }
        };
        Worst::between(
            expected,
            found,
            DISTANCE_FRACTION * (size + shift.abs()) + format.rounding(size),
            error,
        )
        .or_missing(self.uvs.len(), if self.has_uvs() { self.positions.len() } else { 0 })
    }

    /// One of the mesh's UV sets, as [`repeat`](Self::repeat) gives it.
    fn source_uvs(&self, set: usize) -> impl Values {
        self.repeat(self.mesh().data().uv_sets.get(set).map_or(&[], Vec::as_slice))
    }

    /// Likewise for a custom attribute, whose numbers only stand for their bits.
    fn source_custom(&self, set: usize) -> impl Values {
        let words = self.mesh().data().custom.get(set).map_or(&[][..], |custom| custom.words());
        self.repeat::<4>(bytemuck::cast_slice(words))
    }

    /// An attribute of the mesh, for each vertex of each copy; nothing if it is empty.
    fn repeat<const N: usize>(&self, values: &[[f32; N]]) -> impl Values {
        padded(values).cycle().take(self.positions.len())
    }
}

/// The format of values that have not been packed.
const EXACT: VertexFormat = VertexFormat::Float32x4;

fn padded<const N: usize>(values: &[[f32; N]]) -> impl Values {
    values.iter().map(|value| std::array::from_fn(|i| value.get(i).copied().unwrap_or(0.0)))
}

fn clamped(values: impl Values, format: VertexFormat) -> impl Values {
    let [least, most] = format.range();
    values.map(move |value| value.map(|number| number.clamp(least, most)))
}

/// The largest size among those numbers that are finite.
fn largest(numbers: impl Iterator<Item = f32>) -> f64 {
    numbers.filter(|number| number.is_finite()).fold(0.0, |most, number| f64::from(number.abs()).max(most))
}

/// For an attribute that is copied from the mesh, and so is only rounded by its format.
fn worst_copy(expected: impl Values, found: impl Values, format: VertexFormat) -> Worst {
    let expected = clamped(expected, format);
    let tolerance = format.rounding(largest(expected.clone().flatten()));
    Worst::between(expected, found, tolerance, |expected, found| {
        (0..4).map(|component| difference(expected[component], found[component])).fold(0.0, f64::max)
    })
}

/// For a custom attribute, as many of whose words as the format has must be the same.
fn worst_bits(expected: impl Values, found: impl Values, format: VertexFormat) -> Worst {
    Worst::between(expected, found, 0.0, |expected, found| {
        let is_same = (0..format.size() as usize / 4).all(|i| expected[i].to_bits() == found[i].to_bits());
        if is_same { 0.0 } else { f64::INFINITY }
    })
}

/// Infinite unless both are finite.
fn difference(expected: f32, found: f32) -> f64 {
    let difference = (f64::from(expected) - f64::from(found)).abs();
    if difference.is_nan() { f64::INFINITY } else { difference }
}

fn vector(value: [f32; 4]) -> DVec3 {
    Vec4::from(value).truncate().as_dvec3()
}

/// `shift` takes `found` to the origin of `expected`. It is not finite unless both are.
fn gap(expected: [f32; 4], found: [f32; 4], shift: DVec3) -> f64 {
    (vector(found) + shift).distance(vector(expected))
}

/// How far a format can move a unit vector, by rounding each of its three numbers.
fn vector_rounding(format: VertexFormat) -> f64 {
    3.0_f64.sqrt() * format.rounding(1.0)
}

/// In radians.
fn angle_allowed(format: VertexFormat) -> f64 {
    ANGLE_DEGREES.to_radians() + vector_rounding(format).asin()
}

/// In radians; infinite unless both have unit length.
fn angle(expected: [f32; 4], found: [f32; 4], format: VertexFormat) -> f64 {
    let (expected, found, allowed) = (vector(expected), vector(found), UNIT_LENGTH + vector_rounding(format));
    if [expected, found].iter().all(|vector| (vector.length() - 1.0).abs() <= allowed) {
        expected.cross(found).length().atan2(expected.dot(found))
    } else {
        f64::INFINITY
    }
}

/// [`angle`], and infinite too unless the handedness is the same. A packed format keeps only its sign.
fn tangent_angle(expected: [f32; 4], found: [f32; 4], format: VertexFormat) -> f64 {
    let sign = if expected[3] < 0.0 { -1.0 } else { 1.0 };
    let is_same_hand = difference(if format.is_packed() { sign } else { expected[3] }, found[3]) == 0.0;
    if is_same_hand { angle(expected, found, format) } else { f64::INFINITY }
}
