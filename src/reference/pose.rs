//! The frame, the scale and their rates of change at one distance along a spline.

use std::f64::consts::TAU;

use glam::{DQuat, DVec2, DVec3};

use crate::bend::Side;
use crate::precision::{MIN_UP_ACROSS, VANISHING_SCALE, WHOLE_TURNS};
use crate::spline::frame::{facing, halfway};
use crate::spline::{Frame, LinkedPiece, MeasuredSpline, Piece, compat};

/// A smaller change of direction at a node, in radians, is no corner.
const MIN_CORNER: f64 = 1e-4;
/// Newton's method squares its error, so after a smaller step than this the parameter is within 1e-10.
const SETTLED_STEP: f64 = 1e-5;
const MAX_STEPS: usize = 12;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Pose {
    pub center: DVec3,
    /// Takes X to the tangent, Y to up and Z to the side, roll included.
    pub rotation: DQuat,
    /// Width and height.
    pub scale: DVec2,
    /// `scale`, with each zero replaced as [`VANISHING_SCALE`] describes.
    pub shading_scale: DVec2,
    /// The change of `scale` per unit of distance.
    pub taper: DVec2,
    /// The frame's angular velocity in its own coordinates, in radians per unit of distance. At a mitred
    /// corner the frame is that of its own leg.
    pub spin: DVec3,
    /// At a corner, the tangents before and after it.
    pub corner: Option<[DVec3; 2]>,
}

/// The part of a pose that does not depend on scale or roll.
#[derive(Clone, Copy)]
pub(crate) struct CurvePoint {
    pub center: DVec3,
    pub frame: DQuat,
    /// The frame's angular velocity in world coordinates.
    spin: DVec3,
    curve: usize,
    /// How far the values that nodes state have gone from one node to the next, from 0 to 1.
    fraction: f64,
}

impl MeasuredSpline<'_> {
    /// The pose at any distance. At a node, `side` says whose rates of change it has.
    pub fn pose(&self, distance: f64, side: Side) -> Pose {
        if self.table.linked.is_empty() {
            return self.continued(self.collapsed_pose(), distance);
        }
        let distance = distance - self.laps_before(distance);
        let linked = &self.table.linked[self.piece_at(distance)];
        let curve = self.curve_of(linked);
        let margin = self.node_margin(curve);
        let (past_start, past_end) = (distance - curve.distance[0], distance - curve.distance[1]);
        if past_start < margin {
            self.pose_at_node(curve.linked.start, past_start, margin, side)
        } else if past_end >= -margin {
            self.pose_at_node(curve.linked.end, past_end, margin, side)
        } else {
            self.with_scale_and_roll(self.curve_point(linked, distance), self.twist_at(distance))
        }
    }

    /// The centre of the pose at any distance. Exactly at a node that takes no more than looking it up.
    pub fn center(&self, distance: f64) -> DVec3 {
        match self.table.linked.get(self.piece_at(distance)) {
            Some(linked) if linked.number == 0 && linked.start == distance => {
                self.nodes[linked.curve as usize].position.into()
            }
            _ => self.pose(distance, Side::After).center,
        }
    }

    /// The pose `offset` past the node that comes just before piece `next`.
    fn pose_at_node(&self, next: usize, offset: f64, margin: f64, side: Side) -> Pose {
        let count = self.table.linked.len();
        let is_end = next == 0 || next == count;
        if is_end && !self.options.closed {
            let point = if next == 0 { self.leaving(0) } else { self.arriving(count - 1) };
            let mut pose = self.with_scale_and_roll(point, self.options.twist * point.fraction);
            let is_outside = if next == 0 { offset < -margin } else { offset > margin };
            if is_outside {
                (pose.taper, pose.spin) = (DVec2::ZERO, DVec3::ZERO);
            }
            return self.continued(pose, offset);
        }
        let (before, after) = (self.arriving((next + count - 1) % count), self.leaving(next % count));
        let twist = match side {
            Side::Before if is_end => less_whole_turns(self.options.twist),
            _ => self.twist_at(self.table.curves[after.curve].distance[0]),
        };
        // Centre and frame are the same for both sides, so copies that meet here agree to the bit.
        let tangents = [before.frame * DVec3::X, after.frame * DVec3::X];
        let leg = if side == Side::Before { before } else { after };
        let point = CurvePoint {
            center: after.center + tangents[usize::from(offset >= 0.0)] * offset,
            frame: halfway(before.frame, after.frame),
            ..leg
        };
        let corner = (tangents[0].distance(tangents[1]) > MIN_CORNER).then_some(tangents);
        let mut pose = Pose { corner, ..self.with_scale_and_roll(point, twist) };
        if corner.is_some() && self.options.miter_limit.is_some() {
            pose.spin = self.with_scale_and_roll(leg, twist).spin;
        }
        pose
    }

    /// The pose on one curve, which must have some length. At its ends that is its own, and never halfway to the next.
    pub fn pose_on_curve(&self, curve: usize, distance: f64) -> Pose {
        let (linked, [start, end]) = (&self.table.curves[curve].linked, self.table.curves[curve].distance);
        let point = match distance {
            _ if distance <= start => self.leaving(linked.start),
            _ if distance >= end => self.arriving(linked.end - 1),
            _ => self.curve_point(&self.table.linked[self.piece_at(distance)], distance),
        };
        self.with_scale_and_roll(point, self.twist_at(distance.clamp(start, end)))
    }

    /// The frame, before roll and twist, at the node that comes just before piece `next`.
    pub fn frame_at_node(&self, next: usize) -> DQuat {
        let count = self.table.linked.len();
        match next {
            0 if !self.options.closed => self.leaving(0).frame,
            _ if next == count && !self.options.closed => self.arriving(count - 1).frame,
            _ => halfway(self.arriving((next + count - 1) % count).frame, self.leaving(next % count).frame),
        }
    }

    /// The start of a piece that is its curve's first.
    fn leaving(&self, piece: usize) -> CurvePoint {
        let linked = &self.table.linked[piece];
        let point = self.curve_point(linked, linked.start);
        CurvePoint { center: self.nodes_of(point.curve).position()[0], fraction: 0.0, ..point }
    }

    /// The end of a piece that is its curve's last.
    fn arriving(&self, piece: usize) -> CurvePoint {
        let linked = &self.table.linked[piece];
        let point = self.curve_point(linked, linked.end);
        CurvePoint { center: self.nodes_of(point.curve).position()[1], fraction: 1.0, ..point }
    }

    /// `pose` moved straight on by `offset`, on a spline that does that past its ends.
    fn continued(&self, mut pose: Pose, offset: f64) -> Pose {
        if !self.options.closed && self.options.compat.is_none() {
            pose.center += pose.rotation * DVec3::X * offset;
        }
        pose
    }

    /// A spline of no length points along its rest direction or +X, with its first node's values.
    fn collapsed_pose(&self) -> Pose {
        let nodes = self.nodes_of(0);
        let tangent = self.options.rest_tangent().unwrap_or(DVec3::X);
        let frame = facing(tangent.as_vec3a(), nodes.up()[0].as_vec3a()).as_dquat().normalize();
        Pose {
            center: nodes.position()[0],
            rotation: frame * DQuat::from_rotation_x(nodes.roll()[0]),
            scale: nodes.scale()[0],
            shading_scale: nodes.scale()[0],
            taper: DVec2::ZERO,
            spin: DVec3::ZERO,
            corner: None,
        }
    }

    /// The spline's own twist as far as a distance, in radians.
    pub fn twist_at(&self, distance: f64) -> f64 {
        self.options.twist * (distance / self.length())
    }

    /// `twist` is the spline's own, in radians, as far as the point.
    fn with_scale_and_roll(&self, point: CurvePoint, twist: f64) -> Pose {
        let (nodes, length) = (self.nodes_of(point.curve), self.table.curves[point.curve].length());
        let ([eased, slope], roll, scales) =
            (self.options.eased(point.fraction), nodes.roll(), nodes.scale());
        let rotation = point.frame * DQuat::from_rotation_x(mix(roll, eased) + twist);
        let roll_rate = (roll[1] - roll[0]) * slope / length + self.options.twist / self.length();
        let (scale, shrunk_from) = (mix(scales, eased), scales[usize::from(eased < 0.5)]);
        Pose {
            center: point.center,
            rotation,
            scale,
            shading_scale: DVec2::select(scale.cmpeq(DVec2::ZERO), shrunk_from * VANISHING_SCALE, scale),
            taper: (scales[1] - scales[0]) * slope / length,
            spin: rotation.conjugate() * point.spin + DVec3::X * roll_rate,
            corner: None,
        }
    }

    /// The point at a distance that lies in this piece.
    pub fn curve_point(&self, linked: &LinkedPiece, distance: f64) -> CurvePoint {
        let (index, curve) = (linked.curve as usize, self.curve_of(linked));
        if self.options.compat.is_some() {
            let (center, tangent, fraction) = compat::at(curve.chords(), distance - curve.distance[0]);
            let up = self.blended_up(index, fraction).try_normalize().unwrap_or(DVec3::Y);
            let frame = facing(tangent.as_vec3a(), up.as_vec3a()).as_dquat().normalize();
            return CurvePoint { center, frame, spin: DVec3::ZERO, curve: index, fraction };
        }
        let piece = self.table.piece(linked);
        let x = invert_arc_length(piece, (distance - linked.middle) / piece.size);
        let [velocity, acceleration] = piece.derivatives(x);
        let (speed, tangent) = (velocity.length(), velocity.normalize());
        let middle = linked.frame.as_dquat().normalize();
        let carried = shortest_rotation(middle * DVec3::X, tangent) * middle;
        let bending = velocity.cross(acceleration) / (speed.powi(3) * piece.size);
        let fraction = (distance - curve.distance[0]) / curve.length();

        let (mut roll, mut roll_rate) = (linked.angle + piece.twist_at(x), 0.0);
        if self.options.frame == Frame::Up {
            let (ups, up) = (self.nodes_of(index).up(), self.blended_up(index, fraction));
            let local = carried.conjugate() * up;
            let across = local.y.hypot(local.z);
            if across > MIN_UP_ACROSS * ups[0].length().max(ups[1].length()) {
                // How the up vector moves, as seen from a frame that does not twist.
                let drift = (ups[1] - ups[0]) / curve.length() - bending.cross(up);
                roll = local.z.atan2(local.y);
                roll_rate = drift.dot(tangent.cross(up)) / (across * across);
            }
        }
        roll += mix(curve.correction, fraction);
        roll_rate += (curve.correction[1] - curve.correction[0]) / curve.length();
        CurvePoint {
            center: piece.point(x),
            frame: carried * DQuat::from_rotation_x(roll),
            spin: bending + tangent * roll_rate,
            curve: index,
            fraction,
        }
    }

    /// The up vector that steers the frame at a distance, where one does so continuously.
    pub fn steering_up(&self, distance: f64) -> Option<DVec3> {
        if self.options.compat.is_none() && self.options.frame != Frame::Up {
            return None;
        }
        let distance = (distance - self.laps_before(distance)).clamp(0.0, self.length());
        let point = self.curve_point(self.table.linked.get(self.piece_at(distance))?, distance);
        Some(self.blended_up(point.curve, point.fraction))
    }

    pub fn blended_up(&self, curve: usize, fraction: f64) -> DVec3 {
        let nodes = self.nodes_of(curve);
        let up = mix(nodes.up(), fraction);
        if self.options.compat.is_some() { compat::steering_up(up, mix(nodes.roll(), fraction)) } else { up }
    }
}

/// The `x` whose arc length from a piece's middle is `arc`, in units of its size. This is Newton's
/// method, and the slope of arc length is the speed.
fn invert_arc_length(piece: &Piece, arc: f64) -> f64 {
    let [before, after] = piece.arc_ends();
    let mut x = (arc / if arc < 0.0 { -before } else { after }).clamp(-1.0, 1.0);
    for _ in 0..MAX_STEPS {
        let step = (piece.arc_at(x) - arc) / piece.derivatives(x)[0].length();
        x = (x - step).clamp(-1.0, 1.0);
        if step.abs() < SETTLED_STEP {
            break;
        }
    }
    x
}

/// For unit vectors that are not opposite. glam's version rounds tiny angles to none.
fn shortest_rotation(from: DVec3, to: DVec3) -> DQuat {
    DQuat::from_vec4(from.cross(to).extend(1.0 + from.dot(to))).normalize()
}

/// Linear interpolation that is exact at both ends.
fn mix<T: std::ops::Mul<f64, Output = T> + std::ops::Add<Output = T>>([a, b]: [T; 2], fraction: f64) -> T {
    a * (1.0 - fraction) + b * fraction
}

/// What is left of an angle after whole turns: exactly zero if that is only f32 rounding.
fn less_whole_turns(angle: f64) -> f64 {
    let rest = angle - TAU * (angle / TAU).round();
    if rest.abs() <= WHOLE_TURNS * angle.abs() { 0.0 } else { rest }
}
