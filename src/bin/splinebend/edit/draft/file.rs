//! Opening and saving a draft, and following changes to its file.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use splinebend::io::{Document, TextFile};

use super::{Draft, Snapshot};
use crate::Result;

/// Why the scene that is shown is not the one on disk.
#[derive(Clone, Debug, PartialEq)]
pub enum Trouble {
    /// The file cannot be read.
    Broken(String),
    /// The file has changed, and there are edits here too.
    Conflict,
}

pub(super) struct SceneFile {
    /// `None` until a new scene is saved.
    path: Option<PathBuf>,
    /// What the file held when it was last loaded, saved or passed over. For a new one, an empty scene.
    pub known: TextFile,
    /// Its time and size when it was last looked at. Polling works on network drives, and however it is replaced.
    stamp: Option<(SystemTime, u64)>,
    trouble: Option<Trouble>,
}

impl SceneFile {
    fn blank(path: Option<&Path>) -> Result<Self> {
        let mut file =
            Self { path: path.map(Into::into), known: TextFile::default(), stamp: None, trouble: None };
        file.known.text = Document::default().to_text()?;
        file.has_changed();
        Ok(file)
    }

    /// Since the last call.
    fn has_changed(&mut self) -> bool {
        let metadata = self.path.as_ref().and_then(|path| path.metadata().ok());
        let stamp = metadata.and_then(|metadata| Some((metadata.modified().ok()?, metadata.len())));
        std::mem::replace(&mut self.stamp, stamp) != stamp
    }

    fn read(&self) -> Result<TextFile> {
        Ok(TextFile::read(self.path.as_ref().ok_or("this scene has no file yet; save it first")?)?)
    }

    pub fn parse(&self, contents: &TextFile) -> Result<Document> {
        let path = self.path.clone().unwrap_or_default();
        Ok(Document::parse(&contents.text).map_err(|error| format!("{}: {error}", path.display()))?)
    }
}

fn folder_of(path: &Path) -> Result<PathBuf> {
    let folder = std::path::absolute(path)?.parent().unwrap_or(path).canonicalize();
    Ok(folder.map_err(|error| {
        format!("{}: its folder cannot be opened ({error}); check the path", path.display())
    })?)
}

impl Draft {
    /// An empty scene, whose paths are relative to the current folder until it is saved.
    pub fn untitled() -> Result<Self> {
        Self::new(SceneFile::blank(None)?, Path::new(".").canonicalize()?)
    }

    /// If there is no such file yet, an empty scene that will be saved there.
    pub fn open(path: &Path) -> Result<Self> {
        let mut file = SceneFile::blank(Some(path))?;
        if path.exists() {
            file.known = file.read()?;
        }
        Self::new(file, folder_of(path)?)
    }

    pub fn path(&self) -> Option<&Path> {
        self.file.path.as_deref()
    }

    pub fn trouble(&self) -> Option<&Trouble> {
        self.file.trouble.as_ref()
    }

    pub fn has_unsaved_edits(&self) -> bool {
        self.selected_before.is_some() || self.text != self.file.known.text
    }

    /// Refuses to replace changes on disk that have been neither loaded nor passed over.
    pub fn save(&mut self) -> Result<()> {
        let path = self.file.path.clone().ok_or("this scene has no file yet; use Save as")?;
        if path.exists() && self.file.read()?.text != self.file.known.text {
            self.file.trouble = Some(Trouble::Conflict);
            return Err("not saved, since the file has changed on disk; choose which version to keep".into());
        }
        self.save_as(&path)
    }

    /// Replaces whatever is there. The scene's paths are rewritten so that they lead to the same files.
    pub fn save_as(&mut self, path: &Path) -> Result<()> {
        self.commit()?;
        // Renaming over it would work, and defeat the locks of version control.
        if path.metadata().is_ok_and(|metadata| metadata.permissions().readonly()) {
            return Err(format!("{} is read-only; make it writable, and save again", path.display()).into());
        }
        let (folder, snapshot, mut contents) = (folder_of(path)?, self.snapshot(), self.file.known.clone());
        (contents.text, _) = snapshot.moved_to(&folder)?;
        contents.write(path)?;
        self.file = SceneFile { known: contents, ..SceneFile::blank(Some(path))? };
        if folder != self.folder {
            self.folder = folder;
            self.restore(snapshot)?;
        }
        Ok(())
    }

    /// Follows a change on disk, unless a live edit is under way. It never drops an edit, and keeps the scene that it
    /// has if the new one cannot be read.
    pub fn follow_disk(&mut self) {
        if self.selected_before.is_some() || !self.file.has_changed() {
            return;
        }
        self.file.trouble = None;
        let followed = self.file.read().and_then(|found| {
            if found.text == self.text || found.text == self.file.known.text {
                self.file.known = found;
            } else if self.has_unsaved_edits() {
                self.file.trouble = Some(Trouble::Conflict);
            } else {
                self.load(found)?;
            }
            Ok(())
        });
        if let Err(error) = followed {
            self.file.trouble = Some(Trouble::Broken(error.to_string()));
        }
    }

    /// Shows what is on disk. Undo brings back what was shown.
    pub fn load_from_disk(&mut self) -> Result<()> {
        self.commit()?;
        self.load(self.file.read()?)
    }

    /// Keeps what is shown, so that the next save replaces what is on disk.
    pub fn pass_over_disk(&mut self) -> Result<()> {
        (self.file.known, self.file.trouble) = (self.file.read()?, None);
        Ok(())
    }

    fn load(&mut self, found: TextFile) -> Result<()> {
        self.file.parse(&found)?;
        let before = self.snapshot();
        self.restore(Snapshot { text: found.text.clone(), ..before.clone() })?;
        self.history.record(before);
        (self.file.known, self.file.trouble) = (found, None);
        Ok(())
    }
}
