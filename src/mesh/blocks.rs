//! A mesh's vertices regrouped in eights, for the SIMD path.

use std::ops::Range;

use super::data::MeshData;
use super::index::{CELL_BITS, SampleIndex};
use crate::simd::LANES;

/// Vertices in a bundle. Its output fits a core's L2 cache, so scattering within it is cheap, and
/// a thread can have it to itself.
pub(crate) const BUNDLE_VERTICES: usize = 1 << 13;

/// Setting up a loop of its own for a ring costs about what it saves on this many blocks.
const MAX_SHORT_RING_BLOCKS: usize = 6;

/// Which of a block's vertices each lane holds. This order is the cheapest to interleave for output.
const LANE_VERTICES: [usize; LANES] = [0, 1, 4, 5, 2, 3, 6, 7];

/// Eight vertices. X is not needed: the sample stands for it.
#[derive(Clone, Copy, Debug)]
#[repr(C, align(32))]
pub(crate) struct Block {
    pub y: [f32; LANES],
    pub z: [f32; LANES],
    pub normal: [[f32; LANES]; 3],
}

/// Blocks whose vertices all take one sample, or lie in one cell.
#[derive(Clone, Debug)]
pub(crate) struct Run {
    pub sample: usize,
    pub blocks: Range<usize>,
    /// The vertices, if they are consecutive. Each block then starts eight after the one before,
    /// but for the last, which ends with the last vertex.
    pub consecutive: Option<Range<usize>>,
}

/// Up to [`BUNDLE_VERTICES`] consecutive vertices. Vertex numbers count from the bundle's first, and
/// the vectors have one entry for each block. A vertex may fill more than one lane.
#[derive(Debug, Default)]
pub(crate) struct Bundle {
    pub runs: Vec<Run>,
    /// The blocks from here on hold the leftovers of many samples.
    pub first_mixed: usize,
    /// If every run is a short ring of consecutive vertices, the index of each of their blocks' run.
    pub short_rings: Vec<u16>,
    pub blocks: Vec<Block>,
    pub vertices: Vec<[u16; LANES]>,
    pub words: Vec<[u32; LANES]>,
    /// Empty unless the index is blended.
    pub weights: Vec<[f32; LANES]>,
}

impl Bundle {
    pub fn new(data: &MeshData, index: &SampleIndex, range: Range<usize>) -> Self {
        let shift = if index.cells.is_some() { CELL_BITS } else { 0 };
        let sample_of = |vertex: usize| (index.words[vertex] >> shift) as usize;
        let mut order: Vec<usize> = range.clone().collect();
        order.sort_by_key(|&vertex| sample_of(vertex));

        let mut bundle = Self::default();
        let mut leftovers = Vec::new();
        for members in order.chunk_by(|&a, &b| sample_of(a) == sample_of(b)) {
            if members.len() <= LANES / 2 {
                leftovers.extend_from_slice(members);
                continue;
            }
            let first_block = bundle.blocks.len();
            bundle.push(data, index, range.start, members);
            let span = members[0] - range.start..members[members.len() - 1] + 1 - range.start;
            bundle.runs.push(Run {
                sample: sample_of(members[0]),
                blocks: first_block..bundle.blocks.len(),
                consecutive: (span.len() == members.len() && span.len() >= LANES).then_some(span),
            });
        }
        bundle.first_mixed = bundle.blocks.len();
        if bundle
            .runs
            .iter()
            .all(|run| run.consecutive.is_some() && run.blocks.len() <= MAX_SHORT_RING_BLOCKS)
        {
            bundle.short_rings = (0..)
                .zip(&bundle.runs)
                .flat_map(|(ring, run)| run.blocks.clone().map(move |_| ring))
                .collect();
        }
        bundle.push(data, index, range.start, &leftovers);
        bundle
    }

    fn push(&mut self, data: &MeshData, index: &SampleIndex, first_vertex: usize, members: &[usize]) {
        for start in (0..members.len()).step_by(LANES) {
            let start = start.min(members.len().saturating_sub(LANES));
            let lanes = LANE_VERTICES.map(|vertex| members[(start + vertex).min(members.len() - 1)]);
            self.blocks.push(Block {
                y: lanes.map(|vertex| data.positions[vertex][1]),
                z: lanes.map(|vertex| data.positions[vertex][2]),
                normal: [0, 1, 2].map(|axis| lanes.map(|vertex| data.normals[vertex][axis])),
            });
            self.vertices.push(lanes.map(|vertex| (vertex - first_vertex) as u16));
            self.words.push(lanes.map(|vertex| index.words[vertex]));
            self.weights.extend(index.cells.as_ref().map(|cells| lanes.map(|vertex| cells.weights[vertex])));
        }
    }

    /// The tangents of each block, for a bundle that starts at `first_vertex`.
    pub fn tangents(&self, data: &MeshData, first_vertex: usize) -> Vec<[[f32; LANES]; 4]> {
        let block = |lanes: &[u16; LANES]| {
            let tangents = lanes.map(|vertex| data.tangent(first_vertex + usize::from(vertex)));
            [0, 1, 2, 3].map(|axis| tangents.map(|tangent| tangent[axis]))
        };
        self.vertices.iter().map(block).collect()
    }
}
