//! The 3D view, and what the mouse does in it.

use eframe::egui::{Color32, Key, PointerButton, Pos2, Rect, Response, Sense, Ui, Vec2};
use eframe::egui_wgpu::RenderState;
use glam::{DVec2, DVec3};

use super::overlay::Overlay;
use super::picture::Picture;
use crate::Result;
use crate::edit::items::Item;
use crate::edit::nodes;
use crate::edit::orbit::Orbit;
use crate::edit::pointer::{self, Constraint, Drag, Drawing, bend_at, grip_at, select_within, whole_extent};
use crate::edit::surface::Grid;
use crate::edit::workbench::Workbench;

/// Points of scrolling that magnify by a factor of e.
const SCROLL_PER_ZOOM: f64 = 300.0;

pub struct Viewport {
    pub orbit: Orbit,
    /// Where it was last shown.
    pub rect: Rect,
    pub picture: Picture,
    pub grid: Grid,
    /// Whether curves and nodes are shown over the meshes.
    pub shows_guides: bool,
    /// While clicks draw a new spline.
    pub drawing: Option<Drawing>,
    /// Whether to move the camera so as to see everything, once the present keys have been built.
    pub frames_next_stage: bool,
    /// Until a scene's first build ends the camera has no place, so nothing is drawn over the picture.
    is_loading: bool,
    gesture: Gesture,
    /// As it was while the button was last down.
    constraint: Constraint,
}

/// What the primary button is doing.
enum Gesture {
    Viewing,
    Dragging(Drag),
    /// Pulling a box from this corner.
    Selecting(DVec2),
    Cancelled,
}

impl Viewport {
    pub fn new(gpu: RenderState) -> splinebend::Result<Self> {
        Ok(Self {
            orbit: Orbit::new(DVec2::ONE),
            rect: Rect::NOTHING,
            picture: Picture::new(gpu)?,
            grid: Grid::default(),
            shows_guides: true,
            drawing: None,
            frames_next_stage: true,
            is_loading: true,
            gesture: Gesture::Viewing,
            constraint: Constraint::Natural,
        })
    }

    /// For another scene.
    pub fn reset(&mut self) {
        (self.orbit, self.drawing, self.gesture) = (Orbit::new(self.orbit.size), None, Gesture::Viewing);
        (self.frames_next_stage, self.is_loading) = (true, true);
    }

    pub fn is_dragging(&self) -> bool {
        matches!(self.gesture, Gesture::Dragging(_))
    }

    pub fn hint(&self) -> &'static str {
        if self.is_dragging() {
            "Hold X, Y or Z: along that axis.   Shift: level.   Alt: one handle alone.   Esc: cancel."
        } else {
            "Drag: orbit.   Right or Shift drag: pan.   Scroll: zoom.   F: frame the selection.   \
             Shift+click or Ctrl+drag: select nodes.   Double-click a curve: insert a node.   Ctrl+click: add one."
        }
    }

    /// `is_typing` says that the keys belong to a text field.
    pub fn show(&mut self, ui: &mut Ui, bench: &mut Workbench, is_typing: bool) -> Result<()> {
        let (rect, response) =
            ui.allocate_exact_size(ui.available_size().max(Vec2::splat(1.0)), Sense::click_and_drag());
        self.rect = rect;
        self.orbit.size = to_glam(rect.size());
        let is_ended =
            !is_typing && ui.input(|input| input.key_pressed(Key::Enter) || input.key_pressed(Key::Escape));
        self.drawing.take_if(|drawing| is_ended || !drawing.can_go_on(bench));
        // The panel may have changed the nodes that the mouse is about to pick, and the mouse those that are drawn.
        bench.update();
        let edited = self.follow_mouse(ui, &response, bench);
        bench.update();
        if self.frames_next_stage && bench.building().is_none() {
            (self.frames_next_stage, self.is_loading) = (false, false);
            self.orbit.frame(&whole_extent(bench), bench.stage().origin);
        }

        let pixels = (rect.size() * ui.pixels_per_point()).round();
        let drawn = self.picture.update(bench, &self.orbit, [pixels.x as u32, pixels.y as u32]);
        let painter = ui.painter_at(rect);
        if let Some(texture) = self.picture.texture() {
            painter.image(texture, rect, Rect::from_min_max(Pos2::ZERO, Pos2::new(1.0, 1.0)), Color32::WHITE);
        }
        let pointer =
            response.interact_pointer_pos().or(response.hover_pos()).map(|at| to_glam(at - rect.min));
        if !self.is_loading {
            self.draw_overlay(&Overlay { painter, orbit: &self.orbit, corner: rect.min }, bench, pointer);
        }
        edited.and(drawn)
    }

    fn draw_overlay(&self, overlay: &Overlay, bench: &Workbench, pointer: Option<DVec2>) {
        let (stage, orbit) = (bench.stage(), &self.orbit);
        // The grid would be drawn over any mesh, so it is shown only when it is of use.
        if stage.ground.is_none() && (self.grid.snaps || self.drawing.is_some() || stage.bends.is_empty()) {
            overlay.grid(self.grid);
        }
        if let Some(drawing) = &self.drawing {
            let next = pointer.and_then(|pointer| drawing.next_point(bench, orbit, self.grid, pointer));
            overlay.drawing([drawing.last_point(bench), next]);
        }
        if self.shows_guides {
            overlay.guides(bench, pointer.and_then(|pointer| grip_at(bench, orbit, pointer)));
        }
        if let (Gesture::Selecting(from), Some(to)) = (&self.gesture, pointer) {
            overlay.selection_box([*from, to]);
        }
        overlay.axes();
    }

    fn follow_mouse(&mut self, ui: &Ui, response: &Response, bench: &mut Workbench) -> Result<()> {
        let in_view = |at: Pos2| to_glam(at - response.rect.min);
        let (modifiers, pressed_at) = ui.input(|input| (input.modifiers, input.pointer.press_origin()));
        if let Some(at) =
            pressed_at.filter(|_| self.shows_guides && response.drag_started_by(PointerButton::Primary))
        {
            bench.draft.commit()?;
            self.gesture = match modifiers.command {
                true => Gesture::Selecting(in_view(at)),
                false => {
                    Drag::start(bench, &self.orbit, in_view(at)).map_or(Gesture::Viewing, Gesture::Dragging)
                }
            };
        }
        if !matches!(self.gesture, Gesture::Viewing) && ui.input(|input| input.key_pressed(Key::Escape)) {
            self.gesture = Gesture::Cancelled;
            bench.draft.cancel();
        }
        // The keys of an undo may come in the very frame that ends a drag, and are no constraint.
        if response.dragged() {
            self.constraint = constraint(ui);
        }
        let mut edited = Ok(());
        match (&self.gesture, response.interact_pointer_pos().or(response.hover_pos()).map(in_view)) {
            (Gesture::Dragging(drag), Some(pointer)) => {
                edited = drag.move_to(bench, &self.orbit, pointer, self.constraint, self.grid, modifiers.alt);
            }
            (Gesture::Selecting(from), Some(pointer)) => select_within(bench, &self.orbit, [*from, pointer]),
            (Gesture::Viewing, Some(pointer)) if response.clicked() => {
                edited = self.click(ui, response, bench, pointer)
            }
            (Gesture::Viewing, Some(pointer)) => self.navigate(ui, response, pointer),
            _ => {}
        }
        if !response.dragged() {
            self.gesture = Gesture::Viewing;
        }
        edited
    }

    fn navigate(&mut self, ui: &Ui, response: &Response, pointer: DVec2) {
        let (is_shifted, scrolled, pinched) =
            ui.input(|input| (input.modifiers.shift, input.smooth_scroll_delta().y, input.zoom_delta()));
        if response.dragged_by(PointerButton::Primary) && !is_shifted {
            self.orbit.turn(to_glam(response.drag_delta()));
        } else if response.dragged() {
            self.orbit.pan(to_glam(response.drag_delta()));
        }
        if scrolled != 0.0 || pinched != 1.0 {
            self.orbit.zoom(f64::from(pinched) * (f64::from(scrolled) / SCROLL_PER_ZOOM).exp(), pointer);
        }
    }

    fn click(&mut self, ui: &Ui, response: &Response, bench: &mut Workbench, pointer: DVec2) -> Result<()> {
        let modifiers = ui.input(|input| input.modifiers);
        if let Some(drawing) = &self.drawing {
            self.drawing = drawing.click(bench, &self.orbit, self.grid, pointer)?;
            Ok(())
        } else if !self.shows_guides {
            bench.draft.select(bend_at(bench, &self.orbit, pointer).map(Item::Bend).unwrap_or_default());
            Ok(())
        } else if modifiers.command {
            let at = pointer::beyond_end(bench, &self.orbit, self.grid, pointer, constraint(ui));
            at.map_or(Ok(()), |at| nodes::add(&mut bench.draft, Some(at)))
        } else {
            pointer::click(bench, &self.orbit, pointer, modifiers.shift, response.double_clicked())
        }
    }
}

fn constraint(ui: &Ui) -> Constraint {
    ui.input(|input| match [Key::X, Key::Y, Key::Z].iter().position(|&key| input.key_down(key)) {
        // Undo and redo use two of these keys.
        Some(_) if input.modifiers.command => Constraint::Natural,
        Some(axis) => Constraint::Along(DVec3::AXES[axis]),
        None if input.modifiers.shift => Constraint::Level,
        None => Constraint::Natural,
    })
}

fn to_glam(vector: Vec2) -> DVec2 {
    DVec2::new(vector.x.into(), vector.y.into())
}
