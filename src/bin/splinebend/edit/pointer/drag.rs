//! Dragging nodes and handles.

use glam::{DVec2, DVec3};
use splinebend::Node;
use splinebend::io::document::NodeKeys;

use super::picking::grip_at;
use crate::Result;
use crate::edit::draft::Selection;
use crate::edit::nodes::{self, node_at, rounded};
use crate::edit::orbit::Orbit;
use crate::edit::surface::{Grid, on_ground};
use crate::edit::workbench::Workbench;

/// The sine of the least pitch from which a level plane is seen well enough to drag in.
const MIN_STEEPNESS: f64 = 0.1;

/// Where a dragged grip may go.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Constraint {
    /// Over the ground for a draped spline, on the level for a level one, and otherwise facing the camera.
    Natural,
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
            Self::Natural | Self::Facing => orbit.forward(),
            Self::Level => DVec3::Y,
            Self::Along(axis) => orbit.forward().reject_from(axis).try_normalize()?,
        };
        let offset = orbit.on_plane(pointer, from, normal)? - from;
        let offset = if let Self::Along(axis) = self { offset.project_onto(axis) } else { offset };
        Some(rounded(offset, orbit.point_size(from)))
    }

    /// What `Natural` means for a spline with these nodes, where there is no ground under the pointer.
    pub fn for_nodes(self, nodes: &[NodeKeys], is_draped: bool, orbit: &Orbit) -> Self {
        let is_level = is_draped || nodes.windows(2).all(|pair| pair[0].position[1] == pair[1].position[1]);
        match self {
            Self::Natural if is_level && orbit.forward().y.abs() > MIN_STEEPNESS => Self::Level,
            Self::Natural => Self::Facing,
            stated => stated,
        }
    }
}

/// A grip that is being dragged. A node takes the other selected ones with it.
pub struct Drag {
    node: usize,
    handle: Option<usize>,
    /// Where the grip was shown.
    start: DVec3,
    /// The spline's nodes as they were, and the handles of the one that is held.
    nodes: Vec<NodeKeys>,
    handles: [DVec3; 2],
    is_draped: bool,
    /// From the pointer to the grip on the screen, so that it does not jump when taken.
    slack: DVec2,
}

impl Drag {
    /// Takes whatever is under the pointer, and selects it unless it is selected already.
    pub fn start(bench: &mut Workbench, orbit: &Orbit, pointer: DVec2) -> Option<Self> {
        let grip = grip_at(bench, orbit, pointer)?;
        let guide = &bench.guides()[grip.spline];
        let handles =
            guide.spline.as_ref().and_then(|spline| spline.handles(grip.node).ok()).unwrap_or_default();
        let drag = Self {
            node: grip.node,
            handle: grip.handle,
            start: grip.position,
            nodes: guide.keys.nodes.clone()?,
            handles: handles.map(DVec3::from),
            is_draped: guide.ground.is_some(),
            slack: grip.on_screen - pointer,
        };
        if !grip.is_selected {
            bench.draft.select(Selection::of_nodes(grip.spline, [grip.node]));
        }
        Some(drag)
    }

    /// Moves it live. A handle in line with its opposite keeps that in line, unless `is_alone`.
    pub fn move_to(
        &self,
        bench: &mut Workbench,
        orbit: &Orbit,
        pointer: DVec2,
        constraint: Constraint,
        grid: Grid,
        is_alone: bool,
    ) -> Result<()> {
        let (pointer, precision) = (pointer + self.slack, orbit.point_size(self.start));
        let follows_ground = self.is_draped && constraint == Constraint::Natural;
        let over_ground = follows_ground.then(|| on_ground(bench.stage(), orbit, pointer)).flatten();
        let offset = match over_ground {
            // Draping decides the heights, so those in the file are left alone.
            Some(hit) => Some(rounded(hit - self.start, precision).with_y(0.0)),
            None => {
                constraint.for_nodes(&self.nodes, self.is_draped, orbit).offset(orbit, self.start, pointer)
            }
        };
        let Some(offset) = offset else { return Ok(()) };
        let held = &self.nodes[self.node];
        nodes::edit(&mut bench.draft, |nodes, selected| {
            nodes.clone_from(&self.nodes);
            if let Some(side) = self.handle {
                let mut moved = Node::from(held);
                [moved.handle_in, moved.handle_out] = self.moved_handles(side, offset, precision, is_alone);
                return nodes::change(&mut nodes[self.node], &(&Node::from(held)).into(), &(&moved).into());
            }
            let from = DVec3::from(held.position);
            let offset = grid.snap_move(from, from + offset) - from;
            if offset == DVec3::ZERO {
                return Ok(());
            }
            for &index in selected.iter() {
                nodes[index].position = node_at(DVec3::from(nodes[index].position) + offset).position;
            }
            Ok(())
        })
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
        let (moved, stated) = (
            rounded(held + offset, 1e-3 * precision),
            [self.nodes[self.node].handle_in, self.nodes[self.node].handle_out],
        );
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
