//! The GPU path.
//!
//! All the planning is here, written against [`Driver`] and free of wgpu types. `versioned` is the
//! thin layer over wgpu, which `versions` mounts once for each wgpu version.

mod bender;
mod driver;
mod job;
#[cfg(feature = "headless")]
pub(crate) mod open;
mod pages;
mod plan;
mod pool;
mod recorder;
mod sources;
#[cfg(test)]
mod tests;
pub(crate) mod versions;

pub(crate) use bender::{Bender, Target};
pub(crate) use driver::{Binding, BufferKind, DeviceLimits, Dispatch, Driver, Limits, Upload};
pub(crate) use job::{SHADER, shader_constants};
pub(crate) use pool::{DrawRange, Pool};
#[cfg(feature = "headless")]
pub(crate) use recorder::Part;
pub(crate) use recorder::Recorder;
