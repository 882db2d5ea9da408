//! One update's samples and jobs, split to fit the device's limits.

use std::ops::Range;

use super::driver::Limits;
use super::job::{JOB_ELEMENTS, Job};
use super::sources::Slab;
use crate::bend::{Sample, Samples};
use crate::error::{Result, check_size};

/// What a job needs bound. Jobs that agree on this share a dispatch.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Bindings {
    /// An index into [`Plan::targets`].
    pub target: u32,
    /// Which binding-sized part of the target; see [`Plan::window`].
    pub window: u32,
    pub sample_page: u32,
    pub source_page: u32,
}

/// A buffer that jobs write.
pub(super) struct TargetBuffer<B> {
    pub buffer: B,
    pub size: u64,
}

/// Where the next job writes, and what it is to do.
pub(super) struct Cursor {
    /// A byte of the last target.
    pub offset: u64,
    pub element_bytes: u32,
    pub flags: u32,
}

pub(super) struct Plan<B> {
    limits: Limits,
    /// Elements in a job at most.
    pub job_elements: u32,
    /// Bytes from one window to the next. They overlap by a job, so that every job lies in one.
    window_step: u64,
    pub samples: Samples,
    /// The first sample of each page, a page being what one binding holds.
    page_starts: Vec<usize>,
    pub targets: Vec<TargetBuffer<B>>,
    unsorted: Vec<(Bindings, Job)>,
    /// After [`Self::finish`]: the jobs, and the run of them that each dispatch does.
    pub jobs: Vec<Job>,
    pub dispatches: Vec<(Bindings, Range<usize>)>,
}

impl<B: Clone + Eq> Plan<B> {
    pub fn new(limits: Limits, stride: u32) -> Self {
        let job_elements = (limits.binding_bytes / 2 / u64::from(stride)).min(JOB_ELEMENTS.into());
        let step = limits.binding_bytes - job_elements * u64::from(stride);
        Self {
            limits,
            job_elements: job_elements as u32,
            window_step: step - step % limits.binding_alignment,
            samples: Samples::default(),
            page_starts: vec![0],
            targets: Vec::new(),
            unsorted: Vec::new(),
            jobs: Vec::new(),
            dispatches: Vec::new(),
        }
    }

    pub fn clear(&mut self) {
        self.samples.truncate(0);
        self.page_starts.truncate(1);
        self.targets.clear();
        self.unsorted.clear();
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

    pub fn page_capacity(&self) -> usize {
        self.limits.binding_bytes as usize / size_of::<Sample>()
    }

    /// A copy's samples must lie in one page.
    #[inline]
    pub fn check_page_holds(&self, samples: usize) -> Result<()> {
        check_size(
            "the samples of one copy",
            samples as u64,
            self.page_capacity() as u64,
            "split the mesh, or bend it on the CPU",
        )
    }

    /// Puts the samples from `first` on in one page, and returns where they start in it.
    #[inline]
    pub fn page_samples(&mut self, first: usize) -> Result<u32> {
        self.check_page_holds(self.samples.len() - first)?;
        let page_start = self.page_starts[self.page_starts.len() - 1];
        if self.samples.len() - page_start <= self.page_capacity() {
            return Ok((first - page_start) as u32);
        }
        self.page_starts.push(first);
        Ok(0)
    }

    pub fn sample_pages(&self) -> impl Iterator<Item = &[Sample]> + Clone {
        let ends = self.page_starts[1..].iter().copied().chain([self.samples.len()]);
        self.page_starts.iter().zip(ends).map(|(&start, end)| &self.samples[start..end])
    }

    /// How many copies of these elements one job can do.
    #[inline]
    pub fn copies_per_job(&self, slabs: &[Slab], elements: &Range<u32>) -> u32 {
        if slabs.len() == 1 { (self.job_elements / (elements.end - elements.start)).max(1) } else { 1 }
    }

    /// Adds the jobs for `elements` of `copies` copies, which is at most [`Self::copies_per_job`].
    #[inline]
    pub fn add_jobs(
        &mut self,
        cursor: &mut Cursor,
        slabs: &[Slab],
        elements: &Range<u32>,
        copies: u32,
        [base, base_step]: [u32; 2],
    ) {
        let target = self.targets.len() - 1;
        let has_one_window = self.targets[target].size <= self.limits.binding_bytes;
        let sample_page = self.page_starts.len() as u32 - 1;
        for slab in slabs {
            let (mut first, end) =
                (elements.start.max(slab.elements.start), elements.end.min(slab.elements.end));
            while first < end {
                let elements = self.job_elements.min(end - first);
                let window = if has_one_window { 0 } else { cursor.offset / self.window_step };
                let job = Job {
                    source: slab.words.range.start + (first - slab.elements.start),
                    plane_words: slab.elements.end - slab.elements.start,
                    elements,
                    count: elements * copies,
                    base,
                    base_step,
                    output: ((cursor.offset - window * self.window_step) / 4) as u32,
                    flags: cursor.flags,
                };
                let (target, window, source_page) = (target as u32, window as u32, slab.words.page as u32);
                self.unsorted.push((Bindings { target, window, sample_page, source_page }, job));
                cursor.offset += u64::from(job.count * cursor.element_bytes);
                first += elements;
            }
        }
    }

    /// Groups the jobs into dispatches.
    pub fn finish(&mut self) {
        self.unsorted.sort_unstable_by_key(|&(bindings, _)| bindings);
        let most =
            (self.limits.workgroups as usize).min(self.limits.binding_bytes as usize / size_of::<Job>());
        for jobs in self.unsorted.chunk_by(|a, b| a.0 == b.0).flat_map(|jobs| jobs.chunks(most)) {
            self.dispatches.push((jobs[0].0, self.jobs.len()..self.jobs.len() + jobs.len()));
            self.jobs.extend(jobs.iter().map(|&(_, job)| job));
        }
    }

    /// The bytes of its target that a dispatch binds.
    pub fn window(&self, bindings: Bindings) -> Range<u64> {
        let (start, size) =
            (u64::from(bindings.window) * self.window_step, self.targets[bindings.target as usize].size);
        start..(start + self.limits.binding_bytes).min(size - size % 4)
    }
}
