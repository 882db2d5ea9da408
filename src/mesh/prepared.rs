//! A mesh prepared for bending, and what is worked out from it on demand.

use std::fmt;
use std::sync::{Arc, OnceLock};

use glam::Vec2;

use super::blocks::{BUNDLE_VERTICES, Bundle};
use super::data::MeshData;
use super::extent::Extent;
use super::index::{CELL_BITS, Cells, SampleIndex, span_unit};
use super::knots::Knots;
use super::options::MeshOptions;
use super::outline::Outlines;
use super::transform;
use crate::error::{Error, MAX_COORDINATE, MAX_FACTOR, Result, check_magnitude};
use crate::simd::LANES;

/// A mesh prepared for bending. Its X runs along the spline, its Y is up, and its Z is to the right. Cloning one is
/// cheap, and shares its data.
///
/// It bends only where it has vertices, so [slice](Self::sliced) one that has long triangles.
///
/// ```
/// use splinebend::{Mesh, MeshOptions, Profile};
///
/// let options = MeshOptions::default().with_scale([3.0, 1.0, 1.0]);
/// let strip = Mesh::with_options(Profile::ribbon(0.5).extrude()?, options)?;
/// assert_eq!(strip.span(), [0.0, 3.0]);
/// assert!(strip.sliced(8)?.data().positions.len() > strip.data().positions.len());
/// # Ok::<(), splinebend::Error>(())
/// ```
#[derive(Clone)]
pub struct Mesh(Arc<Prepared>);

struct Prepared {
    data: MeshData,
    span: [f64; 2],
    index: SampleIndex,
    /// How far the vertices reach from the axis.
    radius: f32,
    /// One for each UV set.
    uv_ranges: Vec<[f32; 2]>,
    // Built by the first caller that needs them.
    extents: OnceLock<Vec<Extent>>,
    inner_knots: OnceLock<Vec<Knots>>,
    outlines: OnceLock<Outlines>,
    bundles: OnceLock<Vec<Bundle>>,
    bundle_tangents: OnceLock<Vec<Vec<[[f32; LANES]; 4]>>>,
}

impl Mesh {
    /// Checks and prepares a mesh that lies along +X. Missing normals are computed.
    ///
    /// # Errors
    ///
    /// - [`Error::EmptyMesh`] if it has no positions.
    /// - [`Error::AttributeCount`] if an attribute is neither empty nor as long as the positions.
    /// - [`Error::InvalidNumber`] if a value is not finite or is beyond ±1e12, or the indices are not three for
    ///   each triangle.
    /// - [`Error::IndexOutOfRange`] if an index names no vertex.
    /// - [`Error::InvalidPrimitive`] if a primitive is not a run of whole triangles within the indices.
    /// - [`Error::TooLarge`] if it has more than `i32::MAX` vertices or `u32::MAX` indices.
    pub fn new(data: MeshData) -> Result<Self> {
        Self::with_options(data, MeshOptions::default())
    }

    /// Checks a mesh, transforms it as the options say, and prepares it.
    ///
    /// # Errors
    ///
    /// - Any error of [`new`](Self::new).
    /// - [`Error::InvalidNumber`] if an option or a transformed position is not finite or is out of range, or if
    ///   the span runs backwards or the mesh reaches more than a million spans from it.
    pub fn with_options(data: MeshData, options: MeshOptions) -> Result<Self> {
        options.validate()?;
        let mut data = data.validated()?;
        let transform = options.transform();
        // Distances come from these, so they keep the precision that the f32 positions lose.
        let mut coordinates = Vec::with_capacity(data.positions.len());
        let mut size = 0.0_f64;
        for (vertex, &position) in data.positions.iter().enumerate() {
            let position = transform.transform_point3(transform::widen(position));
            check_magnitude(&position.to_array(), MAX_COORDINATE, || {
                format!("the transformed position of vertex {vertex}")
            })?;
            coordinates.push(position.x);
            size = size.max(position.y.abs()).max(position.z.abs());
        }
        data.transform(transform);
        data.complete_vectors();

        let span = span_of(&mut coordinates, size, options.span)?;
        Ok(Self::assemble(data, span, SampleIndex::new(&coordinates, span, options.rigid_overhang)))
    }

    /// Other data that is already transformed, given each vertex's fraction of this mesh's span.
    pub(super) fn with_same_span(&self, data: MeshData, fractions: &[f64], may_blend: bool) -> Self {
        let SampleIndex { rigid_beyond, creases, .. } = self.index();
        let index =
            SampleIndex::from_fractions(fractions.iter().copied(), *rigid_beyond, creases.clone(), may_blend);
        Self::assemble(data, self.span(), index)
    }

    /// Each vertex's fraction of the span.
    pub(crate) fn fractions(&self) -> Vec<f64> {
        (0..self.vertex_count()).map(|vertex| self.index().span_fraction(vertex)).collect()
    }

    /// A number that clones of this mesh share, and no other mesh has while it lives.
    pub(crate) fn identity(&self) -> usize {
        Arc::as_ptr(&self.0).addr()
    }

    pub(super) fn assemble(data: MeshData, span: [f64; 2], index: SampleIndex) -> Self {
        let radius = data.positions.iter().map(|&[_, y, z]| y * y + z * z).fold(0.0, f32::max).sqrt();
        let widen = |[least, most]: [f32; 2], &number: &f32| [least.min(number), most.max(number)];
        let uv_ranges =
            data.uv_sets.iter().map(|uvs| uvs.as_flattened().iter().fold([0.0; 2], widen)).collect();
        Self(Arc::new(Prepared {
            radius,
            uv_ranges,
            data,
            span,
            index,
            extents: OnceLock::new(),
            inner_knots: OnceLock::new(),
            outlines: OnceLock::new(),
            bundles: OnceLock::new(),
            bundle_tangents: OnceLock::new(),
        }))
    }

    /// Returns the mesh's arrays after its transform, with unit normals and at least one primitive.
    pub fn data(&self) -> &MeshData {
        &self.0.data
    }

    /// Returns the least and the greatest X of one copy, in scene units.
    pub fn span(&self) -> [f64; 2] {
        self.0.span
    }

    pub(crate) fn vertex_count(&self) -> usize {
        self.0.data.positions.len()
    }

    pub(crate) fn span_length(&self) -> f64 {
        self.0.span[1] - self.0.span[0]
    }

    /// What a span fraction of 1 is in X. A span of no length counts as one unit long.
    pub(crate) fn span_unit(&self) -> f64 {
        span_unit(self.span_length())
    }

    /// How far the vertices reach from the axis.
    pub(crate) fn radius(&self) -> f32 {
        self.0.radius
    }

    /// A range that holds zero, and every coordinate of a UV set.
    pub(crate) fn uv_range(&self, set: u8) -> [f32; 2] {
        self.0.uv_ranges.get(usize::from(set)).copied().unwrap_or_default()
    }

    pub(crate) fn index(&self) -> &SampleIndex {
        &self.0.index
    }

    /// The extent across the axis: one for each group, or for each cell if the index is blended.
    pub(crate) fn extents(&self) -> &[Extent] {
        self.0.extents.get_or_init(|| {
            let index = self.index();
            let (count, shift) =
                index.cells.as_ref().map_or((index.groups.len(), 0), |cells| (cells.knots.len(), CELL_BITS));
            let points = index.words.iter().zip(&self.data().positions);
            Extent::of_sets(
                count,
                points.map(|(word, &[_, y, z])| ((word >> shift) as usize, Vec2::new(y, z))),
            )
        })
    }

    /// Empty unless the index is blended.
    pub(crate) fn inner_knots(&self) -> &[Knots] {
        let of_cells = |cells: &Cells| Knots::inner(&cells.knots, self.extents());
        self.0.inner_knots.get_or_init(|| self.index().cells.as_ref().map_or_else(Vec::new, of_cells))
    }

    pub(crate) fn outlines(&self) -> &Outlines {
        self.0.outlines.get_or_init(|| Outlines::new(self.data(), self.index()))
    }

    pub(crate) fn bundles(&self) -> &[Bundle] {
        self.0.bundles.get_or_init(|| {
            let count = self.vertex_count();
            let bundle = |start: usize| {
                Bundle::new(self.data(), self.index(), start..count.min(start + BUNDLE_VERTICES))
            };
            (0..count).step_by(BUNDLE_VERTICES).map(bundle).collect()
        })
    }

    /// The tangents of each block of a bundle.
    pub(crate) fn bundle_tangents(&self, bundle: usize) -> &[[[f32; LANES]; 4]] {
        let all = || {
            self.bundles()
                .iter()
                .enumerate()
                .map(|(i, bundle)| bundle.tangents(self.data(), i * BUNDLE_VERTICES))
                .collect()
        };
        &self.0.bundle_tangents.get_or_init(all)[bundle]
    }
}

/// The stated span, or the extent of the coordinates. `size` is the mesh's reach across its axis.
fn span_of(coordinates: &mut [f64], size: f64, stated: Option<[f64; 2]>) -> Result<[f64; 2]> {
    let (min, max) = coordinates.iter().fold((f64::MAX, f64::MIN), |(min, max), &x| (min.min(x), max.max(x)));
    match stated {
        Some([start, end]) if end > start && (max - start).max(end - min) > MAX_FACTOR * (end - start) => {
            Err(Error::invalid_number(
                "the length of the span",
                end - start,
                "a span near the mesh's own extent",
            ))
        }
        Some(span) => Ok(span),
        // A flat mesh that has been rotated is flat only to rounding.
        None if max - min <= 1e-14 * size => {
            coordinates.fill(min);
            Ok([min, min])
        }
        None => Ok([min, max]),
    }
}

impl fmt::Debug for Mesh {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Mesh")
            .field("vertices", &self.vertex_count())
            .field("span", &self.span())
            .finish_non_exhaustive()
    }
}
