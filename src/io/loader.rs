//! Reading files within limits, and following the references in them.

use std::fmt::{Debug, Display};
use std::fs::File;
use std::io::Read;
use std::mem::{replace, take};
use std::path::{Path, PathBuf};

use indexmap::IndexSet;

use super::cache::{Cache, Entry, Sources};
use super::limits::FILE_BYTES;
use super::{Error, ErrorKind, Result};

/// What reading a scene or a mesh file may do. The default is safe for files from strangers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ReadOptions {
    /// Follows a mesh file's references to buffers, materials and textures outside its own folder.
    /// Off by default, so that a stranger's mesh cannot have your files embedded in the output.
    pub allow_outside: bool,
}

impl ReadOptions {
    /// Sets [`allow_outside`](Self::allow_outside).
    #[must_use]
    pub fn with_allow_outside(self, allow_outside: bool) -> Self {
        Self { allow_outside }
    }
}

/// The one way in for bytes. It keeps track of what was read and what was left out.
#[derive(Debug, Default)]
pub(super) struct Loader {
    options: ReadOptions,
    /// Canonical paths.
    pub inputs: IndexSet<PathBuf>,
    pub notes: IndexSet<String>,
    pub sources: Sources,
    pub cache: Cache,
    /// Whether the cache will serve later builds too.
    pub is_kept: bool,
}

impl Loader {
    pub fn new(options: ReadOptions) -> Self {
        Self { options, ..Self::default() }
    }

    /// What `make` gives, which is called only if the cache has nothing under `key`. Either way the loader then lists
    /// the files and the notes that go with the value.
    pub fn cached<T: Clone + Send + Sync + 'static>(
        &mut self,
        key: impl Debug,
        make: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let key = format!("{:?} {key:?}", std::any::TypeId::of::<T>());
        if !self.cache.0.contains_key(&key) {
            let (sources, inputs, notes) =
                (take(&mut self.sources), take(&mut self.inputs), take(&mut self.notes));
            let made = make(self);
            let sources = replace(&mut self.sources, sources);
            let (inputs, notes) = (replace(&mut self.inputs, inputs), replace(&mut self.notes, notes));
            // A change to one of these files may mend the failure.
            let value = Box::new(made.inspect_err(|_| self.sources.add_all(&sources))?);
            self.cache.0.insert(key.clone(), Entry { value, sources, inputs, notes });
        }
        let entry = &self.cache.0[&key];
        if self.sources.entries.insert(key) {
            self.sources.add_all(&entry.sources);
            self.inputs.extend(entry.inputs.iter().cloned());
            self.notes.extend(entry.notes.iter().cloned());
        }
        Ok(entry.value.downcast_ref::<T>().expect("its type is part of its key").clone())
    }

    /// As [`cached`](Self::cached), for a value that one build needs only once.
    pub fn cached_for_later<T: Clone + Send + Sync + 'static>(
        &mut self,
        key: impl Debug,
        make: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        if self.is_kept { self.cached(key, make) } else { make(self) }
    }

    /// Records something that the user should know about a file, once.
    pub fn note(&mut self, file: &Path, note: impl Display) {
        self.notes.insert(format!("{}: {note}", file.display()));
    }

    /// Reads a file that the user named.
    pub fn read(&mut self, path: &Path) -> Result<Vec<u8>> {
        let failed = |error| Error::io("read", path, &error);
        let within_limit = |bytes: u64| FILE_BYTES.check(bytes).map_err(|error| error.in_file(path));
        self.sources.add_file(path);
        let file = File::open(path).map_err(failed)?;
        let size = file.metadata().map_err(failed)?.len();
        within_limit(size)?;
        let mut bytes = Vec::with_capacity(size as usize);
        // A pipe has no size to check beforehand.
        within_limit(file.take(FILE_BYTES.most + 1).read_to_end(&mut bytes).map_err(failed)? as u64)?;
        self.inputs.insert(path.canonicalize().unwrap_or_else(|_| path.into()));
        Ok(bytes)
    }

    /// Finds a file that the mesh file `mesh` refers to, or `None` if there is no such file.
    /// `base` is the folder that the reference is relative to.
    pub fn locate(&mut self, mesh: &Path, base: &Path, reference: &str) -> Result<Option<PathBuf>> {
        let reference = reference.replace('\\', "/");
        // Windows would open `//host/share` over the network.
        if is_remote(&reference) {
            return Ok(None);
        }
        let name = reference.rsplit('/').next().unwrap_or_default();
        self.sources.add_file(&base.join(&reference));
        self.sources.add_file(&base.join(name));
        let is_inside =
            |path: &Path| folder_of(mesh).canonicalize().is_ok_and(|folder| path.starts_with(folder));
        let existing = |path: &str| base.join(path).canonicalize().ok().filter(|path| path.is_file());
        // Exporters write the paths of the author's machine, and people then gather the files.
        let beside = || existing(name).filter(|path| is_inside(path));
        match existing(&reference) {
            None => Ok(beside()),
            Some(path) if self.options.allow_outside || is_inside(&path) => Ok(Some(path)),
            Some(_) => Err(Error::new(
                ErrorKind::OutsideFolder,
                format!(
                    "{reference:?} leads outside this file's folder; move it there, or pass --allow-outside if you trust this file"
                ),
            )),
        }
    }
}

/// Why [`Loader::locate`] found nothing, and the remedy.
pub(super) fn missing(reference: &str) -> String {
    if is_remote(&reference.replace('\\', "/")) {
        format!(
            "{reference:?} is a URL or on a network, and is never fetched; put a copy beside this file and refer to that"
        )
    } else {
        format!("{reference:?} was not found; put it beside this file")
    }
}

fn is_remote(reference: &str) -> bool {
    reference.starts_with("//") || reference.contains("://")
}

/// The folder that holds a file; `.` for a bare name.
pub(super) fn folder_of(file: &Path) -> &Path {
    file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// A file's extension in lower case, or nothing.
pub(super) fn extension_of(file: &Path) -> String {
    file.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}
