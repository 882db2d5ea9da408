//! Cutting a bend's output into parts of a bounded size.

use std::ops::Range;

use super::Batch;
use crate::bend::{BendId, BendSet, BendView, FEWER_VERTICES, Placements};
use crate::error::{Result, check_size};

/// Whole copies of a bend, or some vertices of one copy.
pub(super) struct Part<'a> {
    pub bend: BendId,
    pub view: BendView<'a>,
    /// Starts at the first of the copies.
    pub placements: Placements<'a>,
    pub copies: usize,
    pub vertices: Range<usize>,
    first_vertex: u64,
}

impl Part<'_> {
    /// The number of vertices.
    pub fn len(&self) -> usize {
        self.copies * self.vertices.len()
    }

    pub fn batch<'b>(&self, bytes: &'b [u8]) -> Batch<'b> {
        Batch { bend: self.bend, origin: self.view.origin.to_array(), first_vertex: self.first_vertex, bytes }
    }
}

/// One bend's output in order, in parts of at most `most` vertices.
pub(super) struct Parts<'a> {
    bend: BendId,
    view: BendView<'a>,
    most: usize,
    placements: Placements<'a>,
    copies_left: u64,
    /// Where the next part starts: within its copy, and within the bend.
    start: usize,
    first_vertex: u64,
}

impl<'a> Parts<'a> {
    pub fn new(set: &'a BendSet, bend: BendId, most: usize) -> Result<Self> {
        let view = set.baked_view(bend)?;
        let (placements, per_copy) = (view.placements(), view.mesh.vertex_count() as u64);
        let copies_left = placements.remaining();
        check_size("the number of copies", copies_left, u64::MAX / (per_copy + 1), FEWER_VERTICES)?;
        Ok(Self { bend, view, most, placements, copies_left, start: 0, first_vertex: 0 })
    }
}

impl<'a> Iterator for Parts<'a> {
    type Item = Part<'a>;

    fn next(&mut self) -> Option<Part<'a>> {
        if self.copies_left == 0 {
            return None;
        }
        let per_copy = self.view.mesh.vertex_count();
        let copies = self.copies_left.min((self.most / per_copy).max(1) as u64);
        let part = Part {
            bend: self.bend,
            view: self.view,
            placements: self.placements.clone(),
            copies: copies as usize,
            vertices: self.start..per_copy.min(self.start + self.most),
            first_vertex: self.first_vertex,
        };
        self.first_vertex += part.len() as u64;
        self.start = part.vertices.end % per_copy;
        if self.start == 0 {
            self.placements.advance(copies);
            self.copies_left -= copies;
        }
        Some(part)
    }
}
