//! Storing lanes of bent vertices in the caller's bytes.

use bytemuck::bytes_of;
use fearless_simd::{f32x8, prelude::*};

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

/// The bytes of one chunk's vertices.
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

    /// Writes eight plain vertices from `first` on.
    #[inline(always)]
    pub fn write_consecutive<S: Simd>(&mut self, first: usize, position: Vec3x8<S>, normal: Vec3x8<S>) {
        write_pairs(
            &mut self.bytes[24 * first..][..24 * LANES],
            position,
            normal,
            [0, 24, 48, 72, 96, 120, 144, 168],
        );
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
            _ => {
                let starts =
                    vertices.map(|vertex| usize::from(vertex) * self.offsets.stride + self.offsets.position);
                write_pairs(self.bytes, position, normal, starts);
            }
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
}

/// Writes a position and the normal after it at each start, in two stores.
#[inline(always)]
fn write_pairs<S: Simd>(bytes: &mut [u8], position: Vec3x8<S>, normal: Vec3x8<S>, starts: [usize; LANES]) {
    let heads = to_rows([position.x, position.y, position.z, normal.x]);
    let (low, high) = zip_halves(normal.y, normal.z);
    let [low, high]: [[f64; 4]; 2] = bytemuck::cast([low.to_array(), high.to_array()]);
    let tails = [low[0], low[1], high[0], high[1], low[2], low[3], high[2], high[3]];
    for lane in 0..LANES {
        let vertex = &mut bytes[starts[lane]..starts[lane] + 24];
        vertex[..16].copy_from_slice(bytes_of(&heads[lane].to_array()));
        vertex[16..].copy_from_slice(bytes_of(&tails[lane]));
    }
}
