//! The editor's window.

mod actions;
mod bars;
pub(super) mod commands;
mod contents;
mod dialogs;
pub(super) mod form;
mod overlay;
mod panel;
mod picture;
mod viewport;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use commands::Command;
use dialogs::{Dialog, Leaving};
use eframe::egui::{self, Color32, Rect, Ui, ViewportCommand};
use eframe::egui_wgpu::{WgpuSetup, WgpuSetupCreateNew};
use eframe::wgpu;
use panel::PanelState;
use viewport::Viewport;

use super::jobs::Conversion;
use super::task::Task;
use super::workbench::Workbench;
use crate::{Result, messages};

/// How often files are looked at, and how often work on another thread is.
const POLL_FILES: Duration = Duration::from_millis(300);
const POLL_WORK: Duration = Duration::from_millis(15);
/// In points. If the panels grew with their contents, the view would shift under a drag.
const CONTENTS_WIDTH: f32 = 210.0;
const PANEL_WIDTH: f32 = 370.0;
/// egui's own red and grey are hard to read on its dark panels.
const ERROR: Color32 = Color32::from_rgb(255, 130, 120);
const HELP: Color32 = Color32::from_gray(135);

pub fn run(bench: Workbench) -> Result<()> {
    let mut options = eframe::NativeOptions::default();
    options.viewport = options.viewport.with_inner_size([1280.0, 800.0]).with_min_inner_size([900.0, 400.0]);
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
        context.egui_ctx.set_theme(egui::Theme::Dark);
        context.egui_ctx.all_styles_mut(|style| {
            style.visuals.error_fg_color = ERROR;
            style.visuals.weak_text_color = Some(HELP);
        });
        Ok(Box::new(Editor::new(bench, Viewport::new(gpu)?)))
    });
    eframe::run_native("splinebend", options, start).map_err(|error| {
        format!(
            "the editor cannot start ({error}); it needs a display, and a GPU driver or Mesa's software one"
        )
        .into()
    })
}

struct Editor {
    bench: Workbench,
    viewport: Viewport,
    panel: PanelState,
    /// Where the panel of keys was last shown.
    panel_rect: Rect,
    /// The outcome of the last action that had one.
    status: Result<String, String>,
    /// The file to bake to, if the user has named one.
    output: Option<String>,
    /// The output that the user has agreed to replace, or has baked already.
    replaceable: Option<PathBuf>,
    baking: Option<Task<String>>,
    conversion: Option<Task<Conversion>>,
    dialog: Option<Dialog>,
    /// Commands from keys and buttons. They wait for the panel to apply a value that is being typed.
    waiting: Vec<Command>,
    /// What the user wants to do, while they are asked whether to save first.
    asking: Option<Leaving>,
    may_close: bool,
    title: String,
    files_polled: Instant,
}

impl eframe::App for Editor {
    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        self.bench.update();
        let shown = (self.bench.draft.document().clone(), self.bench.draft.selection().clone());
        let pressed_at =
            ui.input(|input| input.pointer.press_origin().filter(|_| input.pointer.any_pressed()));
        if pressed_at.is_some() {
            self.status = Ok(String::new());
        }
        let is_typing = ui.ctx().text_edit_focused();
        let is_asking = self.asking.is_some();
        let commands =
            if is_asking || self.viewport.is_dragging() { Vec::new() } else { Command::pressed(ui) };
        let is_pressed_elsewhere =
            pressed_at.is_some_and(|at| !self.panel_rect.contains(at) && at.y >= self.panel_rect.top());
        let ends_typing = is_typing && (is_asking || is_pressed_elsewhere || !commands.is_empty());

        egui::Panel::top("commands").show(ui, |ui| self.show_commands(ui));
        egui::Panel::bottom("status").show(ui, |ui| self.show_status(ui));
        egui::Panel::left("contents")
            .resizable(false)
            .exact_size(CONTENTS_WIDTH)
            .show(ui, |ui| self.show_contents(&mut confined(ui)));
        let panel = egui::Panel::right("keys")
            .resizable(false)
            .exact_size(PANEL_WIDTH)
            .show(ui, |ui| self.show_panel(&mut confined(ui)));
        self.panel_rect = panel.response.rect;
        self.waiting.extend(commands);
        if ends_typing {
            // The field has had its last keys, and applies them when it next finds the focus gone.
            ui.memory_mut(|memory| memory.stop_text_input());
        } else {
            // A new name comes first, since the other commands were given after it was typed.
            self.waiting.sort_by_key(|command| !matches!(command, Command::Rename(..)));
            std::mem::take(&mut self.waiting).into_iter().for_each(|command| self.perform(command, ui));
            let answered = self.show_question(ui).and(self.take_files(ui));
            self.report(answered);
        }
        egui::CentralPanel::no_frame().show(ui, |ui| {
            let shown = self.viewport.show(ui, &mut self.bench, is_typing);
            self.report(shown);
            self.show_notices(ui);
        });

        // A gesture ends when its button is let go.
        if !ui.input(|input| input.pointer.any_down()) {
            let committed = self.bench.draft.commit();
            self.report(committed);
            self.take_finished_work();
        }
        self.update_title(ui);
        let has_changed =
            !Arc::ptr_eq(&shown.0, self.bench.draft.document()) || shown.1 != *self.bench.draft.selection();
        ui.ctx().request_repaint_after(match self.bench.building() {
            _ if has_changed || ends_typing || !self.waiting.is_empty() => Duration::ZERO,
            // A long build needs its cores more than its progress bar needs frames.
            Some(task) if task.progress().is_none() => POLL_WORK,
            _ => POLL_FILES,
        });
    }

    /// This runs even while the window is minimised.
    fn logic(&mut self, context: &egui::Context, _: &mut eframe::Frame) {
        let is_closing = context.input(|input| input.viewport().close_requested());
        let may_lose_edits = self.bench.draft.has_unsaved_edits() || context.text_edit_focused();
        if is_closing && !self.may_close && may_lose_edits {
            context.send_viewport_cmd(ViewportCommand::CancelClose);
            context.send_viewport_cmd(ViewportCommand::Minimized(false));
            self.asking = Some(Leaving::Quit);
        }
    }

    fn on_exit(&mut self) {
        match self.baking.take().map(Task::finish) {
            Some(Ok(summary)) => messages::say(summary),
            Some(Err(error)) => messages::error(error),
            None => {}
        }
    }
}

impl Editor {
    fn new(bench: Workbench, viewport: Viewport) -> Self {
        Self {
            bench,
            viewport,
            panel: PanelState::default(),
            panel_rect: Rect::NOTHING,
            status: Ok(String::new()),
            output: None,
            replaceable: None,
            baking: None,
            conversion: None,
            dialog: None,
            waiting: Vec::new(),
            asking: None,
            may_close: false,
            title: String::new(),
            files_polled: Instant::now(),
        }
    }

    fn report(&mut self, outcome: Result<()>) {
        if let Err(error) = outcome {
            self.status = Err(error.to_string());
        }
    }

    /// By default it is beside the scene.
    fn output(&self) -> String {
        let beside = || {
            self.bench.draft.path().unwrap_or("scene".as_ref()).with_extension("glb").display().to_string()
        };
        self.output.clone().unwrap_or_else(beside)
    }

    fn take_finished_work(&mut self) {
        if let Some(baking) = self.baking.take_if(|task| task.is_finished()) {
            self.status = baking.finish().map_err(|error| error.to_string());
        }
        if let Some(conversion) = self.conversion.take_if(|task| task.is_finished()) {
            let applied = conversion.finish().and_then(|conversion| conversion.apply(&mut self.bench));
            self.report(applied);
        }
        if self.files_polled.elapsed() >= POLL_FILES {
            self.files_polled = Instant::now();
            self.bench.follow_disk();
        }
    }

    fn update_title(&mut self, ui: &Ui) {
        let mark = if self.bench.draft.has_unsaved_edits() { "*" } else { "" };
        let name = self.bench.draft.path().and_then(|path| path.file_name()).unwrap_or("untitled".as_ref());
        let title = format!("{mark}{} - splinebend", name.display());
        if title != self.title {
            ui.ctx().send_viewport_cmd(ViewportCommand::Title(title.clone()));
            self.title = title;
        }
    }
}

/// All the room of a panel, which contents that are too wide cannot then push wider.
fn confined(panel: &mut Ui) -> Ui {
    let (room, _) = panel.allocate_exact_size(panel.available_size(), egui::Sense::hover());
    panel.new_child(egui::UiBuilder::new().max_rect(room))
}
