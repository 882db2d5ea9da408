//! Writing a mesh file, whatever its format.

use std::path::Path;

use super::export::Export;
use super::gltf::GlbWriter;
use super::loader::extension_of;
use super::output::Output;
use super::{Error, Result, obj};
use crate::Baked;

impl Export<'_> {
    /// Writes the vertices that `bake` gives, one result for each object. It is called only once all else has
    /// been checked. Returns them, and notes on what the format has no place for.
    pub fn write<B: AsRef<[Baked]>>(
        &self,
        path: &Path,
        bake: impl FnOnce() -> Result<B>,
    ) -> Result<(B, Vec<String>)> {
        let written = match extension_of(path).as_str() {
            "glb" => self.write_glb(path, bake),
            "obj" => self.write_obj(path, bake),
            _ => {
                Err(Error::unsupported("its extension names no format that can be written; use .glb or .obj"))
            }
        };
        written.map_err(|error| error.in_file(path))
    }

    fn write_glb<B: AsRef<[Baked]>>(
        &self,
        path: &Path,
        bake: impl FnOnce() -> Result<B>,
    ) -> Result<(B, Vec<String>)> {
        GlbWriter::check_size(self)?;
        let (mut output, baked) = (Output::create(path, self.inputs)?, bake()?);
        GlbWriter::new(self, baked.as_ref()).and_then(|writer| output.fill(|out| writer.write(out)))?;
        output.commit()?;
        Ok((baked, Vec::new()))
    }

    fn write_obj<B: AsRef<[Baked]>>(
        &self,
        path: &Path,
        bake: impl FnOnce() -> Result<B>,
    ) -> Result<(B, Vec<String>)> {
        let (output, baked) = (Output::create(path, self.inputs)?, bake()?);
        let notes = obj::write(self, baked.as_ref(), path, output)?;
        Ok((baked, notes))
    }
}
