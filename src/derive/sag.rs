//! Hanging a spline between its nodes.

use glam::{DVec3, Vec3Swizzles};

use super::fit::{Exact, Fitter};
use super::segment::Segment;
use super::source::Source;
use crate::error::{Result, check_length};
use crate::query::bisect;
use crate::spline::Spline;

/// A span whose level length is a smaller fraction of its height is vertical.
const MIN_LEVEL: f64 = 1e-6;
/// The range of the logarithm of a catenary's `k`: from a sag that rounding hides to one that no coordinate reaches.
const LOG_K: [f64; 2] = [-40.0, 5.0];

impl Spline {
    /// Returns the spline with each curve hung as a catenary whose middle is `sag` scene units below its chord's,
    /// as a cable hangs between pylons. [Minor](crate::Node::minor) nodes hold nothing up, and a vertical span
    /// stays straight.
    ///
    /// # Errors
    ///
    /// - [`Error::InvalidNumber`](crate::Error::InvalidNumber) unless `sag` is from 0 to 1e12.
    /// - [`Error::Conflict`](crate::Error::Conflict) if the spline has a [`compat`](crate::SplineOptions::compat).
    /// - [`Error::TooLarge`](crate::Error::TooLarge) if the result would need more than about four million nodes.
    ///
    /// # Examples
    ///
    /// ```
    /// # use splinebend::{Node, Spline};
    /// let cable = Spline::new([[0.0, 9.0, 0.0], [20.0, 9.0, 0.0]].map(Node::new))?.sagging(2.0)?;
    /// assert!((cable.length() - 20.5237).abs() < 1e-3);
    /// # Ok::<(), splinebend::Error>(())
    /// ```
    pub fn sagging(&self, sag: f64) -> Result<Self> {
        check_length("sag", sag)?;
        let Some(source) = Source::new(self, "sag")? else { return Ok(self.clone()) };
        let mut segments = Vec::new();
        for span in source.curves().chunk_by(|_, next| !next.is_major) {
            let (first, last) = (span[0], span[span.len() - 1]);
            let ends = [
                source.spline.nodes_of(first.index).position()[0],
                source.spline.nodes_of(last.index).position()[1],
            ];
            let range @ [from, to] = [first.range[0], last.range[1]];
            let Some(catenary) = Catenary::new(ends, sag) else {
                segments.push(Segment { is_major: true, ..Segment::straight(ends, range) });
                continue;
            };
            let exact = |distance: f64| {
                let Exact { point, velocity } = catenary.at(2.0 * (distance - from) / (to - from) - 1.0);
                Exact { point, velocity: velocity * (2.0 / (to - from)) }
            };
            let tolerance = source.tolerance(range) * (sag / (to - from)).max(1.0);
            Fitter { source, exact, tolerance, hints: &[] }.fit(range, true, &mut segments)?;
        }
        source.spline_of(&segments)
    }
}

/// The curve `y = a cosh(m + k u)`, where `u` runs evenly from -1 to 1 over the level length `2 a k`.
///
/// Its ends differ in height by `2 a sinh m sinh k`, and its middle is `a cosh m (cosh k - 1)` below their mean.
/// The first gives `m`, and the second then rises with `k`, which is found by bisection.
struct Catenary {
    middle: DVec3,
    half_level: DVec3,
    a: f64,
    m: f64,
    k: f64,
}

impl Catenary {
    fn new([start, end]: [DVec3; 2], sag: f64) -> Option<Self> {
        let half = (end - start) / 2.0;
        let level = half.xz().length();
        if sag == 0.0 || level <= MIN_LEVEL * half.y.abs() {
            return None;
        }
        let sag_with = |k: f64| 2.0 * (k / 2.0).sinh().powi(2) * (level / k).hypot(half.y / k.sinh());
        let k = bisect(LOG_K[0], LOG_K[1], |log| sag_with(log.exp()) < sag).exp();
        let a = level / k;
        let m = (half.y / (a * k.sinh())).asinh();
        Some(Self { middle: start + half - DVec3::Y * sag_with(k), half_level: half.with_y(0.0), a, m, k })
    }

    fn at(&self, u: f64) -> Exact {
        let Self { middle, half_level, a, m, k } = *self;
        // This is `a (cosh(m + k u) - cosh m)`, with no difference of large numbers.
        let rise = 2.0 * a * (m + k * u / 2.0).sinh() * (k * u / 2.0).sinh();
        Exact {
            point: middle + half_level * u + DVec3::Y * rise,
            velocity: half_level + DVec3::Y * (a * k * (m + k * u).sinh()),
        }
    }
}
