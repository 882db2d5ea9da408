//! The distances that one copy of a mesh covers.

use crate::mesh::Mesh;

/// Keeps the stretch of an absurdly thin mesh finite in f32.
const MAX_STRETCH: f64 = 1e15;

/// Which curve speaks for a node, where rates of change jump and scale and roll may step.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Side {
    Before,
    After,
}

/// The distances that one copy's span covers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Placement {
    pub from: f64,
    pub to: f64,
    /// The distance that stands for `to` at the very end of the span. After one lap of a closed
    /// spline this is the lap's start, so that rounding cannot open the seam.
    pub seam: f64,
    /// Distance per unit of the mesh's X. Zero means that vectors are only rotated.
    pub stretch: f64,
    /// Its number among the interval's tiles, counting those that other variants or chunks fill.
    pub tile_index: u64,
}

impl Placement {
    /// The distance at a fraction of the span. Exact at 0 and 1, so that copies meet.
    #[inline(always)]
    pub fn distance(&self, fraction: f64) -> f64 {
        if fraction == 1.0 { self.seam } else { self.unwrapped_distance(fraction) }
    }

    /// [`distance`](Self::distance), but rising to the very end.
    #[inline(always)]
    pub fn unwrapped_distance(&self, fraction: f64) -> f64 {
        self.from + (self.to - self.from) * fraction
    }

    /// [`unwrapped_distance`](Self::unwrapped_distance), but a rigid overhang goes on from its end unstretched.
    #[inline]
    pub fn distance_in(&self, mesh: &Mesh, fraction: f64) -> f64 {
        let bent = mesh.index().bent_fraction(fraction);
        self.unwrapped_distance(bent) + (fraction - bent) * mesh.span_unit()
    }

    /// The distance of the mesh's X = 0, for a placed copy.
    pub fn anchor(&self, mesh: &Mesh) -> f64 {
        self.from - mesh.span()[0]
    }

    /// At a node, a copy takes the curve that it lies on.
    pub fn side(&self, fraction: f64) -> Side {
        if fraction == 1.0 && self.to > self.from { Side::Before } else { Side::After }
    }
}

/// [`Placement::stretch`] for a copy of this length.
#[inline]
pub(crate) fn stretch(length: f64, mesh: &Mesh) -> f64 {
    (length / mesh.span_unit()).min(MAX_STRETCH)
}
