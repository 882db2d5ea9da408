//! Taking tasks through the stages, a batch at a time, so that what one stage writes is still in cache
//! for the next.

use std::cell::Cell;

use arrayvec::ArrayVec;

use super::measure::{SPLINES_AT_ONCE, is_batch_full, is_short, measure};
use super::place::place;
use super::records::{PlacedCopy, Sample, Task};
use super::sample::sample;
use crate::bend::{BendInputs, MeasuredBend};
use crate::simd::prefetch;
use crate::spline::{Spline, Table};

type Few<T> = ArrayVec<T, SPLINES_AT_ONCE>;

/// Some copies, with their samples.
pub(crate) struct Batch<'a, K> {
    pub tasks: &'a [&'a Task<K>],
    /// One for each task.
    pub bends: &'a [MeasuredBend<'a>],
    pub copies: &'a [PlacedCopy],
    /// Copy after copy, with no gaps.
    pub samples: &'a [Sample],
}

/// The memory that the stages work in, kept for the thread's next call.
#[derive(Default)]
struct Scratch {
    /// For short splines that have no table of their own. Their edits are never noted, so all is stale.
    #[allow(clippy::vec_box, reason = "they are measured together with tables that splines own")]
    tables: Vec<Box<Table>>,
    copies: Vec<PlacedCopy>,
    samples: Vec<Sample>,
}

/// Measures, places and samples the tasks in order, and gives `last_stage` each batch. `inputs` finds
/// a task's bend.
pub(crate) fn run<'a, 't, K: 't>(
    tasks: impl IntoIterator<Item = &'t Task<K>>,
    inputs: impl Fn(&K) -> BendInputs<'a>,
    mut last_stage: impl FnMut(Batch<K>),
) {
    thread_local!(static SCRATCH: Cell<Scratch> = Cell::default());
    let mut scratch = SCRATCH.take();
    let Scratch { tables, copies, samples } = &mut scratch;
    let (mut all_tasks, mut both) = (tasks.into_iter(), [Gathered::new(), Gathered::new()]);
    let [mut current, mut next] = both.each_mut();
    current.refill(&mut all_tasks, &inputs);
    while !current.tasks.is_empty() {
        let Gathered { tasks, unmeasured, splines } = &*current;
        if tables.len() < splines.len() {
            tables.resize_with(splines.len(), Box::default);
        }
        measure(splines, &mut tables[..splines.len()]);
        next.refill(&mut all_tasks, &inputs);

        let mut bends = Few::new();
        for (bend, table) in unmeasured {
            bends.push(match *table {
                Some(table) => bend.with_measured(bend.spline.with_table(&tables[table])),
                None => bend.measured(),
            });
        }
        place(tasks, &bends, copies, |copies| {
            let samples = sample(&bends, copies, samples);
            last_stage(Batch { tasks, bends: &bends, copies, samples });
        });
        std::mem::swap(&mut current, &mut next);
    }
    SCRATCH.set(scratch);
}

/// The tasks of one batch, before it is measured.
struct Gathered<'a, 't, K> {
    tasks: Few<&'t Task<K>>,
    /// Each task's bend, with the index of a scratch table, or none if its spline is to use its own.
    unmeasured: Few<(BendInputs<'a>, Option<usize>)>,
    /// The spline of each scratch table.
    splines: Few<&'a Spline>,
}

impl<'a, 't, K> Gathered<'a, 't, K> {
    fn new() -> Self {
        Self { tasks: Few::new(), unmeasured: Few::new(), splines: Few::new() }
    }

    /// Takes the next tasks, and asks for their nodes. A frame starts with cold caches, and those then
    /// arrive while the batch before is sampled.
    #[inline]
    fn refill(
        &mut self,
        rest: &mut impl Iterator<Item = &'t Task<K>>,
        inputs: &impl Fn(&K) -> BendInputs<'a>,
    ) {
        self.tasks.clear();
        self.unmeasured.clear();
        self.splines.clear();
        let mut curves = 0;
        while !is_batch_full(self.tasks.len(), curves)
            && let Some(task) = rest.next()
        {
            let bend = inputs(&task.key);
            let needs_table = bend.spline.if_measured().is_none() && is_short(bend.spline);
            self.unmeasured.push((bend, needs_table.then_some(self.splines.len())));
            self.tasks.push(task);
            if needs_table {
                prefetch(bend.spline.nodes());
                self.splines.push(bend.spline);
                curves += bend.spline.curve_count();
            }
        }
    }
}
