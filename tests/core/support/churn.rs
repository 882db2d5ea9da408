//! A set that is changed at random, and stays about one size.

use fastrand::Rng;
use splinebend::{BendSet, Error, MeshId, SplineId};

use super::random;

#[derive(Default)]
pub struct Churn {
    pub set: BendSet,
    meshes: Vec<MeshId>,
    splines: Vec<SplineId>,
}

impl Churn {
    /// Adds, edits or removes one thing.
    pub fn change(&mut self, rng: &mut Rng) {
        let Self { set, meshes, splines } = self;
        if meshes.len() < 4 {
            meshes.push(set.add_mesh(random::small_mesh(rng)));
        }
        if splines.len() < 6 {
            splines.push(set.add_spline(random::spline(rng)));
        }
        let (mesh, spline) = (meshes[rng.usize(..meshes.len())], splines[rng.usize(..splines.len())]);
        let bend = set.bends().nth(rng.usize(0..12));
        let result = match (rng.u8(0..12), bend) {
            (0..4, None) => set.add_bend(mesh, spline, random::bend(rng)).map(drop),
            (0..3, Some(bend)) => set.remove_bend(bend).map(drop),
            (4 | 5, Some(bend)) => {
                set.set_bend(bend, random::bend(rng).with_origin(random::vector(rng, 2.0)))
            }
            (6, _) => set.set_mesh(mesh, random::small_mesh(rng)),
            (7, _) => set.remove_mesh(mesh).map(|_| meshes.retain(|&other| other != mesh)),
            (8, _) => set.remove_spline(spline).map(|_| splines.retain(|&other| other != spline)),
            _ => set.spline_mut(spline).map(|spline| random::edit(rng, spline)),
        };
        assert!(matches!(result, Ok(()) | Err(Error::InUse { .. })), "{result:?}");
    }
}
