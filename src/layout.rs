//! Where each attribute of a bent vertex is written.

use crate::error::{Error, Result};
use crate::mesh::Mesh;

/// The most bytes from one vertex to the next, as in WebGPU.
const MAX_STRIDE: u32 = 2048;
/// How many UV sets a layout can hold.
pub(crate) const UV_SETS: u8 = 4;

/// One attribute of a bent vertex. All are made of `f32`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Attribute {
    /// Three numbers, relative to the bend's origin.
    Position,
    /// Three numbers of unit length.
    Normal,
    /// Three numbers of unit length, and the handedness. Made up if the mesh has no tangents.
    Tangent,
    /// The position at the previous update, for motion vectors. It equals `Position` when the bend
    /// is new, has been still for an update, or has changed its mesh, origin or number of copies.
    PreviousPosition,
    /// Two numbers from the mesh's UV set 0, 1, 2 or 3; zero if it lacks the set.
    Uv(u8),
    /// The mesh's RGBA colour; white if it has none.
    Color,
}

impl Attribute {
    /// How many `f32` it has.
    pub(crate) fn components(self) -> u32 {
        match self {
            Self::Uv(_) => 2,
            Self::Position | Self::Normal | Self::PreviousPosition => 3,
            Self::Tangent | Self::Color => 4,
        }
    }

    /// Writes as much of `value` as the attribute has at the start of `bytes`.
    pub(crate) fn store(self, value: &[f32; 4], bytes: &mut [u8]) {
        let value: &[u8] = bytemuck::cast_slice(&value[..self.components() as usize]);
        bytes[..value.len()].copy_from_slice(value);
    }

    /// The value of an attribute that bending does not change, padded to four numbers.
    pub(crate) fn carried_value(self, mesh: &Mesh, vertex: usize) -> [f32; 4] {
        let data = mesh.data();
        match self {
            Self::Uv(set) => {
                let uv = data.uv_sets.get(usize::from(set)).and_then(|uvs| uvs.get(vertex));
                uv.map_or([0.0; 4], |&[u, v]| [u, v, 0.0, 0.0])
            }
            _ => data.colors.get(vertex).copied().unwrap_or([1.0; 4]),
        }
    }
}

/// The attributes of an output vertex, and their byte offsets. Bytes that no attribute covers are
/// never touched, and an attribute that is left out costs nothing.
///
/// The default is a position and a normal, in 24 bytes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct VertexLayout {
    stride: u32,
    attributes: Vec<(Attribute, u32)>,
}

impl Default for VertexLayout {
    fn default() -> Self {
        Self { stride: 24, attributes: vec![(Attribute::Position, 0), (Attribute::Normal, 12)] }
    }
}

impl VertexLayout {
    /// The attributes one after another, with no gaps.
    pub fn packed(attributes: &[Attribute]) -> Result<Self> {
        let mut stride = 0;
        let place = |&attribute: &Attribute| {
            let offset = stride;
            stride += 4 * attribute.components();
            (attribute, offset)
        };
        let attributes: Vec<_> = attributes.iter().map(place).collect();
        Self::new(stride, &attributes)
    }

    /// Attributes at the given byte offsets, in vertices `stride` bytes apart. Both must be
    /// multiples of four, and `Position` must be among the attributes.
    pub fn new(stride: u32, attributes: &[(Attribute, u32)]) -> Result<Self> {
        let invalid = |problem: String| Err(Error::InvalidLayout { problem });
        if !attributes.iter().any(|&(attribute, _)| attribute == Attribute::Position) {
            return invalid("it has no Position; add one".into());
        }
        if !stride.is_multiple_of(4) || stride > MAX_STRIDE {
            return invalid(format!("the stride is {stride}; use a multiple of 4 up to {MAX_STRIDE}"));
        }
        let end = |attribute: Attribute, offset: u32| offset.saturating_add(4 * attribute.components());
        for (i, &(attribute, offset)) in attributes.iter().enumerate() {
            if matches!(attribute, Attribute::Uv(set) if set >= UV_SETS) {
                return invalid(format!("it has {attribute:?}; use UV sets below {UV_SETS}"));
            }
            if !offset.is_multiple_of(4) || end(attribute, offset) > stride {
                return invalid(format!(
                    "{attribute:?} is at byte {offset}; use a multiple of 4 that leaves it within the stride of {stride}"
                ));
            }
            for &(other, other_offset) in &attributes[..i] {
                if other == attribute {
                    return invalid(format!("it has {attribute:?} twice; remove one"));
                }
                if offset < end(other, other_offset) && other_offset < end(attribute, offset) {
                    return invalid(format!("{attribute:?} overlaps {other:?}; move one"));
                }
            }
        }
        Ok(Self { stride, attributes: attributes.to_vec() })
    }

    /// Bytes from one vertex to the next.
    pub fn stride(&self) -> u32 {
        self.stride
    }

    /// The attributes and their byte offsets, in the order given.
    pub fn attributes(&self) -> &[(Attribute, u32)] {
        &self.attributes
    }

    /// The byte offset of an attribute, if the layout has it.
    pub fn offset(&self, attribute: Attribute) -> Option<u32> {
        self.attributes.iter().find(|entry| entry.0 == attribute).map(|entry| entry.1)
    }

    /// The UV sets, then the colour, as far as the layout has them.
    pub(crate) fn carried(&self) -> impl Iterator<Item = (Attribute, u32)> + '_ {
        let all = (0..UV_SETS).map(Attribute::Uv).chain([Attribute::Color]);
        all.filter_map(|attribute| Some((attribute, self.offset(attribute)?)))
    }

    pub(crate) fn has_motion(&self) -> bool {
        self.offset(Attribute::PreviousPosition).is_some()
    }
}
