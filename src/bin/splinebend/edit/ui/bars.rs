//! The bars above and below the view, and the notices over it.

use eframe::egui::{Align, Frame, Label, Layout, ProgressBar, RichText, TextEdit, Ui, UiBuilder};

use super::Editor;
use super::commands::Command;
use super::contents::next_step;
use super::dialogs::Purpose;
use super::form::number;
use crate::edit::draft::Trouble;
use crate::edit::task::Task;

/// In points.
const PROGRESS_WIDTH: f32 = 160.0;
const NOTICE_MARGIN: f32 = 10.0;

impl Editor {
    pub(super) fn show_commands(&mut self, ui: &mut Ui) {
        use Command::*;
        ui.horizontal_wrapped(|ui| {
            self.buttons(ui, &[New, Choose(Purpose::Open), Save, Choose(Purpose::SaveAs(None))]);
            ui.separator();
            self.buttons(ui, &[Undo, Redo]);
            ui.separator();
            self.buttons(ui, &[FrameSelection, FrameAll, FromFront, FromSide, FromAbove, ToggleGuides]);
            ui.separator();
            self.buttons(ui, &[ToggleSnap]);
            let spacing = &mut self.viewport.grid.spacing;
            ui.add(number(spacing, 0.01, false).range(1e-6..=1e6))
                .on_hover_text("The distance between the grid's lines");
            ui.separator();
            self.buttons(ui, &[Bake]);
            ui.label("to");
            let mut output = self.output();
            if ui.add(TextEdit::singleline(&mut output)).on_hover_text("A .glb, .obj or .stl file").changed()
            {
                self.output = Some(output);
            }
            self.buttons(ui, &[Choose(Purpose::Output)]);
        });
    }

    /// A message with the file that it names given as the scene gives it, and not in full.
    pub(super) fn shortened(&self, message: &str) -> String {
        let folder = self.bench.draft.folder().join("").display().to_string();
        message.strip_prefix(&folder).unwrap_or(message).into()
    }

    /// It keeps to one line, since a taller bar would shift the view.
    pub(super) fn show_status(&self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            let work = [
                self.baking.as_ref().and_then(Task::progress),
                self.conversion.as_ref().and_then(Task::progress),
                self.bench.building().and_then(Task::progress),
            ];
            if let Some((done, step)) = work.into_iter().flatten().next() {
                ui.add(ProgressBar::new(done as f32).desired_width(PROGRESS_WIDTH));
                ui.label(format!("{step}…"));
                ui.separator();
            }
            let text = match &self.status {
                Ok(message) if message.is_empty() => RichText::new(self.viewport.hint()),
                Ok(message) => RichText::new(message),
                Err(message) => RichText::new(message).color(ui.visuals().error_fg_color),
            };
            ui.add(Label::new(text).truncate());
        });
    }

    /// Over the top of the view: whatever is wrong, or else what to do next.
    pub(super) fn show_notices(&mut self, ui: &mut Ui) {
        let area = UiBuilder::new()
            .max_rect(self.viewport.rect.shrink(NOTICE_MARGIN))
            .layout(Layout::top_down(Align::Min));
        let ui = &mut ui.new_child(area);
        let (error, warning) = (ui.visuals().error_fg_color, ui.visuals().warn_fg_color);
        let mut notices = Vec::<(RichText, &[Command])>::new();
        match self.bench.draft.trouble() {
            Some(Trouble::Broken(why)) => notices
                .push((RichText::new(format!("The file on disk cannot be loaded. {why}")).color(error), &[])),
            Some(Trouble::Conflict) => notices.push((
                RichText::new("The file has changed on disk, and differs from this scene.").color(warning),
                &[Command::LoadTheirs, Command::KeepMine],
            )),
            None => {}
        }
        let vertices = self.bench.stage().vertices;
        if let Some(why) = self.bench.fault().map(|why| self.shortened(why)) {
            notices.push((
                RichText::new(format!(
                    "Showing the last scene that could be built. Mend this, or undo:\n{why}"
                ))
                .color(error),
                &[],
            ));
        } else if vertices > self.viewport.picture.vertex_limit {
            let text = format!(
                "The picture is out of date: the scene now has {vertices} vertices, which would be slow to draw."
            );
            notices.push((RichText::new(text).color(warning), &[Command::DrawAnyway]));
        } else if self.viewport.drawing.is_some() {
            notices.push((RichText::new("Click each point of the path. Press Enter to finish, or click the first point to make a loop.").strong(), &[]));
        } else if let Some(step) = next_step(self.bench.draft.document()) {
            notices.push((RichText::new(step).strong(), &[]));
        }
        for (text, commands) in notices {
            Frame::popup(ui.style()).show(ui, |ui| {
                ui.add(Label::new(text).selectable(false));
                if !commands.is_empty() {
                    ui.horizontal(|ui| self.buttons(ui, commands));
                }
            });
        }
    }
}
