//! The whole pipeline on the CPU: from tasks to vertices in a slice.

use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering};

use fearless_simd::{Level, dispatch};
use glam::{Vec3, Vec4};

use super::kernel::Kernel;
use super::lengths::UnitLength;
use super::output::{Offsets, Output};
use crate::bend::BendInputs;
use crate::layout::{Attribute, Field, VertexLayout};
use crate::mesh::{BUNDLE_VERTICES, Mesh};
use crate::pipeline::batches::{Batch, run};
use crate::pipeline::records::{Sample, Task};
use crate::pipeline::shares::{Destination, share_tasks};
use crate::pipeline::threads::{Shared, Threads, join};

/// With fewer vertices than this, handing half to another thread costs more than it saves.
const MIN_VERTICES_TO_SHARE: usize = 12_000;

/// How much of a bend's output to write.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Write {
    /// Everything, with no motion: what was there is not this bend's last frame.
    Fresh,
    /// What bending changes. The old positions become the previous ones.
    Moved,
    /// The same, but the old positions are relative to another origin.
    MovedOrigin,
    /// Only the previous positions, of a bend that has stopped moving.
    Settled,
}

impl Write {
    /// Whether it leaves previous positions that differ from the positions.
    #[inline]
    pub fn shows_motion(self) -> bool {
        matches!(self, Self::Moved | Self::MovedOrigin)
    }
}

/// The key of a task whose output is the same vertices of each copy, and whose units are bytes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct VertexRange<B> {
    pub bend: B,
    /// The first starts a bundle. Their size is the task's `copy_size`.
    pub first_vertex: u32,
    pub write: Write,
    /// For [`Write::MovedOrigin`]: the old origin less the new.
    pub origin_shift: Vec3,
}

impl<B> VertexRange<B> {
    pub fn fresh(bend: B, first_vertex: u32) -> Self {
        Self { bend, first_vertex, write: Write::Fresh, origin_shift: Vec3::ZERO }
    }
}

/// Part of the caller's slice.
struct Bytes<'a> {
    /// Where it starts in the whole.
    offset: usize,
    bytes: &'a mut [u8],
}

impl Bytes<'_> {
    #[inline]
    fn at(&mut self, offset: usize, len: usize) -> &mut [u8] {
        &mut self.bytes[offset - self.offset..][..len]
    }
}

impl Destination for Bytes<'_> {
    fn split_at(self, offset: usize) -> (Self, Self) {
        let (head, tail) = self.bytes.split_at_mut(offset - self.offset);
        (Self { bytes: head, ..self }, Self { offset, bytes: tail })
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Writer {
    layout: VertexLayout,
    offsets: Offsets,
    carried: Vec<Field>,
    /// The fields that are written after the kernel, where a bend calls for it.
    uv: Option<Field>,
    distance: Option<Field>,
    previous: Option<Field>,
    unit_length: UnitLength,
    pub threads: Threads,
}

/// One copy that is ready to be deformed.
struct SampledCopy<'a> {
    mesh: &'a Mesh,
    samples: &'a [Sample],
    is_sheared: bool,
    write: Write,
}

impl Writer {
    pub fn new(layout: VertexLayout, unit_length: UnitLength) -> Self {
        Self {
            offsets: Offsets::new(&layout),
            carried: layout.carried().collect(),
            uv: layout.field(Attribute::Uv(0)),
            distance: layout.field(Attribute::Distance),
            previous: layout.field(Attribute::PreviousPosition),
            layout,
            unit_length,
            threads: Threads::default(),
        }
    }

    pub fn layout(&self) -> &VertexLayout {
        &self.layout
    }

    pub fn stride(&self) -> usize {
        self.offsets.stride
    }

    /// Writes tasks that are in order of offset and do not overlap. Returns the number of samples built.
    pub fn write<'a, B: Copy + Shared>(
        &self,
        tasks: &[Task<VertexRange<B>>],
        inputs: impl Fn(B) -> BendInputs<'a> + Shared,
        bytes: &mut [u8],
    ) -> u64 {
        let (inputs, samples) = (|key: &VertexRange<B>| inputs(key.bend), AtomicUsize::new(0));
        let least = MIN_VERTICES_TO_SHARE * self.stride();
        share_tasks(self.threads, least, (tasks, Bytes { offset: 0, bytes }), inputs, |tasks, mut bytes| {
            let is_settled = |task: &&Task<VertexRange<B>>| task.key.write == Write::Settled;
            if self.offsets.previous.is_some() {
                tasks
                    .iter()
                    .filter(is_settled)
                    .for_each(|task| self.keep_positions(bytes.at(task.offset, task.size())));
            }
            let mut built = 0;
            run(tasks.iter().filter(|task| !is_settled(task)), inputs, |batch| {
                built += batch.samples.len();
                self.deform(&batch, &mut bytes);
            });
            samples.fetch_add(built, Ordering::Relaxed);
        });
        samples.into_inner() as u64
    }

    fn deform<B>(&self, batch: &Batch<VertexRange<B>>, bytes: &mut Bytes) {
        let Self { uv, distance, previous, .. } = *self;
        for copy in batch.copies {
            let (task, bend) = (batch.tasks[copy.bend], &batch.bends[copy.bend]);
            let (bytes, first_vertex) =
                (bytes.at(copy.offset, task.copy_size), task.key.first_vertex as usize);
            let sampled = SampledCopy {
                mesh: bend.mesh,
                samples: &batch.samples[copy.samples.clone()],
                is_sheared: bend.bend.is_sheared(bend.spline.options),
                write: task.key.write,
            };
            self.deform_bundles(&sampled, first_vertex / BUNDLE_VERTICES, bytes);
            if let Some(uv) = uv.filter(|_| bend.bend.uv.is_some()) {
                self.store_each(uv, first_vertex, bytes, |vertex| bend.first_uv(&copy.placement, vertex));
            }
            if let Some(distance) = distance {
                self.store_each(distance, first_vertex, bytes, |vertex| {
                    bend.vertex_distance(&copy.placement, vertex)
                });
            }
            if let Some(previous) = previous.filter(|_| task.key.write == Write::MovedOrigin) {
                for vertex in bytes.chunks_exact_mut(self.stride()) {
                    let shifted = Vec4::from(previous.load(vertex)) + task.key.origin_shift.extend(0.0);
                    previous.store(shifted.into(), vertex);
                }
            }
        }
    }

    /// Fills `bytes` with the bundles from `first` on. Those of a large mesh are shared between threads.
    fn deform_bundles(&self, copy: &SampledCopy, first: usize, bytes: &mut [u8]) {
        let bundle_bytes = BUNDLE_VERTICES * self.stride();
        if bytes.len() <= bundle_bytes {
            return self.deform_bundle(copy, first, bytes);
        }
        let is_shared = self.threads.are_allowed && bytes.len() >= MIN_VERTICES_TO_SHARE * self.stride();
        let half = bytes.len().div_ceil(2 * bundle_bytes);
        let (head, tail) = bytes.split_at_mut(half * bundle_bytes);
        let (mut head, mut tail) =
            (|| self.deform_bundles(copy, first, head), || self.deform_bundles(copy, first + half, tail));
        if is_shared {
            join(head, tail);
        } else {
            head();
            tail();
        }
    }

    fn deform_bundle(&self, copy: &SampledCopy, number: usize, bytes: &mut [u8]) {
        let SampledCopy { mesh, samples, is_sheared, write } = *copy;
        if write.shows_motion() {
            self.keep_positions(bytes);
        }
        let tangents = if self.offsets.tangent.is_some() { mesh.bundle_tangents(number) } else { &[] };
        let bundle = &mesh.bundles()[number];
        let mut output = Output { bytes, offsets: self.offsets, unit_length: self.unit_length };
        if is_sheared {
            dispatch!(Level::new(), simd => Kernel::<_, true> { simd, bundle, tangents, samples }.deform(&mut output));
        } else {
            dispatch!(Level::new(), simd => Kernel::<_, false> { simd, bundle, tangents, samples }.deform(&mut output));
        }
        if write == Write::Fresh {
            self.keep_positions(bytes);
            self.carry_attributes(mesh, number * BUNDLE_VERTICES, bytes);
        }
    }

    /// Makes the positions the previous positions.
    #[inline]
    fn keep_positions(&self, bytes: &mut [u8]) {
        let Offsets { stride, position, previous: Some(previous), .. } = self.offsets else { return };
        let position: Range<usize> = position..position + size_of::<[f32; 3]>();
        bytes.chunks_exact_mut(stride).for_each(|vertex| vertex.copy_within(position.clone(), previous));
    }

    /// Copies UVs, colours and custom attributes from the mesh.
    fn carry_attributes(&self, mesh: &Mesh, first_vertex: usize, bytes: &mut [u8]) {
        for &field in &self.carried {
            self.store_each(field, first_vertex, bytes, |vertex| field.attribute.carried_value(mesh, vertex));
        }
    }

    /// Writes one field of the vertices in `bytes`, given its value for each vertex of the mesh.
    #[inline]
    fn store_each(
        &self,
        field: Field,
        first_vertex: usize,
        bytes: &mut [u8],
        value: impl Fn(usize) -> [f32; 4],
    ) {
        for (vertex, bytes) in (first_vertex..).zip(bytes.chunks_exact_mut(self.stride())) {
            field.store(value(vertex), bytes);
        }
    }
}
