//! Following an exact curve with Bézier curves: each matches its point and velocity at both ends, and is halved
//! until it is close in between.

use glam::DVec3;

use super::segment::Segment;
use super::source::{Source, check_node_count};
use crate::bend::Side;
use crate::error::Result;

/// Each halving divides the error by 16, so only a cusp or a kink gets this far.
const MAX_HALVINGS: u32 = 20;
/// Within a smaller fraction of the source, the rounding of distances is all that halving would follow.
const MIN_RANGE: f64 = 1e-11;
/// The Bézier parameters at which every segment is tried.
const PROBES: [f64; 5] = [0.1, 0.3, 0.5, 0.7, 0.9];
/// How far roll, in radians, and scale, as a fraction, may be from the source's.
const VALUE_TOLERANCE: f64 = 1e-3;

/// A point of an exact curve, and its change per unit of the source's distance.
#[derive(Clone, Copy)]
pub(super) struct Exact {
    pub point: DVec3,
    pub velocity: DVec3,
}

pub(super) struct Fitter<'a, F> {
    pub source: Source<'a>,
    /// The exact curve at a distance along the source.
    pub exact: F,
    pub tolerance: f64,
    /// More distances to try, in rising order, where the curve may have a bump that the probes would miss.
    pub hints: &'a [f64],
}

impl<F: Fn(f64) -> Exact> Fitter<'_, F> {
    /// Adds the segments for a range of distances, over which the curve is smooth.
    pub fn fit(&self, range: [f64; 2], is_major: bool, segments: &mut Vec<Segment>) -> Result<()> {
        let first = segments.len();
        self.halve(range, range.map(&self.exact), 0, segments)?;
        segments[first].is_major = is_major;
        Ok(())
    }

    fn halve(
        &self,
        source @ [from, to]: [f64; 2],
        [start, end]: [Exact; 2],
        depth: u32,
        segments: &mut Vec<Segment>,
    ) -> Result<()> {
        let handles = [start.velocity, -end.velocity].map(|velocity| velocity * ((to - from) / 3.0));
        let segment = Segment { ends: [start.point, end.point], handles, source, is_major: false };
        if self.is_close(&segment) {
            segments.push(segment);
        } else if depth == MAX_HALVINGS || to - from < MIN_RANGE * self.source.spline.length() {
            segments.push(Segment::straight(segment.ends, source));
        } else {
            let middle = from.midpoint(to);
            let exact = (self.exact)(middle);
            self.halve([from, middle], [start, exact], depth + 1, segments)?;
            self.halve([middle, to], [exact, end], depth + 1, segments)?;
        }
        check_node_count(segments.len())
    }

    fn is_close(&self, segment: &Segment) -> bool {
        let ([from, to], bezier) = (segment.source, segment.bezier());
        let [first, last] = segment.source.map(|end| self.hints.partition_point(|&hint| hint <= end));
        let hints = self.hints[first..last].iter().map(|hint| (hint - from) / (to - from));
        let is_close =
            |t: f64| bezier.point(t).distance((self.exact)(segment.source_at(t)).point) <= self.tolerance;
        PROBES.into_iter().chain(hints).all(is_close) && self.keeps_values(segment)
    }

    /// Whether roll and scale, which are linear in the segment's own length, follow the source's.
    fn keeps_values(&self, segment: &Segment) -> bool {
        let [start, end] = [(0, Side::After), (1, Side::Before)]
            .map(|(end, side)| self.source.values(segment.source[end], side));
        let length = |range| segment.part(range).bezier().rough_length();
        let largest = start.scale.abs().max(end.scale.abs()).max_element().max(1.0);
        PROBES.into_iter().all(|t| {
            let (before, wanted) = (length([0.0, t]), self.source.values(segment.source_at(t), Side::After));
            let fraction = if before > 0.0 { before / (before + length([t, 1.0])) } else { t };
            (start.roll + (end.roll - start.roll) * fraction - wanted.roll).abs() <= VALUE_TOLERANCE
                && start.scale.lerp(end.scale, fraction).abs_diff_eq(wanted.scale, VALUE_TOLERANCE * largest)
        })
    }
}
