//! One update's jobs, split to fit the device's limits.

use std::ops::Range;

use super::driver::Limits;
use super::job::{BLENDED, JOB_ELEMENTS, Job, SETTLED};
use super::samples::Page;
use super::shaders::Kernel;
use super::sources::Slab;
use crate::layout::VertexLayout;

/// What a job needs bound. Jobs that agree on this share a dispatch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Bindings {
    pub kernel: Kernel,
    /// An index into [`Plan::targets`].
    pub target: u32,
    /// Which binding-sized part of the target; see [`Plan::window`].
    pub window: u32,
    pub sample_page: u32,
    /// `None` for jobs that read no mesh.
    pub source_page: Option<u32>,
}

/// A buffer that jobs write.
pub(super) struct TargetBuffer<B> {
    pub buffer: B,
    pub size: u64,
}

/// Where the next job reads and writes, and what it is to do.
pub(super) struct Cursor<'a> {
    /// The elements of each copy, and the slabs that hold them.
    pub slabs: &'a [Slab],
    pub elements: Range<u32>,
    /// A byte of the last target.
    pub offset: u64,
    pub is_indices: bool,
    /// The flags and transforms of each job.
    pub template: Job,
    pub sample_page: u32,
}

impl Cursor<'_> {
    /// The job for some elements of one copy, but for its samples and its output.
    #[inline(always)]
    fn job_of(&self, slab: &Slab, elements: Range<u32>) -> Job {
        let skipped = elements.start - slab.elements.start;
        Job {
            source: slab.source + skipped,
            weights: slab.weights + skipped,
            elements: elements.end - elements.start,
            count: elements.end - elements.start,
            ..self.template
        }
    }
}

type Runs = Vec<(Bindings, Range<usize>)>;

pub(super) struct Plan<B> {
    limits: Limits,
    /// In one vertex.
    words: u32,
    usual_kernel: Kernel,
    /// Elements in a job at most.
    job_elements: u32,
    /// Bytes from one window to the next. They overlap by a job, so that every job lies in one.
    window_step: u64,
    pub targets: Vec<TargetBuffer<B>>,
    pub jobs: Vec<Job>,
    /// Runs of jobs that need the same things bound. After [`Self::finish`], each is a dispatch.
    pub dispatches: Runs,
    /// Empty, and kept for its memory.
    ungrouped: (Vec<Job>, Runs),
}

impl<B: Clone + Eq> Plan<B> {
    pub fn new(limits: Limits, layout: &VertexLayout) -> Self {
        let stride = u64::from(layout.stride());
        let job_elements = (limits.binding_bytes / 2 / stride).min(JOB_ELEMENTS.into());
        let step = limits.binding_bytes - job_elements * stride;
        // A window starts at a whole vertex, unless bindings are too small for that.
        let mut aligned = (limits.binding_alignment..=step).step_by(limits.binding_alignment as usize);
        let unit = aligned.find(|bytes| bytes % stride == 0).unwrap_or(limits.binding_alignment);
        Self {
            limits,
            words: layout.stride() / 4,
            usual_kernel: Kernel::usual_for(layout),
            job_elements: job_elements as u32,
            window_step: step - step % unit,
            targets: Vec::new(),
            jobs: Vec::new(),
            dispatches: Vec::new(),
            ungrouped: Default::default(),
        }
    }

    pub fn clear(&mut self) {
        self.targets.clear();
        self.jobs.clear();
        self.dispatches.clear();
    }

    /// Makes later jobs write to `buffer`.
    #[inline]
    pub fn aim_at(&mut self, buffer: &B, size: impl FnOnce(&B) -> u64) {
        if self.targets.last().is_none_or(|target| target.buffer != *buffer) {
            self.targets.push(TargetBuffer { buffer: buffer.clone(), size: size(buffer) });
        }
    }

    /// Adds the jobs for some copies, and moves the cursor past them. See `Job` for `base` and `base_step`.
    #[inline(always)]
    pub fn add_jobs(&mut self, cursor: &mut Cursor, copies: u32, [base, base_step]: [u32; 2]) {
        match cursor.slabs {
            // Most of a frame's bends are small.
            [slab] if copies == 1 && cursor.elements.len() <= self.job_elements as usize => {
                let job = Job { base, base_step, ..cursor.job_of(slab, cursor.elements.clone()) };
                self.add_job(cursor, job, Some(slab.room.page as u32));
            }
            _ => self.add_several_jobs(cursor, copies, [base, base_step]),
        }
    }

    fn add_several_jobs(&mut self, cursor: &mut Cursor, mut copies: u32, [mut base, base_step]: [u32; 2]) {
        let is_copy_by_copy = copies == 1 || cursor.slabs.len() > 1;
        let per_job =
            if is_copy_by_copy { 1 } else { (self.job_elements / cursor.elements.len() as u32).max(1) };
        while copies > 0 {
            let some = per_job.min(copies);
            for slab in cursor.slabs {
                let mut first = cursor.elements.start.max(slab.elements.start);
                let end = cursor.elements.end.min(slab.elements.end);
                while first < end {
                    let elements = self.job_elements.min(end - first);
                    let one_copy = cursor.job_of(slab, first..first + elements);
                    let job = Job { count: elements * some, base, base_step, ..one_copy };
                    self.add_job(cursor, job, Some(slab.room.page as u32));
                    first += elements;
                }
            }
            (copies, base) = (copies - some, base.wrapping_add(some * base_step));
        }
    }

    /// Adds the jobs that bring the previous positions of some vertices to rest, from a byte of the last target on.
    pub fn add_settling(&mut self, offset: u64, mut vertices: u32) {
        let template = Job { elements: 1, flags: SETTLED, ..Job::default() };
        let mut cursor =
            Cursor { slabs: &[], elements: 0..0, offset, is_indices: false, template, sample_page: 0 };
        while vertices > 0 {
            let count = vertices.min(self.job_elements);
            self.add_job(&mut cursor, Job { count, ..template }, None);
            vertices -= count;
        }
    }

    /// Adds a job that writes at the cursor.
    #[inline(always)]
    fn add_job(&mut self, cursor: &mut Cursor, mut job: Job, source_page: Option<u32>) {
        let target = self.targets.len() - 1;
        let has_one_window = self.targets[target].size <= self.limits.binding_bytes;
        let window = if has_one_window { 0 } else { cursor.offset / self.window_step };
        job.output = ((cursor.offset - window * self.window_step) / 4) as u32;
        let (kernel, words) = match cursor.is_indices {
            true => (Kernel::Indices, 1),
            false if job.output.is_multiple_of(self.words) => (self.usual_kernel, self.words),
            false => (Kernel::Words, self.words),
        };
        cursor.offset += u64::from(4 * words * job.count);
        let bindings = Bindings {
            kernel,
            target: target as u32,
            window: window as u32,
            sample_page: cursor.sample_page,
            source_page,
        };
        let next = self.jobs.len();
        match self.dispatches.last_mut().filter(|(last, _)| *last == bindings) {
            Some(_) if self.jobs[next - 1].absorb(&job, words, self.job_elements) => {
                return;
            }
            Some((_, run)) => run.end += 1,
            None => self.dispatches.push((bindings, next..next + 1)),
        }
        self.jobs.push(job);
    }

    /// Points blended jobs at their samples, once the pages of those are complete.
    pub fn find_blended_samples(&mut self, pages: &[Page]) {
        for (bindings, run) in &self.dispatches {
            let page = &pages[bindings.sample_page as usize];
            for job in self.jobs[run.clone()].iter_mut().filter(|job| job.flags & BLENDED != 0) {
                job.base += page.task_samples as u32;
            }
        }
    }

    /// Groups the jobs into dispatches.
    pub fn finish(&mut self) {
        let most =
            (self.limits.workgroups as usize).min(self.limits.binding_bytes as usize / size_of::<Job>());
        // Most frames are one dispatch already.
        if self.dispatches.len() > 1 || self.jobs.len() > most {
            self.regroup(most);
        }
    }

    /// Joins the runs that have the same bindings, and splits those of more than `most` jobs.
    fn regroup(&mut self, most: usize) {
        std::mem::swap(&mut self.jobs, &mut self.ungrouped.0);
        std::mem::swap(&mut self.dispatches, &mut self.ungrouped.1);
        let (jobs, runs) = &mut self.ungrouped;
        runs.sort_unstable_by_key(|(bindings, run)| (*bindings, run.start));
        for alike in runs.chunk_by(|a, b| a.0 == b.0) {
            let start = self.jobs.len();
            alike.iter().for_each(|(_, run)| self.jobs.extend_from_slice(&jobs[run.clone()]));
            let (bindings, end) = (alike[0].0, self.jobs.len());
            self.dispatches
                .extend((start..end).step_by(most).map(|first| (bindings, first..end.min(first + most))));
        }
        jobs.clear();
        runs.clear();
    }

    /// The bytes of its target that a dispatch binds.
    pub fn window(&self, bindings: Bindings) -> Range<u64> {
        let (start, size) =
            (u64::from(bindings.window) * self.window_step, self.targets[bindings.target as usize].size);
        start..(start + self.limits.binding_bytes).min(size - size % 4)
    }
}
