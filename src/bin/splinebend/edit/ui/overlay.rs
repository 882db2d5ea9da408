//! What is drawn over the picture: curves, nodes, handles, warnings and the axes.

use eframe::egui::{Align2, Color32, FontId, Painter, Pos2, Rect, Stroke, Vec2};
use glam::DVec3;
use splinebend::{Spline, Warning, WarningKind};

use super::panel::WARNINGS_SHOWN;
use crate::edit::document::{Document, Selection};
use crate::edit::orbit::Orbit;
use crate::edit::pointer::{Grip, grips, outline};

const NODE: Color32 = Color32::from_rgb(30, 120, 255);
const SELECTED: Color32 = Color32::from_rgb(255, 210, 0);
const IDLE_CURVE: Color32 = Color32::from_rgb(120, 140, 170);
const WARNING: Color32 = Color32::from_rgb(225, 40, 30);
const INK: Color32 = Color32::from_gray(25);
/// Nodes nearer than this to the last one drawn are left out, in points.
const CROWDED: f32 = 3.0;

pub struct Overlay<'a> {
    pub painter: Painter,
    pub orbit: &'a Orbit,
    /// Where the view's top left corner is in the window.
    pub corner: Pos2,
}

impl Overlay<'_> {
    pub fn draw(&self, document: &Document, hovered: Option<Grip>) {
        let stage = document.stage();
        for (index, spline) in stage.each_spline() {
            let color = if index == document.selection.spline { NODE } else { IDLE_CURVE };
            self.line(outline(spline).into_iter().map(|(_, point)| point), Stroke::new(1.5, color));
        }
        let mut labels = Vec::new();
        for staged in stage.warnings.iter().take(WARNINGS_SHOWN) {
            if let Some(spline) = stage.spline(staged.spline) {
                self.warning(spline, &staged.warning, &mut labels);
            }
        }
        self.grips(document, hovered);
        self.axes();
    }

    fn project(&self, point: DVec3) -> Option<Pos2> {
        self.orbit.project(point).map(|at| self.corner + Vec2::new(at.x as f32, at.y as f32))
    }

    fn line(&self, points: impl IntoIterator<Item = DVec3>, stroke: Stroke) {
        let points = Vec::from_iter(points.into_iter().map(|point| self.project(point)));
        for seen in points.split(Option::is_none) {
            self.painter.line(seen.iter().flatten().copied().collect(), stroke);
        }
    }

    fn grips(&self, document: &Document, hovered: Option<Grip>) {
        let (mut last, mut selected_node) = (Pos2::new(f32::MAX, 0.0), None);
        for grip in grips(document) {
            let is_selected = document.selection == Selection { spline: grip.spline, node: Some(grip.node) };
            let Some(at) = self.project(grip.position) else { continue };
            let radius = if hovered == Some(grip) { 7.0 } else { 5.0 };
            if grip.handle.is_some() {
                selected_node.map(|node| self.painter.line_segment([node, at], Stroke::new(1.5, SELECTED)));
                let square = Rect::from_center_size(at, Vec2::splat(1.6 * radius));
                self.painter.rect_filled(square.expand(1.0), 0.0, INK);
                self.painter.rect_filled(square, 0.0, SELECTED);
            } else if is_selected {
                selected_node = Some(at);
            } else if at.distance(last) > CROWDED && self.painter.clip_rect().contains(at) {
                self.painter.circle(at, radius, NODE, Stroke::new(1.5, Color32::WHITE));
                last = at;
            }
        }
        selected_node.map(|at| self.painter.circle(at, 6.5, SELECTED, Stroke::new(1.0, INK)));
    }

    /// Marks its stretch of the spline, and names it unless that would cover one of `labels`.
    fn warning(&self, spline: &Spline, warning: &Warning, labels: &mut Vec<Rect>) {
        const STEPS: u32 = 64;
        let point = |step: u32| {
            let distance = warning.start + (warning.end - warning.start) * f64::from(step) / f64::from(STEPS);
            spline.station_at(distance).ok().map(|station| DVec3::from(station.position))
        };
        self.line((0..=STEPS).filter_map(point), Stroke::new(5.0, WARNING));
        let Some(at) = point(STEPS / 2).and_then(|middle| self.project(middle)) else { return };
        self.painter.circle_stroke(at, 11.0, Stroke::new(2.0, WARNING));
        let name = match warning.kind {
            WarningKind::Fold => "fold",
            WarningKind::UnstableUp => "unstable up",
            WarningKind::InsideOut => "inside out",
            WarningKind::TooFewLoops => "too few loops",
            _ => "warning",
        };
        let text = self.painter.layout_no_wrap(name.into(), FontId::proportional(13.0), Color32::WHITE);
        let label = Rect::from_min_size(at + Vec2::new(16.0, -22.0), text.size());
        if !labels.iter().any(|other| other.intersects(label)) {
            self.painter.rect_filled(label.expand(3.0), 3.0, WARNING);
            self.painter.galley(label.min, text, Color32::WHITE);
            labels.push(label);
        }
    }

    fn axes(&self) {
        let center = self.painter.clip_rect().left_bottom() + Vec2::new(48.0, -48.0);
        let colors = [Color32::DARK_RED, Color32::DARK_GREEN, Color32::DARK_BLUE];
        for ((axis, name), color) in DVec3::AXES.into_iter().zip(["X", "Y", "Z"]).zip(colors) {
            let seen = (self.orbit.rotation().inverse() * axis).as_vec3();
            let reach = Vec2::new(seen.x, -seen.y);
            self.painter.line_segment([center, center + 26.0 * reach], Stroke::new(2.0, color));
            self.painter.text(
                center + 36.0 * reach,
                Align2::CENTER_CENTER,
                name,
                FontId::proportional(12.0),
                color,
            );
        }
    }
}
