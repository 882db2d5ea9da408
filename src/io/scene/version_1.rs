//! Programs written for version 1 scenes expect one bend of the set for each node of the output.

use super::Scene;
use crate::Piece;

/// The most vertices that this may add to a scene. Since every copy gets every cut, they grow with the square of the job.
const MAX_VERTICES: u64 = 1 << 20;

impl Scene {
    /// Gives each object that slicing has made several pieces of one bend to stand for them, while there is room.
    pub(super) fn keep_bends_whole(&mut self) {
        let mut room = MAX_VERTICES;
        for object in self.objects.iter_mut().filter(|object| object.pieces.len() > 1) {
            let ([unsliced], Ok(spline)) = (&object.unsliced[..], self.set.spline(object.spline)) else {
                continue;
            };
            let added =
                |piece: &Piece| piece.mesh.vertex_count().saturating_sub(unsliced.mesh.vertex_count()) as u64;
            let vertices = unsliced.copies(spline).saturating_mul(object.pieces.iter().map(added).sum());
            let Some(left) = room.checked_sub(vertices) else { continue };
            let slice =
                |tolerance| unsliced.bend.slice(&unsliced.mesh, unsliced.spline(spline), tolerance).ok();
            let mesh = object.tolerance.map_or(Some(unsliced.mesh.clone()), slice);
            (object.whole, room) = (mesh.map(|mesh| unsliced.with(mesh, unsliced.bend)), left);
        }
    }
}
