//! Where placed copies go: posts, towers and flanges, which mark points and cover no length.

use glam::Vec3Swizzles;

use super::options::Bend;
use crate::bend::Side;
use crate::error::{MAX_COORDINATE, Result, check_conflicts, check_distance, check_magnitude};
use crate::precision::NODE_MARGIN;
use crate::spline::MeasuredSpline;

/// A step may be this fraction too long, so that rounding does not make one more.
const STEP_SLACK: f64 = 1e-6;
/// Headings that are closer than this make no corner.
const MIN_TURN: f64 = 1e-4;

/// Where [`Fill::Place`](crate::Fill::Place) puts its copies. One at a corner faces along the bisector.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Place {
    /// Evenly, at most this many scene units apart, and at both ends of the interval; once at a loop's seam. With
    /// `per_curve` there is one at each node, and they are even in between.
    Every(f64),
    /// At every node in the interval that is not [`minor`](crate::Node::minor).
    Nodes,
    /// Wherever the tangent jumps within the interval; for an upright bend, wherever it does so in plan.
    Corners,
    /// At this distance along the spline, in scene units. A negative one counts from the spline's end.
    At(f64),
}

/// Evenly spaced distances, at each of which a copy has its X = 0.
#[derive(Clone, Copy, Default)]
pub(super) struct Anchors {
    pub first_and_last: [f64; 2],
    pub count: u64,
}

impl Place {
    pub(super) fn validate(self, bend: &Bend) -> Result<()> {
        check_conflicts("place", [("slide", bend.slide != 0.0), ("a cap", bend.role.has_caps())])?;
        match self {
            Self::Every(step) => check_distance("the distance between placed copies", step),
            Self::Nodes | Self::Corners => Ok(()),
            Self::At(distance) => {
                let others = [
                    ("start", bend.start.is_some()),
                    ("end", bend.end.is_some()),
                    ("per_curve", bend.per_curve),
                ];
                check_conflicts("place at a distance", others)?;
                check_magnitude(&[distance], MAX_COORDINATE, || "the distance to place at".into())
            }
        }
    }

    /// The copies from `start` to `end`, which are nodes if the bend goes curve by curve.
    #[cold]
    pub(super) fn anchors(self, bend: &Bend, spline: MeasuredSpline, [start, end]: [f64; 2]) -> Anchors {
        // Otherwise the copy at the end is the first of the next curve or lap.
        let owns_end = match bend.goes_by_curve() {
            true => !spline.options.closed && end == spline.length(),
            false => !spline.is_lap(end - start),
        };
        let is_wanted = |distance: f64| covers(bend, spline, distance);
        match self {
            Self::Every(step) => {
                let steps = ((end - start) / step - STEP_SLACK).ceil().max(f64::from(end > start));
                let last = if owns_end { end } else { end - (end - start) / steps };
                Anchors {
                    first_and_last: [start, last],
                    count: (steps as u64).saturating_add(owns_end.into()),
                }
            }
            Self::Nodes => match [is_wanted(start), owns_end && is_wanted(end)] {
                [true, true] => Anchors { first_and_last: [start, end], count: 2 },
                [true, false] => Anchors::one(start),
                [false, true] => Anchors::one(end),
                [false, false] => Anchors::default(),
            },
            Self::Corners if is_wanted(start) && is_corner(bend, spline, start) => Anchors::one(start),
            Self::Corners => Anchors::default(),
            Self::At(distance) => {
                Anchors::one(if distance < 0.0 { spline.length() + distance } else { distance })
            }
        }
    }
}

impl Anchors {
    fn one(distance: f64) -> Self {
        Self { first_and_last: [distance; 2], count: 1 }
    }

    /// One of the distances, counting from 0.
    pub fn get(&self, index: u64) -> f64 {
        let [first, last] = self.first_and_last;
        if index + 1 == self.count {
            last
        } else {
            first + (last - first) * (index as f64 / (self.count - 1) as f64)
        }
    }
}

fn is_corner(bend: &Bend, spline: MeasuredSpline, distance: f64) -> bool {
    spline.pose(distance, Side::After).corner.is_some_and(|tangents| {
        let [before, after] = tangents.map(|tangent| tangent.xz().normalize_or_zero());
        !bend.upright || before.distance(after) > MIN_TURN
    })
}

/// Whether a distance is in a bend's interval, on any lap.
fn covers(bend: &Bend, spline: MeasuredSpline, distance: f64) -> bool {
    let ([start, end], margin) = (bend.interval(spline), NODE_MARGIN * spline.length());
    let past_start = distance - start + margin;
    (0.0..=end - start + 2.0 * margin).contains(&(past_start - spline.laps_before(past_start)))
}
