//! A spline together with its table, and finding distances in that.

use std::hash::{DefaultHasher, Hash, Hasher};

use glam::{DVec2, DVec3};

use super::compat;
use super::node::{Node, SplineOptions};
use super::table::{Curve, LinkedPiece, Table};
use crate::precision::NODE_MARGIN;
use crate::simd::lesser;

/// A node's margin never takes more than this fraction of a curve.
const MAX_MARGIN_OF_CURVE: f64 = 1e-3;

/// A spline whose table is up to date. The table keeps no copy of what the nodes state.
#[derive(Clone, Copy)]
pub(crate) struct MeasuredSpline<'a> {
    pub nodes: &'a [Node],
    pub options: &'a SplineOptions,
    pub table: &'a Table,
}

impl<'a> MeasuredSpline<'a> {
    #[inline]
    pub fn length(&self) -> f64 {
        self.table.length
    }

    /// The nodes at the ends of a curve.
    #[inline]
    pub fn nodes_of(&self, curve: usize) -> NodePair<'a> {
        NodePair([&self.nodes[curve], self.nodes.get(curve + 1).unwrap_or(&self.nodes[0])])
    }

    #[inline]
    pub fn curve_of(&self, linked: &LinkedPiece) -> &'a Curve {
        &self.table.curves[linked.curve as usize]
    }

    /// The first node after `node` that is not minor. The spline's end, numbered as the count of curves, never is.
    pub fn next_major_node(&self, node: usize) -> usize {
        let end = self.table.curves.len();
        (node + 1..end).find(|&node| !self.nodes[node].minor).unwrap_or(end)
    }

    /// A number that differs for splines that differ in where their nodes and corners are.
    pub fn fingerprint(&self) -> u64 {
        *self.table.fingerprint.get_or_init(|| {
            let mut hasher = DefaultHasher::new();
            self.options.closed.hash(&mut hasher);
            self.nodes.iter().for_each(|node| node.minor.hash(&mut hasher));
            for linked in &self.table.linked {
                (linked.curve, linked.end.to_bits(), linked.frame.to_array().map(f32::to_bits))
                    .hash(&mut hasher);
            }
            hasher.finish()
        })
    }

    /// The index of the last piece that starts at or before `distance`, or of the first.
    #[inline]
    pub fn piece_at(&self, distance: f64) -> usize {
        self.table.linked.partition_point(|linked| linked.start <= distance).max(1) - 1
    }

    /// What to subtract from a distance to bring it onto the first lap of a closed spline.
    #[inline]
    pub fn laps_before(&self, distance: f64) -> f64 {
        let length = self.length();
        let wraps = self.options.closed && length > 0.0 && !(0.0..length).contains(&distance);
        if wraps { (distance / length).floor() * length } else { 0.0 }
    }

    /// Whether going this far along a closed spline comes back to the same place.
    #[inline]
    pub fn is_lap(&self, length: f64) -> bool {
        self.options.closed && (length - self.length()).abs() < NODE_MARGIN * self.length()
    }

    /// How near to an end of `curve` a distance must be to count as at the node.
    #[inline]
    pub fn node_margin(&self, curve: &Curve) -> f64 {
        lesser(NODE_MARGIN * self.length(), MAX_MARGIN_OF_CURVE * curve.length())
    }

    /// The first distance from `distance` on at which a pose or its rates may jump.
    pub fn smooth_until(&self, distance: f64) -> f64 {
        let laps = self.laps_before(distance);
        let Some(linked) = self.table.linked.get(self.piece_at(distance - laps)) else {
            return f64::INFINITY;
        };
        let curve = self.curve_of(linked);
        let ([start, end], margin) = (curve.distance, self.node_margin(curve));
        if distance - laps > end + margin {
            return f64::INFINITY;
        }
        if distance - laps < start + margin {
            return laps + start - margin;
        }
        let piece_end = match self.options.compat {
            Some(_) => start + compat::next_end(curve.chords(), distance - laps - start),
            None => linked.end,
        };
        laps + piece_end.min(end - margin)
    }

    /// The distances of the nodes strictly between `from` and `to`.
    pub fn nodes_between(self, from: f64, to: f64) -> impl Iterator<Item = f64> + 'a {
        let pieces = self.pieces_from(from).take_while(move |(linked, laps)| laps + linked.start < to);
        pieces
            .filter(|(linked, _)| linked.number == 0)
            .map(|(linked, laps)| laps + linked.start)
            .filter(move |&at| at > from)
    }

    /// The pieces from the one at `distance` on, for one lap at most, each with the laps before it.
    pub fn pieces_from(self, distance: f64) -> impl Iterator<Item = (&'a LinkedPiece, f64)> {
        let (laps, all) = (self.laps_before(distance), &self.table.linked);
        let first = self.piece_at(distance - laps);
        let next_lap = all.iter().take(if self.options.closed { first + 1 } else { 0 });
        let this_lap = all[first..].iter().map(move |linked| (linked, laps));
        this_lap.chain(next_lap.map(move |linked| (linked, laps + self.length())))
    }
}

/// The nodes at a curve's start and end. Each method gives a value of both.
#[derive(Clone, Copy)]
pub(crate) struct NodePair<'a>([&'a Node; 2]);

impl NodePair<'_> {
    #[inline]
    pub fn position(&self) -> [DVec3; 2] {
        [self.0[0].position.into(), self.0[1].position.into()]
    }

    #[inline]
    pub fn up(&self) -> [DVec3; 2] {
        [self.0[0].up_or_default(), self.0[1].up_or_default()]
    }

    #[inline]
    pub fn scale(&self) -> [DVec2; 2] {
        [self.0[0].scale.into(), self.0[1].scale.into()]
    }

    #[inline]
    pub fn roll(&self) -> [f64; 2] {
        [self.0[0].roll, self.0[1].roll]
    }
}
