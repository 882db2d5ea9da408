//! The editor's window.

mod commands;
mod fields;
mod overlay;
mod panel;
mod picture;
mod viewport;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use commands::Command;
use eframe::egui::{self, Ui, ViewportCommand};
use eframe::egui_wgpu::{WgpuSetup, WgpuSetupCreateNew};
use eframe::wgpu;
use viewport::Viewport;

use super::baking::Baking;
use super::document::{Document, Trouble};
use crate::{Result, messages};

/// How often files and a running bake are looked at.
const POLL: Duration = Duration::from_millis(300);
/// In points. If it grew with its numbers, the view would shift under a drag.
const PANEL_WIDTH: f32 = 330.0;

pub fn run(document: Document) -> Result<()> {
    let mut options = eframe::NativeOptions::default();
    options.viewport = options.viewport.with_inner_size([1280.0, 800.0]).with_min_inner_size([640.0, 400.0]);
    options.wgpu_options.wgpu_setup = WgpuSetup::CreateNew(WgpuSetupCreateNew {
        // egui's own limits for GL allow no compute shaders.
        device_descriptor: Arc::new(|adapter| wgpu::DeviceDescriptor {
            required_limits: adapter.limits(),
            ..Default::default()
        }),
        ..WgpuSetupCreateNew::without_display_handle()
    });
    let start: eframe::AppCreator = Box::new(|context| {
        let gpu = context.wgpu_render_state.clone().ok_or("the window has no GPU device")?;
        Ok(Box::new(Editor::new(document, Viewport::new(gpu)?)))
    });
    eframe::run_native("splinebend", options, start).map_err(|error| {
        format!(
            "the editor cannot start ({error}); it needs a display, and a GPU driver or Mesa's software one"
        )
        .into()
    })
}

struct Editor {
    document: Document,
    viewport: Viewport,
    /// The outcome of the last action that had one.
    status: Result<String, String>,
    output: String,
    /// The output that the user has agreed to replace, or has baked already.
    replaceable: Option<PathBuf>,
    baking: Option<Baking>,
    /// Commands from keys and buttons. They wait for the panel to apply a number that is being typed.
    waiting: Vec<Command>,
    closing: Closing,
    title: String,
}

#[derive(Clone, Copy, PartialEq)]
enum Closing {
    No,
    Asking,
    Confirmed,
}

impl eframe::App for Editor {
    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        let pressed_at =
            ui.input(|input| input.pointer.press_origin().filter(|_| input.pointer.any_pressed()));
        if pressed_at.is_some() && self.baking.is_none() {
            self.status = Ok(String::new());
        }
        let is_asking = self.closing == Closing::Asking;
        let commands =
            if is_asking || self.viewport.is_dragging() { Vec::new() } else { Command::pressed(ui) };
        let is_leaving =
            is_asking || !commands.is_empty() || pressed_at.is_some_and(|at| self.viewport.rect.contains(at));
        let was_typing = is_leaving && ui.ctx().text_edit_focused();

        egui::Panel::top("commands").show(ui, |ui| self.show_commands(ui));
        egui::Panel::bottom("status").show(ui, |ui| self.show_status(ui));
        egui::Panel::right("settings").resizable(false).exact_size(PANEL_WIDTH).show(ui, |ui| {
            egui::ScrollArea::vertical().show(ui, |ui| self.show_panel(ui));
        });
        self.waiting.extend(commands);
        if was_typing {
            // The field has had its last keys, and applies them when it next finds the focus gone.
            ui.memory_mut(|memory| memory.stop_text_input());
            ui.ctx().request_repaint();
        } else {
            std::mem::take(&mut self.waiting).into_iter().for_each(|command| self.perform(command, ui));
            if is_asking {
                self.ask_before_closing(ui);
            }
        }
        egui::CentralPanel::no_frame().show(ui, |ui| {
            let shown = self.viewport.show(ui, &mut self.document);
            self.report(shown);
        });

        // A gesture ends when its button is let go.
        let revision = self.document.revision();
        if !ui.input(|input| input.pointer.any_down()) {
            let committed = self.document.commit();
            self.report(committed);
            self.document.follow_disk();
        }
        if let Some(baking) = self.baking.take_if(|baking| baking.is_finished()) {
            self.status = baking.finish().map_err(|error| error.to_string());
        }
        self.update_title(ui);
        ui.ctx().request_repaint_after(if revision == self.document.revision() {
            POLL
        } else {
            Duration::ZERO
        });
    }

    /// This runs even while the window is minimised.
    fn logic(&mut self, context: &egui::Context, _: &mut eframe::Frame) {
        let is_closing = context.input(|input| input.viewport().close_requested());
        let may_lose_edits = self.document.has_unsaved_edits() || context.text_edit_focused();
        if is_closing && self.closing != Closing::Confirmed && may_lose_edits {
            context.send_viewport_cmd(ViewportCommand::CancelClose);
            context.send_viewport_cmd(ViewportCommand::Minimized(false));
            self.closing = Closing::Asking;
        }
    }

    fn on_exit(&mut self) {
        match self.baking.take().map(Baking::finish) {
            Some(Ok(summary)) => messages::say(summary),
            Some(Err(error)) => messages::error(error),
            None => {}
        }
    }
}

impl Editor {
    fn new(document: Document, viewport: Viewport) -> Self {
        Self {
            output: document.path().with_extension("glb").display().to_string(),
            document,
            viewport,
            status: Ok(String::new()),
            replaceable: None,
            baking: None,
            waiting: Vec::new(),
            closing: Closing::No,
            title: String::new(),
        }
    }

    fn report(&mut self, outcome: Result<()>) {
        if let Err(error) = outcome {
            self.status = Err(error.to_string());
        }
    }

    fn update_title(&mut self, ui: &Ui) {
        let mark = if self.document.has_unsaved_edits() { "*" } else { "" };
        let name = self.document.path().file_name().unwrap_or_default().display();
        let title = format!("{mark}{name} - splinebend");
        if title != self.title {
            ui.ctx().send_viewport_cmd(ViewportCommand::Title(title.clone()));
            self.title = title;
        }
    }

    fn show_commands(&mut self, ui: &mut Ui) {
        ui.horizontal_wrapped(|ui| {
            self.buttons(ui, &[Command::Save, Command::Undo, Command::Redo]);
            ui.separator();
            self.buttons(ui, &[Command::FrameAll, Command::FromFront, Command::FromSide, Command::FromAbove]);
            ui.separator();
            self.buttons(ui, &[Command::Bake]);
            ui.label("to");
            ui.text_edit_singleline(&mut self.output).on_hover_text("A .glb or .obj file");
        });
        match self.document.trouble().cloned() {
            None => {}
            Some(Trouble::Broken(why)) => {
                ui.colored_label(
                    ui.visuals().error_fg_color,
                    format!("Showing the last good scene. On disk: {why}"),
                );
            }
            Some(Trouble::Conflict) => {
                ui.horizontal_wrapped(|ui| {
                    ui.colored_label(
                        ui.visuals().warn_fg_color,
                        "The file has changed on disk, and differs from this scene.",
                    );
                    self.buttons(ui, &[Command::LoadTheirs, Command::KeepMine]);
                });
            }
        }
    }

    fn show_status(&self, ui: &mut Ui) {
        match &self.status {
            Ok(message) if message.is_empty() => ui.add(egui::Label::new(self.viewport.hint()).truncate()),
            Ok(message) => ui.label(message),
            Err(message) => ui.colored_label(ui.visuals().error_fg_color, message),
        };
    }

    fn ask_before_closing(&mut self, ui: &Ui) {
        if !self.document.has_unsaved_edits() {
            self.closing = Closing::Confirmed;
            return ui.ctx().send_viewport_cmd(ViewportCommand::Close);
        }
        let modal = egui::Modal::new(ui.make_persistent_id("closing")).show(ui.ctx(), |ui| {
            ui.heading("Save your edits before closing?");
            ui.horizontal(|ui| {
                let save = ui.button("Save");
                if ui.memory(|memory| memory.focused().is_none()) {
                    save.request_focus();
                }
                if save.clicked() {
                    self.perform(Command::Save, ui);
                    self.closing =
                        if self.document.has_unsaved_edits() { Closing::No } else { Closing::Confirmed };
                }
                if ui.button("Discard").clicked() {
                    self.closing = Closing::Confirmed;
                }
                if ui.button("Cancel").clicked() {
                    self.closing = Closing::No;
                }
            });
        });
        if self.closing == Closing::Confirmed {
            ui.ctx().send_viewport_cmd(ViewportCommand::Close);
        } else if modal.should_close() {
            self.closing = Closing::No;
        }
    }
}
