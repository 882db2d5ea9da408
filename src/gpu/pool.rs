//! Vertex and index buffers for every bend of a set, managed for the caller.

use std::ops::Range;

use super::driver::{BufferKind, Driver};
use super::indices::{Indices, PrimitiveIndices};
use super::pages::{Allocation, Pages, with_headroom};
use super::recorder::{Recorder, VertexWork};
use crate::bend::{BendInputs, FEWER_VERTICES};
use crate::error::{Result, check_size};
use crate::pipeline::Write;
use crate::set::{BendId, BendSet, Change, Follower, Stats};

/// A bend that needs less than one part in this many of its room moves to a smaller one.
const MAX_SLACK: u32 = 4;

/// One primitive of one bend.
pub(crate) struct DrawRange<'a, B> {
    pub bend: BendId,
    pub origin: [f64; 3],
    pub vertex_buffer: &'a B,
    pub vertices: Range<u32>,
    pub indices: PrimitiveIndices<'a, B>,
}

pub(crate) struct Pool<D: Driver> {
    pub recorder: Recorder<D>,
    follower: Follower<Allocation>,
    vertices: Pages<D::Buffer>,
    indices: Indices<D::Buffer>,
}

impl<D: Driver> Pool<D> {
    pub fn new(recorder: Recorder<D>, has_motion: bool) -> Self {
        Self {
            follower: Follower::new(has_motion),
            vertices: Pages::new(BufferKind::Vertices, recorder.stride, recorder.limits.buffer_bytes),
            indices: Indices::new(recorder.limits.buffer_bytes),
            recorder,
        }
    }

    pub fn invalidate(&mut self) {
        self.follower.invalidate();
        self.recorder.invalidate();
        self.indices.invalidate();
    }

    pub fn update(&mut self, set: &BendSet, encoder: &mut D::Encoder) -> Result<Stats> {
        self.follower.follow(set)?;
        if self.follower.is_idle(set) {
            return Ok(Stats::default());
        }
        for mesh in set.changes().meshes_since(self.follower.seen()) {
            self.recorder.evict(mesh);
            self.indices.evict(mesh);
        }
        self.follower.catch_up(set, Some(Allocation::default), |mut room| self.vertices.free(&mut room));
        self.follower.find_changes(set, self.recorder.threads)?;
        for change in self.follower.grown() {
            self.check_size(set.inputs(change.bend.0.slot), (change.copies, change.vertices))?;
        }
        self.plan(set);
        // Room has changed hands, so after a failure nothing written can be trusted.
        let recorded =
            self.recorder.record(encoder, |slot| set.inputs(slot)).inspect_err(|_| self.invalidate())?;
        self.vertices.release_empty_pages();
        self.indices.pages.release_empty_pages();
        Ok(self.follower.commit(recorded))
    }

    pub fn check(&self, set: &BendSet, bend: BendId) -> Result<()> {
        let inputs = set.inputs_of(bend)?;
        self.check_size(inputs, inputs.drawable_size()?)
    }

    fn check_size(&self, bend: BendInputs, (copies, vertices): (u32, u32)) -> Result<()> {
        self.recorder.check(bend, copies)?;
        let indices = bend.mesh.data().drawn_index_count().saturating_mul(copies.into());
        check_size(
            "the bend's vertices in one buffer",
            vertices.into(),
            self.vertices.capacity.into(),
            FEWER_VERTICES,
        )?;
        check_size(
            "the bend's indices in one buffer",
            indices,
            self.indices.pages.capacity.into(),
            FEWER_VERTICES,
        )
    }

    fn plan(&mut self, set: &BendSet) {
        self.find_vertex_room();
        if self.vertices.has_several() {
            self.follower.sort_changes(|a, b| a.page.cmp(&b.page));
        }
        for change in self.follower.changes.iter().filter(|change| change.copies > 0) {
            let (inputs, room) = (set.inputs(change.bend.0.slot), self.follower.target_of(change));
            let offset = u64::from(room.range.start) * u64::from(self.recorder.stride);
            self.recorder.add_vertices(
                VertexWork::whole(inputs, change),
                self.vertices.buffer(room.page),
                offset,
            );
            if change.write == Write::Fresh {
                self.indices.need(change.mesh, inputs.mesh, change.copies);
            }
        }
        self.indices.plan(&mut self.recorder, self.vertices.capacity);
    }

    /// Finds new room for the bends that have outgrown theirs, or need much less.
    fn find_vertex_room(&mut self) {
        let fits = |change: &Change, room: &Allocation| {
            (room.len().div_ceil(MAX_SLACK)..=room.len()).contains(&change.vertices)
        };
        let mut expected: u64 = (self.follower.grown())
            .filter(|change| change.write == Write::Fresh && !fits(change, self.follower.target_of(change)))
            .map(|change| u64::from(change.vertices))
            .sum();
        self.follower.retarget(|change, room| {
            if !fits(change, room) {
                let len = with_headroom(change.vertices, room.len(), self.vertices.capacity);
                self.vertices.free(room);
                *room = self.vertices.allocate(&self.recorder.driver, len, expected);
                expected -= u64::from(change.vertices);
            }
        });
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
        self.indices.of(change.mesh, change.copies).map(|indices| DrawRange {
            bend: change.bend,
            origin: change.origin.to_array(),
            vertex_buffer: self.vertices.buffer(room.page),
            vertices: room.range.start..room.range.start + change.vertices,
            indices,
        })
    }

    pub fn buffer_bytes(&self) -> u64 {
        self.vertices.bytes() + self.indices.pages.bytes()
    }
}
