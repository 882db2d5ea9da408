//! Poses at eight distances at once, inside one piece.
//!
//! This is the fast twin of `pose.rs`. Nodes, cusps, the stretches past the ends and `compat` are
//! left to the plain code.

use std::f64::consts::TAU;

use fearless_simd::{f32x8, f64x8, prelude::*};
use glam::{DVec2, DVec3};

use super::Frame;
use super::frame::MIN_UP_SHARE;
use super::inverse::{Guess, Search};
use super::piece::Piece;
use super::pose::VANISHING;
use super::table::{Stop, Table};
use super::track::{Leg, Track};
use crate::lanes::{Quatx8, Vec3x8, half_angle_sin_cos, inverse_sqrt, splat};

/// Eight poses. See `Pose` for the fields; `scale` is its `shading_scale`.
#[derive(Clone, Copy)]
pub(crate) struct Poses<S: Simd> {
    pub center: Vec3x8<S>,
    pub rotation: Quatx8<S>,
    pub scale: [f32x8<S>; 2],
    pub taper: [f32x8<S>; 2],
    pub spin: Vec3x8<S>,
}

/// Eight places in a piece.
#[derive(Clone, Copy)]
pub(super) struct Places<S: Simd> {
    /// From the curve's start to its end, 0 to 1.
    share: f32x8<S>,
    pub search: Search<S>,
}

/// Eight frames, and how the spline turns there.
#[derive(Clone, Copy)]
pub(super) struct Frames<S: Simd> {
    rotation: Quatx8<S>,
    /// Only the part of this that lies across the tangent has a meaning.
    curvature: Vec3x8<S>,
    roll_rate: f32x8<S>,
}

/// A piece on the spline, with all that does not depend on the distance worked out.
pub(super) struct Reach<'a> {
    table: &'a Table,
    stop: &'a Stop,
    curve: Leg<'a>,
    pub piece: &'a Piece,
    guess: Guess,
    /// One over the curve's length, and over the piece's size.
    per_length: f64,
    per_size: f64,
    /// The piece's middle, relative to the origin, and its size.
    middle: [f32; 3],
    size: f32,
    /// Width and height at the curve's start and end, and their change per unit of distance.
    scale: [[f32; 2]; 2],
    taper: [f32; 2],
    /// The roll that is linear in distance: turns at the middle, turns per unit of size, and radians
    /// per unit of distance.
    turns: f32,
    turns_rate: f32,
    roll_rate: f32,
}

impl<'a> Reach<'a> {
    #[inline(always)]
    pub fn new(track: Track<'a>, stop: &'a Stop, origin: DVec3) -> Self {
        let (table, curve) = (track.table, track.leg(stop.curve as usize));
        let (piece, twist_rate) = (table.piece(stop), table.options.twist / table.length);
        let [per_length, per_size] = DVec2::new(curve.length(), piece.size).recip().to_array();
        let ([mut from, mut to], mut angle) = (curve.roll(), twist_rate * stop.middle);
        if table.options.frame != Frame::Up {
            (from, to, angle) = (from + curve.correction[0], to + curve.correction[1], angle + stop.angle);
        }
        let node_rate = (to - from) * per_length;
        let (angle, rate) =
            (angle + from + node_rate * (stop.middle - curve.distance[0]), node_rate + twist_rate);
        let [from, to] = curve.scale();
        Self {
            table,
            stop,
            curve,
            piece,
            guess: Guess::new(piece),
            per_length,
            per_size,
            middle: (piece.middle - origin).as_vec3().to_array(),
            size: piece.size as f32,
            scale: [from.as_vec2().to_array(), to.as_vec2().to_array()],
            taper: ((to - from) * per_length).as_vec2().to_array(),
            turns: fraction_of_turn(angle),
            turns_rate: (rate * piece.size * (1.0 / TAU)) as f32,
            roll_rate: rate as f32,
        }
    }

    /// The first stage, for distances on the first lap. Lanes outside the piece hold no meaning.
    #[inline(always)]
    pub fn places<S: Simd>(&self, distances: f64x8<S>) -> Places<S> {
        Places {
            share: narrow((distances - self.curve.distance[0]) * self.per_length).min(1.0),
            search: self.guess.search(narrow((distances - self.stop.middle) * self.per_size)),
        }
    }

    /// Once the places are found: the middle's frame after the shortest rotation to the tangent at
    /// each. See `frame::turned`.
    #[inline(always)]
    pub fn carry<S: Simd>(&self, places: &Places<S>) -> Frames<S> {
        let (velocity, acceleration) = self.piece.derivatives(places.search.x);
        let (simd, pace) = (velocity.x.simd, inverse_sqrt(velocity.dot(velocity)));
        let [x, y, z, w] = self.stop.frame.as_ref();
        let (frame, w) = (Vec3x8::splat(simd, &[*x, *y, *z]), splat(simd, *w));
        let times_i = Vec3x8::new(w, frame.z, -frame.y);
        let xyz = velocity.mul_add(frame.x, times_i.cross(velocity)).mul_add(pace, frame);
        let w = velocity.dot(times_i).mul_add(pace, w);
        let inverse_length = inverse_sqrt(w.mul_add(w, xyz.dot(xyz)));
        Frames {
            rotation: Quatx8 { xyz: xyz * inverse_length, w: w * inverse_length },
            curvature: acceleration * (pace * pace * self.per_size as f32),
            roll_rate: splat(simd, self.roll_rate),
        }
    }

    /// Follows [`carry`](Self::carry), and turns the frames about their tangents.
    #[inline(always)]
    pub fn roll<S: Simd>(&self, places: &Places<S>, frames: &mut Frames<S>) {
        let Places { share, search: Search { arc, x, .. } } = *places;
        let mut turns = arc.mul_add(self.turns_rate, self.turns);
        if self.table.options.ease {
            // As a correction to the linear roll.
            let ([eased, slope], change) = (eased(share), self.curve.roll()[1] - self.curve.roll()[0]);
            turns += (eased - share) * (change / TAU) as f32;
            frames.roll_rate += (slope - 1.0) * (change * self.per_length) as f32;
        }
        let untwisting = self.piece.turn.at_lanes(x) * (1.0 / TAU) as f32;
        if self.table.options.frame == Frame::Up {
            let (sin, cos) = half_angle_sin_cos(untwisting + fraction_of_turn(self.stop.angle));
            frames.rotation = frames.rotation.rolled(sin, cos);
            self.face_up(share, frames);
        } else {
            turns += untwisting;
        }
        let (sin, cos) = half_angle_sin_cos(turns);
        frames.rotation = frames.rotation.rolled(sin, cos);
    }

    /// Follows [`roll`](Self::roll).
    #[inline(always)]
    pub fn poses<S: Simd>(&self, places: &Places<S>, frames: &Frames<S>) -> Poses<S> {
        let Places { mut share, search: Search { x, .. } } = *places;
        let mut taper = [splat(x.simd, self.taper[0]), splat(x.simd, self.taper[1])];
        if self.table.options.ease {
            let [eased, slope] = eased(share);
            (share, taper) = (eased, [taper[0] * slope, taper[1] * slope]);
        }
        let [v0, v1, v2] = self.piece.velocity_lanes(x.simd);
        let mean_velocity = v2.mul_add(x * (2.0 / 3.0), v1).mul_add(x * 0.5, v0);
        let curvature = frames.rotation.to_local(frames.curvature);
        Poses {
            center: mean_velocity.mul_add(x * self.size, Vec3x8::splat(x.simd, &self.middle)),
            rotation: frames.rotation,
            scale: [self.shading_scale(0, share), self.shading_scale(1, share)],
            taper,
            spin: Vec3x8::new(frames.roll_rate, -curvature.z, curvature.y),
        }
    }

    #[inline(always)]
    fn shading_scale<S: Simd>(&self, axis: usize, share: f32x8<S>) -> f32x8<S> {
        let (from, to) = (splat(share.simd, self.scale[0][axis]), splat(share.simd, self.scale[1][axis]));
        let scale = from.mul_add(1.0 - share, to * share);
        scale.simd_eq(0.0).select(share.simd_lt(0.5).select(to, from) * VANISHING as f32, scale)
    }

    /// Rolls each frame to face the nodes' up vector.
    #[inline(always)]
    fn face_up<S: Simd>(&self, share: f32x8<S>, frames: &mut Frames<S>) {
        let (simd, frame, [from, to]) = (share.simd, frames.rotation, self.curve.up());
        let unit = from.length_squared().max(to.length_squared()).sqrt().recip();
        let change = frame.to_local(Vec3x8::splat(simd, &((to - from) * unit).as_vec3().to_array()));
        let up =
            change.mul_add(share, frame.to_local(Vec3x8::splat(simd, &(from * unit).as_vec3().to_array())));
        let drift = change * splat(simd, self.per_length as f32) - frame.to_local(frames.curvature) * up.x;

        let across_squared = up.y.mul_add(up.y, up.z * up.z);
        let across = across_squared.sqrt();
        // Both pairs point along the half angle; each is precise on its own half of the circle.
        let is_above = up.y.simd_ge(0.0);
        let (cos, sin) = (is_above.select(across + up.y, up.z), is_above.select(up.z, across - up.y));
        let inverse_length = inverse_sqrt(cos.mul_add(cos, sin * sin));
        let steers = across.simd_gt(MIN_UP_SHARE as f32);
        let (zero, one) = (splat(simd, 0.0), splat(simd, 1.0));
        frames.rotation =
            frame.rolled(steers.select(sin * inverse_length, zero), steers.select(cos * inverse_length, one));
        frames.roll_rate += steers.select(up.y.mul_sub(drift.z, up.z * drift.y) / across_squared, zero);
    }
}

/// `Table::eased`.
#[inline(always)]
fn eased<S: Simd>(share: f32x8<S>) -> [f32x8<S>; 2] {
    [share * share * (3.0 - share * 2.0), share * 6.0 * (1.0 - share)]
}

/// Radians as turns, less whole turns, which would only cost f32 its precision.
#[inline(always)]
fn fraction_of_turn(angle: f64) -> f32 {
    let turns = angle * (1.0 / TAU);
    (turns - turns.round_ties_even()) as f32
}

#[inline(always)]
fn narrow<S: Simd>(values: f64x8<S>) -> f32x8<S> {
    let (low, high) = values.split();
    low.narrow(high)
}
