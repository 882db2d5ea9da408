//! A mesh file, read with no scene.

use std::path::{Path, PathBuf};

use super::loader::Loader;
use super::model::Model;
use super::{Material, ReadOptions, Result, meshes};
use crate::MeshData;

/// The triangles of a `.glb`, `.gltf`, `.obj` or `.fbx` file as one mesh, with its materials and textures.
#[derive(Clone, Debug)]
pub struct MeshFile {
    pub(super) model: Model,
    /// Canonical paths.
    inputs: Vec<PathBuf>,
    notes: Vec<String>,
}

impl MeshFile {
    /// Reads a mesh file and those that it refers to, just as a scene would.
    pub fn read(path: impl AsRef<Path>, options: ReadOptions) -> Result<Self> {
        Self::read_objects(path, &[], options)
    }

    /// Reads just the objects of these names, as a scene's `object` does. With no names it is [`read`](Self::read).
    pub fn read_objects(path: impl AsRef<Path>, names: &[&str], options: ReadOptions) -> Result<Self> {
        let (path, mut loader) = (path.as_ref(), Loader::new(options));
        let names = Vec::from_iter(names.iter().map(|&name| name.into()));
        let (model, _) = meshes::choose(&meshes::read(path, &mut loader)?, &names, path, &mut loader)?;
        Ok(Self { model, inputs: Vec::from_iter(loader.inputs), notes: Vec::from_iter(loader.notes) })
    }

    /// The vertices and triangles, with the file's node transforms applied. Give a clone to
    /// [`Mesh::new`](crate::Mesh::new).
    pub fn data(&self) -> &MeshData {
        &self.model.data
    }

    /// The materials that the data's [`Primitive::material`](crate::Primitive::material) count in.
    pub fn materials(&self) -> &[Material] {
        &self.model.materials
    }

    /// Every file that was read.
    pub fn inputs(&self) -> &[PathBuf] {
        &self.inputs
    }

    /// What the files had that was left out, such as hidden parts, or a texture that is missing.
    pub fn notes(&self) -> impl Iterator<Item = &str> {
        self.notes.iter().map(String::as_str)
    }
}
