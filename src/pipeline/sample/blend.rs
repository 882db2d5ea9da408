//! Deciding which cells of a blended index can be blended.
//!
//! How far a knot's sample is from the blend of its two neighbours measures the second derivative
//! there, and so the error of blending in the cells beside it. A cell that would miss the
//! tolerance, or that holds a node, gets an exact sample for each of its groups instead. So does one
//! in which the quaternion changes sign, as it does about once in each turn of roll.

use std::mem::offset_of;

use fearless_simd::{Level, dispatch, f32x8, mask32x8, prelude::*};
use glam::Vec3A;

use crate::bend::{MeasuredBend, Placement};
use crate::mesh::{Cells, Knots};
use crate::pipeline::records::Sample;
use crate::precision::{POSITION_ON_LONG_ROAD, POSITION_PER_DIAGONAL, POSITION_PER_LENGTH};
use crate::simd::{LANES, Vec3x8, gather};

/// Blending may use this fraction of the error that a position is allowed.
const ERROR_BUDGET: f64 = 0.25;
/// In radians: about that fraction of the 0.25° allowed.
const ANGLE_TOLERANCE: f32 = 1e-3;
/// The knots that a copy's extent is taken from. A few give one that is too small, which is the safe side.
const EXTENT_KNOTS: usize = 64;

/// A blended quaternion is not of unit length, and normals must be to 5e-4.
const ROTATION_TOLERANCE: f32 = 4e-4;

/// Radians in one cell. Knots a whole turn apart look alike, so their differences cannot tell.
const MAX_TURN: f32 = 0.5;

/// Sets `exact` on the knot of each cell that cannot be blended.
pub(super) fn mark_rough_cells(
    bend: &MeasuredBend,
    placement: &Placement,
    cells: &Cells,
    knots: &mut [Sample],
) {
    if bend.bend.upright || bend.spline.options.ease {
        // These vary what blending takes to be constant between nodes.
        return knots.iter_mut().for_each(|knot| knot.exact = 1);
    }
    let centers =
        knots.iter().step_by(knots.len().div_ceil(EXTENT_KNOTS)).map(|knot| Vec3A::from(knot.center));
    let (min, max) = centers.fold((Vec3A::INFINITY, Vec3A::NEG_INFINITY), |(min, max), center| {
        (min.min(center), max.max(center))
    });
    let allowed = (POSITION_PER_DIAGONAL * f64::from(min.distance(max))).min(POSITION_ON_LONG_ROAD);
    let tolerance = (ERROR_BUDGET * allowed.max(POSITION_PER_LENGTH * bend.spline.length())) as f32;
    let span = bend.mesh.span_unit() as f32;
    dispatch!(Level::new(), simd => for inner in bend.mesh.inner_knots() {
        let samples = &knots[inner.first - 1..][..LANES + 2];
        let mut rough = !is_blendable(simd, inner, samples, tolerance, span).to_bitmask() as u8;
        while rough != 0 {
            let knot = inner.first + rough.trailing_zeros() as usize;
            (knots[knot - 1].exact, knots[knot].exact) = (1, 1);
            rough &= rough - 1;
        }
    });
    mark_breaks(bend, placement, cells, knots);
}

/// Marks the cells in which a pose or its rates may jump.
fn mark_breaks(bend: &MeasuredBend, placement: &Placement, cells: &Cells, knots: &mut [Sample]) {
    let (fractions, mut cell) = (cells.knots.as_slice(), 0);
    while cell + 1 < fractions.len() {
        let smooth_until = bend.spline.smooth_until(placement.unwrapped_distance(fractions[cell]));
        match fractions[cell + 1..].partition_point(|&end| placement.unwrapped_distance(end) < smooth_until) {
            0 => (knots[cell].exact, cell) = (1, cell + 1),
            smooth_cells => cell += smooth_cells,
        }
    }
}

/// For each of eight knots, whether the cells on both its sides can be blended. `samples` are
/// theirs and one more at each end. False where anything is NaN, and where a quaternion changes sign.
#[inline(always)]
fn is_blendable<S: Simd>(
    simd: S,
    knots: &Knots,
    samples: &[Sample],
    tolerance: f32,
    span: f32,
) -> mask32x8<S> {
    let own: [&Sample; LANES] = std::array::from_fn(|lane| &samples[lane + 1]);
    let [.., stretch] = gather(simd, &own, offset_of!(Sample, center));
    let [width, height, ..] = gather(simd, &own, offset_of!(Sample, scale));
    let (up, side) = (
        height.abs() * f32x8::simd_from(simd, knots.extent[0]),
        width.abs() * f32x8::simd_from(simd, knots.extent[1]),
    );
    let [spin_x, spin_y, spin_z, _] = gather(simd, &own, offset_of!(Sample, spin));
    let (weight, allowance) = (f32x8::simd_from(simd, knots.weight), f32x8::simd_from(simd, knots.allowance));

    // Scale is linear between nodes, so it has no deviation.
    let (center, _) = deviation(samples, offset_of!(Sample, center), weight);
    let (rotation, rotation_w) = deviation(samples, offset_of!(Sample, rotation), weight);
    let (spin, _) = deviation(samples, offset_of!(Sample, spin), weight);
    // A quaternion that is off by e, in length or direction, moves a unit vector by up to 4e.
    let radians = rotation_w.mul_add(rotation_w, rotation.dot(rotation)).sqrt() * 4.0;
    let position = center.dot(center).sqrt() + radians * (up + side);
    // A normal turns by the error in the surface's velocity over its speed along the tangent,
    // which falls to nothing at a fold.
    let speed = stretch - spin_z.abs() * up - spin_y.abs() * side;
    let velocity = spin.z.abs() * up + spin.y.abs() * side + spin.x.abs() * (up + side);
    let angle_left = allowance * ANGLE_TOLERANCE - radians;
    let turn = Vec3x8::new(spin_x, spin_y, spin_z) * (f32x8::simd_from(simd, knots.longer_cell) * span);
    position.simd_le(allowance * tolerance)
        & radians.simd_le(allowance * ROTATION_TOLERANCE)
        & (stretch.simd_eq(0.0) | velocity.simd_le(angle_left * speed))
        & turn.dot(turn).simd_le(MAX_TURN * MAX_TURN)
}

/// The row at `offset` of each of the middle eight of ten samples, less the blend of its neighbours'.
#[inline(always)]
fn deviation<S: Simd>(samples: &[Sample], offset: usize, weight: f32x8<S>) -> (Vec3x8<S>, f32x8<S>) {
    let from = |first: usize| std::array::from_fn(|lane| &samples[first + lane]);
    let simd = weight.simd;
    let (before, after) = (gather(simd, &from(0), offset), gather(simd, &from(2), offset));
    let mut own = gather(simd, &from(1), offset);
    for (column, own) in own.iter_mut().enumerate() {
        *own = (before[column] - after[column]).mul_add(weight, *own - before[column]);
    }
    Vec3x8::split(own)
}
