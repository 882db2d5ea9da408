//! The actions that have a button or a key.

use std::f64::consts::FRAC_PI_2;
use std::path::PathBuf;

use eframe::egui::{Button, Event, Key, KeyboardShortcut, Modifiers, Ui, ViewportCommand};

use super::Editor;
use crate::Result;
use crate::edit::baking::Baking;
use crate::edit::document::Direction;
use crate::edit::nodes;

#[derive(Clone, Copy, PartialEq)]
pub enum Command {
    Save,
    Bake,
    Quit,
    Undo,
    Redo,
    AddNode,
    InsertNode,
    DeleteNode,
    FrameAll,
    FromFront,
    FromSide,
    FromAbove,
    LoadTheirs,
    KeepMine,
}

/// Redo comes before undo, whose shortcut also matches with Shift held.
const SHORTCUTS: [(Command, Modifiers, Key); 14] = [
    (Command::Save, Modifiers::COMMAND, Key::S),
    (Command::Bake, Modifiers::COMMAND, Key::B),
    (Command::Quit, Modifiers::COMMAND, Key::Q),
    (Command::Redo, Modifiers::COMMAND.plus(Modifiers::SHIFT), Key::Z),
    (Command::Redo, Modifiers::COMMAND, Key::Y),
    (Command::Undo, Modifiers::COMMAND, Key::Z),
    (Command::AddNode, Modifiers::NONE, Key::A),
    (Command::InsertNode, Modifiers::NONE, Key::I),
    (Command::DeleteNode, Modifiers::NONE, Key::Delete),
    (Command::DeleteNode, Modifiers::NONE, Key::Backspace),
    (Command::FrameAll, Modifiers::NONE, Key::F),
    (Command::FromFront, Modifiers::NONE, Key::Num1),
    (Command::FromSide, Modifiers::NONE, Key::Num3),
    (Command::FromAbove, Modifiers::NONE, Key::Num7),
];

impl Command {
    /// Those whose keys were pressed. A text field keeps the keys that mean something in it.
    pub fn pressed(ui: &Ui) -> Vec<Self> {
        let is_typing = ui.ctx().text_edit_focused();
        if !is_typing {
            // Holding Delete must not eat one node after another.
            let is_repeat = |event: &Event| matches!(event, Event::Key { repeat: true, modifiers, .. } if modifiers.is_none());
            ui.input_mut(|input| input.events.retain(|event| !is_repeat(event)));
        }
        let pressed = SHORTCUTS.into_iter().filter(|&(command, modifiers, key)| {
            (!is_typing || matches!(command, Self::Save | Self::Bake | Self::Quit))
                && ui.input_mut(|input| input.consume_key(modifiers, key))
        });
        pressed.map(|(command, ..)| command).collect()
    }

    fn label(self) -> &'static str {
        match self {
            Self::Save => "Save",
            Self::Bake => "Bake",
            Self::Quit => "Quit",
            Self::Undo => "Undo",
            Self::Redo => "Redo",
            Self::AddNode => "Add at end",
            Self::InsertNode => "Insert after",
            Self::DeleteNode => "Delete",
            Self::FrameAll => "Frame all",
            Self::FromFront => "Front",
            Self::FromSide => "Side",
            Self::FromAbove => "Top",
            Self::LoadTheirs => "Load the file",
            Self::KeepMine => "Keep mine",
        }
    }
}

impl Editor {
    pub(super) fn buttons(&mut self, ui: &mut Ui, commands: &[Command]) {
        for &command in commands {
            let mut button = ui.add_enabled(self.can_perform(command), Button::new(command.label()));
            if let Some(&(_, modifiers, key)) = SHORTCUTS.iter().find(|(found, ..)| *found == command) {
                button =
                    button.on_hover_text(ui.ctx().format_shortcut(&KeyboardShortcut::new(modifiers, key)));
            }
            if button.clicked() {
                self.waiting.push(command);
            }
        }
    }

    pub(super) fn perform(&mut self, command: Command, ui: &Ui) {
        self.status = Ok(String::new());
        let performed = self.try_perform(command, ui);
        self.report(performed);
    }

    fn can_perform(&self, command: Command) -> bool {
        match command {
            Command::Undo => self.document.can_travel(Direction::Undo),
            Command::Redo => self.document.can_travel(Direction::Redo),
            Command::Bake => self.baking.is_none(),
            Command::DeleteNode => self.document.selection.node.is_some(),
            _ => true,
        }
    }

    fn try_perform(&mut self, command: Command, ui: &Ui) -> Result<()> {
        let (document, orbit) = (&mut self.document, &mut self.viewport.orbit);
        match command {
            Command::Save => {
                document.save()?;
                self.status = Ok(format!("saved {}", document.path().display()));
            }
            Command::Bake => {
                document.commit()?;
                let output = PathBuf::from(self.output.trim());
                if self.replaceable.replace(output.clone()).as_ref() != Some(&output) && output.exists() {
                    return Err(format!("{} exists; bake again to replace it", output.display()).into());
                }
                self.baking.get_or_insert_with(|| Baking::start(document, output));
                self.status = Ok("baking".into());
            }
            Command::Quit => ui.ctx().send_viewport_cmd(ViewportCommand::Close),
            Command::Undo => document.travel(Direction::Undo)?,
            Command::Redo => document.travel(Direction::Redo)?,
            Command::AddNode => nodes::add(document, None)?,
            Command::InsertNode => nodes::insert(document, None)?,
            Command::DeleteNode => nodes::delete(document)?,
            Command::FrameAll => orbit.frame(document.stage())?,
            Command::FromFront => orbit.look_from(0.0, 0.0),
            Command::FromSide => orbit.look_from(FRAC_PI_2, 0.0),
            Command::FromAbove => orbit.look_from(0.0, FRAC_PI_2),
            Command::LoadTheirs => document.load_from_disk()?,
            Command::KeepMine => document.pass_over_disk()?,
        }
        Ok(())
    }
}
