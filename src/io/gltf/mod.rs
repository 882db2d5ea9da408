//! glTF 2.0. The `gltf` crate rejects quantized and compressed data and drops the extensions that it
//! does not know, so this reads the JSON itself.

mod accessor;
mod binary;
mod container;
mod draco;
mod json;
mod materials;
mod meshopt;
mod nodes;
mod normals;
mod primitive;
mod read;
mod skin;
mod write;

pub(super) use binary::geometry_bytes;
pub(super) use read::read;
pub(super) use write::GlbWriter;
