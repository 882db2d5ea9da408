//! Accessors: typed arrays that may be interleaved, quantized or sparse.

use std::collections::HashMap;

use super::container::Document;
use super::json::{self, BYTE, FLOAT, SHORT, UNSIGNED_BYTE, UNSIGNED_INT, UNSIGNED_SHORT, item};
use crate::io::{Error, Result};

/// An accessor whose every element has been checked to lie within its buffer.
pub(super) struct Accessor<'a> {
    pub count: usize,
    /// Components in an element.
    pub width: usize,
    component: Component,
    normalized: bool,
    /// `None` is all zeros.
    dense: Option<Strided<'a>>,
    sparse: HashMap<usize, &'a [u8]>,
}

impl<'a> Accessor<'a> {
    /// Opens an accessor whose elements have one of `widths` components.
    pub fn open(document: &'a Document, index: usize, widths: &[usize]) -> Result<Self> {
        let accessor = item(&document.root.accessors, index, "accessor")?;
        Self::check(document, accessor, widths).map_err(|error| error.in_item(format!("accessor {index}")))
    }

    /// An accessor whose values have been decompressed, and so are in no buffer.
    pub fn over(values: &'a [f32], accessor: &json::Accessor, widths: &[usize]) -> Result<Self> {
        let (width, size) = (width_of(accessor, widths)?, size_of::<f32>());
        let read = |b: &[u8]| f32::from_ne_bytes([b[0], b[1], b[2], b[3]]).into();
        Ok(Self {
            count: values.len() / width,
            width,
            component: Component { size, read, ..Component::new(accessor.component_type)? },
            normalized: accessor.normalized,
            dense: Some(Strided { bytes: bytemuck::cast_slice(values), stride: width * size }),
            sparse: HashMap::new(),
        })
    }

    fn check(document: &'a Document, accessor: &json::Accessor, widths: &[usize]) -> Result<Self> {
        let json::Accessor { count, normalized, .. } = *accessor;
        let width = width_of(accessor, widths)?;
        let component = Component::new(accessor.component_type)?;
        let size = width * component.size;
        let dense =
            accessor.buffer_view.map(|view| Strided::new(document, view, accessor.byte_offset, size, count));
        let mut sparse = HashMap::new();
        if let Some(json::Sparse { count, indices, values }) = &accessor.sparse {
            let index = Component::new(indices.component_type)?;
            let indices =
                Strided::new(document, indices.buffer_view, indices.byte_offset, index.size, *count)?;
            let values = Strided::new(document, values.buffer_view, values.byte_offset, size, *count)?;
            sparse.extend((0..*count).map(|i| ((index.read)(indices.get(i)) as usize, values.get(i))));
        }
        Ok(Self { count, width, component, normalized, dense: dense.transpose()?, sparse })
    }

    /// An element below `count`. Components that the accessor lacks are 1, as a colour's alpha is.
    pub fn get<const N: usize>(&self, index: usize) -> [f64; N] {
        let bytes = self.sparse.get(&index).copied().or_else(|| Some(self.dense.as_ref()?.get(index)));
        let Component { size, read, full_scale } = self.component;
        std::array::from_fn(|i| match bytes {
            _ if i >= self.width => 1.0,
            None => 0.0,
            Some(bytes) => match full_scale.filter(|_| self.normalized) {
                Some(full_scale) => (read(&bytes[i * size..]) / full_scale).max(-1.0),
                None => read(&bytes[i * size..]),
            },
        })
    }
}

/// The number of components in an element, which must be one of `widths`.
fn width_of(accessor: &json::Accessor, widths: &[usize]) -> Result<usize> {
    let shapes = [("SCALAR", 1), ("VEC2", 2), ("VEC3", 3), ("VEC4", 4), ("MAT4", 16)];
    let found = shapes.into_iter().find(|(name, width)| *name == accessor.shape && widths.contains(width));
    found
        .map(|(_, width)| width)
        .ok_or_else(|| Error::corrupt(format!("its type, {:?}, does not suit its use", accessor.shape)))
}

/// A kind of number.
#[derive(Clone, Copy)]
struct Component {
    size: usize,
    read: fn(&[u8]) -> f64,
    /// The value that stands for 1 when normalized.
    full_scale: Option<f64>,
}

impl Component {
    fn new(code: u32) -> Result<Self> {
        let component = |size, full_scale, read| Ok(Self { size, read, full_scale });
        match code {
            BYTE => component(1, Some(127.0), |b| (b[0] as i8).into()),
            UNSIGNED_BYTE => component(1, Some(255.0), |b| b[0].into()),
            SHORT => component(2, Some(32767.0), |b| i16::from_le_bytes([b[0], b[1]]).into()),
            UNSIGNED_SHORT => component(2, Some(65535.0), |b| u16::from_le_bytes([b[0], b[1]]).into()),
            UNSIGNED_INT => component(4, None, |b| u32::from_le_bytes([b[0], b[1], b[2], b[3]]).into()),
            FLOAT => component(4, None, |b| f32::from_le_bytes([b[0], b[1], b[2], b[3]]).into()),
            _ => Err(Error::corrupt(format!("{code} is no component type"))),
        }
    }
}

/// Elements at even steps in a buffer view.
struct Strided<'a> {
    bytes: &'a [u8],
    stride: usize,
}

impl<'a> Strided<'a> {
    fn new(document: &'a Document, view: usize, offset: usize, size: usize, count: usize) -> Result<Self> {
        let bytes = document.view(view)?.get(offset..).unwrap_or_default();
        let stride =
            document.root.buffer_views[view].byte_stride.filter(|&stride| stride > 0).unwrap_or(size);
        let needed = count.checked_sub(1).map_or(0, |last| last.saturating_mul(stride).saturating_add(size));
        if stride < size || needed > bytes.len() {
            return Err(Error::corrupt(format!("its {count} elements do not fit buffer view {view}")));
        }
        Ok(Self { bytes, stride })
    }

    fn get(&self, index: usize) -> &'a [u8] {
        &self.bytes[index * self.stride..]
    }
}
