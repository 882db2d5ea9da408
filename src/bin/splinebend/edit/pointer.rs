//! What is under the pointer, and what dragging it does.

use glam::{DVec2, DVec3};
use splinebend::{Node, Spline};

use super::document::{Document, Selection};
use super::nodes::rounded;
use super::orbit::Orbit;
use crate::Result;

/// How near the pointer must be to pick something, in points.
const REACH: f64 = 10.0;
/// About the most points that a spline's outline has, unless it has more nodes than that.
const OUTLINE_POINTS: usize = 4096;

/// Something that can be dragged.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Grip {
    pub spline: usize,
    pub node: usize,
    /// 0 for the handle before the node, 1 for that after it, and `None` for the node itself.
    pub handle: Option<usize>,
    pub position: DVec3,
}

/// The nodes of every spline that can be edited, and then the selected node's handles.
pub fn grips(document: &Document) -> impl Iterator<Item = Grip> {
    let stage = document.stage();
    let editable = stage.each_spline().filter(|&(index, _)| stage.splines[index].is_editable);
    let nodes = editable.flat_map(|(spline, found)| {
        let grip = move |(node, found): (usize, &Node)| Grip {
            spline,
            node,
            handle: None,
            position: found.position.into(),
        };
        found.nodes().iter().enumerate().map(grip)
    });
    nodes.chain([0, 1].into_iter().filter_map(|side| selected_handle(document, side)))
}

/// `None` for the handle outside an open end, which shapes nothing.
fn selected_handle(document: &Document, side: usize) -> Option<Grip> {
    let Selection { spline: index, node } = document.selection;
    let (spline, node) = (document.stage().spline(index)?, node?);
    let position =
        DVec3::from(spline.nodes().get(node)?.position) + DVec3::from(spline.handles(node).ok()?[side]);
    let is_outside = !spline.options().closed && node == [0, spline.nodes().len() - 1][side];
    (!is_outside).then_some(Grip { spline: index, node, handle: Some(side), position })
}

/// The nearest grip within reach. A node wins over a handle that lies on it.
pub fn grip_at(document: &Document, orbit: &Orbit, pointer: DVec2) -> Option<Grip> {
    nearest(grips(document).filter_map(|grip| Some((orbit.project(grip.position)?.distance(pointer), grip))))
}

/// The index of the nearest spline within reach, and the parameter there.
pub fn curve_at(document: &Document, orbit: &Orbit, pointer: DVec2) -> Option<(usize, f64)> {
    nearest(document.stage().each_spline().filter_map(|(index, spline)| {
        let points = outline(spline);
        let gaps = points.windows(2).filter_map(|pair| {
            let (from, to) = (orbit.project(pair[0].1)?, orbit.project(pair[1].1)?);
            let share =
                ((pointer - from).dot(to - from) / from.distance_squared(to).max(1e-12)).clamp(0.0, 1.0);
            let parameter = pair[0].0 + share * (pair[1].0 - pair[0].0);
            Some((from.lerp(to, share).distance(pointer), (index, parameter)))
        });
        gaps.min_by(|a, b| a.0.total_cmp(&b.0))
    }))
}

fn nearest<T>(gaps: impl Iterator<Item = (f64, T)>) -> Option<T> {
    gaps.filter(|(gap, _)| *gap <= REACH).min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, found)| found)
}

/// Parameters and points close enough together to draw a spline by, its nodes among them.
pub fn outline(spline: &Spline) -> Vec<(f64, DVec3)> {
    let steps = (OUTLINE_POINTS / spline.curve_count()).clamp(1, 32);
    let point = |step: usize| {
        let parameter = step as f64 / steps as f64;
        Some((parameter, spline.station_at(spline.distance_at(parameter).ok()?).ok()?.position.into()))
    };
    (0..=steps * spline.curve_count()).filter_map(point).collect()
}

/// Where a dragged grip may go.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Constraint {
    /// In the plane that faces the camera.
    Facing,
    /// At the same height.
    Level,
    /// Along a unit vector.
    Along(DVec3),
}

impl Constraint {
    /// How far `from` must move to get as near to the pointer as it may.
    pub fn offset(self, orbit: &Orbit, from: DVec3, pointer: DVec2) -> Option<DVec3> {
        let normal = match self {
            Self::Facing => orbit.forward(),
            Self::Level => DVec3::Y,
            Self::Along(axis) => orbit.forward().reject_from(axis).try_normalize()?,
        };
        let offset = orbit.on_plane(pointer, from, normal)? - from;
        let offset = if let Self::Along(axis) = self { offset.project_onto(axis) } else { offset };
        Some(rounded(offset, orbit.point_size(from)))
    }
}

/// A grip that is being dragged.
pub struct Drag {
    grip: Grip,
    /// The node, and its handles, as they were.
    node: Node,
    handles: [DVec3; 2],
    /// From the pointer to the grip on the screen, so that it does not jump when taken.
    slack: DVec2,
}

impl Drag {
    /// Selects and takes whatever is under the pointer.
    pub fn start(document: &mut Document, orbit: &Orbit, pointer: DVec2) -> Option<Self> {
        let grip = grip_at(document, orbit, pointer)?;
        document.selection = Selection { spline: grip.spline, node: Some(grip.node) };
        let spline = document.stage().spline(grip.spline)?;
        let handles = spline.handles(grip.node).ok()?.map(DVec3::from);
        Some(Self {
            grip,
            node: spline.nodes()[grip.node],
            handles,
            slack: orbit.project(grip.position)? - pointer,
        })
    }

    /// Moves it live. A handle in line with its opposite keeps that in line, unless `is_alone`.
    pub fn move_to(
        &self,
        document: &mut Document,
        orbit: &Orbit,
        pointer: DVec2,
        constraint: Constraint,
        is_alone: bool,
    ) -> Result<()> {
        let Some(offset) = constraint.offset(orbit, self.grip.position, pointer + self.slack) else {
            return Ok(());
        };
        let mut node = self.node;
        match self.grip.handle {
            None => node.position = (self.grip.position + offset).into(),
            Some(side) => {
                let precision = orbit.point_size(self.grip.position);
                [node.handle_in, node.handle_out] = self.moved_handles(side, offset, precision, is_alone);
            }
        }
        document.edit_spline(|spline| spline.set_node(self.grip.node, node))
    }

    fn moved_handles(
        &self,
        side: usize,
        offset: DVec3,
        precision: f64,
        is_alone: bool,
    ) -> [Option<[f64; 3]>; 2] {
        /// The cosine of 2°, which allows for handles that were typed with few digits.
        const IN_LINE: f64 = 0.9994;
        let (held, other) = (self.handles[side], self.handles[1 - side]);
        let (moved, stated) =
            (rounded(held + offset, 1e-3 * precision), [self.node.handle_in, self.node.handle_out]);
        let is_mirrored = stated[0].is_some() != stated[1].is_some();
        let is_in_line = held.normalize_or_zero().dot(-other.normalize_or_zero()) > IN_LINE;
        let other = match moved.try_normalize() {
            _ if is_alone => other,
            _ if is_mirrored => -moved,
            Some(direction) if is_in_line => direction * -other.length(),
            _ => other,
        };
        let handles = if side == 0 { [moved, other] } else { [other, moved] };
        [0, 1]
            .map(|side| (is_alone || !is_mirrored || stated[side].is_some()).then_some(handles[side].into()))
    }
}
