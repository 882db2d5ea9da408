//! Sharing a mesh's triangles out among equal lengths, for chunks.

use super::prepared::Mesh;
use crate::error::Result;

/// Where a mesh may be parted, in fractions of its span.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Parting {
    /// The range that is divided into equal lengths.
    pub whole: [f64; 2],
    /// No border lies outside this range, so what is beyond it goes with its nearer end.
    pub within: [f64; 2],
}

impl Parting {
    pub fn of(mesh: &Mesh) -> Self {
        let whole = mesh.index().bent_extent();
        Self { whole, within: whole }
    }

    /// The length that a fraction is in, counted from 0.
    fn part(&self, fraction: f64, count: usize) -> usize {
        let ([first, last], [low, high]) = (self.whole, self.within);
        (((fraction.min(high).max(low) - first) / (last - first) * count as f64) as usize).min(count - 1)
    }
}

impl Mesh {
    /// The mesh's triangles dealt into `count` lengths by their centres, each with its number; those that get none are
    /// left out. With `cut` they are first cut at the borders. Each part keeps the span, and so bends just as it did in
    /// the whole.
    pub(crate) fn parted(&self, parting: Parting, count: usize, cut: bool) -> Result<Vec<(usize, Self)>> {
        let [first, last] = parting.within.map(|end| parting.part(end, count));
        if first >= last {
            return Ok(vec![(first, self.clone())]);
        }
        let [start, end] = parting.whole;
        let borders = (first + 1..=last).map(|part| start + (end - start) * part as f64 / count as f64);
        let mesh = if cut { self.cut_at(borders.collect())? } else { self.clone() };
        let (source, index) = (mesh.data(), mesh.index());
        // For each part, the corners of each primitive.
        let mut parts = vec![vec![Vec::new(); source.primitives.len()]; last - first + 1];
        for (number, primitive) in source.primitives.iter().enumerate() {
            for triangle in source.indices_of(primitive).chunks_exact(3) {
                let center =
                    triangle.iter().map(|&vertex| index.span_fraction(vertex as usize)).sum::<f64>() / 3.0;
                parts[parting.part(center, count) - first][number].extend_from_slice(triangle);
            }
        }
        let part = |(number, primitives): (usize, &Vec<Vec<u32>>)| {
            Some((number, mesh.with_triangles(source, primitives, |vertex| index.span_fraction(vertex))?))
        };
        Ok((first..).zip(&parts).filter_map(part).collect())
    }
}
