//! Storing lanes of bent vertices in the caller's bytes.

use std::ops::Range;

use bytemuck::bytes_of;
use fearless_simd::{f32x8, f64x4, prelude::*};

use super::lengths::UnitLength;
use crate::layout::{Attribute, Field, VertexLayout};
use crate::simd::{LANES, Vec3x8, to_rows, zip_halves, zip_three};

/// The bytes of a position and a normal.
pub(super) const PLAIN_STRIDE: usize = 24;

/// A [`VertexLayout`] with its offsets looked up.
#[derive(Clone, Copy, Debug)]
pub(super) struct Offsets {
    pub stride: usize,
    pub position: usize,
    pub normal: Option<Field>,
    pub tangent: Option<Field>,
    /// There is a normal in f32, straight after the position.
    has_pairs: bool,
    has_packed_tangent: bool,
    pub previous: Option<usize>,
}

impl Offsets {
    pub fn new(layout: &VertexLayout) -> Self {
        let offset = |attribute| layout.offset(attribute).map(|offset| offset as usize);
        let position = offset(Attribute::Position).unwrap_or_default();
        let [normal, tangent] = [Attribute::Normal, Attribute::Tangent].map(|name| layout.field(name));
        Self {
            stride: layout.stride() as usize,
            position,
            normal,
            tangent,
            has_pairs: normal
                .is_some_and(|normal| !normal.format.is_packed() && normal.offset as usize == position + 12),
            has_packed_tangent: tangent.is_some_and(|tangent| tangent.format.is_packed()),
            previous: offset(Attribute::PreviousPosition),
        }
    }
}

/// The bytes of one bundle's vertices.
pub(super) struct Output<'a> {
    pub bytes: &'a mut [u8],
    pub offsets: Offsets,
    pub unit_length: UnitLength,
}

impl Output<'_> {
    /// Whether a vertex is a position, a normal and nothing else.
    #[inline(always)]
    pub fn is_plain(&self) -> bool {
        self.offsets.stride == PLAIN_STRIDE && self.offsets.has_pairs
    }

    /// Whether a normal follows the position, and neither it nor a tangent is packed.
    #[inline(always)]
    pub fn is_paired(&self) -> bool {
        self.offsets.has_pairs && !self.offsets.has_packed_tangent
    }

    #[inline(always)]
    pub fn pairs(&mut self) -> Pairs<'_> {
        let Offsets { stride, position, tangent, .. } = self.offsets;
        let tangent = tangent.map_or(0, |tangent| tangent.offset as u16);
        Pairs { bytes: self.bytes, stride: stride as u16, position: position as u16, tangent }
    }

    #[inline(always)]
    pub fn has_normal(&self) -> bool {
        self.offsets.normal.is_some()
    }

    /// Some of the vertices, if they are plain.
    #[inline(always)]
    pub fn plain_vertices(&mut self, vertices: &Range<usize>) -> &mut [u8] {
        &mut self.bytes[PLAIN_STRIDE * vertices.start..PLAIN_STRIDE * vertices.end]
    }

    #[inline(always)]
    pub fn write_with_normals<S: Simd>(
        &mut self,
        vertices: &[u16; LANES],
        position: Vec3x8<S>,
        normal: Vec3x8<S>,
    ) {
        match self.offsets.normal {
            Some(field) if !self.offsets.has_pairs => {
                self.write_positions(vertices, position);
                self.write_vectors::<S, 12>(vertices, field, normal.extend(f32x8::splat(normal.x.simd, 1.0)));
            }
            _ => self.pairs().write(vertices, position, normal),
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
        if let Some(field) = self.offsets.tangent {
            self.write_vectors::<S, 16>(vertices, field, tangent.extend(handedness));
        }
    }

    /// Writes normals or tangents, which take `BYTES` unless they are packed.
    #[inline(always)]
    fn write_vectors<S: Simd, const BYTES: usize>(
        &mut self,
        vertices: &[u16; LANES],
        field: Field,
        columns: [f32x8<S>; 4],
    ) {
        if field.format.is_packed() {
            self.write_packed(vertices, field, &columns.map(|column| column.to_array()));
        } else {
            self.scatter::<S, BYTES>(vertices, field.offset as usize, columns);
        }
    }

    #[inline(never)]
    fn write_packed(&mut self, vertices: &[u16; LANES], field: Field, columns: &[[f32; LANES]; 4]) {
        for (lane, &vertex) in vertices.iter().enumerate() {
            let bytes = &mut self.bytes[usize::from(vertex) * self.offsets.stride..];
            field.store(columns.map(|column| column[lane]), bytes);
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
}

/// The bytes of one bundle, where each normal follows its position.
pub(super) struct Pairs<'a> {
    bytes: &'a mut [u8],
    /// In bytes. Narrow numbers show the compiler that offsets cannot overflow.
    stride: u16,
    position: u16,
    tangent: u16,
}

impl Pairs<'_> {
    /// Writes each position and its normal, in two stores.
    #[inline(always)]
    pub fn write<S: Simd>(&mut self, vertices: &[u16; LANES], position: Vec3x8<S>, normal: Vec3x8<S>) {
        let heads = to_rows([position.x, position.y, position.z, normal.x]);
        let tails = to_rows([position.z, normal.x, normal.y, normal.z]);
        let bytes = &mut self.bytes[usize::from(self.position)..];
        let last = bytes.len().checked_sub(PLAIN_STRIDE).expect("a bundle has a vertex");
        for (lane, &vertex) in vertices.iter().enumerate() {
            let start = usize::from(vertex) * usize::from(self.stride);
            // One check, which lets the compiler drop those of both stores.
            assert!(start <= last);
            bytes[start..start + 16].copy_from_slice(bytes_of(&heads[lane].to_array()));
            bytes[start + 8..start + PLAIN_STRIDE].copy_from_slice(bytes_of(&tails[lane].to_array()));
        }
    }

    /// Writes each tangent and its handedness.
    #[inline(always)]
    pub fn write_tangents<S: Simd>(&mut self, vertices: &[u16; LANES], columns: [f32x8<S>; 4]) {
        let bytes = &mut self.bytes[usize::from(self.tangent)..];
        for (&vertex, row) in vertices.iter().zip(to_rows(columns)) {
            let start = usize::from(vertex) * usize::from(self.stride);
            bytes[start..start + 16].copy_from_slice(bytes_of(&row.to_array()));
        }
    }
}

/// Writes eight plain vertices, from lanes in the order of `LANE_VERTICES`.
#[inline(always)]
pub(super) fn write_plain<S: Simd>(bytes: &mut [u8], position: Vec3x8<S>, normal: Vec3x8<S>) {
    let ([a, d], [b, e], [c, f]) =
        (pairs(position.x, position.y), pairs(position.z, normal.x), pairs(normal.y, normal.z));
    let halves = [zip_three(normal.x.simd, [a, b, c]), zip_three(normal.x.simd, [d, e, f])];
    for (bytes, store) in bytes.chunks_exact_mut(32).zip(halves.as_flattened()) {
        bytes.copy_from_slice(bytes_of(store));
    }
}

/// Each lane of `a` with that of `b` as one value: lanes 0, 1, 4 and 5, then 2, 3, 6 and 7.
#[inline(always)]
fn pairs<S: Simd>(a: f32x8<S>, b: f32x8<S>) -> [[f64; 4]; 2] {
    let (low, high) = zip_halves(a, b);
    [low.bitcast::<f64x4<S>>().to_array(), high.bitcast::<f64x4<S>>().to_array()]
}
