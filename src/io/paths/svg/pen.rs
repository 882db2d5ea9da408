//! Lines, curves and arcs in the plane, as nodes.

use glam::DVec2;

use crate::Node;
use crate::io::route::Route;

/// How far the cubics that stand for an arc may stray from it, as a share of its radius.
const ARC_TOLERANCE: f64 = 5e-6;

#[derive(Default)]
pub(super) struct Pen {
    done: Vec<Vec<Node>>,
    /// The subpath being drawn; empty until it has a segment.
    current: Route,
    position: DVec2,
    node_count: usize,
}

fn lay(point: DVec2) -> [f64; 3] {
    [point.x, 0.0, point.y]
}

impl Pen {
    pub fn position(&self) -> DVec2 {
        self.position
    }

    pub fn node_count(&self) -> usize {
        self.node_count
    }

    pub fn move_to(&mut self, to: DVec2) {
        let nodes = std::mem::take(&mut self.current.nodes);
        self.done.extend(Some(nodes).filter(|nodes| !nodes.is_empty()));
        self.position = to;
    }

    pub fn line_to(&mut self, to: DVec2) {
        let third = (to - self.position) / 3.0;
        self.cubic_to(self.position + third, to - third, to);
    }

    pub fn quadratic_to(&mut self, control: DVec2, to: DVec2) {
        self.cubic_to(control.lerp(self.position, 1.0 / 3.0), control.lerp(to, 1.0 / 3.0), to);
    }

    pub fn cubic_to(&mut self, first: DVec2, second: DVec2, to: DVec2) {
        let from = std::mem::replace(&mut self.position, to);
        // Relative commands leave specks of rounding, whose direction is noise.
        if [first, second, to].iter().all(|point| point.distance(from) <= 1e-12 * from.length()) {
            return;
        }
        let leaving =
            self.current.nodes.pop().unwrap_or(Node::new(lay(from))).with_handle_out(lay(first - from));
        self.current.nodes.extend([leaving, Node::new(lay(to)).with_handle_in(lay(second - to))]);
        self.node_count += 1;
    }

    /// As SVG's `A` command. `rotation` is in degrees.
    pub fn arc_to(&mut self, to: DVec2, radii: DVec2, rotation: f64, large_arc: bool, sweep: bool) {
        // kurbo has fixed thresholds, so it is given an arc whose chord is 1.
        let (from, chord) = (self.position, self.position.distance(to));
        let (end, radii) = ((to - from) / chord, radii / chord);
        let arc = kurbo::SvgArc {
            from: kurbo::Point::ZERO,
            to: (end.x, end.y).into(),
            radii: (radii.x, radii.y).into(),
            x_rotation: rotation.to_radians(),
            large_arc,
            sweep,
        };
        let is_curved = end.is_finite() && radii.abs().max_element() < 1e12 && rotation.is_finite();
        match is_curved
            .then(|| kurbo::Arc::from_svg_arc(&arc))
            .flatten()
            .filter(|arc| arc.sweep_angle.is_finite())
        {
            None => self.line_to(to),
            Some(arc) => {
                let mut cubics = Vec::new();
                let place = |point: kurbo::Point| from + chord * DVec2::new(point.x, point.y);
                let tolerance = ARC_TOLERANCE * arc.radii.x.max(arc.radii.y);
                arc.to_cubic_beziers(tolerance, |first, second, end| {
                    cubics.push([first, second, end].map(place))
                });
                // The last ends exactly where it was asked to.
                let last = cubics.pop();
                cubics.into_iter().for_each(|[first, second, end]| self.cubic_to(first, second, end));
                match last {
                    Some([first, second, _]) => self.cubic_to(first, second, to),
                    None => self.line_to(to),
                }
            }
        }
    }

    /// Returns to the subpath's start, and begins another there.
    pub fn close(&mut self) {
        if let Some(&Node { position: [x, _, y], .. }) = self.current.nodes.first() {
            if !self.current.ends_where_it_began() {
                self.line_to(DVec2::new(x, y));
            }
            self.current.nodes.iter_mut().rev().take(1).for_each(|last| last.position = [x, 0.0, y]);
            self.move_to(DVec2::new(x, y));
        }
    }

    pub fn finish(mut self) -> Vec<Vec<Node>> {
        self.move_to(DVec2::ZERO);
        self.done
    }
}
