//! A pool's index buffers. All the bends of a mesh share its indices, through their base vertex.

use std::ops::Range;

use super::driver::{BufferKind, Driver};
use super::pages::{Allocation, Pages, with_headroom};
use super::recorder::Recorder;
use crate::mesh::Mesh;
use crate::set::entry;

const INDEX_BYTES: u32 = 4;

/// The indices of some copies of a mesh. Each primitive has those of all the copies together, so it is
/// one draw.
struct MeshIndices {
    revision: u64,
    mesh: Mesh,
    /// Indices in one copy.
    per_copy: u32,
    copies: u32,
    room: Allocation,
    /// The most copies that a bend has needed; more than `copies` until they are planned.
    needed: u32,
}

/// The indices of one primitive, in some copies.
pub(crate) struct PrimitiveIndices<'a, B> {
    pub primitive: usize,
    pub material: Option<usize>,
    pub buffer: &'a B,
    pub range: Range<u32>,
}

/// A mesh is known here by its slot and its revision.
pub(super) struct Indices<B> {
    pub pages: Pages<B>,
    meshes: Vec<Option<MeshIndices>>,
    /// The slots of the meshes whose indices must be written.
    outgrown: Vec<u32>,
}

impl<B> Indices<B> {
    pub fn new(max_page_bytes: u64) -> Self {
        Self {
            pages: Pages::new(BufferKind::Indices, INDEX_BYTES, max_page_bytes),
            meshes: Vec::new(),
            outgrown: Vec::new(),
        }
    }

    /// Frees the indices of a mesh that has been removed or replaced.
    pub fn evict(&mut self, slot: u32) {
        if let Some(mut gone) = self.meshes.get_mut(slot as usize).and_then(Option::take) {
            self.pages.free(&mut gone.room);
        }
    }

    pub fn invalidate(&mut self) {
        (0..self.meshes.len() as u32).for_each(|slot| self.evict(slot));
    }

    /// Notes that a bend draws this many copies of a mesh. [`find_room`](Self::find_room) must follow.
    pub fn need(&mut self, (slot, revision): (u32, u64), mesh: &Mesh, copies: u32) {
        let indices = entry(&mut self.meshes, slot, || None).get_or_insert_with(|| {
            let per_copy = mesh.data().drawn_index_count() as u32;
            MeshIndices {
                revision,
                mesh: mesh.clone(),
                per_copy,
                copies: 0,
                room: Allocation::default(),
                needed: 0,
            }
        });
        if indices.per_copy > 0 && copies > indices.needed {
            if indices.needed <= indices.copies && copies > indices.copies {
                self.outgrown.push(slot);
            }
            indices.needed = copies;
        }
    }

    /// The indices in one copy of a mesh, unless it has been replaced.
    pub fn per_copy(&self, mesh: (u32, u64)) -> Option<u32> {
        self.get(mesh).map(|indices| indices.per_copy)
    }

    fn get(&self, (slot, revision): (u32, u64)) -> Option<&MeshIndices> {
        self.meshes.get(slot as usize)?.as_ref().filter(|indices| indices.revision == revision)
    }

    /// Finds new room for each mesh that now has more copies in a bend than ever. No bend has more than
    /// `max_vertices`.
    pub fn find_room(&mut self, max_vertices: u32) {
        for &slot in &self.outgrown {
            let Some(MeshIndices { mesh, per_copy, copies, room, needed, .. }) =
                &mut self.meshes[slot as usize]
            else {
                continue;
            };
            let most = (self.pages.capacity / *per_copy).min(max_vertices / mesh.vertex_count() as u32);
            *copies = with_headroom(*needed, *copies, most);
            self.pages.free(room);
            *room = self.pages.allocate(*copies * *per_copy, 0);
        }
    }

    /// Starts again in new pages, with just the copies that some bends draw, given the mesh and the copies
    /// of each. `with_spare` gives the size to make from the size needed.
    pub fn repack(
        &mut self,
        bends: impl Iterator<Item = ((u32, u64), u32)>,
        with_spare: impl Fn(u64) -> u64,
    ) {
        self.pages.take();
        self.outgrown.clear();
        self.meshes.iter_mut().flatten().for_each(|indices| indices.needed = 0);
        for ((slot, revision), copies) in bends {
            let indices = self.meshes.get_mut(slot as usize).and_then(Option::as_mut);
            if let Some(indices) = indices.filter(|indices| indices.revision == revision) {
                indices.needed = indices.needed.max(copies);
            }
        }
        let len = |indices: &MeshIndices| indices.needed * indices.per_copy;
        let mut left = with_spare(self.meshes.iter().flatten().map(|indices| u64::from(len(indices))).sum());
        for (slot, kept) in (0..).zip(&mut self.meshes) {
            kept.take_if(|indices| len(indices) == 0);
            let Some(indices) = kept else { continue };
            (indices.copies, indices.room) =
                (indices.needed, self.pages.allocate_tightly(len(indices), left));
            left -= u64::from(len(indices));
            self.outgrown.push(slot);
        }
    }

    /// Plans writing the indices that have new room.
    pub fn plan<D: Driver<Buffer = B>>(&mut self, recorder: &mut Recorder<D>) {
        self.pages.create_buffers(&recorder.driver);
        for slot in self.outgrown.drain(..) {
            let Some(MeshIndices { mesh, copies, room, .. }) = &self.meshes[slot as usize] else { continue };
            let offset = u64::from(INDEX_BYTES) * u64::from(room.range.start);
            recorder.add_indices((slot, mesh), *copies, self.pages.buffer(room.page), offset);
        }
    }

    /// What draws this many copies of a mesh: nothing if it has been replaced since.
    pub fn of(&self, mesh: (u32, u64), copies: u32) -> impl Iterator<Item = PrimitiveIndices<'_, B>> {
        self.get(mesh).filter(|_| copies > 0).into_iter().flat_map(move |indices| {
            let mut next = indices.room.range.start;
            indices.mesh.data().primitives.iter().enumerate().filter_map(move |(number, primitive)| {
                let (first, per_copy) = (next, primitive.indices.len() as u32);
                next += per_copy * indices.copies;
                (per_copy > 0).then(|| PrimitiveIndices {
                    primitive: number,
                    material: primitive.material,
                    buffer: self.pages.buffer(indices.room.page),
                    range: first..first + per_copy * copies,
                })
            })
        })
    }
}
