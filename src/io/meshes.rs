//! Reading a mesh file, whatever its format.

use std::path::Path;

use super::loader::{Loader, extension_of};
use super::model::{MAX_UV_SETS, Model};
use super::{Error, Result, gltf, obj};

/// A file's triangles: at least one.
pub(super) fn read(path: &Path, loader: &mut Loader) -> Result<Model> {
    let bytes = loader.read(path)?;
    let model = match extension_of(path).as_str() {
        "glb" | "gltf" => gltf::read(&bytes, path, loader),
        "obj" => obj::read_mesh(&bytes, path, loader),
        #[cfg(feature = "fbx")]
        "fbx" => super::fbx::read(&bytes, path, loader),
        #[cfg(not(feature = "fbx"))]
        "fbx" => Err(Error::needs_feature("fbx")),
        _ => Err(Error::unsupported("this is no known kind of mesh file; use .glb, .gltf, .obj or .fbx")),
    };
    match model.map_err(|error| error.in_file(path))? {
        model if model.data.indices.is_empty() => {
            Err(Error::invalid("it has no triangles to bend; export a mesh with faces").in_file(path))
        }
        mut model => {
            give_textures_coordinates(&mut model, path, loader);
            Ok(model)
        }
    }
}

/// glTF forbids a texture without coordinates, so a part that lacks them gets zeros.
fn give_textures_coordinates(model: &mut Model, path: &Path, loader: &mut Loader) {
    let data = &mut model.data;
    for (part, primitive) in model.labels.parts.iter_mut().zip(&data.primitives) {
        let needed =
            primitive.material.map_or(0, |material| model.materials[material].uv_sets().min(MAX_UV_SETS));
        if needed > part.uv_sets {
            loader.note(path, "some textured faces have no UVs, so they take one colour of their texture");
            part.uv_sets = needed;
            data.uv_sets.resize_with(needed.max(data.uv_sets.len()), || vec![[0.0; 2]; data.positions.len()]);
        }
    }
}
