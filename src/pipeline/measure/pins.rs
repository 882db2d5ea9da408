//! Twisting a minimal-twist frame just enough to meet the ups that nodes state, and to close a loop.

use std::f64::consts::TAU;

use glam::{DQuat, DVec3, Quat};

use crate::spline::frame::{roll_towards, turned};
use crate::spline::{LinkedPiece, Node, Table};

/// A miss of half a turn, as of an upside-down pin, must not take its sign from rounding. So one within
/// this many radians of it goes the positive way.
const HALF_TURN_BIAS: f64 = 1e-4;

/// A node at which the frame's correction is known, in radians.
#[derive(Clone, Copy)]
struct Pin {
    node: usize,
    correction: f64,
}

/// Fills in each curve's `correction`. The table is linked, and has a length.
#[inline]
pub(super) fn meet_pins(nodes: &[Node], is_closed: bool, table: &mut Table) {
    if !is_closed && nodes[1..].iter().all(|node| node.up.is_none()) {
        return;
    }
    let mut pinned = Pin { node: 0, correction: 0.0 };
    for (node, up) in nodes.iter().enumerate().skip(1).filter_map(|(index, node)| Some((index, node.up?))) {
        // At a corner it is the outgoing side that is pinned, as at the first node.
        let next = table.curves.get(node).map_or(table.linked.len(), |curve| curve.linked.start);
        let (frame, angle) = match table.linked.get(next) {
            Some(linked) => frame_at_start(table, linked),
            None => frame_at_end(table, &table.linked[next - 1]),
        };
        if let Some(roll) = roll_towards(frame.as_dquat(), up.into()) {
            pinned = spread(table, pinned, node, roll - angle);
        }
    }
    let closing = if is_closed { closing_correction(table, pinned) } else { None };
    let wanted = closing.unwrap_or(pinned.correction);
    if wanted != 0.0 || pinned.correction != 0.0 {
        spread(table, pinned, table.curves.len(), wanted);
    }
}

/// The correction at a loop's end that makes its frame meet the start's.
fn closing_correction(table: &Table, last_pin: Pin) -> Option<f64> {
    let (first, last) = (table.linked.first()?, table.linked.last()?);
    let (start, start_angle) = frame_at_start(table, first);
    let first_curve = first.curve as usize;
    let start_correction = if first_curve < last_pin.node {
        table.curves[first_curve].correction[0]
    } else {
        last_pin.correction
    };
    let up = start.as_dquat() * DQuat::from_rotation_x(start_angle + start_correction) * DVec3::Y;
    let (end, end_angle) = frame_at_end(table, last);
    let arrived = turned(end, table.piece(first).start_tangent.into());
    roll_towards(arrived.as_dquat(), up).map(|roll| roll - end_angle)
}

/// Reaches the correction `wanted`, give or take whole turns, evenly between a pin and `node`.
fn spread(table: &mut Table, from: Pin, node: usize, wanted: f64) -> Pin {
    let miss = wanted - from.correction;
    let miss = miss - TAU * ((miss - HALF_TURN_BIAS) / TAU).round();
    let curves = &mut table.curves[from.node..node];
    if let (Some(first), Some(last)) = (curves.first(), curves.last()) {
        let (start, length) = (first.distance[0], last.distance[1] - first.distance[0]);
        let rate = if length > 0.0 { miss / length } else { 0.0 };
        for curve in curves {
            curve.correction = curve.distance.map(|distance| from.correction + rate * (distance - start));
        }
    }
    Pin { node, correction: from.correction + miss }
}

/// The uncorrected frame at a piece's start, and the angle to roll it by.
fn frame_at_start(table: &Table, linked: &LinkedPiece) -> (Quat, f64) {
    let piece = table.piece(linked);
    (
        turned(linked.frame.normalize(), piece.start_tangent.into()),
        linked.angle + f64::from(piece.start_twist),
    )
}

/// The same at its end.
fn frame_at_end(table: &Table, linked: &LinkedPiece) -> (Quat, f64) {
    let piece = table.piece(linked);
    (turned(linked.frame.normalize(), piece.end_tangent.into()), linked.angle + f64::from(piece.end_twist))
}
