//! What the test for blending needs to know of a mesh's knots, worked out once.

use super::extent::Extent;
use super::index::SpanFractions;
use crate::simd::LANES;

/// Eight consecutive knots, each of which has a cell on both sides.
#[derive(Debug)]
pub(crate) struct Knots {
    pub first: usize,
    /// How far each is from the knot before to the knot after, from 0 to 1.
    pub weight: [f32; LANES],
    /// How far it may be from the blend of those two, as a multiple of the error allowed in its cells.
    pub allowance: [f32; LANES],
    /// As a fraction of the span.
    pub longer_cell: [f32; LANES],
    /// The greatest |Y| and |Z| in its cells.
    pub extent: [[f32; LANES]; 2],
}

impl Knots {
    /// All the knots but the first and the last. There must be ten or more. Some are given twice.
    pub fn inner(fractions: &SpanFractions, extents: &[Extent]) -> Vec<Self> {
        let eight = |first: usize| {
            let knots: [usize; LANES] = std::array::from_fn(|lane| first + lane);
            let cells = knots.map(|knot| {
                [knot - 1, knot].map(|cell| (fractions.get(cell + 1) - fractions.get(cell)) as f32)
            });
            let corners = knots.map(|knot| extents[knot - 1].far_corner().max(extents[knot].far_corner()));
            Self {
                first,
                weight: cells.map(|[before, after]| before / (before + after)),
                // The deviation is f''/2 · before · after, and a cell's error f''/8 · length².
                allowance: cells.map(|[before, after]| 4.0 * before.min(after) / before.max(after)),
                longer_cell: cells.map(|[before, after]| before.max(after)),
                extent: [0, 1].map(|axis| corners.map(|corner| corner[axis])),
            }
        };
        let end = fractions.len() - 1;
        (1..end).step_by(LANES).map(|first| eight(first.min(end - LANES))).collect()
    }
}
