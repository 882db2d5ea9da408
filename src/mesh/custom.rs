//! Vertex data of the caller's own.

/// A value for each vertex, which bending copies unchanged to an [`Attribute::Custom`](crate::Attribute::Custom).
/// Pad a shorter one to four numbers: a layout writes only as many as its format has.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum CustomAttribute {
    /// Numbers that slicing interpolates, such as weights for wind.
    Floats(Vec<[f32; 4]>),
    /// Bits, such as an ID or packed joint indices. A vertex made by slicing takes those of the nearer end
    /// of its edge.
    Integers(Vec<[u32; 4]>),
}

impl CustomAttribute {
    #[inline]
    pub(crate) fn words(&self) -> &[[u32; 4]] {
        match self {
            Self::Floats(values) => bytemuck::cast_slice(values),
            Self::Integers(values) => values,
        }
    }

    /// An attribute of the same kind with other values.
    pub(crate) fn with_words(&self, words: Vec<[u32; 4]>) -> Self {
        match self {
            Self::Floats(_) => Self::Floats(words.into_iter().map(bytemuck::cast).collect()),
            Self::Integers(_) => Self::Integers(words),
        }
    }

    pub(super) fn extend(&mut self, words: &[[u32; 4]]) {
        match self {
            Self::Floats(values) => values.extend_from_slice(bytemuck::cast_slice(words)),
            Self::Integers(values) => values.extend_from_slice(words),
        }
    }
}
