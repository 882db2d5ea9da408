//! A mesh file, read with no scene.

use std::path::{Path, PathBuf};

use super::loader::Loader;
use super::model::Model;
use super::{Material, ReadOptions, Result, meshes};
use crate::MeshData;

/// The triangles of a `.glb`, `.gltf`, `.obj` or `.fbx` file as one mesh, with its materials and textures.
///
/// ```
/// use splinebend::Mesh;
/// use splinebend::io::{MeshFile, ReadOptions};
///
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("tile.obj");
/// std::fs::write(&path, "v 0 0 0\nv 0 0 1\nv 2 0 0\nf 1 2 3\n")?;
/// let file = MeshFile::read(&path, ReadOptions::default())?;
/// assert_eq!(Mesh::new(file.data().clone())?.span(), [0.0, 2.0]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct MeshFile {
    pub(super) model: Model,
    /// Canonical paths.
    inputs: Vec<PathBuf>,
    notes: Vec<String>,
}

impl MeshFile {
    /// Reads a mesh file and those that it refers to, just as a scene would. The extension gives the format.
    ///
    /// # Errors
    ///
    /// - [`ErrorKind::Io`](crate::io::ErrorKind::Io) if a file cannot be read.
    /// - [`ErrorKind::Malformed`](crate::io::ErrorKind::Malformed) if it is damaged, or breaks the rules of its
    ///   format.
    /// - [`ErrorKind::Unsupported`](crate::io::ErrorKind::Unsupported) if its format, or something that it uses, is
    ///   unknown or needs a feature that is off.
    /// - [`ErrorKind::OutsideFolder`](crate::io::ErrorKind::OutsideFolder) if it refers to a file outside its
    ///   folder, unless the options allow that.
    /// - [`ErrorKind::Invalid`](crate::io::ErrorKind::Invalid) if it has no triangles to take.
    /// - [`ErrorKind::TooLarge`](crate::io::ErrorKind::TooLarge) if it is over a limit, such as 1 GiB or 50 million
    ///   vertices.
    /// - [`ErrorKind::Bend`](crate::io::ErrorKind::Bend) if its arrays make no valid mesh.
    pub fn read(path: impl AsRef<Path>, options: ReadOptions) -> Result<Self> {
        Self::read_objects(path, &[], options)
    }

    /// Reads just the objects of these names, as a scene's `object` key does. With no names it is
    /// [`read`](Self::read). [`FileInfo`](super::FileInfo) lists what a file has.
    ///
    /// # Errors
    ///
    /// - [`ErrorKind::UnknownName`](crate::io::ErrorKind::UnknownName) if a name matches no object.
    /// - Any error of [`read`](Self::read).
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

    /// Returns the materials. A [`Primitive::material`](crate::Primitive::material) of the data is an index into
    /// them.
    pub fn materials(&self) -> &[Material] {
        &self.model.materials
    }

    /// Returns the canonical path of every file that was read.
    pub fn inputs(&self) -> &[PathBuf] {
        &self.inputs
    }

    /// What the files had that was left out, such as hidden parts, or a texture that is missing.
    pub fn notes(&self) -> impl Iterator<Item = &str> {
        self.notes.iter().map(String::as_str)
    }
}
