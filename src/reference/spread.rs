//! Copies that are spread evenly by node, as only strands can be.

use crate::bend::{MeasuredBend, Placement, stretch};
use crate::precision::STRAND_NODE_MARGIN;

impl MeasuredBend<'_> {
    /// A placement that is right for one fraction of the span, in one of `copies` on an open spline.
    ///
    /// Each curve takes an equal share of the copies, so a bent one's stretch changes from curve to curve. This
    /// is where the copy would lie if it had that fraction's stretch throughout.
    pub fn placement_by_node(&self, [copy, copies]: [u32; 2], fraction: f64) -> Placement {
        let curves = &self.spline.table.curves;
        let (count, per_copy) = (curves.len() as f64, curves.len() as f64 / f64::from(copies));
        // The distance at a fraction of the span, and the length of the curve there.
        let locate = |fraction: f64| {
            let (nodes, side) =
                ((f64::from(copy) + fraction) * per_copy, if fraction == 1.0 { -1.0 } else { 1.0 });
            let index = (nodes + side * STRAND_NODE_MARGIN * count).floor().clamp(0.0, count - 1.0);
            let (curve, within) = (&curves[index as usize], nodes - index);
            let within = if (0.0..=count).contains(&nodes) { within.clamp(0.0, 1.0) } else { within };
            (curve.distance[0] + within * curve.length(), curve.length())
        };
        let [from, to] = if self.bend.rigid {
            [0.0, 1.0].map(|end| locate(end).0)
        } else {
            let fraction = self.mesh.index().bent_fraction(fraction);
            let (distance, length) = locate(fraction);
            [0.0, 1.0].map(|end| distance + (end - fraction) * length * per_copy)
        };
        Placement { from, to, seam: to, stretch: stretch(to - from, self.mesh), tile_index: copy.into() }
    }
}
