//! The outline of a mesh across its axis, slab by slab, for warnings.

use std::f32::consts::TAU;

use glam::Vec2;

use super::{MeshData, SampleIndex};

const SLABS: usize = 64;
const DIRECTIONS: usize = 16;

/// In each slab along the axis, the points of the surface that reach furthest in each of sixteen
/// directions, as Y and Z. Edges count where they cross a slab, so a beam with vertices only at its
/// ends has an outline all along.
#[derive(Debug)]
pub(crate) struct Outlines {
    /// The shares at which the first slab starts and the last ends.
    range: [f64; 2],
    slabs: Vec<Option<[Vec2; DIRECTIONS]>>,
}

impl Outlines {
    pub fn new(data: &MeshData, index: &SampleIndex) -> Self {
        let range = [index.groups.get(0), index.groups.get(index.groups.len() - 1)];
        let mut outlines = Self { range, slabs: vec![None; SLABS] };
        let directions: [Vec2; DIRECTIONS] =
            std::array::from_fn(|i| Vec2::from_angle(TAU * i as f32 / DIRECTIONS as f32));
        let points: Vec<(f64, Vec2)> = (data.positions.iter().enumerate())
            .map(|(vertex, &[_, y, z])| {
                (outlines.place(index.groups.get(index.group_of(vertex))), Vec2::new(y, z))
            })
            .collect();
        let mut include = |slab: usize, point: Vec2| {
            let outline = outlines.slabs[slab.min(SLABS - 1)].get_or_insert([point; DIRECTIONS]);
            for (furthest, direction) in outline.iter_mut().zip(directions) {
                if point.dot(direction) > furthest.dot(direction) {
                    *furthest = point;
                }
            }
        };
        points.iter().for_each(|&(place, point)| include(place as usize, point));
        for triangle in data.indices.chunks_exact(3) {
            for corner in 0..3 {
                let [a, b] = [corner, (corner + 1) % 3].map(|corner| points[triangle[corner] as usize]);
                for boundary in a.0.min(b.0) as usize + 1..=a.0.max(b.0) as usize {
                    let crossing = a.1.lerp(b.1, ((boundary as f64 - a.0) / (b.0 - a.0)) as f32);
                    include(boundary - 1, crossing);
                    include(boundary, crossing);
                }
            }
        }
        outlines
    }

    /// The outline at a place along the span; empty where the mesh has a gap.
    pub fn at(&self, share: f64) -> &[Vec2] {
        self.slabs[(self.place(share) as usize).min(SLABS - 1)].as_ref().map_or(&[], |outline| outline)
    }

    /// A share, in slabs from the first.
    fn place(&self, share: f64) -> f64 {
        let [first, last] = self.range;
        if last > first { (share - first) / (last - first) * SLABS as f64 } else { 0.0 }
    }
}
