//! Deciding which cells of a blended index can be blended.
//!
//! How far a knot's sample is from the blend of its two neighbours measures the second derivative
//! there, and so the error of blending in the cells beside it. A cell that would miss the
//! tolerance, or that holds a node, gets an exact sample for each of its groups instead.

use glam::{Vec2, Vec3A, Vec4};

use super::BendView;
use super::fill::{Placement, unit};
use super::sample::Sample;
use crate::mesh::Cells;

/// Of the copy's extent: a quarter of what the result is allowed.
const POSITION_TOLERANCE: f32 = 1.25e-5;
/// In scene units: a quarter of the 2 mm allowed on a long road.
const POSITION_CEILING: f32 = 5e-4;
/// In radians: a quarter of the 0.25° allowed.
const ANGLE_TOLERANCE: f32 = 1e-3;

/// A blended quaternion is not of unit length, and normals must be to 5e-4.
const ROTATION_TOLERANCE: f32 = 4e-4;

/// Radians in one cell. Knots a whole turn apart look alike, so their differences cannot tell.
const MAX_TURN: f32 = 0.5;

/// Sets `exact` on the knot of each cell that cannot be blended.
pub(super) fn mark_rough_cells(view: &BendView, placement: &Placement, cells: &Cells, knots: &mut [Sample]) {
    if view.bend.rigid {
        return;
    }
    if view.bend.upright || view.table.options.ease {
        // These vary what blending takes to be constant between nodes.
        return knots.iter_mut().for_each(|knot| knot.exact = 1);
    }
    let (min, max) = align_and_measure(knots);
    let floor = 1.25e-7 * view.table.length as f32;
    let tolerance = (POSITION_TOLERANCE * min.distance(max)).min(POSITION_CEILING).max(floor);
    let (sections, share) = (view.mesh.sections(), |knot: usize| cells.knots.get(knot));
    let mut lengths = (1..knots.len()).map(|knot| (share(knot) - share(knot - 1)) as f32);
    let mut before = lengths.next().unwrap_or_default();
    for (knot, after) in (1..).zip(lengths) {
        let extent = sections[knot - 1].extent().max(sections[knot].extent());
        // The deviation is f''/2 · before · after, and a cell's error f''/8 · length².
        let allowance = 4.0 * if before < after { before / after } else { after / before };
        let deviation = Deviation::new(&knots[knot - 1..=knot + 1], before / (before + after));
        if !deviation.is_within(&knots[knot], extent, tolerance, allowance) {
            (knots[knot - 1].exact, knots[knot].exact) = (1, 1);
        }
        before = after;
    }

    let (mut smooth_until, span) = (f64::NEG_INFINITY, unit(view.mesh.span_length()));
    for cell in 0..knots.len() - 1 {
        let [from, to] = [cell, cell + 1].map(|knot| placement.unwrapped_distance(share(knot)));
        let turn = Vec3A::from(knots[cell].spin).length() * ((share(cell + 1) - share(cell)) * span) as f32;
        knots[cell].exact |= u32::from(turn > MAX_TURN);
        if to >= smooth_until {
            smooth_until = view.table.smooth_until(from);
            knots[cell].exact |= u32::from(to >= smooth_until);
        }
    }
}

/// Makes each quaternion the one of its pair that is nearer the last, and gives the bounds of the
/// centres.
fn align_and_measure(knots: &mut [Sample]) -> (Vec3A, Vec3A) {
    let (mut min, mut max) = (Vec3A::INFINITY, Vec3A::NEG_INFINITY);
    let (mut previous, mut sign) = (Vec4::ZERO, 1.0);
    for knot in knots {
        let (center, rotation) = (Vec3A::from_vec4(knot.rows()[0].into()), Vec4::from(knot.rotation));
        if rotation.dot(previous) < 0.0 {
            sign = -sign;
        }
        (previous, knot.rotation) = (rotation, (rotation * sign).to_array());
        (min, max) = (min.min(center), max.max(center));
    }
    (min, max)
}

/// A knot's sample less the blend of its neighbours'. Scale is linear between nodes.
struct Deviation {
    center: f32,
    /// In radians.
    rotation: f32,
    spin: Vec3A,
}

impl Deviation {
    /// Of the middle one of three knots.
    #[inline(always)]
    fn new(knots: &[Sample], weight: f32) -> Self {
        let row = |row: usize| {
            let at = |knot: usize| Vec4::from(knots[knot].rows()[row]);
            (at(1) - at(0)) - (at(2) - at(0)) * weight
        };
        // A quaternion that is off by e, in length or direction, moves a unit vector by up to 4e.
        Self {
            center: Vec3A::from_vec4(row(0)).length(),
            rotation: 4.0 * row(1).length(),
            spin: Vec3A::from_vec4(row(3)).abs(),
        }
    }

    /// False if anything is NaN.
    fn is_within(&self, knot: &Sample, extent: Vec2, tolerance: f32, allowance: f32) -> bool {
        let (up, side) = (extent.x * knot.scale[1].abs(), extent.y * knot.scale[0].abs());
        let position = self.center + self.rotation * (up + side);
        // A normal turns by the error in the surface's velocity over its speed along the tangent,
        // which falls to nothing at a fold.
        let speed = knot.stretch - knot.spin[2].abs() * up - knot.spin[1].abs() * side;
        let velocity = self.spin.z * up + self.spin.y * side + self.spin.x * (up + side);
        let angle_left = ANGLE_TOLERANCE * allowance - self.rotation;
        position <= tolerance * allowance
            && self.rotation <= ROTATION_TOLERANCE * allowance
            && (knot.stretch == 0.0 || velocity <= angle_left * speed)
    }
}
