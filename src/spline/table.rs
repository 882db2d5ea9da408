//! A spline's arc-length table, which the measure stage fills, and the edits that it has missed.

use std::ops::Range;
use std::sync::OnceLock;

use glam::Quat;

use super::compat::ChordEnd;
use super::node::Node;
use super::piece::Piece;

/// The pieces of a curve.
#[derive(Clone, Debug, Default)]
pub(crate) enum CurvePieces {
    /// It has no length.
    #[default]
    None,
    /// It is one piece, [`Curve::whole`]. Most are.
    Whole,
    /// These of [`Table::subdivided`].
    Subdivided(Range<u32>),
    /// Under `compat`, chords stand in for pieces.
    Chords(Vec<ChordEnd>),
}

/// One curve. Each pair holds the values at its start and its end.
#[derive(Clone, Debug, Default)]
pub(crate) struct Curve {
    pub pieces: CurvePieces,
    /// Distances along the spline. A curve starts at exactly the end of the one before.
    pub distance: [f64; 2],
    /// Radians of roll added to the frame, so that it meets its pins and stays steady.
    pub correction: [f64; 2],
    /// Its entries in [`Table::linked`]; none if it has no length.
    pub linked: Range<usize>,
    pub whole: Piece,
}

impl Curve {
    #[inline]
    pub fn length(&self) -> f64 {
        self.distance[1] - self.distance[0]
    }

    /// Empty unless the spline is under `compat`.
    pub fn chords(&self) -> &[ChordEnd] {
        if let CurvePieces::Chords(chords) = &self.pieces { chords } else { &[] }
    }
}

/// What a piece inherits from those before it. Under `compat` there is one for each curve.
#[derive(Clone, Copy, Debug)]
pub(crate) struct LinkedPiece {
    /// Distances along the spline of the piece's start, middle and end.
    pub start: f64,
    pub middle: f64,
    pub end: f64,
    /// Rolled by `angle` radians, this is the minimal-twist frame at the middle. Keeping the two apart
    /// spares linking any trigonometry. It is not of unit length.
    pub frame: Quat,
    pub angle: f64,
    pub curve: u32,
    /// Its number among the curve's pieces.
    pub number: u32,
}

/// The most that has happened to a node, as far as the shape of curves goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Edit {
    None,
    Handles,
    Moved,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Table {
    pub curves: Vec<Curve>,
    /// The pieces of the curves that have more than one.
    pub subdivided: Vec<Piece>,
    /// Every piece, in order of distance.
    pub linked: Vec<LinkedPiece>,
    pub length: f64,
    /// The greatest [`Piece::size`].
    pub largest_size: f64,
    pub edits: Edits,
    /// `MeasuredSpline::fingerprint`, once it has been asked for.
    pub(super) fingerprint: OnceLock<u64>,
}

impl Table {
    /// Notes that the table is up to date with a spline of this many nodes, which is to keep it.
    pub fn mark_fresh(&mut self, nodes: usize) {
        self.edits.0.clear();
        self.edits.0.resize(nodes, Edit::None);
        self.fingerprint.take();
    }

    #[inline]
    pub fn piece(&self, linked: &LinkedPiece) -> &Piece {
        let curve = &self.curves[linked.curve as usize];
        match &curve.pieces {
            CurvePieces::Subdivided(range) => &self.subdivided[(range.start + linked.number) as usize],
            _ => &curve.whole,
        }
    }

    /// Becomes a copy of another, in the memory that it has.
    pub(super) fn copy_from(&mut self, source: &Self) {
        let Self { curves, subdivided, linked, length, largest_size, edits, fingerprint } = source;
        self.fingerprint.clone_from(fingerprint);
        self.curves.clone_from(curves);
        self.subdivided.clone_from(subdivided);
        self.linked.clone_from(linked);
        self.edits.0.clone_from(&edits.0);
        (self.length, self.largest_size) = (*length, *largest_size);
    }

    pub(super) fn note_insertion(&mut self, node: usize) {
        if !self.edits.is_all_stale() {
            self.curves.insert(node.min(self.curves.len()), Curve::default());
            self.edits.0.insert(node, Edit::Moved);
        }
    }

    pub(super) fn note_removal(&mut self, node: usize) {
        if !self.edits.is_all_stale() {
            self.curves.remove(node.min(self.curves.len() - 1));
            self.edits.0.remove(node);
            // To each neighbour, it is as if the other had moved. An open spline's far end is marked in vain.
            let count = self.edits.0.len();
            for neighbour in [node + count - 1, node] {
                self.edits.note(neighbour % count, Edit::Moved);
            }
        }
    }
}

/// What has happened to each node since a table was measured. Empty if every curve is stale.
#[derive(Clone, Debug, Default)]
pub(crate) struct Edits(Vec<Edit>);

impl Edits {
    #[inline]
    pub fn is_all_stale(&self) -> bool {
        self.0.is_empty()
    }

    /// Whether a curve may have changed shape, given the node before it, its own two, and the node after.
    #[inline]
    pub fn is_stale(&self, nodes: &[Node], [before, from, to, after]: [usize; 4]) -> bool {
        // Automatic handles follow the node beyond.
        let is_touched = |node: usize, beyond: usize| {
            self.0[node] != Edit::None
                || (self.0[beyond] == Edit::Moved && nodes[node].has_automatic_handles())
        };
        self.is_all_stale() || is_touched(from, before) || is_touched(to, after)
    }

    #[inline]
    pub(super) fn note_all_moved(&mut self) {
        self.0.clear();
    }

    #[inline]
    pub(super) fn note(&mut self, node: usize, edit: Edit) {
        if let Some(noted) = self.0.get_mut(node) {
            *noted = edit.max(*noted);
        }
    }
}
