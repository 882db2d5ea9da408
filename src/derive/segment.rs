//! One curve of a derived spline, while that is being made.

use glam::DVec3;

use crate::spline::Bezier;

/// A cubic Bézier curve that knows which part of the source it stands for.
#[derive(Clone, Copy)]
pub(super) struct Segment {
    pub ends: [DVec3; 2],
    /// The offsets from its ends to their control points.
    pub handles: [DVec3; 2],
    /// The source's distances whose roll, scale and up its ends take.
    pub source: [f64; 2],
    /// It starts at a node that is not minor.
    pub is_major: bool,
}

impl Segment {
    pub fn straight(ends: [DVec3; 2], source: [f64; 2]) -> Self {
        let third = (ends[1] - ends[0]) / 3.0;
        Self { ends, handles: [third, -third], source, is_major: false }
    }

    pub fn bezier(&self) -> Bezier {
        Bezier::new(self.ends, self.handles)
    }

    pub fn chord_length(&self) -> f64 {
        self.ends[0].distance(self.ends[1])
    }

    pub fn source_at(&self, t: f64) -> f64 {
        self.source[0] * (1.0 - t) + self.source[1] * t
    }

    /// The part between two Bézier parameters.
    pub fn part(&self, range @ [from, to]: [f64; 2]) -> Self {
        let bezier = self.bezier();
        let [leaving, arriving] = range.map(|t| bezier.derivatives(t)[0] * ((to - from) / 3.0));
        Self {
            ends: range.map(|t| bezier.point(t)),
            handles: [leaving, -arriving],
            source: range.map(|t| self.source_at(t)),
            ..*self
        }
    }
}
