//! Where a click lands: on the ground, or else on the grid.

use glam::{DVec2, DVec3};

use super::nodes::rounded;
use super::orbit::Orbit;
use super::stage::Stage;

/// A ray crosses the ground's box in this many steps, and misses a ridge that is thinner than one.
const MARCH_STEPS: u32 = 1024;
const BISECTIONS: u32 = 40;

/// Lines in X and Z, at a height of 0.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Grid {
    /// The distance between them.
    pub spacing: f64,
    pub snaps: bool,
}

impl Default for Grid {
    fn default() -> Self {
        Self { spacing: 1.0, snaps: false }
    }
}

impl Grid {
    /// If it snaps, the nearest multiple of the spacing in each coordinate.
    fn snap(self, point: DVec3) -> DVec3 {
        if self.snaps { (point / self.spacing).round() * self.spacing } else { point }
    }

    /// Where a move ends. The coordinates that it leaves alone do not snap.
    pub fn snap_move(self, from: DVec3, to: DVec3) -> DVec3 {
        DVec3::select(to.cmpeq(from), to, self.snap(to))
    }
}

/// The point for a new node. Off the ground it has the height of `level`. `None` if the pointer is above the horizon.
pub fn landing(stage: &Stage, orbit: &Orbit, grid: Grid, pointer: DVec2, level: f64) -> Option<DVec3> {
    let on_ground = on_ground(stage, orbit, pointer);
    let point = on_ground.or_else(|| orbit.on_plane(pointer, DVec3::Y * level, DVec3::Y))?;
    let precision = orbit.point_size(point);
    let DVec3 { x, z, .. } = grid.snap(rounded(point, precision));
    let height =
        on_ground.map(|hit| stage.ground.as_ref().and_then(|ground| ground.height_at(x, z)).unwrap_or(hit.y));
    Some(DVec3::new(x, height.map_or(level, |height| rounded(DVec3::splat(height), precision).y), z))
}

/// Where the ray through the pointer first passes from above the ground to below it.
///
/// It is marched over the ground's heights, which are indexed. Casting it at the drawn bend would visit every triangle.
pub fn on_ground(stage: &Stage, orbit: &Orbit, pointer: DVec2) -> Option<DVec3> {
    let (ground, [low, high]) = (stage.ground.as_ref()?, stage.ground_bounds()?);
    let (eye, ray) = (orbit.eye(), orbit.ray(pointer));
    // Carving may raise or lower the ground past its box.
    let room = DVec3::Y * 0.25 * low.distance(high);
    let [to_low, to_high] = [low - room, high + room].map(|corner| (corner - eye) / ray);
    let (enter, leave) = (to_low.min(to_high).max_element().max(0.0), to_low.max(to_high).min_element());
    let is_above = |depth: f64| {
        let point = eye + ray * depth;
        ground.height_at(point.x, point.z).map(|height| point.y > height)
    };
    let depth = |step: u32| enter + (leave - enter) * f64::from(step) / f64::from(MARCH_STEPS);
    let mut steps = (0..MARCH_STEPS).filter(|_| enter < leave).map(|step| [depth(step), depth(step + 1)]);
    let [mut above, mut below] =
        steps.find(|&[near, far]| is_above(far) == Some(false) && is_above(near) == Some(true))?;
    for _ in 0..BISECTIONS {
        let middle = above.midpoint(below);
        if is_above(middle) == Some(false) {
            below = middle;
        } else {
            above = middle;
        }
    }
    Some(eye + ray * below)
}
