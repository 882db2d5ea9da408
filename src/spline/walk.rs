//! Poses at eight distances at once, for callers that move along a spline in order.
//!
//! This is the fast twin of `pose.rs`, for the inside of a piece. Nodes, cusps, the stretches past
//! the ends and `compat` are left to the plain code.

use std::f64::consts::TAU;

use fearless_simd::{f32x8, f64x8, prelude::*};
use glam::DVec3;

use super::Frame;
use super::frame::MIN_UP_SHARE;
use super::piece::{Piece, derivatives};
use super::pose::VANISHING;
use super::table::{Curve, Stop, Table};
use crate::lanes::{Quatx8, Vec3x8, half_angle_sin_cos, splat};

/// Eight poses. See `Pose` for the fields; `scale` is its `shading_scale`.
#[derive(Clone, Copy)]
pub(crate) struct Poses<S: Simd> {
    pub center: Vec3x8<S>,
    pub rotation: Quatx8<S>,
    pub scale: [f32x8<S>; 2],
    pub taper: [f32x8<S>; 2],
    pub spin: Vec3x8<S>,
}

/// A cursor that finds the next piece without searching.
pub(crate) struct Walk<'a> {
    table: &'a Table,
    stop: usize,
}

/// Steps that find a piece's parameter. Their number is fixed, so that a lane's result does not
/// depend on its neighbours, and seams stay bit-identical.
pub(crate) const REFINEMENTS: usize = 2;

/// Eight poses on their way from [`Reach::start`] to [`Reach::finish`].
#[derive(Clone, Copy)]
pub(crate) struct Progress<S: Simd> {
    /// From the curve's start to its end, 0 to 1.
    share: f32x8<S>,
    /// Distance from the piece's middle, and the parameter there.
    arc: f32x8<S>,
    x: f32x8<S>,
    carried: Quatx8<S>,
    /// Only the part of this that lies across the tangent.
    curvature: Vec3x8<S>,
}

/// The part of one piece whose poses can be found eight at a time.
///
/// That is one long chain of dependent operations, so it comes in stages. Taking several reaches
/// through each stage in turn lets the processor overlap them.
#[derive(Clone, Copy)]
pub(crate) struct Reach<'a> {
    table: &'a Table,
    stop: &'a Stop,
    curve: &'a Curve,
    piece: &'a Piece,
    laps: f64,
    start: f64,
    end: f64,
}

impl<'a> Walk<'a> {
    #[inline(always)]
    pub fn new(table: &'a Table) -> Self {
        Self { table, stop: 0 }
    }

    /// The reach that holds `distance`, or `None` if that needs [`Table::pose`].
    #[inline(always)]
    pub fn reach(&mut self, distance: f64) -> Option<Reach<'a>> {
        let table = self.table;
        let laps = table.laps_before(distance);
        let distance = distance - laps;
        let current = table.stops.get(self.stop)?;
        if distance < current.start || distance >= current.end {
            let is_next =
                table.stops.get(self.stop + 1).is_some_and(|next| (next.start..next.end).contains(&distance));
            self.stop = if is_next { self.stop + 1 } else { table.stop_at(distance) };
        }
        let stop = &table.stops[self.stop];
        let curve = &table.curves[stop.curve as usize];
        let piece = curve.pieces.get(stop.piece as usize)?;

        let margin = table.node_margin(curve);
        let is_open = !table.options.closed;
        let start = if is_open && self.stop == 0 { 0.0 } else { stop.start.max(curve.distance[0] + margin) };
        let end = if is_open && self.stop + 1 == table.stops.len() {
            stop.end.next_up()
        } else {
            stop.end.min(curve.distance[1] - margin)
        };
        ((start..end).contains(&distance) && !piece.is_cusp).then_some(Reach {
            table,
            stop,
            curve,
            piece,
            laps,
            start,
            end,
        })
    }
}

impl Reach<'_> {
    /// How many of these distances, counted from the first, lie in the reach.
    #[inline(always)]
    pub fn count<S: Simd>(&self, distances: f64x8<S>) -> usize {
        let distances = distances - self.laps;
        (distances.simd_ge(self.start) & distances.simd_lt(self.end)).to_bitmask().trailing_ones() as usize
    }

    /// Starts on the poses at these distances. Lanes outside the reach hold no meaning.
    #[inline(always)]
    pub fn start<S: Simd>(&self, distances: f64x8<S>) -> Progress<S> {
        let distances = distances - self.laps;
        let share = narrow((distances - self.curve.distance[0]) * self.curve.length().recip()).min(1.0);
        let arc = narrow((distances - self.stop.middle) * self.piece.size.recip());
        let (x, zero) = (self.piece.guess_parameters(arc), splat(distances.simd, 0.0));
        let unknown = Vec3x8::new(zero, zero, zero);
        Progress { share, arc, x, carried: Quatx8 { xyz: unknown, w: zero }, curvature: unknown }
    }

    /// Must be done [`REFINEMENTS`] times.
    #[inline(always)]
    pub fn refine<S: Simd>(&self, progress: &mut Progress<S>) {
        progress.x = self.piece.refine_parameters(progress.x, progress.arc);
    }

    /// Follows the last [`refine`](Self::refine).
    #[inline(always)]
    pub fn orient<S: Simd>(&self, progress: &mut Progress<S>) {
        let (velocity, acceleration) = derivatives(&self.piece.velocity, progress.x);
        let squared = velocity.dot(velocity);
        progress.carried = self.carried(velocity, squared.sqrt());
        progress.curvature = acceleration * (1.0 / (squared * self.piece.size as f32));
    }

    /// Follows [`orient`](Self::orient). Centres are relative to `origin`.
    #[inline(always)]
    pub fn finish<S: Simd>(&self, progress: &Progress<S>, origin: DVec3) -> Poses<S> {
        let Self { table, stop, curve, piece, .. } = *self;
        let Progress { share, arc, x, carried, curvature } = *progress;
        let (simd, per_length) = (x.simd, curve.length().recip());
        let stated_rate = (curve.roll[1] - curve.roll[0]) * per_length + table.options.twist / table.length;
        let correction_rate = (curve.correction[1] - curve.correction[0]) * per_length;
        let past_node = stop.middle - curve.distance[0];
        let stated =
            curve.roll[0] + table.options.twist / table.length * curve.distance[0] + stated_rate * past_node;
        let untwisted = stop.angle + curve.correction[0] + correction_rate * past_node;
        let turn = piece.turn.at_lanes(x) * (1.0 / TAU) as f32;

        let mut roll_rate = splat(simd, (stated_rate + correction_rate) as f32);
        let (mut eased, mut slope, mut easing_turn) = (share, splat(simd, 1.0), splat(simd, 0.0));
        if table.options.ease {
            // `Table::eased`, as a correction to the linear roll.
            let change = curve.roll[1] - curve.roll[0];
            (eased, slope) = (share * share * (3.0 - share * 2.0), share * 6.0 * (1.0 - share));
            easing_turn = (eased - share) * (change / TAU) as f32;
            roll_rate += (slope - 1.0) * (change * per_length) as f32;
        }
        let rotation = if table.options.frame == Frame::Up {
            let (sin, cos) = half_angle_sin_cos(turn + fraction_of_turn(untwisted));
            let (upright, rate) = self.upright(carried.rolled(sin, cos), curvature, share);
            roll_rate += rate;
            let (sin, cos) = half_angle_sin_cos(self.turns(arc, stated, stated_rate) + easing_turn);
            upright.rolled(sin, cos)
        } else {
            let (sin, cos) = half_angle_sin_cos(
                self.turns(arc, stated + untwisted, stated_rate + correction_rate) + easing_turn + turn,
            );
            carried.rolled(sin, cos)
        };

        let curvature = rotation.to_local(curvature);
        let [from, to] = curve.scale;
        let taper = ((to - from) * per_length).as_vec2();
        Poses {
            center: self.centers(x, origin),
            rotation,
            scale: [shading_scale(from.x, to.x, eased), shading_scale(from.y, to.y, eased)],
            taper: [slope * taper.x, slope * taper.y],
            spin: Vec3x8::new(roll_rate, -curvature.z, curvature.y),
        }
    }

    #[inline(always)]
    fn centers<S: Simd>(&self, x: f32x8<S>, origin: DVec3) -> Vec3x8<S> {
        let (simd, [v0, v1, v2]) = (x.simd, &self.piece.velocity);
        let curving = Vec3x8::splat(simd, v2).mul_add(x * (2.0 / 3.0), Vec3x8::splat(simd, v1));
        let mean_velocity = curving.mul_add(x * 0.5, Vec3x8::splat(simd, v0));
        let middle = (self.piece.middle - origin).as_vec3().to_array();
        mean_velocity.mul_add(x * self.piece.size as f32, Vec3x8::splat(simd, &middle))
    }

    /// The middle's frame after the shortest rotation to each velocity; see `frame::turned`.
    #[inline(always)]
    fn carried<S: Simd>(&self, velocity: Vec3x8<S>, speed: f32x8<S>) -> Quatx8<S> {
        let simd = speed.simd;
        let [x, y, z, w] = self.stop.frame.to_array();
        let times_i = Vec3x8::splat(simd, &[w, z, -y]);
        let xyz = Vec3x8::splat(simd, &[x, y, z])
            .mul_add(speed, velocity.mul_add(splat(simd, x), times_i.cross(velocity)));
        let w = speed.mul_add(w, velocity.dot(times_i));
        let inverse_length = 1.0 / w.mul_add(w, xyz.dot(xyz)).sqrt();
        Quatx8 { xyz: xyz * inverse_length, w: w * inverse_length }
    }

    /// An angle in turns, given its radians at the middle and their rate per unit of distance.
    #[inline(always)]
    fn turns<S: Simd>(&self, arc: f32x8<S>, at_middle: f64, rate: f64) -> f32x8<S> {
        arc.mul_add((rate * self.piece.size * (1.0 / TAU)) as f32, fraction_of_turn(at_middle))
    }

    /// Rolls each frame to face the nodes' up vector, and gives the rate of that roll.
    #[inline(always)]
    fn upright<S: Simd>(
        &self,
        frame: Quatx8<S>,
        curvature: Vec3x8<S>,
        share: f32x8<S>,
    ) -> (Quatx8<S>, f32x8<S>) {
        let (simd, [from, to]) = (share.simd, self.curve.up);
        let (from, to) = (from / from.length().max(to.length()), to / from.length().max(to.length()));
        let change = frame.to_local(Vec3x8::splat(simd, &(to - from).as_vec3().to_array()));
        let up = change.mul_add(share, frame.to_local(Vec3x8::splat(simd, &from.as_vec3().to_array())));
        let drift =
            change * splat(simd, self.curve.length().recip() as f32) - frame.to_local(curvature) * up.x;

        let across_squared = up.y.mul_add(up.y, up.z * up.z);
        let across = across_squared.sqrt();
        // Both pairs point along the half angle; each is precise on its own half of the circle.
        let is_above = up.y.simd_ge(0.0);
        let (cos, sin) = (is_above.select(across + up.y, up.z), is_above.select(up.z, across - up.y));
        let inverse_length = 1.0 / cos.mul_add(cos, sin * sin).sqrt();
        let steers = across.simd_gt(MIN_UP_SHARE as f32);
        let (zero, one) = (splat(simd, 0.0), splat(simd, 1.0));
        (
            frame.rolled(steers.select(sin * inverse_length, zero), steers.select(cos * inverse_length, one)),
            steers.select(up.y.mul_sub(drift.z, up.z * drift.y) / across_squared, zero),
        )
    }
}

/// Radians as turns, less whole turns, which would only cost f32 its precision.
#[inline(always)]
fn fraction_of_turn(angle: f64) -> f32 {
    let turns = angle * (1.0 / TAU);
    (turns - turns.round_ties_even()) as f32
}

#[inline(always)]
fn shading_scale<S: Simd>(from: f64, to: f64, share: f32x8<S>) -> f32x8<S> {
    let (from, to) = (splat(share.simd, from as f32), splat(share.simd, to as f32));
    let scale = from.mul_add(1.0 - share, to * share);
    scale.simd_eq(0.0).select(share.simd_lt(0.5).select(to, from) * VANISHING as f32, scale)
}

#[inline(always)]
fn narrow<S: Simd>(values: f64x8<S>) -> f32x8<S> {
    let (low, high) = values.split();
    low.narrow(high)
}
