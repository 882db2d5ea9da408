//! Adding, inserting and deleting nodes, each as one step to undo.

use glam::DVec3;
use splinebend::{Node, Spline};

use super::document::Document;
use crate::Result;

/// The end of the selected spline that [`add`] extends: the first if that is selected.
pub fn open_end(document: &Document) -> Option<(usize, Node)> {
    let spline = document.stage().spline(document.selection.spline)?;
    let is_first = document.selection.node == Some(0) && !spline.options().closed;
    let index = if is_first { 0 } else { spline.nodes().len() - 1 };
    Some((index, spline.nodes()[index]))
}

/// Adds a node beyond an end, with that end's scale, roll and up. By default it lies straight on,
/// or in the middle of the curve that closes a loop.
pub fn add(document: &mut Document, position: Option<DVec3>) -> Result<()> {
    let Some((end, mut node)) = open_end(document) else { return Ok(()) };
    step(document, |spline| {
        node.position = match position {
            Some(position) => position.into(),
            None if spline.options().closed => return split_after(spline, end),
            None => straight_on(spline, end)?,
        };
        (node.handle_in, node.handle_out) = (None, None);
        let index = if end == 0 { 0 } else { end + 1 };
        spline.insert(index, node).map(|()| index)
    })
}

/// Inserts a node without changing the shape: at a parameter, or by default in the middle of the
/// curve that leaves the selected node.
pub fn insert(document: &mut Document, parameter: Option<f64>) -> Result<()> {
    let selected = document.selection.node.unwrap_or(0);
    step(document, |spline| match parameter {
        Some(parameter) => spline.split(spline.distance_at(parameter)?),
        None => split_after(spline, selected.min(spline.curve_count() - 1)),
    })
}

/// Deletes the selected node, and selects the one before it.
pub fn delete(document: &mut Document) -> Result<()> {
    let Some(node) = document.selection.node else { return Ok(()) };
    step(document, |spline| spline.remove(node).map(|_| node.saturating_sub(1)))
}

/// Commits an edit that returns the node to select.
fn step(document: &mut Document, edit: impl FnOnce(&mut Spline) -> splinebend::Result<usize>) -> Result<()> {
    document.commit()?;
    let edited = document.edit_spline(edit).map(|node| document.selection.node = Some(node));
    document.commit().and(edited)
}

fn split_after(spline: &mut Spline, node: usize) -> splinebend::Result<usize> {
    let [from, to] = [node, node + 1].map(|node| spline.distance_at(node as f64));
    spline.split(from?.midpoint(to?))
}

/// The point past an end by the mean length of a curve, to about three digits of that.
fn straight_on(spline: &Spline, end: usize) -> splinebend::Result<[f64; 3]> {
    let reach = spline.length() / spline.curve_count() as f64;
    let past = spline.station_at(if end == 0 { -reach } else { spline.length() + reach })?;
    let from = DVec3::from(spline.nodes()[end].position);
    Ok((from + rounded(DVec3::from(past.position) - from, 0.01 * reach)).into())
}

/// Rounds to the power of ten below `precision`, which keeps needless digits out of the file.
pub fn rounded(offset: DVec3, precision: f64) -> DVec3 {
    let steps_per_unit = 10f64.powf(-precision.max(1e-30).log10().floor());
    (offset * steps_per_unit).round() / steps_per_unit
}
