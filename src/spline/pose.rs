//! The frame, scale and their rates of change at one distance, in plain f64.

use std::f64::consts::TAU;

use glam::{DQuat, DVec2, DVec3};

use super::frame::{MIN_UP_SHARE, facing, halfway};
use super::table::Stop;
use super::track::{Leg, Track};
use super::{Frame, chords};

/// What a scale of zero is replaced by for shading, as a share of the scale that it shrank from.
/// Normals then come out as their limit with no special case.
pub(crate) const VANISHING: f64 = 1e-15;

/// A smaller change of direction at a node, in radians, is no corner.
const MIN_CORNER: f64 = 1e-4;

/// Which curve speaks for a node, where rates of change jump and scale and roll may step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Side {
    Before,
    After,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Pose {
    pub center: DVec3,
    /// Takes X to the tangent, Y to up and Z to the side, roll included.
    pub rotation: DQuat,
    /// Width and height.
    pub scale: DVec2,
    /// `scale`, with each zero replaced as [`VANISHING`] describes.
    pub shading_scale: DVec2,
    /// The change of `scale` per unit of distance.
    pub taper: DVec2,
    /// The frame's angular velocity in its own coordinates, in radians per unit of distance.
    pub spin: DVec3,
    /// At a corner, the tangents before and after it.
    pub corner: Option<[DVec3; 2]>,
}

/// The part of a pose that does not depend on scale or roll.
#[derive(Clone, Copy)]
pub(super) struct Course {
    pub center: DVec3,
    pub frame: DQuat,
    /// The frame's angular velocity in world coordinates.
    spin: DVec3,
    /// How far the values that nodes state have gone from one node to the next, from 0 to 1.
    share: f64,
}

impl Track<'_> {
    pub fn pose(&self, distance: f64, side: Side) -> Pose {
        if self.stops.is_empty() {
            return self.continued(self.collapsed_pose(), distance);
        }
        let distance = distance - self.laps_before(distance);
        let stop = &self.stops[self.stop_at(distance)];
        let curve = self.leg(stop.curve as usize);
        let margin = self.node_margin(&curve);
        let (past_start, past_end) = (distance - curve.distance[0], distance - curve.distance[1]);
        if past_start < margin {
            self.pose_at_node(curve.stops.start, past_start, margin, side)
        } else if past_end >= -margin {
            self.pose_at_node(curve.stops.end, past_end, margin, side)
        } else {
            self.dressed(curve, self.course(stop, distance), self.twist_at(distance))
        }
    }

    /// The pose `offset` past the node that comes just before stop `next`.
    fn pose_at_node(&self, next: usize, offset: f64, margin: f64, side: Side) -> Pose {
        let count = self.stops.len();
        let is_end = next == 0 || next == count;
        if is_end && !self.options.closed {
            let (curve, course) = if next == 0 { self.leaving(0) } else { self.arriving(count - 1) };
            let mut pose = self.dressed(curve, course, self.options.twist * course.share);
            let is_outside = if next == 0 { offset < -margin } else { offset > margin };
            if is_outside {
                (pose.taper, pose.spin) = (DVec2::ZERO, DVec3::ZERO);
            }
            return self.continued(pose, offset);
        }
        let (before, after) = (self.arriving((next + count - 1) % count), self.leaving(next % count));
        let (curve, course) = if side == Side::Before { before } else { after };
        let twist = match side {
            Side::Before if is_end => part_turn(self.options.twist),
            _ => self.twist_at(after.0.distance[0]),
        };
        // Centre and frame are the same for both sides, so copies that meet here agree to the bit.
        let tangents = [before.1.frame * DVec3::X, after.1.frame * DVec3::X];
        let center = after.1.center + tangents[usize::from(offset >= 0.0)] * offset;
        let course = Course { center, frame: halfway(before.1.frame, after.1.frame), ..course };
        let corner = (tangents[0].distance(tangents[1]) > MIN_CORNER).then_some(tangents);
        Pose { corner, ..self.dressed(curve, course, twist) }
    }

    fn leaving(&self, stop: usize) -> (Leg<'_>, Course) {
        let stop = &self.stops[stop];
        let curve = self.leg(stop.curve as usize);
        (curve, Course { center: curve.position()[0], share: 0.0, ..self.course(stop, stop.start) })
    }

    fn arriving(&self, stop: usize) -> (Leg<'_>, Course) {
        let stop = &self.stops[stop];
        let curve = self.leg(stop.curve as usize);
        (curve, Course { center: curve.position()[1], share: 1.0, ..self.course(stop, stop.end) })
    }

    /// `pose` moved straight on by `offset`, on a spline that does that past its ends.
    fn continued(&self, mut pose: Pose, offset: f64) -> Pose {
        if !self.options.closed && self.options.compat.is_none() {
            pose.center += pose.rotation * DVec3::X * offset;
        }
        pose
    }

    /// A spline of no length points along +X, with its first node's values.
    fn collapsed_pose(&self) -> Pose {
        let curve = self.leg(0);
        let frame = facing(glam::Vec3A::X, curve.up()[0].as_vec3a()).as_dquat().normalize();
        Pose {
            center: curve.position()[0],
            rotation: frame * DQuat::from_rotation_x(curve.roll()[0]),
            scale: curve.scale()[0],
            shading_scale: curve.scale()[0],
            taper: DVec2::ZERO,
            spin: DVec3::ZERO,
            corner: None,
        }
    }

    fn twist_at(&self, distance: f64) -> f64 {
        self.options.twist * (distance / self.length)
    }

    /// Adds scale and roll to a course.
    fn dressed(&self, curve: Leg<'_>, course: Course, twist: f64) -> Pose {
        let Course { center, frame, spin, share } = course;
        let [share, slope] = self.eased(share);
        let rotation = frame * DQuat::from_rotation_x(mix(curve.roll(), share) + twist);
        let roll_rate =
            (curve.roll()[1] - curve.roll()[0]) * slope / curve.length() + self.options.twist / self.length;
        let scale = mix(curve.scale(), share);
        let shrunk_from = curve.scale()[usize::from(share < 0.5)];
        Pose {
            center,
            rotation,
            scale,
            shading_scale: DVec2::select(scale.cmpeq(DVec2::ZERO), shrunk_from * VANISHING, scale),
            taper: (curve.scale()[1] - curve.scale()[0]) * slope / curve.length(),
            spin: rotation.conjugate() * spin + DVec3::X * roll_rate,
            corner: None,
        }
    }

    pub(super) fn course(&self, stop: &Stop, distance: f64) -> Course {
        let curve = self.leg(stop.curve as usize);
        if self.options.compat.is_some() {
            return splinemesh_course(curve, distance);
        }
        let piece = self.piece(stop);
        let x = piece.parameter_at((distance - stop.middle) / piece.size);
        let [offset, velocity, acceleration] = piece.motion(x);
        let (speed, tangent) = (velocity.length(), velocity.normalize());
        let middle = stop.frame.as_dquat().normalize();
        let carried = shortest_rotation(middle * DVec3::X, tangent) * middle;
        let bending = velocity.cross(acceleration) / (speed.powi(3) * piece.size);
        let share = (distance - curve.distance[0]) / curve.length();

        let mut roll = stop.angle + piece.turn.at(x) + mix(curve.correction, share);
        let mut roll_rate = (curve.correction[1] - curve.correction[0]) / curve.length();
        if self.options.frame == Frame::Up {
            let up = mix(curve.up(), share);
            let local = carried.conjugate() * up;
            let across = local.y.hypot(local.z);
            if across > MIN_UP_SHARE * curve.up()[0].length().max(curve.up()[1].length()) {
                // How the up vector moves, as seen from a frame that does not twist.
                let drift = (curve.up()[1] - curve.up()[0]) / curve.length() - bending.cross(up);
                roll = local.z.atan2(local.y);
                roll_rate = drift.dot(tangent.cross(up)) / (across * across);
            }
        }
        Course {
            center: piece.middle + offset * piece.size,
            frame: carried * DQuat::from_rotation_x(roll),
            spin: bending + tangent * roll_rate,
            share,
        }
    }

    /// The up vector that steers the frame at a distance, where one does so continuously.
    pub fn steering_up(&self, distance: f64) -> Option<DVec3> {
        if self.stops.is_empty() || (self.options.compat.is_none() && self.options.frame != Frame::Up) {
            return None;
        }
        let distance = (distance - self.laps_before(distance)).clamp(0.0, self.length);
        let stop = &self.stops[self.stop_at(distance)];
        let curve = self.leg(stop.curve as usize);
        let share = self.course(stop, distance).share;
        Some(if self.options.compat.is_some() { splinemesh_up(curve, share) } else { mix(curve.up(), share) })
    }
}

fn splinemesh_course(curve: Leg<'_>, distance: f64) -> Course {
    let (center, tangent, share) = chords::at(&curve.chords, distance - curve.distance[0]);
    let up = splinemesh_up(curve, share).try_normalize().unwrap_or(DVec3::Y);
    let frame = facing(tangent.as_vec3a(), up.as_vec3a()).as_dquat().normalize();
    Course { center, frame, spin: DVec3::ZERO, share }
}

/// SplineMesh turns the up vector by the roll about the world's Z axis, and then rolls as well.
fn splinemesh_up(curve: Leg<'_>, share: f64) -> DVec3 {
    DQuat::from_rotation_z(mix(curve.roll(), share)) * mix(curve.up(), share)
}

/// For unit vectors that are not opposite. glam's version rounds tiny angles to none.
fn shortest_rotation(from: DVec3, to: DVec3) -> DQuat {
    DQuat::from_vec4(from.cross(to).extend(1.0 + from.dot(to))).normalize()
}

/// Linear interpolation that is exact at both ends.
fn mix<T: std::ops::Mul<f64, Output = T> + std::ops::Add<Output = T>>([a, b]: [T; 2], share: f64) -> T {
    a * (1.0 - share) + b * share
}

/// What is left of an angle after whole turns: exactly zero if that is only f32 rounding.
fn part_turn(angle: f64) -> f64 {
    let rest = angle - TAU * (angle / TAU).round();
    if rest.abs() <= 2e-7 * angle.abs() { 0.0 } else { rest }
}
