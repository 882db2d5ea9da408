//! Where the camera and the sun are.

use glam::camera::rh::proj::directx::{orthographic, perspective};
use glam::camera::rh::view::look_to_mat4;
use glam::{EulerRot, Quat, Vec2, Vec3};

use super::Extent;
use super::uniforms::View;

/// Radians from the bottom of the picture to the top.
pub const FIELD_OF_VIEW: f32 = 0.5;
/// The share of the picture that a framed scene may fill.
const FILL: f32 = 0.96;
pub const SHADOW_TEXELS: u32 = 2048;

/// A camera that looks along its own -Z.
pub struct Camera {
    pub eye: Vec3,
    /// Radians about +Y; at 0 it looks from +Z.
    pub yaw: f32,
    /// Radians above the horizon.
    pub pitch: f32,
    /// Width over height.
    pub aspect: f32,
    /// The distance to what is being looked at, which must not be clipped however near it is.
    pub focus: f32,
}

impl Camera {
    /// The nearest camera at these angles that sees the whole extent, centred.
    pub fn framing(extent: &Extent, yaw: f32, pitch: f32, aspect: f32) -> Self {
        let mut camera = Self { eye: Vec3::ZERO, yaw, pitch, aspect, focus: extent.radius() };
        let slope = Vec2::new(aspect, 1.0) * (0.5 * FIELD_OF_VIEW).tan() * FILL;
        // Each side of the frustum is pushed in until it touches a corner.
        let (mut high, mut low) = (Vec2::NEG_INFINITY, Vec2::INFINITY);
        for corner in
            extent.corners.iter().map(|&corner| camera.rotation().inverse() * (corner - extent.center()))
        {
            high = high.max(corner.truncate() + slope * corner.z);
            low = low.min(corner.truncate() - slope * corner.z);
        }
        let distance = ((high - low) / (2.0 * slope)).max_element().max(1.1 * extent.radius());
        camera.eye = extent.center() + camera.rotation() * high.midpoint(low).extend(distance);
        camera
    }

    fn rotation(&self) -> Quat {
        Quat::from_euler(EulerRot::YXZ, self.yaw, -self.pitch, 0.0)
    }

    /// The sun is over the camera's left shoulder, so that whatever faces it is lit.
    pub(super) fn view(&self, extent: &Extent) -> View {
        let (center, radius) = (extent.center(), extent.radius());
        let (forward, up) = (self.rotation() * Vec3::NEG_Z, self.rotation() * Vec3::Y);
        let depth = (center - self.eye).dot(forward).max(0.0);
        let (near, far) = ((depth - 1.01 * radius).max(0.01 * radius.min(self.focus)), depth + 1.01 * radius);
        let to_sun = Quat::from_euler(EulerRot::YXZ, self.yaw - 0.9, -0.95, 0.0) * Vec3::Z;
        // A clear border keeps the floor beyond the map out of shadow.
        let reach = 1.05 * radius;
        let sun = orthographic(-reach, reach, -reach, reach, -reach, reach)
            * look_to_mat4(center, -to_sun, Vec3::Y);
        View {
            clip_from_world: (perspective(FIELD_OF_VIEW, self.aspect, near, far)
                * look_to_mat4(self.eye, forward, up))
            .to_cols_array_2d(),
            shadow_from_world: sun.to_cols_array_2d(),
            eye: self.eye.to_array(),
            shadow_texel: 2.0 * reach / SHADOW_TEXELS as f32,
            to_sun: to_sun.to_array(),
            floor_radius: 2.5 * radius,
            floor_center: center.with_y(extent.min.y).to_array(),
            floor_blur: 9.0,
        }
    }
}
