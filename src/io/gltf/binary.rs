//! The binary chunk of a `.glb` that is being written, and the JSON that describes it.

use std::io::{self, Write};

use serde::{Serialize, Serializer};
use serde_with::skip_serializing_none;

use super::json::{FLOAT, UNSIGNED_INT, UNSIGNED_SHORT};
use crate::io::export::Surface;
use crate::io::model::{MAX_UV_SETS, Part};

const ARRAY_BUFFER: u32 = 34962;
const ELEMENT_ARRAY_BUFFER: u32 = 34963;
const UV_SETS: [&str; MAX_UV_SETS] = [
    "TEXCOORD_0",
    "TEXCOORD_1",
    "TEXCOORD_2",
    "TEXCOORD_3",
    "TEXCOORD_4",
    "TEXCOORD_5",
    "TEXCOORD_6",
    "TEXCOORD_7",
];

/// Writes the bytes of one buffer view. They are made as they are written, never all held at once.
type Fill<'a> = Box<dyn Fn(&mut dyn Write) -> io::Result<()> + 'a>;

#[derive(Default)]
pub(super) struct Binary<'a> {
    pub accessors: Vec<Accessor>,
    pub views: Vec<View>,
    pub length: u64,
    /// For each view, with the bytes of padding after it.
    fills: Vec<(Fill<'a>, usize)>,
}

#[skip_serializing_none]
#[derive(Serialize)]
pub(super) struct Primitive<'a> {
    #[serde(serialize_with = "as_map")]
    attributes: Vec<(&'static str, usize)>,
    indices: usize,
    material: Option<usize>,
    extras: Option<Extras<'a>>,
}

#[derive(Serialize)]
struct Extras<'a> {
    name: &'a str,
}

#[skip_serializing_none]
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Accessor {
    buffer_view: usize,
    component_type: u32,
    r#type: &'static str,
    count: u64,
    /// In full, since a reader may compare them with the positions as doubles.
    min: Option<Box<[f64; 3]>>,
    max: Option<Box<[f64; 3]>>,
}

#[skip_serializing_none]
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct View {
    buffer: u32,
    byte_offset: u64,
    byte_length: u64,
    target: Option<u32>,
}

/// The least that a mesh of these parts takes, with so many vertices and triangles in all.
pub(in crate::io) fn geometry_bytes(parts: &[Part], vertices: u64, triangles: u64) -> u64 {
    let floats = |part: &Part| {
        6 + 4 * u64::from(part.has_tangents) + 4 * u64::from(part.has_colors) + 2 * part.uv_sets as u64
    };
    let index_size = if vertices > u16::MAX.into() && parts.len() == 1 { 4 } else { 2 };
    4 * vertices * parts.iter().map(floats).min().unwrap_or(0) + 3 * triangles * index_size
}

fn as_map<S: Serializer>(pairs: &[(&str, usize)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(pairs.iter().copied())
}

impl<'a> Binary<'a> {
    pub fn add_primitive(&mut self, surface: &'a Surface<'a>, material: Option<usize>) -> Primitive<'a> {
        let (label, count) = (surface.label, surface.vertex_count());
        let positions = self.add_floats(count, || surface.positions());
        let [min, max] = surface.bounds().map(|corner| Some(Box::new(corner.as_dvec3().to_array())));
        (self.accessors[positions].min, self.accessors[positions].max) = (min, max);
        let normals = self.add_floats(count, || surface.values(|copies| copies.normals));
        let mut attributes = vec![("POSITION", positions), ("NORMAL", normals)];
        if label.has_tangents {
            let tangents =
                || surface.values(|copies| copies.tangents).map(|[x, y, z, w]| [x, y, z, w.signum()]);
            attributes.push(("TANGENT", self.add_floats(count, tangents)));
        }
        for (set, name) in UV_SETS.into_iter().enumerate().take(label.uv_sets) {
            attributes.push((name, self.add_floats(count, move || surface.uvs(set))));
        }
        if label.has_colors {
            attributes.push(("COLOR_0", self.add_floats(count, || surface.colors())));
        }
        Primitive {
            attributes,
            indices: self.add_indices(surface),
            material,
            extras: label.name.as_deref().map(|name| Extras { name }),
        }
    }

    fn add_indices(&mut self, surface: &'a Surface<'a>) -> usize {
        let triangles = || surface.triangles(false);
        // The greatest value of each size is reserved.
        let (size, component, fill): (u64, u32, Fill) = if surface.vertex_count() <= u16::MAX.into() {
            let short = |index: u32| (index as u16).to_le_bytes();
            (
                2,
                UNSIGNED_SHORT,
                Box::new(move |out| write_values(out, triangles().map(|corners| corners.map(short)))),
            )
        } else {
            (
                4,
                UNSIGNED_INT,
                Box::new(move |out| {
                    write_values(out, triangles().map(|corners| corners.map(u32::to_le_bytes)))
                }),
            )
        };
        let view = self.add_view(surface.index_count() * size, Some(ELEMENT_ARRAY_BUFFER), fill);
        self.add_accessor(view, component, 1, surface.index_count())
    }

    fn add_floats<const N: usize, I>(&mut self, count: u64, values: impl Fn() -> I + 'a) -> usize
    where
        I: Iterator<Item = [f32; N]>,
    {
        let fill =
            move |out: &mut dyn Write| write_values(out, values().map(|value| value.map(f32::to_le_bytes)));
        let view = self.add_view(count * 4 * N as u64, Some(ARRAY_BUFFER), Box::new(fill));
        self.add_accessor(view, FLOAT, N, count)
    }

    fn add_accessor(
        &mut self,
        buffer_view: usize,
        component_type: u32,
        components: usize,
        count: u64,
    ) -> usize {
        let r#type = ["SCALAR", "VEC2", "VEC3", "VEC4"][components - 1];
        self.accessors.push(Accessor { buffer_view, component_type, r#type, count, min: None, max: None });
        self.accessors.len() - 1
    }

    pub fn add_view(&mut self, length: u64, target: Option<u32>, fill: Fill<'a>) -> usize {
        self.views.push(View { buffer: 0, byte_offset: self.length, byte_length: length, target });
        self.fills.push((fill, (length.next_multiple_of(4) - length) as usize));
        self.length += length.next_multiple_of(4);
        self.views.len() - 1
    }

    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        self.fills
            .iter()
            .try_for_each(|(fill, padding)| fill(out).and_then(|()| out.write_all(&[0; 3][..*padding])))
    }
}

/// Writes in blocks, since a call through `dyn Write` for each value would cost more than bending it.
fn write_values<T: bytemuck::Pod>(
    out: &mut dyn Write,
    mut values: impl Iterator<Item = T>,
) -> io::Result<()> {
    const BLOCK: usize = 4096;
    let mut block = Vec::with_capacity(BLOCK);
    values.try_for_each(|value| {
        block.push(value);
        if block.len() == BLOCK {
            out.write_all(bytemuck::cast_slice(&block))?;
            block.clear();
        }
        io::Result::Ok(())
    })?;
    out.write_all(bytemuck::cast_slice(&block))
}
