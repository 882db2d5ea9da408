//! The side panel: the selected spline, its node and its bends, and the warnings.

use eframe::egui::{CollapsingHeader, ComboBox, Label, RichText, Sense, Ui};
use splinebend::Frame;
use splinebend::io::document::{BendKeys, FillKey};

use super::Editor;
use super::commands::Command;
use super::fields::{degrees, grid, number, numbers, optional, row};
use crate::Result;
use crate::edit::document::{Selection, StagedWarning};

/// A noisy path can have thousands.
pub const WARNINGS_SHOWN: usize = 50;

impl Editor {
    pub(super) fn show_panel(&mut self, ui: &mut Ui) {
        self.choose_spline(ui);
        for section in [Self::show_spline, Self::show_bends, Self::show_warnings] {
            let shown = section(self, ui);
            self.report(shown);
        }
    }

    /// The change in a distance for each point dragged: about what that is in the view.
    fn distance_step(&self) -> f64 {
        let orbit = self.viewport.orbit;
        10f64.powf(orbit.point_size(orbit.target).log10().round())
    }

    fn choose_spline(&mut self, ui: &mut Ui) {
        let (splines, mut chosen) = (&self.document.stage().splines, self.document.selection.spline);
        ui.add_space(4.0);
        ui.horizontal(|ui| {
            ui.heading("Spline");
            if splines.is_empty() {
                ui.weak("none: add one to the file");
            } else {
                let name = |index: usize| splines[index].name.as_str();
                ComboBox::from_id_salt("spline").truncate().show_index(ui, &mut chosen, splines.len(), name);
            }
        });
        if chosen != self.document.selection.spline {
            self.document.selection = Selection { spline: chosen, node: None };
        }
    }

    fn show_spline(&mut self, ui: &mut Ui) -> Result<()> {
        let (stage, index) = (self.document.stage(), self.document.selection.spline);
        let Some(spline) = stage.spline(index) else { return Ok(()) };
        ui.weak(format!("{} nodes, {} long", spline.nodes().len(), spline.length() as f32));
        if !stage.splines[index].is_editable {
            ui.label(
                "It follows another spline, or its file of paths. To edit a file's here, make nodes of it with `splinebend import`.",
            );
            return Ok(());
        }
        let mut options = spline.options();
        grid(ui, "spline", |ui| {
            row(ui, "Closed", |ui| drop(ui.checkbox(&mut options.closed, "")));
            row(ui, "Frame", |ui| {
                ui.selectable_value(&mut options.frame, Frame::MinimalTwist, "minimal-twist");
                ui.selectable_value(&mut options.frame, Frame::Up, "up");
            });
            row(ui, "Twist", |ui| degrees(ui, &mut options.twist));
        });
        if options != spline.options() {
            self.document.edit_spline(|spline| spline.set_options(options))?;
        }
        ui.separator();
        let shown = self.show_node(ui);
        ui.horizontal(|ui| self.buttons(ui, &[Command::AddNode, Command::InsertNode, Command::DeleteNode]));
        shown
    }

    fn show_node(&mut self, ui: &mut Ui) -> Result<()> {
        let Selection { spline, node } = self.document.selection;
        let (Some(spline), Some(index)) = (self.document.stage().spline(spline), node) else {
            ui.heading("Node");
            ui.weak("Click one to edit it.");
            return Ok(());
        };
        ui.heading(format!("Node {index}"));
        let ([before, after], step) = (spline.handles(index)?, self.distance_step());
        let mut node = spline.nodes()[index];
        let unstated = if node.handle_in.or(node.handle_out).is_some() { "mirrored" } else { "automatic" };
        grid(ui, &format!("{:?}", self.document.selection), |ui| {
            row(ui, "Position", |ui| numbers(ui, &mut node.position, step));
            optional(ui, ["Handle in", unstated], &mut node.handle_in, before, |ui, handle| {
                numbers(ui, handle, step)
            });
            optional(ui, ["Handle out", unstated], &mut node.handle_out, after, |ui, handle| {
                numbers(ui, handle, step)
            });
            optional(ui, ["Up", "default"], &mut node.up, [0.0, 1.0, 0.0], |ui, up| numbers(ui, up, 0.01));
            row(ui, "Scale", |ui| {
                let [width, height] = node.scale;
                let mut both = width;
                if ui.add(number(&mut both, 0.01)).on_hover_text("Width and height together").changed() {
                    node.scale =
                        [both, if width == 0.0 || width == height { both } else { both * height / width }];
                }
            });
            row(ui, "Width, height", |ui| numbers(ui, &mut node.scale, 0.01));
            row(ui, "Roll", |ui| degrees(ui, &mut node.roll));
        });
        if node != spline.nodes()[index] {
            self.document.edit_spline(|spline| spline.set_node(index, node))?;
        }
        Ok(())
    }

    /// Those along the selected spline.
    fn show_bends(&mut self, ui: &mut Ui) -> Result<()> {
        let (stage, selected) = (self.document.stage(), self.document.selection.spline);
        let Some(staged) = stage.splines.get(selected) else { return Ok(()) };
        let spline = stage.set.spline(staged.result)?;
        ui.separator();
        ui.heading("Bends");
        let mut edit = None;
        let along = stage.bends.iter().enumerate().filter(|(_, bend)| staged.comes_from(&bend.keys.spline));
        for (place, (index, bend)) in along.enumerate() {
            let mut settings = bend.keys.clone();
            CollapsingHeader::new(bend.keys.name()).id_salt(index).default_open(place < 2).show(ui, |ui| {
                grid(ui, "bend", |ui| bend_rows(ui, &mut settings, spline.length(), self.distance_step()));
            });
            if settings != bend.keys {
                edit = Some((index, settings));
            }
        }
        edit.map_or(Ok(()), |(index, settings)| self.document.edit_bend(index, settings))
    }

    /// Clicking one turns the view to it.
    fn show_warnings(&mut self, ui: &mut Ui) -> Result<()> {
        let stage = self.document.stage();
        if !(stage.warnings.is_empty() && stage.notes.is_empty()) {
            ui.separator();
            ui.heading("Warnings");
        }
        for StagedWarning { bend, spline, warning } in stage.warnings.iter().take(WARNINGS_SHOWN) {
            let text = RichText::new(format!("{}: {warning}", stage.bends[*bend].keys.name()));
            let label = Label::new(text.color(ui.visuals().warn_fg_color)).sense(Sense::click());
            if let (true, Some(spline)) =
                (ui.add(label).clicked(), stage.set.spline(stage.splines[*spline].result).ok())
            {
                self.viewport.orbit.target =
                    spline.station_at(warning.start.midpoint(warning.end))?.position.into();
            }
        }
        if stage.warnings.len() > WARNINGS_SHOWN {
            ui.weak(format!("and {} more", stage.warnings.len() - WARNINGS_SHOWN));
        }
        stage.notes.iter().for_each(|note| drop(ui.label(note)));
        Ok(())
    }
}

fn bend_rows(ui: &mut Ui, settings: &mut BendKeys, length: f64, step: f64) {
    let shown = settings.fill.unwrap_or(FillKey::Stretch);
    if settings.place.is_none() {
        row(ui, "Fill", |ui| {
            for fill in [FillKey::Stretch, FillKey::Once, FillKey::Repeat, FillKey::Fit, FillKey::Trim] {
                if ui.selectable_label(shown == fill, format!("{fill:?}").to_lowercase()).clicked() {
                    settings.fill = Some(fill);
                }
            }
        });
    }
    match shown {
        FillKey::Fit => optional(ui, ["Count", "best fit"], &mut settings.count, 1.0, |ui, count| {
            ui.add(number(count, 0.1).range(0.0..=1e6).max_decimals(0));
            *count = count.round();
        }),
        FillKey::Repeat => row(ui, "Gap", |ui| {
            let mut gap = settings.gap.unwrap_or(0.0);
            if ui.add(number(&mut gap, step)).changed() {
                settings.gap = Some(gap);
            }
        }),
        _ => {}
    }
    let mut is_per_curve = settings.per_curve == Some(true);
    row(ui, "Per curve", |ui| {
        if ui.checkbox(&mut is_per_curve, "").changed() {
            settings.per_curve = Some(is_per_curve);
        }
    });
    if !is_per_curve {
        let (start, end) = (settings.start.unwrap_or(0.0), settings.end.unwrap_or(f64::INFINITY));
        optional(ui, ["Start", "0"], &mut settings.start, end.min(0.0), |ui, start| {
            ui.add(number(start, step).range(f64::NEG_INFINITY..=end));
        });
        optional(ui, ["End", "the spline's end"], &mut settings.end, length.max(start), |ui, end| {
            ui.add(number(end, step).range(start..=f64::INFINITY));
        });
    }
}
