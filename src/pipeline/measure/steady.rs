//! Steady frames: rolling each node so that it twists only so far from one step to the next.
//!
//! A node's *offset* is the roll that steadying adds to its ordinary frame. A step has three parts.
//!
//! 1. Carry. Find the offset at which each node would not twist at all. That is known only up to whole
//!    turns, which are chosen so that the winding between neighbours changes least.
//! 2. Aim. Each anchor, which is the first node, a pin or a loop's end, aims at a whole number of turns.
//!    The nodes between two anchors share the difference by distance.
//! 3. Move each offset towards its aim by at most the limit. A pin goes all the way.

use std::cell::Cell;
use std::f64::consts::{FRAC_PI_2, TAU};

use glam::{Quat, Vec3A};

use super::link::SAME_TANGENT;
use crate::precision::TWIST_MARGIN;
use crate::spline::frame::{is_parallel, turned_unnormalized};
use crate::spline::{History, MeasuredSpline, NodeHistory, Spline, Table};

/// A node, or a loop's end, as the table has it before steadying.
#[derive(Clone, Copy)]
struct Ordinary {
    /// As in [`NodeHistory`].
    frame: Quat,
    angle: f64,
    correction: f64,
    distance: f64,
    is_pinned: bool,
}

/// Takes the step that is due, if one is, and adds the offsets to the table's corrections.
pub(super) fn steady(spline: &Spline, history: &mut History, table: &mut Table) {
    thread_local!(static SCRATCH: Cell<Vec<Ordinary>> = Cell::default());
    let step_due = history.step_due.take();
    if table.linked.is_empty() || spline.options().compat.is_some() {
        // There are no frames to steady. The past is kept for when the spline has a length again.
        history.is_lagging = false;
        return;
    }
    if let Some(max_twist) = step_due {
        let (mut nodes, measured) = (SCRATCH.take(), spline.with_table(table));
        nodes.clear();
        nodes.extend((0..=table.curves.len()).map(|node| Ordinary::of(measured, node)));
        if history.nodes.is_empty() {
            history.nodes.extend(nodes.iter().map(|node| node.with_offset(0.0)));
        } else {
            carry(&nodes, &mut history.nodes);
            let limit = (max_twist - TWIST_MARGIN).max(0.0);
            history.is_lagging = relax(&nodes, measured.options.closed, limit, &mut history.nodes);
        }
        SCRATCH.set(nodes);
    }
    for (curve, ends) in table.curves.iter_mut().zip(history.nodes.windows(2)) {
        curve.correction = [curve.correction[0] + ends[0].offset, curve.correction[1] + ends[1].offset];
    }
}

impl Ordinary {
    #[inline]
    fn of(spline: MeasuredSpline, node: usize) -> Self {
        let Table { curves, linked, .. } = spline.table;
        let (curve, end) = curves.get(node).map_or_else(|| (&curves[node - 1], 1), |curve| (curve, 0));
        let (next, correction) = ([curve.linked.start, curve.linked.end][end], curve.correction[end]);
        // The piece that leaves the node speaks for it, or at the very end the one that arrives.
        let (own, before) = (&linked[next.min(linked.len() - 1)], &linked[next.max(1) - 1]);
        let piece = spline.table.piece(own);
        let (tangent, twist) = match next < linked.len() {
            true => (piece.tangents()[0], piece.start_twist),
            false => (piece.tangents()[2], piece.end_twist),
        };
        let is_smooth = match next == 0 || next == linked.len() {
            true => !spline.options.closed,
            false => spline.table.piece(before).tangents()[2].abs_diff_eq(tangent, SAME_TANGENT),
        };
        let (frame, angle) = match is_smooth && spline.options.has_minimal_twist() {
            true => (turned_unnormalized(own.frame, tangent), own.angle + f64::from(twist)),
            false => (spline.frame_at_node(next).as_quat(), -correction),
        };
        Self {
            frame,
            angle,
            correction,
            distance: curve.distance[end],
            is_pinned: is_pinned(spline, node, tangent),
        }
    }

    fn with_offset(&self, offset: f64) -> NodeHistory {
        let Self { frame, angle, correction, .. } = *self;
        NodeHistory { frame, angle, correction: correction + offset, offset, is_borrowed: false }
    }
}

/// Whether a node states an up that its frame must meet. A loop's end follows its start.
#[inline]
fn is_pinned(spline: MeasuredSpline, node: usize, tangent: Vec3A) -> bool {
    let Some(stated) = spline.nodes.get(node).filter(|node| node.up.is_some()) else { return false };
    let has_rest_direction = node == 0 && spline.options.rest_tangent().is_some();
    has_rest_direction || !is_parallel(tangent, stated.up_or_default().as_vec3a())
}

/// Sets each offset to the one that leaves its node untwisted since the last step.
fn carry(nodes: &[Ordinary], history: &mut [NodeHistory]) {
    let mut last_shift = 0.0;
    for (node, past) in nodes.iter().zip(history) {
        // Any rotation is a shortest one of the X axis, after a twist about X of 2 atan2(x, w).
        let change = node.frame.conjugate() * past.frame;
        let shift = 2.0 * f64::from(change.x.atan2(change.w)) + past.angle - node.angle;
        last_shift = shift - whole_turns(shift - last_shift);
        past.offset = past.correction + last_shift - node.correction;
    }
}

/// Moves the carried offsets towards their aims, and records the step. Returns whether any falls short.
fn relax(nodes: &[Ordinary], is_closed: bool, limit: f64, history: &mut [NodeHistory]) -> bool {
    let last = nodes.len() - 1;
    let is_anchor = |&node: &usize| nodes[node].is_pinned || (is_closed && node == last);
    let next_pin =
        (1..=last).find(|&node| nodes[node].is_pinned).filter(|_| !is_closed && !nodes[0].is_pinned);
    let first_aim = aim_of_first(history[0].offset, next_pin.map(|pin| history[pin].offset));
    let first_lag = history[0].offset - first_aim;
    let closing_turns = whole_turns(history[last].offset - history[0].offset);

    let (mut lag, mut is_lagging) = (first_lag, false);
    // Aims are counted from the first node's, so that offsets stay small.
    let mut step = |node: usize, aim: f64, past: &mut NodeHistory| {
        if !past.is_borrowed {
            lag = past.offset - first_aim - aim;
        }
        let left = if nodes[node].is_pinned { 0.0 } else { lag - lag.clamp(-limit, limit) };
        is_lagging |= left != 0.0;
        *past = nodes[node].with_offset(aim + left);
    };
    step(0, 0.0, &mut history[0]);
    let (mut from, mut from_aim) = (0, 0.0);
    while from < last {
        let anchor = (from + 1..=last).find(is_anchor);
        let (to, to_aim) = match anchor {
            Some(end) if is_closed && end == last => (end, closing_turns),
            Some(pin) => (pin, whole_turns(history[pin].offset) - first_aim),
            None => (last, from_aim),
        };
        let (start, length) = (nodes[from].distance, nodes[to].distance - nodes[from].distance);
        for node in from + 1..=to {
            let fraction = if length > 0.0 { (nodes[node].distance - start) / length } else { 1.0 };
            step(node, from_aim + (to_aim - from_aim) * fraction, &mut history[node]);
        }
        (from, from_aim) = (to, to_aim);
    }
    if is_closed {
        history[last] = nodes[last].with_offset(history[0].offset + closing_turns);
    }
    is_lagging
}

/// The whole turns that the first node makes for, given its offset and that of the next pin.
///
/// After a flip it could go either way round. Going towards the pin keeps an arm that circles with its
/// wrist pinned from gaining a turn on each lap.
fn aim_of_first(offset: f64, pin_offset: Option<f64>) -> f64 {
    let nearest = whole_turns(offset);
    match pin_offset.map(whole_turns) {
        Some(pin) if (offset - nearest).abs() > FRAC_PI_2 => {
            let below = TAU * (offset / TAU).floor();
            if pin > offset { below + TAU } else { below }
        }
        _ => nearest,
    }
}

/// The multiple of a turn that is nearest to an angle in radians.
#[inline]
fn whole_turns(angle: f64) -> f64 {
    TAU * (angle / TAU).round_ties_even()
}
