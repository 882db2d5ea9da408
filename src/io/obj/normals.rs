//! Normals for the faces that state none.

use std::collections::HashMap;

use glam::DVec3;

use super::parse::{Obj, Run};

/// The cosine of 50°. In a file that says nothing of smoothing, sharper edges than this stay sharp,
/// so that a scan looks smooth and a box does not.
const CREASE_COSINE: f64 = 0.642_787_609_686_539_4;
/// Keeps the search at one vertex short, however many faces meet there.
const MAX_CREASES: usize = 32;

impl Obj {
    /// Gives every corner of a face a normal.
    pub fn complete_normals(&mut self) {
        // The normals being summed, and those at each position in each smoothing group.
        let (mut sums, mut shared) = (Vec::<DVec3>::new(), HashMap::<(u32, u32), Vec<usize>>::new());
        for face in &self.faces {
            if self.corners[face.corners.clone()].iter().all(|corner| corner.normal.is_some()) {
                continue;
            }
            let points = self.points(face);
            let (normal, mut flat) = (area_vector(&points).normalize_or_zero(), Vec::new());
            for (i, corner) in self.corners[face.corners.clone()].iter_mut().enumerate() {
                let is_flat = self.states_smoothing && face.smoothing == 0;
                let candidates = if is_flat {
                    &mut flat
                } else {
                    shared.entry((corner.position, face.smoothing)).or_default()
                };
                let suits = |sum: &usize| {
                    self.states_smoothing || sums[*sum].normalize_or(normal).dot(normal) > CREASE_COSINE
                };
                let sum = candidates.iter().copied().take(MAX_CREASES).find(suits).unwrap_or_else(|| {
                    candidates.push(sums.len());
                    sums.push(DVec3::ZERO);
                    sums.len() - 1
                });
                let [ahead, behind] =
                    [1, points.len() - 1].map(|step| points[(i + step) % points.len()] - points[i]);
                sums[sum] += normal * ahead.cross(behind).length().atan2(ahead.dot(behind));
                corner.normal.get_or_insert((self.normals.len() + sum) as u32);
            }
        }
        self.normals.extend(sums.iter().map(|sum| sum.normalize_or_zero().as_vec3().to_array()));
    }

    pub fn points(&self, run: &Run) -> Vec<DVec3> {
        self.corners[run.corners.clone()]
            .iter()
            .map(|corner| self.positions[corner.position as usize].into())
            .collect()
    }
}

/// Along a polygon's normal, and twice as long as its area.
pub(super) fn area_vector(points: &[DVec3]) -> DVec3 {
    points.windows(2).map(|edge| (edge[0] - points[0]).cross(edge[1] - points[0])).sum()
}
