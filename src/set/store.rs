//! The set itself.

use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, Mutex};

use super::revisions::{Changes, Uses};
use super::slots::{BendId, Handle, MeshId, Slots, SplineId};
use crate::analysis::Bounds;
use crate::bend::{Bend, BendInputs};
use crate::error::{Error, Result};
use crate::mesh::Mesh;
use crate::pipeline::{Threads, measure_and_keep};
use crate::spline::Spline;

#[derive(Debug)]
pub(super) struct Entry {
    /// Bends that are added one after another with equal settings share them, which spares a frame of
    /// very many small bends a third of its reading from memory.
    pub bend: Arc<Bend>,
    /// The tight bounds, and the revision that they are of.
    pub bounds: Mutex<(u64, Option<Bounds>)>,
}

/// Meshes, splines and the bends that join them, kept from frame to frame.
///
/// The set holds nothing of any GPU. A [`CpuBender`](crate::CpuBender), or a bender or pool of a
/// `wgpu_*` module, follows it and writes whatever has changed since it last looked; any number can
/// follow one set. A handle to a removed item is an error from then on, never another item.
///
/// ```
/// # use splinebend::*;
/// let mut set = BendSet::new();
/// let link = set.add_mesh(Mesh::new(Profile::tube(0.1, 8)?.extrude()?)?); // 1 long
/// let path = set.add_spline(Spline::new([[0.0, 0.0, 0.0], [3.0, 0.0, 0.0]].map(Node::new))?);
/// let chain = set.add_bend(link, path, Bend::new(Fill::Repeat { gap: 0.0 }))?;
/// assert_eq!(set.copy_count(chain)?, 3);
///
/// set.spline_mut(path)?.set_position(1, [5.0, 0.0, 0.0])?;
/// assert_eq!(set.copy_count(chain)?, 5);
/// # Ok::<(), Error>(())
/// ```
#[derive(Debug)]
pub struct BendSet {
    meshes: Slots<Mesh>,
    splines: Slots<Spline>,
    pub(super) bends: Slots<Entry>,
    pub(super) changes: Changes,
    /// The settings of the last bend added.
    last_added: Arc<Bend>,
}

impl Default for BendSet {
    fn default() -> Self {
        Self::new()
    }
}

impl BendSet {
    /// Returns an empty set.
    pub fn new() -> Self {
        static NEXT_SET: AtomicU32 = AtomicU32::new(0);
        let set = NEXT_SET.fetch_add(1, Ordering::Relaxed);
        Self {
            meshes: Slots::new(set, "mesh"),
            splines: Slots::new(set, "spline"),
            bends: Slots::new(set, "bend"),
            changes: Changes::default(),
            last_added: Arc::default(),
        }
    }

    /// Adds a mesh, which any number of bends can share, and returns its handle.
    pub fn add_mesh(&mut self, mesh: Mesh) -> MeshId {
        let handle = self.meshes.insert(mesh);
        self.changes.touch_mesh(handle.slot);
        MeshId(handle)
    }

    /// Returns the mesh that a handle stands for.
    ///
    /// # Errors
    ///
    /// [`Error::StaleHandle`] if the mesh was removed or belongs to another set.
    pub fn mesh(&self, id: MeshId) -> Result<&Mesh> {
        self.meshes.get(id.0)
    }

    /// Replaces a mesh, in every bend that uses it.
    ///
    /// # Errors
    ///
    /// - [`Error::StaleHandle`] if the mesh was removed or belongs to another set.
    /// - [`Error::ZeroSpan`] or [`Error::InvalidNumber`] if the new mesh is too short for the fill or the gap of
    ///   one of those bends.
    pub fn set_mesh(&mut self, id: MeshId, mesh: Mesh) -> Result<()> {
        let kept = self.meshes.get_mut(id.0)?;
        self.changes
            .mesh_users
            .iter(id.0.slot)
            .try_for_each(|user| self.bends.at(user).bend.validate(&mesh))?;
        *kept = mesh;
        self.changes.touch_mesh(id.0.slot);
        Ok(())
    }

    /// Removes a mesh that no bend uses, and returns it.
    ///
    /// # Errors
    ///
    /// - [`Error::StaleHandle`] if the mesh was removed or belongs to another set.
    /// - [`Error::InUse`] if a bend uses it.
    pub fn remove_mesh(&mut self, id: MeshId) -> Result<Mesh> {
        self.meshes.check(id.0)?;
        check_unused("mesh", self.changes.mesh_users.len(id.0.slot))?;
        self.changes.touch_mesh(id.0.slot);
        self.meshes.remove(id.0)
    }

    /// Adds a spline, which any number of bends can share, and returns its handle.
    pub fn add_spline(&mut self, spline: Spline) -> SplineId {
        let handle = self.splines.insert(spline);
        self.changes.touch_spline(handle.slot);
        SplineId(handle)
    }

    /// Returns the spline that a handle stands for.
    ///
    /// # Errors
    ///
    /// [`Error::StaleHandle`] if the spline was removed or belongs to another set.
    pub fn spline(&self, id: SplineId) -> Result<&Spline> {
        self.splines.get(id.0)
    }

    /// Returns a spline to edit. Its bends count as changed, whether or not you then edit it.
    ///
    /// # Errors
    ///
    /// [`Error::StaleHandle`] if the spline was removed or belongs to another set.
    #[inline]
    pub fn spline_mut(&mut self, id: SplineId) -> Result<&mut Spline> {
        let spline = self.splines.get_mut(id.0)?;
        self.changes.touch_spline(id.0.slot);
        Ok(spline)
    }

    /// Removes a spline that no bend uses, and returns it.
    ///
    /// # Errors
    ///
    /// - [`Error::StaleHandle`] if the spline was removed or belongs to another set.
    /// - [`Error::InUse`] if a bend uses it.
    pub fn remove_spline(&mut self, id: SplineId) -> Result<Spline> {
        self.splines.check(id.0)?;
        check_unused("spline", self.changes.count_bends_along(id.0.slot))?;
        self.splines.remove(id.0)
    }

    /// Adds a bend of one of the set's meshes along one of its splines, and returns its handle.
    ///
    /// # Errors
    ///
    /// - [`Error::StaleHandle`] if the mesh or the spline was removed or belongs to another set.
    /// - One of the [errors of a bend](crate::Bend#errors) if its settings are not valid for the mesh.
    pub fn add_bend(&mut self, mesh: MeshId, spline: SplineId, bend: Bend) -> Result<BendId> {
        BendInputs::checked(self.mesh(mesh)?, self.spline(spline)?, &bend)?;
        if *self.last_added != bend {
            self.last_added = Arc::new(bend);
        }
        let handle =
            self.bends.insert(Entry { bend: Arc::clone(&self.last_added), bounds: Mutex::default() });
        self.changes.add_bend(handle.slot, Uses { mesh: mesh.0.slot, spline: spline.0.slot });
        Ok(BendId(handle))
    }

    /// Returns a bend's settings.
    ///
    /// # Errors
    ///
    /// [`Error::StaleHandle`] if the bend was removed or belongs to another set.
    pub fn bend(&self, id: BendId) -> Result<&Bend> {
        Ok(&self.bends.get(id.0)?.bend)
    }

    /// Returns the handle of a bend's mesh.
    ///
    /// # Errors
    ///
    /// [`Error::StaleHandle`] if the bend was removed or belongs to another set.
    pub fn mesh_of(&self, id: BendId) -> Result<MeshId> {
        self.bends.check(id.0)?;
        Ok(MeshId(used(self.meshes.handle(self.changes.uses(id.0.slot).mesh))))
    }

    /// Returns the handle of the spline that a bend follows.
    ///
    /// # Errors
    ///
    /// [`Error::StaleHandle`] if the bend was removed or belongs to another set.
    pub fn spline_of(&self, id: BendId) -> Result<SplineId> {
        self.bends.check(id.0)?;
        Ok(SplineId(used(self.splines.handle(self.changes.uses(id.0.slot).spline))))
    }

    /// Gives a bend another mesh, as for a level of detail. It keeps its handle and its settings.
    ///
    /// # Errors
    ///
    /// - [`Error::StaleHandle`] if the bend or the mesh was removed or belongs to another set.
    /// - [`Error::ZeroSpan`] or [`Error::InvalidNumber`] if the mesh is too short for the bend's fill or gap.
    pub fn set_mesh_of(&mut self, id: BendId, mesh: MeshId) -> Result<()> {
        self.bend(id)?.validate(self.mesh(mesh)?)?;
        self.set_uses(id, Uses { mesh: mesh.0.slot, ..self.changes.uses(id.0.slot) });
        Ok(())
    }

    /// Has a bend follow another spline. To its motion vectors that is a move like any other, unless you
    /// [reset](Self::reset_motion) them.
    ///
    /// # Errors
    ///
    /// [`Error::StaleHandle`] if the bend or the spline was removed or belongs to another set.
    pub fn set_spline_of(&mut self, id: BendId, spline: SplineId) -> Result<()> {
        self.bends.check(id.0).and(self.splines.check(spline.0))?;
        self.set_uses(id, Uses { spline: spline.0.slot, ..self.changes.uses(id.0.slot) });
        Ok(())
    }

    fn set_uses(&mut self, id: BendId, uses: Uses) {
        if self.changes.uses(id.0.slot) != uses {
            self.changes.set_uses(id.0.slot, uses);
        }
    }

    /// Replaces a bend's settings. A new origin resets its motion, which [`move_origin`](Self::move_origin)
    /// does not.
    ///
    /// # Errors
    ///
    /// - [`Error::StaleHandle`] if the bend was removed or belongs to another set.
    /// - One of the [errors of a bend](crate::Bend#errors) if its settings are not valid for the mesh.
    pub fn set_bend(&mut self, id: BendId, bend: Bend) -> Result<()> {
        let old_origin = self.bend(id)?.origin;
        self.replace_settings(id, bend)?;
        if old_origin.unwrap_or_default() != bend.origin.unwrap_or_default() {
            self.changes.reset_motion(id.0.slot);
        }
        Ok(())
    }

    pub(super) fn replace_settings(&mut self, id: BendId, bend: Bend) -> Result<()> {
        let entry = self.bends.get_mut(id.0)?;
        if *entry.bend != bend {
            bend.validate(self.meshes.at(self.changes.uses(id.0.slot).mesh))?;
            *Arc::make_mut(&mut entry.bend) = bend;
            self.changes.touch_bend(id.0.slot);
        }
        Ok(())
    }

    /// Removes a bend, and returns its settings. Its mesh and spline stay.
    ///
    /// # Errors
    ///
    /// [`Error::StaleHandle`] if the bend was removed or belongs to another set.
    pub fn remove_bend(&mut self, id: BendId) -> Result<Bend> {
        let entry = self.bends.remove(id.0)?;
        self.changes.remove_bend(id.0.slot);
        Ok(*entry.bend)
    }

    /// Returns the handle of every bend. They are in the order of adding, until one is removed.
    pub fn bends(&self) -> impl ExactSizeIterator<Item = BendId> + '_ {
        self.bends.handles().map(BendId)
    }

    /// Returns the handle of every mesh. They are in the order of adding, until one is removed.
    pub fn meshes(&self) -> impl ExactSizeIterator<Item = MeshId> + '_ {
        self.meshes.handles().map(MeshId)
    }

    /// Returns the handle of every spline. They are in the order of adding, until one is removed.
    pub fn splines(&self) -> impl ExactSizeIterator<Item = SplineId> + '_ {
        self.splines.handles().map(SplineId)
    }

    /// Returns the bends that use a mesh, in no stated order.
    ///
    /// # Errors
    ///
    /// [`Error::StaleHandle`] if the mesh was removed or belongs to another set.
    pub fn bends_of_mesh(&self, id: MeshId) -> Result<impl Iterator<Item = BendId> + '_> {
        self.meshes.check(id.0)?;
        Ok(self.changes.mesh_users.iter(id.0.slot).filter_map(|slot| self.bend_in_slot(slot)))
    }

    /// Returns the bends that follow a spline, in no stated order.
    ///
    /// # Errors
    ///
    /// [`Error::StaleHandle`] if the spline was removed or belongs to another set.
    pub fn bends_of_spline(&self, id: SplineId) -> Result<impl Iterator<Item = BendId> + '_> {
        self.splines.check(id.0)?;
        Ok(self.changes.bends_along(id.0.slot).filter_map(|slot| self.bend_in_slot(slot)))
    }
}

/// What followers and bakes need. Most of it goes by slot.
impl BendSet {
    pub(super) fn id(&self) -> u32 {
        self.bends.set
    }

    #[inline]
    pub(crate) fn changes(&self) -> &Changes {
        &self.changes
    }

    #[inline]
    pub(super) fn bend_in_slot(&self, slot: u32) -> Option<BendId> {
        self.bends.handle(slot).map(BendId)
    }

    /// A bend as it is drawn live.
    #[inline]
    pub(crate) fn inputs_of(&self, id: BendId) -> Result<BendInputs<'_>> {
        self.bends.check(id.0).map(|_| self.inputs(id.0.slot))
    }

    /// [`inputs_of`](Self::inputs_of) the bend in a slot that has one.
    #[inline(always)]
    pub(crate) fn inputs(&self, slot: u32) -> BendInputs<'_> {
        let Uses { mesh, spline } = self.changes.uses(slot);
        let (mesh, spline, bend) = (self.meshes.at(mesh), self.splines.at(spline), &self.bends.at(slot).bend);
        BendInputs::live(mesh, spline, bend)
    }

    /// The slot of a bend's spline, if that should be measured ahead of the pipeline and keep its table:
    /// it has other bends, or its length decides the number of copies or of a texture's repeats.
    #[inline(always)]
    pub(crate) fn spline_to_measure(&self, slot: u32) -> Option<u32> {
        let spline = self.changes.uses(slot).spline;
        let bend = &self.bends.at(slot).bend;
        let can_wait = self.changes.spline_users.len(spline) <= 1
            && bend.fixed_copies().is_some()
            && bend.uv.is_none_or(|uv| !uv.snap);
        (!can_wait && self.splines.at(spline).if_measured().is_none()).then_some(spline)
    }

    /// Measures the splines in some slots together, each once.
    pub(crate) fn measure_splines(&self, slots: &mut Vec<u32>, threads: Threads) {
        slots.sort_unstable();
        slots.dedup();
        measure_and_keep(slots, |slot| self.splines.at(slot), threads);
    }
}

fn used(handle: Option<Handle>) -> Handle {
    handle.expect("what a bend uses cannot be removed")
}

fn check_unused(kind: &'static str, bends: usize) -> Result<()> {
    if bends == 0 { Ok(()) } else { Err(Error::InUse { kind, bends }) }
}
