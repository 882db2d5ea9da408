//! Building a scene again and again, as it is edited.

use std::collections::HashSet;
use std::mem::take;
use std::path::Path;

use super::{Scene, build};
use crate::io::cache::{Cache, Sources};
use crate::io::loader::Loader;
use crate::io::{Document, ReadOptions, Result};

/// Builds scenes as [`Scene::from_document`] does, but keeps what it has made of their files. A file is read again
/// only once its time or its size has changed, so an editor or a game that reloads can build after every edit.
///
/// It holds only what its last build, and its last successful one, needed.
///
/// ```no_run
/// use splinebend::io::{Document, ReadOptions, SceneCache, TextFile};
///
/// let mut document = Document::parse(&TextFile::read("level/road.json")?.text)?;
/// let mut cache = SceneCache::new(ReadOptions::default());
/// cache.build(&document, "level", |done, step| println!("{:.0}%: {step}", 100.0 * done))?;
///
/// document.bends[0].end = Some(50.0);
/// let shorter = cache.build(&document, "level", |_, _| {})?; // This reads no file.
/// # Ok::<(), splinebend::io::Error>(())
/// ```
#[derive(Debug)]
pub struct SceneCache {
    options: ReadOptions,
    cache: Cache,
    /// Of the last build.
    sources: Sources,
    /// The entries that the last successful build used.
    proven: HashSet<String>,
}

impl SceneCache {
    /// An empty cache, which reads every file with these options.
    pub fn new(options: ReadOptions) -> Self {
        Self { options, cache: Cache::default(), sources: Sources::default(), proven: HashSet::new() }
    }

    /// Builds what a document describes, whose paths are relative to `folder`. As each step begins, `on_progress` gets
    /// the fraction of the steps that are done, from 0 to 1, and a few words that name the step.
    ///
    /// # Errors
    ///
    /// Those of [`Scene::from_document`].
    pub fn build(
        &mut self,
        document: &Document,
        folder: impl AsRef<Path>,
        mut on_progress: impl FnMut(f64, &str),
    ) -> Result<Scene> {
        self.cache.drop_stale();
        let mut loader = Loader::new(self.options);
        (loader.cache, loader.is_kept) = (take(&mut self.cache), true);
        let scene = build::build(document, folder.as_ref(), &mut loader, &mut on_progress);
        (self.cache, self.sources) = (loader.cache, loader.sources);
        if scene.is_ok() {
            self.proven.clone_from(&self.sources.entries);
        }
        self.cache.0.retain(|key, _| self.proven.contains(key) || self.sources.entries.contains(key));
        scene
    }

    /// Whether a file that the last build read, or looked for in vain, has since changed, appeared or gone.
    pub fn is_stale(&self) -> bool {
        self.sources.have_changed()
    }
}
