//! What each command does, and its button.

use std::f64::consts::FRAC_PI_2;

use eframe::egui::{Button, Ui};

use super::Editor;
use super::commands::Command;
use super::dialogs::{Dialog, Leaving, Purpose};
use super::panel::filter_id;
use crate::Result;
use crate::edit::adding;
use crate::edit::draft::{Direction, Selection};
use crate::edit::pointer::{Drawing, selection_extent, whole_extent};
use crate::edit::{jobs, nodes};
use crate::messages::counted;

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
            if let Some(shortcut) = command.shortcut() {
                button = button.on_hover_text(ui.ctx().format_shortcut(&shortcut));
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
