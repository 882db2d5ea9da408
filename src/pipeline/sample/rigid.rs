//! The samples of rigid copies.
//!
//! A copy's direction is the difference of two points that may be close together and far from the
//! origin, so those points are in f64. Only their parameters come from the lanes, and an error in a
//! parameter just moves a point along the curve.

use arrayvec::ArrayVec;
use fearless_simd::{Level, dispatch, prelude::*};
use glam::{DVec3, Quat, Vec2};

use super::inverse::PiecePoints;
use super::locate::Locator;
use crate::bend::MeasuredBend;
use crate::pipeline::records::{PlacedCopy, Sample};
use crate::reference::RigidCopy;
use crate::simd::{LANES, Records};
use crate::spline::{MeasuredSpline, Piece};

/// A parameter in f32 is off by about 1e-7 of its piece's size. A chord under this fraction of that size
/// would be off by a thousandth of itself, and is left to the reference.
const MIN_CHORD: f64 = 1e-4;

/// Writes the samples of the copies that are rigid, but for their `distance`. Each copy's first sample holds
/// the spline's pose at its middle.
pub(super) fn write_rigid_samples(bends: &[MeasuredBend], copies: &[PlacedCopy], samples: &mut [Sample]) {
    let (mut rigid, mut hint) = (copies.iter().filter(|copy| bends[copy.bend].bend.is_rigid()).peekable(), 0);
    while rigid.peek().is_some() {
        let few: ArrayVec<&PlacedCopy, { LANES / 2 }> = rigid.by_ref().take(LANES / 2).collect();
        let ends = few
            .iter()
            .flat_map(|copy| [0.0, 1.0].map(|end| (bends[copy.bend].spline, copy.placement.distance(end))));
        let centers = centers(ends, &mut hint);
        for (copy, &ends) in few.iter().zip(centers.as_chunks().0) {
            let (bend, samples) = (&bends[copy.bend], &mut samples[copy.samples.clone()]);
            let rigid = rigid_copy(bend, copy, ends, &samples[0]);
            let middle = Sample::new(&rigid.middle, bend.origin);
            for (sample, &fraction) in
                samples.iter_mut().zip(bend.mesh.index().sampled_fractions().as_slice())
            {
                *sample =
                    Sample { center: (rigid.center(fraction) - bend.origin).as_vec3().to_array(), ..middle };
            }
        }
    }
}

/// The points at up to eight distances, each on its own spline.
fn centers<'a>(
    distances: impl Iterator<Item = (MeasuredSpline<'a>, f64)>,
    hint: &mut usize,
) -> [DVec3; LANES] {
    let (mut centers, mut pieces, mut arcs) = ([DVec3::ZERO; LANES], [&Piece::EMPTY; LANES], [0.0; LANES]);
    let mut is_located = [false; LANES];
    for (lane, (spline, distance)) in distances.enumerate() {
        if let Some(located) = Locator::new(spline).locate(distance, hint) {
            let arc = (distance - located.laps - located.linked.middle) / located.piece.size;
            (pieces[lane], arcs[lane], is_located[lane]) = (located.piece, arc as f32, true);
        } else {
            centers[lane] = spline.center(distance);
        }
    }
    let xs = dispatch!(Level::new(), simd => PiecePoints::at(Records { lanes: &pieces, are_one: false }, arcs.simd_into(simd)).x.to_array());
    for lane in (0..LANES).filter(|&lane| is_located[lane]) {
        centers[lane] = pieces[lane].point(xs[lane].into());
    }
    centers
}

#[inline]
fn rigid_copy(bend: &MeasuredBend, copy: &PlacedCopy, ends: [DVec3; 2], middle: &Sample) -> RigidCopy {
    let frame = Quat::from_array(middle.rotation).as_dquat().normalize();
    // Nor is the shortest rotation steady enough in f32 if the chord runs against the tangent.
    let is_steady = (ends[1] - ends[0]).dot(frame * DVec3::X) > MIN_CHORD * bend.spline.table.largest_size;
    if is_steady && !bend.bend.is_placed() {
        bend.rigid_copy_between(&copy.placement, ends, frame, [Vec2::from(middle.scale).as_dvec2(); 2])
    } else {
        bend.rigid_copy(&copy.placement)
    }
}
