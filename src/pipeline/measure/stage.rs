//! Measuring several splines together, and deciding which keep their tables.

use arrayvec::ArrayVec;
use fearless_simd::{Level, dispatch};

use super::curves::fit_stale_curves;
use super::link::link;
use super::pins::meet_pins;
use super::steady::steady;
use crate::pipeline::threads::{Shared, Threads};
use crate::spline::{MeasuredSpline, Spline, Table};

/// A batch ends with this many splines, or once it has this many curves. That fills the lanes, and its
/// tables are still in the processor's first cache when they are sampled.
pub(crate) const SPLINES_AT_ONCE: usize = 32;
const CURVES_AT_ONCE: usize = 64;
/// With no more curves than this, measuring them all costs little more than fetching a kept table.
const MAX_SHORT_CURVES: usize = 32;
/// With fewer curves than this, handing half to another thread costs more than it saves.
const MIN_CURVES_TO_SHARE: usize = 2000;

pub(crate) fn is_batch_full(splines: usize, curves: usize) -> bool {
    splines == SPLINES_AT_ONCE || curves >= CURVES_AT_ONCE
}

/// Whether a spline that one bend draws is better measured afresh each time than given a table to keep.
#[inline]
pub(crate) fn is_short(spline: &Spline) -> bool {
    spline.curve_count() <= MAX_SHORT_CURVES && spline.options().compat.is_none()
}

/// Brings the table of the same index as each spline up to date with it. Returns the number of curves
/// that were stale.
pub(crate) fn measure(splines: &[&Spline], tables: &mut [Box<Table>]) -> usize {
    let stale_curves = fit_stale_curves(splines, tables);
    dispatch!(Level::new(), _ => {
        for (spline, table) in splines.iter().zip(&mut *tables) {
            link(spline, table);
        }
    });
    for (spline, table) in splines.iter().zip(tables) {
        let options = spline.options();
        if options.has_minimal_twist() && !table.linked.is_empty() {
            meet_pins(spline.nodes(), options.closed, table);
        }
        if let Some(mut history) = spline.history() {
            steady(spline, &mut history, table);
        }
    }
    stale_curves
}

/// Leaves each of some different splines with a table of its own that is up to date. `spline` finds one
/// by its number.
pub(crate) fn measure_and_keep<'a>(
    numbers: &[u32],
    spline: impl Fn(u32) -> &'a Spline + Shared,
    threads: Threads,
) {
    let curves = |&number: &u32| spline(number).curve_count();
    threads.share_items(numbers, MIN_CURVES_TO_SHARE, curves, |numbers| {
        keep_tables(numbers.iter().map(|&number| spline(number)));
    });
}

fn keep_tables<'a>(splines: impl Iterator<Item = &'a Spline>) {
    let mut stale = splines.filter(|spline| spline.if_measured().is_none()).peekable();
    while stale.peek().is_some() {
        let (mut batch, mut tables) =
            (ArrayVec::<_, SPLINES_AT_ONCE>::new(), ArrayVec::<_, SPLINES_AT_ONCE>::new());
        let mut curves = 0;
        while let Some(spline) = stale.next_if(|_| !is_batch_full(batch.len(), curves)) {
            curves += spline.curve_count();
            batch.push(spline);
            tables.push(spline.take_stale_table());
        }
        measure(&batch, &mut tables);
        for (spline, mut table) in batch.into_iter().zip(tables) {
            table.mark_fresh(spline.nodes().len());
            spline.keep_table(|| table);
        }
    }
}

impl Spline {
    /// The spline with its own table, which is first measured if that is due.
    #[inline]
    pub(crate) fn measured(&self) -> MeasuredSpline<'_> {
        self.keep_table(|| {
            let mut tables = [self.take_stale_table()];
            measure(&[self], &mut tables);
            let [mut table] = tables;
            table.mark_fresh(self.nodes().len());
            table
        })
    }
}
