//! Storing lanes of bent vertices in the caller's bytes.

use std::ops::Range;

use bytemuck::bytes_of;
use fearless_simd::{f32x8, f64x4, prelude::*};

use crate::bend::{Attribute, VertexLayout};
use crate::lanes::{LANES, Vec3x8, to_rows, zip_halves};

/// A [`VertexLayout`] with its offsets looked up.
#[derive(Clone, Copy, Debug)]
pub(super) struct Offsets {
    pub stride: usize,
    pub position: usize,
    pub normal: Option<usize>,
    pub tangent: Option<usize>,
    pub previous: Option<usize>,
}

impl Offsets {
    pub fn new(layout: &VertexLayout) -> Self {
        let offset = |attribute| layout.offset(attribute).map(|offset| offset as usize);
        Self {
            stride: layout.stride() as usize,
            position: offset(Attribute::Position).unwrap_or_default(),
            normal: offset(Attribute::Normal),
            tangent: offset(Attribute::Tangent),
            previous: offset(Attribute::PreviousPosition),
        }
    }
}

/// The bytes of one bundle's vertices.
pub(super) struct Output<'a> {
    pub bytes: &'a mut [u8],
    pub offsets: Offsets,
}

impl Output<'_> {
    /// Whether a vertex is a position, a normal and nothing else.
    #[inline(always)]
    pub fn is_plain(&self) -> bool {
        self.offsets.stride == 24 && self.offsets.normal == Some(12)
    }

    #[inline(always)]
    pub fn has_normal(&self) -> bool {
        self.offsets.normal.is_some()
    }

    /// Some of the vertices, if they are plain.
    #[inline(always)]
    pub fn plain_vertices(&mut self, vertices: &Range<usize>) -> &mut [[u8; 24]] {
        self.bytes[24 * vertices.start..24 * vertices.end].as_chunks_mut().0
    }

    #[inline(always)]
    pub fn write_with_normals<S: Simd>(
        &mut self,
        vertices: &[u16; LANES],
        position: Vec3x8<S>,
        normal: Vec3x8<S>,
    ) {
        match self.offsets.normal {
            Some(offset) if offset != self.offsets.position + 12 => {
                self.write_positions(vertices, position);
                self.scatter::<S, 12>(vertices, offset, [normal.x, normal.y, normal.z, normal.z]);
            }
            _ => self.scatter_pairs(vertices, position, normal),
        }
    }

    #[inline(always)]
    pub fn write_positions<S: Simd>(&mut self, vertices: &[u16; LANES], position: Vec3x8<S>) {
        self.scatter::<S, 12>(
            vertices,
            self.offsets.position,
            [position.x, position.y, position.z, position.z],
        );
    }

    #[inline(always)]
    pub fn write_tangents<S: Simd>(
        &mut self,
        vertices: &[u16; LANES],
        tangent: Vec3x8<S>,
        handedness: f32x8<S>,
    ) {
        if let Some(offset) = self.offsets.tangent {
            self.scatter::<S, 16>(vertices, offset, [tangent.x, tangent.y, tangent.z, handedness]);
        }
    }

    /// Writes the first `BYTES` of each row of `columns`.
    #[inline(always)]
    fn scatter<S: Simd, const BYTES: usize>(
        &mut self,
        vertices: &[u16; LANES],
        offset: usize,
        columns: [f32x8<S>; 4],
    ) {
        for (&vertex, row) in vertices.iter().zip(to_rows(columns)) {
            let start = usize::from(vertex) * self.offsets.stride + offset;
            self.bytes[start..start + BYTES].copy_from_slice(&bytes_of(&row.to_array())[..BYTES]);
        }
    }

    /// Writes each position and the normal after it, in two stores.
    #[inline(always)]
    fn scatter_pairs<S: Simd>(&mut self, vertices: &[u16; LANES], position: Vec3x8<S>, normal: Vec3x8<S>) {
        let heads = to_rows([position.x, position.y, position.z, normal.x]);
        let [low, high] = pairs(normal.y, normal.z);
        let tails = [low[0], low[1], high[0], high[1], low[2], low[3], high[2], high[3]];
        let store = |vertex: &mut [u8], lane: usize| {
            vertex[..16].copy_from_slice(bytes_of(&heads[lane].to_array()));
            vertex[16..24].copy_from_slice(bytes_of(&tails[lane]));
        };
        if self.is_plain() {
            let plain = self.bytes.as_chunks_mut::<24>().0;
            for (lane, &vertex) in vertices.iter().enumerate() {
                store(&mut plain[usize::from(vertex)], lane);
            }
            return;
        }
        // Narrow numbers show the compiler that the sums cannot overflow.
        let (bytes, stride, position) =
            (&mut *self.bytes, self.offsets.stride as u16, self.offsets.position as u16);
        for (lane, &vertex) in vertices.iter().enumerate() {
            let start = usize::from(vertex) * usize::from(stride) + usize::from(position);
            store(&mut bytes[start..start + 24], lane);
        }
    }
}

/// Writes the first eight of some plain vertices.
#[inline(always)]
pub(super) fn write_plain<S: Simd>(vertices: &mut [[u8; 24]], position: Vec3x8<S>, normal: Vec3x8<S>) {
    let ([a, d], [b, e], [c, f]) =
        (pairs(position.x, position.y), pairs(position.z, normal.x), pairs(normal.y, normal.z));
    let stores = [
        [a[0], b[0], c[0], a[1]],
        [b[1], c[1], d[0], e[0]],
        [f[0], d[1], e[1], f[1]],
        [a[2], b[2], c[2], a[3]],
        [b[3], c[3], d[2], e[2]],
        [f[2], d[3], e[3], f[3]],
    ];
    for (bytes, store) in vertices[..LANES].as_flattened_mut().chunks_exact_mut(32).zip(stores) {
        bytes.copy_from_slice(bytes_of(&store));
    }
}

/// Each lane of `a` with that of `b` as one value: lanes 0, 1, 4 and 5, then 2, 3, 6 and 7.
#[inline(always)]
fn pairs<S: Simd>(a: f32x8<S>, b: f32x8<S>) -> [[f64; 4]; 2] {
    let (low, high) = zip_halves(a, b);
    [low.bitcast::<f64x4<S>>().to_array(), high.bitcast::<f64x4<S>>().to_array()]
}
