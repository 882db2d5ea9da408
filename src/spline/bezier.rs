//! The cubic Bézier curve between two nodes.

use glam::DVec3;

use super::{Node, SplineOptions};

/// A curve whose control points are all closer than this has no length.
const NEGLIGIBLE_LENGTH: f64 = 1e-18;

/// A cubic as its first control point and the three legs of its control polygon, so that a short
/// handle keeps its precision far from the world's origin.
#[derive(Clone, Copy, Debug)]
pub(super) struct Bezier {
    pub start: DVec3,
    legs: [DVec3; 3],
}

impl Bezier {
    /// The curve that leaves node `index`.
    #[inline(always)]
    pub fn leaving(nodes: &[Node], options: &SplineOptions, index: usize) -> Self {
        let next = if index + 1 == nodes.len() { 0 } else { index + 1 };
        let (start, end) = (DVec3::from(nodes[index].position), DVec3::from(nodes[next].position));
        let [_, handle_out] = handles(nodes, options, index);
        let [handle_in, _] = handles(nodes, options, next);
        Self { start, legs: [handle_out, end - start + handle_in - handle_out, -handle_in] }
    }

    #[inline(always)]
    pub fn point(&self, t: f64) -> DVec3 {
        let ([a, b, c], rest) = (self.legs, 1.0 - t);
        self.start + (a * (1.0 - rest * rest * rest) + b * (t * t * (3.0 - 2.0 * t)) + c * (t * t * t))
    }

    /// The first three derivatives with respect to `t`.
    #[inline(always)]
    pub fn derivatives(&self, t: f64) -> [DVec3; 3] {
        let ([a, b, c], rest) = (self.legs, 1.0 - t);
        [
            a * (3.0 * rest * rest) + b * (6.0 * rest * t) + c * (3.0 * t * t),
            (b - a) * (6.0 * rest) + (c - b) * (6.0 * t),
            ((c - b) - (b - a)) * 6.0,
        ]
    }

    #[inline(always)]
    pub fn chord(&self) -> DVec3 {
        self.legs[0] + self.legs[1] + self.legs[2]
    }

    #[inline(always)]
    pub fn is_point(&self) -> bool {
        self.legs.iter().all(|leg| leg.length_squared() < NEGLIGIBLE_LENGTH * NEGLIGIBLE_LENGTH)
    }

    /// Whether the curve runs along its chord and never turns back.
    #[inline(always)]
    pub fn is_straight(&self) -> bool {
        const MAX_SINE: f64 = 1e-7;
        let ([a, b, c], chord) = (self.legs, self.chord());
        let follows = |leg: DVec3| leg.cross(chord).length_squared() <= (MAX_SINE * leg.dot(chord)).powi(2);
        if !(follows(a) && follows(c)) || chord.length() < NEGLIGIBLE_LENGTH {
            return false;
        }
        let (a, b, c) = (a.dot(chord), b.dot(chord), c.dot(chord));
        a >= 0.0 && c >= 0.0 && (b >= 0.0 || b * b <= a * c * (1.0 + 1e-9))
    }
}

/// The handles of node `index`, in and out, with the missing ones worked out.
#[inline(always)]
pub(super) fn handles(nodes: &[Node], options: &SplineOptions, index: usize) -> [DVec3; 2] {
    let node = &nodes[index];
    match (node.handle_in.map(DVec3::from), node.handle_out.map(DVec3::from)) {
        (Some(handle_in), Some(handle_out)) => [handle_in, handle_out],
        (Some(handle_in), None) => [handle_in, -handle_in],
        (None, Some(handle_out)) => [-handle_out, handle_out],
        (None, None) => automatic_handles(nodes, options, index),
    }
}

fn automatic_handles(nodes: &[Node], options: &SplineOptions, index: usize) -> [DVec3; 2] {
    let last = nodes.len() - 1;
    let [before_first, after_last] = if options.closed { [last, 0] } else { [0, last] };
    let position = |index: usize| DVec3::from(nodes[index].position);
    let back = position(index) - position(if index == 0 { before_first } else { index - 1 });
    let ahead = position(if index == last { after_last } else { index + 1 }) - position(index);
    let sum = back.normalize_or_zero() + ahead.normalize_or_zero();
    // Where the path doubles back, the sum is rounding noise and has no direction.
    let direction = if sum.length_squared() > 1e-24 { sum.normalize() } else { DVec3::ZERO };
    [direction * (-options.smoothing * back.length()), direction * (options.smoothing * ahead.length())]
}
