//! Which bends have changed since any revision of a set.
//!
//! The meshes, the splines and the bends are each listed in the order of their last change. A follower
//! reads each list from its newest end, and stops at the revision that it last saw. So the set keeps
//! nothing for each follower, and one that has slept visits each changed item once, however often that changed.

use super::lists::{Lists, entry};

/// Slots in the order of their last change.
#[derive(Debug, Default)]
struct Recency {
    /// Just one list, [`ALL`].
    order: Lists,
    /// For each slot, the set's revision at its last change, or zero if it has had none.
    revisions: Vec<u64>,
}

const ALL: u32 = 0;

impl Recency {
    #[inline]
    fn touch(&mut self, slot: u32, revision: u64) {
        if std::mem::replace(entry(&mut self.revisions, slot, || 0), revision) != 0 {
            self.order.remove(ALL, slot);
        }
        self.order.push(ALL, slot);
    }

    #[inline]
    fn since(&self, revision: u64) -> impl Iterator<Item = u32> + '_ {
        self.order.iter(ALL).take_while(move |&slot| self.revisions[slot as usize] > revision)
    }
}

/// The slots of a bend's mesh and spline.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Uses {
    pub mesh: u32,
    pub spline: u32,
}

/// What the caller has said of how followers treat a bend.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Playback {
    pub is_paused: bool,
    /// The revision at which its motion was last reset.
    pub motion_reset: u64,
}

/// Everything here goes by slot. Adding and removing count as changes of a slot.
#[derive(Debug, Default)]
pub(crate) struct Changes {
    /// Rises with every edit.
    revision: u64,
    meshes: Recency,
    splines: Recency,
    bends: Recency,
    /// For each bend.
    uses: Vec<Uses>,
    playback: Vec<Playback>,
    /// The bends of each mesh, and of each spline. Paused ones are apart, so that moving it visits none.
    pub(super) mesh_users: Lists,
    pub(super) spline_users: Lists,
    paused_spline_users: Lists,
}

impl Changes {
    pub(super) fn touch_mesh(&mut self, mesh: u32) {
        self.revision += 1;
        self.meshes.touch(mesh, self.revision);
    }

    #[inline]
    pub(super) fn touch_spline(&mut self, spline: u32) {
        self.revision += 1;
        self.splines.touch(spline, self.revision);
    }

    pub(super) fn touch_bend(&mut self, bend: u32) {
        self.revision += 1;
        self.bends.touch(bend, self.revision);
    }

    pub(super) fn add_bend(&mut self, bend: u32, uses: Uses) {
        *entry(&mut self.uses, bend, Uses::default) = uses;
        *entry(&mut self.playback, bend, Playback::default) = Playback::default();
        self.link(bend);
    }

    pub(super) fn remove_bend(&mut self, bend: u32) {
        self.unlink(bend);
        self.touch_bend(bend);
    }

    pub(super) fn set_uses(&mut self, bend: u32, uses: Uses) {
        self.unlink(bend);
        self.uses[bend as usize] = uses;
        self.link(bend);
    }

    pub(super) fn set_paused(&mut self, bend: u32, is_paused: bool) {
        self.unlink(bend);
        self.playback[bend as usize].is_paused = is_paused;
        self.link(bend);
        self.reset_motion(bend);
    }

    pub(super) fn reset_motion(&mut self, bend: u32) {
        self.touch_bend(bend);
        self.playback[bend as usize].motion_reset = self.revision;
    }

    /// Lists a bend among the users of its mesh and its spline.
    fn link(&mut self, bend: u32) {
        let Uses { mesh, spline } = self.uses(bend);
        self.mesh_users.push(mesh, bend);
        self.spline_users_like(bend).push(spline, bend);
        self.touch_bend(bend);
    }

    fn unlink(&mut self, bend: u32) {
        let Uses { mesh, spline } = self.uses(bend);
        self.mesh_users.remove(mesh, bend);
        self.spline_users_like(bend).remove(spline, bend);
    }

    fn spline_users_like(&mut self, bend: u32) -> &mut Lists {
        if self.playback(bend).is_paused { &mut self.paused_spline_users } else { &mut self.spline_users }
    }

    /// The bends along a spline, paused or not.
    pub(super) fn bends_along(&self, spline: u32) -> impl Iterator<Item = u32> + '_ {
        self.spline_users.iter(spline).chain(self.paused_spline_users.iter(spline))
    }

    pub(super) fn count_bends_along(&self, spline: u32) -> usize {
        self.spline_users.len(spline) + self.paused_spline_users.len(spline)
    }

    #[inline]
    pub(super) fn playback(&self, bend: u32) -> Playback {
        self.playback[bend as usize]
    }

    pub fn revision(&self) -> u64 {
        self.revision
    }

    #[inline]
    pub fn uses(&self, bend: u32) -> Uses {
        self.uses[bend as usize]
    }

    /// When a bend's own settings, its mesh or its spline last changed.
    #[inline]
    pub fn latest_revision(&self, bend: u32) -> u64 {
        self.settings_revision(bend).max(self.splines.revisions[self.uses(bend).spline as usize])
    }

    /// When its settings or its mesh last changed.
    #[inline]
    pub fn settings_revision(&self, bend: u32) -> u64 {
        self.bends.revisions[bend as usize].max(self.mesh_revision(self.uses(bend).mesh))
    }

    /// No two meshes of a set share a revision, so this also names the mesh.
    #[inline]
    pub fn mesh_revision(&self, mesh: u32) -> u64 {
        self.meshes.revisions[mesh as usize]
    }

    /// The meshes that have been added, replaced or removed since a revision.
    pub fn meshes_since(&self, revision: u64) -> impl Iterator<Item = u32> + '_ {
        self.meshes.since(revision)
    }

    /// Calls `visit` on each bend that has changed since a revision, for the most part newest first, and
    /// on some more than once. Gives up, and returns false, after this many steps.
    #[inline]
    pub(super) fn visit_bends_since(
        &self,
        revision: u64,
        mut steps: usize,
        mut visit: impl FnMut(u32),
    ) -> bool {
        let mut step = || steps.checked_sub(1).map(|left| steps = left).is_some();
        let mut visit_users = |users: &Lists, used: u32| {
            step() && users.iter(used).all(|bend| step().then(|| visit(bend)).is_some())
        };
        self.splines.since(revision).all(|spline| visit_users(&self.spline_users, spline))
            && self.meshes_since(revision).all(|mesh| visit_users(&self.mesh_users, mesh))
            && self.bends.since(revision).all(|bend| step().then(|| visit(bend)).is_some())
    }
}
