//! A spline's arc-length table.
//!
//! Measuring a curve is the costly step, and depends on that curve alone, so only stale curves are
//! measured again. A cheap pass then links them all: distances, frames and pins.

use std::f64::consts::TAU;
use std::ops::Range;

use fearless_simd::{Level, dispatch};
use glam::{DQuat, DVec3, Quat, Vec3A};

use super::chords::{self, ChordEnd};
use super::frame::{facing, roll_towards, turned, turned_unnormalized};
use super::measure::{Edit, measure};
use super::piece::{Piece, Pieces};
use super::{Frame, Node, SplineOptions};

/// One curve. Each pair holds the values at its start and its end.
#[derive(Clone, Debug, Default)]
pub(crate) struct Curve {
    pub(super) pieces: Pieces,
    /// Stands in for `pieces` under `compat`.
    pub(super) chords: Vec<ChordEnd>,
    /// Distances along the spline. A curve starts at exactly the end of the one before.
    pub distance: [f64; 2],
    /// Radians added to the minimal-twist frame so that it meets its pins.
    pub(super) correction: [f64; 2],
    /// Its entries in [`Table::stops`]; none if it has no length.
    pub(super) stops: Range<usize>,
}

impl Curve {
    #[inline(always)]
    pub fn length(&self) -> f64 {
        self.distance[1] - self.distance[0]
    }
}

/// A piece's place on the spline. Under `compat` there is one for each curve.
#[derive(Clone, Copy, Debug)]
pub(super) struct Stop {
    /// Distances along the spline of the piece's start, middle and end.
    pub start: f64,
    pub middle: f64,
    pub end: f64,
    pub curve: u32,
    pub piece: u32,
    /// Rolled by `angle`, this is the minimal-twist frame at the middle. Keeping the two apart
    /// spares the linking pass any trigonometry. Its length is from 0.1 to 0.5, not 1.
    pub frame: Quat,
    pub angle: f64,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Table {
    pub options: SplineOptions,
    pub curves: Vec<Curve>,
    pub length: f64,
    /// For each node, since the last refresh.
    pub(super) edits: Vec<Edit>,
    pub(super) stops: Vec<Stop>,
    /// How many curves have been measured, ever.
    pub(super) measurements: u64,
}

impl Table {
    /// Brings the table up to date. It must already have one entry for each curve and each node.
    pub(super) fn refresh(&mut self, nodes: &[Node], options: SplineOptions) {
        self.options = options;
        dispatch!(Level::new(), simd => {
            self.measurements += measure(simd, &mut self.curves, nodes, &self.edits, &options);
            self.link(nodes);
        });
        self.edits.fill(Edit::None);
        if options.compat.is_none() && options.frame == Frame::MinimalTwist && !self.stops.is_empty() {
            self.meet_pins(nodes);
        }
    }

    #[inline(always)]
    fn link(&mut self, nodes: &[Node]) {
        self.stops.clear();
        let mut carried: Option<(Quat, Vec3A)> = None;
        let (mut distance, mut angle) = (0.0, 0.0);
        for (index, curve) in self.curves.iter_mut().enumerate() {
            curve.correction = [0.0; 2];
            curve.distance[0] = distance;
            curve.stops.start = self.stops.len();
            for (number, piece) in curve.pieces.iter().enumerate() {
                let [entry, exit] = [piece.end_tangent(0), piece.end_tangent(1)];
                let entering = match carried {
                    None => facing(entry, nodes[0].up_or_default().as_vec3a()),
                    Some((frame, tangent)) if tangent.abs_diff_eq(entry, 1e-6) => frame,
                    Some((frame, _)) => turned(frame.normalize(), entry),
                };
                // Within a piece the tangent stays within 90° of the middle's, so no reversal.
                let mut frame = turned_unnormalized(entering, piece.velocity[0]) * 0.25;
                // Normalizing every frame would be most of the wait from one piece to the next.
                if frame.length_squared() < 0.01 {
                    frame = frame.normalize() * 0.5;
                }
                carried = Some((turned_unnormalized(frame, exit), exit));

                let [before, after] = piece.arc_ends();
                let (start, middle) = (distance, distance - before * piece.size);
                distance = middle + after * piece.size;
                angle -= f64::from(piece.turn.ends[0]);
                self.stops.push(Stop {
                    start,
                    middle,
                    end: distance,
                    curve: index as u32,
                    piece: number as u32,
                    frame,
                    angle,
                });
                angle += f64::from(piece.turn.ends[1]);
            }
            if let Some(last) = curve.chords.last() {
                let start = distance;
                distance += last.distance;
                let (middle, frame) = (start, Quat::IDENTITY);
                self.stops.push(Stop {
                    start,
                    middle,
                    end: distance,
                    curve: index as u32,
                    piece: 0,
                    frame,
                    angle,
                });
            }
            curve.distance[1] = distance;
            // A curve too short to change the distance in f64 has no length either.
            if curve.length() == 0.0 {
                self.stops.truncate(curve.stops.start);
            }
            curve.stops.end = self.stops.len();
        }
        self.length = distance;
    }

    /// Fills in each curve's `correction`.
    fn meet_pins(&mut self, nodes: &[Node]) {
        let mut pinned = Pin { node: 0, correction: 0.0 };
        for (node, up) in nodes.iter().enumerate().skip(1).filter_map(|(index, node)| Some((index, node.up?)))
        {
            // At a corner it is the outgoing side that is pinned, as at the first node.
            let next = self.curves.get(node).map_or(self.stops.len(), |curve| curve.stops.start);
            let (frame, angle) = match self.stops.get(next) {
                Some(stop) => self.frame_at_end(stop, 0),
                None => self.frame_at_end(&self.stops[next - 1], 1),
            };
            if let Some(roll) = roll_towards(frame.as_dquat(), up.into()) {
                pinned = self.spread(pinned, node, roll - angle);
            }
        }
        let mut wanted = pinned.correction;
        if self.options.closed {
            let (first, last) = (&self.stops[0], &self.stops[self.stops.len() - 1]);
            let (start, start_angle) = self.frame_at_end(first, 0);
            let first_curve = first.curve as usize;
            let start_correction = if first_curve < pinned.node {
                self.curves[first_curve].correction[0]
            } else {
                pinned.correction
            };
            let up = start.as_dquat() * DQuat::from_rotation_x(start_angle + start_correction) * DVec3::Y;
            let (end, end_angle) = self.frame_at_end(last, 1);
            let arrived = turned(end, self.piece(first).end_tangent(0));
            wanted = roll_towards(arrived.as_dquat(), up).map_or(wanted, |roll| roll - end_angle);
        }
        if wanted != 0.0 || pinned.correction != 0.0 {
            self.spread(pinned, self.curves.len(), wanted);
        }
    }

    /// Reaches the correction `wanted`, give or take whole turns, evenly between a pin and `node`.
    fn spread(&mut self, from: Pin, node: usize, wanted: f64) -> Pin {
        let miss = wanted - from.correction;
        // A miss of half a turn, as of an upside-down pin, must not take its sign from rounding.
        let miss = miss - TAU * ((miss - 1e-4) / TAU).round();
        let curves = &mut self.curves[from.node..node];
        if let (Some(first), Some(last)) = (curves.first(), curves.last()) {
            let (start, length) = (first.distance[0], last.distance[1] - first.distance[0]);
            let rate = if length > 0.0 { miss / length } else { 0.0 };
            for curve in curves {
                curve.correction = curve.distance.map(|distance| from.correction + rate * (distance - start));
            }
        }
        Pin { node, correction: from.correction + miss }
    }

    /// The uncorrected frame, and the angle to roll it by, at a piece's start (0) or end (1).
    fn frame_at_end(&self, stop: &Stop, end: usize) -> (Quat, f64) {
        let piece = self.piece(stop);
        (turned(stop.frame.normalize(), piece.end_tangent(end)), stop.angle + f64::from(piece.turn.ends[end]))
    }

    #[inline(always)]
    pub(super) fn piece(&self, stop: &Stop) -> &Piece {
        &self.curves[stop.curve as usize].pieces[stop.piece as usize]
    }

    /// The last stop that starts at or before `distance`, or the first. There must be one.
    #[inline(always)]
    pub(super) fn stop_at(&self, distance: f64) -> usize {
        self.stops.partition_point(|stop| stop.start <= distance).max(1) - 1
    }

    /// What to subtract from a distance to bring it onto the first lap of a closed spline.
    #[inline(always)]
    pub(super) fn laps_before(&self, distance: f64) -> f64 {
        let wraps = self.options.closed && self.length > 0.0 && !(0.0..self.length).contains(&distance);
        if wraps { (distance / self.length).floor() * self.length } else { 0.0 }
    }

    /// How near to an end of `curve` a distance must be to count as at the node. It absorbs the
    /// rounding of f32 mesh coordinates, so that a ring meant for a corner lands on it.
    #[inline(always)]
    pub(super) fn node_margin(&self, curve: &Curve) -> f64 {
        (1.5e-7 * self.length).min(1e-3 * curve.length())
    }

    /// The first distance from `distance` on at which a pose or its rates may jump.
    pub fn smooth_until(&self, distance: f64) -> f64 {
        let laps = self.laps_before(distance);
        let Some(stop) = self.stops.get(self.stop_at(distance - laps)) else {
            return f64::INFINITY;
        };
        let curve = &self.curves[stop.curve as usize];
        let ([start, end], margin) = (curve.distance, self.node_margin(curve));
        if distance - laps > end + margin {
            return f64::INFINITY;
        }
        if distance - laps < start + margin {
            return laps + start - margin;
        }
        match self.options.compat {
            Some(_) => {
                laps + (start + chords::next_end(&curve.chords, distance - laps - start)).min(end - margin)
            }
            None => laps + stop.end.min(end - margin),
        }
    }

    /// Rising distances strictly between `from` and `to`, close enough to follow the frame's turning.
    pub fn probes(&self, from: f64, to: f64) -> impl Iterator<Item = f64> + '_ {
        // A path of very many nodes bends little between any two of them.
        let steps = if self.options.compat.is_some() {
            120
        } else {
            ((1 << 18) / self.stops.len().max(1)).clamp(4, 32) as u32
        };
        let within = move |(stop, laps): (&Stop, f64)| {
            let (start, length) = (laps + stop.start, stop.end - stop.start);
            (0..steps).map(move |step| start + length * f64::from(step) / f64::from(steps))
        };
        self.stops_from(from)
            .flat_map(within)
            .skip_while(move |&at| at <= from)
            .take_while(move |&at| at < to)
    }

    /// The distances of the nodes strictly between `from` and `to`.
    pub fn nodes_between(&self, from: f64, to: f64) -> impl Iterator<Item = f64> + '_ {
        let stops = self.stops_from(from).take_while(move |(stop, laps)| laps + stop.start < to);
        stops
            .filter(|(stop, _)| stop.piece == 0)
            .map(|(stop, laps)| laps + stop.start)
            .filter(move |&at| at > from)
    }

    /// The stops from the one at `distance` on, for one lap at most, each with the laps before it.
    fn stops_from(&self, distance: f64) -> impl Iterator<Item = (&Stop, f64)> {
        let laps = self.laps_before(distance);
        let (before, after) = self.stops.split_at(self.stop_at(distance - laps));
        let next_lap = self.stops.iter().take(if self.options.closed { before.len() + 1 } else { 0 });
        after.iter().map(move |stop| (stop, laps)).chain(next_lap.map(move |stop| (stop, laps + self.length)))
    }

    /// How far scale and roll have gone at a share of a curve, and the slope of that.
    pub(super) fn eased(&self, share: f64) -> [f64; 2] {
        if self.options.ease {
            [share * share * (3.0 - 2.0 * share), 6.0 * share * (1.0 - share)]
        } else {
            [share, 1.0]
        }
    }
}

/// A node at which the frame's correction is known.
#[derive(Clone, Copy)]
struct Pin {
    node: usize,
    correction: f64,
}
