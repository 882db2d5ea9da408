//! Bends any mesh along a spline, in a compute shader or on the CPU.

mod bake;
mod bend;
mod cpu;
mod error;
#[cfg(any(feature = "wgpu-29", feature = "wgpu-30", feature = "wgpu-31"))]
mod gpu;
#[cfg(feature = "io")]
pub mod io;
mod lanes;
mod mesh;
mod spline;

pub use bake::{Backend, Baked, Baker, Batch, Deviation, Worst, bake};
pub use bend::{
    Attribute, Bend, BendId, BendSet, Bounds, DistanceUv, Fill, MeshId, Order, Scatter, SplineId, Stats,
    Tiling, UvAxis, VertexLayout, Warning, WarningKind,
};
pub use cpu::CpuBender;
pub use error::{Error, Result};
#[cfg(feature = "wgpu-29")]
pub use gpu::versions::wgpu_29;
#[cfg(feature = "wgpu-30")]
pub use gpu::versions::wgpu_30;
#[cfg(feature = "wgpu-31")]
pub use gpu::versions::wgpu_31;
pub use mesh::{Axis, Mesh, MeshData, MeshOptions, Primitive, Profile, ProfilePoint};
pub use spline::{Compat, Frame, Node, Spline, SplineOptions, Station};
