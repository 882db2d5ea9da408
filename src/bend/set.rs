//! The retained set of meshes, splines and bends.

use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Mutex, PoisonError};

use glam::DVec3;
use slotmap::{DefaultKey, SlotMap};

use super::{Bend, BendView, Bounds, FEWER_VERTICES, Warning};
use crate::error::{Error, Result, check_size};
use crate::mesh::{MAX_VERTICES, Mesh};
use crate::spline::Spline;

/// A slot and its generation, and the set that they belong to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Handle {
    pub set: u32,
    pub key: DefaultKey,
}

/// A handle to a mesh in a [`BendSet`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct MeshId(pub(crate) Handle);

/// A handle to a spline in a [`BendSet`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct SplineId(pub(crate) Handle);

/// A handle to a bend in a [`BendSet`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct BendId(pub(crate) Handle);

#[derive(Debug)]
struct Slot<T> {
    item: T,
    /// The set's revision when the item last changed.
    revision: u64,
    /// How many bends use it.
    users: usize,
}

/// The items of one kind, behind checked handles.
#[derive(Debug)]
struct Slots<T> {
    set: u32,
    kind: &'static str,
    slots: SlotMap<DefaultKey, Slot<T>>,
}

impl<T> Slots<T> {
    fn new(set: u32, kind: &'static str) -> Self {
        Self { set, kind, slots: SlotMap::new() }
    }

    fn insert(&mut self, item: T, revision: u64) -> Handle {
        Handle { set: self.set, key: self.slots.insert(Slot { item, revision, users: 0 }) }
    }

    #[inline]
    fn get(&self, handle: Handle) -> Result<&Slot<T>> {
        match self.slots.get(handle.key) {
            Some(slot) if handle.set == self.set => Ok(slot),
            _ => Err(Error::StaleHandle { kind: self.kind }),
        }
    }

    #[inline]
    fn get_mut(&mut self, handle: Handle) -> Result<&mut Slot<T>> {
        match self.slots.get_mut(handle.key) {
            Some(slot) if handle.set == self.set => Ok(slot),
            _ => Err(Error::StaleHandle { kind: self.kind }),
        }
    }

    fn remove(&mut self, handle: Handle) -> Result<T> {
        let kind = self.kind;
        match self.get(handle)?.users {
            0 => self.slots.remove(handle.key).map(|slot| slot.item).ok_or(Error::StaleHandle { kind }),
            bends => Err(Error::InUse { kind, bends }),
        }
    }
}

#[derive(Debug)]
struct Entry {
    mesh: MeshId,
    spline: SplineId,
    bend: Bend,
    /// The bounds, and the revision that they are of.
    bounds: Mutex<(u64, Option<Bounds>)>,
}

/// Which versions of its parts a bend is made of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Revisions {
    /// The latest of the bend's, its spline's and its mesh's.
    pub latest: u64,
    /// No two meshes of a set share a revision, so this also names the mesh.
    pub mesh: u64,
    pub mesh_id: MeshId,
}

/// Meshes, splines and the bends that join them, kept from frame to frame.
///
/// The set holds nothing of any GPU. A [`CpuBender`](crate::CpuBender), or a bender or pool of a
/// `wgpu_*` module, follows it and writes whatever has changed since it last looked; any number can
/// follow one set. A handle to a removed item is an error from then on, never another item.
#[derive(Debug)]
pub struct BendSet {
    meshes: Slots<Mesh>,
    splines: Slots<Spline>,
    bends: Slots<Entry>,
    /// Rises with every edit.
    revision: u64,
    /// The revision at which a mesh or bend was last removed or replaced.
    last_removal: u64,
}

impl Default for BendSet {
    fn default() -> Self {
        Self::new()
    }
}

impl BendSet {
    /// An empty set.
    pub fn new() -> Self {
        static NEXT_SET: AtomicU32 = AtomicU32::new(0);
        let set = NEXT_SET.fetch_add(1, Ordering::Relaxed);
        Self {
            meshes: Slots::new(set, "mesh"),
            splines: Slots::new(set, "spline"),
            bends: Slots::new(set, "bend"),
            revision: 0,
            last_removal: 0,
        }
    }

    /// Adds a mesh, which any number of bends can share.
    pub fn add_mesh(&mut self, mesh: Mesh) -> MeshId {
        self.revision += 1;
        MeshId(self.meshes.insert(mesh, self.revision))
    }

    /// A mesh.
    pub fn mesh(&self, id: MeshId) -> Result<&Mesh> {
        Ok(&self.meshes.get(id.0)?.item)
    }

    /// Replaces a mesh, in every bend that uses it.
    pub fn set_mesh(&mut self, id: MeshId, mesh: Mesh) -> Result<()> {
        let slot = self.meshes.get_mut(id.0)?;
        let mut users = self.bends.slots.values().filter(|slot| slot.item.mesh == id);
        users.try_for_each(|slot| slot.item.bend.validate(&mesh))?;
        self.revision += 1;
        (slot.item, slot.revision, self.last_removal) = (mesh, self.revision, self.revision);
        Ok(())
    }

    /// Removes a mesh that no bend uses.
    pub fn remove_mesh(&mut self, id: MeshId) -> Result<Mesh> {
        self.meshes.remove(id.0).inspect(|_| self.note_removal())
    }

    /// Adds a spline, which any number of bends can share.
    pub fn add_spline(&mut self, spline: Spline) -> SplineId {
        self.revision += 1;
        SplineId(self.splines.insert(spline, self.revision))
    }

    /// A spline.
    pub fn spline(&self, id: SplineId) -> Result<&Spline> {
        Ok(&self.splines.get(id.0)?.item)
    }

    /// A spline to edit. Its bends count as changed.
    #[inline]
    pub fn spline_mut(&mut self, id: SplineId) -> Result<&mut Spline> {
        let slot = self.splines.get_mut(id.0)?;
        self.revision += 1;
        slot.revision = self.revision;
        Ok(&mut slot.item)
    }

    /// Removes a spline that no bend uses.
    pub fn remove_spline(&mut self, id: SplineId) -> Result<Spline> {
        self.splines.remove(id.0)
    }

    /// Bends a mesh along a spline.
    pub fn add_bend(&mut self, mesh: MeshId, spline: SplineId, bend: Bend) -> Result<BendId> {
        let (mesh_slot, spline_slot) = (self.meshes.get_mut(mesh.0)?, self.splines.get_mut(spline.0)?);
        bend.validate(&mesh_slot.item)?;
        mesh_slot.users += 1;
        spline_slot.users += 1;
        self.revision += 1;
        Ok(BendId(self.bends.insert(Entry { mesh, spline, bend, bounds: Mutex::default() }, self.revision)))
    }

    /// A bend's settings.
    pub fn bend(&self, id: BendId) -> Result<&Bend> {
        Ok(&self.entry(id)?.bend)
    }

    /// The mesh that a bend bends.
    pub fn mesh_of(&self, id: BendId) -> Result<MeshId> {
        Ok(self.entry(id)?.mesh)
    }

    /// The spline that a bend follows.
    pub fn spline_of(&self, id: BendId) -> Result<SplineId> {
        Ok(self.entry(id)?.spline)
    }

    /// Replaces a bend's settings.
    pub fn set_bend(&mut self, id: BendId, bend: Bend) -> Result<()> {
        let slot = self.bends.get_mut(id.0)?;
        if slot.item.bend != bend {
            bend.validate(&self.meshes.get(slot.item.mesh.0)?.item)?;
            self.revision += 1;
            (slot.item.bend, slot.revision) = (bend, self.revision);
        }
        Ok(())
    }

    /// Removes a bend. Its mesh and spline stay.
    pub fn remove_bend(&mut self, id: BendId) -> Result<Bend> {
        let entry = self.bends.remove(id.0)?;
        self.meshes.get_mut(entry.mesh.0)?.users -= 1;
        self.splines.get_mut(entry.spline.0)?.users -= 1;
        self.note_removal();
        Ok(entry.bend)
    }

    /// Every bend: in the order of adding, until one is removed.
    pub fn bends(&self) -> impl ExactSizeIterator<Item = BendId> + '_ {
        self.bends.slots.keys().map(|key| BendId(Handle { set: self.id(), key }))
    }

    /// How many vertices a bend has now: its mesh's, times its copies.
    pub fn vertex_count(&self, id: BendId) -> Result<u64> {
        Ok(self.view(id)?.vertex_count())
    }

    /// A box that holds every vertex of a bend, or `None` if it has no copies. It is worked out
    /// from the samples when first asked for, and kept until the bend changes.
    pub fn bounds(&self, id: BendId) -> Result<Option<Bounds>> {
        let latest = self.revisions(id)?.latest;
        let mut kept = self.entry(id)?.bounds.lock().unwrap_or_else(PoisonError::into_inner);
        if kept.0 != latest {
            self.drawable_size(id)?;
            *kept = (latest, self.view(id)?.bounds());
        }
        Ok(kept.1)
    }

    /// What will look wrong in a bend, and where. Only this call pays for finding out.
    pub fn warnings(&self, id: BendId) -> Result<Vec<Warning>> {
        self.drawable_size(id)?;
        Ok(self.view(id)?.warnings())
    }

    #[inline]
    fn entry(&self, id: BendId) -> Result<&Entry> {
        Ok(&self.bends.get(id.0)?.item)
    }

    fn note_removal(&mut self) {
        self.revision += 1;
        self.last_removal = self.revision;
    }

    pub(crate) fn id(&self) -> u32 {
        self.bends.set
    }

    pub(crate) fn revision(&self) -> u64 {
        self.revision
    }

    pub(crate) fn last_removal(&self) -> u64 {
        self.last_removal
    }

    pub(crate) fn mesh_revision(&self, id: MeshId) -> Result<u64> {
        Ok(self.meshes.get(id.0)?.revision)
    }

    #[inline]
    pub(crate) fn revisions(&self, id: BendId) -> Result<Revisions> {
        let slot = self.bends.get(id.0)?;
        let mesh = self.mesh_revision(slot.item.mesh)?;
        let spline = self.splines.get(slot.item.spline.0)?.revision;
        Ok(Revisions { latest: slot.revision.max(mesh).max(spline), mesh, mesh_id: slot.item.mesh })
    }

    /// A bend's copies and vertices, if 32-bit indices can reach them all.
    #[inline]
    pub(crate) fn drawable_size(&self, id: BendId) -> Result<(u32, u32)> {
        let Entry { mesh, bend, .. } = self.entry(id)?;
        // Where the spline plays no part, measuring it is left to the thread that will sample it.
        let copies = match bend.fixed_copies() {
            Some(copies) => copies,
            None => self.view(id)?.placements().remaining(),
        };
        let vertices = copies.saturating_mul(self.mesh(*mesh)?.vertex_count() as u64);
        check_size("the bend's vertex count", vertices, MAX_VERTICES, FEWER_VERTICES)?;
        Ok((copies as u32, vertices as u32))
    }

    /// A bend as it is drawn live.
    #[inline]
    pub(crate) fn view(&self, id: BendId) -> Result<BendView<'_>> {
        let Entry { mesh, spline, bend, .. } = self.entry(id)?;
        Ok(BendView::new(self.mesh(*mesh)?, self.spline(*spline)?, bend, DVec3::ZERO))
    }

    /// A bend as it is baked.
    pub(crate) fn baked_view(&self, id: BendId) -> Result<BendView<'_>> {
        let Entry { mesh, spline, bend, .. } = self.entry(id)?;
        BendView::for_baking(self.mesh(*mesh)?, self.spline(*spline)?, bend)
    }
}
