//! Cutting a set's output into parts of a bounded size.

use std::ops::Range;

use super::Batch;
use crate::bend::{BendId, BendSet, BendView, FEWER_VERTICES, Placements};
use crate::error::{Error, check_size};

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

/// Visits the set's output in order, in parts of at most `most` vertices.
pub(super) fn for_each_part<'a, E: From<Error>>(
    set: &'a BendSet,
    most: usize,
    mut visit: impl FnMut(Part<'a>) -> Result<(), E>,
) -> Result<(), E> {
    for bend in set.bends() {
        let view = set.baked_view(bend)?;
        let (mut placements, per_copy) = (view.placements(), view.mesh.vertex_count());
        let (mut left, mut first_vertex) = (placements.remaining(), 0);
        check_size("the number of copies", left, u64::MAX / (per_copy as u64 + 1), FEWER_VERTICES)?;
        while left > 0 {
            let copies = left.min((most / per_copy).max(1) as u64);
            for start in (0..per_copy).step_by(most) {
                let vertices = start..per_copy.min(start + most);
                let part = Part {
                    bend,
                    view,
                    placements: placements.clone(),
                    copies: copies as usize,
                    vertices,
                    first_vertex,
                };
                first_vertex += part.len() as u64;
                visit(part)?;
            }
            placements.advance(copies);
            left -= copies;
        }
    }
    Ok(())
}
