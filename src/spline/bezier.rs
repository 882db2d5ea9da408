//! The cubic Bézier curve between two nodes.

use glam::DVec3;

use super::node::{Node, SplineOptions};

/// A curve whose control points are all closer than this has no length.
pub(crate) const NEGLIGIBLE_LENGTH: f64 = 1e-18;
/// Where the path doubles back, the sum of its two directions is shorter than this. It is then rounding
/// noise, and automatic handles have no length.
pub(crate) const MIN_BISECTOR: f64 = 1e-12;

/// A cubic as its first control point and the three legs of its control polygon, so that a short
/// handle keeps its precision far from the world's origin.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Bezier {
    pub start: DVec3,
    legs: [DVec3; 3],
}

impl Bezier {
    /// The curve that leaves node `index`.
    pub fn leaving(nodes: &[Node], options: &SplineOptions, index: usize) -> Self {
        let [_, next] = options.neighbours(index, nodes.len());
        let (start, end) = (DVec3::from(nodes[index].position), DVec3::from(nodes[next].position));
        let [_, handle_out] = handles(nodes, options, index);
        let [handle_in, _] = handles(nodes, options, next);
        Self::new([start, end], [handle_out, handle_in])
    }

    /// The curve between two points, each with the offset to its control point.
    pub fn new([start, end]: [DVec3; 2], [handle_out, handle_in]: [DVec3; 2]) -> Self {
        Self { start, legs: [handle_out, end - start + handle_in - handle_out, -handle_in] }
    }

    pub fn point(&self, t: f64) -> DVec3 {
        let ([a, b, c], rest) = (self.legs, 1.0 - t);
        self.start + (a * (1.0 - rest * rest * rest) + b * (t * t * (3.0 - 2.0 * t)) + c * (t * t * t))
    }

    /// The first three derivatives with respect to `t`.
    pub fn derivatives(&self, t: f64) -> [DVec3; 3] {
        let ([a, b, c], rest) = (self.legs, 1.0 - t);
        [
            a * (3.0 * rest * rest) + b * (6.0 * rest * t) + c * (3.0 * t * t),
            (b - a) * (6.0 * rest) + (c - b) * (6.0 * t),
            ((c - b) - (b - a)) * 6.0,
        ]
    }

    pub fn chord(&self) -> DVec3 {
        self.legs[0] + self.legs[1] + self.legs[2]
    }

    /// The mean of its chord and its control polygon, which is close to its length if it turns little.
    pub fn rough_length(&self) -> f64 {
        self.chord().length().midpoint(self.legs.iter().map(|leg| leg.length()).sum())
    }

    pub fn is_point(&self) -> bool {
        self.legs.iter().all(|leg| leg.length_squared() < NEGLIGIBLE_LENGTH * NEGLIGIBLE_LENGTH)
    }

    /// Whether the curve runs along its chord and never turns back.
    pub fn is_straight(&self) -> bool {
        const MAX_SINE: f64 = 1e-7;
        let ([a, b, c], chord) = (self.legs, self.chord());
        let follows = |leg: DVec3| leg.cross(chord).length_squared() <= (MAX_SINE * leg.dot(chord)).powi(2);
        if !(follows(a) && follows(c)) || chord.length() < NEGLIGIBLE_LENGTH {
            return false;
        }
        let (a, b, c) = (a.dot(chord), b.dot(chord), c.dot(chord));
        // Its speed along the chord is a (1 - t)² + 2 b t (1 - t) + c t², which must not fall below zero.
        a >= 0.0 && c >= 0.0 && (b >= 0.0 || b * b <= a * c * (1.0 + 1e-9))
    }
}

/// The handles of node `index`, in and out, with the missing ones worked out.
pub(crate) fn handles(nodes: &[Node], options: &SplineOptions, index: usize) -> [DVec3; 2] {
    nodes[index].stated_handles().unwrap_or_else(|| {
        let position = |index: usize| DVec3::from(nodes[index].position);
        let [before, after] = options.neighbours(index, nodes.len());
        let legs = [position(index) - position(before), position(after) - position(index)];
        let is_open_end = before == index || after == index;
        automatic_handles(legs, options.smoothing, options.handle_limit.filter(|_| !is_open_end))
    })
}

/// The handles of a node, given the vectors to it from the node before and from it to the next.
pub(crate) fn automatic_handles([back, ahead]: [DVec3; 2], smoothing: f64, limit: Option<f64>) -> [DVec3; 2] {
    let sum = back.normalize_or_zero() + ahead.normalize_or_zero();
    let direction = if sum.length() > MIN_BISECTOR { sum.normalize() } else { DVec3::ZERO };
    let length = |own: DVec3, other: DVec3| {
        smoothing * limit.map_or(own.length(), |limit| own.length().min(limit * other.length()))
    };
    [direction * -length(back, ahead), direction * length(ahead, back)]
}
