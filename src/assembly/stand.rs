//! Standing placed copies on the ground.

use glam::{DVec3, Vec3};

use super::piece::{Assembly, Piece};
use crate::bend::{MeasuredBend, Placement, Stance};
use crate::error::{MAX_FACTOR, Result, check_conflicts};
use crate::ground::Ground;
use crate::mesh::Mesh;

/// Points within this fraction of a mesh's height of its lowest are its feet, and about so many of them are tried.
const FOOT_HEIGHT: f64 = 1e-4;
const FEET_TO_TRY: usize = 64;
/// A copy whose up is less upright than this cannot reach the ground by growing.
const MIN_UPRIGHT: f64 = 0.1;

/// How [`Assembly::standing`] brings a copy to the ground.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stand {
    /// Moves the copy up or down until it rests on the ground.
    Drop,
    /// Keeps the copy's top, and stretches it down to the ground. One that reaches the ground already stays as it
    /// is, and one that lies nearly on its side is dropped instead.
    Extend,
}

impl Assembly<'_> {
    /// Returns the assembly with the lowest point of each placed copy on the ground. If several points are as low,
    /// as on a flat base, none floats. A copy with no ground under it stays, with a [warning](Self::warnings).
    ///
    /// # Errors
    ///
    /// [`Error::Conflict`](crate::Error::Conflict) unless the copies are [placed](crate::Fill::Place).
    pub fn standing(&self, ground: &Ground, stand: Stand) -> Result<Self> {
        check_conflicts("stand", [("fill", self.pieces.iter().any(|piece| !piece.bend.is_placed()))])?;
        let mut standing = self.with_pieces(Vec::new());
        for pieces in self.pieces.chunk_by(|a, b| a.mesh.identity() == b.mesh.identity()) {
            let body = Body::new(&pieces[0].mesh);
            for piece in pieces {
                let bend = piece.measured(self.spline);
                for placement in bend.placements() {
                    let distances = bend.distances_of(&placement);
                    let mut lone = bend.lone_copy(&placement, distances);
                    // A copy that stands already is measured from where it was placed.
                    lone.role.stance = None;
                    lone.role.stance =
                        body.stance(MeasuredBend { bend: &lone, ..bend }, &placement, ground, stand);
                    let is_off_ground = lone.role.stance.is_none();
                    standing.pieces.push(Piece { is_off_ground, ..piece.with(piece.mesh.clone(), lone) });
                }
            }
        }
        Ok(standing)
    }
}

/// What standing needs to know of a mesh.
struct Body {
    points: Vec<DVec3>,
    /// Its least and greatest Y.
    heights: [f64; 2],
    /// The feet of a copy that does not lean.
    level_feet: Vec<DVec3>,
}

impl Body {
    fn new(mesh: &Mesh) -> Self {
        let points: Vec<DVec3> =
            mesh.data().positions.iter().map(|&position| Vec3::from(position).as_dvec3()).collect();
        let heights = extent(&points, DVec3::Y);
        Self { level_feet: feet(&points, DVec3::Y), points, heights }
    }

    fn stance(
        &self,
        bend: MeasuredBend,
        placement: &Placement,
        ground: &Ground,
        stand: Stand,
    ) -> Option<Stance> {
        let transform = bend.rigid_transform(placement);
        let up = transform.rotation * DVec3::Y;
        let leaning = (1.0 - up.y > FOOT_HEIGHT * FOOT_HEIGHT)
            .then(|| feet(&self.points, transform.rotation.conjugate() * DVec3::Y));
        let feet = leaning.as_ref().unwrap_or(&self.level_feet).iter().map(|&foot| transform.apply(foot));
        let gap = feet
            .filter_map(|foot| Some(foot.y - ground.height_at(foot.x, foot.z)?))
            .max_by(f64::total_cmp)?;
        let [bottom, top] = self.heights.map(|height| height * transform.scale.y);
        let growth = gap.max(0.0) / (up.y * (top - bottom));
        Some(match stand {
            Stand::Extend if up.y >= MIN_UPRIGHT && growth < MAX_FACTOR => {
                Stance { height: 1.0 + growth, shift: -up * (top * growth) }
            }
            Stand::Extend | Stand::Drop => Stance { height: 1.0, shift: DVec3::NEG_Y * gap },
        })
    }
}

fn extent(points: &[DVec3], up: DVec3) -> [f64; 2] {
    points
        .iter()
        .map(|point| point.dot(up))
        .fold([f64::MAX, f64::MIN], |[least, most], height| [least.min(height), most.max(height)])
}

fn feet(points: &[DVec3], up: DVec3) -> Vec<DVec3> {
    let [least, most] = extent(points, up);
    let mut feet: Vec<DVec3> = points
        .iter()
        .copied()
        .filter(|point| point.dot(up) <= least + FOOT_HEIGHT * (most - least))
        .collect();
    feet.sort_by(|a, b| a.x.total_cmp(&b.x).then(a.z.total_cmp(&b.z)));
    feet.dedup();
    feet.iter().step_by(feet.len().div_ceil(FEET_TO_TRY)).chain(feet.last()).copied().collect()
}
