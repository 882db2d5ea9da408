//! The panel on the left: what the scene holds, the menus that add to it, and its warnings.

use eframe::egui::{Button, Label, RichText, ScrollArea, Sense, Ui};
use splinebend::io::Document;
use splinebend::io::document::ShapeKey;

use super::Editor;
use super::commands::Command;
use super::dialogs::Purpose;
use crate::edit::adding::Role;
use crate::edit::items::{Item, listed};
use crate::edit::keys::List;
use crate::edit::stage::StagedWarning;

/// A noisy path can have thousands.
pub const WARNINGS_SHOWN: usize = 50;

/// What a scene needs before it has anything to bake.
pub fn next_step(document: &Document) -> Option<&'static str> {
    if document.meshes.iter().len() == 0 {
        Some(
            "Start with + Mesh: the tile to bend, and a ground if you have one.\nYou can also drop meshes, height maps, path files and scenes on this window.",
        )
    } else if meshes_to_bend(document).next().is_none() {
        Some("Next, add the tile to bend with + Mesh, or drop its file here.")
    } else if document.splines.iter().len() == 0 {
        Some("Next, add a path with + Spline, or press D and click where it goes.")
    } else if document.bends.is_empty() {
        Some("Next, lay a mesh along a spline with + Bend.")
    } else {
        None
    }
}

fn meshes_to_bend(document: &Document) -> impl Iterator<Item = &str> {
    document.meshes.iter().map(|(name, _)| name).filter(|&name| document.ground.as_deref() != Some(name))
}

impl Editor {
    pub(super) fn show_contents(&mut self, ui: &mut Ui) {
        ui.add_space(4.0);
        ui.horizontal(|ui| self.show_adding_menus(ui));
        ui.separator();
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            let document = self.bench.draft.document().clone();
            self.show_item(ui, Item::Scene, "Scene");
            for (list, heading) in
                [(List::Meshes, "Meshes"), (List::Splines, "Splines"), (List::Bends, "Bends")]
            {
                ui.add_space(4.0);
                ui.strong(heading);
                for (item, name) in listed(&document, list) {
                    let label = match &item {
                        Item::Mesh(_) if document.ground.as_deref() == Some(name) => {
                            format!("{name} (ground)")
                        }
                        Item::Bend(index) => format!("{name} along {}", document.bends[*index].spline),
                        _ => name.into(),
                    };
                    self.show_item(ui, item, &label);
                }
            }
            self.show_warnings(ui);
        });
    }

    fn show_item(&mut self, ui: &mut Ui, item: Item, label: &str) {
        if ui.add(Button::selectable(self.bench.draft.selection().item == item, label).truncate()).clicked() {
            self.waiting.push(Command::Select(item));
        }
    }

    fn show_adding_menus(&mut self, ui: &mut Ui) {
        let document = self.bench.draft.document().clone();
        // That which is selected or that the selected bend follows, or else the latest.
        let selected = self.bench.draft.selection().item.clone();
        let spline = match &selected {
            Item::Spline(name) => Some(name.as_str()),
            Item::Bend(index) => Some(document.bends[*index].spline.as_str()),
            _ => document.splines.iter().last().map(|(name, _)| name),
        };
        let from_file = |role| Command::Choose(Purpose::Add(role));
        ui.menu_button("+ Mesh", |ui| {
            self.buttons(ui, &[from_file(Role::Mesh)]);
            self.buttons(ui, &[ShapeKey::Tube, ShapeKey::Box, ShapeKey::Ribbon].map(Command::AddShape));
            ui.separator();
            self.buttons(ui, &[Role::Heightmap, Role::GroundMesh].map(from_file));
        });
        ui.menu_button("+ Spline", |ui| {
            self.buttons(ui, &[Command::Draw, from_file(Role::Paths)]);
            self.buttons(ui, spline.map(|spline| Command::AddBeside(spline.into())).as_slice());
        });
        ui.menu_button("+ Bend", |ui| {
            let Some(spline) = spline.filter(|_| meshes_to_bend(&document).next().is_some()) else {
                ui.label("A bend needs a mesh and a spline. Add those first.");
                return;
            };
            ScrollArea::vertical().show(ui, |ui| {
                for mesh in meshes_to_bend(&document) {
                    let bend =
                        |is_placed| Command::AddBend { mesh: mesh.into(), spline: spline.into(), is_placed };
                    self.buttons(ui, &[false, true].map(bend));
                }
            });
        });
    }

    /// Clicking one turns the view to it.
    fn show_warnings(&mut self, ui: &mut Ui) {
        let stage = self.bench.stage();
        if !(stage.warnings.is_empty() && stage.notes.is_empty()) {
            ui.separator();
            ui.strong("Warnings");
        }
        for note in stage.notes.iter().take(WARNINGS_SHOWN) {
            ui.label(self.shortened(note));
        }
        for StagedWarning { bend, spline, warning } in stage.warnings.iter().take(WARNINGS_SHOWN) {
            let text = RichText::new(format!("{}: {warning}", stage.document.bends[*bend].name()));
            if ui.add(Label::new(text.color(ui.visuals().warn_fg_color)).sense(Sense::click())).clicked()
                && let Ok(middle) = stage
                    .set
                    .spline(*spline)
                    .and_then(|spline| spline.station_at(warning.start.midpoint(warning.end)))
            {
                self.viewport.orbit.target = middle.position.into();
            }
        }
        match [stage.notes.len(), stage.warnings.len()].map(|count| count.saturating_sub(WARNINGS_SHOWN)) {
            [0, 0] => {}
            [notes, warnings] => drop(ui.weak(format!("and {} more", notes + warnings))),
        }
    }
}
