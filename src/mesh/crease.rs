//! Splitting an edge loop in two, so that each side of a corner can have normals of its own.

use std::collections::HashMap;

use super::index::SampleIndex;
use super::prepared::Mesh;
use crate::precision::SAME_COORDINATE;

impl Mesh {
    /// The mesh with a crease at each of the edge loops at these fractions of its span.
    pub(crate) fn creased(&self, at: &[f64]) -> Self {
        let index = self.index();
        let mut loops: Vec<f64> =
            at.iter().filter_map(|&at| index.groups.near(at, SAME_COORDINATE)).collect();
        loops.retain(|&fraction| !index.is_before_crease(fraction));
        loops.sort_by(f64::total_cmp);
        if loops.is_empty() {
            return self.clone();
        }
        let old = self.fractions();
        let (mut data, mut fractions) = (self.data().clone(), old.clone());
        let is_before = |triangle: &[u32; 3], vertex: u32| {
            let fraction = old[vertex as usize];
            loops.binary_search_by(|known| known.total_cmp(&fraction)).is_ok()
                && triangle.iter().any(|&corner| old[corner as usize] < fraction)
        };
        // A vertex needs a twin only if triangles on both sides use it.
        let (triangles, mut is_used_after) = (self.data().indices.as_chunks::<3>().0, vec![false; old.len()]);
        for triangle in triangles {
            triangle
                .iter()
                .for_each(|&vertex| is_used_after[vertex as usize] |= !is_before(triangle, vertex));
        }
        let mut twins = HashMap::new();
        for (corner, &vertex) in self.data().indices.iter().enumerate() {
            if !is_before(&triangles[corner / 3], vertex) {
                continue;
            }
            let before = old[vertex as usize].next_down();
            if is_used_after[vertex as usize] {
                data.indices[corner] = *twins.entry(vertex).or_insert_with(|| {
                    data.push_between(vertex as usize, vertex as usize, 0.0);
                    fractions.push(before);
                    fractions.len() as u32 - 1
                });
            } else {
                fractions[vertex as usize] = before;
            }
        }
        let mut creases: Vec<f64> =
            loops.iter().map(|fraction| fraction.next_down()).chain(index.creases.clone()).collect();
        creases.sort_by(f64::total_cmp);
        let index = SampleIndex::from_fractions(fractions.into_iter(), index.rigid_beyond, creases, false);
        Self::assemble(data, self.span(), index)
    }
}
