//! Scenes: meshes, splines and bends with their names and materials.

mod build;
mod keys;
mod parse;
mod parts;

use std::collections::HashMap;
use std::path::{Path, PathBuf};

pub(super) use parts::{BakedPart, SourcePart};

use super::gltf::GlbWriter;
use super::loader::{Loader, extension_of};
use super::output::Output;
use super::{Error, Material, ReadOptions, Result, text};
use crate::{Baked, Baker, BendId, BendSet, MeshId};

/// A scene file and the files that it names, read and checked.
#[derive(Debug, Default)]
pub struct Scene {
    set: BendSet,
    materials: Vec<Material>,
    sources: HashMap<MeshId, Source>,
    names: HashMap<BendId, String>,
    inputs: Vec<PathBuf>,
    notes: Vec<String>,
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

    /// A bend's name, which defaults to its mesh's. `None` for a bend of another scene.
    pub fn name(&self, bend: BendId) -> Option<&str> {
        self.names.get(&bend).map(String::as_str)
    }

    /// The materials that the meshes' [`Primitive::material`](crate::Primitive::material) count in.
    pub fn materials(&self) -> &[Material] {
        &self.materials
    }

    /// Every file that was read.
    pub fn inputs(&self) -> &[PathBuf] {
        &self.inputs
    }

    /// What the files had that was left out, such as skins, or a texture that is missing.
    pub fn notes(&self) -> impl Iterator<Item = &str> {
        self.notes.iter().map(String::as_str)
    }

    /// Makes every bend's vertices relative to one point, so that a scene far from the world's
    /// origin is drawn precisely and with one transform.
    pub fn set_origin(&mut self, origin: impl Into<[f64; 3]>) -> Result<()> {
        let origin = origin.into();
        for id in Vec::from_iter(self.set.bends()) {
            self.set.set_bend(id, self.set.bend(id)?.2.with_origin(origin))?;
        }
        Ok(())
    }

    /// Bends everything and writes it to a `.glb` file, with one node for each bend. Returns the
    /// vertices that it wrote. The file is replaced whole or left as it was, and is never an input.
    pub fn bake_to(&self, path: impl AsRef<Path>, baker: &mut Baker) -> Result<Vec<Baked>> {
        let path = path.as_ref();
        let baked = match extension_of(path).as_str() {
            "glb" => self.bake_to_glb(path, baker),
            _ => Err(Error::unsupported("its extension names no format that can be written; use .glb")),
        };
        baked.map_err(|error| error.in_file(path))
    }

    fn bake_to_glb(&self, path: &Path, baker: &mut Baker) -> Result<Vec<Baked>> {
        GlbWriter::check_size(self)?;
        let mut output = Output::create(path, &self.inputs)?;
        let baked = baker.bake_set(&self.set)?;
        let writer = GlbWriter::new(self, &baked)?;
        output.fill(|out| writer.write(out))?;
        output.commit()?;
        drop(writer);
        Ok(baked)
    }

    pub(super) fn copies(&self, bend: BendId) -> Result<u64> {
        let mesh = self.set.mesh(self.set.bend(bend)?.0)?;
        Ok(self.set.vertex_count(bend)? / mesh.data().positions.len() as u64)
    }

    pub(super) fn parts(&self, bend: BendId) -> Result<&[SourcePart]> {
        Ok(&self.sources[&self.set.bend(bend)?.0].parts)
    }

    pub(super) fn copyright(&self, bend: BendId) -> Option<&str> {
        self.sources[&self.set.bend(bend).ok()?.0].copyright.as_deref()
    }
}
