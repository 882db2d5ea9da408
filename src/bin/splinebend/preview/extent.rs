//! The space that a scene takes up.

use glam::{BVec3, Vec3};
use splinebend::{BendId, BendSet, Bounds};

/// Points whose hull holds the scene, and the box around them.
pub struct Extent {
    pub(super) corners: Vec<Vec3>,
    pub(super) min: Vec3,
    max: Vec3,
}

impl Extent {
    /// The extent of some bends of a set, which have one origin, and of more points relative to it.
    pub fn of(
        set: &BendSet,
        bends: impl IntoIterator<Item = BendId>,
        points: impl IntoIterator<Item = Vec3>,
    ) -> splinebend::Result<Self> {
        let mut corners = Vec::from_iter(points);
        for bend in bends {
            corners.extend(set.bounds(bend)?.into_iter().flat_map(corners_of));
        }
        Ok(Self::around(corners))
    }

    /// The same with more points.
    #[cfg(feature = "editor")]
    pub fn including(&self, points: impl IntoIterator<Item = Vec3>) -> Self {
        Self::around(self.corners.iter().copied().chain(points).collect())
    }

    fn around(mut corners: Vec<Vec3>) -> Self {
        if corners.is_empty() {
            corners.extend([Vec3::NEG_ONE, Vec3::ONE]);
        }
        let min = corners.iter().copied().fold(Vec3::INFINITY, Vec3::min);
        let max = corners.iter().copied().fold(Vec3::NEG_INFINITY, Vec3::max);
        Self { corners, min, max }
    }

    pub fn center(&self) -> Vec3 {
        self.min.midpoint(self.max)
    }

    pub fn radius(&self) -> f32 {
        (0.5 * self.min.distance(self.max)).max(1e-9)
    }
}

fn corners_of(bounds: Bounds) -> [Vec3; 8] {
    std::array::from_fn(|i| {
        Vec3::select(BVec3::new(i & 1 > 0, i & 2 > 0, i & 4 > 0), bounds.max.into(), bounds.min.into())
    })
}
