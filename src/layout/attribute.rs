//! The attributes of a bent vertex.

use super::format::VertexFormat;
use crate::mesh::Mesh;

/// How many UV sets and custom attributes a layout can hold.
pub(super) const UV_SETS: u8 = 4;
pub(super) const CUSTOM_SETS: u8 = 4;

/// One attribute of a bent vertex. All are made of `f32`, unless the layout gives another [`VertexFormat`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Attribute {
    /// Three numbers in scene units, relative to the bend's origin.
    Position,
    /// Three numbers of unit length.
    Normal,
    /// Three numbers of unit length, and the handedness. Made up if the mesh has no tangents.
    Tangent,
    /// The position at the previous update, for motion vectors. It equals `Position` when the bend is new,
    /// has been still for an update, has changed its mesh or number of copies, or has had its motion
    /// [reset](crate::BendSet::reset_motion).
    PreviousPosition,
    /// Two numbers from the mesh's UV set 0, 1, 2 or 3; zero if it lacks the set.
    Uv(u8),
    /// The mesh's RGBA colour; white if it has none.
    Color,
    /// One number: the distance along the spline in scene units, for effects of growth and flow.
    Distance,
    /// The bits of the mesh's [custom attribute](crate::MeshData::custom) 0, 1, 2 or 3; zero if it lacks
    /// that. It has four numbers, or as many as its format.
    Custom(u8),
}

impl Attribute {
    /// Those that bending does not change, in the order of the shader's `CARRIED` constants.
    pub(crate) fn carried() -> impl Iterator<Item = Self> {
        (0..UV_SETS).map(Self::Uv).chain([Self::Color]).chain((0..CUSTOM_SETS).map(Self::Custom))
    }

    /// The formats that it can take. The first is its default.
    pub(super) fn formats(self) -> &'static [VertexFormat] {
        use VertexFormat::*;
        match self {
            Self::Position | Self::PreviousPosition => &[Float32x3],
            Self::Normal => &[Float32x3, Snorm16x4, Snorm8x4, Unorm10_10_10_2],
            Self::Tangent => &[Float32x4, Snorm16x4, Snorm8x4, Unorm10_10_10_2],
            Self::Uv(_) => &[Float32x2, Float16x2, Unorm16x2],
            Self::Color => &[Float32x4, Unorm8x4],
            Self::Distance => &[Float32],
            Self::Custom(_) => {
                &[Float32x4, Float32x3, Float32x2, Float32, Uint32x4, Uint32x3, Uint32x2, Uint32]
            }
        }
    }

    /// The value of an attribute that bending does not change, padded to four numbers. Those of a custom
    /// one only stand for their bits.
    #[inline]
    pub(crate) fn carried_value(self, mesh: &Mesh, vertex: usize) -> [f32; 4] {
        let data = mesh.data();
        match self {
            Self::Uv(set) => {
                let uv = data.uv_sets.get(usize::from(set)).and_then(|uvs| uvs.get(vertex));
                uv.map_or([0.0; 4], |&[u, v]| [u, v, 0.0, 0.0])
            }
            Self::Custom(set) => {
                let words = data.custom.get(usize::from(set)).and_then(|custom| custom.words().get(vertex));
                words.map_or([0.0; 4], |words| words.map(f32::from_bits))
            }
            _ => data.colors.get(vertex).copied().unwrap_or([1.0; 4]),
        }
    }
}
