//! What the user states of strands, whatever the version of wgpu, and the splines that equal them.

mod equal;
mod options;

pub use equal::Strand;
pub use options::{Spread, StrandOptions};
