//! The per-vertex sample index: which curve sample each vertex takes.
//!
//! Vertices at one coordinate along the axis form a *group* and share a sample. A scan has nearly
//! as many groups as vertices, so its groups are gathered into *cells*: the first group of each
//! cell is a *knot*, and a vertex blends the samples of the knots on either side of it.

use std::ops::Range;

use crate::lanes::LANES;

/// A blended index word is `cell << CELL_BITS | group within the cell`.
pub(crate) const CELL_BITS: u32 = 5;
pub(crate) const CELL_MASK: u32 = (1 << CELL_BITS) - 1;
/// With fewer groups than this, cells would be too long to blend across.
const MIN_GROUPS_TO_BLEND: usize = 1024;
const _: () = assert!(MIN_GROUPS_TO_BLEND >> CELL_BITS >= LANES + 2, "`Knots::inner` needs that many");
/// Coordinates that differ by a smaller share of the span are one coordinate and its f32 rounding.
const GROUP_TOLERANCE: f64 = 2.5e-7;

/// Rising places along a copy: 0 at the start of the span, and 1 at its end.
#[derive(Debug)]
pub(crate) struct Shares(Vec<f64>);

impl Shares {
    fn new(mut shares: Vec<f64>) -> Self {
        let last = shares.last().copied().unwrap_or_default();
        shares.extend([last; LANES - 1]);
        Self(shares)
    }

    pub fn len(&self) -> usize {
        self.0.len() - (LANES - 1)
    }

    #[inline(always)]
    pub fn get(&self, index: usize) -> f64 {
        self.0[index]
    }

    pub fn as_slice(&self) -> &[f64] {
        &self.0[..self.len()]
    }

    /// The first and the last.
    pub fn extent(&self) -> [f64; 2] {
        [self.0[0], self.0[self.0.len() - 1]]
    }

    /// One that is within `tolerance` of `share`.
    pub fn near(&self, share: f64, tolerance: f64) -> Option<f64> {
        self.0
            .get(self.0.partition_point(|&found| found < share - tolerance))
            .copied()
            .filter(|found| *found <= share + tolerance)
    }

    /// Eight from `index` on. The last is repeated where they run out.
    #[inline(always)]
    pub fn lanes(&self, index: usize) -> &[f64] {
        &self.0[index..index + LANES]
    }
}

#[derive(Debug)]
pub(crate) struct SampleIndex {
    pub groups: Shares,
    /// For each vertex: its group, or its cell and its group within that.
    pub words: Vec<u32>,
    pub cells: Option<Cells>,
}

#[derive(Debug)]
pub(crate) struct Cells {
    pub knots: Shares,
    /// The first group of each cell, then the number of groups. The last cell is one group.
    starts: Vec<u32>,
    /// For each vertex: how far it is from its cell's knot to the next, from 0 to 1.
    pub weights: Vec<f32>,
}

impl Cells {
    pub fn groups(&self, cell: usize) -> Range<usize> {
        self.starts[cell] as usize..self.starts[cell + 1] as usize
    }
}

impl SampleIndex {
    /// Indexes vertices by their X coordinates. A span of no length counts as one unit long.
    pub fn new(coordinates: &[f64], [start, end]: [f64; 2]) -> Self {
        let unit = if end > start { end - start } else { 1.0 };
        // A span is stated in f64 and a vertex in f32, yet a vertex that is meant to be at an end of
        // the span must be exactly there, or copies would not meet.
        let is_at = |x: f64, end: f64| x as f32 == end as f32 || (x - end).abs() <= GROUP_TOLERANCE * unit;
        let share = |x: f64| match (is_at(x, start), is_at(x, end)) {
            (true, _) => 0.0,
            (_, true) => 1.0,
            _ => (x - start) / unit,
        };
        Self::from_shares(coordinates.iter().map(|&x| share(x)), true)
    }

    /// Indexes vertices by their places along the span.
    pub fn from_shares(shares: impl Iterator<Item = f64>, may_blend: bool) -> Self {
        let mut sorted: Vec<(f64, u32)> = shares.zip(0..).collect();
        sorted.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));

        let mut groups = Vec::new();
        let mut words = vec![0; sorted.len()];
        let mut rest = sorted.as_slice();
        while let Some(&(first, _)) = rest.first() {
            let count = rest.iter().take_while(|(share, _)| share - first < GROUP_TOLERANCE).count();
            let members;
            (members, rest) = rest.split_at(count);
            members.iter().for_each(|&(_, vertex)| words[vertex as usize] = groups.len() as u32);
            groups.push(first.midpoint(members[count - 1].0));
        }

        let is_scan = may_blend && groups.len() >= MIN_GROUPS_TO_BLEND && words.len() < LANES * groups.len();
        let cells = is_scan.then(|| gather_cells(&groups, &mut words));
        Self { groups: Shares::new(groups), words, cells }
    }

    /// A vertex's place along the span.
    pub fn share_of(&self, vertex: usize) -> f64 {
        self.groups.get(self.group_of(vertex))
    }

    pub fn group_of(&self, vertex: usize) -> usize {
        let word = self.words[vertex];
        match &self.cells {
            None => word as usize,
            Some(cells) => cells.groups((word >> CELL_BITS) as usize).start + (word & CELL_MASK) as usize,
        }
    }
}

/// Builds the cells, and rewrites `words` from groups to their blended form.
fn gather_cells(groups: &[f64], words: &mut [u32]) -> Cells {
    let mut starts: Vec<u32> = Vec::new();
    let mut word_of_group = Vec::with_capacity(groups.len());
    for (group, &share) in (0..).zip(groups) {
        // The ends of the span are knots, so that vertices on a seam are never blended.
        let must_be_knot = share == 0.0 || share == 1.0 || group as usize + 1 == groups.len();
        if must_be_knot || starts.last().is_none_or(|start| group - start > CELL_MASK) {
            starts.push(group);
        }
        let cell = starts.len() - 1;
        word_of_group.push((cell as u32) << CELL_BITS | (group - starts[cell]));
    }
    let knots: Vec<f64> = starts.iter().map(|&group| groups[group as usize]).collect();
    let mut weights = Vec::with_capacity(words.len());
    for word in words {
        let share = groups[*word as usize];
        *word = word_of_group[*word as usize];
        let cell = (*word >> CELL_BITS) as usize;
        weights.push(
            knots.get(cell + 1).map_or(0.0, |next| ((share - knots[cell]) / (next - knots[cell])) as f32),
        );
    }
    starts.push(groups.len() as u32);
    Cells { knots: Shares::new(knots), starts, weights }
}
