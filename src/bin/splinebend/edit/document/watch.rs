//! Noticing when a scene file or its inputs change.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// A file's time and size, if it exists.
type Stamp = Option<(SystemTime, u64)>;

fn stamp(path: &Path) -> Stamp {
    let metadata = path.metadata().ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}

/// Notices changes by polling, which works on network drives and however a file is replaced.
#[derive(Default)]
pub struct Watch(HashMap<PathBuf, Stamp>);

impl Watch {
    pub fn add(&mut self, path: &Path) {
        self.0.entry(path.into()).or_insert_with(|| stamp(path));
    }

    /// The files that have changed since the last call, or since they were added.
    pub fn changed(&mut self) -> Vec<PathBuf> {
        let changed = self.0.iter_mut().filter_map(|(path, known)| {
            let now = stamp(path);
            (std::mem::replace(known, now) != now).then(|| path.clone())
        });
        changed.collect()
    }
}
