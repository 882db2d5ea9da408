//! The actions that have a button or a key.

use std::f64::consts::FRAC_PI_2;

use eframe::egui::{Button, Event, Key, KeyboardShortcut, Modifiers, Ui};
use splinebend::io::document::ShapeKey;

use super::Editor;
use super::dialogs::{Dialog, Leaving, Purpose};
use super::panel::filter_id;
use crate::Result;
use crate::edit::adding::{self, Role};
use crate::edit::draft::{Direction, Selection};
use crate::edit::items::Item;
use crate::edit::pointer::{Drawing, selection_extent, whole_extent};
use crate::edit::{jobs, nodes};
use crate::messages::counted;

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
        let (is_typing, mut pressed) = (ui.ctx().text_edit_focused(), Vec::new());
        let mut take = |event: &Event| {
            let &Event::Key { key, pressed: true, repeat, modifiers, .. } = event else { return false };
            let found = SHORTCUTS
                .into_iter()
                .find(|shortcut| key == shortcut.2 && modifiers.matches_logically(shortcut.1));
            let Some((command, ..)) = found.filter(|(command, ..)| !is_typing || command.interrupts_typing())
            else {
                return false;
            };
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

    fn label(&self) -> String {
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

impl Editor {
    pub(super) fn buttons(&mut self, ui: &mut Ui, commands: &[Command]) {
        for command in commands {
            let is_on = match command {
                Command::ToggleSnap => self.viewport.grid.snaps,
                Command::ToggleGuides => self.viewport.shows_guides,
                _ => false,
            };
            let mut button =
                ui.add_enabled(self.can_perform(command), Button::new(command.label()).selected(is_on));
            if let Some(&(_, modifiers, key)) = SHORTCUTS.iter().find(|(found, ..)| found == command) {
                button =
                    button.on_hover_text(ui.ctx().format_shortcut(&KeyboardShortcut::new(modifiers, key)));
            }
            if button.clicked() {
                self.waiting.push(command.clone());
            }
        }
    }

    pub(super) fn perform(&mut self, command: Command, ui: &Ui) {
        if self.can_perform(&command) {
            self.status = Ok(String::new());
            let performed = self.try_perform(command, ui);
            self.report(performed);
        }
    }

    fn can_perform(&self, command: &Command) -> bool {
        let draft = &self.bench.draft;
        match command {
            Command::Undo => draft.can_travel(Direction::Undo),
            Command::Redo => draft.can_travel(Direction::Redo),
            Command::Bake => self.baking.is_none(),
            Command::Choose(_) => self.dialog.is_none(),
            Command::MakeNodes => self.conversion.is_none(),
            // A new bend's keys depend on its mesh's size, so a mesh that is still being read has to wait.
            Command::AddBend { mesh, .. } => {
                self.bench.stage().mesh_bounds.contains_key(mesh) || self.bench.fault().is_some()
            }
            Command::DeleteNodes => !draft.selection().nodes.is_empty(),
            _ => true,
        }
    }

    fn try_perform(&mut self, command: Command, ui: &Ui) -> Result<()> {
        let (bench, viewport) = (&mut self.bench, &mut self.viewport);
        bench.draft.commit()?;
        match command {
            Command::New => self.ask_to_leave(Leaving::New, ui)?,
            Command::Choose(purpose) => self.dialog = Some(Dialog::show(purpose, &bench.draft)),
            Command::Save => self.save(),
            Command::Bake => self.bake()?,
            Command::Quit => self.ask_to_leave(Leaving::Quit, ui)?,
            Command::Undo => bench.draft.travel(Direction::Undo)?,
            Command::Redo => bench.draft.travel(Direction::Redo)?,
            Command::LoadTheirs => bench.draft.load_from_disk()?,
            Command::KeepMine => bench.draft.pass_over_disk()?,

            Command::Select(item) => bench.draft.select(item),
            Command::SelectAllNodes => {
                let nodes = (0..bench.draft.selected_spline_nodes().len()).collect();
                bench.draft.select(Selection { nodes, ..bench.draft.selection().clone() });
            }
            Command::FindKey => {
                self.panel.filter.clear();
                ui.memory_mut(|memory| memory.request_focus(filter_id()));
            }
            Command::AddShape(shape) => {
                adding::shape(bench, shape)?;
                viewport.frames_next_stage |= bench.stage().set.bends().len() == 0;
            }
            Command::Draw => (viewport.drawing, viewport.shows_guides) = (Some(Drawing::Begun), true),
            Command::AddBeside(spline) => adding::spline_beside(bench, &spline)?,
            Command::AddBend { mesh, spline, is_placed } => adding::bend(bench, &mesh, &spline, is_placed)?,
            Command::Rename(item, name) => bench.draft.step(|document, selection| {
                let renamed = item.rename(document, &name)?;
                if selection.item == item {
                    selection.item = renamed;
                }
                Ok(())
            })?,
            Command::Duplicate => bench.draft.step(|document, selection| {
                selection.item.duplicate(document).map(|copy| *selection = copy.into())
            })?,
            Command::Remove => {
                let removed = bench
                    .draft
                    .step(|document, selection| std::mem::take(selection).item.remove(document))?;
                if removed > 1 {
                    self.status = Ok(format!(
                        "{} that needed it went too; Undo brings all back",
                        counted(removed - 1, "item", "items")
                    ));
                }
            }
            Command::MakeNodes => {
                self.conversion =
                    bench.draft.selection().spline().map(|name| jobs::make_nodes(bench, name.into()))
            }
            Command::AddNode => nodes::add(&mut bench.draft, None)?,
            Command::InsertNode => nodes::insert(&mut bench.draft, None)?,
            Command::DeleteNodes => nodes::delete(&mut bench.draft)?,

            Command::FrameSelection => {
                let extent = selection_extent(bench)?.unwrap_or_else(|| whole_extent(bench));
                viewport.orbit.frame(&extent, bench.stage().origin);
            }
            Command::FrameAll => viewport.orbit.frame(&whole_extent(bench), bench.stage().origin),
            Command::FromFront => viewport.orbit.look_from(0.0, 0.0),
            Command::FromSide => viewport.orbit.look_from(FRAC_PI_2, 0.0),
            Command::FromAbove => viewport.orbit.look_from(0.0, FRAC_PI_2),
            Command::ToggleSnap => viewport.grid.snaps ^= true,
            Command::ToggleGuides => viewport.shows_guides ^= true,
            Command::DrawAnyway => viewport.picture.vertex_limit = 2 * bench.stage().vertices,
        }
        Ok(())
    }

    fn save(&mut self) {
        match self.bench.draft.path().map(|path| format!("saved {}", path.display())) {
            Some(saved) => {
                self.status = self.bench.draft.save().map(|()| saved).map_err(|error| error.to_string())
            }
            None => self.waiting.push(Command::Choose(Purpose::SaveAs(None))),
        }
    }

    fn bake(&mut self) -> Result<()> {
        let output = std::path::PathBuf::from(self.output().trim());
        if self.replaceable.replace(output.clone()).as_ref() != Some(&output) && output.exists() {
            return Err(format!("{} exists; bake again to replace it", output.display()).into());
        }
        self.baking = Some(jobs::bake(&self.bench, output));
        Ok(())
    }
}
