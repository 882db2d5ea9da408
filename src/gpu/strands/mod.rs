//! Planning for strands, whose stages all run on the GPU:
//!
//! ```text
//! nodes → measure → table → place and sample → samples → deform → vertices
//!                                  └→ visible strands → list → indices
//! ```
//!
//! The shaders are in `shaders/strands/`, but for the deform stage, which is that of any bend. Every job is
//! planned once, so a frame's work on the CPU does not depend on the number of strands.

mod fields;
mod jobs;
pub(crate) mod params;
mod sizes;

pub(crate) use fields::{Fields, Placing, Strided, check_per_strand};
pub(crate) use jobs::{Jobs, Planned, StrandDrawRange};
pub(crate) use params::{Params, Stage};
pub(crate) use sizes::{Page, Sizes};
