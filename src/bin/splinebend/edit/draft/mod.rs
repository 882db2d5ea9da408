//! An open scene: its keys, its text, the history of its edits, and its file.
//!
//! An edit changes the keys at once, so that a drag is live. Committing writes the changed keys into the text, as one
//! step to undo.

mod file;
mod history;
mod rewrite;
mod splice;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use file::SceneFile;
pub use file::Trouble;
pub use history::Direction;
use history::{History, Snapshot};
use splinebend::io::Document;
use splinebend::io::document::NodeKeys;

use super::items::{Item, move_paths};
use crate::Result;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Selection {
    pub item: Item,
    /// Of a selected spline, by their indices. The last one has its handles shown, and its keys in the panel.
    pub nodes: Vec<usize>,
}

impl Selection {
    pub fn of_nodes(spline: &str, nodes: impl IntoIterator<Item = usize>) -> Self {
        Self { item: Item::Spline(spline.into()), nodes: nodes.into_iter().collect() }
    }

    pub fn spline(&self) -> Option<&str> {
        if let Item::Spline(name) = &self.item { Some(name) } else { None }
    }
}

impl From<Item> for Selection {
    fn from(item: Item) -> Self {
        Self { item, nodes: Vec::new() }
    }
}

pub struct Draft {
    selection: Selection,
    /// With the live edits. Each change makes a new one, so its address tells whether anything has changed.
    document: Arc<Document>,
    /// What `text` describes.
    committed: Arc<Document>,
    text: String,
    /// The canonical folder that the scene's paths are relative to.
    folder: PathBuf,
    /// While there are live edits, what was selected before them.
    selected_before: Option<Selection>,
    history: History,
    file: SceneFile,
}

impl Draft {
    fn new(file: SceneFile, folder: PathBuf) -> Result<Self> {
        let document = Arc::new(file.parse(&file.known)?);
        Ok(Self {
            selection: Selection::default(),
            committed: document.clone(),
            document,
            text: file.known.text.clone(),
            folder,
            selected_before: None,
            history: History::default(),
            file,
        })
    }

    pub fn document(&self) -> &Arc<Document> {
        &self.document
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// As of the last commit.
    #[cfg(test)]
    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn selection(&self) -> &Selection {
        &self.selection
    }

    /// Selects as much of it as the scene has.
    pub fn select(&mut self, selection: impl Into<Selection>) {
        let selection = selection.into();
        self.selection =
            if selection.item.name(&self.document).is_some() { selection } else { Selection::default() };
        let count = self.selected_spline_nodes().len();
        self.selection.nodes.retain(|&node| node < count);
    }

    /// All the nodes that the file states for the selected spline.
    pub fn selected_spline_nodes(&self) -> &[NodeKeys] {
        let keys = self.selection.spline().and_then(|name| self.document.splines.get(name));
        keys.and_then(|keys| keys.nodes.as_deref()).unwrap_or_default()
    }

    /// Changes the keys and the selection live. All changes up to the next commit are one step to undo. An edit that
    /// fails changes nothing.
    pub fn edit<T>(&mut self, edit: impl FnOnce(&mut Document, &mut Selection) -> Result<T>) -> Result<T> {
        let (mut document, mut selection) = ((*self.document).clone(), self.selection.clone());
        let outcome = edit(&mut document, &mut selection)?;
        if document != *self.document {
            self.selected_before.get_or_insert_with(|| self.selection.clone());
            self.document = document.into();
        }
        self.select(selection);
        Ok(outcome)
    }

    /// An edit that is a step by itself.
    pub fn step<T>(&mut self, edit: impl FnOnce(&mut Document, &mut Selection) -> Result<T>) -> Result<T> {
        self.commit()?;
        let outcome = self.edit(edit)?;
        self.commit().map(|()| outcome)
    }

    /// Writes the live edits into the text. If a file cannot hold them, they are taken back.
    pub fn commit(&mut self) -> Result<()> {
        let Some(selection) = self.selected_before.clone() else { return Ok(()) };
        let text =
            rewrite::rewritten(&self.text, &self.committed, &self.document).inspect_err(|_| self.cancel())?;
        if text != self.text {
            self.history.record(Snapshot { selection, ..self.snapshot() });
        }
        self.text = text;
        self.committed = self.document.clone();
        self.selected_before = None;
        Ok(())
    }

    /// Takes back the live edits, and what they selected.
    pub fn cancel(&mut self) {
        if let Some(selection) = self.selected_before.take() {
            (self.document, self.selection) = (self.committed.clone(), selection);
        }
    }

    pub fn can_travel(&self, direction: Direction) -> bool {
        self.history.next(direction).is_some()
            || matches!(direction, Direction::Undo) && self.selected_before.is_some()
    }

    /// Undoes or redoes one step, if there is one.
    pub fn travel(&mut self, direction: Direction) -> Result<()> {
        self.commit()?;
        let Some(next) = self.history.next(direction).cloned() else { return Ok(()) };
        let present = self.snapshot();
        self.restore(next)?;
        self.history.step(direction, present);
        Ok(())
    }

    fn snapshot(&self) -> Snapshot {
        Snapshot { text: self.text.clone(), folder: self.folder.clone(), selection: self.selection.clone() }
    }

    /// An error changes nothing.
    fn restore(&mut self, snapshot: Snapshot) -> Result<()> {
        let (text, document) = snapshot.moved_to(&self.folder)?;
        self.document = document.into();
        self.committed = self.document.clone();
        self.text = text;
        self.select(snapshot.selection);
        Ok(())
    }
}

impl Snapshot {
    /// Its text and its keys, with paths that lead to the same files from another folder.
    fn moved_to(&self, folder: &Path) -> Result<(String, Document)> {
        let stated = Document::parse(&self.text)?;
        if folder == self.folder {
            return Ok((self.text.clone(), stated));
        }
        let mut moved = stated.clone();
        move_paths(&mut moved, &self.folder, folder)?;
        Ok((rewrite::rewritten(&self.text, &stated, &moved)?, moved))
    }
}
