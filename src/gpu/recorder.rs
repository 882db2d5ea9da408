//! Turning bends into commands: plan everything, then record it all or nothing.

use std::ops::Range;

use super::driver::{Binding, BufferKind, Dispatch, Driver, Limits, Upload};
use super::job::{BLENDED, DISTANCE_U, DISTANCE_V, FRESH, INDICES, SETTLED, SHEARED};
use super::plan::{Cursor, Plan};
use super::sources::Sources;
use crate::bend::{
    BendId, BendSet, BendView, Change, MeshId, Placements, Samples, Stats, VertexLayout, Write,
};
use crate::error::Result;

/// The same vertices of some copies of a bend.
pub(crate) struct Part<'a> {
    pub view: BendView<'a>,
    pub mesh: MeshId,
    /// Starts at the first of the copies.
    pub placements: Placements<'a>,
    pub copies: u32,
    pub vertices: Range<u32>,
    pub write: Write,
}

impl<'a> Part<'a> {
    /// All of a changed bend.
    #[inline]
    pub fn whole(set: &'a BendSet, change: &Change) -> Result<Self> {
        let view = set.view(change.bend)?;
        let (mesh, vertices) = (change.revisions.mesh_id, 0..view.mesh.vertex_count() as u32);
        Ok(Self {
            view,
            mesh,
            placements: view.placements(),
            copies: change.copies,
            vertices,
            write: change.write,
        })
    }
}

pub(crate) struct Recorder<D: Driver> {
    pub driver: D,
    pub stride: u32,
    pub limits: Limits,
    sources: Sources<D::Buffer>,
    plan: Plan<D::Buffer>,
    /// One for each page of samples, and one for each dispatch.
    sample_buffers: Vec<D::Buffer>,
    job_buffers: Vec<D::Buffer>,
}

impl<D: Driver> Recorder<D> {
    pub fn new(driver: D, limits: Limits, layout: &VertexLayout) -> Self {
        Self {
            driver,
            stride: layout.stride(),
            limits,
            sources: Sources::new(layout.clone(), &limits),
            plan: Plan::new(limits, layout.stride()),
            sample_buffers: Vec::new(),
            job_buffers: Vec::new(),
        }
    }

    /// Makes every mesh be uploaded again when it is next needed.
    pub fn invalidate(&mut self) {
        self.sources.invalidate();
    }

    /// Records what `plan` adds, unless it fails.
    pub fn record(
        &mut self,
        set: &BendSet,
        encoder: &mut D::Encoder,
        plan: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<Stats> {
        self.sources.sweep(set);
        let stats = plan(self).and_then(|()| self.record_plan(encoder));
        self.plan.clear();
        if stats.is_err() {
            self.invalidate();
        }
        stats
    }

    /// Finds out beforehand whether planning a bend would fail. That takes sampling it, but only
    /// for a mesh with more groups than a binding holds samples.
    #[inline]
    pub fn check_samples_fit(&self, set: &BendSet, bend: BendId) -> Result<()> {
        let index = set.mesh(set.mesh_of(bend)?)?.index();
        if index.groups.len() + index.cells.as_ref().map_or(0, |cells| cells.knots.len())
            <= self.plan.page_capacity()
        {
            return Ok(());
        }
        let (view, mut samples) = (set.view(bend)?, Samples::default());
        view.placements().try_for_each(|placement| {
            samples.truncate(0);
            view.sample(&placement, &mut samples);
            self.plan.check_page_holds(samples.len())
        })
    }

    /// Plans writing a part at a byte of a buffer that has room for it.
    pub fn add_vertices(&mut self, set: &BendSet, part: Part, buffer: &D::Buffer, offset: u64) -> Result<()> {
        let Part { view, mesh, mut placements, copies: mut left, vertices, write } = part;
        let (plan, index) = (&mut self.plan, view.mesh.index());
        let slabs = self.sources.vertices(&self.driver, set, mesh)?;
        plan.aim_at(buffer, D::buffer_size);
        let (blended, copies_per_job) = match index.cells {
            // Its copies differ in their number of samples, so a job cannot step from one to the next.
            Some(_) => (BLENDED, 1),
            None => (
                0,
                plan.copies_per_job(slabs, &vertices)
                    .min((plan.page_capacity() / index.groups.len()).max(1) as u32),
            ),
        };
        let sheared = if view.is_sheared() { SHEARED } else { 0 };
        let shape =
            blended | sheared | view.bend.uv.map_or(0, |uv| [DISTANCE_U, DISTANCE_V][uv.axis as usize]);
        let flags = match write {
            Write::Fresh => shape | FRESH,
            Write::Moved => shape,
            Write::Settled => SETTLED,
        };
        let mut cursor = Cursor { offset, element_bytes: self.stride, flags };
        while left > 0 {
            let (copies, first_sample) = (copies_per_job.min(left), plan.samples.len());
            if write != Write::Settled {
                placements
                    .by_ref()
                    .take(copies as usize)
                    .for_each(|placement| view.sample(&placement, &mut plan.samples));
            }
            let base = plan.page_samples(first_sample)?;
            plan.add_jobs(&mut cursor, slabs, &vertices, copies, [base, index.groups.len() as u32]);
            left -= copies;
        }
        Ok(())
    }

    /// Plans writing the indices of `copies` copies of a mesh, primitive after primitive.
    pub fn add_indices(
        &mut self,
        set: &BendSet,
        mesh: MeshId,
        copies: u32,
        buffer: &D::Buffer,
        offset: u64,
    ) -> Result<()> {
        let vertices = set.mesh(mesh)?.vertex_count() as u32;
        self.plan.aim_at(buffer, D::buffer_size);
        let mut cursor = Cursor { offset, element_bytes: 4, flags: INDICES };
        for slabs in self.sources.indices(&self.driver, set, mesh)? {
            let Some(indices) = slabs.last().map(|slab| 0..slab.elements.end) else { continue };
            let per_job = self.plan.copies_per_job(slabs, &indices);
            for first in (0..copies).step_by(per_job as usize) {
                self.plan.add_jobs(
                    &mut cursor,
                    slabs,
                    &indices,
                    per_job.min(copies - first),
                    [first * vertices, vertices],
                );
            }
        }
        Ok(())
    }

    fn record_plan(&mut self, encoder: &mut D::Encoder) -> Result<Stats> {
        self.plan.finish();
        let Self { driver, limits, sources, plan, sample_buffers, job_buffers, .. } = self;
        let sample_pages = plan.sample_pages().map(bytemuck::cast_slice::<_, u8>);
        let job_runs =
            plan.dispatches.iter().map(|(_, jobs)| bytemuck::cast_slice::<_, u8>(&plan.jobs[jobs.clone()]));
        make_room(driver, limits, BufferKind::Samples, sample_buffers, sample_pages.clone());
        make_room(driver, limits, BufferKind::Jobs, job_buffers, job_runs.clone());

        let contents = sample_buffers.iter().zip(sample_pages).chain(job_buffers.iter().zip(job_runs));
        let uploads = contents.filter(|(_, bytes)| !bytes.is_empty()).map(|(buffer, bytes)| Upload {
            buffer,
            offset: 0,
            bytes,
        });
        let whole = |buffer| Binding { buffer, bytes: 0..D::buffer_size(buffer) };
        let dispatches =
            plan.dispatches.iter().zip(job_buffers.iter()).map(|((bindings, jobs), job_buffer)| Dispatch {
                bindings: [
                    whole(job_buffer),
                    whole(&sample_buffers[bindings.sample_page as usize]),
                    whole(sources.pages.buffer(bindings.source_page as usize)),
                    Binding {
                        buffer: &plan.targets[bindings.target as usize].buffer,
                        bytes: plan.window(*bindings),
                    },
                ],
                workgroups: jobs.len() as u32,
            });
        let buffer_copies = driver.record(encoder, sources.uploads().chain(uploads), dispatches)?;
        Ok(Stats {
            samples: plan.samples.len() as u64,
            sample_bytes: (size_of_val(&plan.samples[..]) + size_of_val(&plan.jobs[..])) as u64,
            mesh_bytes: sources.finish_uploads(),
            buffer_copies,
            dispatches: plan.dispatches.len() as u64,
            ..Stats::default()
        })
    }
}

/// Makes sure that each of `contents` has a buffer that holds it.
fn make_room<'a, D: Driver>(
    driver: &D,
    limits: &Limits,
    kind: BufferKind,
    buffers: &mut Vec<D::Buffer>,
    contents: impl Iterator<Item = &'a [u8]>,
) {
    for (slot, bytes) in contents.map(|bytes| bytes.len() as u64).enumerate() {
        let create =
            || driver.create_buffer(kind, bytes.next_power_of_two().clamp(4096, limits.binding_bytes));
        match buffers.get_mut(slot) {
            None => buffers.push(create()),
            Some(buffer) if D::buffer_size(buffer) < bytes => *buffer = create(),
            Some(_) => {}
        }
    }
}
