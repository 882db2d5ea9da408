//! A draft, and the stage that another thread keeps in step with it.

use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use indexmap::IndexMap;
use splinebend::io::{Document, ReadOptions, Scene, SceneCache};

use super::draft::Draft;
use super::guide::Guide;
use super::stage::Stage;
use super::task::{Progress, Task, locked};
use crate::Result;

pub struct Workbench {
    pub draft: Draft,
    pub options: ReadOptions,
    /// The last one that could be built.
    stage: Arc<Stage>,
    /// Why the last build failed, if it did.
    fault: Option<String>,
    cache: Arc<Mutex<SceneCache>>,
    building: Option<Task<Stage>>,
    /// The keys of the last build that was begun, unless their files have changed since.
    asked_for: Option<Arc<Document>>,
    /// One for each spline of nodes, by its name.
    guides: IndexMap<String, Guide>,
    /// The keys that the guides are for, unless the ground has changed since.
    guided: Option<Arc<Document>>,
}

/// A draft as it was at one time, which any thread can build without reading its files again.
pub struct Recipe {
    pub document: Arc<Document>,
    pub folder: PathBuf,
    cache: Arc<Mutex<SceneCache>>,
}

impl Recipe {
    pub fn build(&self, progress: &Progress) -> Result<Scene> {
        Ok(locked(&self.cache).build(&self.document, &self.folder, |done, step| progress.set(done, step))?)
    }
}

impl Workbench {
    /// Its stage is empty until the first build ends.
    pub fn new(draft: Draft, options: ReadOptions) -> Result<Self> {
        Ok(Self {
            draft,
            options,
            stage: Stage::new(Arc::default(), Scene::default())?.into(),
            fault: None,
            cache: Mutex::new(SceneCache::new(options)).into(),
            building: None,
            asked_for: None,
            guides: IndexMap::new(),
            guided: None,
        })
    }

    pub fn stage(&self) -> &Arc<Stage> {
        &self.stage
    }

    pub fn fault(&self) -> Option<&str> {
        self.fault.as_deref()
    }

    /// As of the last [`update`](Self::update).
    pub fn guides(&self) -> &IndexMap<String, Guide> {
        &self.guides
    }

    pub fn building(&self) -> Option<&Task<Stage>> {
        self.building.as_ref()
    }

    /// Whether the stage is that of the draft's present keys.
    #[cfg(test)]
    pub fn is_up_to_date(&self) -> bool {
        Arc::ptr_eq(&self.stage.document, self.draft.document())
    }

    pub fn recipe(&self) -> Recipe {
        Recipe {
            document: self.draft.document().clone(),
            folder: self.draft.folder().into(),
            cache: self.cache.clone(),
        }
    }

    /// Takes a finished build, and begins another if the keys have changed. It never waits. Edits that are made during
    /// a build are gathered into the next one, so a drag is followed as fast as the scene allows.
    pub fn update(&mut self) {
        if let Some(task) = self.building.take_if(|task| task.is_finished()) {
            match task.finish() {
                Ok(stage) => {
                    self.stage = stage.into();
                    self.fault = None;
                    // The ground may have changed.
                    self.guides.retain(|_, guide| guide.keys.drape.is_none());
                    self.guided = None;
                }
                Err(error) => self.fault = Some(error.to_string()),
            }
        }
        let document = self.draft.document().clone();
        let is_present =
            |keys: &Option<Arc<Document>>| keys.as_ref().is_some_and(|keys| Arc::ptr_eq(keys, &document));
        if self.building.is_none() && !is_present(&self.asked_for) {
            let recipe = self.recipe();
            self.asked_for = Some(document.clone());
            self.building = Some(Task::start(move |progress| {
                let scene = recipe.build(progress)?;
                progress.set(1.0, "looking for faults");
                Stage::new(recipe.document, scene)
            }));
        }
        if !is_present(&self.guided) {
            self.renew_guides(&document);
            self.guided = Some(document);
        }
    }

    /// Looks for changes to the scene file and to the files that it names.
    pub fn follow_disk(&mut self) {
        self.draft.follow_disk();
        self.cache.clear_poison();
        if self.cache.try_lock().is_ok_and(|cache| cache.is_stale()) {
            self.asked_for = None;
        }
    }

    fn renew_guides(&mut self, document: &Document) {
        let mut old = std::mem::take(&mut self.guides);
        for (name, keys) in document.splines.iter() {
            let kept = old
                .swap_remove(name)
                .filter(|guide| guide.keys == *keys && guide.version == document.version);
            let guide = kept.or_else(|| Guide::new(document, name, self.stage.ground.as_ref()));
            self.guides.extend(guide.map(|guide| (name.into(), guide)));
        }
    }
}
