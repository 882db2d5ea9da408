//! Baking the scene as it is shown, saved or not, while the window goes on.

use std::path::PathBuf;
use std::thread::JoinHandle;

use splinebend::io;
use splinebend::{Backend, Baker};

use super::document::{Document, parse};
use crate::Result;
use crate::messages::counted;

pub struct Baking(JoinHandle<io::Result<String>>);

impl Baking {
    pub fn start(document: &Document, output: PathBuf) -> Self {
        let (text, path, options) =
            (document.text().to_owned(), document.path().to_owned(), document.options());
        Self(std::thread::spawn(move || {
            let written = parse(&text, &path, options)?.bake_to(&output, &mut Baker::new(Backend::Auto)?)?;
            let vertices =
                written.objects.iter().chain(&written.ground).map(|summary| summary.vertices as usize).sum();
            let summary = format!("wrote {}: {}", output.display(), counted(vertices, "vertex", "vertices"));
            Ok(written.notes.iter().fold(summary, |summary, note| format!("{summary}; {note}")))
        }))
    }

    pub fn is_finished(&self) -> bool {
        self.0.is_finished()
    }

    /// Waits for it, and says what was written.
    pub fn finish(self) -> Result<String> {
        Ok(self.0.join().map_err(|_| "the bake stopped unexpectedly; try `splinebend bake`")??)
    }
}
