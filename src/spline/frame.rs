//! Frames as rotations that take X to the tangent, Y to up and Z to the side.

use glam::{DQuat, DVec3, Mat3A, Quat, Vec3A, Vec3Swizzles, Vec4, Vec4Swizzles};

/// An up vector whose angle to the tangent has a smaller sine gives no direction.
pub(crate) const PARALLEL_SINE: f32 = 1e-6;
/// In the `up` frame, an up vector is ignored where its part across the tangent is a smaller share
/// of it than this, since that part would be mostly rounding error.
pub(super) const MIN_UP_SHARE: f64 = 1e-4;

/// The frame with this unit tangent whose up is nearest to `up`.
#[inline(always)]
pub(super) fn facing(tangent: Vec3A, up: Vec3A) -> Quat {
    let side = tangent.cross(up);
    if side.length_squared() < PARALLEL_SINE * PARALLEL_SINE * up.length_squared() {
        return turned(Quat::IDENTITY, tangent);
    }
    let up = side.cross(tangent).normalize();
    Quat::from_mat3a(&Mat3A::from_cols(tangent, up, tangent.cross(up)))
}

/// `frame` after the shortest rotation that takes its X axis to the unit vector `tangent`.
#[inline(always)]
pub(super) fn turned(frame: Quat, tangent: Vec3A) -> Quat {
    let scaled = turned_unnormalized(frame, tangent);
    if scaled.length_squared() > 1e-6 {
        return scaled.normalize();
    }
    // A reversal has no shortest rotation. Turning about up keeps a road the right way up.
    turned_unnormalized(frame * Quat::from_xyzw(0.0, 1.0, 0.0, 0.0), tangent).normalize()
}

/// [`turned`], times twice the cosine of half the angle: `frame - tangent · frame · i`.
#[inline(always)]
pub(super) fn turned_unnormalized(frame: Quat, tangent: Vec3A) -> Quat {
    let frame = Vec4::from(frame);
    let by_x = frame * (tangent.xxxx() * Vec4::new(1.0, -1.0, -1.0, 1.0) + 1.0);
    let by_z = frame.zwxy() * (tangent.zzzz() * Vec4::new(1.0, -1.0, 1.0, -1.0));
    Quat::from_vec4(by_x + frame.yxwz() * tangent.yyyy() + by_z)
}

/// The roll, within ±π, that would point the up of `frame` at `up`, if `up` gives a direction.
pub(super) fn roll_towards(frame: DQuat, up: DVec3) -> Option<f64> {
    let local = frame.conjugate() * up;
    (local.y.hypot(local.z) >= f64::from(PARALLEL_SINE) * up.length()).then(|| local.z.atan2(local.y))
}

/// The frame halfway between two.
pub(super) fn halfway(a: DQuat, b: DQuat) -> DQuat {
    // Half a turn can go either way round, and must not take its way from rounding.
    const TIE_BREAK: DVec3 = DVec3::new(1.3e-6, 1e-5, 3.7e-6);
    let change = a.conjugate() * b;
    (a + b * 1.0_f64.copysign(change.w + change.xyz().dot(TIE_BREAK))).normalize()
}
