//! Turning bends into commands: plan everything, then record it all or nothing.
//!
//! It knows nothing of sets. Its caller gives each bend and each mesh a number.

use bytemuck::cast_slice;

use super::driver::{Binding, BufferCopy, BufferKind, Dispatch, Driver, Limits};
use super::job::{BLENDED, Job};
use super::plan::{Cursor, Plan};
use super::samples::{Page, SamplePages};
use super::sources::Sources;
use super::uploads::Uploads;
use super::work::VertexWork;
use crate::bend::{BendInputs, Bookmark};
use crate::error::{Error, Result};
use crate::layout::{Attribute, VertexLayout};
use crate::mesh::Mesh;
use crate::pipeline::{self, Shared, Task, Threads, Write};
use crate::set::{BendSet, Change, Follower, Stats};

/// A buffer of samples or jobs is never smaller, so that it does not have to grow at every step.
const MIN_BUFFER_BYTES: u64 = 4096;

pub(crate) struct Recorder<D: Driver> {
    pub driver: D,
    pub stride: u32,
    layout: VertexLayout,
    /// Whether that has [`Attribute::Distance`].
    has_distance: bool,
    pub limits: Limits,
    pub threads: Threads,
    sources: Sources<D::Buffer>,
    samples: SamplePages,
    plan: Plan<D::Buffer>,
    uploads: Uploads<D>,
    /// Vertices that go to a new place before any job runs.
    moves: Vec<BufferCopy<D::Buffer>>,
    /// What the device gave while the plan was being made, to be reported in place of recording it.
    failure: Option<Error>,
    /// One for each page of samples, and one for each dispatch.
    sample_buffers: Vec<D::Buffer>,
    job_buffers: Vec<D::Buffer>,
}

impl<D: Driver> Recorder<D> {
    pub fn new(driver: D, limits: Limits, layout: &VertexLayout) -> Self {
        Self {
            driver,
            stride: layout.stride(),
            layout: layout.clone(),
            has_distance: layout.field(Attribute::Distance).is_some(),
            limits,
            threads: Threads::default(),
            sources: Sources::new(layout.clone(), &limits),
            samples: SamplePages::new(limits.binding_bytes),
            plan: Plan::new(limits, layout),
            uploads: Uploads::new(limits.buffer_bytes),
            moves: Vec::new(),
            failure: None,
            sample_buffers: Vec::new(),
            job_buffers: Vec::new(),
        }
    }

    /// Makes every mesh be uploaded again when it is next needed.
    pub fn invalidate(&mut self) {
        self.sources.invalidate();
    }

    /// Lets go of every buffer and list. Each is made again when it is next needed, at the size needed then.
    pub fn shrink_to_fit(&mut self) {
        let Self { limits, .. } = *self;
        self.driver.release_memory();
        self.sources = Sources::new(self.layout.clone(), &limits);
        self.samples = SamplePages::new(limits.binding_bytes);
        self.plan = Plan::new(limits, &self.layout);
        self.uploads = Uploads::new(limits.buffer_bytes);
        (self.sample_buffers, self.job_buffers) = Default::default();
    }

    /// Frees the mesh with this number, which may then be given to another.
    pub fn evict(&mut self, mesh: u32) {
        self.sources.evict(mesh);
    }

    /// Checks that a bend with this many copies can be planned.
    #[inline]
    pub fn check(&self, bend: BendInputs, copies: u32) -> Result<()> {
        bend.check_layout(&self.layout)?;
        self.samples.check_fit(bend, copies)
    }

    /// Plans a copy that comes before all the jobs. It joins the last one, if it goes on from there.
    pub fn add_move(&mut self, next: BufferCopy<D::Buffer>) {
        match self.moves.last_mut() {
            Some(last) if last.is_followed_by(&next) => last.bytes.end = next.bytes.end,
            _ => self.moves.push(next),
        }
    }

    /// Plans one of a follower's changes, which has copies, at a byte of a buffer that has room for it. The
    /// bend and its mesh are numbered by their slots.
    #[inline]
    pub fn add_change<T>(
        &mut self,
        set: &BendSet,
        follower: &Follower<T>,
        change: &Change,
        buffer: &D::Buffer,
        offset: u64,
    ) {
        let Change { bend, mesh: (mesh, _), copies, write, .. } = *change;
        if write == Write::Settled {
            // This takes nothing from the bend, which may have changed while it was paused.
            self.plan.aim_at(buffer, D::buffer_size);
            return self.plan.add_settling(offset, change.vertices);
        }
        let (inputs, origin_shift) = (set.inputs(bend.0.slot), follower.origin_shift(change));
        let (from, vertices) = (Bookmark::default(), 0..inputs.mesh.vertex_count() as u32);
        let work =
            VertexWork { inputs, bend: bend.0.slot, mesh, from, copies, vertices, write, origin_shift };
        self.add_vertices(work, buffer, offset);
    }

    /// Plans writing vertices of a [checked](Self::check) bend at a byte of a buffer that has room for them.
    #[inline(always)]
    pub fn add_vertices(&mut self, work: VertexWork, buffer: &D::Buffer, offset: u64) {
        let (template, plan, samples) = (work.template(), &mut self.plan, &mut self.samples);
        let VertexWork { inputs, bend, mesh, mut from, mut copies, vertices: elements, .. } = work;
        plan.aim_at(buffer, D::buffer_size);
        let (slabs, sample_page) =
            (self.sources.vertices(&self.driver, mesh, inputs.mesh), samples.current());
        let mut cursor = Cursor { slabs, elements, offset, is_indices: false, template, sample_page };
        if template.flags & BLENDED != 0 {
            // Each batch is one copy.
            pipeline::run(
                [&Task { from, ..Task::whole(copies) }],
                |()| for_shader(inputs, self.has_distance),
                |batch| {
                    let base = match self.uploads.stage(&self.driver, cast_slice(batch.samples)) {
                        Ok(staged) => samples.add_blended(staged, batch.samples.len()),
                        Err(error) => return self.failure = Some(error),
                    };
                    cursor.sample_page = samples.current();
                    plan.add_jobs(&mut cursor, 1, [base, batch.samples.len() as u32]);
                },
            );
        } else {
            while copies > 0 {
                let task = samples.add(bend, from, copies, inputs.mesh.index().groups.len());
                cursor.sample_page = samples.current();
                plan.add_jobs(&mut cursor, task.copies, [task.offset as u32, task.copy_size as u32]);
                copies -= task.copies;
                if copies > 0 {
                    from = inputs.measured().bookmark_after(from, task.copies.into());
                }
            }
        }
    }

    /// Plans writing the indices of some copies of a mesh, primitive after primitive.
    pub fn add_indices(
        &mut self,
        (number, mesh): (u32, &Mesh),
        copies: u32,
        buffer: &D::Buffer,
        mut offset: u64,
    ) {
        self.plan.aim_at(buffer, D::buffer_size);
        for slabs in self.sources.indices(&self.driver, number, mesh) {
            let Some(elements) = slabs.last().map(|slab| 0..slab.elements.end) else { continue };
            let mut cursor = Cursor {
                slabs,
                elements,
                offset,
                is_indices: true,
                template: Job::default(),
                sample_page: 0,
            };
            self.plan.add_jobs(&mut cursor, copies, [0, mesh.vertex_count() as u32]);
            offset = cursor.offset;
        }
    }

    /// Builds the samples of all that has been planned, and records it. `inputs` finds a bend by its
    /// number. It fails only if the device has, and then records nothing.
    pub fn record<'a>(
        &mut self,
        encoder: &mut D::Encoder,
        inputs: impl Fn(u32) -> BendInputs<'a> + Shared,
    ) -> Result<Stats> {
        self.plan.find_blended_samples(&self.samples.pages);
        self.plan.finish();
        let has_distance = self.has_distance;
        let inputs = |bend: u32| for_shader(inputs(bend), has_distance);
        let stats = self.stage_uploads(&inputs).map(|()| self.record_staged(encoder));
        self.moves = Vec::new();
        self.plan.clear();
        self.samples.clear();
        self.uploads.clear();
        stats.inspect_err(|_| self.invalidate())
    }

    fn stage_uploads<'a>(&mut self, inputs: &(impl Fn(u32) -> BendInputs<'a> + Shared)) -> Result<()> {
        self.failure.take().map_or(Ok(()), Err)?;
        let Self { driver, limits, sources, samples, plan, uploads, sample_buffers, job_buffers, .. } = self;
        let job_runs =
            || plan.dispatches.iter().map(|(_, jobs)| cast_slice::<Job, u8>(&plan.jobs[jobs.clone()]));
        let job_sizes = || job_runs().map(|bytes| bytes.len() as u64);
        make_room(driver, limits, BufferKind::Samples, sample_buffers, samples.pages.iter().map(Page::bytes));
        make_room(driver, limits, BufferKind::Jobs, job_buffers, job_sizes());
        uploads.expect(
            sources
                .uploads()
                .map(|(.., bytes)| bytes.len() as u64)
                .chain(samples.pages.iter().map(Page::task_bytes))
                .chain(job_sizes()),
        );

        for page in samples.pages.iter().zip(&*sample_buffers) {
            samples.upload(page, (driver, uploads), self.threads, inputs)?;
        }
        let jobs = job_buffers.iter().zip(job_runs()).map(|(buffer, bytes)| (buffer, 0, bytes));
        for (buffer, offset, bytes) in sources.uploads().chain(jobs) {
            let staged = uploads.stage(driver, bytes)?;
            uploads.send(staged, buffer, offset);
        }
        Ok(())
    }

    fn record_staged(&mut self, encoder: &mut D::Encoder) -> Stats {
        let Self { driver, sources, samples, plan, uploads, moves, sample_buffers, job_buffers, .. } = self;
        let whole = |buffer| Binding { buffer, bytes: 0..D::buffer_size(buffer) };
        let dispatches =
            plan.dispatches.iter().zip(job_buffers.iter()).map(|((bindings, jobs), job_buffer)| Dispatch {
                kernel: bindings.kernel,
                bindings: [
                    whole(job_buffer),
                    whole(&sample_buffers[bindings.sample_page as usize]),
                    // Something must be bound, even for jobs that read no mesh.
                    whole(
                        bindings.source_page.map_or(job_buffer, |page| sources.pages.buffer(page as usize)),
                    ),
                    Binding {
                        buffer: &plan.targets[bindings.target as usize].buffer,
                        bytes: plan.window(*bindings),
                    },
                ],
                workgroups: jobs.len() as u32,
            });
        driver.record(encoder, &uploads.staging, moves.iter().chain(&uploads.copies), dispatches);
        Stats {
            samples: samples.pages.iter().map(|page| page.len() as u64).sum(),
            sample_bytes: samples.pages.iter().map(Page::bytes).sum::<u64>()
                + size_of_val(&plan.jobs[..]) as u64,
            mesh_bytes: sources.finish_uploads(),
            buffer_copies: (moves.len() + uploads.copies.len()) as u64,
            dispatches: plan.dispatches.len() as u64,
            ..Stats::default()
        }
    }
}

/// Asks for a bend's distances if the shader will read them.
#[inline]
fn for_shader(inputs: BendInputs, layout_has_distance: bool) -> BendInputs {
    BendInputs { wants_distances: layout_has_distance || inputs.bend.uv.is_some(), ..inputs }
}

/// Makes sure that there is a buffer of each of these sizes.
fn make_room<D: Driver>(
    driver: &D,
    limits: &Limits,
    kind: BufferKind,
    buffers: &mut Vec<D::Buffer>,
    sizes: impl Iterator<Item = u64>,
) {
    for (slot, bytes) in sizes.enumerate() {
        let create = || {
            driver
                .create_buffer(kind, bytes.next_power_of_two().clamp(MIN_BUFFER_BYTES, limits.binding_bytes))
        };
        match buffers.get_mut(slot) {
            None => buffers.push(create()),
            Some(buffer) if D::buffer_size(buffer) < bytes => *buffer = create(),
            Some(_) => {}
        }
    }
}
