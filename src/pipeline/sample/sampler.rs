//! What one bend needs to know of one piece, worked out once for all the samples in it.
//!
//! The fields come in rows of four, which is how SIMD code moves them. Angles are in turns, less whole
//! turns, which would only cost f32 its precision.

use std::f64::consts::TAU;

use bytemuck::{Pod, Zeroable};
use glam::DVec3;

use super::locate::Located;
use crate::bend::MeasuredBend;
use crate::spline::{Frame, MeasuredSpline};

const TURNS_PER_RADIAN: f64 = 1.0 / TAU;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(16))]
pub(super) struct PieceSampler {
    /// The piece's middle, relative to the bend's origin, and its size.
    pub middle: [f32; 3],
    pub size: f32,
    /// The quaternion of `LinkedPiece::frame`.
    pub frame: [f32; 4],
    /// Width and height at the curve's start, and at its end.
    pub scales: [[f32; 2]; 2],
    /// The roll that is linear in distance: at the middle, and per unit of distance.
    pub turns: f32,
    pub turns_rate: f32,
    /// One over the curve's length, and over the piece's size.
    pub per_length: f32,
    pub per_size: f32,
}

/// The rest of a sampler, which few bends need. It is all zeros for the others.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(16))]
pub(super) struct SamplerOptions {
    /// Each of these three is 1 if the bend has that option, or else 0.
    pub is_eased: f32,
    pub faces_up: f32,
    pub is_upright: f32,
    /// From the roll of the curve's first node to that of its second, whole turns included.
    pub turns_change: f32,
    /// The first node's up, and the change to the second's, at a modest length.
    pub up: [f32; 3],
    /// `LinkedPiece::angle`, which is not in [`PieceSampler::turns`] if the frame faces up.
    pub carried_turns: f32,
    pub up_change: [f32; 3],
    padding: f32,
}

/// What the samplers of one bend have in common.
#[derive(Clone, Copy)]
pub(super) struct BendSampler<'a> {
    spline: MeasuredSpline<'a>,
    origin: DVec3,
    /// The spline's own twist, in radians per unit of distance.
    twist_rate: f64,
    faces_up: bool,
    is_upright: bool,
    pub has_options: bool,
}

impl<'a> BendSampler<'a> {
    #[inline(always)]
    pub fn new(&MeasuredBend { spline, bend, origin, .. }: &MeasuredBend<'a>) -> Self {
        let (faces_up, is_upright) = (spline.options.frame == Frame::Up, bend.upright && !bend.is_rigid());
        let (twist_rate, has_options) =
            (spline.options.twist / spline.length(), faces_up | is_upright | spline.options.ease);
        Self { spline, origin, twist_rate, faces_up, is_upright, has_options }
    }

    /// `per_length` and `per_size` are those fields, before rounding.
    #[inline(always)]
    pub fn piece_sampler(
        &self,
        &Located { linked, curve, piece, .. }: &Located,
        [per_length, per_size]: [f64; 2],
    ) -> PieceSampler {
        let nodes = self.spline.nodes_of(linked.curve as usize);
        let (from, to) = (nodes.roll()[0] + curve.correction[0], nodes.roll()[1] + curve.correction[1]);
        let node_rate = (to - from) * per_length;
        let carried = if self.faces_up { 0.0 } else { linked.angle };
        let angle = carried
            + from
            + node_rate * (linked.middle - curve.distance[0])
            + self.twist_rate * linked.middle;
        PieceSampler {
            middle: (DVec3::from(piece.middle) - self.origin).as_vec3().to_array(),
            size: piece.size as f32,
            frame: linked.frame.to_array(),
            scales: [nodes.scale()[0].as_vec2().to_array(), nodes.scale()[1].as_vec2().to_array()],
            turns: fraction_of_turn(angle),
            turns_rate: ((node_rate + self.twist_rate) * TURNS_PER_RADIAN) as f32,
            per_length: per_length as f32,
            per_size: per_size as f32,
        }
    }

    #[inline(always)]
    pub fn options(&self, &Located { linked, .. }: &Located) -> SamplerOptions {
        let nodes = self.spline.nodes_of(linked.curve as usize);
        let [from, to] = nodes.up();
        let unit = from.length_squared().max(to.length_squared()).sqrt().recip();
        SamplerOptions {
            is_eased: self.spline.options.ease.into(),
            faces_up: self.faces_up.into(),
            is_upright: self.is_upright.into(),
            turns_change: ((nodes.roll()[1] - nodes.roll()[0]) * TURNS_PER_RADIAN) as f32,
            up: (from * unit).as_vec3().to_array(),
            carried_turns: fraction_of_turn(linked.angle),
            up_change: ((to - from) * unit).as_vec3().to_array(),
            padding: 0.0,
        }
    }
}

/// Radians as turns, less whole turns.
#[inline(always)]
fn fraction_of_turn(angle: f64) -> f32 {
    let turns = angle * TURNS_PER_RADIAN;
    (turns - turns.round_ties_even()) as f32
}
