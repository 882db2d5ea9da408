//! The view: a camera that circles a point, and the way between the scene and the screen.

use std::f64::consts::FRAC_PI_2;

use glam::{DQuat, DVec2, DVec3, EulerRot};

use crate::preview::{Camera, Extent, FIELD_OF_VIEW, FIRST_ANGLES};

const RADIANS_PER_POINT: f64 = 0.008;
/// How much further back than needed a framed scene is seen from, to leave room for dragging.
const MARGIN: f64 = 1.2;

/// Screen positions are in points from the view's top left corner. Scene positions are in the world.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Orbit {
    pub target: DVec3,
    /// The width and height of the view.
    pub size: DVec2,
    distance: f64,
    /// Radians about +Y, and above the horizon.
    yaw: f64,
    pitch: f64,
    /// The same angles, kept since every point of every curve is turned by them.
    rotation: DQuat,
}

impl Orbit {
    pub fn new(size: DVec2) -> Self {
        let [yaw, pitch] = FIRST_ANGLES.map(f64::to_radians);
        let mut orbit =
            Self { target: DVec3::ZERO, size, distance: 1.0, yaw, pitch, rotation: DQuat::IDENTITY };
        orbit.look_from(yaw, pitch);
        orbit
    }

    /// Moves so as to see all of an extent that is relative to `origin`, from the same angles.
    pub fn frame(&mut self, extent: &Extent, origin: DVec3) {
        let aspect = (self.size.x / self.size.y) as f32;
        let eye = Camera::framing(extent, self.yaw as f32, self.pitch as f32, aspect).eye.as_dvec3();
        let depth = (extent.center().as_dvec3() - eye).dot(self.forward());
        (self.target, self.distance) = (origin + eye + self.forward() * depth, MARGIN * depth);
    }

    pub fn turn(&mut self, dragged: DVec2) {
        self.look_from(self.yaw - dragged.x * RADIANS_PER_POINT, self.pitch + dragged.y * RADIANS_PER_POINT);
    }

    pub fn look_from(&mut self, yaw: f64, pitch: f64) {
        (self.yaw, self.pitch) = (yaw, pitch.clamp(-FRAC_PI_2, FRAC_PI_2));
        self.rotation = DQuat::from_euler(EulerRot::YXZ, self.yaw, -self.pitch, 0.0);
    }

    /// The target follows the pointer.
    pub fn pan(&mut self, dragged: DVec2) {
        self.target -=
            self.rotation() * DVec3::new(dragged.x, -dragged.y, 0.0) * self.point_size(self.target);
    }

    /// Magnifies by a factor. What is under the pointer stays there.
    pub fn zoom(&mut self, factor: f64, pointer: DVec2) {
        let distance = (self.distance / factor).clamp(1e-9, 1e15);
        let anchor = self.eye() + self.ray(pointer) * self.distance;
        (self.target, self.distance) = (anchor.lerp(self.target, distance / self.distance), distance);
    }

    /// For a scene whose positions are relative to `origin`.
    pub fn camera(&self, origin: DVec3) -> Camera {
        Camera {
            eye: (self.eye() - origin).as_vec3(),
            yaw: self.yaw as f32,
            pitch: self.pitch as f32,
            aspect: (self.size.x / self.size.y) as f32,
            focus: self.distance as f32,
        }
    }

    /// Where a point is on the screen, unless it is behind the eye.
    pub fn project(&self, point: DVec3) -> Option<DVec2> {
        let seen = self.rotation().inverse() * (point - self.eye());
        let offset = DVec2::new(seen.x, -seen.y) / (-seen.z * self.slope());
        (-seen.z > 1e-3 * self.distance).then_some(0.5 * self.size + offset)
    }

    /// The point of a plane that is under the pointer, unless the plane is edge on or behind the eye.
    pub fn on_plane(&self, pointer: DVec2, through: DVec3, normal: DVec3) -> Option<DVec3> {
        let ray = self.ray(pointer);
        let depth = (through - self.eye()).dot(normal) / ray.dot(normal);
        (ray.dot(normal).abs() > 0.01 && depth > 0.0).then(|| self.eye() + ray * depth)
    }

    /// How large one point of the screen is at a place in the scene.
    pub fn point_size(&self, at: DVec3) -> f64 {
        (at - self.eye()).dot(self.forward()).abs() * self.slope()
    }

    pub fn rotation(&self) -> DQuat {
        self.rotation
    }

    pub fn forward(&self) -> DVec3 {
        self.rotation() * DVec3::NEG_Z
    }

    pub fn eye(&self) -> DVec3 {
        self.target - self.forward() * self.distance
    }

    /// The size of one point at a depth of 1.
    fn slope(&self) -> f64 {
        2.0 * (0.5 * f64::from(FIELD_OF_VIEW)).tan() / self.size.y
    }

    /// From the eye through the pointer, to a depth of 1.
    pub fn ray(&self, pointer: DVec2) -> DVec3 {
        let offset = (pointer - 0.5 * self.size) * self.slope();
        self.rotation() * DVec3::new(offset.x, -offset.y, -1.0)
    }
}
