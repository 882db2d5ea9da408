//! What is drawn over the picture: the grid, curves, nodes, handles, warnings and the axes.

use eframe::egui::{Align2, Color32, FontId, Painter, Pos2, Rect, Stroke, StrokeKind, Vec2};
use glam::{DVec2, DVec3};
use splinebend::{Spline, Warning, WarningKind};

use super::contents::WARNINGS_SHOWN;
use crate::edit::items::Item;
use crate::edit::orbit::Orbit;
use crate::edit::pointer::{Grip, grips};
use crate::edit::surface::Grid;
use crate::edit::workbench::Workbench;

const NODE: Color32 = Color32::from_rgb(30, 120, 255);
const SELECTED: Color32 = Color32::from_rgb(255, 210, 0);
const IDLE_CURVE: Color32 = Color32::from_rgba_unmultiplied_const(90, 130, 200, 140);
const WARNING: Color32 = Color32::from_rgb(225, 40, 30);
const INK: Color32 = Color32::from_gray(25);
/// The grid has this many lines on each side of the view's target, at least this many points apart there.
const GRID_LINES: i32 = 30;
const GRID_GAP: f64 = 8.0;

pub struct Overlay<'a> {
    pub painter: Painter,
    pub orbit: &'a Orbit,
    /// Where the view's top left corner is in the window.
    pub corner: Pos2,
}

impl Overlay<'_> {
    /// The curves, with the selected spline's or bend's picked out, and then the warnings and the nodes.
    pub fn guides(&self, bench: &Workbench, hovered: Option<Grip>) {
        let (stage, item) = (bench.stage(), &bench.draft.selection().item);
        let selected = match item {
            Item::Bend(index) => Some((bench.draft.document().bends[*index].spline.as_str(), SELECTED)),
            _ => bench.draft.selection().spline().map(|name| (name, NODE)),
        };
        // A draped spline's guide is as good as its result.
        let is_guided = |name: &str| bench.guides().get(name).is_some_and(|guide| !guide.has_other_steps);
        let results = stage
            .splines
            .iter()
            .filter(|staged| !is_guided(&staged.owner))
            .map(|staged| (&staged.owner, &staged.outline));
        for (name, outline) in
            results.chain(bench.guides().iter().map(|(name, guide)| (name, &guide.outline)))
        {
            let stroke = match selected {
                Some((selected, color)) if selected == name => Stroke::new(1.25, color),
                _ => Stroke::new(1.0, IDLE_CURVE),
            };
            self.line(outline.iter().map(|(_, point)| *point), stroke);
        }
        let mut labels = Vec::new();
        for staged in stage.warnings.iter().take(WARNINGS_SHOWN) {
            if let Ok(spline) = stage.set.spline(staged.spline) {
                self.warning(spline, &staged.warning, &mut labels);
            }
        }
        self.grips(&grips(bench, self.orbit), hovered);
    }

    /// Where its lines would be too close, only every tenth is drawn, or every hundredth.
    pub fn grid(&self, grid: Grid) {
        let target = self.orbit.target.with_y(0.0);
        let needed = GRID_GAP * self.orbit.point_size(target) / grid.spacing;
        let spacing = grid.spacing * 10f64.powf(needed.log10().ceil().max(0.0));
        let center = (target / spacing).round() * spacing;
        let steps = || (-GRID_LINES..=GRID_LINES).map(|step| f64::from(step) * spacing);
        for (across, along) in [(DVec3::X, DVec3::Z), (DVec3::Z, DVec3::X)] {
            for start in steps().map(|distance| center + across * distance) {
                let is_tenth = (start.dot(across) / spacing).round() % 10.0 == 0.0;
                let stroke = Stroke::new(1.0, Color32::from_black_alpha(if is_tenth { 70 } else { 24 }));
                self.line(steps().map(|distance| start + along * distance), stroke);
            }
        }
    }

    /// The last point of a spline that is being drawn, and where a click would put the next.
    pub fn drawing(&self, points: [Option<DVec3>; 2]) {
        self.line(points.into_iter().flatten(), Stroke::new(1.5, SELECTED));
        for at in points.into_iter().filter_map(|point| self.project(point?)) {
            self.painter.circle(at, 4.0, SELECTED, Stroke::new(1.0, INK));
        }
    }

    pub fn selection_box(&self, corners: [DVec2; 2]) {
        let [from, to] = corners.map(|corner| self.in_window(corner));
        self.painter.rect(
            Rect::from_two_pos(from, to),
            0.0,
            NODE.gamma_multiply(0.15),
            Stroke::new(1.0, NODE),
            StrokeKind::Inside,
        );
    }

    fn in_window(&self, at: DVec2) -> Pos2 {
        self.corner + Vec2::new(at.x as f32, at.y as f32)
    }

    fn project(&self, point: DVec3) -> Option<Pos2> {
        self.orbit.project(point).map(|at| self.in_window(at))
    }

    fn line(&self, points: impl IntoIterator<Item = DVec3>, stroke: Stroke) {
        let points = Vec::from_iter(points.into_iter().map(|point| self.project(point)));
        for seen in points.split(Option::is_none) {
            self.painter.line(seen.iter().flatten().copied().collect(), stroke);
        }
    }

    fn grips(&self, grips: &[Grip], hovered: Option<Grip>) {
        let radius = |grip: &Grip| match grip {
            _ if hovered == Some(*grip) => 7.0,
            Grip { is_crowded: true, is_selected: false, .. } => 2.5,
            Grip { is_crowded: false, is_selected: true, handle: None, .. } => 6.5,
            _ => 5.0,
        };
        let (selected, others): (Vec<&Grip>, Vec<&Grip>) = grips.iter().partition(|grip| grip.is_selected);
        for grip in others
            .into_iter()
            .filter(|grip| self.painter.clip_rect().contains(self.in_window(grip.on_screen)))
        {
            self.painter.circle(
                self.in_window(grip.on_screen),
                radius(grip),
                NODE,
                Stroke::new(0.3 * radius(grip), Color32::WHITE),
            );
        }
        // Handles come last in the list, and go under their node.
        for grip in selected.iter().rev() {
            let at = self.in_window(grip.on_screen);
            if grip.handle.is_none() {
                self.painter.circle(at, radius(grip), SELECTED, Stroke::new(1.0, INK));
                continue;
            }
            self.painter
                .line_segment([self.in_window(selected[0].on_screen), at], Stroke::new(1.5, SELECTED));
            let square = Rect::from_center_size(at, Vec2::splat(1.6 * radius(grip)));
            self.painter.rect(square, 0.0, SELECTED, Stroke::new(1.0, INK), StrokeKind::Outside);
        }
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

    pub fn axes(&self) {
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
