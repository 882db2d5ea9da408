//! What is under the pointer, and selecting it.

use glam::{DVec2, DVec3};

use crate::Result;
use crate::edit::draft::Selection;
use crate::edit::guide::Guide;
use crate::edit::items::Item;
use crate::edit::nodes;
use crate::edit::orbit::Orbit;
use crate::edit::surface::on_ground;
use crate::edit::workbench::Workbench;
use crate::preview::Extent;

/// How near the pointer must be to pick something, in points.
pub(super) const REACH: f64 = 10.0;
/// Where a spline's nodes are nearer than this on the screen, in points, they are crowded…
const CROWDED: f64 = 14.0;
/// …and only one in this distance is shown, so that they do not hide the mesh.
const THINNED: f64 = 40.0;

/// Something that can be dragged.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Grip<'a> {
    pub spline: &'a str,
    pub node: usize,
    /// 0 for the handle before the node, 1 for that after it, and `None` for the node itself.
    pub handle: Option<usize>,
    /// Where it is shown in the scene, and on the screen.
    pub position: DVec3,
    pub on_screen: DVec2,
    pub is_selected: bool,
    /// Whether nodes beside it are left out.
    pub is_crowded: bool,
}

/// The nodes that are shown, and then the handles of the node that was selected last.
pub fn grips<'a>(bench: &'a Workbench, orbit: &Orbit) -> Vec<Grip<'a>> {
    let (selection, mut grips) = (bench.draft.selection(), Vec::new());
    for (spline, guide) in bench.guides() {
        let selected = if selection.spline() == Some(spline) { selection.nodes.as_slice() } else { &[] };
        let mut is_selected = vec![false; guide.nodes.len()];
        selected.iter().filter(|&&node| node < guide.nodes.len()).for_each(|&node| is_selected[node] = true);
        let projected = Vec::from_iter(guide.nodes.iter().map(|&position| orbit.project(position)));
        let mut last_shown = DVec2::INFINITY;
        for (node, on_screen) in projected.iter().enumerate().filter_map(|(node, at)| Some((node, (*at)?))) {
            // A few nodes that meet on the screen hide nothing, so both sides must be near.
            let is_near = |other: usize| {
                projected.get(other).copied().flatten().is_some_and(|at| at.distance(on_screen) < CROWDED)
            };
            let is_crowded = is_near(node.wrapping_sub(1)) && is_near(node + 1);
            let is_edge_of_selection =
                is_selected[node] && (selected.last() == Some(&node) || !is_selected[node.saturating_sub(1)]);
            if !is_crowded || is_edge_of_selection || on_screen.distance(last_shown) >= THINNED {
                let (position, is_selected) = (guide.nodes[node], is_selected[node]);
                grips.push(Grip { spline, node, handle: None, position, on_screen, is_selected, is_crowded });
                last_shown = on_screen;
            }
        }
    }
    if let (Some((spline, guide)), &[node]) =
        (selection.spline().and_then(|name| bench.guides().get_key_value(name)), &selection.nodes[..])
    {
        grips.extend([0, 1].into_iter().filter_map(|side| {
            let position = handle_position(guide, node, side)?;
            let on_screen = orbit.project(position)?;
            Some(Grip {
                spline,
                node,
                handle: Some(side),
                position,
                on_screen,
                is_selected: true,
                is_crowded: false,
            })
        }));
    }
    grips
}

/// `None` for the handle outside an open end, which shapes nothing.
fn handle_position(guide: &Guide, node: usize, side: usize) -> Option<DVec3> {
    let spline = guide.spline.as_ref()?;
    let position =
        DVec3::from(spline.nodes().get(node)?.position) + DVec3::from(spline.handles(node).ok()?[side]);
    let is_outside = !spline.options().closed && node == [0, spline.nodes().len() - 1][side];
    (!is_outside).then(|| guide.shown(position))
}

/// The nearest grip within reach. A node wins over a handle that lies on it or close by.
pub fn grip_at<'a>(bench: &'a Workbench, orbit: &Orbit, pointer: DVec2) -> Option<Grip<'a>> {
    let penalty = |grip: &Grip| if grip.handle.is_some() { 0.3 * REACH } else { 0.0 };
    nearest(
        grips(bench, orbit).into_iter().map(|grip| (grip.on_screen.distance(pointer) + penalty(&grip), grip)),
    )
}

fn nearest<T>(gaps: impl Iterator<Item = (f64, T)>) -> Option<T> {
    gaps.filter(|(gap, _)| *gap <= REACH).min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, found)| found)
}

/// The name of the nearest of some outlines within reach, and the parameter there.
fn curve_at<'a>(
    outlines: impl Iterator<Item = (&'a String, &'a Vec<(f64, DVec3)>)>,
    orbit: &Orbit,
    pointer: DVec2,
) -> Option<(String, f64)> {
    let gaps = outlines.flat_map(|(name, points)| {
        points.windows(2).filter_map(move |pair| {
            let (from, to) = (orbit.project(pair[0].1)?, orbit.project(pair[1].1)?);
            let share =
                ((pointer - from).dot(to - from) / from.distance_squared(to).max(1e-12)).clamp(0.0, 1.0);
            let parameter = pair[0].0 + share * (pair[1].0 - pair[0].0);
            Some((from.lerp(to, share).distance(pointer), (name, parameter)))
        })
    });
    nearest(gaps).map(|(name, parameter)| (name.clone(), parameter))
}

/// The index in the file of the bend whose mesh is in front at the pointer.
pub fn bend_at(bench: &Workbench, orbit: &Orbit, pointer: DVec2) -> Option<usize> {
    let (stage, eye) = (bench.stage(), orbit.eye());
    let parts = stage
        .bends
        .iter()
        .enumerate()
        .flat_map(|(index, parts)| parts.iter().map(move |&part| (index, part)));
    let hits = parts.filter_map(|(index, part)| {
        Some((index, stage.set.cast_ray(part, eye, orbit.ray(pointer)).ok()??.ray_length))
    });
    // A road that lies in the ground is as good as in front of it.
    let ground = on_ground(stage, orbit, pointer)
        .map_or(f64::INFINITY, |hit| hit.distance(eye) + orbit.point_size(hit));
    hits.filter(|(_, length)| *length <= ground).min_by(|a, b| a.1.total_cmp(&b.1)).map(|(index, _)| index)
}

/// Selects a node, or else a mesh's bend, or else a curve. `is_adding` puts a node into the selection, or takes it out.
/// A double click on a curve inserts a node there.
pub fn click(
    bench: &mut Workbench,
    orbit: &Orbit,
    pointer: DVec2,
    is_adding: bool,
    is_double: bool,
) -> Result<()> {
    let (old, guides) =
        (bench.draft.selection(), bench.guides().iter().map(|(name, guide)| (name, &guide.outline)));
    let selection = if let Some(grip) = grip_at(bench, orbit, pointer) {
        let kept = if is_adding && old.spline() == Some(grip.spline) { old.nodes.as_slice() } else { &[] };
        let others = kept.iter().copied().filter(|&node| node != grip.node);
        Selection::of_nodes(grip.spline, others.chain((!kept.contains(&grip.node)).then_some(grip.node)))
    } else if let Some((spline, parameter)) = curve_at(guides.clone(), orbit, pointer).filter(|_| is_double) {
        bench.draft.select(Item::Spline(spline));
        return nodes::insert(&mut bench.draft, Some(parameter));
    } else if is_adding {
        return Ok(());
    } else {
        let curves =
            guides.chain(bench.stage().splines.iter().map(|staged| (&staged.owner, &staged.outline)));
        let curve = || curve_at(curves, orbit, pointer).map(|(name, _)| Item::Spline(name));
        bend_at(bench, orbit, pointer).map(Item::Bend).or_else(curve).unwrap_or_default().into()
    };
    bench.draft.select(selection);
    Ok(())
}

/// Selects the nodes within a rectangle of the screen, shown or not. They are those of the selected spline if it has
/// any there, and otherwise of the spline that has most.
pub fn select_within(bench: &mut Workbench, orbit: &Orbit, [from, to]: [DVec2; 2]) {
    let is_within = |at: DVec2| at.cmpge(from.min(to)).all() && at.cmple(from.max(to)).all();
    let of_spline = |(name, guide): (&String, &Guide)| {
        Selection::of_nodes(
            name,
            (0..guide.nodes.len()).filter(|&node| orbit.project(guide.nodes[node]).is_some_and(is_within)),
        )
    };
    let found = bench.guides().iter().map(of_spline).filter(|found| !found.nodes.is_empty());
    let best = found.max_by_key(|found| (found.item == bench.draft.selection().item, found.nodes.len()));
    bench.draft.select(best.unwrap_or_else(|| bench.draft.selection().item.clone().into()));
}

/// Relative to the stage's origin. It holds the nodes too, which are all that a scene shows if it cannot be built.
pub fn whole_extent(bench: &Workbench) -> Extent {
    let stage = bench.stage();
    let nodes = bench.guides().values().flat_map(|guide| &guide.nodes);
    stage.extent.including(nodes.map(|node| (node - stage.origin).as_vec3()))
}

/// Relative to the stage's origin. `None` if nothing that is drawn is selected.
pub fn selection_extent(bench: &Workbench) -> Result<Option<Extent>> {
    let (stage, selection) = (bench.stage(), bench.draft.selection());
    let (mut parts, mut points) = (Vec::new(), Vec::new());
    match (&selection.item, selection.spline().and_then(|name| bench.guides().get(name))) {
        // The nodes on either side give a single one a size.
        (_, Some(guide)) if !selection.nodes.is_empty() => {
            let around = selection.nodes.iter().flat_map(|&node| node.saturating_sub(2)..=node + 2);
            points.extend(around.filter_map(|node| guide.nodes.get(node).copied()));
        }
        (Item::Spline(name), _) => {
            points.extend(stage.paths_of(name).flat_map(|(path, _)| &path.outline).map(|(_, point)| *point))
        }
        (Item::Bend(index), _) => parts.extend(stage.bends.get(*index).into_iter().flatten()),
        (Item::Mesh(name), _) => {
            let bends = stage.document.bends.iter().zip(&stage.bends);
            parts.extend(bends.filter(|(keys, _)| keys.mesh == *name).flat_map(|(_, parts)| parts));
        }
        (Item::Scene, _) => {}
    }
    if parts.is_empty() && points.is_empty() {
        return Ok(None);
    }
    Ok(Some(Extent::of(&stage.set, parts, points.into_iter().map(|point| (point - stage.origin).as_vec3()))?))
}
