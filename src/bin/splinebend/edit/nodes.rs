//! Changing the nodes of the selected spline. Each function but [`edit`] makes one step to undo.

use glam::DVec3;
use splinebend::io::document::NodeKeys;
use splinebend::{Node, Spline};

use super::draft::Draft;
use super::guide::stated_spline;
use super::items::{from_values, to_values};
use super::keys::apply_changes;
use crate::Result;

const NO_NODES: &str =
    "select a spline that has nodes; `Make nodes` gives them to one that comes from a file or another spline";

/// Its position has 14 digits, so that 0.1 + 0.2 is written as 0.3.
pub fn node_at(position: DVec3) -> NodeKeys {
    NodeKeys::from(&Node::new(position))
}

/// Changes the nodes, and which of them are selected, live.
pub fn edit(
    draft: &mut Draft,
    edit: impl FnOnce(&mut Vec<NodeKeys>, &mut Vec<usize>) -> Result<()>,
) -> Result<()> {
    draft.edit(|document, selection| {
        let keys = selection.spline().and_then(|name| document.splines.get_mut(name));
        edit(keys.and_then(|keys| keys.nodes.as_mut()).ok_or(NO_NODES)?, &mut selection.nodes)
    })
}

fn step(
    draft: &mut Draft,
    change: impl FnOnce(&mut Vec<NodeKeys>, &mut Vec<usize>) -> Result<()>,
) -> Result<()> {
    draft.commit()?;
    edit(draft, change)?;
    draft.commit()
}

/// Makes the changes from `old` to `new` in a node. Its other keys keep their digits, and stay even at their defaults.
pub fn change(node: &mut NodeKeys, old: &NodeKeys, new: &NodeKeys) -> Result<()> {
    let mut values = to_values(node)?;
    apply_changes(&mut values, &to_values(old)?, &to_values(new)?);
    from_values(values).map(|changed| *node = changed)
}

fn selected_spline(draft: &Draft) -> Result<Spline> {
    let name = draft.selection().spline().filter(|_| !draft.selected_spline_nodes().is_empty());
    stated_spline(draft.document(), name.ok_or(NO_NODES)?)
}

/// The index of the node at the end that [`add`] extends: the first if that is selected.
pub fn open_end(draft: &Draft) -> Option<usize> {
    let keys = draft.document().splines.get(draft.selection().spline()?)?;
    let is_first = draft.selection().nodes == [0] && keys.closed != Some(true);
    keys.nodes.as_ref()?.len().checked_sub(1).map(|last| if is_first { 0 } else { last })
}

/// Adds a node beyond an end, with that end's scale, roll and up. By default it lies straight on,
/// or in the middle of the curve that closes a loop.
pub fn add(draft: &mut Draft, position: Option<DVec3>) -> Result<()> {
    let end = open_end(draft).ok_or(NO_NODES)?;
    let position = match position {
        Some(position) => position,
        None => match selected_spline(draft)? {
            spline if spline.options().closed => return split(draft, &spline, middle_after(&spline, end)?),
            spline => straight_on(&spline, end)?,
        },
    };
    step(draft, |nodes, selected| {
        let (mut node, index) = (nodes[end].clone(), if end == 0 { 0 } else { end + 1 });
        (node.position, node.handle_in, node.handle_out, node.minor) =
            (node_at(position).position, None, None, None);
        nodes.insert(index, node);
        *selected = vec![index];
        Ok(())
    })
}

/// Inserts a node without changing the shape: at a parameter, or by default in the middle of the
/// curve that leaves the selected node.
pub fn insert(draft: &mut Draft, parameter: Option<f64>) -> Result<()> {
    let (spline, selected) = (selected_spline(draft)?, draft.selection().nodes.last().copied().unwrap_or(0));
    let distance = match parameter {
        Some(parameter) => spline.distance_at(parameter)?,
        None => middle_after(&spline, selected.min(spline.curve_count() - 1))?,
    };
    split(draft, &spline, distance)
}

/// Deletes the selected nodes, and selects the one before the first of them.
pub fn delete(draft: &mut Draft) -> Result<()> {
    step(draft, |nodes, selected| {
        selected.sort_unstable();
        if nodes.len() < selected.len() + 2 {
            return Err("a spline needs two nodes; to be rid of it, remove the whole spline".into());
        }
        let mut indices = 0..;
        nodes.retain(|_| indices.next().is_some_and(|index| selected.binary_search(&index).is_err()));
        *selected = Vec::from_iter(selected.first().map(|first| first.saturating_sub(1)));
        Ok(())
    })
}

/// Writes out both handles of each selected node as they are now, so that the curve stays as it is.
pub fn state_handles(draft: &mut Draft) -> Result<()> {
    let spline = selected_spline(draft)?;
    step(draft, |nodes, selected| {
        for &index in selected.iter() {
            let [before, after] = spline.handles(index)?.map(|handle| node_at(handle.into()).position);
            nodes[index].handle_in.get_or_insert(before);
            nodes[index].handle_out.get_or_insert(after);
        }
        Ok(())
    })
}

fn split(draft: &mut Draft, old: &Spline, distance: f64) -> Result<()> {
    let mut new = old.clone();
    let added = new.split(distance)?;
    step(draft, |nodes, selected| {
        *selected = vec![added];
        let mut old_nodes = old.nodes().to_vec();
        // A split at a node adds none.
        if new.nodes().len() > nodes.len() {
            nodes.insert(added, (&new.nodes()[added]).into());
            old_nodes.insert(added, new.nodes()[added]);
        }
        let mut changed =
            nodes.iter_mut().zip(old_nodes.iter().zip(new.nodes())).filter(|(_, (old, new))| old != new);
        changed.try_for_each(|(keys, (old, new))| change(keys, &old.into(), &new.into()))
    })
}

/// The distance to the middle of the curve that leaves a node.
fn middle_after(spline: &Spline, node: usize) -> splinebend::Result<f64> {
    let [from, to] = [node, node + 1].map(|node| spline.distance_at(node as f64));
    Ok(from?.midpoint(to?))
}

/// The point past an end by the mean length of a curve, to about three digits of that.
fn straight_on(spline: &Spline, end: usize) -> splinebend::Result<DVec3> {
    let reach = spline.length() / spline.curve_count() as f64;
    let past = spline.station_at(if end == 0 { -reach } else { spline.length() + reach })?;
    let from = DVec3::from(spline.nodes()[end].position);
    Ok(from + rounded(DVec3::from(past.position) - from, 0.01 * reach))
}

/// Rounds to the power of ten below `precision`, which keeps needless digits out of the file.
pub fn rounded(offset: DVec3, precision: f64) -> DVec3 {
    let steps_per_unit = 10f64.powf(-precision.max(1e-30).log10().floor());
    (offset * steps_per_unit).round() / steps_per_unit
}
