//! Which vertices are in one place, and which of those are alike.

use std::collections::HashMap;

use glam::{DVec3, I64Vec3};

use super::surface::position;
use crate::mesh::MeshData;

/// A cell of the grid is this many tolerances wide, so that most points need look in only one.
const CELL: f64 = 16.0;
/// Normals and tangents agree within this, which is about 0.06°.
const SAME_DIRECTION: f32 = 1e-3;
/// UVs and colours agree within this fraction of themselves, or of 1.
const SAME_VALUE: f32 = 1e-6;
/// A vertex is compared with at most this many others in its place, which bounds the time at the tip of a cone.
const MAX_TRIES: usize = 32;

/// Distinct places, by number.
pub(super) struct Points {
    pub tolerance: f64,
    pub positions: Vec<[f32; 3]>,
    /// The last point in each cell, and for each point the one before it there.
    last: HashMap<I64Vec3, u32>,
    before: Vec<Option<u32>>,
}

impl Points {
    pub fn new(tolerance: f64) -> Self {
        Self {
            tolerance: tolerance.max(f32::MIN_POSITIVE.into()),
            positions: Vec::new(),
            last: HashMap::new(),
            before: Vec::new(),
        }
    }

    pub fn at(&self, point: u32) -> DVec3 {
        position(self.positions[point as usize])
    }

    /// The number of the point within the tolerance of a position, which is added if there is none.
    pub fn number(&mut self, stated: [f32; 3]) -> u32 {
        let wanted = position(stated);
        let [low, own, high] =
            [-1.0, 0.0, 1.0].map(|side| ((wanted / self.tolerance + side) / CELL).round().as_i64vec3());
        let cells = (low.x..=high.x).flat_map(|x| {
            (low.y..=high.y).flat_map(move |y| (low.z..=high.z).map(move |z| I64Vec3::new(x, y, z)))
        });
        let in_cell = |cell: I64Vec3| {
            std::iter::successors(self.last.get(&cell).copied(), |&point| self.before[point as usize])
        };
        let found = cells.flat_map(in_cell).find(|&point| self.at(point).distance(wanted) <= self.tolerance);
        found.unwrap_or_else(|| {
            let point = self.positions.len() as u32;
            self.positions.push(stated);
            self.before.push(self.last.insert(own, point));
            point
        })
    }
}

/// For each vertex, the first at its point whose attributes agree with its own.
pub(super) fn shared_vertices(data: &MeshData, points: &[u32]) -> Vec<u32> {
    let mut shared: Vec<u32> = (0..points.len() as u32).collect();
    let (mut by_point, mut distinct) = (shared.clone(), Vec::new());
    by_point.sort_by_key(|&vertex| points[vertex as usize]);
    for vertices in by_point.chunk_by(|&a, &b| points[a as usize] == points[b as usize]) {
        distinct.clear();
        for &vertex in vertices {
            match distinct
                .iter()
                .rev()
                .take(MAX_TRIES)
                .find(|&&other| agree(data, [vertex, other].map(|vertex| vertex as usize)))
            {
                Some(&other) => shared[vertex as usize] = other,
                None => distinct.push(vertex),
            }
        }
    }
    shared
}

fn agree(data: &MeshData, pair: [usize; 2]) -> bool {
    fn near<const N: usize>(values: &[[f32; N]], [a, b]: [usize; 2], tolerance: f32) -> bool {
        values.is_empty()
            || values[a].iter().zip(values[b]).all(|(a, b)| (a - b).abs() <= tolerance * b.abs().max(1.0))
    }
    near(&data.normals, pair, SAME_DIRECTION)
        && near(&data.tangents, pair, SAME_DIRECTION)
        && near(&data.colors, pair, SAME_VALUE)
        && data.uv_sets.iter().all(|uvs| near(uvs, pair, SAME_VALUE))
        && data.custom.iter().all(|custom| custom.words()[pair[0]] == custom.words()[pair[1]])
}
