//! The last stage on the CPU: from samples to vertices, eight at a time.
//!
//! `section` has the arithmetic, and is the twin of `deform_vertex` in `shaders/bend.wgsl`. `lookup` finds
//! each vertex's sample, `kernel` has the loops, `output` the stores, and `writer` runs the whole pipeline.

mod kernel;
mod lengths;
mod lookup;
mod output;
mod section;
mod writer;

pub(crate) use lengths::UnitLength;
pub(crate) use writer::{VertexRange, Write, Writer};
