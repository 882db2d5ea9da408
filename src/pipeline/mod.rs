//! A frame's work, in four stages over flat slices:
//!
//! ```text
//! tasks → measure → place → sample → deform
//! ```
//!
//! Each stage spans all the bends of a batch, so SIMD lanes fill however small a bend is. On the GPU
//! path, `shaders/bend.wgsl` is the last stage. No lane's result depends on its neighbours, so none
//! depends on the batch or the thread.

mod batches;
mod counts;
mod deform;
mod measure;
mod place;
mod records;
mod sample;
mod shares;
#[cfg(test)]
mod tests;
mod threads;

pub(crate) use batches::run;
pub(crate) use deform::{UnitLength, VertexRange, Write, Writer};
pub(crate) use measure::measure_and_keep;
pub(crate) use records::{Sample, Task};
pub(crate) use threads::Threads;
#[cfg(any(feature = "wgpu-29", feature = "wgpu-30", feature = "wgpu-31"))]
pub(crate) use {shares::share_tasks, threads::Shared};
