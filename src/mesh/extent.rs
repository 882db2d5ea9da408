//! How far a mesh reaches across its axis, for bounds and warnings.

use glam::{Vec2, Vec3A};

/// The extent of some vertices in Y and Z: a rectangle, and a circle about its centre. Each holds
/// them all; one suits a beam and the other a tube.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Extent {
    pub center: Vec2,
    half_size: Vec2,
    radius: f32,
}

impl Extent {
    /// The extents of `count` sets of points, given each point's set. None may be empty.
    pub fn of_sets(count: usize, points: impl Iterator<Item = (usize, Vec2)> + Clone) -> Vec<Self> {
        let mut corners = vec![(Vec2::INFINITY, Vec2::NEG_INFINITY); count];
        for (set, point) in points.clone() {
            corners[set] = (corners[set].0.min(point), corners[set].1.max(point));
        }
        let mut extents: Vec<Self> = corners
            .iter()
            .map(|&(min, max)| Self { center: min.midpoint(max), half_size: (max - min) / 2.0, radius: 0.0 })
            .collect();
        for (set, point) in points {
            let extent = &mut extents[set];
            extent.radius = extent.radius.max(point.distance(extent.center));
        }
        extents
    }

    /// Half the size of a box about the centre that holds the points, when a unit of their Y goes to `up`
    /// and a unit of their Z to `side`.
    #[inline]
    pub fn half_box(&self, up: Vec3A, side: Vec3A) -> Vec3A {
        let of_rectangle = up.abs() * self.half_size.x + side.abs() * self.half_size.y;
        let of_circle = (up * up + side * side).map(f32::sqrt) * self.radius;
        of_rectangle.min(of_circle)
    }

    /// No less than `|y|` and `|z|` for any of the points.
    #[inline]
    pub fn far_corner(&self) -> Vec2 {
        self.center.abs() + self.half_size
    }
}
