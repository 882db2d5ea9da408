//! A table together with the nodes that it was made from.

use std::ops::Deref;

use glam::{DVec2, DVec3};

use super::{Curve, Node, Table};

/// A spline whose table is up to date. The table keeps no copy of what nodes state, since a frame's
/// time goes largely on fetching memory.
#[derive(Clone, Copy)]
pub(crate) struct Track<'a> {
    pub nodes: &'a [Node],
    pub table: &'a Table,
}

impl<'a> Track<'a> {
    #[inline(always)]
    pub(super) fn leg(&self, curve: usize) -> Leg<'a> {
        let next = self.nodes.get(curve + 1).unwrap_or(&self.nodes[0]);
        Leg { curve: &self.table.curves[curve], nodes: [&self.nodes[curve], next] }
    }
}

impl Deref for Track<'_> {
    type Target = Table;

    #[inline(always)]
    fn deref(&self) -> &Table {
        self.table
    }
}

/// A curve and its two nodes. Each pair holds the values at its start and its end.
#[derive(Clone, Copy)]
pub(super) struct Leg<'a> {
    curve: &'a Curve,
    nodes: [&'a Node; 2],
}

impl Leg<'_> {
    pub fn position(&self) -> [DVec3; 2] {
        self.nodes.map(|node| node.position.into())
    }

    #[inline(always)]
    pub fn up(&self) -> [DVec3; 2] {
        [self.nodes[0].up_or_default(), self.nodes[1].up_or_default()]
    }

    #[inline(always)]
    pub fn scale(&self) -> [DVec2; 2] {
        [self.nodes[0].scale.into(), self.nodes[1].scale.into()]
    }

    #[inline(always)]
    pub fn roll(&self) -> [f64; 2] {
        [self.nodes[0].roll, self.nodes[1].roll]
    }
}

impl Deref for Leg<'_> {
    type Target = Curve;

    #[inline(always)]
    fn deref(&self) -> &Curve {
        self.curve
    }
}
