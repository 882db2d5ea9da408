//! The commands that have a button or a key. `actions.rs` performs them.

use eframe::egui::{Event, Key, KeyboardShortcut, Modifiers, Ui};
use splinebend::io::document::ShapeKey;

use super::dialogs::Purpose;
use crate::edit::adding::Role;
use crate::edit::items::Item;

#[derive(Clone, Debug, PartialEq)]
pub enum Command {
    New,
    Choose(Purpose),
    Save,
    Bake,
    Quit,
    Undo,
    Redo,
    LoadTheirs,
    KeepMine,

    Select(Item),
    SelectAllNodes,
    FindKey,
    AddShape(ShapeKey),
    Draw,
    AddBeside(String),
    AddBend { mesh: String, spline: String, is_placed: bool },
    Rename(Item, String),
    Duplicate,
    Remove,
    MakeNodes,
    AddNode,
    InsertNode,
    DeleteNodes,

    FrameSelection,
    FrameAll,
    FromFront,
    FromSide,
    FromAbove,
    ToggleSnap,
    ToggleGuides,
    DrawAnyway,
}

const SHIFT_COMMAND: Modifiers = Modifiers::COMMAND.plus(Modifiers::SHIFT);

/// A shortcut also matches with Shift held, so those that need Shift come first.
const SHORTCUTS: [(Command, Modifiers, Key); 24] = [
    (Command::Choose(Purpose::SaveAs(None)), SHIFT_COMMAND, Key::S),
    (Command::Redo, SHIFT_COMMAND, Key::Z),
    (Command::New, Modifiers::COMMAND, Key::N),
    (Command::Choose(Purpose::Open), Modifiers::COMMAND, Key::O),
    (Command::Save, Modifiers::COMMAND, Key::S),
    (Command::Bake, Modifiers::COMMAND, Key::B),
    (Command::Quit, Modifiers::COMMAND, Key::Q),
    (Command::Redo, Modifiers::COMMAND, Key::Y),
    (Command::Undo, Modifiers::COMMAND, Key::Z),
    (Command::SelectAllNodes, Modifiers::COMMAND, Key::A),
    (Command::FindKey, Modifiers::COMMAND, Key::F),
    (Command::Duplicate, Modifiers::COMMAND, Key::D),
    (Command::Draw, Modifiers::NONE, Key::D),
    (Command::AddNode, Modifiers::NONE, Key::A),
    (Command::InsertNode, Modifiers::NONE, Key::I),
    (Command::DeleteNodes, Modifiers::NONE, Key::Delete),
    (Command::DeleteNodes, Modifiers::NONE, Key::Backspace),
    (Command::FrameSelection, Modifiers::NONE, Key::F),
    (Command::FrameAll, Modifiers::NONE, Key::Home),
    (Command::FromFront, Modifiers::NONE, Key::Num1),
    (Command::FromSide, Modifiers::NONE, Key::Num3),
    (Command::FromAbove, Modifiers::NONE, Key::Num7),
    (Command::ToggleSnap, Modifiers::NONE, Key::S),
    (Command::ToggleGuides, Modifiers::NONE, Key::H),
];

impl Command {
    /// Those whose keys were pressed, in order. A text field keeps the keys that mean something in it.
    pub fn pressed(ui: &Ui) -> Vec<Self> {
        let (mut is_typing, mut pressed) = (ui.ctx().text_edit_focused(), Vec::new());
        let mut take = |event: &Event| {
            let &Event::Key { key, pressed: true, repeat, modifiers, .. } = event else { return false };
            let found = SHORTCUTS
                .into_iter()
                .find(|shortcut| key == shortcut.2 && modifiers.matches_logically(shortcut.1));
            let Some((command, ..)) = found.filter(|(command, ..)| !is_typing || command.interrupts_typing())
            else {
                return false;
            };
            // A slow frame can hold both the shortcut that starts a search and the first keys of the search.
            is_typing |= command == Self::FindKey;
            // Holding Delete must not eat one node after another.
            if !repeat || matches!(command, Self::Undo | Self::Redo) {
                pressed.push(command);
            }
            true
        };
        ui.input_mut(|input| input.events.retain(|event| !take(event)));
        pressed
    }

    fn interrupts_typing(&self) -> bool {
        matches!(self, Self::Choose(_) | Self::Save | Self::Bake | Self::Quit | Self::FindKey)
    }

    pub fn shortcut(&self) -> Option<KeyboardShortcut> {
        let (_, modifiers, key) = SHORTCUTS.into_iter().find(|(command, ..)| command == self)?;
        Some(KeyboardShortcut::new(modifiers, key))
    }

    pub fn label(&self) -> String {
        match self {
            Self::New => "New",
            Self::Choose(Purpose::Open) => "Open…",
            Self::Choose(Purpose::SaveAs(_)) => "Save as…",
            Self::Choose(Purpose::Add(Role::Mesh)) => "From a file…",
            Self::Choose(Purpose::Add(Role::Heightmap)) => "Ground from a height map…",
            Self::Choose(Purpose::Add(Role::GroundMesh)) => "Ground from a mesh file…",
            Self::Choose(Purpose::Add(Role::Paths)) => "From a path file…",
            Self::Choose(Purpose::Output | Purpose::Key(..)) => "…",
            Self::Draw => "Draw by clicking",
            Self::AddBeside(spline) => return format!("Beside {spline}"),
            Self::AddShape(shape) => return format!("{shape:?}"),
            Self::AddBend { mesh, spline, is_placed: false } => return format!("Bend {mesh} along {spline}"),
            Self::AddBend { mesh, spline, is_placed: true } => {
                return format!("Place copies of {mesh} along {spline}");
            }
            Self::MakeNodes => "Make nodes",
            Self::AddNode => "Add at end",
            Self::InsertNode => "Insert after",
            Self::DeleteNodes => "Delete",
            Self::FrameSelection => "Frame",
            Self::FrameAll => "All",
            Self::FromFront => "Front",
            Self::FromSide => "Side",
            Self::FromAbove => "Top",
            Self::ToggleSnap => "Snap",
            Self::ToggleGuides => "Curves",
            Self::DrawAnyway => "Draw it anyway",
            Self::LoadTheirs => "Load the file",
            Self::KeepMine => "Keep mine",
            _ => return format!("{self:?}"),
        }
        .into()
    }
}
