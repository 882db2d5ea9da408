//! From points in eight pieces to their samples. This is the SIMD twin of `reference/pose.rs`.

use std::f32::consts::TAU;
use std::mem::offset_of;

use fearless_simd::{f32x8, mask32x8, prelude::*};

use super::inverse::PiecePoints;
use super::sampler::{PieceSampler, SamplerOptions};
use crate::pipeline::records::Sample;
use crate::precision::{MIN_UP_ACROSS, VANISHING_SCALE};
use crate::simd::{LANES, Quatx8, Records, Vec3x8, half_angle_sin_cos, inverse_sqrt, scatter, splat};

/// Eight points in pieces, with all that their samples are made from.
pub(super) struct Poser<'a, S: Simd> {
    pub points: &'a PiecePoints<S>,
    /// `Piece::twist` at the points.
    pub twist: f32x8<S>,
    /// From the curve's start to its end, 0 to 1.
    pub curve_fraction: f32x8<S>,
    /// `Placement::stretch`.
    pub stretch: f32x8<S>,
    pub samplers: Records<'a, PieceSampler>,
    /// None if no lane has any.
    pub options: Option<Records<'a, SamplerOptions>>,
}

/// Eight frames, and how they turn.
#[derive(Clone, Copy)]
struct Frames<S: Simd> {
    rotation: Quatx8<S>,
    /// The rate of the unit tangent, but for a part along it that has no meaning.
    curvature: Vec3x8<S>,
    /// Turns by which they have yet to be rolled, and the rate of all their roll per unit of distance.
    turns: f32x8<S>,
    turns_rate: f32x8<S>,
}

impl<S: Simd> Poser<'_, S> {
    /// Writes the samples, but for their `distance`.
    #[inline(always)]
    pub fn write(&self, samples: &mut [Sample; LANES]) {
        let (simd, stretch) = (self.stretch.simd, self.stretch);
        let (middle, size) = Vec3x8::split(self.samplers.gather(simd, offset_of!(PieceSampler, middle)));
        let [turns, turns_rate, per_length, per_size] =
            self.samplers.gather(simd, offset_of!(PieceSampler, turns));
        let middle_frame = Quatx8::new(self.samplers.gather(simd, offset_of!(PieceSampler, frame)));
        let [velocity, acceleration] = self.points.derivatives();
        let inverse_speed = inverse_sqrt(velocity.dot(velocity));
        let mut frames = Frames {
            rotation: turned(middle_frame, velocity, inverse_speed),
            curvature: acceleration * (inverse_speed * inverse_speed * per_size),
            turns: self.points.arc.mul_add(turns_rate * size, turns),
            turns_rate,
        };
        // How far the scale has gone from node to node, and the rate of that per unit of distance.
        let (mut progress, mut progress_rate) = (self.curve_fraction, per_length);
        let (mut untwisting, mut upright_lanes) = (self.twist * (1.0 / TAU), None);
        if let Some(options) = self.options {
            let [is_eased, faces_up, is_upright, turns_change] =
                options.gather(simd, offset_of!(SamplerOptions, is_eased));
            let (is_eased, [eased, slope]) = (is_eased.simd_ne(0.0), smoothstep(self.curve_fraction));
            (progress, progress_rate) =
                (is_eased.select(eased, progress), is_eased.select(per_length * slope, per_length));
            // For the roll, easing is a correction to what is linear.
            frames.turns = is_eased
                .select((eased - self.curve_fraction).mul_add(turns_change, frames.turns), frames.turns);
            frames.turns_rate =
                is_eased.select((progress_rate - per_length).mul_add(turns_change, turns_rate), turns_rate);
            let faces_up = faces_up.simd_ne(0.0);
            if faces_up.any_true() {
                self.face_up(options, &mut frames, faces_up, untwisting, per_length);
                untwisting = faces_up.select(splat(simd, 0.0), untwisting);
            }
            upright_lanes = Some(is_upright.simd_ne(0.0));
        }
        let (sin, cos) = half_angle_sin_cos(frames.turns + untwisting);
        let (mut rotation, zero) = (frames.rotation.rolled(sin, cos), splat(simd, 0.0));
        let curvature = rotation.to_local(frames.curvature);
        let mut spin = Vec3x8::new(frames.turns_rate * TAU, -curvature.z, curvature.y);
        let (mut advance, mut climb) = (stretch, zero);
        if let Some(lanes) = upright_lanes
            && lanes.any_true()
        {
            // An upright frame turns only about the vertical, and the spline climbs through it.
            let tangent = velocity * inverse_speed;
            let level_squared = tangent.x.mul_add(tangent.x, tangent.z * tangent.z);
            let level = level_squared.sqrt();
            let (sin, cos) = half_angle_of(tangent.x, -tangent.z, level);
            rotation = Quatx8::select(lanes, Quatx8::new([zero, sin, zero, cos]), rotation);
            spin = Vec3x8::select(
                lanes,
                Vec3x8::new(zero, tangent.cross(frames.curvature).y / level_squared, zero),
                spin,
            );
            (advance, climb) =
                (lanes.select(stretch * level, stretch), lanes.select(stretch * tangent.y, zero));
        }
        scatter(
            &mut *samples,
            offset_of!(Sample, center),
            self.points.position(middle, size).extend(advance),
        );
        scatter(&mut *samples, offset_of!(Sample, rotation), rotation.xyz.extend(rotation.w));
        scatter(
            &mut *samples,
            offset_of!(Sample, scale),
            self.scale_and_taper(progress, progress_rate * stretch),
        );
        scatter(&mut *samples, offset_of!(Sample, spin), (spin * stretch).extend(zero));
        scatter(samples, offset_of!(Sample, miter), [zero, zero, climb, zero]);
    }

    /// The shading scale at some progress from node to node, and its rate, given that of the progress.
    #[inline(always)]
    fn scale_and_taper(&self, progress: f32x8<S>, rate: f32x8<S>) -> [f32x8<S>; 4] {
        let [width, height, end_width, end_height] =
            self.samplers.gather(rate.simd, offset_of!(PieceSampler, scales));
        [
            shading_scale(width, end_width, progress),
            shading_scale(height, end_height, progress),
            (end_width - width) * rate,
            (end_height - height) * rate,
        ]
    }

    /// Rolls some of the frames to face the nodes' up vector. Where that gives no direction, they are
    /// left as the minimal-twist frame.
    #[inline(always)]
    fn face_up(
        &self,
        options: Records<SamplerOptions>,
        frames: &mut Frames<S>,
        lanes: mask32x8<S>,
        untwisting: f32x8<S>,
        per_length: f32x8<S>,
    ) {
        let (first_up, carried_turns) =
            Vec3x8::split(options.gather(per_length.simd, offset_of!(SamplerOptions, up)));
        let (change, _) =
            Vec3x8::split(options.gather(per_length.simd, offset_of!(SamplerOptions, up_change)));
        let (sin, cos) = half_angle_sin_cos(untwisting + carried_turns);
        let frame = frames.rotation.rolled(sin, cos);
        let change = frame.to_local(change);
        let up = change.mul_add(self.curve_fraction, frame.to_local(first_up));
        // How the up vector moves, as seen from the frame.
        let drift = change * per_length - frame.to_local(frames.curvature) * up.x;

        let across_squared = up.y.mul_add(up.y, up.z * up.z);
        let across = across_squared.sqrt();
        let (sin, cos) = half_angle_of(up.y, up.z, across);
        let steers = lanes & across.simd_gt(MIN_UP_ACROSS as f32);
        frames.rotation =
            Quatx8::select(steers, frame.rolled(sin, cos), Quatx8::select(lanes, frame, frames.rotation));
        let rate = up.y.mul_sub(drift.z, up.z * drift.y) / across_squared;
        frames.turns_rate = steers.select(rate.mul_add(1.0 / TAU, frames.turns_rate), frames.turns_rate);
    }
}

/// `frame::turned`, to a velocity's direction. Within a piece that is never a reversal.
#[inline(always)]
fn turned<S: Simd>(frame: Quatx8<S>, velocity: Vec3x8<S>, inverse_speed: f32x8<S>) -> Quatx8<S> {
    let times_i = Vec3x8::new(frame.w, frame.xyz.z, -frame.xyz.y);
    let xyz = velocity.mul_add(frame.xyz.x, times_i.cross(velocity)).mul_add(inverse_speed, frame.xyz);
    let w = velocity.dot(times_i).mul_add(inverse_speed, frame.w);
    let inverse_length = inverse_sqrt(w.mul_add(w, xyz.dot(xyz)));
    Quatx8 { xyz: xyz * inverse_length, w: w * inverse_length }
}

/// The sine and cosine of half the angle of the vector `(x, y)`, which has this length.
#[inline(always)]
fn half_angle_of<S: Simd>(x: f32x8<S>, y: f32x8<S>, length: f32x8<S>) -> (f32x8<S>, f32x8<S>) {
    // Both pairs point along the half angle; each is precise on its own half of the circle.
    let is_ahead = x.simd_ge(0.0);
    let (cos, sin) = (is_ahead.select(length + x, y), is_ahead.select(y, length - x));
    let inverse_length = inverse_sqrt(cos.mul_add(cos, sin * sin));
    (sin * inverse_length, cos * inverse_length)
}

/// One component of `Pose::shading_scale`.
#[inline(always)]
fn shading_scale<S: Simd>(from: f32x8<S>, to: f32x8<S>, progress: f32x8<S>) -> f32x8<S> {
    let scale = from.mul_add(1.0 - progress, to * progress);
    scale.simd_eq(0.0).select(progress.simd_lt(0.5).select(to, from) * VANISHING_SCALE as f32, scale)
}

/// `SplineOptions::eased`: the value and the slope.
#[inline(always)]
fn smoothstep<S: Simd>(x: f32x8<S>) -> [f32x8<S>; 2] {
    [x * x * (3.0 - x * 2.0), x * 6.0 * (1.0 - x)]
}
