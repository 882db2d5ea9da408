//! Choosing files, by the system's dialog or by dropping them, and asking before edits are lost.

use std::path::{Path, PathBuf};

use eframe::egui::{Modal, Ui, ViewportCommand};
use serde_json::Value;

use super::Editor;
use super::commands::Command;
use crate::Result;
use crate::edit::adding::{self, Role};
use crate::edit::draft::Draft;
use crate::edit::items::{Item, relative_path};
use crate::edit::keys::FileKind;
use crate::edit::task::Task;
use crate::edit::workbench::Workbench;

/// What a file is being chosen for.
#[derive(Clone, Debug, PartialEq)]
pub enum Purpose {
    Open,
    /// With what to go on to, once it is saved.
    SaveAs(Option<Leaving>),
    Output,
    Add(Role),
    /// A key of an item, by its path such as `/extrude/texture`.
    Key(Item, String, FileKind),
}

/// A way to leave the present scene.
#[derive(Clone, Debug, PartialEq)]
pub enum Leaving {
    Quit,
    New,
    Open(PathBuf),
}

pub struct Dialog {
    purpose: Purpose,
    answer: Task<Option<PathBuf>>,
}

impl Dialog {
    /// The window goes on being drawn while it is open.
    pub fn show(purpose: Purpose, draft: &Draft) -> Self {
        let (title, extensions) = match &purpose {
            Purpose::Open => ("Open a scene", FileKind::Json.extensions()),
            Purpose::SaveAs(_) => ("Save the scene as", FileKind::Json.extensions()),
            Purpose::Output => ("Bake to", &["glb", "obj", "stl"][..]),
            Purpose::Add(role) => ("Add a file", role.file_kind().extensions()),
            Purpose::Key(.., kind) => ("Choose a file", kind.extensions()),
        };
        let is_saving = matches!(purpose, Purpose::SaveAs(_) | Purpose::Output);
        // Some dialogs tell .CSV from .csv.
        let patterns = Vec::from_iter(
            extensions.iter().flat_map(|&extension| [extension.into(), extension.to_uppercase()]),
        );
        let dialog = rfd::AsyncFileDialog::new()
            .set_title(title)
            .set_directory(draft.folder())
            .add_filter(extensions.join(", "), &patterns);
        let stem = draft.path().and_then(Path::file_stem).unwrap_or("scene".as_ref()).display();
        let wait = |file: Option<rfd::FileHandle>| Ok(file.map(|file| file.path().into()));
        let answer = if is_saving {
            let answer = dialog.set_file_name(format!("{stem}.{}", extensions[0])).save_file();
            Task::start(move |_| wait(pollster::block_on(answer)))
        } else {
            let answer = dialog.pick_file();
            Task::start(move |_| wait(pollster::block_on(answer)))
        };
        Self { purpose, answer }
    }
}

impl Editor {
    /// Acts on a dialog that has closed, and on files that have been dropped.
    pub(super) fn take_files(&mut self, ui: &Ui) -> Result<()> {
        if let Some(Dialog { purpose, answer }) = self.dialog.take_if(|dialog| dialog.answer.is_finished()) {
            match answer.finish()? {
                Some(file) => self.use_file(purpose, file, ui)?,
                // A dialog that could not be shown gives the same answer as one that was cancelled.
                None if cfg!(target_os = "linux") => {
                    self.status = Ok(
                        "No file was chosen. If no dialog appeared, install xdg-desktop-portal or zenity."
                            .into(),
                    );
                }
                None => {}
            }
        }
        for file in ui
            .input(|input| Vec::from_iter(input.raw.dropped_files.iter().map(|file| file.path().to_owned())))
        {
            let purpose = if FileKind::Json.includes(&file) {
                Some(Purpose::Open)
            } else {
                Role::of(&file).map(Purpose::Add)
            };
            let unknown =
                || format!("{} is no mesh, height map, path file or scene that can be read", file.display());
            self.use_file(purpose.ok_or_else(unknown)?, file, ui)?;
        }
        Ok(())
    }

    fn use_file(&mut self, purpose: Purpose, file: PathBuf, ui: &Ui) -> Result<()> {
        match purpose {
            Purpose::Open => self.ask_to_leave(Leaving::Open(file), ui)?,
            Purpose::SaveAs(leaving) => {
                self.save_as(file)?;
                leaving.map_or(Ok(()), |leaving| self.leave(leaving, ui))?;
            }
            Purpose::Output => {
                (self.output, self.replaceable) = (Some(file.display().to_string()), Some(file))
            }
            Purpose::Add(role) => {
                adding::file(&mut self.bench, &file, role)?;
                // A tile is not drawn in a scene that has anything else, until a bend uses it.
                self.viewport.frames_next_stage |=
                    role != Role::Mesh || self.bench.stage().set.bends().len() == 0;
            }
            Purpose::Key(item, path, _) => {
                let relative = relative_path(&file, self.bench.draft.folder())?;
                self.bench.draft.step(|document, _| {
                    let mut values = Value::from(item.values(document)?);
                    *values.pointer_mut(&path).ok_or("that key has gone; tick it again")? = relative.into();
                    item.set_values(document, serde_json::from_value(values)?)
                })?;
            }
        }
        Ok(())
    }

    fn save_as(&mut self, mut file: PathBuf) -> Result<()> {
        // The dialog has asked before replacing the name that was typed, and no other.
        let is_completed = !FileKind::Json.includes(&file);
        if is_completed {
            file.as_mut_os_string().push(".json");
        }
        if is_completed && file.exists() {
            return Err(
                format!("{} exists; choose it by its whole name to replace it", file.display()).into()
            );
        }
        if file.canonicalize().is_ok_and(|file| self.bench.stage().inputs.contains(&file)) {
            return Err(format!("the scene reads {}; save it under another name", file.display()).into());
        }
        self.bench.draft.save_as(&file)?;
        self.status = Ok(format!("saved {}", file.display()));
        Ok(())
    }

    pub(super) fn ask_to_leave(&mut self, leaving: Leaving, ui: &Ui) -> Result<()> {
        if self.bench.draft.has_unsaved_edits() {
            self.asking = Some(leaving);
            return Ok(());
        }
        self.leave(leaving, ui)
    }

    fn leave(&mut self, leaving: Leaving, ui: &Ui) -> Result<()> {
        let draft = match leaving {
            Leaving::New => Draft::untitled()?,
            Leaving::Open(file) => Draft::open(&file)?,
            Leaving::Quit => {
                self.may_close = true;
                ui.ctx().send_viewport_cmd(ViewportCommand::Close);
                return Ok(());
            }
        };
        self.bench = Workbench::new(draft, self.bench.options)?;
        // What was asked for or agreed to was for the other scene.
        (self.output, self.replaceable, self.conversion, self.dialog) = (None, None, None, None);
        self.panel = Default::default();
        self.viewport.reset();
        Ok(())
    }

    /// Asks whether to save, if the user is leaving a scene that has edits.
    pub(super) fn show_question(&mut self, ui: &Ui) -> Result<()> {
        let Some(leaving) = self.asking.take() else { return Ok(()) };
        if !self.bench.draft.has_unsaved_edits() {
            return self.leave(leaving, ui);
        }
        let modal = Modal::new(ui.make_persistent_id("leaving")).show(ui.ctx(), |ui| {
            ui.heading("Save your edits first?");
            let [save, discard, cancel] =
                ui.horizontal(|ui| ["Save", "Discard", "Cancel"].map(|label| ui.button(label))).inner;
            if ui.memory(|memory| memory.focused().is_none()) {
                save.request_focus();
            }
            [save, discard, cancel].map(|button| button.clicked())
        });
        let [saves, discards, cancels] = modal.inner;
        if saves && self.bench.draft.path().is_none() {
            self.waiting.push(Command::Choose(Purpose::SaveAs(Some(leaving))));
        } else if saves {
            self.bench.draft.save()?;
            self.leave(leaving, ui)?;
        } else if discards {
            self.leave(leaving, ui)?;
        } else if !cancels && !modal.should_close() {
            self.asking = Some(leaving);
        }
        Ok(())
    }
}
