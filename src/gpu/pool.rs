//! Vertex and index buffers for every bend of a set, managed for the caller.

use std::ops::Range;

use slotmap::{DefaultKey, SecondaryMap};

use super::driver::{BufferKind, Driver};
use super::pages::{Allocation, Pages};
use super::recorder::{Part, Recorder};
use crate::bend::{BendId, BendSet, Change, FEWER_VERTICES, Follower, MeshId, Stats, Write};
use crate::error::{Result, check_size};
use crate::mesh::Mesh;

/// The indices of some copies of a mesh, which all its bends share through their base vertex.
/// Each primitive has the indices of all the copies together, so it is one draw.
struct SharedIndices {
    id: MeshId,
    revision: u64,
    mesh: Mesh,
    /// Indices in one copy.
    per_copy: u32,
    copies: u32,
    room: Allocation,
    /// The most copies that a bend has needed; more than `copies` until they are written.
    needed: u32,
}

/// One primitive of one bend.
pub(crate) struct DrawRange<'a, B> {
    pub bend: BendId,
    pub primitive: usize,
    pub material: Option<usize>,
    pub origin: [f64; 3],
    pub vertex_buffer: &'a B,
    pub vertices: Range<u32>,
    pub index_buffer: &'a B,
    pub indices: Range<u32>,
}

pub(crate) struct Pool<D: Driver> {
    pub recorder: Recorder<D>,
    follower: Follower<Allocation>,
    vertex_pages: Pages<D::Buffer>,
    index_pages: Pages<D::Buffer>,
    indices: SecondaryMap<DefaultKey, SharedIndices>,
    /// The meshes whose indices must be written.
    outgrown: Vec<MeshId>,
}

impl<D: Driver> Pool<D> {
    pub fn new(recorder: Recorder<D>, has_motion: bool) -> Self {
        Self {
            follower: Follower::new(has_motion),
            vertex_pages: Pages::new(BufferKind::Vertices, recorder.stride, recorder.limits.buffer_bytes),
            index_pages: Pages::new(BufferKind::Indices, 4, recorder.limits.buffer_bytes),
            indices: SecondaryMap::new(),
            outgrown: Vec::new(),
            recorder,
        }
    }

    pub fn invalidate(&mut self) {
        self.follower.invalidate();
        self.recorder.invalidate();
        self.indices.drain().for_each(|(_, mut shared)| self.index_pages.free(&mut shared.room));
        self.outgrown.clear();
    }

    pub fn update(&mut self, set: &BendSet, encoder: &mut D::Encoder) -> Result<Stats> {
        self.follower.follow(set)?;
        if self.follower.is_idle(set) {
            return Ok(Stats::default());
        }
        self.follow_membership(set);
        self.follower.find_changes(set)?;
        self.follower.changes.iter().try_for_each(|change| match change.write {
            Write::Fresh => self.check(set, change.bend),
            _ => self.recorder.check_samples_fit(set, change.bend),
        })?;
        // Past this point room changes hands, so after a failure nothing written can be trusted.
        self.write_changes(set, encoder).inspect_err(|_| self.invalidate())
    }

    fn follow_membership(&mut self, set: &BendSet) {
        if self.follower.sweep(set, |room| self.vertex_pages.free(room)) {
            self.indices.retain(|_, shared| {
                let is_current = set.mesh_revision(shared.id) == Ok(shared.revision);
                if !is_current {
                    self.index_pages.free(&mut shared.room);
                }
                is_current
            });
        }
        self.follower.adopt_all(set);
    }

    pub fn check(&self, set: &BendSet, bend: BendId) -> Result<()> {
        let (copies, vertices) = set.drawable_size(bend)?;
        self.recorder.check_samples_fit(set, bend)?;
        let indices = set.mesh(set.mesh_of(bend)?)?.data().drawn_index_count().saturating_mul(copies.into());
        check_size(
            "the bend's vertices in one buffer",
            vertices.into(),
            self.vertex_pages.capacity.into(),
            FEWER_VERTICES,
        )?;
        check_size(
            "the bend's indices in one buffer",
            indices,
            self.index_pages.capacity.into(),
            FEWER_VERTICES,
        )
    }

    fn write_changes(&mut self, set: &BendSet, encoder: &mut D::Encoder) -> Result<Stats> {
        self.place_vertices();
        self.place_indices(set)?;
        self.follower.sort_changes(|a, b| a.page.cmp(&b.page));
        let recorded = self.recorder.record(set, encoder, |recorder| {
            let stride = u64::from(recorder.stride);
            for change in self.follower.changes.iter().filter(|change| change.copies > 0) {
                let room = self.follower.target_of(change);
                let (buffer, offset) =
                    (self.vertex_pages.buffer(room.page), u64::from(room.range.start) * stride);
                recorder.add_vertices(set, Part::whole(set, change)?, buffer, offset)?;
            }
            for mesh in self.outgrown.drain(..) {
                let SharedIndices { copies, room, .. } = &self.indices[mesh.0.key];
                recorder.add_indices(
                    set,
                    mesh,
                    *copies,
                    self.index_pages.buffer(room.page),
                    4 * u64::from(room.range.start),
                )?;
            }
            Ok(())
        })?;
        self.vertex_pages.release_empty_pages();
        self.index_pages.release_empty_pages();
        Ok(self.follower.commit(set, recorded))
    }

    /// Finds new room for the bends that have outgrown theirs, or need much less.
    fn place_vertices(&mut self) {
        let fits = |change: &Change, room: &Allocation| {
            (room.len().div_ceil(4)..=room.len()).contains(&change.vertices)
        };
        let changes = self.follower.changes.iter();
        let mut expected: u64 = changes
            .filter(|change| !fits(change, self.follower.target_of(change)))
            .map(|change| u64::from(change.vertices))
            .sum();
        self.follower.retarget(|change, room| {
            if !fits(change, room) {
                let len = with_headroom(change.vertices, room.len(), self.vertex_pages.capacity);
                self.vertex_pages.free(room);
                *room = self.vertex_pages.allocate(&self.recorder.driver, len, expected);
                expected -= u64::from(change.vertices);
            }
        });
    }

    /// Finds new room for the indices of the meshes that now have more copies in a bend than ever.
    fn place_indices(&mut self, set: &BendSet) -> Result<()> {
        for change in
            self.follower.changes.iter().filter(|change| change.write == Write::Fresh && change.copies > 0)
        {
            let (id, revision) = (change.revisions.mesh_id, change.revisions.mesh);
            if !self.indices.contains_key(id.0.key) {
                let (mesh, room) = (set.mesh(id)?.clone(), Allocation::default());
                let per_copy = mesh.data().drawn_index_count() as u32;
                self.indices.insert(
                    id.0.key,
                    SharedIndices { id, revision, mesh, per_copy, copies: 0, room, needed: 0 },
                );
            }
            let shared = &mut self.indices[id.0.key];
            if shared.per_copy > 0 && change.copies > shared.needed {
                if shared.needed <= shared.copies && change.copies > shared.copies {
                    self.outgrown.push(id);
                }
                shared.needed = change.copies;
            }
        }
        for id in &self.outgrown {
            let shared = &mut self.indices[id.0.key];
            let most = (self.index_pages.capacity / shared.per_copy)
                .min(self.vertex_pages.capacity / shared.mesh.vertex_count() as u32);
            shared.copies = with_headroom(shared.needed, shared.copies, most);
            self.index_pages.free(&mut shared.room);
            shared.room =
                self.index_pages.allocate(&self.recorder.driver, shared.copies * shared.per_copy, 0);
        }
        Ok(())
    }

    pub fn draws(&self) -> impl Iterator<Item = DrawRange<'_, D::Buffer>> {
        self.follower.all_written().flat_map(|(change, room)| self.draws_in(change, room))
    }

    pub fn draws_of(&self, bend: BendId) -> impl Iterator<Item = DrawRange<'_, D::Buffer>> {
        self.follower.written(bend).into_iter().flat_map(|(change, room)| self.draws_in(change, room))
    }

    fn draws_in<'a>(
        &'a self,
        change: &'a Change,
        room: &'a Allocation,
    ) -> impl Iterator<Item = DrawRange<'a, D::Buffer>> {
        let shared = self
            .indices
            .get(change.revisions.mesh_id.0.key)
            .filter(|shared| shared.revision == change.revisions.mesh);
        shared.filter(|_| change.copies > 0).into_iter().flat_map(move |shared| {
            let mut next = shared.room.range.start;
            shared.mesh.data().primitives.iter().enumerate().filter_map(move |(number, primitive)| {
                let (first, per_copy) = (next, primitive.indices.len() as u32);
                next += per_copy * shared.copies;
                (per_copy > 0).then(|| DrawRange {
                    bend: change.bend,
                    primitive: number,
                    material: primitive.material,
                    origin: change.origin.to_array(),
                    vertex_buffer: self.vertex_pages.buffer(room.page),
                    vertices: room.range.start..room.range.start + change.vertices,
                    index_buffer: self.index_pages.buffer(shared.room.page),
                    indices: first..first + per_copy * change.copies,
                })
            })
        })
    }

    pub fn buffer_bytes(&self) -> u64 {
        self.vertex_pages.bytes() + self.index_pages.bytes()
    }
}

/// What has grown once is likely to grow again, so it gets half as much again as it needs.
fn with_headroom(needed: u32, had: u32, most: u32) -> u32 {
    if had == 0 || needed < had { needed } else { (needed + needed / 2).min(most) }
}
