//! Drawing a spline, a click at a time.

use glam::{DVec2, DVec3};

use super::drag::Constraint;
use super::picking::REACH;
use crate::Result;
use crate::edit::items::Item;
use crate::edit::orbit::Orbit;
use crate::edit::surface::{Grid, landing, on_ground};
use crate::edit::workbench::Workbench;
use crate::edit::{adding, nodes};

/// How far a spline has got.
#[derive(Clone, Debug, PartialEq)]
pub enum Drawing {
    Begun,
    /// One point makes no spline, so the scene does not have it yet.
    FirstPoint(DVec3),
    /// The scene has it, under this name.
    Spline(String),
}

impl Drawing {
    /// The point that the next one will be joined to.
    pub fn last_point(&self, bench: &Workbench) -> Option<DVec3> {
        match self {
            Self::Begun => None,
            Self::FirstPoint(point) => Some(*point),
            Self::Spline(name) => bench.guides().get(name)?.nodes.last().copied(),
        }
    }

    /// Where a click would put the next one.
    pub fn next_point(&self, bench: &Workbench, orbit: &Orbit, grid: Grid, pointer: DVec2) -> Option<DVec3> {
        landing(bench.stage(), orbit, grid, pointer, self.last_point(bench).map_or(0.0, |point| point.y))
    }

    /// Whether the spline is still there, and selected.
    pub fn can_go_on(&self, bench: &Workbench) -> bool {
        !matches!(self, Self::Spline(name) if bench.draft.selection().spline() != Some(name))
    }

    /// Adds a point. A click on the last one ends the drawing, and so does one on the first, which closes a loop.
    pub fn click(
        &self,
        bench: &mut Workbench,
        orbit: &Orbit,
        grid: Grid,
        pointer: DVec2,
    ) -> Result<Option<Self>> {
        let point = self.next_point(bench, orbit, grid, pointer);
        let is_on = |node: DVec3| {
            point == Some(node) || orbit.project(node).is_some_and(|at| at.distance(pointer) <= REACH)
        };
        let point = || point.ok_or("there is neither ground nor grid there; look from further above");
        match self {
            Self::Begun => return Ok(Some(Self::FirstPoint(point()?))),
            Self::FirstPoint(first) if is_on(*first) => return Ok(Some(self.clone())),
            Self::FirstPoint(first) => adding::drawn_spline(bench, [*first, point()?])?,
            Self::Spline(name) => match bench.guides().get(name).map(|guide| guide.nodes.as_slice()) {
                Some(&[.., last]) if is_on(last) => return Ok(None),
                Some(&[first, _, _, ..]) if is_on(first) => {
                    return bench.draft.step(|document, _| {
                        document.splines.get_mut(name).ok_or("the spline has gone")?.closed = Some(true);
                        Ok(None)
                    });
                }
                _ => {
                    // With the first node selected, that end would grow.
                    bench.draft.select(Item::Spline(name.clone()));
                    nodes::add(&mut bench.draft, Some(point()?))?;
                }
            },
        }
        Ok(bench.draft.selection().spline().map(|name| Self::Spline(name.into())))
    }
}

/// Where a click puts a node beyond the open end of the selected spline: on the ground if it is over that, and otherwise
/// where a drag from the end would go.
pub fn beyond_end(
    bench: &Workbench,
    orbit: &Orbit,
    grid: Grid,
    pointer: DVec2,
    constraint: Constraint,
) -> Option<DVec3> {
    let guide = bench.guides().get(bench.draft.selection().spline()?)?;
    let end = *guide.nodes.get(nodes::open_end(&bench.draft)?)?;
    if constraint == Constraint::Natural && on_ground(bench.stage(), orbit, pointer).is_some() {
        return landing(bench.stage(), orbit, grid, pointer, end.y);
    }
    let constraint = constraint.for_nodes(guide.keys.nodes.as_ref()?, guide.ground.is_some(), orbit);
    Some(grid.snap_move(end, end + constraint.offset(orbit, end, pointer)?))
}
