//! CAD splines as cubic Bézier curves.

use glam::{DVec3, DVec4};

use super::curves::Trace;
use crate::io::limits::NODES;
use crate::io::{Error, Result};

/// No CAD program goes higher.
const MAX_DEGREE: usize = 25;
/// How far a cubic may stray from the curve, as a share of the size of its knot span's control polygon.
const TOLERANCE: f64 = 1e-5;
const MAX_HALVINGS: u32 = 6;

pub(super) struct Nurbs {
    degree: usize,
    knots: Vec<f64>,
    /// Homogeneous: each is a point times its weight, and then that weight.
    controls: Vec<DVec4>,
}

impl Nurbs {
    /// With no weights, all are 1.
    pub fn new(degree: usize, knots: Vec<f64>, points: &[DVec3], weights: &[f64]) -> Result<Self> {
        let count = points.len();
        if !(1..=MAX_DEGREE).contains(&degree)
            || count <= degree
            || knots.len() != count + degree + 1
            || !knots.is_sorted()
        {
            return Err(Error::malformed(format!(
                "its degree of {degree}, {count} control points and {} knots do not make a curve; convert it to a polyline",
                knots.len()
            )));
        }
        if ![0, count].contains(&weights.len()) || weights.iter().any(|&weight| weight <= 0.0) {
            return Err(Error::malformed(
                "it lacks a weight above 0 for each control point; convert it to a polyline",
            ));
        }
        let weights = weights.iter().chain(std::iter::repeat(&1.0));
        Ok(Self {
            degree,
            knots,
            controls: points.iter().zip(weights).map(|(point, weight)| point.extend(1.0) * weight).collect(),
        })
    }

    /// The point and its derivative at `u`, in the span that starts at knot `span`, by de Boor's algorithm.
    fn evaluate(&self, span: usize, u: f64) -> [DVec3; 2] {
        let (degree, first) = (self.degree, span - self.degree);
        let (mut points, mut slope) = (self.controls[first..=span].to_vec(), DVec4::ZERO);
        for round in 1..=degree {
            for at in (round..=degree).rev() {
                let (low, high) = (self.knots[first + at], self.knots[span + 1 + at - round]);
                // In the last round, the two points that are left lie along the tangent.
                slope = (points[at] - points[at - 1]) / (high - low);
                points[at] = points[at - 1] + slope * (u - low);
            }
        }
        let (weighted, slope) = (points[degree], slope * degree as f64);
        let point = weighted.truncate() / weighted.w;
        [point, (slope.truncate() - point * slope.w) / weighted.w]
    }

    /// A span of degree 3 or less with equal weights is one cubic exactly. Others are halved until cubics fit.
    pub fn trace(&self, trace: &mut Trace) -> Result<()> {
        for span in (self.degree..self.controls.len()).filter(|&span| self.knots[span] < self.knots[span + 1])
        {
            let points = Vec::from_iter(
                self.controls[span - self.degree..=span].iter().map(|point| point.truncate() / point.w),
            );
            let allowed = TOLERANCE * points.windows(2).map(|pair| pair[0].distance(pair[1])).sum::<f64>();
            let mut pending = vec![(self.knots[span], self.knots[span + 1], 0)];
            while let Some((low, high, halvings)) = pending.pop() {
                let ([from, leaving], [to, arriving]) = (self.evaluate(span, low), self.evaluate(span, high));
                let handles = [leaving, -arriving].map(|slope| slope * ((high - low) / 3.0));
                let cubic = crate::spline::Bezier::new([from, to], handles);
                let strays = |t: f64| {
                    cubic.point(t).distance(self.evaluate(span, low + (high - low) * t)[0]) > allowed
                };
                if halvings < MAX_HALVINGS && [0.25, 0.5, 0.75].into_iter().any(strays) {
                    pending.extend([
                        (low.midpoint(high), high, halvings + 1),
                        (low, low.midpoint(high), halvings + 1),
                    ]);
                } else {
                    trace.cubic([from, to], handles, low != self.knots[span]);
                }
            }
            NODES.check(trace.0.len())?;
        }
        Ok(())
    }
}

/// The spline that CAD programs draw through fit points: cubic, smooth in curvature, and parameterized by chord length.
/// An end with no stated direction has no curvature.
pub(super) fn interpolate(
    trace: &mut Trace,
    mut points: Vec<DVec3>,
    directions: [Option<DVec3>; 2],
    is_closed: bool,
) {
    /// An end's influence halves or better with each point, so this many more on each side make a loop periodic.
    const OVERLAP: usize = 40;
    points.dedup();
    if points.len() < 2 {
        return;
    }
    let mut margin = 0;
    if is_closed {
        let count = points.len() - usize::from(points.first() == points.last());
        let start = count - OVERLAP % count;
        (points, margin) =
            ((start..=start + count + 2 * OVERLAP).map(|at| points[at % count]).collect(), OVERLAP);
    }
    let slopes = slopes(&points, directions);
    for at in margin..points.len() - 1 - margin {
        let third = points[at].distance(points[at + 1]) / 3.0;
        trace.cubic([points[at], points[at + 1]], [slopes[at] * third, -slopes[at + 1] * third], false);
    }
}

/// With chords of length h and direction d before and after a point, equal curvature on its two sides means
/// `m₋/h₋ + 2 (1/h₋ + 1/h₊) m + m₊/h₊ = 3 (d₋/h₋ + d₊/h₊)` for the slopes m. That is solved by the Thomas algorithm.
fn slopes(points: &[DVec3], directions: [Option<DVec3>; 2]) -> Vec<DVec3> {
    let last = points.len() - 1;
    let chord = |at: Option<usize>| {
        let chord = at.filter(|&at| at < last).map(|at| points[at + 1] - points[at]);
        chord.map_or((0.0, DVec3::ZERO), |chord| (chord.length_recip(), chord / chord.length_squared()))
    };
    // Each slope is its vector less its factor times the next slope.
    let mut rows: Vec<(f64, DVec3)> = Vec::with_capacity(points.len());
    for at in 0..=last {
        let ((below, before), (above, after)) = (chord(at.checked_sub(1)), chord(Some(at)));
        let (factor, vector) = rows.last().copied().unwrap_or_default();
        let pivot = 2.0 * (below + above) - below * factor;
        let stated = directions[0].filter(|_| at == 0).or(directions[1].filter(|_| at == last));
        rows.push(
            stated.map_or((above / pivot, (3.0 * (before + after) - below * vector) / pivot), |slope| {
                (0.0, slope)
            }),
        );
    }
    for at in (0..last).rev() {
        rows[at].1 = rows[at].1 - rows[at].0 * rows[at + 1].1;
    }
    rows.into_iter().map(|(_, slope)| slope).collect()
}
