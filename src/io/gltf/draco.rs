//! Primitives compressed by Draco.

use std::collections::HashMap;

use super::container::Document;
use super::json::{Draco, Primitive, item};
use crate::io::{Error, Result};

pub(super) struct Decoded {
    /// The number of vertices.
    pub count: usize,
    pub indices: Vec<u32>,
    /// By their names in glTF. Whole numbers are not yet normalized.
    pub attributes: HashMap<String, Vec<f32>>,
}

/// `None` if the primitive can be read without Draco.
pub(super) fn decode(document: &Document, primitive: &Primitive) -> Result<Option<Decoded>> {
    let positions = item(&document.root.accessors, primitive.attributes["POSITION"], "accessor")?;
    let packed = primitive.extensions.draco.as_ref().filter(|_| positions.buffer_view.is_none());
    packed.map(|packed| unpack(packed, document.view(packed.buffer_view)?, positions.count)).transpose()
}

#[cfg(not(feature = "draco"))]
fn unpack(_packed: &Draco, _bytes: &[u8], _stated_count: usize) -> Result<Decoded> {
    Err(Error::needs_feature("draco").in_item("it is compressed with Draco"))
}

#[cfg(feature = "draco")]
fn unpack(packed: &Draco, bytes: &[u8], stated_count: usize) -> Result<Decoded> {
    use draco_core::{DecodeLimits, DecoderBuffer, Mesh, MeshDecoder};

    use crate::io::limits::{MESH_TRIANGLES, MESH_VERTICES, UNPACKED_BYTES};

    MESH_VERTICES.check(stated_count)?;
    let limits = DecodeLimits::default()
        .with_max_points(MESH_VERTICES.most)
        .with_max_faces(MESH_TRIANGLES.most)
        .with_max_decoded_bytes(UNPACKED_BYTES.most);
    let mut mesh = Mesh::new();
    MeshDecoder::new()
        .decode(&mut DecoderBuffer::new(bytes).with_limits(limits), &mut mesh)
        .map_err(|error| Error::corrupt(format!("its Draco data cannot be decoded ({error})")))?;

    let (count, mut attributes, mut unpacked) = (mesh.num_points(), HashMap::new(), 0);
    for (name, &id) in &packed.attributes {
        let attribute = mesh
            .attribute_by_unique_id(id)
            .ok_or_else(|| Error::corrupt(format!("its Draco data lacks {name}")))?;
        let width = usize::from(attribute.num_components());
        unpacked += (count * width * size_of::<f32>()) as u64;
        UNPACKED_BYTES.check(unpacked)?;
        attributes.insert(name.clone(), attribute.read_f32s(count, width));
    }
    Ok(Decoded { count, indices: mesh.faces().iter().flatten().map(|point| point.0).collect(), attributes })
}
