//! The per-vertex sample index: which curve sample each vertex takes.
//!
//! Vertices at one coordinate along the axis form a *group* and share a sample. A scan has nearly
//! as many groups as vertices, so its groups are gathered into *cells*: the first group of each
//! cell is a *knot*, and a vertex blends the samples of the knots on either side of it.

use std::ops::Range;

use crate::precision::SAME_COORDINATE;
use crate::simd::LANES;

/// A blended index word is `cell << CELL_BITS | group within the cell`.
pub(crate) const CELL_BITS: u32 = 5;
pub(crate) const CELL_MASK: u32 = (1 << CELL_BITS) - 1;
/// With fewer groups than this, cells would be too long to blend across.
const MIN_GROUPS_TO_BLEND: usize = 1024;
const _: () = assert!(MIN_GROUPS_TO_BLEND >> CELL_BITS >= LANES + 2, "`Knots::inner` needs that many");

/// Rising fractions of a mesh's span: 0 at its start, and 1 at its end. Overhang lies outside those.
#[derive(Debug)]
pub(crate) struct SpanFractions(Vec<f64>);

impl SpanFractions {
    fn new(mut fractions: Vec<f64>) -> Self {
        let last = fractions.last().copied().unwrap_or_default();
        fractions.extend([last; LANES - 1]);
        Self(fractions)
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

    /// One that is within `tolerance` of `fraction`.
    pub fn near(&self, fraction: f64, tolerance: f64) -> Option<f64> {
        self.0
            .get(self.0.partition_point(|&found| found < fraction - tolerance))
            .copied()
            .filter(|found| *found <= fraction + tolerance)
    }

    /// Some of them and `LANES - 1` more, so that eight can be loaded from any. The last is repeated
    /// where they run out.
    #[inline(always)]
    pub fn padded(&self, range: Range<usize>) -> &[f64] {
        &self.0[range.start..range.end + (LANES - 1)]
    }
}

#[derive(Debug)]
pub(crate) struct SampleIndex {
    pub groups: SpanFractions,
    /// For each vertex: its group, or its cell and its group within that.
    pub words: Vec<u32>,
    pub cells: Option<Cells>,
    /// If the overhang is rigid: the fractions at the ends of the span, between which the mesh bends.
    pub rigid_beyond: Option<[f64; 2]>,
    /// A crease is two groups in one place, so that a corner there has the normals of each leg. These are the
    /// rising fractions of the groups on the near side. That of each one's twin is the very next number.
    pub creases: Vec<f64>,
}

#[derive(Debug)]
pub(crate) struct Cells {
    pub knots: SpanFractions,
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
    /// Indexes vertices by their X coordinates.
    pub fn new(coordinates: &[f64], [start, end]: [f64; 2], has_rigid_overhang: bool) -> Self {
        let unit = span_unit(end - start);
        // A span is stated in f64 and a vertex in f32, yet a vertex that is meant to be at an end of
        // the span must be exactly there, or copies would not meet.
        let is_at = |x: f64, end: f64| x as f32 == end as f32 || (x - end).abs() <= SAME_COORDINATE * unit;
        let fraction = |x: f64| match (is_at(x, start), is_at(x, end)) {
            (true, _) => 0.0,
            (_, true) => 1.0,
            _ => (x - start) / unit,
        };
        let rigid_beyond = has_rigid_overhang.then_some([0.0, fraction(end)]);
        Self::from_fractions(coordinates.iter().map(|&x| fraction(x)), rigid_beyond, Vec::new(), true)
    }

    /// Indexes vertices by their fractions of the span.
    pub fn from_fractions(
        fractions: impl Iterator<Item = f64>,
        rigid_beyond: Option<[f64; 2]>,
        creases: Vec<f64>,
        may_blend: bool,
    ) -> Self {
        let mut sorted: Vec<(f64, u32)> = fractions.zip(0..).collect();
        sorted.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));

        let mut groups = Vec::new();
        let mut words = vec![0; sorted.len()];
        let mut rest = sorted.as_slice();
        while let Some(&(first, _)) = rest.first() {
            let reach = if contains(&creases, first) { 0.0 } else { SAME_COORDINATE };
            let count = rest.iter().take_while(|(fraction, _)| fraction - first <= reach).count();
            let members;
            (members, rest) = rest.split_at(count);
            members.iter().for_each(|&(_, vertex)| words[vertex as usize] = groups.len() as u32);
            groups.push(first.midpoint(members[count - 1].0));
        }

        let is_scan = may_blend
            && creases.is_empty()
            && groups.len() >= MIN_GROUPS_TO_BLEND
            && words.len() < LANES * groups.len();
        let cells = is_scan.then(|| gather_cells(&groups, rigid_beyond, &mut words));
        Self { groups: SpanFractions::new(groups), words, cells, rigid_beyond, creases }
    }

    /// Whether a group's fraction is one of [`creases`](Self::creases).
    pub fn is_before_crease(&self, fraction: f64) -> bool {
        contains(&self.creases, fraction)
    }

    /// The nearest fraction at which the mesh follows the spline. That is `fraction` itself, unless it is in
    /// a rigid overhang.
    #[inline]
    pub fn bent_fraction(&self, fraction: f64) -> f64 {
        self.rigid_beyond.map_or(fraction, |[start, end]| fraction.clamp(start, end))
    }

    /// The first and the last fraction at which the mesh follows the spline.
    pub fn bent_extent(&self) -> [f64; 2] {
        self.groups.extent().map(|fraction| self.bent_fraction(fraction))
    }

    /// The samples that a copy always needs: one for each group, or for each knot if the index is blended.
    #[inline]
    pub fn sampled_fractions(&self) -> &SpanFractions {
        self.cells.as_ref().map_or(&self.groups, |cells| &cells.knots)
    }

    /// A vertex's fraction of the span.
    pub fn span_fraction(&self, vertex: usize) -> f64 {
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

fn contains(rising: &[f64], fraction: f64) -> bool {
    rising.binary_search_by(|known| known.total_cmp(&fraction)).is_ok()
}

/// What a span fraction of 1 is in X. A span of no length counts as one unit long.
pub(crate) fn span_unit(span_length: f64) -> f64 {
    if span_length > 0.0 { span_length } else { 1.0 }
}

/// Builds the cells, and rewrites `words` from groups to their blended form.
fn gather_cells(groups: &[f64], rigid_beyond: Option<[f64; 2]>, words: &mut [u32]) -> Cells {
    let part = |group: usize| rigid_beyond.map(|[start, end]| (groups[group] < start, groups[group] > end));
    let mut starts: Vec<u32> = Vec::new();
    let mut word_of_group = Vec::with_capacity(groups.len());
    for (group, &fraction) in (0_u32..).zip(groups) {
        // The ends of the span are knots, so that vertices on a seam are never blended.
        // Nor is any blended between a rigid overhang and the rest.
        let [before, after] = [group.saturating_sub(1) as usize, group as usize + 1];
        let must_be_knot = fraction == 0.0
            || fraction == 1.0
            || after == groups.len()
            || [before, after].into_iter().any(|neighbour| part(neighbour) != part(group as usize));
        if must_be_knot || starts.last().is_none_or(|start| group - start > CELL_MASK) {
            starts.push(group);
        }
        let cell = starts.len() - 1;
        word_of_group.push((cell as u32) << CELL_BITS | (group - starts[cell]));
    }
    let knots: Vec<f64> = starts.iter().map(|&group| groups[group as usize]).collect();
    let mut weights = Vec::with_capacity(words.len());
    for word in words {
        let fraction = groups[*word as usize];
        *word = word_of_group[*word as usize];
        let cell = (*word >> CELL_BITS) as usize;
        weights.push(
            knots.get(cell + 1).map_or(0.0, |next| ((fraction - knots[cell]) / (next - knots[cell])) as f32),
        );
    }
    starts.push(groups.len() as u32);
    Cells { knots: SpanFractions::new(knots), starts, weights }
}
