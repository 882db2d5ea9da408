//! Reading a mesh file, whatever its format.

use std::path::Path;

use super::kit::Kit;
use super::loader::{Loader, extension_of};
use super::model::Model;
use super::{Error, Result, gltf, obj};

pub(super) const EXTENSIONS: [&str; 4] = ["glb", "gltf", "obj", "fbx"];

/// All of a file's objects, which may have no triangles.
pub(super) fn read(path: &Path, loader: &mut Loader) -> Result<Kit> {
    let bytes = loader.read(path)?;
    let kit = match extension_of(path).as_str() {
        "glb" | "gltf" => gltf::read(&bytes, path, loader),
        "obj" => obj::read_mesh(&bytes, path, loader),
        #[cfg(feature = "fbx")]
        "fbx" => super::fbx::read(&bytes, path, loader),
        #[cfg(not(feature = "fbx"))]
        "fbx" => Err(Error::needs_feature("fbx")),
        _ => Err(Error::unsupported(format!(
            "this is no known kind of mesh file; use .{}",
            EXTENSIONS.join(", .")
        ))),
    };
    let mut kit = kit.map_err(|error| error.in_file(path))?;
    kit.omit_by_name();
    Ok(kit)
}

/// [`Kit::model`] of the file at `path`, which must have triangles.
pub(super) fn choose(
    kit: &Kit,
    names: &[String],
    path: &Path,
    loader: &mut Loader,
) -> Result<(Model, Vec<usize>)> {
    if kit.primitives.is_empty() {
        return Err(Error::invalid("it has no triangles to bend; export a mesh with faces").in_file(path));
    }
    kit.model(names, &mut |note| loader.note(path, note)).map_err(|error| error.in_file(path))
}
