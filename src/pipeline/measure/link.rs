//! Running along a spline's pieces: lengths add up, and the frame is carried from each to the next.

use glam::{Quat, Vec3A};

use crate::simd::greater;
use crate::spline::frame::{facing, turned, turned_unnormalized};
use crate::spline::{CurvePieces, LinkedPiece, Piece, Spline, Table};

/// Unit tangents that differ by less than this in each coordinate differ only by rounding.
pub(super) const SAME_TANGENT: f32 = 1e-6;

/// What reaches a piece from those before it.
struct Carried {
    distance: f64,
    /// The frame and the tangent at the end of the last piece, if there was one.
    end: Option<(Quat, Vec3A)>,
    /// Radians by which to roll that frame.
    angle: f64,
}

/// Fills in all that depends on more than one curve, but for the pins.
#[inline(always)]
pub(super) fn link(spline: &Spline, table: &mut Table) {
    let Table { curves, subdivided, linked, .. } = table;
    linked.clear();
    let (mut carried, mut largest_size) = (Carried { distance: 0.0, end: None, angle: 0.0 }, 0.0);
    for (index, curve) in (0..).zip(curves) {
        let (start, first_linked) = (carried.distance, linked.len());
        let pieces = match &curve.pieces {
            CurvePieces::None => &[],
            CurvePieces::Whole => std::slice::from_ref(&curve.whole),
            CurvePieces::Subdivided(range) => &subdivided[range.start as usize..range.end as usize],
            CurvePieces::Chords(chords) => {
                carried.distance += chords.last().map_or(0.0, |last| last.distance);
                let (end, frame) = (carried.distance, Quat::IDENTITY);
                linked.push(LinkedPiece {
                    start,
                    middle: start,
                    end,
                    frame,
                    angle: 0.0,
                    curve: index,
                    number: 0,
                });
                &[]
            }
        };
        for (number, piece) in (0..).zip(pieces) {
            linked.push(carried.pass(piece, spline, index, number));
            largest_size = greater(largest_size, piece.size);
        }
        // A curve too short to change the distance in f64 has no length either.
        if carried.distance == start {
            linked.truncate(first_linked);
        }
        (curve.distance, curve.correction) = ([start, carried.distance], [0.0; 2]);
        curve.linked = first_linked..linked.len();
    }
    (table.length, table.largest_size) = (carried.distance, largest_size);
}

/// The frame at the first node, given the unit tangent there.
#[inline(always)]
fn first_frame(spline: &Spline, tangent: Vec3A) -> Quat {
    let up = spline.nodes()[0].up_or_default().as_vec3a();
    match spline.options().rest_tangent() {
        Some(rest) => turned(facing(rest.as_vec3a(), up), tangent),
        None => facing(tangent, up),
    }
}

impl Carried {
    /// Goes through a piece.
    #[inline(always)]
    fn pass(&mut self, piece: &Piece, spline: &Spline, curve: u32, number: u32) -> LinkedPiece {
        let [start_tangent, tangent, end_tangent] = piece.tangents();
        let entering = match self.end {
            None => first_frame(spline, start_tangent),
            Some((frame, tangent)) if tangent.abs_diff_eq(start_tangent, SAME_TANGENT) => frame,
            Some((frame, _)) => turned(frame, start_tangent),
        };
        // Within a piece the tangent stays within 90° of the middle's, so there is no reversal. Normalizing
        // would make each piece wait twice as long for the one before, so it is scaled by what is known.
        let frame = turned_unnormalized(entering, tangent) * piece.frame_scale;
        let (start, [before, after]) = (self.distance, piece.arc_ends());
        let (middle, angle) = (start - before * piece.size, self.angle - f64::from(piece.start_twist));
        *self = Self {
            distance: middle + after * piece.size,
            end: Some((turned_unnormalized(frame, end_tangent), end_tangent)),
            angle: angle + f64::from(piece.end_twist),
        };
        LinkedPiece { start, middle, end: self.distance, frame, angle, curve, number }
    }
}
