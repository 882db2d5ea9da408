//! Writing an export as one self-contained `.glb`.

use std::collections::{BTreeSet, HashMap};
use std::io::{self, Write};
use std::sync::Arc;

use glam::{DQuat, DVec3};
use serde::Serialize;
use serde_json::Value;
use serde_with::skip_serializing_none;

use super::binary::{Accessor, Binary, Primitive, View};
use super::container::{BINARY_CHUNK, JSON_CHUNK, MAGIC};
use super::materials::Tables;
use crate::io::export::{self, Export};
use crate::io::limits::GLB_BYTES;
use crate::io::{Error, Result, material};

/// A file that has been laid out and is known to fit the format.
pub(in crate::io) struct GlbWriter<'a> {
    json: Vec<u8>,
    binary: Binary<'a>,
}

impl<'a> GlbWriter<'a> {
    pub fn new(export: &'a Export<'a>) -> Result<Self> {
        let (mut binary, mut tables, mut materials) = (Binary::default(), Tables::default(), HashMap::new());
        let (mut meshes, mut mesh_of_shape, mut copyrights) = (Vec::new(), Vec::new(), BTreeSet::new());
        for shape in &export.shapes {
            let mut primitives = Vec::new();
            for surface in &shape.surfaces {
                if let Some(material) = surface.material.filter(|material| !materials.contains_key(material))
                {
                    materials.insert(material, tables.add(&export.materials[material])?);
                }
                primitives.push(
                    binary.add_primitive(surface, surface.material.map(|material| materials[&material])),
                );
            }
            mesh_of_shape.push((!primitives.is_empty()).then_some(meshes.len()));
            if !primitives.is_empty() {
                meshes.push(Mesh { name: shape.name, primitives });
                copyrights.extend(shape.copyright);
            }
        }
        let image = |image: Arc<material::Image>| Image {
            name: image.name.clone().filter(|name| !name.is_empty()),
            mime_type: image.mime_type,
            buffer_view: binary.add_view(
                image.bytes.len() as u64,
                None,
                Box::new(move |out| out.write_all(&image.bytes)),
            ),
        };
        let images = tables.images.into_iter().map(image).collect::<Vec<_>>();
        let root = Root {
            asset: Asset {
                version: "2.0",
                generator: concat!("splinebend ", env!("CARGO_PKG_VERSION")),
                copyright: Some(Vec::from_iter(copyrights).join("; ")).filter(|text| !text.is_empty()),
            },
            extensions_used: listed(tables.extensions_used),
            extensions_required: listed(tables.extensions_required),
            scene: 0,
            scenes: [Scene { nodes: listed(0..export.nodes.len()) }],
            nodes: listed(export.nodes.iter().map(|node| Node::new(node, mesh_of_shape[node.shape]))),
            meshes: listed(meshes),
            materials: listed(tables.materials),
            textures: listed(tables.textures),
            samplers: listed(tables.samplers),
            images: listed(images),
            accessors: listed(std::mem::take(&mut binary.accessors)),
            buffer_views: listed(std::mem::take(&mut binary.views)),
            buffers: listed((binary.length > 0).then_some(Buffer { byte_length: binary.length })),
        };
        let mut json = serde_json::to_vec(&root).map_err(|error| Error::invalid(error.to_string()))?;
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
        self.binary.write(out)
    }
}

/// glTF forbids empty arrays.
fn listed<T>(items: impl IntoIterator<Item = T>) -> Option<Vec<T>> {
    Some(Vec::from_iter(items)).filter(|items| !items.is_empty())
}

#[skip_serializing_none]
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Root<'a> {
    asset: Asset,
    extensions_used: Option<Vec<String>>,
    extensions_required: Option<Vec<String>>,
    scene: usize,
    scenes: [Scene; 1],
    nodes: Option<Vec<Node<'a>>>,
    meshes: Option<Vec<Mesh<'a>>>,
    materials: Option<Vec<Value>>,
    textures: Option<Vec<Value>>,
    samplers: Option<Vec<Value>>,
    images: Option<Vec<Image>>,
    accessors: Option<Vec<Accessor>>,
    buffer_views: Option<Vec<View>>,
    buffers: Option<Vec<Buffer>>,
}

#[skip_serializing_none]
#[derive(Serialize)]
struct Asset {
    version: &'static str,
    generator: &'static str,
    copyright: Option<String>,
}

#[skip_serializing_none]
#[derive(Serialize)]
struct Scene {
    nodes: Option<Vec<usize>>,
}

#[skip_serializing_none]
#[derive(Serialize)]
struct Node<'a> {
    name: &'a str,
    mesh: Option<usize>,
    translation: [f64; 3],
    rotation: Option<[f32; 4]>,
    scale: Option<[f32; 3]>,
}

impl<'a> Node<'a> {
    fn new(node: &'a export::Node, mesh: Option<usize>) -> Self {
        let (rotation, scale) = (node.transform.rotation, node.transform.scale.as_vec3());
        Self {
            name: &node.name,
            mesh,
            translation: node.transform.translation.to_array(),
            rotation: (rotation != DQuat::IDENTITY).then(|| rotation.normalize().as_quat().to_array()),
            scale: (scale.as_dvec3() != DVec3::ONE).then(|| scale.to_array()),
        }
    }
}

#[derive(Serialize)]
struct Mesh<'a> {
    name: &'a str,
    primitives: Vec<Primitive<'a>>,
}

#[skip_serializing_none]
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Image {
    name: Option<String>,
    mime_type: &'static str,
    buffer_view: usize,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Buffer {
    byte_length: u64,
}
