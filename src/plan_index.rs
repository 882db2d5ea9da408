//! Finding the things that lie near a place on a plane.

use glam::DVec2;
use static_aabb2d_index::{StaticAABB2DIndex, StaticAABB2DIndexBuilder};

/// The bounding boxes of some items, in a packed Hilbert R-tree.
pub(crate) struct PlanIndex(StaticAABB2DIndex<f64>);

impl PlanIndex {
    /// Each item is given as its corners, which are finite.
    pub fn new<const N: usize>(items: impl ExactSizeIterator<Item = [DVec2; N]>) -> Self {
        let mut builder = StaticAABB2DIndexBuilder::new(items.len());
        for [low, high] in items.map(bounds) {
            builder.add(low.x, low.y, high.x, high.y);
        }
        Self(builder.build().expect("the builder was given as many finite boxes as it was told"))
    }

    /// The items whose boxes come within `margin` of the box around some points.
    pub fn near<const N: usize>(
        &self,
        points: [DVec2; N],
        margin: f64,
    ) -> impl Iterator<Item = usize> + use<N> {
        let [low, high] = bounds(points);
        self.0.query(low.x - margin, low.y - margin, high.x + margin, high.y + margin).into_iter()
    }

    /// The lowest and the highest corner of the box around them all.
    pub fn bounds(&self) -> [DVec2; 2] {
        self.0.bounds().map_or([DVec2::ZERO; 2], |all| {
            [DVec2::new(all.min_x, all.min_y), DVec2::new(all.max_x, all.max_y)]
        })
    }
}

fn bounds<const N: usize>(points: [DVec2; N]) -> [DVec2; 2] {
    points.into_iter().fold([DVec2::MAX, DVec2::MIN], |[low, high], point| [low.min(point), high.max(point)])
}
