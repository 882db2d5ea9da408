//! Frames as rotations that take X to the tangent, Y to up and Z to the side.

use glam::{DQuat, DVec3, Quat, Vec3A, Vec3Swizzles, Vec4, Vec4Swizzles};

use crate::precision::PARALLEL_SINE;

/// The frame with this unit tangent whose up is nearest to `up`.
#[inline(always)]
pub(crate) fn facing(tangent: Vec3A, up: Vec3A) -> Quat {
    if is_parallel(tangent, up) {
        return turned(Quat::IDENTITY, tangent);
    }
    let up = tangent.cross(up).cross(tangent).normalize();
    from_axes(tangent, up, tangent.cross(up))
}

/// Whether `up` lies too nearly along a unit tangent to give a direction across it.
#[inline(always)]
pub(crate) fn is_parallel(tangent: Vec3A, up: Vec3A) -> bool {
    tangent.cross(up).length_squared() < PARALLEL_SINE * PARALLEL_SINE * up.length_squared()
}

/// The rotation that takes X, Y and Z to these. glam's version branches on the direction, which is hard to
/// predict from one spline to the next.
#[inline(always)]
fn from_axes(x: Vec3A, y: Vec3A, z: Vec3A) -> Quat {
    // These are the rows of 4 q qᵀ. Each is a multiple of q, and one with a large diagonal entry is precise.
    let (sums, differences) = ([y.z + z.y, z.x + x.z, x.y + y.x], [y.z - z.y, z.x - x.z, x.y - y.x]);
    let rows = [
        [1.0 + x.x - y.y - z.z, sums[2], sums[1], differences[0]],
        [sums[2], 1.0 - x.x + y.y - z.z, sums[0], differences[1]],
        [sums[1], sums[0], 1.0 - x.x - y.y + z.z, differences[2]],
        [differences[0], differences[1], differences[2], 1.0 + x.x + y.y + z.z],
    ];
    let in_pairs = [usize::from(rows[1][1] > rows[0][0]), 2 + usize::from(rows[3][3] > rows[2][2])];
    Quat::from_array(rows[in_pairs[usize::from(z.z > 0.0)]]).normalize()
}

/// `frame` after the shortest rotation that takes its X axis to the unit vector `tangent`.
#[inline(always)]
pub(crate) fn turned(frame: Quat, tangent: Vec3A) -> Quat {
    let scaled = turned_unnormalized(frame, tangent);
    if scaled.length_squared() > 1e-6 {
        return scaled.normalize();
    }
    // A reversal has no shortest rotation. Turning about up keeps a road the right way up.
    turned_unnormalized(frame * Quat::from_xyzw(0.0, 1.0, 0.0, 0.0), tangent).normalize()
}

/// [`turned`], times twice the cosine of half the angle.
///
/// The shortest rotation from a unit vector `a` to `b` is the quaternion `1 - b a`, up to that factor.
/// With `a = frame · i · frame⁻¹`, applying it gives `frame - tangent · frame · i`.
#[inline(always)]
pub(crate) fn turned_unnormalized(frame: Quat, tangent: Vec3A) -> Quat {
    let frame = Vec4::from(frame);
    let by_x = frame * (tangent.xxxx() * Vec4::new(1.0, -1.0, -1.0, 1.0) + 1.0);
    let by_z = frame.zwxy() * (tangent.zzzz() * Vec4::new(1.0, -1.0, 1.0, -1.0));
    Quat::from_vec4(by_x + frame.yxwz() * tangent.yyyy() + by_z)
}

/// The roll, within ±π, that would point the up of `frame` at `up`, if `up` gives a direction.
pub(crate) fn roll_towards(frame: DQuat, up: DVec3) -> Option<f64> {
    let local = frame.conjugate() * up;
    (local.y.hypot(local.z) >= f64::from(PARALLEL_SINE) * up.length()).then(|| local.z.atan2(local.y))
}

/// The frame halfway between two.
pub(crate) fn halfway(a: DQuat, b: DQuat) -> DQuat {
    // Half a turn can go either way round, and must not take its way from rounding.
    const TIE_BREAK: DVec3 = DVec3::new(1.3e-6, 1e-5, 3.7e-6);
    let change = a.conjugate() * b;
    (a + b * 1.0_f64.copysign(change.w + change.xyz().dot(TIE_BREAK))).normalize()
}
