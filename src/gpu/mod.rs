//! The GPU path.
//!
//! All the planning is here, written against [`Driver`] and free of wgpu types. `versioned` is the
//! thin layer over wgpu, which `versions` mounts once for each wgpu version.

mod bender;
mod driver;
mod free_ranges;
mod indices;
mod job;
#[cfg(feature = "headless")]
pub(crate) mod open;
mod packing;
mod pages;
mod plan;
mod pool;
mod recorder;
mod samples;
mod shaders;
mod sources;
mod strands;
#[cfg(test)]
mod tests;
mod uploads;
pub(crate) mod versions;
mod work;

pub(crate) use bender::Bender;
pub(crate) use driver::{Binding, BufferCopy, BufferKind, DeviceLimits, Dispatch, Driver, Limits};
pub(crate) use pool::{DrawRange, Pool};
pub(crate) use recorder::Recorder;
pub(crate) use shaders::{Access, Kernel, Shader};
#[cfg(feature = "headless")]
pub(crate) use work::VertexWork;
