//! Headless use: from meshes and splines to vertices in memory, with no wgpu in the caller's code.

mod baked;
mod baker;
mod collector;
mod compare;
mod cpu;
mod deviation;
#[cfg(feature = "headless")]
mod gpu;
mod passes;
#[cfg(feature = "headless")]
mod poller;
mod strands;

pub use baked::Baked;
pub use baker::{Backend, Baker, bake};
pub use deviation::{Deviation, Worst};
pub use passes::Batch;
