//! Scenes: meshes, splines and bends with their names and materials.

mod advice;
mod bake;
mod build;
mod cache;
mod filler;
mod layout;
mod meshes;
mod names;
mod objects;
mod splines;
mod version_1;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use bake::{Written, WrittenObject};
pub use cache::SceneCache;
use names::UniqueNames;
pub use objects::SceneObject;

use super::document::{Document, SplineKeys};
use super::loader::Loader;
use super::model::Labels;
use super::write::Size;
use super::{Material, ReadOptions, Result, text};
use crate::{BendId, BendSet, Ground, Mesh, SplineId, Warning};

/// A scene file and the files that it names, read and checked. Bake it to a file, or take its set to draw it live.
///
/// ```
/// use splinebend::io::{ReadOptions, Scene};
///
/// let text = r#"{
///     "version": 2,
///     "meshes": {"post": {"extrude": {"shape": "box"}}},
///     "splines": {"path": {"nodes": [{"position": [0, 0, 0]}, {"position": [8, 0, 0]}]}},
///     "bends": [{"mesh": "post", "spline": "path", "place": {"every": 2}}]
/// }"#;
/// let scene = Scene::parse(text, ".", ReadOptions::default())?;
/// let posts = &scene.objects()[0];
/// assert_eq!(scene.set().copy_count(posts.bends[0])?, 5);
/// # Ok::<(), splinebend::io::Error>(())
/// ```
#[derive(Debug, Default)]
pub struct Scene {
    set: BendSet,
    materials: Vec<Material>,
    meshes: Vec<(String, Mesh)>,
    splines: Vec<(String, SplineId)>,
    objects: Vec<SceneObject>,
    /// The index in `objects` of each bend of the set.
    owners: HashMap<BendId, usize>,
    ground: Option<NamedGround>,
    has_unique_names: bool,
    size: Size,
    /// Canonical paths.
    inputs: Vec<PathBuf>,
    notes: Vec<String>,
}

#[derive(Debug)]
struct NamedGround {
    name: String,
    surface: Ground,
    labels: Arc<Labels>,
    is_carved: bool,
}

impl Scene {
    /// Reads a scene file, and the files that it names.
    ///
    /// # Errors
    ///
    /// [`Io`](super::ErrorKind::Io) if the file cannot be read, and those of [`parse`](Self::parse).
    pub fn read(path: impl AsRef<Path>, options: ReadOptions) -> Result<Self> {
        let (path, mut loader) = (path.as_ref(), Loader::new(options));
        let bytes = loader.read(path)?;
        Document::parse(&text::decode(&bytes))
            .and_then(|document| {
                build::build(&document, path.parent().unwrap_or(path), &mut loader, &mut |_, _| {})
            })
            .map_err(|error| error.in_file(path))
    }

    /// Reads the text of a scene file, whose paths are relative to `folder`.
    ///
    /// # Errors
    ///
    /// Those of [`Document::parse`] and of [`from_document`](Self::from_document).
    pub fn parse(text: &str, folder: impl AsRef<Path>, options: ReadOptions) -> Result<Self> {
        Self::from_document(&Document::parse(text)?, folder, options)
    }

    /// Builds what a document describes, whose paths are relative to `folder`. To do so after each of many edits,
    /// use a [`SceneCache`].
    ///
    /// # Errors
    ///
    /// The error names the item or the file at fault. Its [kind](super::ErrorKind) tells whether a file cannot be read or
    /// understood, a name refers to nothing, a value is out of range or conflicts with another, or a limit is passed.
    pub fn from_document(
        document: &Document,
        folder: impl AsRef<Path>,
        options: ReadOptions,
    ) -> Result<Self> {
        build::build(document, folder.as_ref(), &mut Loader::new(options), &mut |_, _| {})
    }

    /// The meshes, splines and bends, at the finest level of detail. The bends are in the file's order.
    pub fn set(&self) -> &BendSet {
        &self.set
    }

    /// Takes the set, to edit and draw it live. Its handles stay valid.
    pub fn into_set(self) -> BendSet {
        self.set
    }

    /// The meshes and their names, in the file's order. Each has been turned, scaled and moved by its keys, and is not
    /// yet sliced. Those that no bend uses are among them.
    pub fn meshes(&self) -> impl Iterator<Item = (&str, &Mesh)> {
        self.meshes.iter().map(|(name, mesh)| (name.as_str(), mesh))
    }

    /// The splines and their names, in the file's order. A path file with several paths gives a
    /// spline for each, named `spline/path`, and so does each bend along it.
    pub fn splines(&self) -> impl Iterator<Item = (&str, SplineId)> {
        self.splines.iter().map(|(name, id)| (name.as_str(), *id))
    }

    /// What the bends become in the output, in order.
    pub fn objects(&self) -> &[SceneObject] {
        &self.objects
    }

    /// What will look wrong in one of its objects, at distances along that object's spline.
    ///
    /// # Errors
    ///
    /// [`Bend`](super::ErrorKind::Bend) for an object of another scene.
    pub fn warnings(&self, object: &SceneObject) -> Result<Vec<Warning>> {
        Ok(object.warnings(self.set.spline(object.spline)?))
    }

    /// The ground, with whatever the bends carve into it.
    pub fn ground(&self) -> Option<&Ground> {
        self.ground.as_ref().map(|ground| &ground.surface)
    }

    /// The name of the object that a bend is part of. `None` for a bend of another scene.
    pub fn bend_name(&self, bend: BendId) -> Option<&str> {
        self.owners.get(&bend).map(|&object| self.objects[object].name.as_str())
    }

    /// The index in the file's `bends` that a bend comes from. Paths, variants, caps and chunks make several bends of
    /// one, as do copies with cuts of their own, except in a small scene of version 1. `None` for a bend of another scene.
    pub fn bend_index(&self, bend: BendId) -> Option<usize> {
        self.owners.get(&bend).map(|&object| self.objects[object].bend_index)
    }

    /// The materials that the meshes' [`Primitive::material`](crate::Primitive::material) count in.
    pub fn materials(&self) -> &[Material] {
        &self.materials
    }

    /// The canonical path of every file that was read.
    pub fn inputs(&self) -> &[PathBuf] {
        &self.inputs
    }

    /// Counts more files as inputs, so that no output replaces them: those of a batch's other scenes.
    pub fn protect(&mut self, files: impl IntoIterator<Item = impl AsRef<Path>>) {
        self.inputs.extend(files.into_iter().filter_map(|file| file.as_ref().canonicalize().ok()));
    }

    /// What the files had that was left out, such as skins or a missing texture, and advice on keys that will look wrong.
    pub fn notes(&self) -> impl Iterator<Item = &str> {
        self.notes.iter().map(String::as_str)
    }

    /// Writes a scene file of the latest version that has just the splines, each as nodes that can be edited.
    ///
    /// # Errors
    ///
    /// Those of [`replace_file`](super::replace_file), which refuses to replace an input.
    pub fn write_splines(&self, path: impl AsRef<Path>) -> Result<()> {
        let (mut document, mut names) = (Document::default(), UniqueNames::default());
        for (name, id) in self.splines() {
            document
                .splines
                .insert(names.claim(name.to_owned(), ' '), SplineKeys::from(self.set.spline(id)?));
        }
        let text = document.to_text()?;
        super::replace_file(path, &self.inputs, |out| out.write_all(text.as_bytes()))
    }
}
