//! A line that keeps beside a spline: a lane, a kerb or a guard rail.

use glam::DVec3;

use super::fit::{Exact, Fitter};
use super::loops::trim_loops;
use super::segment::Segment;
use super::source::{Source, SourceCurve};
use crate::error::{MAX_COORDINATE, Result, check_magnitude};
use crate::spline::Spline;

/// The miter limit of a spline that states none. It is reached where legs are 7° apart.
const DEFAULT_MITER_LIMIT: f64 = 16.0;
/// Frames are f32, so an offset point is known only to this fraction of its offset.
const FRAME_NOISE: f64 = 2e-6;
/// A gap between two segments is closed over this many times its width on each side.
const CLOSING_REACH: f64 = 4.0;
/// A segment is not split for a gap within this fraction of either of its ends.
const MIN_PART: f64 = 1e-4;

/// Where [`Spline::offset`] puts its line, in the spline's rolled frame. Distances are in scene units.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Offset {
    /// The distance to the right of travel, or to the left if it is negative.
    pub side: f64,
    /// The distance along the frame's up vector.
    pub up: f64,
    /// A further distance to the right that is multiplied by the spline's width, as a mesh's Z is.
    pub edge: f64,
}

impl Offset {
    /// Returns an offset of `side` scene units to the right, or to the left if that is negative.
    pub fn new(side: f64) -> Self {
        Self { side, ..Self::default() }
    }

    /// Sets [`up`](Self::up), the distance along the frame's up vector.
    #[must_use]
    pub fn with_up(self, up: f64) -> Self {
        Self { up, ..self }
    }

    /// Sets [`edge`](Self::edge), a distance to the right that grows with the spline's width.
    #[must_use]
    pub fn with_edge(self, edge: f64) -> Self {
        Self { edge, ..self }
    }

    fn in_frame(&self, width: f64) -> DVec3 {
        DVec3::new(0.0, self.up, self.edge * width + self.side)
    }
}

impl Spline {
    /// Returns the line at an offset from this one, with the same bank and a scale of 1. Corners are mitred, and
    /// bevelled past the miter limit. Loops on the inside of a turn are trimmed.
    ///
    /// # Errors
    ///
    /// - [`Error::InvalidNumber`](crate::Error::InvalidNumber) if a distance is not finite, or it or the result is
    ///   beyond ±1e12.
    /// - [`Error::NothingLeft`](crate::Error::NothingLeft) if trimming the loops leaves nothing.
    /// - [`Error::Conflict`](crate::Error::Conflict) if the spline has a [`compat`](crate::SplineOptions::compat).
    /// - [`Error::TooLarge`](crate::Error::TooLarge) if the result would need more than about four million nodes.
    ///
    /// # Examples
    ///
    /// ```
    /// # use splinebend::*;
    /// let corner = [[0.0, 0.0, 0.0], [10.0, 0.0, 0.0], [10.0, 0.0, 10.0]].map(Node::new);
    /// let wall = Spline::with_options(corner, SplineOptions::default().with_smoothing(0.0))?;
    /// assert!((wall.offset(Offset::new(2.0))?.length() - 16.0).abs() < 1e-4);
    /// # Ok::<(), Error>(())
    /// ```
    pub fn offset(&self, offset: Offset) -> Result<Self> {
        check_magnitude(&[offset.side, offset.up, offset.edge], MAX_COORDINATE, || "the offset".into())?;
        let Some(source) = Source::new(self, "offset")? else { return Ok(self.clone()) };
        let line = Line { source, offset };
        let (curves, mut segments) = (source.curves(), Vec::new());
        for (index, &curve) in curves.iter().enumerate() {
            let is_major = match index.checked_sub(1) {
                Some(before) => line.join([curves[before], curve], &mut segments),
                None => true,
            };
            let exact = |distance| line.at(curve, distance);
            Fitter { source, exact, tolerance: line.tolerance(curve), hints: &[] }.fit(
                curve.range,
                is_major,
                &mut segments,
            )?;
        }
        if self.options().closed && !line.join([curves[curves.len() - 1], curves[0]], &mut segments) {
            // The loop starts at the tip of its mitre.
            segments[0].is_major = false;
            let after_tip =
                segments.iter().rev().position(|segment| segment.is_major).map_or(0, |back| back + 1);
            segments.rotate_right(after_tip);
        }
        let mut segments = trim_loops(self, segments)?;
        close_gaps(&mut segments, self.options().closed);
        let spline = source.spline_of(&segments)?;
        Self::with_options(spline.nodes().iter().map(|node| node.with_scale([1.0; 2])), spline.options())
    }
}

/// The exact offset line, before any loop is trimmed.
struct Line<'a> {
    source: Source<'a>,
    offset: Offset,
}

impl Line<'_> {
    fn at(&self, curve: SourceCurve, distance: f64) -> Exact {
        let pose = self.source.spline.pose_on_curve(curve.index, distance);
        let offset = self.offset.in_frame(pose.scale.x);
        let velocity = DVec3::X + pose.spin.cross(offset) + DVec3::Z * (self.offset.edge * pose.taper.x);
        Exact { point: pose.center + pose.rotation * offset, velocity: pose.rotation * velocity }
    }

    fn tolerance(&self, curve: SourceCurve) -> f64 {
        let [first, last] = self
            .source
            .spline
            .nodes_of(curve.index)
            .scale()
            .map(|scale| self.offset.in_frame(scale.x).length());
        self.source.tolerance(curve.range).max(FRAME_NOISE * first.max(last))
    }

    /// Adds what goes between two curves, and says whether the second one's start is a major node.
    fn join(&self, [before, after]: [SourceCurve; 2], segments: &mut Vec<Segment>) -> bool {
        let ends = [(before, before.range[1]), (after, after.range[0])];
        let exact = ends.map(|(curve, distance)| self.at(curve, distance));
        let [start, end] = exact.map(|exact| exact.point);
        if start.distance(end) <= self.tolerance(before).min(self.tolerance(after)) {
            return after.is_major;
        }
        let poses = ends.map(|(curve, distance)| self.source.spline.pose_on_curve(curve.index, distance));
        let tangents = poses.map(|pose| pose.rotation * DVec3::X);
        let bisector = (tangents[0] + tangents[1]).normalize_or((end - start).normalize());
        let [arriving, leaving] = ends.map(|(_, distance)| [distance; 2]);
        if (end - start).dot(bisector) <= 0.0 {
            // On the inside the legs overlap. This runs backwards, so the loop that it makes is trimmed.
            segments.push(Segment::straight([start, end], arriving));
            return after.is_major;
        }
        // On the outside each leg runs straight on to the bisector's plane.
        let limit = self.source.spline.options.miter_limit.unwrap_or(DEFAULT_MITER_LIMIT);
        let mut is_bevelled = false;
        let tips = [0, 1].map(|leg| {
            let (Exact { point, velocity }, sign) = (exact[leg], [1.0, -1.0][leg]);
            let is_ahead = velocity.dot(tangents[leg]) > 0.0 && velocity.dot(bisector) > 0.0;
            let (direction, offset) =
                (if is_ahead { velocity.normalize() } else { tangents[leg] }, point - poses[leg].center);
            let wanted =
                (-sign * offset.dot(bisector)).max(0.0) / direction.dot(bisector).max(f64::MIN_POSITIVE);
            let most = offset.length() * (limit * limit - 1.0).sqrt();
            is_bevelled |= wanted > most;
            point + direction * (sign * wanted.min(most))
        });
        let bevel = is_bevelled.then(|| Segment::straight(tips, arriving));
        let mitre = [Segment::straight([start, tips[0]], arriving)].into_iter().chain(bevel);
        let mitre =
            mitre.chain([Segment { is_major: after.is_major, ..Segment::straight([tips[1], end], leaving) }]);
        segments.extend(mitre.filter(|segment| segment.chord_length() > 0.0));
        after.is_major && tips[1] == end
    }
}

/// Makes each segment end where the next starts. Where a spline is not flat, the legs of a corner pass one above the
/// other, so each goes half way, and only near the corner.
fn close_gaps(segments: &mut Vec<Segment>, is_closed: bool) {
    let mut cuts = vec![vec![0.0, 1.0]; segments.len()];
    for Closing { segment, near, weights: [weight, far_weight], .. } in closings(segments, is_closed) {
        let part = weight / (weight - far_weight);
        if (MIN_PART..1.0 - MIN_PART).contains(&part) {
            cuts[segment].push(if near == 0 { part } else { 1.0 - part });
        }
    }
    cuts.iter_mut().for_each(|cuts| cuts.sort_by(f64::total_cmp));
    let parts = segments.iter().zip(&cuts).flat_map(|(segment, cuts)| {
        cuts.windows(2).map(|ends| match ends {
            [0.0, 1.0] => *segment,
            _ => Segment { is_major: segment.is_major && ends[0] == 0.0, ..segment.part([ends[0], ends[1]]) },
        })
    });
    *segments = parts.filter(|part| part.ends[0] != part.ends[1] || part.is_major).collect();
    for Closing { segment, near, shift, weights } in closings(segments, is_closed) {
        segments[segment].ends[near] += shift * weights[0];
        segments[segment].ends[1 - near] += shift * weights[1].max(0.0);
    }
}

/// What closing one gap does to one segment.
struct Closing {
    segment: usize,
    /// The end that is nearer the gap.
    near: usize,
    shift: DVec3,
    /// The shares of the shift at the near and the far end. The second is negative if the shift dies out before it.
    weights: [f64; 2],
}

fn closings(segments: &[Segment], is_closed: bool) -> Vec<Closing> {
    let (count, mut closings) = (segments.len(), Vec::new());
    for next in usize::from(!is_closed)..count {
        let half = (segments[next].ends[0] - segments[(next + count - 1) % count].ends[1]) / 2.0;
        let reach = 2.0 * CLOSING_REACH * half.length();
        // Each side has the number of segments that may move.
        for (near, shift, most) in
            [(1, half, next), (0, -half, count - next)].into_iter().filter(|_| reach > 0.0)
        {
            let (mut weight, most) = (1.0, if is_closed { count.div_ceil(2) } else { most });
            for step in 0..most {
                let segment = (if near == 0 { next + step } else { next + count - 1 - step }) % count;
                let left = weight - segments[segment].chord_length() / reach;
                let far_weight = if step + 1 == most { left.min(0.0) } else { left };
                closings.push(Closing { segment, near, shift, weights: [weight, far_weight] });
                weight = far_weight;
                if weight <= 0.0 {
                    break;
                }
            }
        }
    }
    closings
}
