//! The 3D view, and what the mouse does in it.

use eframe::egui::{Color32, Key, PointerButton, Pos2, Rect, Response, Sense, Ui, Vec2};
use eframe::egui_wgpu::RenderState;
use glam::{DVec2, DVec3};

use super::overlay::Overlay;
use super::picture::Picture;
use crate::Result;
use crate::edit::document::{Document, Selection};
use crate::edit::nodes;
use crate::edit::orbit::Orbit;
use crate::edit::pointer::{Constraint, Drag, curve_at, grip_at};

/// Points of scrolling that magnify by a factor of e.
const SCROLL_PER_ZOOM: f64 = 300.0;

pub struct Viewport {
    pub orbit: Orbit,
    /// Where it was last shown; `Rect::NOTHING` until it has been.
    pub rect: Rect,
    picture: Picture,
    gesture: Gesture,
    /// As it was while the button was last down.
    constraint: Constraint,
}

/// What the primary button is doing.
enum Gesture {
    Viewing,
    Dragging(Box<Drag>),
    Cancelled,
}

impl Viewport {
    pub fn new(gpu: RenderState) -> splinebend::Result<Self> {
        Ok(Self {
            orbit: Orbit::new(DVec2::ONE),
            rect: Rect::NOTHING,
            picture: Picture::new(gpu)?,
            gesture: Gesture::Viewing,
            constraint: Constraint::Facing,
        })
    }

    pub fn is_dragging(&self) -> bool {
        matches!(self.gesture, Gesture::Dragging(_))
    }

    pub fn hint(&self) -> &'static str {
        if self.is_dragging() {
            "Hold X, Y or Z: along that axis.   Shift: level.   Alt: one handle alone.   Esc: cancel."
        } else {
            "Drag: orbit.   Right or Shift drag: pan.   Scroll: zoom.   Double-click a curve: insert a node.   Ctrl+click: add one."
        }
    }

    pub fn show(&mut self, ui: &mut Ui, document: &mut Document) -> Result<()> {
        let (rect, response) =
            ui.allocate_exact_size(ui.available_size().max(Vec2::splat(1.0)), Sense::click_and_drag());
        self.orbit.size = to_glam(rect.size());
        if std::mem::replace(&mut self.rect, rect) == Rect::NOTHING {
            self.orbit.frame(document.stage())?;
        }
        let edited = self.follow_mouse(ui, &response, document);

        let pixels = (rect.size() * ui.pixels_per_point()).round();
        let drawn = self.picture.update(document, &self.orbit, [pixels.x as u32, pixels.y as u32]);
        let painter = ui.painter_at(rect);
        if let Some(texture) = self.picture.texture() {
            painter.image(texture, rect, Rect::from_min_max(Pos2::ZERO, Pos2::new(1.0, 1.0)), Color32::WHITE);
        }
        let hovered =
            response.hover_pos().and_then(|at| grip_at(document, &self.orbit, to_glam(at - rect.min)));
        Overlay { painter, orbit: &self.orbit, corner: rect.min }.draw(document, hovered);
        edited.and(drawn)
    }

    fn follow_mouse(&mut self, ui: &Ui, response: &Response, document: &mut Document) -> Result<()> {
        let in_view = |at: Pos2| to_glam(at - response.rect.min);
        let (modifiers, pressed_at) = ui.input(|input| (input.modifiers, input.pointer.press_origin()));
        if response.drag_started_by(PointerButton::Primary) {
            document.commit()?;
            let drag = pressed_at.and_then(|at| Drag::start(document, &self.orbit, in_view(at)));
            self.gesture = drag.map_or(Gesture::Viewing, |drag| Gesture::Dragging(drag.into()));
        }
        if self.is_dragging() && ui.input(|input| input.key_pressed(Key::Escape)) {
            self.gesture = Gesture::Cancelled;
            document.cancel()?;
        }
        // The keys of an undo may come in the very frame that ends a drag, and are no constraint.
        if response.dragged() {
            self.constraint = constraint(ui);
        }
        let pointer = response.interact_pointer_pos().or(response.hover_pos()).map(in_view);
        let edited = match (&self.gesture, pointer) {
            (Gesture::Dragging(drag), Some(pointer)) => {
                drag.move_to(document, &self.orbit, pointer, self.constraint, modifiers.alt)
            }
            (Gesture::Viewing, Some(pointer)) if response.clicked() => {
                self.click(ui, response, document, pointer)
            }
            (Gesture::Viewing, Some(pointer)) => {
                self.navigate(ui, response, pointer);
                Ok(())
            }
            _ => Ok(()),
        };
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

    fn click(&self, ui: &Ui, response: &Response, document: &mut Document, pointer: DVec2) -> Result<()> {
        if ui.input(|input| input.modifiers.command) {
            let end = nodes::open_end(document).map(|(_, node)| DVec3::from(node.position));
            let at = end.and_then(|end| Some(end + constraint(ui).offset(&self.orbit, end, pointer)?));
            return at.map_or(Ok(()), |at| nodes::add(document, Some(at)));
        }
        if let Some(grip) = grip_at(document, &self.orbit, pointer) {
            document.selection = Selection { spline: grip.spline, node: Some(grip.node) };
        } else if let Some((spline, parameter)) = curve_at(document, &self.orbit, pointer) {
            document.selection = Selection { spline, node: None };
            if response.double_clicked() {
                nodes::insert(document, Some(parameter))?;
            }
        } else {
            document.selection.node = None;
        }
        Ok(())
    }
}

fn constraint(ui: &Ui) -> Constraint {
    ui.input(|input| match [Key::X, Key::Y, Key::Z].iter().position(|&key| input.key_down(key)) {
        // Undo and redo use two of these keys.
        Some(_) if input.modifiers.command => Constraint::Facing,
        Some(axis) => Constraint::Along(DVec3::AXES[axis]),
        None if input.modifiers.shift => Constraint::Level,
        None => Constraint::Facing,
    })
}

fn to_glam(vector: Vec2) -> DVec2 {
    DVec2::new(vector.x.into(), vector.y.into())
}
