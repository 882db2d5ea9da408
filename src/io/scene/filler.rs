//! Putting an assembly's pieces into a set.

use std::collections::HashMap;
use std::sync::Arc;

use crate::io::Result;
use crate::{BendId, BendSet, MeshId, Piece, SplineId};

/// The meshes and the legs that a set has so far, by their addresses, so that pieces share them.
#[derive(Default)]
pub(super) struct SetFiller {
    meshes: HashMap<usize, MeshId>,
    legs: HashMap<usize, SplineId>,
}

impl SetFiller {
    /// `whole` is the assembly's spline in that set.
    pub fn add(&mut self, set: &mut BendSet, piece: &Piece, whole: SplineId) -> Result<BendId> {
        let mesh =
            *self.meshes.entry(piece.mesh.identity()).or_insert_with(|| set.add_mesh(piece.mesh.clone()));
        let leg = piece.leg.as_ref().map(|leg| {
            *self.legs.entry(Arc::as_ptr(leg).addr()).or_insert_with(|| set.add_spline((**leg).clone()))
        });
        Ok(set.add_bend(mesh, leg.unwrap_or(whole), piece.bend)?)
    }
}
