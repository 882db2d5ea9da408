//! Taking tasks through the stages, a batch at a time, so that what one stage writes is still in cache
//! for the next.

use std::cell::Cell;

use arrayvec::ArrayVec;

use super::measure::{SPLINES_AT_ONCE, is_batch_full, is_short, measure};
use super::place::place;
use super::records::{PlacedCopy, Sample, Task};
use super::sample::sample;
use crate::bend::{BendInputs, MeasuredBend};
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
    let mut all_tasks = tasks.into_iter().peekable();
    while all_tasks.peek().is_some() {
        // Each bend has the index of a scratch table, or none if its spline is to use its own.
        let (mut tasks, mut unmeasured) = (Few::new(), Few::<(BendInputs, Option<usize>)>::new());
        let (mut splines, mut curves) = (Few::<&Spline>::new(), 0);
        while let Some(task) = all_tasks.next_if(|_| !is_batch_full(tasks.len(), curves)) {
            let bend = inputs(&task.key);
            let needs_table = bend.spline.if_measured().is_none() && is_short(bend.spline);
            unmeasured.push((bend, needs_table.then_some(splines.len())));
            tasks.push(task);
            if needs_table {
                splines.push(bend.spline);
                curves += bend.spline.curve_count();
            }
        }
        fetch_nodes(&splines);
        if tables.len() < splines.len() {
            tables.resize_with(splines.len(), Box::default);
        }
        measure(&splines, &mut tables[..splines.len()]);

        let mut bends = Few::new();
        for (bend, table) in &unmeasured {
            bends.push(match *table {
                Some(table) => bend.with_measured(bend.spline.with_table(&tables[table])),
                None => bend.measured(),
            });
        }
        place(&tasks, &bends, copies, |copies| {
            let samples = sample(&bends, copies, samples);
            last_stage(Batch { tasks: &tasks, bends: &bends, copies, samples });
        });
    }
    SCRATCH.set(scratch);
}

/// Reads a little of every node, in a loop so short that the processor waits for all of them at once. A
/// frame starts with cold caches, and the stages would wait for each in turn.
fn fetch_nodes(splines: &[&Spline]) {
    let nodes = splines.iter().flat_map(|spline| spline.nodes());
    std::hint::black_box(
        nodes.fold(0, |bits, node| {
            bits ^ node.position[0].to_bits() ^ u64::from(node.has_automatic_handles())
        }),
    );
}
