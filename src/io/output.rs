//! Writing a file whole or not at all.

use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::loader::folder_of;
use super::{Error, ErrorKind, Result};

/// Replaces the file at `path` with what `write` writes. If anything fails, or the process is
/// killed, an earlier file there is left as it was.
///
/// It refuses to replace any of `inputs`, such as those of [`Scene::inputs`](super::Scene::inputs).
pub fn replace_file(
    path: impl AsRef<Path>,
    inputs: &[PathBuf],
    write: impl FnOnce(&mut dyn Write) -> std::io::Result<()>,
) -> Result<()> {
    let inputs: Vec<_> = inputs.iter().filter_map(|input| input.canonicalize().ok()).collect();
    let mut output = Output::create(path.as_ref(), &inputs)?;
    output.fill(write)?;
    output.commit()
}

/// A temporary file beside its target. Dropping it removes it.
pub(super) struct Output {
    /// As the user gave it.
    path: PathBuf,
    /// With links followed, so that a link stays a link.
    target: PathBuf,
    file: NamedTempFile,
}

impl Output {
    /// `inputs` are canonical paths.
    pub fn create(path: &Path, inputs: &[PathBuf]) -> Result<Self> {
        let target = path.canonicalize().unwrap_or_else(|_| path.into());
        let existing = target.metadata().ok();
        if inputs.contains(&target) {
            let message = "this is one of the inputs, which are never overwritten; choose another output";
            return Err(Error::new(ErrorKind::OutputIsInput, message).in_file(path));
        }
        if existing.as_ref().is_some_and(|existing| !existing.is_file()) {
            return Err(
                Error::invalid("this is a folder or a device; name a file as the output").in_file(path)
            );
        }
        let create = |path: &Path| std::fs::File::options().write(true).create_new(true).open(path);
        let failed = |error| Error::io("write", path, &error);
        let file = tempfile::Builder::new()
            .prefix(".splinebend-")
            .suffix(".tmp")
            .make_in(folder_of(&target), create)
            .map_err(failed)?;
        if let Some(existing) = existing {
            file.as_file().set_permissions(existing.permissions()).map_err(failed)?;
        }
        Ok(Self { path: path.into(), target, file })
    }

    /// Writes the contents, through to the disk.
    pub fn fill(&mut self, write: impl FnOnce(&mut dyn Write) -> std::io::Result<()>) -> Result<()> {
        let mut writer = BufWriter::with_capacity(1 << 20, self.file.as_file());
        write(&mut writer)
            .and_then(|()| writer.flush())
            .and_then(|()| self.file.as_file().sync_all())
            .map_err(|error| Error::io("write", &self.path, &error))
    }

    /// Puts the file in its target's place.
    pub fn commit(self) -> Result<()> {
        self.file
            .persist(&self.target)
            .map(drop)
            .map_err(|error| Error::io("write", &self.path, &error.error))
    }
}
