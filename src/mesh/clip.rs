//! Cutting a mesh at a plane, and keeping one side.

use std::collections::HashMap;

use glam::DVec3;

use super::cap::add_caps;
use super::data::{MeshData, Primitive, compact};
use super::index::SampleIndex;
use super::prepared::Mesh;
use crate::precision::SAME_COORDINATE;

/// The part of a mesh's space in which `normal · (fraction of the span, Y, Z)` is at most `limit`. The normal's
/// first coordinate is 1 or -1.
#[derive(Clone, Copy)]
pub(crate) struct HalfSpace {
    pub normal: DVec3,
    pub limit: f64,
}

impl Mesh {
    /// What lies in a half space, with every attribute interpolated; `None` if that is nothing. With
    /// `caps`, wherever the cut is a closed outline it gets a face.
    pub(crate) fn clipped(&self, keep: HalfSpace, caps: bool) -> Option<Self> {
        let (source, fractions) = (self.data(), self.fractions());
        let beyond = |(&[_, y, z], &fraction): (&[f32; 3], &f64)| {
            let beyond = keep.normal.dot(DVec3::new(fraction, y.into(), z.into())) - keep.limit;
            if beyond.abs() <= SAME_COORDINATE { 0.0 } else { beyond }
        };
        let beyond: Vec<f64> = source.positions.iter().zip(&fractions).map(beyond).collect();
        if beyond.iter().all(|&beyond| beyond <= 0.0) {
            return Some(self.clone());
        }
        let mut clipper = Clipper { data: source.clone(), fractions, beyond, made: HashMap::new() };
        let mut primitives: Vec<Vec<u32>> =
            source.primitives.iter().map(|primitive| clipper.clip(source.indices_of(primitive))).collect();
        let Clipper { mut data, mut fractions, beyond, .. } = clipper;
        if caps {
            let normal = (keep.normal / DVec3::new(self.span_unit(), 1.0, 1.0)).normalize().as_vec3();
            let copied =
                add_caps(&mut data, &mut primitives, |vertex| beyond[vertex as usize] == 0.0, normal);
            fractions.extend(Vec::from_iter(copied.iter().map(|&vertex| fractions[vertex as usize])));
        }
        self.with_triangles(&data, &primitives, |vertex| fractions[vertex])
    }

    /// The mesh as far as a fraction of its span, which becomes its whole span. It has a face at the cut if it
    /// has any end faces.
    pub(crate) fn trimmed(&self, end: f64) -> Option<Self> {
        let index = self.index();
        let is_across = |triangle: &[u32]| {
            triangle
                .iter()
                .all(|&vertex| index.group_of(vertex as usize) == index.group_of(triangle[0] as usize))
        };
        let has_end_faces = self.data().indices.chunks_exact(3).any(is_across);
        let kept = self.clipped(HalfSpace { normal: DVec3::X, limit: end }, has_end_faces)?;
        let rescaled = |fraction: f64| {
            if (fraction - end).abs() <= 2.0 * SAME_COORDINATE { 1.0 } else { fraction / end }
        };
        let fractions = kept.fractions().into_iter().map(rescaled);
        let index = SampleIndex::from_fractions(fractions, index.rigid_beyond, Vec::new(), true);
        let start = self.span()[0];
        Some(Self::assemble(kept.data().clone(), [start, start + end * self.span_unit()], index))
    }

    /// A mesh of this span and these materials, with some corners for each primitive and only the vertices of
    /// `source` that those use; `None` if there are none.
    pub(super) fn with_triangles(
        &self,
        source: &MeshData,
        primitives: &[Vec<u32>],
        fraction: impl Fn(usize) -> f64,
    ) -> Option<Self> {
        let (kept, indices) = compact(&primitives.concat());
        let (mut data, mut end) = (MeshData { indices, ..source.with_only(&kept) }, 0);
        for (corners, primitive) in primitives.iter().zip(&self.data().primitives) {
            let start = end;
            end += corners.len() as u32;
            data.primitives.push(Primitive::new(start..end, primitive.material));
        }
        let fractions: Vec<f64> = kept.iter().map(|&vertex| fraction(vertex as usize)).collect();
        // Two parts of one mesh would blend a vertex that they share between different knots, and crack.
        (!kept.is_empty()).then(|| self.with_same_span(data, &fractions, false))
    }
}

struct Clipper {
    data: MeshData,
    /// For each vertex: its fraction of the span, and how far it is beyond the plane.
    fractions: Vec<f64>,
    beyond: Vec<f64>,
    /// The vertex made on each edge that crosses the plane.
    made: HashMap<[u32; 2], u32>,
}

impl Clipper {
    /// The corners of what is left of some triangles. One that lies in the plane is dropped.
    fn clip(&mut self, corners: &[u32]) -> Vec<u32> {
        let mut kept = Vec::new();
        for &[a, b, c] in corners.as_chunks::<3>().0 {
            if [a, b, c].iter().all(|&vertex| self.beyond[vertex as usize] >= 0.0) {
                continue;
            }
            let mut polygon = Vec::new();
            for [from, to] in [[a, b], [b, c], [c, a]] {
                let [here, there] = [from, to].map(|vertex| self.beyond[vertex as usize]);
                polygon.extend((here <= 0.0).then_some(from));
                if here * there < 0.0 {
                    polygon.push(self.crossing(if here < 0.0 { [from, to] } else { [to, from] }));
                }
            }
            kept.extend(polygon[1..].windows(2).flat_map(|edge| [polygon[0], edge[0], edge[1]]));
        }
        kept
    }

    /// Starting inside gives edges that only share their positions, as at a hard corner, bit-identical vertices.
    fn crossing(&mut self, edge: [u32; 2]) -> u32 {
        *self.made.entry(edge).or_insert_with(|| {
            let [inside, outside] = edge.map(|vertex| vertex as usize);
            let weight = self.beyond[inside] / (self.beyond[inside] - self.beyond[outside]);
            self.data.push_between(inside, outside, weight as f32);
            self.fractions
                .push(self.fractions[inside] + (self.fractions[outside] - self.fractions[inside]) * weight);
            self.beyond.push(0.0);
            self.beyond.len() as u32 - 1
        })
    }
}
