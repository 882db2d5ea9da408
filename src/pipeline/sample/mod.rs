//! The third stage: a sample for each cross-section of each copy.
//!
//! 1. `queue` finds the piece that each distance lies in, and lines the distances up in lanes, of
//!    whichever bends and splines.
//! 2. `inverse` goes from arc length to the piece's parameter, and `pose` from there to a sample.
//! 3. `rigid` makes a rigid copy's samples from the pose at its middle and the points at its ends.
//! 4. `overhang` makes those of a rigid overhang.
//! 5. `blend` finds where a scan needs more samples than its knots'.
//!
//! A distance at a node, on a cusp, past an end or under `compat` goes to the reference instead.

mod blend;
mod inverse;
mod locate;
mod overhang;
mod pose;
mod queue;
mod rigid;
mod sampler;
mod stage;

pub(super) use stage::sample;
