//! Where each attribute of a bent vertex is written.

use bytemuck::{bytes_of, bytes_of_mut};

use super::attribute::{Attribute, CUSTOM_SETS, UV_SETS};
use super::format::VertexFormat;
use crate::error::{Error, Result};

/// The most bytes from one vertex to the next, as in WebGPU.
const MAX_STRIDE: u32 = 2048;

/// An attribute, as a layout has it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Field {
    pub attribute: Attribute,
    pub format: VertexFormat,
    /// In bytes.
    pub offset: u32,
}

impl Field {
    fn end(&self) -> u32 {
        self.offset.saturating_add(self.format.size())
    }

    /// Writes as much of `value` as the format has into the bytes of a vertex.
    #[inline]
    pub fn store(&self, value: [f32; 4], vertex: &mut [u8]) {
        let bytes = &mut vertex[self.offset as usize..self.end() as usize];
        bytes.copy_from_slice(&bytes_of(&self.format.encode(value))[..bytes.len()]);
    }

    /// The value in the bytes of a vertex, padded with zeros.
    pub fn load(&self, vertex: &[u8]) -> [f32; 4] {
        let (bytes, mut words) = (&vertex[self.offset as usize..self.end() as usize], [0; 4]);
        bytes_of_mut(&mut words)[..bytes.len()].copy_from_slice(bytes);
        self.format.decode(words)
    }

    /// Checks it by itself, and against the fields that were given before it.
    fn validate(&self, stride: u32, earlier: impl Iterator<Item = Self>) -> Result<(), String> {
        let Self { attribute, format, offset } = *self;
        match attribute {
            Attribute::Uv(UV_SETS..) => {
                return Err(format!("it has {attribute:?}; use UV sets below {UV_SETS}"));
            }
            Attribute::Custom(CUSTOM_SETS..) => {
                return Err(format!("it has {attribute:?}; use custom attributes below {CUSTOM_SETS}"));
            }
            _ => {}
        }
        if !attribute.formats().contains(&format) {
            return Err(format!("{attribute:?} cannot be {format:?}; use one of {:?}", attribute.formats()));
        }
        if !offset.is_multiple_of(4) || self.end() > stride {
            return Err(format!(
                "{attribute:?} is at byte {offset}; use a multiple of 4 that leaves it within the stride of {stride}"
            ));
        }
        for other in earlier {
            if other.attribute == attribute {
                return Err(format!("it has {attribute:?} twice; remove one"));
            }
            if offset < other.end() && other.offset < self.end() {
                return Err(format!("{attribute:?} overlaps {:?}; move one", other.attribute));
            }
        }
        Ok(())
    }
}

/// The attributes of an output vertex, with their formats and byte offsets. Bytes that no attribute covers
/// are never touched, and an attribute that is left out costs nothing.
///
/// The default is a position and a normal, in 24 bytes.
///
/// ```
/// use splinebend::{Attribute, VertexLayout};
///
/// let layout = VertexLayout::packed(&[Attribute::Position, Attribute::Normal, Attribute::Uv(0)])?;
/// assert_eq!(layout.stride(), 32);
/// assert_eq!(layout.offset(Attribute::Uv(0)), Some(24));
/// # Ok::<(), splinebend::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct VertexLayout {
    stride: u32,
    attributes: Vec<(Attribute, u32)>,
    /// One for each attribute.
    formats: Vec<VertexFormat>,
}

impl Default for VertexLayout {
    fn default() -> Self {
        Self {
            stride: 24,
            attributes: vec![(Attribute::Position, 0), (Attribute::Normal, 12)],
            formats: vec![VertexFormat::Float32x3; 2],
        }
    }
}

impl VertexLayout {
    /// Returns a layout of these attributes one after another, in `f32` and with no gaps.
    ///
    /// # Errors
    ///
    /// [`Error::InvalidLayout`] if there is no `Position`, an attribute comes twice, or a UV set or custom
    /// attribute is numbered above 3.
    pub fn packed(attributes: &[Attribute]) -> Result<Self> {
        let with_format = |&attribute: &Attribute| (attribute, attribute.formats()[0]);
        Self::packed_with_formats(&Vec::from_iter(attributes.iter().map(with_format)))
    }

    /// Returns a layout of these attributes one after another with no gaps, each in the format given.
    ///
    /// # Errors
    ///
    /// [`Error::InvalidLayout`] if an attribute cannot take its [format](VertexFormat), or as for
    /// [`packed`](Self::packed).
    ///
    /// # Examples
    ///
    /// ```
    /// use splinebend::{Attribute::*, VertexFormat::*, VertexLayout};
    ///
    /// let attributes = [(Position, Float32x3), (Normal, Unorm10_10_10_2), (Tangent, Snorm8x4), (Uv(0), Float16x2)];
    /// assert_eq!(VertexLayout::packed_with_formats(&attributes)?.stride(), 24);
    /// # Ok::<(), splinebend::Error>(())
    /// ```
    pub fn packed_with_formats(attributes: &[(Attribute, VertexFormat)]) -> Result<Self> {
        let mut stride = 0;
        let place = |&(attribute, format): &(Attribute, VertexFormat)| {
            let offset = stride;
            stride += format.size();
            (attribute, format, offset)
        };
        let attributes: Vec<_> = attributes.iter().map(place).collect();
        Self::with_formats(stride, &attributes)
    }

    /// Returns a layout of attributes in `f32` at the given byte offsets, in vertices `stride` bytes apart.
    ///
    /// # Errors
    ///
    /// [`Error::InvalidLayout`] unless all of these hold:
    ///
    /// - The stride and the offsets are multiples of 4, and the stride is at most 2,048.
    /// - Each attribute lies within the stride, comes only once, and overlaps no other.
    /// - `Position` is among the attributes, and no UV set or custom attribute is numbered above 3.
    pub fn new(stride: u32, attributes: &[(Attribute, u32)]) -> Result<Self> {
        let with_format =
            |&(attribute, offset): &(Attribute, u32)| (attribute, attribute.formats()[0], offset);
        Self::with_formats(stride, &Vec::from_iter(attributes.iter().map(with_format)))
    }

    /// Returns a layout of attributes in the given formats and at the given byte offsets, in vertices `stride`
    /// bytes apart.
    ///
    /// # Errors
    ///
    /// [`Error::InvalidLayout`] if an attribute cannot take its [format](VertexFormat), or as for
    /// [`new`](Self::new).
    pub fn with_formats(stride: u32, attributes: &[(Attribute, VertexFormat, u32)]) -> Result<Self> {
        let (attributes, formats) =
            attributes.iter().map(|&(attribute, format, offset)| ((attribute, offset), format)).unzip();
        let layout = Self { stride, attributes, formats };
        layout.validate().map_err(|problem| Error::InvalidLayout { problem })?;
        Ok(layout)
    }

    fn validate(&self) -> Result<(), String> {
        if self.field(Attribute::Position).is_none() {
            return Err("it has no Position; add one".into());
        }
        if !self.stride.is_multiple_of(4) || self.stride > MAX_STRIDE {
            return Err(format!("the stride is {}; use a multiple of 4 up to {MAX_STRIDE}", self.stride));
        }
        self.fields()
            .enumerate()
            .try_for_each(|(i, field)| field.validate(self.stride, self.fields().take(i)))
    }

    /// Returns the number of bytes from one vertex to the next.
    pub fn stride(&self) -> u32 {
        self.stride
    }

    /// The attributes and their byte offsets, in the order given.
    pub fn attributes(&self) -> &[(Attribute, u32)] {
        &self.attributes
    }

    /// The byte offset of an attribute, if the layout has it.
    #[inline]
    pub fn offset(&self, attribute: Attribute) -> Option<u32> {
        self.attributes.iter().find(|(listed, _)| *listed == attribute).map(|&(_, offset)| offset)
    }

    /// The format of an attribute, if the layout has it.
    pub fn format(&self, attribute: Attribute) -> Option<VertexFormat> {
        self.field(attribute).map(|field| field.format)
    }

    /// In the order given.
    pub(crate) fn fields(&self) -> impl Iterator<Item = Field> + '_ {
        let both = self.attributes.iter().zip(&self.formats);
        both.map(|(&(attribute, offset), &format)| Field { attribute, format, offset })
    }

    pub(crate) fn field(&self, attribute: Attribute) -> Option<Field> {
        self.fields().find(|field| field.attribute == attribute)
    }

    /// Those of [`Attribute::carried`] that the layout has, in that order.
    pub(crate) fn carried(&self) -> impl Iterator<Item = Field> + '_ {
        Attribute::carried().filter_map(|attribute| self.field(attribute))
    }

    pub(crate) fn has_motion(&self) -> bool {
        self.field(Attribute::PreviousPosition).is_some()
    }
}
