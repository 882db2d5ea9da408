//! Vertex and index buffers for every bend of a set, managed for the caller.

use std::ops::Range;

use super::driver::{BufferKind, Driver};
use super::indices::{Indices, PrimitiveIndices};
use super::pages::{Allocation, Pages, with_headroom};
use super::recorder::Recorder;
use crate::bend::{BendInputs, FEWER_VERTICES};
use crate::error::{Result, check_size};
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
    pub follower: Follower<Allocation>,
    pub(super) vertices: Pages<D::Buffer>,
    pub(super) indices: Indices<D::Buffer>,
    /// It keeps to one vertex buffer and one index buffer.
    is_single: bool,
    /// The next update is to move everything into buffers that are no larger than it needs.
    must_shrink: bool,
}

impl<D: Driver> Pool<D> {
    pub fn new(recorder: Recorder<D>, has_motion: bool, is_single: bool) -> Self {
        Self {
            follower: Follower::new(has_motion),
            vertices: Pages::new(BufferKind::Vertices, recorder.stride, recorder.limits.buffer_bytes),
            indices: Indices::new(recorder.limits.buffer_bytes),
            recorder,
            is_single,
            must_shrink: false,
        }
    }

    pub fn invalidate(&mut self) {
        self.follower.invalidate();
        self.recorder.invalidate();
        self.indices.invalidate();
    }

    pub fn shrink_to_fit(&mut self) {
        self.recorder.shrink_to_fit();
        self.follower.shrink_to_fit();
        self.must_shrink = true;
    }

    pub fn update(&mut self, set: &BendSet, encoder: &mut D::Encoder) -> Result<Stats> {
        self.follower.follow(set)?;
        if self.follower.is_idle(set) && !self.must_shrink {
            return Ok(Stats::default());
        }
        for mesh in set.changes().meshes_since(self.follower.seen()) {
            self.recorder.evict(mesh);
            self.indices.evict(mesh);
        }
        self.follower.catch_up(set, Some(Allocation::default), |mut room| self.vertices.free(&mut room));
        let (recorder, capacities) = (&self.recorder, self.capacities());
        self.follower.find_changes(set, recorder.threads, |change, _| {
            check_bend(recorder, capacities, set.inputs(change.bend.0.slot), (change.copies, change.vertices))
        })?;
        if self.is_single {
            self.check_totals(set)?;
        }
        self.find_room(set);
        self.plan(set);
        // Room has changed hands, so after a failure nothing written can be trusted.
        let recorded =
            self.recorder.record(encoder, |slot| set.inputs(slot)).inspect_err(|_| self.invalidate())?;
        Ok(self.follower.commit(recorded))
    }

    pub fn check(&self, set: &BendSet, bend: BendId) -> Result<()> {
        if set.is_paused(bend)? {
            return Ok(());
        }
        let inputs = set.inputs_of(bend)?;
        check_bend(&self.recorder, self.capacities(), inputs, inputs.drawable_size()?)
    }

    /// The most vertices, and the most indices, in one buffer.
    pub(super) fn capacities(&self) -> [u64; 2] {
        [self.vertices.capacity.into(), self.indices.pages.capacity.into()]
    }

    /// Gives every change room for its vertices and its indices.
    fn find_room(&mut self, set: &BendSet) {
        self.find_vertex_room();
        for change in self.follower.fresh_changes().filter(|change| change.copies > 0) {
            self.indices.need(change.mesh, set.inputs(change.bend.0.slot).mesh, change.copies);
        }
        self.indices.find_room(self.vertices.capacity);
        if std::mem::take(&mut self.must_shrink) {
            self.repack_vertices(|needed| needed);
            self.repack_indices(|needed| needed);
        } else if self.is_single {
            // Growing by half again keeps the cost of moving in proportion to what is added.
            let with_spare = |needed| needed + needed / 2;
            if self.vertices.has_several() {
                self.repack_vertices(with_spare);
            }
            if self.indices.pages.has_several() {
                self.repack_indices(with_spare);
            }
        }
        self.vertices.release_empty_pages();
        self.indices.pages.release_empty_pages();
        self.vertices.create_buffers(&self.recorder.driver);
    }

    /// Finds new room for the bends that have outgrown theirs, or need much less.
    fn find_vertex_room(&mut self) {
        let fits = |change: &&Change| {
            let room = self.follower.target_of(change).len();
            (room.div_ceil(MAX_SLACK)..=room).contains(&change.vertices)
        };
        let misfits = self.follower.fresh_changes().filter(|change| !fits(change));
        let skipped = self.follower.skipped().map(|(bend, _)| (bend, 0));
        let wanted: Vec<_> = skipped.chain(misfits.map(|change| (change.bend, change.vertices))).collect();
        let mut expected: u64 = wanted.iter().map(|&(_, vertices)| u64::from(vertices)).sum();
        for (bend, vertices) in wanted {
            let room = self.follower.target_mut(bend);
            let len = with_headroom(vertices, room.len(), self.vertices.capacity);
            self.vertices.free(room);
            *room = self.vertices.allocate(len, expected);
            expected -= u64::from(vertices);
        }
    }

    fn plan(&mut self, set: &BendSet) {
        if self.vertices.has_several() {
            self.follower.sort_changes(|a, b| a.page.cmp(&b.page));
        }
        for change in self.follower.changes.iter().filter(|change| change.copies > 0) {
            let room = self.follower.target_of(change);
            let offset = u64::from(room.range.start) * u64::from(self.recorder.stride);
            self.recorder.add_change(set, &self.follower, change, self.vertices.buffer(room.page), offset);
        }
        self.indices.plan(&mut self.recorder);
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

/// Checks that a bend of this many copies and vertices can be planned, and fits buffers of some capacities.
fn check_bend<D: Driver>(
    recorder: &Recorder<D>,
    [most_vertices, most_indices]: [u64; 2],
    bend: BendInputs,
    (copies, vertices): (u32, u32),
) -> Result<()> {
    recorder.check(bend, copies)?;
    let indices = bend.mesh.data().drawn_index_count().saturating_mul(copies.into());
    check_size("the bend's vertices in one buffer", vertices.into(), most_vertices, FEWER_VERTICES)?;
    check_size("the bend's indices in one buffer", indices, most_indices, FEWER_VERTICES)
}
