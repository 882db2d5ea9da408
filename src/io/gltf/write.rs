//! Writing baked bends as one self-contained `.glb`.

use std::collections::{BTreeSet, HashMap};
use std::io::{self, Write};

use glam::Vec3;
use serde_json::{Map, Value, json};

use super::container::{BINARY_CHUNK, JSON_CHUNK, MAGIC};
use super::json::{FLOAT, UNSIGNED_INT, UNSIGNED_SHORT};
use super::materials::Tables;
use crate::Baked;
use crate::io::Result;
use crate::io::export::{BakedPart, Export, Object};
use crate::io::limits::GLB_BYTES;

const ARRAY_BUFFER: u32 = 34962;
const ELEMENT_ARRAY_BUFFER: u32 = 34963;

/// Writes the bytes of one buffer view. They are made as they are written, never all held at once.
type Fill<'a> = Box<dyn Fn(&mut dyn Write) -> io::Result<()> + 'a>;

/// A file that has been laid out and is known to fit the format.
pub(in crate::io) struct GlbWriter<'a> {
    json: Vec<u8>,
    binary: Binary<'a>,
}

impl<'a> GlbWriter<'a> {
    /// Refuses a file whose geometry alone is too large, without baking it.
    pub fn check_size(export: &Export) -> Result<()> {
        let mut bytes = 0_u64;
        for &Object { copies, parts, .. } in &export.objects {
            for part in parts {
                let floats =
                    6 + 4 * u64::from(part.label.has_tangents) + 4 * u64::from(part.label.has_colors);
                let vertex_bytes = 4 * (floats + 2 * part.label.uv_sets as u64);
                let vertices = copies * part.vertices.len() as u64;
                bytes += vertices * vertex_bytes + copies * part.indices.len() as u64 * index_size(vertices);
            }
        }
        GLB_BYTES.check(bytes)
    }

    /// `baked` has one result for each object.
    pub fn new(export: &Export<'a>, baked: &'a [Baked]) -> Result<Self> {
        let (mut binary, mut tables, mut materials) = (Binary::default(), Tables::default(), HashMap::new());
        let (mut nodes, mut meshes, mut copyrights) = (Vec::new(), Vec::new(), BTreeSet::new());
        for (object, baked) in export.objects.iter().zip(baked) {
            let name = object.name;
            let mut node = json!({ "name": name, "translation": baked.origin });
            let mut primitives = Vec::new();
            for bent in object.baked_parts(baked) {
                let mut primitive = binary.add_primitive(bent);
                if let Some(material) = bent.part.material {
                    primitive["material"] = match materials.get(&material) {
                        Some(&index) => index,
                        None => {
                            *materials.entry(material).or_insert(tables.add(&export.materials[material])?)
                        }
                    }
                    .into();
                }
                primitives.push(primitive);
            }
            if !primitives.is_empty() {
                node["mesh"] = meshes.len().into();
                meshes.push(json!({ "name": name, "primitives": primitives }));
                copyrights.extend(object.copyright);
            }
            nodes.push(node);
        }

        let mut images = Vec::new();
        for image in tables.images {
            let (name, mime_type) = (image.name.clone(), image.mime_type);
            let view = binary.add_view(
                image.bytes.len() as u64,
                None,
                Box::new(move |out| out.write_all(&image.bytes)),
            );
            images.push(without_empty(json!({ "name": name, "mimeType": mime_type, "bufferView": view })));
        }
        let root = without_empty(json!({
            "asset": without_empty(json!({
                "version": "2.0",
                "generator": concat!("splinebend ", env!("CARGO_PKG_VERSION")),
                "copyright": Vec::from_iter(copyrights).join("; "),
            })),
            "extensionsUsed": tables.extensions_used,
            "extensionsRequired": tables.extensions_required,
            "scene": 0,
            "scenes": [without_empty(json!({ "nodes": Vec::from_iter(0..nodes.len()) }))],
            "nodes": nodes,
            "meshes": meshes,
            "materials": tables.materials,
            "textures": tables.textures,
            "samplers": tables.samplers,
            "images": images,
            "accessors": std::mem::take(&mut binary.accessors),
            "bufferViews": std::mem::take(&mut binary.views),
            "buffers": Vec::from_iter((binary.length > 0).then(|| json!({ "byteLength": binary.length }))),
        }));
        let mut json = root.to_string().into_bytes();
        json.resize(json.len().next_multiple_of(4), b' ');
        let writer = Self { json, binary };
        GLB_BYTES.check(writer.length())?;
        Ok(writer)
    }

    fn length(&self) -> u64 {
        20 + self.json.len() as u64 + if self.binary.length > 0 { 8 + self.binary.length } else { 0 }
    }

    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let word = |value: u64| (value as u32).to_le_bytes();
        out.write_all(
            [*MAGIC, word(2), word(self.length()), word(self.json.len() as u64), *JSON_CHUNK].as_flattened(),
        )?;
        out.write_all(&self.json)?;
        if self.binary.length > 0 {
            out.write_all([word(self.binary.length), *BINARY_CHUNK].as_flattened())?;
        }
        for (fill, padding) in &self.binary.fills {
            fill(out)?;
            out.write_all(&[0; 3][..*padding])?;
        }
        Ok(())
    }
}

/// The binary chunk, and the JSON that describes it.
#[derive(Default)]
struct Binary<'a> {
    accessors: Vec<Value>,
    views: Vec<Value>,
    /// For each view, with the bytes of padding after it.
    fills: Vec<(Fill<'a>, usize)>,
    length: u64,
}

impl<'a> Binary<'a> {
    fn add_primitive(&mut self, bent: BakedPart<'a>) -> Value {
        let (label, count) = (&bent.part.label, bent.vertex_count());
        let (source, baked) = (bent.baked.mesh().data(), bent.baked);
        let mut attributes = Map::new();

        let positions = self.add_floats(count, move || bent.values(&baked.positions));
        let (min, max) = bent
            .values(&baked.positions)
            .map(Vec3::from)
            .fold((Vec3::INFINITY, Vec3::NEG_INFINITY), |(min, max), position| {
                (min.min(position), max.max(position))
            });
        self.accessors[positions]["min"] = json!(min.to_array());
        self.accessors[positions]["max"] = json!(max.to_array());
        attributes.insert("POSITION".into(), positions.into());
        attributes
            .insert("NORMAL".into(), self.add_floats(count, move || bent.values(&baked.normals)).into());
        if label.has_tangents {
            let tangents = move || bent.values(&baked.tangents).map(|[x, y, z, w]| [x, y, z, w.signum()]);
            attributes.insert("TANGENT".into(), self.add_floats(count, tangents).into());
        }
        for set in 0..label.uv_sets {
            attributes
                .insert(format!("TEXCOORD_{set}"), self.add_floats(count, move || bent.uvs(set)).into());
        }
        if label.has_colors {
            let colors =
                move || bent.values(&source.colors).map(|color| color.map(|value| value.clamp(0.0, 1.0)));
            attributes.insert("COLOR_0".into(), self.add_floats(count, colors).into());
        }

        let (size, corners) = (index_size(count), (bent.part.indices.len() * baked.copies) as u64);
        let fill: Fill = match size {
            2 => Box::new(move |out| {
                write_values(out, bent.indices().map(|index| (index as u16).to_le_bytes()))
            }),
            _ => Box::new(move |out| write_values(out, bent.indices().map(u32::to_le_bytes))),
        };
        let view = self.add_view(corners * size, Some(ELEMENT_ARRAY_BUFFER), fill);
        let indices =
            self.add_accessor(view, if size == 2 { UNSIGNED_SHORT } else { UNSIGNED_INT }, "SCALAR", corners);
        let extras = label.name.as_ref().map(|name| json!({ "name": name }));
        without_empty(json!({ "attributes": attributes, "indices": indices, "extras": extras }))
    }

    fn add_floats<const N: usize, I>(&mut self, count: u64, values: impl Fn() -> I + 'a) -> usize
    where
        I: Iterator<Item = [f32; N]>,
    {
        let fill =
            move |out: &mut dyn Write| write_values(out, values().map(|value| value.map(f32::to_le_bytes)));
        let view = self.add_view(count * 4 * N as u64, Some(ARRAY_BUFFER), Box::new(fill));
        self.add_accessor(view, FLOAT, &format!("VEC{N}"), count)
    }

    fn add_accessor(&mut self, view: usize, component: u32, shape: &str, count: u64) -> usize {
        self.accessors
            .push(json!({ "bufferView": view, "componentType": component, "type": shape, "count": count }));
        self.accessors.len() - 1
    }

    fn add_view(&mut self, length: u64, target: Option<u32>, fill: Fill<'a>) -> usize {
        let view = json!({ "buffer": 0, "byteOffset": self.length, "byteLength": length, "target": target });
        self.views.push(without_empty(view));
        self.fills.push((fill, (length.next_multiple_of(4) - length) as usize));
        self.length += length.next_multiple_of(4);
        self.views.len() - 1
    }
}

/// Bytes in an index. The greatest value of each size is reserved.
fn index_size(vertices: u64) -> u64 {
    if vertices <= u16::MAX.into() { 2 } else { 4 }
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

/// glTF forbids nulls and empty arrays.
fn without_empty(mut object: Value) -> Value {
    if let Some(object) = object.as_object_mut() {
        object.retain(|_, value| {
            !value.is_null() && value != "" && value.as_array().is_none_or(|items| !items.is_empty())
        });
    }
    object
}
