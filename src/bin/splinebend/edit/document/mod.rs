//! An open scene: its edits, their history, and its file.
//!
//! The text is the truth. An edit changes the stage at once, so that a drag is live; committing it
//! changes the text and builds the stage again from that, so that what is drawn is what will bake.

mod history;
mod json;
mod keys;
mod stage;
mod watch;

use std::collections::HashMap;
use std::path::{Path, PathBuf};

pub use history::Direction;
use history::{History, Snapshot};
use splinebend::Spline;
use splinebend::io::ReadOptions;
use splinebend::io::TextFile;
use splinebend::io::document::BendKeys;
pub use stage::{Stage, StagedWarning, parse};
use watch::Watch;

use crate::Result;

/// Indices of a spline of the stage, and of one of its nodes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Selection {
    pub spline: usize,
    pub node: Option<usize>,
}

/// Why the scene that is shown is not the one on disk.
#[derive(Clone, Debug, PartialEq)]
pub enum Trouble {
    /// The file, or one that it names, cannot be read.
    Broken(String),
    /// The file has changed, and there are edits here too.
    Conflict,
}

/// What an edit that is not yet committed has replaced.
enum Replaced {
    Spline(usize, Box<Spline>, Selection),
    Bend(usize, Box<BendKeys>),
}

/// Counts that rise when the stage is built again, and when it changes at all.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Revision {
    pub builds: u64,
    changes: u64,
}

pub struct Document {
    pub selection: Selection,
    path: PathBuf,
    options: ReadOptions,
    text: String,
    /// What the file held when it was last loaded, saved or passed over.
    known: TextFile,
    watch: Watch,
    trouble: Option<Trouble>,
    stage: Stage,
    revision: Revision,
    replaced: Option<Replaced>,
    /// The last settings of each edited bend, with the keys that they rule out.
    tried: HashMap<usize, BendKeys>,
    history: History,
}

impl Document {
    pub fn open(path: &Path, options: ReadOptions) -> Result<Self> {
        let mut watch = Watch::default();
        watch.add(path);
        let known = TextFile::read(path)?;
        let stage = Stage::build(&known.text, path, options)
            .map_err(|error| format!("{}: {error}", path.display()))?;
        stage.inputs.iter().for_each(|input| watch.add(input));
        Ok(Self {
            selection: Selection::default(),
            path: path.into(),
            options,
            text: known.text.clone(),
            known,
            watch,
            trouble: None,
            stage,
            revision: Revision::default(),
            replaced: None,
            tried: HashMap::new(),
            history: History::default(),
        })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn options(&self) -> ReadOptions {
        self.options
    }

    /// As of the last commit.
    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn stage(&self) -> &Stage {
        &self.stage
    }

    pub fn revision(&self) -> Revision {
        self.revision
    }

    pub fn trouble(&self) -> Option<&Trouble> {
        self.trouble.as_ref()
    }

    pub fn has_unsaved_edits(&self) -> bool {
        self.replaced.is_some() || self.text != self.known.text
    }

    /// Changes the selected spline live. All changes up to the next commit are one step to undo.
    pub fn edit_spline<T>(&mut self, edit: impl FnOnce(&mut Spline) -> splinebend::Result<T>) -> Result<T> {
        let index = self.selection.spline;
        if !matches!(self.replaced, Some(Replaced::Spline(editing, ..)) if editing == index) {
            self.commit()?;
        }
        let staged = self.stage.splines.get(index).ok_or("the scene has no spline; add one to its file")?;
        if !staged.is_editable {
            return Err(
                "this spline comes from another, or from a file of paths; `splinebend import` makes nodes of a file".into()
            );
        }
        let spline = self.stage.set.spline_mut(staged.id)?;
        self.replaced.get_or_insert_with(|| Replaced::Spline(index, spline.clone().into(), self.selection));
        self.revision.changes += 1;
        Ok(edit(spline)?)
    }

    /// Likewise for a bend of the file.
    pub fn edit_bend(&mut self, index: usize, wanted: BendKeys) -> Result<()> {
        if !matches!(self.replaced, Some(Replaced::Bend(editing, _)) if editing == index) {
            self.commit()?;
        }
        let shown = self.stage.bends[index].keys.clone();
        let wanted = keys::recalling(wanted, &shown, self.tried.get(&index).unwrap_or(&shown));
        self.stage.set_keys(index, keys::consistent(wanted.clone(), &shown))?;
        self.tried.insert(index, wanted);
        self.replaced.get_or_insert(Replaced::Bend(index, shown.into()));
        self.revision.changes += 1;
        Ok(())
    }

    /// Writes the live changes into the text. If that is no valid scene, they are taken back.
    pub fn commit(&mut self) -> Result<()> {
        let Some(replaced) = &self.replaced else { return Ok(()) };
        let mut text = self.text.clone();
        let (written, selection) = match replaced {
            Replaced::Spline(index, old, selection) => {
                let staged = &self.stage.splines[*index];
                let new = self.stage.set.spline(staged.id)?;
                (keys::write_spline(&mut text, &staged.name, old, new), *selection)
            }
            Replaced::Bend(index, old) => {
                (keys::write_bend(&mut text, *index, old, &self.stage.bends[*index].keys), self.selection)
            }
        };
        if written.is_ok() && text == self.text {
            return self.restore_stage();
        }
        written.and_then(|()| self.step_to(text, selection)).or_else(|error| self.cancel().and(Err(error)))
    }

    /// Takes back the live changes, and what they selected.
    pub fn cancel(&mut self) -> Result<()> {
        if let Some(Replaced::Spline(.., selection)) = self.replaced {
            self.selection = selection;
        }
        self.restore_stage()
    }

    /// Makes the stage what the text describes again.
    fn restore_stage(&mut self) -> Result<()> {
        match self.replaced.take() {
            None => return Ok(()),
            Some(Replaced::Spline(index, old, _)) => {
                *self.stage.set.spline_mut(self.stage.splines[index].id)? = *old;
            }
            Some(Replaced::Bend(index, old)) => self.stage.set_keys(index, *old)?,
        }
        self.revision.changes += 1;
        Ok(())
    }

    pub fn can_travel(&self, direction: Direction) -> bool {
        self.history.next(direction).is_some()
    }

    /// Undoes or redoes one step, if there is one.
    pub fn travel(&mut self, direction: Direction) -> Result<()> {
        self.commit()?;
        let Some(next) = self.history.next(direction).cloned() else { return Ok(()) };
        let selection = self.selection;
        let text = self.show(next.text, next.selection)?;
        self.history.step(direction, Snapshot { text, selection });
        Ok(())
    }

    /// Refuses to replace changes on disk that have been neither loaded nor passed over.
    pub fn save(&mut self) -> Result<()> {
        self.commit()?;
        if self.path.exists() && TextFile::read(&self.path)?.text != self.known.text {
            self.trouble = Some(Trouble::Conflict);
            return Err("not saved, since the file has changed on disk; choose which version to keep".into());
        }
        // Renaming over it would work, and defeat the locks of version control.
        if self.path.metadata().is_ok_and(|metadata| metadata.permissions().readonly()) {
            return Err(
                format!("{} is read-only; make it writable, and save again", self.path.display()).into()
            );
        }
        let mut contents = self.known.clone();
        contents.text.clone_from(&self.text);
        contents.write(&self.path)?;
        self.known = contents;
        // A file that the scene names may still be broken.
        if self.trouble.take().is_some() {
            let shown = self.show(self.text.clone(), self.selection);
            self.trouble = shown.err().map(|error| Trouble::Broken(error.to_string()));
        }
        Ok(())
    }

    /// Follows any changes on disk, unless a live edit is under way. It never drops an edit, and
    /// keeps the last good scene if the new one is broken.
    pub fn follow_disk(&mut self) {
        let changed = if self.replaced.is_none() { self.watch.changed() } else { Vec::new() };
        if changed.is_empty() {
            return;
        }
        let must_build = self.trouble.take().is_some() || changed != [self.path.clone()];
        let followed =
            TextFile::read(&self.path).map_err(Box::<dyn std::error::Error>::from).and_then(|found| {
                if found.text == self.text || found.text == self.known.text {
                    self.known = found;
                    if must_build {
                        self.show(self.text.clone(), self.selection)?;
                    }
                } else if self.has_unsaved_edits() {
                    self.trouble = Some(Trouble::Conflict);
                } else {
                    self.load(found)?;
                }
                Ok(())
            });
        if let Err(error) = followed {
            // Mending it may mean creating a file that is missing.
            if let Some(file) = error.downcast_ref().and_then(splinebend::io::Error::file) {
                self.watch.add(file);
            }
            self.trouble = Some(Trouble::Broken(error.to_string()));
        }
    }

    /// Shows what is on disk. Undo brings back what was shown.
    pub fn load_from_disk(&mut self) -> Result<()> {
        self.commit()?;
        self.load(TextFile::read(&self.path)?)
    }

    fn load(&mut self, found: TextFile) -> Result<()> {
        let selection = self.selection;
        let name = self.stage.splines.get(selection.spline).map(|spline| spline.name.clone());
        self.step_to(found.text.clone(), selection)?;
        if let Some(spline) = self.stage.splines.iter().position(|spline| Some(&spline.name) == name.as_ref())
        {
            self.select(Selection { spline, ..selection });
        }
        self.tried.clear();
        (self.known, self.trouble) = (found, None);
        Ok(())
    }

    /// Keeps what is shown, so that the next save replaces what is on disk.
    pub fn pass_over_disk(&mut self) -> Result<()> {
        (self.known, self.trouble) = (TextFile::read(&self.path)?, None);
        Ok(())
    }

    /// Shows a new text, as a step whose undoing restores `selection`.
    fn step_to(&mut self, text: String, selection: Selection) -> Result<()> {
        let text = self.show(text, self.selection)?;
        self.history.record(Snapshot { text, selection });
        Ok(())
    }

    /// Builds a text and returns the one that it replaces. An error changes nothing.
    fn show(&mut self, text: String, selection: Selection) -> Result<String> {
        self.stage = Stage::build(&text, &self.path, self.options)?;
        self.stage.inputs.iter().for_each(|input| self.watch.add(input));
        self.revision.builds += 1;
        self.replaced = None;
        self.select(selection);
        Ok(std::mem::replace(&mut self.text, text))
    }

    /// Selects as much of it as the stage has.
    fn select(&mut self, selection: Selection) {
        self.selection = self.stage.spline(selection.spline).map_or(Selection::default(), |spline| {
            Selection { node: selection.node.filter(|&node| node < spline.nodes().len()), ..selection }
        });
    }
}
