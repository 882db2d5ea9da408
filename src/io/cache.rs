//! What was made from files, kept for as long as those files stay as they were.

use std::any::Any;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use indexmap::IndexSet;

/// A file's time and size, or `None` if there is no such file.
type Stamp = Option<(SystemTime, u64)>;

fn stamp(path: &Path) -> Stamp {
    let metadata = path.metadata().ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}

/// The files and the cache's entries that some work depended on.
#[derive(Clone, Debug, Default)]
pub(super) struct Sources {
    /// Each file as it was found. One that was looked for in vain counts too.
    files: HashMap<PathBuf, Stamp>,
    pub entries: HashSet<String>,
}

impl Sources {
    pub fn add_file(&mut self, path: &Path) {
        self.files.entry(path.into()).or_insert_with(|| stamp(path));
    }

    pub fn add_all(&mut self, other: &Self) {
        self.files.extend(other.files.clone());
        self.entries.extend(other.entries.iter().cloned());
    }

    pub fn have_changed(&self) -> bool {
        self.files.iter().any(|(path, known)| stamp(path) != *known)
    }
}

/// A value, with all that making it left in the loader.
#[derive(Debug)]
pub(super) struct Entry {
    pub value: Box<dyn Any + Send + Sync>,
    pub sources: Sources,
    pub inputs: IndexSet<PathBuf>,
    pub notes: IndexSet<String>,
}

/// Each entry is under a text that holds everything, besides files, that its value depends on.
#[derive(Debug, Default)]
pub(super) struct Cache(pub HashMap<String, Entry>);

impl Cache {
    pub fn drop_stale(&mut self) {
        self.0.retain(|_, entry| !entry.sources.have_changed());
    }
}
