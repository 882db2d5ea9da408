//! Bending on the CPU: the plain reference, and the SIMD and threaded path.

mod bender;
mod kernel;
mod lengths;
mod map;
mod output;
mod reference;
mod ring;
mod sampling;
mod threads;
mod writer;

pub use bender::CpuBender;
pub(crate) use lengths::UnitLength;
pub(crate) use reference::write_reference;
pub(crate) use writer::Writer;
