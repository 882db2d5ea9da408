//! Laying a spline on the ground.

use glam::{DVec3, Vec3Swizzles};

use super::fit::{Exact, Fitter};
use super::segment::Segment;
use super::source::{Source, SourceCurve, check_node_count};
use crate::analysis::{Warning, WarningKind};
use crate::error::{MAX_COORDINATE, Result, check_length, check_magnitude};
use crate::ground::{Ground, Plane};
use crate::spline::Spline;

/// The chords that find the ground stray from the spline by this share of the tolerance.
const CHORD_SHARE: f64 = 0.02;
const MAX_HALVINGS: u32 = 16;
/// About how many chords a Bézier curve does for, at most.
const STRETCHES_PER_NODE: usize = 4;
/// A plane does for the next one too if it is within this share of the tolerance of it.
const SAME_PLANE: f64 = 0.1;

/// How [`Spline::draped`] lays a spline on the ground. By default it lies right on it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Drape {
    /// The spline's height above the ground, in scene units.
    pub lift: f64,
    /// The distance along the spline over which heights are averaged, in scene units. With 0, each crease of the
    /// ground is a corner.
    pub smooth: f64,
}

impl Drape {
    /// Sets [`lift`](Self::lift), the height above the ground in scene units.
    #[must_use]
    pub fn with_lift(self, lift: f64) -> Self {
        Self { lift, ..self }
    }

    /// Sets [`smooth`](Self::smooth), the distance over which heights are averaged.
    #[must_use]
    pub fn with_smooth(self, smooth: f64) -> Self {
        Self { smooth, ..self }
    }
}

impl Spline {
    /// Returns the whole curve moved vertically onto the ground's highest surface, with the same up and bank. Where
    /// there is no ground it keeps its height, and a [`WarningKind::OffGround`] gives the distances along the new
    /// spline.
    ///
    /// # Errors
    ///
    /// - [`Error::InvalidNumber`](crate::Error::InvalidNumber) if `lift` or `smooth` is not finite or is beyond
    ///   ±1e12, or if `smooth` is negative.
    /// - [`Error::Conflict`](crate::Error::Conflict) if the spline has a [`compat`](crate::SplineOptions::compat).
    /// - [`Error::TooLarge`](crate::Error::TooLarge) if the result would need more than about four million nodes.
    pub fn draped(&self, ground: &Ground, drape: Drape) -> Result<(Self, Vec<Warning>)> {
        check_magnitude(&[drape.lift], MAX_COORDINATE, || "the drape's lift".into())?;
        check_length("the distance to smooth over", drape.smooth)?;
        let Some(source) = Source::new(self, "drape")? else { return Ok((self.clone(), Vec::new())) };
        let (draper, mut stretches) = (Draper { source, ground, lift: drape.lift }, Vec::new());
        for curve in source.curves() {
            draper.survey(curve, curve.range, 0, &mut stretches)?;
        }
        let segments = if drape.smooth > 0.0 {
            draper.smooth(&stretches, drape.smooth)?
        } else {
            draper.exact(&stretches)?
        };
        let spline = source.spline_of(&segments)?;

        // Warnings are in the new spline's distances.
        let distance = |old: f64| {
            let index = segments.partition_point(|segment| segment.source[1] < old).min(segments.len() - 1);
            let [from, to] = segments[index].source;
            spline.distance_at(
                index as f64 + ((old - from) / (to - from).max(f64::MIN_POSITIVE)).clamp(0.0, 1.0),
            )
        };
        let mut warnings = Vec::new();
        for run in stretches
            .chunk_by(|a, b| a.plane.is_none() == b.plane.is_none())
            .filter(|run| run[0].plane.is_none())
        {
            let range = [distance(run[0].range[0])?, distance(run[run.len() - 1].range[1])?];
            warnings.push(Warning::new(WarningKind::OffGround, range));
        }
        Ok((spline, warnings))
    }
}

/// A nearly straight part of one curve that is over one plane of the ground, or over none.
#[derive(Clone, Copy)]
struct Stretch {
    curve: SourceCurve,
    range: [f64; 2],
    /// The source's points at its ends.
    ends: [DVec3; 2],
    plane: Option<Plane>,
}

struct Draper<'a> {
    source: Source<'a>,
    ground: &'a Ground,
    lift: f64,
}

impl Draper<'_> {
    fn on_source(&self, curve: SourceCurve, distance: f64) -> Exact {
        let pose = self.source.spline.pose_on_curve(curve.index, distance);
        Exact { point: pose.center, velocity: pose.rotation * DVec3::X }
    }

    fn height(&self, plane: Option<Plane>, point: DVec3) -> f64 {
        plane.map_or(point.y, |plane| plane.height(point.xz()) + self.lift)
    }

    /// Adds the stretches of a range of one curve.
    fn survey(
        &self,
        curve: SourceCurve,
        range @ [from, to]: [f64; 2],
        depth: u32,
        stretches: &mut Vec<Stretch>,
    ) -> Result<()> {
        let at = |fraction: f64| from * (1.0 - fraction) + to * fraction;
        let [start, end] = range.map(|distance| self.on_source(curve, distance).point);
        let tolerance = CHORD_SHARE * self.source.tolerance(curve.range);
        let strays = |fraction: f64| {
            self.on_source(curve, at(fraction)).point.distance(start.lerp(end, fraction)) > tolerance
        };
        if depth < MAX_HALVINGS && [0.5, 0.2, 0.8].into_iter().any(strays) {
            self.survey(curve, [from, at(0.5)], depth + 1, stretches)?;
            return self.survey(curve, [at(0.5), to], depth + 1, stretches);
        }
        for (fractions, plane) in self.ground.section([start.xz(), end.xz()]) {
            stretches.push(Stretch {
                curve,
                range: fractions.map(at),
                ends: fractions.map(|fraction| start.lerp(end, fraction)),
                plane,
            });
        }
        check_node_count(stretches.len() / STRETCHES_PER_NODE)
    }

    /// The segments that lie on the ground itself.
    fn exact(&self, mut stretches: &[Stretch]) -> Result<Vec<Segment>> {
        let mut segments: Vec<Segment> = Vec::new();
        while let Some(&Stretch { curve, plane, range: [from, _], .. }) = stretches.first() {
            let tolerance = self.source.tolerance(curve.range);
            let goes_on = |next: &&Stretch| {
                let is_on_plane = |&end: &DVec3| {
                    (self.height(next.plane, end) - self.height(plane, end)).abs() <= SAME_PLANE * tolerance
                };
                next.curve.index == curve.index && next.ends.iter().all(is_on_plane)
            };
            let run;
            (run, stretches) = stretches.split_at(stretches.iter().take_while(goes_on).count());
            let exact = |distance: f64| {
                let Exact { point, velocity } = self.on_source(curve, distance);
                let climb = plane.map_or(velocity.y, |plane| plane.slope.dot(velocity.xz()));
                Exact { point: point.with_y(self.height(plane, point)), velocity: velocity.with_y(climb) }
            };
            // At a cliff, and at the ground's border, the line goes straight up or down.
            let step =
                segments.last().map(|last| Segment::straight([last.ends[1], exact(from).point], [from; 2]));
            segments.extend(step.filter(|step| step.chord_length() > tolerance));
            let (range, is_major) =
                ([from, run[run.len() - 1].range[1]], curve.is_major && from == curve.range[0]);
            Fitter { source: self.source, exact, tolerance, hints: &[] }.fit(
                range,
                is_major,
                &mut segments,
            )?;
        }
        Ok(segments)
    }

    /// The segments whose height is the mean of the ground's over a window.
    fn smooth(&self, stretches: &[Stretch], window: f64) -> Result<Vec<Segment>> {
        let heights = Heights::new(self, stretches);
        let hints: Vec<f64> = stretches.iter().map(|stretch| stretch.range[0]).collect();
        let mut segments = Vec::new();
        for curve in self.source.curves() {
            let tolerance = self.source.tolerance(curve.range);
            // An open spline is mirrored only once at each end, and a tiny window would divide rounding by itself.
            let window = window
                .min(2.0 * self.source.spline.length())
                .max(self.source.tolerance([0.0, f64::INFINITY]));
            let exact = |distance: f64| {
                let Exact { point, velocity } = self.on_source(curve, distance);
                let [before, after] = [-0.5, 0.5].map(|side| heights.extended(distance + side * window));
                let [mean, climb] =
                    [after.area - before.area, after.height - before.height].map(|change| change / window);
                Exact { point: point.with_y(mean), velocity: velocity.with_y(climb) }
            };
            Fitter { source: self.source, exact, tolerance, hints: &hints }.fit(
                curve.range,
                curve.is_major,
                &mut segments,
            )?;
        }
        Ok(segments)
    }
}

/// The ground's height along the source, which is linear in each stretch.
struct Heights {
    /// For each stretch: its distances, its heights there, and the area before it.
    stretches: Vec<([f64; 2], [f64; 2], f64)>,
    length: f64,
    is_closed: bool,
}

/// A height, and the area under all the heights from distance 0 to it.
struct Height {
    height: f64,
    area: f64,
}

impl Heights {
    fn new(draper: &Draper, stretches: &[Stretch]) -> Self {
        let mut area = 0.0;
        let measure = |stretch: &Stretch| {
            let (heights, before) = (stretch.ends.map(|end| draper.height(stretch.plane, end)), area);
            area += (stretch.range[1] - stretch.range[0]) * heights[0].midpoint(heights[1]);
            (stretch.range, heights, before)
        };
        let spline = draper.source.spline;
        Self {
            stretches: stretches.iter().map(measure).collect(),
            length: spline.length(),
            is_closed: spline.options.closed,
        }
    }

    fn at(&self, distance: f64) -> Height {
        let index = self.stretches.partition_point(|([from, _], ..)| *from <= distance).max(1) - 1;
        let ([from, to], [first, last], before) = self.stretches[index];
        let height =
            first + (last - first) * ((distance - from) / (to - from).max(f64::MIN_POSITIVE)).clamp(0.0, 1.0);
        Height { height, area: before + (distance - from) * first.midpoint(height) }
    }

    /// Past its ends a loop repeats. An open spline is mirrored through its end point, so that the mean is on the
    /// ground there, and an even slope stays as it is.
    fn extended(&self, distance: f64) -> Height {
        if self.is_closed {
            let laps = (distance / self.length).floor();
            let within = self.at(distance - laps * self.length);
            return Height { area: within.area + laps * self.at(self.length).area, ..within };
        }
        let end = distance.clamp(0.0, self.length);
        let (pivot, mirrored) = (self.at(end).height, self.at(2.0 * end - distance));
        Height { height: 2.0 * pivot - mirrored.height, area: mirrored.area + 2.0 * pivot * (distance - end) }
    }
}
