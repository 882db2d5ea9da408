//! Undo and redo.

use std::collections::VecDeque;
use std::path::PathBuf;

use super::Selection;

/// The oldest steps are forgotten once their texts take more than this many bytes.
const MAX_BYTES: usize = 256 << 20;

#[derive(Clone)]
pub struct Snapshot {
    pub text: String,
    /// What its paths are relative to. The scene may since have been saved in another folder.
    pub folder: PathBuf,
    pub selection: Selection,
}

#[derive(Clone, Copy)]
pub enum Direction {
    Undo,
    Redo,
}

/// The steps in each direction, with the nearest last.
#[derive(Default)]
pub struct History([VecDeque<Snapshot>; 2]);

impl History {
    /// Keeps the state before an edit.
    pub fn record(&mut self, before: Snapshot) {
        let [undo, redo] = &mut self.0;
        redo.clear();
        while undo.iter().map(|step| step.text.len()).sum::<usize>() > MAX_BYTES {
            undo.pop_front();
        }
        undo.push_back(before);
    }

    pub fn next(&self, direction: Direction) -> Option<&Snapshot> {
        self.0[direction as usize].back()
    }

    /// Moves to [`next`](Self::next), and keeps the present state for the way back.
    pub fn step(&mut self, direction: Direction, present: Snapshot) {
        self.0[direction as usize].pop_back();
        self.0[1 - direction as usize].push_back(present);
    }
}
