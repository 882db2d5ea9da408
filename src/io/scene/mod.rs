//! Scenes: meshes, splines and bends with their names and materials.

mod bend_keys;
mod build;
mod export;
mod keys;
mod parse;
#[cfg(test)]
mod schema;
mod shapes;
mod splines;
mod values;

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::export::{Export, Object, SourcePart};
use super::loader::Loader;
use super::{Material, ReadOptions, Result, text};
use crate::{Baked, Baker, BendId, BendSet, MeshId, SplineId};

/// A scene file and the files that it names, read and checked.
#[derive(Debug, Default)]
pub struct Scene {
    set: BendSet,
    materials: Vec<Material>,
    sources: HashMap<MeshId, Source>,
    entries: HashMap<BendId, Entry>,
    splines: Vec<(String, SplineId)>,
    /// Canonical paths.
    inputs: Vec<PathBuf>,
    notes: Vec<String>,
}

/// What [`Scene::bake_to`] wrote.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Written {
    /// The vertices of each bend, in order.
    pub bends: Vec<Baked>,
    /// What the output's format has no place for.
    pub notes: Vec<String>,
}

/// Where in the file a bend comes from.
#[derive(Debug)]
struct Entry {
    name: String,
    index: usize,
}

/// What a mesh's file had that the set does not keep.
#[derive(Debug)]
struct Source {
    parts: Vec<SourcePart>,
    copyright: Option<String>,
}

impl Scene {
    /// Reads a scene file.
    pub fn read(path: impl AsRef<Path>, options: ReadOptions) -> Result<Self> {
        let (path, mut loader) = (path.as_ref(), Loader::new(options));
        let bytes = loader.read(path)?;
        parse::parse(&text::decode(&bytes))
            .and_then(|keys| build::build(keys, path.parent().unwrap_or(path), loader))
            .map_err(|error| error.in_file(path))
    }

    /// Reads the text of a scene file, whose paths are relative to `folder`.
    pub fn parse(text: &str, folder: impl AsRef<Path>, options: ReadOptions) -> Result<Self> {
        build::build(parse::parse(text)?, folder.as_ref(), Loader::new(options))
    }

    /// The meshes, splines and bends. The bends are in the file's order.
    pub fn set(&self) -> &BendSet {
        &self.set
    }

    /// Takes the set, to edit and draw it live. Its handles stay valid.
    pub fn into_set(self) -> BendSet {
        self.set
    }

    /// The splines and their names, in the file's order. A path file with several paths gives a
    /// spline for each, named `spline/path`, and so does each bend along it.
    pub fn splines(&self) -> impl Iterator<Item = (&str, SplineId)> {
        self.splines.iter().map(|(name, id)| (name.as_str(), *id))
    }

    /// A bend's name, which defaults to its mesh's. `None` for a bend of another scene.
    pub fn bend_name(&self, bend: BendId) -> Option<&str> {
        self.entries.get(&bend).map(|entry| entry.name.as_str())
    }

    /// The index in the file's `bends` that a bend comes from. Paths, variants, caps and chunks make
    /// several bends of one. `None` for a bend of another scene.
    pub fn bend_index(&self, bend: BendId) -> Option<usize> {
        self.entries.get(&bend).map(|entry| entry.index)
    }

    /// The materials that the meshes' [`Primitive::material`](crate::Primitive::material) count in.
    pub fn materials(&self) -> &[Material] {
        &self.materials
    }

    /// Every file that was read.
    pub fn inputs(&self) -> &[PathBuf] {
        &self.inputs
    }

    /// Counts more files as inputs, so that no output replaces them: those of a batch's other scenes.
    pub fn protect(&mut self, files: impl IntoIterator<Item = impl AsRef<Path>>) {
        self.inputs.extend(files.into_iter().filter_map(|file| file.as_ref().canonicalize().ok()));
    }

    /// What the files had that was left out, such as skins, or a texture that is missing.
    pub fn notes(&self) -> impl Iterator<Item = &str> {
        self.notes.iter().map(String::as_str)
    }

    /// Bends everything and writes it as `.glb` or `.obj`, with one node or object for each bend.
    /// The file is replaced whole or left as it was, and is never an input.
    pub fn bake_to(&self, path: impl AsRef<Path>, baker: &mut Baker) -> Result<Written> {
        let (bends, notes) = self.export()?.write(path.as_ref(), || Ok(baker.bake_set(&self.set)?))?;
        Ok(Written { bends, notes })
    }

    /// Writes a scene file that has just the splines, each as nodes that can be edited.
    pub fn write_splines(&self, path: impl AsRef<Path>) -> Result<()> {
        let splines = self.splines().map(|(name, id)| Ok((name, self.set.spline(id)?)));
        let splines = splines.collect::<Result<Vec<_>>>()?;
        super::replace_file(path, &self.inputs, |out| export::write(out, &splines))
    }

    fn export(&self) -> Result<Export<'_>> {
        let object = |bend| {
            let Source { parts, copyright } = &self.sources[&self.set.mesh_of(bend)?];
            Ok(Object {
                name: self.bend_name(bend).unwrap_or_default(),
                copies: self.set.copy_count(bend)?,
                parts,
                copyright: copyright.as_deref(),
            })
        };
        let objects = self.set.bends().map(object).collect::<Result<_>>()?;
        Ok(Export { objects, materials: &self.materials, inputs: &self.inputs })
    }
}
