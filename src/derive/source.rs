//! The spline that another is derived from, and what the new one's nodes inherit from it.

use glam::{DQuat, DVec2, DVec3};

use super::segment::Segment;
use crate::bend::Side;
use crate::error::{Result, check_conflicts, check_size};
use crate::spline::{Frame, MeasuredSpline, Node, Spline, SplineOptions};

/// A derived curve is within this fraction of the source's length of the exact one. That is a fifth of what is
/// promised, since steps add up. It is also within the second fraction of the source's curve that it stands for.
const TOLERANCE_PER_LENGTH: f64 = 2e-6;
const TOLERANCE_PER_CURVE: f64 = 1e-4;
/// No tolerance is a smaller fraction than this of the coordinates, since halving a curve would never meet it.
const ROUNDING: f64 = 1e-12;
/// The most nodes that a derived spline may have.
const MAX_NODES: u64 = 1 << 22;

#[derive(Clone, Copy)]
pub(super) struct Source<'a> {
    pub spline: MeasuredSpline<'a>,
}

/// One of the source's curves that has some length.
#[derive(Clone, Copy)]
pub(super) struct SourceCurve {
    pub index: usize,
    pub range: [f64; 2],
    /// It starts at a node that is not minor.
    pub is_major: bool,
}

/// The scale, and the roll with the spline's twist, at one distance.
#[derive(Clone, Copy)]
pub(super) struct Values {
    pub scale: DVec2,
    pub roll: f64,
}

impl<'a> Source<'a> {
    /// The source of the step with this name; `None` if it has no length, and so nothing to change.
    pub fn new(spline: &'a Spline, step: &'static str) -> Result<Option<Self>> {
        check_conflicts(step, [("compat", spline.options().compat.is_some())])?;
        Ok((spline.length() > 0.0).then(|| Self { spline: spline.measured() }))
    }

    pub fn curves(&self) -> Vec<SourceCurve> {
        let (mut curves, mut is_major) = (Vec::new(), true);
        for (index, curve) in self.spline.table.curves.iter().enumerate() {
            is_major |= !self.spline.nodes[index].minor;
            if !curve.linked.is_empty() {
                curves.push(SourceCurve { index, range: curve.distance, is_major });
                is_major = false;
            }
        }
        curves
    }

    /// How far the result may stray along this much of the source.
    pub fn tolerance(&self, [from, to]: [f64; 2]) -> f64 {
        let noise = ROUNDING * (self.spline.length() + DVec3::from(self.spline.nodes[0].position).length());
        (TOLERANCE_PER_LENGTH * self.spline.length()).min(TOLERANCE_PER_CURVE * (to - from)).max(noise)
    }

    /// The curve at a distance. At a node it is the one on that side, if there is one.
    fn curve_at(&self, distance: f64, side: Side) -> usize {
        let linked = &self.spline.table.linked;
        let piece = match side {
            Side::Before => linked.partition_point(|linked| linked.end < distance).min(linked.len() - 1),
            Side::After => self.spline.piece_at(distance),
        };
        linked[piece].curve as usize
    }

    fn fraction(&self, curve: usize, distance: f64) -> f64 {
        let curve = &self.spline.table.curves[curve];
        ((distance - curve.distance[0]) / curve.length()).clamp(0.0, 1.0)
    }

    pub fn values(&self, distance: f64, side: Side) -> Values {
        let curve = self.curve_at(distance, side);
        let (nodes, [eased, _]) =
            (self.spline.nodes_of(curve), self.spline.options.eased(self.fraction(curve, distance)));
        let ([first, last], scale) = (nodes.roll(), nodes.scale());
        Values {
            scale: scale[0].lerp(scale[1], eased),
            roll: first + (last - first) * eased + self.spline.twist_at(distance),
        }
    }

    /// The up that a node must state, for its frame to be the source's at a distance.
    pub fn up(&self, distance: f64, side: Side) -> DVec3 {
        let curve = self.curve_at(distance, side);
        let stated = match self.spline.options.frame {
            Frame::Up => self.spline.blended_up(curve, self.fraction(curve, distance)).try_normalize(),
            Frame::MinimalTwist => None,
        };
        stated.unwrap_or_else(|| {
            let unroll = DQuat::from_rotation_x(-self.values(distance, side).roll);
            self.spline.pose_on_curve(curve, distance).rotation * unroll * DVec3::Y
        })
    }

    /// The spline of some segments, each of which ends where the next starts.
    pub fn spline_of(&self, segments: &[Segment]) -> Result<Spline> {
        let mut nodes: Vec<Node> = Vec::with_capacity(segments.len() + 1);
        let last = segments[segments.len() - 1];
        let mut arriving = if self.spline.options.closed { last.handles[1] } else { -segments[0].handles[0] };
        for segment in segments {
            let node = self.node(segment.ends[0], segment.source[0], Side::After).with_handle_in(arriving);
            nodes.push(
                node.with_handle_out(segment.handles[0]).with_minor(!segment.is_major && !nodes.is_empty()),
            );
            arriving = segment.handles[1];
        }
        if !self.spline.options.closed {
            nodes.push(self.node(last.ends[1], last.source[1], Side::Before).with_handle_in(arriving));
        }
        let options = SplineOptions { ease: false, rest_direction: None, ..*self.spline.options };
        let spline = Spline::with_options(nodes.iter().copied(), options)?;
        if options.twist == 0.0 || spline.length() == 0.0 {
            return Ok(spline);
        }
        // A loop's twist cannot be stated as rolls, so it stays, and the rolls make up the difference.
        for (index, node) in nodes.iter_mut().enumerate() {
            node.roll -= spline.measured().twist_at(spline.distance_at(index as f64)?);
        }
        Spline::with_options(nodes, options)
    }

    fn node(&self, position: DVec3, distance: f64, side: Side) -> Node {
        let Values { scale, roll } = self.values(distance, side);
        Node::new(position).with_scale(scale).with_roll(roll).with_up(self.up(distance, side))
    }
}

pub(super) fn check_node_count(count: usize) -> Result<()> {
    check_size(
        "the derived spline's node count",
        count as u64,
        MAX_NODES,
        "simplify its source or the ground, or use several splines",
    )
}
