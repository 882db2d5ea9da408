//! The first stage: from nodes to arc-length tables.
//!
//! 1. `expand` works out each stale curve's handles, and its polynomial about its middle.
//! 2. `fit` turns that into a piece, on which arc length and twist are polynomials too. Both take eight
//!    curves at a time, of whichever splines. `halves` splits a curve that is too much for one piece.
//! 3. `link` runs along each spline, adding up lengths and carrying the frame.
//! 4. `pins` twists the frame to meet the ups that nodes state.
//! 5. `steady` holds the frames back where they would twist too far from the last frame's.

mod chebyshev;
mod curves;
mod expand;
mod fit;
mod halves;
mod link;
mod pins;
mod stage;
mod steady;
#[cfg(test)]
mod tests;

pub(crate) use stage::{SPLINES_AT_ONCE, is_batch_full, is_short, measure, measure_and_keep};
