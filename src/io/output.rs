//! Writing a file whole or not at all.

use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use tempfile::NamedTempFile;

use super::loader::folder_of;
use super::{Error, ErrorKind, Result};

/// Replaces the file at `path` with what `write` writes. If anything fails, or the process is killed, an earlier
/// file there is left as it was.
///
/// # Errors
///
/// - [`ErrorKind::OutputIsInput`] if `path` is one of `inputs`, such as those of
///   [`Scene::inputs`](super::Scene::inputs).
/// - [`ErrorKind::Invalid`] if `path` is a folder or a device.
/// - [`ErrorKind::Io`] if the file cannot be written, or `write` fails.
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

/// The temporary files that exist now. One is made only under this lock.
static UNFINISHED: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

fn unfinished() -> MutexGuard<'static, Vec<PathBuf>> {
    UNFINISHED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Removes the temporary file of each output that any thread is writing, and calls `exit` before another can be made.
///
/// It is for a program that ends on Ctrl+C. Call it from a thread, and not from within a signal handler.
///
/// `exit` should end the process. It must not write an output itself, which would wait for ever.
pub fn abandon_outputs(exit: impl FnOnce()) {
    let files = unfinished();
    // A file that cannot be removed is no reason to keep running.
    files.iter().for_each(|file| drop(std::fs::remove_file(file)));
    exit();
}

/// Keeps a temporary file listed in [`UNFINISHED`].
struct Listing(PathBuf);

impl Drop for Listing {
    fn drop(&mut self) {
        unfinished().retain(|file| *file != self.0);
    }
}

/// A temporary file beside its target. Dropping it removes it.
pub(super) struct Output {
    /// As the user gave it.
    path: PathBuf,
    /// With links followed, so that a link stays a link.
    target: PathBuf,
    file: NamedTempFile,
    _listing: Listing,
}

impl Output {
    /// For a file whose name the user did not give, and so cannot be expected to have looked at.
    pub fn create_unnamed(path: &Path, inputs: &[PathBuf]) -> Result<Self> {
        if path.is_symlink() {
            let message = "this is a link, and writing it would change the file that it leads to; remove it, or choose another output";
            return Err(Error::invalid(message).in_file(path));
        }
        Self::create(path, inputs)
    }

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
        let create = |path: &Path| {
            let mut files = unfinished();
            std::fs::File::options()
                .write(true)
                .create_new(true)
                .open(path)
                .inspect(|_| files.push(path.into()))
        };
        let failed = |error| Error::io("write", path, &error);
        let file = tempfile::Builder::new()
            .prefix(".splinebend-")
            .suffix(".tmp")
            .make_in(folder_of(&target), create)
            .map_err(failed)?;
        let listing = Listing(file.path().into());
        if let Some(existing) = existing {
            file.as_file().set_permissions(existing.permissions()).map_err(failed)?;
        }
        Ok(Self { path: path.into(), target, file, _listing: listing })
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
