//! Writing a mesh file, whatever its format.

use std::path::{Path, PathBuf};

use super::export::Export;
use super::gltf::GlbWriter;
use super::limits::{GLB_BYTES, OUTPUT_TRIANGLES, OUTPUT_VERTICES};
use super::loader::extension_of;
use super::output::Output;
use super::{Error, Result, obj, stl};

/// How large an export will be, so that it can be refused before its vertices are baked.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Size {
    /// With each instance written out, as formats that have none need.
    pub vertices: u64,
    pub triangles: u64,
    /// The least that a `.glb` of it takes.
    pub glb_bytes: u64,
}

/// A mesh file that is ready to be written.
pub(super) struct Target<'a> {
    path: &'a Path,
    /// The files that no output may replace.
    inputs: &'a [PathBuf],
    format: Format,
    output: Output,
}

enum Format {
    Glb,
    Obj,
    Stl,
}

impl<'a> Target<'a> {
    /// Checks all that can be checked without the vertices.
    pub fn create(path: &'a Path, inputs: &'a [PathBuf], size: Size) -> Result<Self> {
        let written_out = || OUTPUT_VERTICES.check(size.vertices).and(OUTPUT_TRIANGLES.check(size.triangles));
        let format = match extension_of(path).as_str() {
            "glb" => GLB_BYTES.check(size.glb_bytes).map(|()| Format::Glb),
            "obj" => written_out().map(|()| Format::Obj),
            "stl" => written_out().map(|()| Format::Stl),
            _ => Err(Error::unsupported(
                "its extension names no format that can be written; use .glb, .obj or .stl",
            )),
        };
        Ok(Self {
            path,
            inputs,
            format: format.map_err(|error| error.in_file(path))?,
            output: Output::create(path, inputs)?,
        })
    }

    /// Returns notes on what the format has no place for.
    pub fn write(self, export: &Export) -> Result<Vec<String>> {
        let Self { path, inputs, format, mut output } = self;
        let losses = match format {
            Format::Glb => GlbWriter::new(export)
                .and_then(|writer| output.fill(|out| writer.write(out)))
                .map(|()| Vec::new()),
            Format::Obj => obj::write(export, path, inputs, &mut output),
            Format::Stl => stl::write(export, &mut output),
        };
        let losses = losses.map_err(|error| error.in_file(path))?;
        output.commit()?;
        let name = extension_of(path).to_uppercase();
        let note =
            |what| format!("{}: {name} cannot hold {what}; write a .glb to keep everything", path.display());
        let rounding = export.visible_rounding().filter(|_| matches!(format, Format::Glb)).map(|most| {
            format!(
                "{}: this far from the origin, importers will move its nodes by up to {most:.3}; turn off instances, or move the path nearer",
                path.display()
            )
        });
        Ok(losses.iter().map(note).chain(rounding).collect())
    }
}
