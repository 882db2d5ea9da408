//! Working out what a follower must write of one bend, from what it wrote last.

use glam::DVec3;

use super::slots::BendId;
use super::store::BendSet;
use crate::bend::{Role, UvAxis};
use crate::error::Result;
use crate::pipeline::Write;

/// A bend that needs writing.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Change {
    pub bend: BendId,
    pub write: Write,
    /// The latest of the bend's, its spline's and its mesh's.
    revision: u64,
    /// The slot and the revision of its mesh.
    pub mesh: (u32, u64),
    pub copies: u32,
    /// If so, all the rest stays the same while only its spline changes.
    has_fixed_copies: bool,
    /// If so, the number of its samples depends on the spline.
    is_blended: bool,
    pub vertices: u32,
    /// Of the whole tiling. When this changes every tile jumps, even in a bend that keeps its copies.
    tiles: u64,
    pub origin: DVec3,
    /// The texture coordinate that follows distance.
    uv: Option<UvAxis>,
}

impl Change {
    /// What follows the change last `written` for a bend, if anything does. It fails if the bend is too
    /// large to draw.
    #[inline(always)]
    pub(super) fn after(
        written: Option<&Self>,
        set: &BendSet,
        bend: BendId,
        has_motion: bool,
    ) -> Result<Option<Self>> {
        let (slot, changes) = (bend.0.slot, set.changes());
        let revision = changes.latest_revision(slot);
        let settled = || {
            let moving = written.filter(|written| has_motion && written.write.shows_motion());
            Ok(moving.map(|written| Self { write: Write::Settled, ..*written }))
        };
        if let Some(written) = written {
            if written.revision == revision {
                return settled();
            }
            // Pausing counts as a change of settings.
            if written.has_fixed_copies && changes.settings_revision(slot) <= written.revision {
                return Ok(Some(Self { write: Write::Moved, revision, ..*written }));
            }
        }
        let playback = changes.playback(slot);
        if playback.is_paused {
            return settled();
        }
        let fresh = Self::fresh(set, bend, revision)?;
        let write = match written.filter(|old| playback.motion_reset <= old.revision && fresh.continues(old))
        {
            None => Write::Fresh,
            Some(old) if old.origin == fresh.origin => Write::Moved,
            Some(_) => Write::MovedOrigin,
        };
        Ok(Some(Self { write, ..fresh }))
    }

    fn fresh(set: &BendSet, bend: BendId, revision: u64) -> Result<Self> {
        let (inputs, mesh) = (set.inputs(bend.0.slot), set.changes().uses(bend.0.slot).mesh);
        let (copies, vertices) = inputs.drawable_size()?;
        let is_in_tiling = inputs.bend.role != Role::default();
        Ok(Self {
            bend,
            write: Write::Fresh,
            revision,
            mesh: (mesh, set.changes().mesh_revision(mesh)),
            copies,
            has_fixed_copies: inputs.bend.fixed_copies().is_some(),
            is_blended: inputs.mesh.index().cells.is_some(),
            vertices,
            tiles: if is_in_tiling { inputs.measured().placements().all_tiles() } else { 0 },
            origin: inputs.origin(),
            uv: inputs.bend.uv.map(|uv| uv.axis),
        })
    }

    /// Whether it may have more vertices or samples than its target was last checked for.
    #[inline]
    pub(super) fn may_have_grown(&self) -> bool {
        self.write == Write::Fresh || (self.is_blended && self.write.shows_motion())
    }

    /// Whether its vertices are the same ones as before, so that their motion has a meaning.
    fn continues(&self, old: &Self) -> bool {
        let identity = |change: &Self| (change.mesh, change.copies, change.tiles, change.uv);
        identity(self) == identity(old)
    }
}
