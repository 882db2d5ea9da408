//! Cutting a set's output into passes of a bounded size.

use std::ops::Range;

use crate::bend::{BendInputs, Bookmark, FEWER_VERTICES};
use crate::error::{Result, check_size};
use crate::pipeline::Threads;
use crate::set::{BendId, BendSet};

/// Consecutive vertices of one bend, from [`Baker::stream`](crate::Baker::stream).
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Batch<'a> {
    /// The bend that the vertices belong to.
    pub bend: BendId,
    /// The point in world coordinates that the positions are relative to.
    pub origin: [f64; 3],
    /// How many of the bend's vertices came before these.
    pub first_vertex: u64,
    /// The vertices, in the layout asked for. Bytes that no attribute covers have no meaning.
    pub bytes: &'a [u8],
}

/// Whole copies of a bend, or some vertices of one copy.
#[derive(Clone)]
pub(super) struct Portion<'a> {
    pub bend: BendId,
    pub inputs: BendInputs<'a>,
    pub from: Bookmark,
    pub copies: u32,
    /// Of each copy.
    pub vertices: Range<usize>,
    /// How many of the bend's vertices come before it, and how many of its pass's.
    first_in_bend: u64,
    pub first_in_pass: usize,
}

impl Portion<'_> {
    /// The number of vertices.
    pub fn len(&self) -> usize {
        self.copies as usize * self.vertices.len()
    }

    /// Its share of a pass's bytes.
    pub fn bytes(&self, stride: usize) -> Range<usize> {
        self.first_in_pass * stride..(self.first_in_pass + self.len()) * stride
    }

    /// What the user receives of it, given the bytes of its pass.
    pub fn batch<'b>(&self, pass: &'b [u8], stride: usize) -> Batch<'b> {
        let (origin, bytes) = (self.inputs.origin().to_array(), &pass[self.bytes(stride)]);
        Batch { bend: self.bend, origin, first_vertex: self.first_in_bend, bytes }
    }
}

/// Every bend of a set as it is baked. The splines that must keep their tables are measured together.
pub(super) fn baked_bends(set: &BendSet) -> impl Iterator<Item = (BendId, BendInputs<'_>)> {
    let mut splines = set.bends().filter_map(|bend| set.spline_to_measure(bend.0.slot)).collect();
    set.measure_splines(&mut splines, Threads::default());
    set.bends().map(|bend| (bend, BendInputs { is_baked: true, ..set.inputs(bend.0.slot) }))
}

/// A set's output in order, in passes of at most `most` vertices. A pass is one portion or more.
pub(super) fn passes(set: &BendSet, most: usize) -> Result<impl Iterator<Item = Vec<Portion<'_>>>> {
    let count = |(bend, inputs): (BendId, _)| {
        let copies = BendInputs::copies(&inputs);
        let limit = u64::MAX / (inputs.mesh.vertex_count() as u64 + 1);
        check_size("the number of copies", copies, limit, FEWER_VERTICES).map(|()| (bend, inputs, copies))
    };
    let bends = baked_bends(set).map(count).collect::<Result<Vec<_>>>()?;
    let mut portions = bends
        .into_iter()
        .flat_map(move |(bend, inputs, copies)| portions(bend, inputs, copies, most))
        .peekable();
    Ok(std::iter::from_fn(move || {
        let (mut pass, mut used) = (Vec::new(), 0);
        while let Some(portion) = portions.next_if(|portion| used + portion.len() <= most) {
            let first_in_pass = used;
            used += portion.len();
            pass.push(Portion { first_in_pass, ..portion });
        }
        (!pass.is_empty()).then_some(pass)
    }))
}

/// One bend's output in order, in portions of at most `most` vertices.
fn portions(
    bend: BendId,
    inputs: BendInputs<'_>,
    mut copies_left: u64,
    most: usize,
) -> impl Iterator<Item = Portion<'_>> {
    let (per_copy, mut from, mut start, mut first_in_bend) =
        (inputs.mesh.vertex_count(), Bookmark::default(), 0, 0);
    std::iter::from_fn(move || {
        let copies = copies_left.min((most / per_copy).max(1) as u64);
        if copies == 0 {
            return None;
        }
        let vertices = start..per_copy.min(start + most);
        let portion =
            Portion { bend, inputs, from, copies: copies as u32, vertices, first_in_bend, first_in_pass: 0 };
        first_in_bend += portion.len() as u64;
        start = portion.vertices.end % per_copy;
        if start == 0 {
            copies_left -= copies;
            if copies_left > 0 {
                from = inputs.measured().bookmark_after(from, copies);
            }
        }
        Some(portion)
    })
}
