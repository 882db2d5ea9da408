//! How followers treat a bend from one frame to the next: pausing it, and its motion vectors.

use super::slots::BendId;
use super::store::BendSet;
use crate::error::Result;

impl BendSet {
    /// Pauses a bend, as when it is off screen, or resumes it.
    ///
    /// Every follower keeps a paused bend's room and last vertices, and spends nothing on it however it
    /// changes, beyond bringing its previous positions to rest. When it resumes it is written once, with no
    /// motion. Queries, bounds and bakes still give the bend as it is now.
    ///
    /// A pool has no draws for a paused bend that it has yet to write, or whose mesh has been replaced or
    /// removed since.
    ///
    /// # Errors
    ///
    /// [`Error::StaleHandle`](crate::Error::StaleHandle) if the bend was removed or belongs to another set.
    pub fn set_paused(&mut self, id: BendId, paused: bool) -> Result<()> {
        if self.is_paused(id)? != paused {
            self.changes.set_paused(id.0.slot, paused);
        }
        Ok(())
    }

    /// Returns whether a bend is [paused](Self::set_paused).
    ///
    /// # Errors
    ///
    /// [`Error::StaleHandle`](crate::Error::StaleHandle) if the bend was removed or belongs to another set.
    pub fn is_paused(&self, id: BendId) -> Result<bool> {
        self.bends.check(id.0).map(|_| self.changes.playback(id.0.slot).is_paused)
    }

    /// Makes each follower's next update give a bend no motion, as for a teleport: its
    /// [previous positions](crate::Attribute::PreviousPosition) equal its new ones.
    ///
    /// # Errors
    ///
    /// [`Error::StaleHandle`](crate::Error::StaleHandle) if the bend was removed or belongs to another set.
    pub fn reset_motion(&mut self, id: BendId) -> Result<()> {
        self.bends.check(id.0).map(|_| self.changes.reset_motion(id.0.slot))
    }

    /// Sets a bend's [`origin`](crate::Bend::origin) to a point in world coordinates, and keeps its motion. The
    /// previous positions of the next update are where the vertices were in the world, relative to the new origin.
    ///
    /// # Errors
    ///
    /// - [`Error::StaleHandle`](crate::Error::StaleHandle) if the bend was removed or belongs to another set.
    /// - [`Error::InvalidNumber`](crate::Error::InvalidNumber) if the origin is not finite or is beyond ±1e12.
    pub fn move_origin(&mut self, id: BendId, origin: impl Into<[f64; 3]>) -> Result<()> {
        self.replace_settings(id, self.bend(id)?.with_origin(origin))
    }
}
