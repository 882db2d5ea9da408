//! The outline of a mesh across its axis, slab by slab, and the reach of its triangles.
//! Warnings and slicing go by these.

use std::f32::consts::TAU;

use glam::{DVec2, Vec2, Vec3, Vec3Swizzles};

use super::data::MeshData;
use super::index::SampleIndex;

const SLABS: usize = 64;
const DIRECTIONS: usize = 16;

/// In each slab along the axis, the points of the surface that reach furthest in each of sixteen
/// directions, as Y and Z. Edges count where they cross a slab, so a beam with vertices only at its
/// ends has an outline all along.
#[derive(Debug)]
pub(crate) struct Outlines {
    /// The fractions at which the first slab starts and the last ends.
    range: [f64; 2],
    slabs: Vec<Option<[Vec2; DIRECTIONS]>>,
    /// For each slab, the fractions between which the longest triangle in it runs.
    longest: Vec<[f64; 2]>,
    loops: Vec<f64>,
    breadth: Vec2,
    slant: f32,
}

impl Outlines {
    pub fn new(data: &MeshData, index: &SampleIndex) -> Self {
        let (range, longest) = (index.groups.extent(), vec![[0.0; 2]; SLABS]);
        let mut outlines = Self {
            range,
            slabs: vec![None; SLABS],
            longest,
            loops: Vec::new(),
            breadth: Vec2::ZERO,
            slant: 0.0,
        };
        outlines.measure_triangles(data, index);
        let directions: [Vec2; DIRECTIONS] =
            std::array::from_fn(|i| Vec2::from_angle(TAU * i as f32 / DIRECTIONS as f32));
        let points: Vec<(f64, Vec2)> = (data.positions.iter().enumerate())
            .map(|(vertex, &[_, y, z])| (outlines.in_slabs(index.span_fraction(vertex)), Vec2::new(y, z)))
            .collect();
        let mut include = |slab: usize, point: Vec2| {
            let outline = outlines.slabs[slab.min(SLABS - 1)].get_or_insert([point; DIRECTIONS]);
            for (furthest, direction) in outline.iter_mut().zip(directions) {
                if point.dot(direction) > furthest.dot(direction) {
                    *furthest = point;
                }
            }
        };
        points.iter().for_each(|&(slab, point)| include(slab as usize, point));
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

    fn measure_triangles(&mut self, data: &MeshData, index: &SampleIndex) {
        // For each group, the last group that a triangle starting there reaches.
        let mut last_groups = vec![0; index.groups.len()];
        for triangle in data.indices.as_chunks::<3>().0 {
            let [a, b, c] = triangle.map(|vertex| index.group_of(vertex as usize));
            let (low, high) = (a.min(b).min(c), a.max(b).max(c));
            if low < high {
                last_groups[low] = last_groups[low].max(high);
                let [a, b, c] = triangle.map(|vertex| Vec3::from(data.positions[vertex as usize]));
                let (size, normal) = (a.max(b).max(c) - a.min(b).min(c), (b - a).cross(c - a));
                let rise = (size.x * normal.x.abs() / normal.yz().length().max(f32::MIN_POSITIVE))
                    .min(size.yz().length());
                self.breadth = self.breadth.max(size.yz());
                self.slant = self.slant.max(rise * size.yz().length());
            }
        }
        let mut reached = 0;
        for (group, reach) in last_groups.into_iter().enumerate() {
            let [low, high] = [group, reach.max(group)].map(|group| index.groups.get(group));
            if reached <= group {
                self.loops.push(low);
            }
            reached = reached.max(reach);
            let slabs = self.slab(low)..=self.slab(high);
            for longest in
                self.longest[slabs].iter_mut().filter(|longest| high - low > longest[1] - longest[0])
            {
                *longest = [low, high];
            }
        }
    }

    /// The rising fractions that no triangle crosses, the mesh's ends among them.
    pub fn loops(&self) -> &[f64] {
        &self.loops
    }

    /// The most that a triangle with any length reaches in Y, and in Z.
    pub fn breadth(&self) -> DVec2 {
        self.breadth.as_dvec2()
    }

    /// The greatest product of a triangle's breadth and how far its plane rises from the axis along its length.
    /// It is zero for a prism.
    pub fn slant(&self) -> f64 {
        self.slant.into()
    }

    /// Where the longest triangles between two fractions start and end; some more than once.
    pub fn longest(&self, low: f64, high: f64) -> &[[f64; 2]] {
        &self.longest[self.slab(low)..=self.slab(high)]
    }

    fn slab(&self, fraction: f64) -> usize {
        (self.in_slabs(fraction) as usize).min(SLABS - 1)
    }

    /// The outline at a fraction of the span; empty where the mesh has a gap.
    pub fn at(&self, fraction: f64) -> &[Vec2] {
        self.slabs[self.slab(fraction)].as_ref().map_or(&[], |outline| outline)
    }

    /// A fraction, in slabs from the first.
    fn in_slabs(&self, fraction: f64) -> f64 {
        let [first, last] = self.range;
        if last > first { (fraction - first) / (last - first) * SLABS as f64 } else { 0.0 }
    }
}
