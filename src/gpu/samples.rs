//! One update's samples: which page each lies in, and building them straight into staging memory.

use std::ops::Range;
use std::sync::OnceLock;

use bytemuck::cast_slice;

use super::driver::Driver;
use super::uploads::{Staged, Uploads};
use crate::bend::{BendInputs, Bookmark};
use crate::error::{Result, check_size};
use crate::pipeline::{self, Sample, Shared, Task, Threads, share_tasks};

/// With fewer samples than this, handing half to another thread costs more than it saves.
const MIN_SAMPLES_TO_SHARE: usize = 4000;

/// The samples that one binding holds.
///
/// Most copies have a known number, so they get their room first and are sampled last, by any thread.
/// A blended copy's number is known only once it has been sampled. Those are staged at once, and follow
/// the others in the page.
#[derive(Clone, Default)]
pub(super) struct Page {
    /// Of [`SamplePages::tasks`], and the number of their samples.
    tasks: Range<usize>,
    pub task_samples: usize,
    /// Of [`SamplePages::blended`], and the number of samples in those.
    blended: Range<usize>,
    blended_samples: usize,
}

impl Page {
    #[inline]
    pub fn len(&self) -> usize {
        self.task_samples + self.blended_samples
    }

    pub fn bytes(&self) -> u64 {
        bytes_of(self.len())
    }

    /// The part of that which is yet to be staged.
    pub fn task_bytes(&self) -> u64 {
        bytes_of(self.task_samples)
    }
}

pub(super) struct SamplePages {
    /// Samples in a page at most.
    capacity: usize,
    /// There is always one, since every dispatch binds one.
    pub pages: Vec<Page>,
    /// Each has the caller's number for its bend. Their units are samples in their page.
    tasks: Vec<Task<u32>>,
    blended: Vec<Staged>,
}

impl SamplePages {
    pub fn new(binding_bytes: u64) -> Self {
        let capacity = binding_bytes as usize / size_of::<Sample>();
        Self { capacity, pages: vec![Page::default()], tasks: Vec::new(), blended: Vec::new() }
    }

    pub fn clear(&mut self) {
        self.pages.clear();
        self.pages.push(Page::default());
        self.tasks.clear();
        self.blended.clear();
    }

    /// The page that was last added to.
    #[inline]
    pub fn current(&self) -> u32 {
        self.pages.len() as u32 - 1
    }

    /// Checks that the samples of each of a bend's copies fit a page, as they must before it is added.
    /// That takes sampling it, but only for a scan with more groups than a page holds samples.
    #[inline]
    pub fn check_fit(&self, bend: BendInputs, copies: u32) -> Result<()> {
        let index = bend.mesh.index();
        let mut most = index.groups.len() + index.cells.as_ref().map_or(0, |cells| cells.knots.len());
        if most > self.capacity && (index.cells.is_some() || copies == 0) {
            most = 0;
            pipeline::run([&Task::whole(copies)], |()| bend, |batch| most = most.max(batch.samples.len()));
        }
        check_size(
            "the samples of one copy",
            most as u64,
            self.capacity as u64,
            "split the mesh, or bend it on the CPU",
        )
    }

    /// Makes room for as many of some copies as fit one page, which is at least one. Returns their task.
    #[inline]
    pub fn add(&mut self, bend: u32, from: Bookmark, copies: u32, per_copy: usize) -> Task<u32> {
        let capacity = self.capacity;
        let page = self.page_with_room(per_copy);
        let room = capacity - page.len();
        let copies = if u64::from(copies) * per_copy as u64 <= room as u64 {
            copies
        } else {
            (room / per_copy) as u32
        };
        let task = Task { key: bend, from, copies, offset: page.task_samples, copy_size: per_copy };
        page.task_samples += task.size();
        page.tasks.end += 1;
        self.tasks.push(task);
        task
    }

    /// Adds the samples of a blended copy. Returns where they start among their page's blended ones.
    pub fn add_blended(&mut self, staged: Staged, samples: usize) -> u32 {
        let page = self.page_with_room(samples);
        let (first, follows_another) = (page.blended_samples, !page.blended.is_empty());
        page.blended_samples += samples;
        match self.blended.last_mut() {
            Some(last)
                if follows_another
                    && (last.buffer, last.bytes.end) == (staged.buffer, staged.bytes.start) =>
            {
                last.bytes.end = staged.bytes.end;
            }
            _ => self.blended.push(staged),
        }
        let current = self.current() as usize;
        self.pages[current].blended.end = self.blended.len();
        first as u32
    }

    #[inline]
    fn page_with_room(&mut self, samples: usize) -> &mut Page {
        if self.pages[self.current() as usize].len() + samples > self.capacity {
            let (tasks, blended) = (self.tasks.len(), self.blended.len());
            self.pages.push(Page { tasks: tasks..tasks, blended: blended..blended, ..Page::default() });
        }
        let current = self.current();
        &mut self.pages[current as usize]
    }

    /// Builds a page's samples, and has them uploaded to its buffer. `inputs` finds a bend by its number.
    pub fn upload<'a, D: Driver>(
        &self,
        (page, buffer): (&Page, &D::Buffer),
        (driver, uploads): (&D, &mut Uploads<D>),
        threads: Threads,
        inputs: &(impl Fn(u32) -> BendInputs<'a> + Shared),
    ) -> Result<()> {
        let mut offset = page.task_bytes();
        if offset > 0 {
            let staged = uploads.reserve(driver, offset);
            let staging = (&uploads.staging[staged.buffer], staged.bytes.start);
            write_tasks::<D>(&self.tasks[page.tasks.clone()], staging, threads, inputs)?;
            uploads.send(staged, buffer, 0);
        }
        for staged in &self.blended[page.blended.clone()] {
            uploads.send(staged.clone(), buffer, offset);
            offset += staged.bytes.end - staged.bytes.start;
        }
        Ok(())
    }
}

/// Writes the samples of a page's tasks from a byte of a staging buffer on. Each thread maps its own share,
/// since wgpu 29 and 30 cannot send part of a mapping to another thread.
fn write_tasks<'a, D: Driver>(
    tasks: &[Task<u32>],
    (staging, start): (&D::Buffer, u64),
    threads: Threads,
    inputs: &(impl Fn(u32) -> BendInputs<'a> + Shared),
) -> Result<()> {
    let (inputs, failure) = (|&bend: &u32| inputs(bend), OnceLock::new());
    share_tasks(threads, MIN_SAMPLES_TO_SHARE, (tasks, ()), inputs, |tasks, ()| {
        let (Some(first), Some(last)) = (tasks.first(), tasks.last()) else { return };
        match D::map(staging, start + bytes_of(first.offset)..start + bytes_of(last.offset + last.size())) {
            Ok(mut mapping) => pipeline::run(tasks, inputs, |batch| {
                let offset = bytes_of(batch.copies[0].offset - first.offset) as usize;
                D::write(&mut mapping, offset, cast_slice(batch.samples));
            }),
            Err(error) => drop(failure.set(error)),
        }
    });
    failure.into_inner().map_or(Ok(()), Err)
}

fn bytes_of(samples: usize) -> u64 {
    (samples * size_of::<Sample>()) as u64
}
