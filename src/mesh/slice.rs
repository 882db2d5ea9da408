//! Cutting a mesh across its axis, to give it edge loops to bend at.

use std::collections::HashMap;

use glam::{Vec3, Vec4};

use super::custom::CustomAttribute;
use super::data::{MeshData, Primitive};
use super::prepared::Mesh;
use crate::error::{Error, Result, check_size};
use crate::precision::SAME_COORDINATE;

/// The most triangles that slicing may make.
const MAX_TRIANGLES: u64 = 50_000_000;
pub(crate) const FEWER_SLICES: &str = "slice less finely";

impl Mesh {
    /// The mesh cut into `count` slices of equal length, with every attribute interpolated. This
    /// suits a spline that changes; for a fixed one, [`Bend::slice`](crate::Bend::slice) cuts only
    /// where it is needed. A rigid overhang is left whole, and not counted.
    ///
    /// # Errors
    ///
    /// - [`Error::InvalidNumber`] if `count` is 0.
    /// - [`Error::TooLarge`] if there would be more than 50 million slices or triangles.
    pub fn sliced(&self, count: u32) -> Result<Self> {
        if count == 0 {
            return Err(Error::invalid_number("the number of slices", 0.0, "1 or more"));
        }
        check_size("the number of slices", count.into(), MAX_TRIANGLES, FEWER_SLICES)?;
        let [first, last] = self.index().bent_extent();
        // The first and the last cut nothing, unless a rigid overhang starts there.
        let cuts = (0..=count).map(|cut| first + (last - first) * f64::from(cut) / f64::from(count));
        self.cut_at(cuts.collect())
    }

    /// The mesh cut at rising fractions of its span. Its vertices keep their numbers.
    pub(crate) fn cut_at(&self, mut cuts: Vec<f64>) -> Result<Self> {
        let index = self.index();
        // A cut that nearly meets a vertex goes through it, and leaves no sliver.
        cuts.iter_mut().for_each(|cut| *cut = index.groups.near(*cut, SAME_COORDINATE).unwrap_or(*cut));
        cuts.dedup_by(|later, earlier| *later - *earlier < SAME_COORDINATE);
        let (source, fractions) = (self.data(), self.fractions());
        let data = MeshData { indices: Vec::new(), primitives: Vec::new(), ..source.clone() };
        let mut slicer = Slicer { data, fractions, cuts: &cuts, made: HashMap::new() };

        let triangles = |primitive: &Primitive| source.indices_of(primitive).as_chunks::<3>().0;
        let count =
            source.primitives.iter().flat_map(triangles).map(|triangle| slicer.most_pieces(triangle)).sum();
        check_size("the sliced mesh's triangle count", count, MAX_TRIANGLES, FEWER_SLICES)?;
        for primitive in &source.primitives {
            let start = slicer.data.indices.len() as u32;
            triangles(primitive).iter().for_each(|&triangle| slicer.cut_triangle(triangle));
            let indices = start..slicer.data.indices.len() as u32;
            slicer.data.primitives.push(Primitive::new(indices, primitive.material));
        }
        Ok(self.with_same_span(slicer.data, &slicer.fractions, true))
    }
}

struct Slicer<'a> {
    data: MeshData,
    /// Each vertex's fraction of the span.
    fractions: Vec<f64>,
    cuts: &'a [f64],
    /// The first vertex made on each edge. Both of an edge's triangles use it, so there is no crack.
    made: HashMap<[u32; 2], u32>,
}

impl Slicer<'_> {
    fn fraction(&self, vertex: u32) -> f64 {
        self.fractions[vertex as usize]
    }

    fn cuts_between(&self, low: f64, high: f64) -> std::ops::Range<usize> {
        let start = self.cuts.partition_point(|&cut| cut <= low);
        start..self.cuts.partition_point(|&cut| cut < high).max(start)
    }

    fn most_pieces(&self, triangle: &[u32; 3]) -> u64 {
        let [a, b, c] = triangle.map(|vertex| self.fraction(vertex));
        1 + 2 * self.cuts_between(a.min(b).min(c), a.max(b).max(c)).len() as u64
    }

    /// Zips together the triangle's longest edge along the axis and its other two.
    fn cut_triangle(&mut self, triangle: [u32; 3]) {
        if self.most_pieces(&triangle) == 1 {
            return self.data.indices.extend(triangle);
        }
        let mut order = [0, 1, 2];
        order.sort_by(|&a, &b| self.fraction(triangle[a]).total_cmp(&self.fraction(triangle[b])));
        let [low, middle, high] = order.map(|corner| triangle[corner]);
        let keeps_winding = order[1] == (order[0] + 1) % 3;
        let mut long = self.edge(low, high).chain([high]).peekable();
        let mut short = self.edge(low, middle).chain([middle]).chain(self.edge(middle, high)).peekable();

        let (mut on_long, mut on_short) = (low, low);
        loop {
            let base = [on_long, on_short];
            let long_is_next =
                |next: &u32| short.peek().is_none_or(|other| self.fraction(*next) <= self.fraction(*other));
            let apex = if let Some(next) = long.next_if(long_is_next) {
                on_long = next;
                next
            } else if let Some(next) = short.next() {
                on_short = next;
                next
            } else {
                return;
            };
            if base[0] != base[1] {
                self.data.indices.extend(if keeps_winding {
                    [base[0], base[1], apex]
                } else {
                    [base[1], base[0], apex]
                });
            }
        }
    }

    /// The vertices on an edge, from its lower end. Starting there gives edges that only share
    /// their positions, as at a hard corner, bit-identical ones.
    fn edge(&mut self, low: u32, high: u32) -> std::ops::Range<u32> {
        let (from, to) = (self.fraction(low), self.fraction(high));
        let cuts = &self.cuts[self.cuts_between(from, to)];
        if cuts.is_empty() {
            return 0..0;
        }
        let first = *self.made.entry([low, high]).or_insert_with(|| {
            for &cut in cuts {
                self.data.push_between(low as usize, high as usize, ((cut - from) / (to - from)) as f32);
                self.fractions.push(cut);
            }
            (self.fractions.len() - cuts.len()) as u32
        });
        first..first + cuts.len() as u32
    }
}

impl MeshData {
    /// Adds a vertex between two others.
    pub(crate) fn push_between(&mut self, a: usize, b: usize, weight: f32) {
        fn push<const N: usize>(values: &mut Vec<[f32; N]>, a: usize, b: usize, weight: f32) {
            if let (Some(&a), Some(&b)) = (values.get(a), values.get(b)) {
                values.push(std::array::from_fn(|i| a[i] + (b[i] - a[i]) * weight));
            }
        }
        let direction = |a: Vec3, b: Vec3| a.lerp(b, weight).normalize_or(a);
        push(&mut self.positions, a, b, weight);
        push(&mut self.colors, a, b, weight);
        self.uv_sets.iter_mut().for_each(|uvs| push(uvs, a, b, weight));
        for custom in &mut self.custom {
            match custom {
                CustomAttribute::Floats(values) => push(values, a, b, weight),
                CustomAttribute::Integers(values) => {
                    values.extend(values.get(if weight > 0.5 { b } else { a }).copied())
                }
            }
        }
        self.normals.push(direction(self.normals[a].into(), self.normals[b].into()).to_array());
        if !self.tangents.is_empty() {
            let [a, b] = [a, b].map(|vertex| Vec4::from(self.tangents[vertex]));
            self.tangents.push(direction(a.truncate(), b.truncate()).extend(a.w).to_array());
        }
    }
}
