//! From the spline's pose to the mesh's: bent or rigid, upright or not, and mitred at corners.

use glam::{DMat3, DQuat, DVec2, DVec3, Vec3Swizzles};

use super::BendView;
use super::fill::{Placement, stretch};
use crate::spline::{Pose, Side};

/// A tangent whose level part is shorter than this has no heading.
const MIN_LEVEL: f64 = 1e-4;

/// All that bending needs to know at one place along a copy.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Posture {
    pub pose: Pose,
    /// Distance per unit of the mesh's X. Zero means that vectors are only rotated.
    pub stretch: f64,
    /// The spline's direction in the frame: +X, unless the frame is upright on a slope.
    pub direction: DVec3,
    /// At a mitred corner an offset `v`, in the frame, becomes `v + miter (miter · v)`.
    pub miter: DVec3,
}

impl Posture {
    fn new(pose: Pose, stretch: f64) -> Self {
        Self { pose, stretch, direction: DVec3::X, miter: DVec3::ZERO }
    }

    /// Where a point of the mesh goes, given as Y and Z.
    pub fn place(&self, point: DVec2) -> DVec3 {
        let offset = DVec3::new(0.0, point.x * self.pose.scale.y, point.y * self.pose.scale.x);
        self.pose.center + self.pose.rotation * (offset + self.miter * self.miter.dot(offset))
    }
}

/// The postures along one copy.
#[derive(Clone, Copy)]
pub(crate) struct Postures<'a> {
    view: &'a BendView<'a>,
    placement: &'a Placement,
    /// For a rigid copy: the posture at the middle of its span, and the vector from end to end.
    rigid: Option<(Posture, DVec3)>,
}

impl Postures<'_> {
    pub fn at(&self, share: f64) -> Posture {
        match self.rigid {
            Some((mut posture, length)) => {
                posture.pose.center += length * (share - 0.5);
                posture
            }
            None => self.view.bent_posture(
                self.placement,
                self.placement.distance(share),
                self.placement.side(share),
            ),
        }
    }
}

impl BendView<'_> {
    pub fn postures<'a>(&'a self, placement: &'a Placement) -> Postures<'a> {
        Postures { view: self, placement, rigid: self.bend.rigid.then(|| self.rigid_posture(placement)) }
    }

    pub(super) fn bent_posture(&self, placement: &Placement, distance: f64, side: Side) -> Posture {
        let mut posture = Posture::new(self.track.pose(distance, side), placement.stretch);
        if self.bend.upright {
            stand_upright(&mut posture);
        }
        if let (Some(limit), Some([before, after])) = (self.track.options.miter_limit, posture.pose.corner) {
            // Widening by 1 / cos(half the turn) towards the inside keeps the legs' width.
            let widening = (2.0 / (before + after).length()).min(limit);
            let inwards = posture.pose.rotation.conjugate() * (after - before);
            posture.miter = inwards.with_x(0.0).normalize_or_zero() * (widening - 1.0).max(0.0).sqrt();
        }
        posture
    }

    /// The ends of the span are pinned to the spline, so that the links of a chain meet.
    pub(super) fn rigid_posture(&self, placement: &Placement) -> (Posture, DVec3) {
        let [start, end] =
            [0.0, 1.0].map(|share| self.track.pose(placement.distance(share), placement.side(share)).center);
        let middle = self.track.pose(placement.unwrapped_distance(0.5), Side::After);
        let tangent = middle.rotation * DVec3::X;
        let direction = (end - start).normalize_or(tangent);
        let mut rotation = (DQuat::from_rotation_arc(tangent, direction) * middle.rotation).normalize();
        let mut length = start.distance(end);
        if self.bend.upright {
            (rotation, length) = (heading(direction, rotation), placement.to - placement.from);
        }

        let (offset, turn, size) = self.bend.scatter.draw(self.bend.seed, placement.place);
        let pose = Pose {
            center: start.midpoint(end) + rotation * offset,
            rotation: rotation * turn,
            scale: middle.scale * size,
            shading_scale: middle.shading_scale * size,
            taper: DVec2::ZERO,
            spin: DVec3::ZERO,
            corner: None,
        };
        (
            Posture::new(pose, stretch(length * size, self.mesh.span_length())),
            pose.rotation * DVec3::X * (length * size),
        )
    }
}

/// Turns the frame about the vertical only. The spline then climbs through it, and shears the mesh.
fn stand_upright(Posture { pose, direction, .. }: &mut Posture) {
    let tangent = pose.rotation * DVec3::X;
    let turning = (pose.rotation * pose.spin).cross(tangent);
    let level = tangent.xz().length();
    pose.corner =
        pose.corner.map(|tangents| tangents.map(|tangent| heading(tangent, pose.rotation) * DVec3::X));
    pose.rotation = heading(pose.corner.map_or(tangent, |[before, after]| before + after), pose.rotation);
    pose.spin =
        if level > MIN_LEVEL { DVec3::Y * tangent.cross(turning).y / (level * level) } else { DVec3::ZERO };
    *direction = DVec3::new(level.max(MIN_LEVEL), tangent.y, 0.0);
}

/// The level frame that faces the way of `direction`, or shares its side with `frame` if that is vertical.
fn heading(direction: DVec3, frame: DQuat) -> DQuat {
    let ahead = if direction.xz().length() > MIN_LEVEL {
        direction.with_y(0.0)
    } else {
        DVec3::Y.cross(frame * DVec3::Z)
    };
    let ahead = ahead.normalize_or(DVec3::X);
    DQuat::from_mat3(&DMat3::from_cols(ahead, DVec3::Y, ahead.cross(DVec3::Y)))
}
