//! Straight legs joined by circular arcs.

use std::f64::consts::FRAC_PI_4;

use glam::DVec3;

use super::source::{Source, check_node_count};
use crate::analysis::{Warning, WarningKind};
use crate::error::{Result, check_distance};
use crate::spline::{Node, Spline};

/// The most that one Bézier curve turns. It is then within 5e-6 of its radius of the circle.
const MAX_TURN: f64 = FRAC_PI_4;
/// A node that turns by fewer radians, or by so little less than a reversal, gets no arc.
const MIN_TURN: f64 = 1e-6;
/// Two arcs meet if they leave less than this fraction of their leg, and one fits if it is that much too large.
const SLACK: f64 = 1e-9;
/// No output could show a radius that is a smaller fraction of the spline, so its corner stays sharp.
const MIN_RADIUS: f64 = 1e-7;

impl Spline {
    /// Returns straight legs from node to node, joined by circular arcs of `radius` scene units, as a pipe or a
    /// rail is laid. Handles are ignored. Both ends of an arc are nodes, and all of it has its corner's roll and
    /// scale.
    ///
    /// Where the legs are too short an arc shrinks, and a [`WarningKind::RadiusShrunk`] gives its distances along
    /// the new spline. A radius under 1e-7 of the spline's length leaves its corner sharp.
    ///
    /// # Errors
    ///
    /// - [`Error::InvalidNumber`](crate::Error::InvalidNumber) unless `radius` is positive and at most 1e12.
    /// - [`Error::Conflict`](crate::Error::Conflict) if the spline has a [`compat`](crate::SplineOptions::compat).
    /// - [`Error::TooLarge`](crate::Error::TooLarge) if the result would need more than about four million nodes.
    pub fn rounded(&self, radius: f64) -> Result<(Self, Vec<Warning>)> {
        check_distance("the corner radius", radius)?;
        let (mut points, options) = (self.nodes().to_vec(), self.options());
        points.dedup_by_key(|node| node.position);
        if options.closed && points.len() > 1 && points[0].position == points[points.len() - 1].position {
            points.pop();
        }
        if Source::new(self, "corner_radius")?.is_none() || points.len() < 2 {
            return Ok((self.clone(), Vec::new()));
        }
        let neighbours = |index: usize| options.neighbours(index, points.len());
        let corner = |index: usize| {
            Corner::new(points[index], neighbours(index).map(|other| points[other].position.into()))
        };
        let corners: Vec<Corner> = (0..points.len()).map(corner).collect();

        let (mut nodes, mut shrunk) = (Vec::<Node>::new(), Vec::new());
        for (index, corner) in corners.iter().enumerate() {
            // Two arcs that want more than their leg share it in proportion.
            let room = |side: usize| {
                corner.lengths[side] / (corner.reach() + corners[neighbours(index)[side]].reach())
            };
            let fitting = if corner.has_arc() { radius.min(room(0)).min(room(1)) } else { 0.0 };
            let mut arc = corner.arc(if fitting < MIN_RADIUS * self.length() { 0.0 } else { fitting });
            if let Some(last) = nodes.pop_if(|last| meets(last, &arc[0], corner.lengths[0])) {
                arc[0] = Node { handle_out: arc[0].handle_out, ..last };
            }
            if corner.turn > MIN_TURN && fitting < radius * (1.0 - SLACK) {
                shrunk.push(([nodes.len(), nodes.len() + arc.len() - 1], fitting));
            }
            nodes.extend(arc);
            check_node_count(nodes.len())?;
        }
        let first = nodes[0];
        if let Some(last) = nodes.pop_if(|last| options.closed && meets(last, &first, corners[0].lengths[0]))
        {
            nodes[0].handle_in = last.handle_in;
        }
        let spline = Self::with_options(nodes, options)?;
        let warning = |([first, last], deviation): ([usize; 2], f64)| {
            let range = [spline.distance_at(first as f64)?, spline.distance_at(last as f64)?];
            Ok(Warning { deviation, ..Warning::new(WarningKind::RadiusShrunk, range) })
        };
        let warnings = shrunk.into_iter().map(warning).collect::<Result<_>>()?;
        Ok((spline, warnings))
    }
}

fn meets(a: &Node, b: &Node, leg: f64) -> bool {
    DVec3::from(a.position).distance(b.position.into()) <= SLACK * leg
}

struct Corner {
    node: Node,
    /// Of the legs before and after it. At an open end one has no length or direction.
    lengths: [f64; 2],
    directions: [DVec3; 2],
    /// Radians from one direction to the other.
    turn: f64,
}

impl Corner {
    fn new(node: Node, [before, after]: [DVec3; 2]) -> Self {
        let legs = [DVec3::from(node.position) - before, after - DVec3::from(node.position)];
        let directions @ [a, b] = legs.map(DVec3::normalize_or_zero);
        let turn = if legs.contains(&DVec3::ZERO) { 0.0 } else { a.cross(b).length().atan2(a.dot(b)) };
        Self { node, lengths: legs.map(DVec3::length), directions, turn }
    }

    fn has_arc(&self) -> bool {
        (MIN_TURN..std::f64::consts::PI - MIN_TURN).contains(&self.turn)
    }

    /// How much of each leg an arc of radius 1 takes.
    fn reach(&self) -> f64 {
        if self.has_arc() { (self.turn / 2.0).tan() } else { 0.0 }
    }

    /// The nodes of its arc, or itself if the radius is 0. Their handles along the legs have no length.
    fn arc(&self, radius: f64) -> Vec<Node> {
        let sharp = self.node.with_handle_in(DVec3::ZERO).with_handle_out(DVec3::ZERO);
        if radius == 0.0 {
            return vec![sharp];
        }
        let [ahead, after] = self.directions;
        let inwards = after.reject_from_normalized(ahead).normalize();
        let start = DVec3::from(self.node.position) - ahead * (radius * self.reach());
        let curves = (self.turn / MAX_TURN - SLACK).ceil() as u32;
        let step = self.turn / f64::from(curves);
        // This handle puts a curve's middle on the circle.
        let handle = radius * (step / 4.0).tan() * 4.0 / 3.0;
        let node = |index: u32| {
            let (sine, cosine) = (step * f64::from(index)).sin_cos();
            let position = (start + (ahead * sine + inwards * (1.0 - cosine)) * radius).into();
            let handle = (ahead * cosine + inwards * sine) * handle;
            let node = Node { position, minor: self.node.minor || (0 < index && index < curves), ..sharp };
            let node = if index > 0 { node.with_handle_in(-handle) } else { node };
            if index < curves { node.with_handle_out(handle) } else { node }
        };
        (0..=curves).map(node).collect()
    }
}
