//! Finding the faces where two copies meet.

use std::collections::HashMap;

use glam::DVec3;

use super::patches::{Patch, patches, twice_area};
use super::points::Points;
use super::surface::Shell;
use crate::bake::Baked;

/// Two faces with one outline are in one place if their centres are within this fraction of their size.
const SAME_CENTER: f64 = 1e-2;
/// A face is compared with at most this many others that have its outline.
const MAX_TRIES: usize = 8;

/// One copy of a patch.
struct Side<'a> {
    patch: &'a Patch,
    shell: usize,
    /// The copy's first face in that shell.
    first_face: usize,
    /// Where the patch is in its source: the least X of its corners.
    source_x: f32,
}

/// Marks each pair of flat faces that have one outline and face each other.
pub(super) fn drop_joints(groups: &[&[Baked]], shells: &mut [Shell], points: &Points) {
    let mut patches_of = HashMap::new();
    for mesh in groups.iter().copied().flatten().map(Baked::mesh) {
        patches_of.entry(mesh.identity()).or_insert_with(|| patches(mesh.data()));
    }
    // The sides that have not met another, by the points at their corners.
    let mut waiting = HashMap::<Vec<u32>, Vec<Side>>::new();
    for (shell, group) in groups.iter().enumerate() {
        let (mut first_vertex, mut first_face) = (0, 0);
        for mesh in group.iter().flat_map(|baked| std::iter::repeat_n(baked.mesh(), baked.copies)) {
            for patch in patches_of[&mesh.identity()].iter().filter(|patch| !patch.corners.is_empty()) {
                let corners = || patch.corners.iter().map(|&vertex| vertex as usize);
                let source_x =
                    corners().map(|vertex| mesh.data().positions[vertex][0]).fold(f32::MAX, f32::min);
                let mut outline: Vec<u32> =
                    corners().map(|vertex| shells[shell].points[first_vertex + vertex]).collect();
                outline.sort_unstable();
                let (side, others) =
                    (Side { patch, shell, first_face, source_x }, waiting.entry(outline).or_default());
                match others.iter().take(MAX_TRIES).position(|other| side.meets(other, shells, points)) {
                    Some(other) => {
                        [side, others.swap_remove(other)].iter().for_each(|side| side.drop_from(shells))
                    }
                    None => others.push(side),
                }
            }
            first_vertex += mesh.vertex_count();
            first_face += mesh.data().drawn_index_count() as usize / 3;
        }
    }
}

impl Side<'_> {
    fn meets(&self, other: &Self, shells: &[Shell], points: &Points) -> bool {
        // The front and the back of a leaf are no joint, but the two ends of one copy round a loop are.
        if (self.shell, self.first_face, self.source_x) == (other.shell, other.first_face, other.source_x) {
            return false;
        }
        let [(area, center), (other_area, other_center)] =
            [self, other].map(|side| side.measure(&shells[side.shell], points));
        area.dot(other_area) < 0.0
            && center.distance(other_center) <= SAME_CENTER * area.length().sqrt() + points.tolerance
    }

    /// Twice its area, along its normal, and its centre.
    fn measure(&self, shell: &Shell, points: &Points) -> (DVec3, DVec3) {
        let (mut area, mut moment, mut weight) = (DVec3::ZERO, DVec3::ZERO, 0.0);
        for &face in &self.patch.faces {
            let corners =
                shell.points_of(&shell.faces[self.first_face + face as usize]).map(|point| points.at(point));
            let own = twice_area(corners);
            area += own;
            moment += corners.iter().sum::<DVec3>() * own.length();
            weight += 3.0 * own.length();
        }
        (area, moment / weight)
    }

    fn drop_from(&self, shells: &mut [Shell]) {
        for &face in &self.patch.faces {
            shells[self.shell].faces[self.first_face + face as usize].is_dropped = true;
        }
    }
}
