//! Bends any mesh along a spline, in a compute shader or on the CPU.
//!
//! A [`Mesh`] lies along +X. A [`Spline`] is nodes joined by Bézier curves. A [`Bend`] says how
//! copies of the one cover the other.
//!
//! # Units and errors
//!
//! Space is right-handed and Y-up, and angles are radians. Lengths are in *scene units*: whatever unit
//! your meshes and nodes share, such as metres. *World coordinates* are those of the nodes, and a
//! *distance* along a spline is arc length from its first node. Indices count from 0.
//!
//! Bad input gives an [`Error`] whose message names the remedy. A coordinate or a distance must be
//! finite, and within ±1e12.
//!
//! # Baking
//!
//! ```
//! use splinebend::{Bend, Fill, Mesh, Node, Profile, Spline, bake};
//!
//! let tile = Mesh::new(Profile::cuboid(2.0, 0.2).extrude()?)?;
//! let road = Spline::new([[0.0, 0.0, 0.0], [6.0, 0.0, 8.0]].map(Node::new))?;
//! let baked = bake(&tile, &road, Bend::new(Fill::Fit { count: None }))?;
//! assert_eq!(baked.copies, 10);
//! # Ok::<(), splinebend::Error>(())
//! ```
//!
//! # Bending every frame
//!
//! Keep meshes, splines and bends in a [`BendSet`], and let a `Pool` or `Bender` from the module for
//! your version of wgpu follow it. A [`CpuBender`] does the same without a GPU. For thousands of
//! splines whose nodes are already on the GPU, that module's `Strands` need no work on the CPU.
//!
//! ```
//! # #[cfg(feature = "wgpu-30")]
//! # mod example {
//! use splinebend::wgpu_30::{Pool, wgpu};
//! use splinebend::{BendSet, Result};
//!
//! fn frame(
//!     set: &BendSet,
//!     pool: &mut Pool,
//!     encoder: &mut wgpu::CommandEncoder,
//!     (pass, pipeline): (&wgpu::RenderPassDescriptor, &wgpu::RenderPipeline),
//! ) -> Result<()> {
//!     pool.update(set, encoder)?;
//!     let mut pass = encoder.begin_render_pass(pass);
//!     pass.set_pipeline(pipeline);
//!     pool.draws().for_each(|draw| draw.record(&mut pass, 0..1));
//!     Ok(())
//! }
//! # }
//! ```
//!
//! # Checking a back end
//!
//! ```
//! # use splinebend::*;
//! # let mesh = Mesh::new(Profile::tube(0.5, 12)?.extrude()?)?.sliced(20)?;
//! # let spline = Spline::new([[0.0, 0.0, 0.0], [4.0, 1.0, 3.0], [2.0, 0.0, 8.0]].map(Node::new))?;
//! # let backend = Backend::Cpu;
//! let expected = Baker::new(Backend::Reference)?.bake(&mesh, &spline, Bend::default())?;
//! let found = Baker::new(backend)?.bake(&mesh, &spline, Bend::default())?;
//! let deviation = expected.compare(&found);
//! assert!(deviation.is_within_tolerance(), "{deviation}");
//! # Ok::<(), Error>(())
//! ```
//!
//! # Features
//!
//! | Feature | Adds |
//! |---|---|
//! | `wgpu-29`, `wgpu-30`, `wgpu-31` | the module of that name, for embedding |
//! | `headless` | [`Backend::Gpu`], on wgpu 30 |
//! | `rayon` | threads, for the CPU path and for building the GPU's samples |
//! | `mikktspace` | `MeshData::with_generated_tangents` |
//! | `io` | the `io` module: scene files, glTF, OBJ, STL output, CSV and Godot curves |
//! | `fbx` | FBX meshes, for which it needs a C compiler |
//! | `draco`, `meshopt` | glTF that is compressed in that way |
//! | `textures` | TGA and BMP textures, and height maps |
//! | `dxf`, `svg` | paths in that format |
//! | `maps` | paths in GPX, GeoJSON and KML |
//! | `unity` | splines in Unity's scenes and prefabs |
//! | `cli` (default) | the `splinebend` command, and all of the above but `mikktspace` and wgpu 29 and 31 |
//! | `editor` | `splinebend edit` |

// Every public type leaves room to grow.
#![warn(clippy::exhaustive_enums, clippy::exhaustive_structs, missing_debug_implementations)]
#![warn(clippy::missing_errors_doc)]

mod analysis;
mod assembly;
mod bake;
mod bend;
mod cpu;
mod derive;
mod error;
#[cfg(any(feature = "wgpu-29", feature = "wgpu-30", feature = "wgpu-31"))]
mod gpu;
mod ground;
#[cfg(feature = "io")]
pub mod io;
mod layout;
mod mesh;
mod pipeline;
mod plan_index;
mod precision;
mod query;
mod reference;
mod set;
mod simd;
mod spline;
mod strands;
mod weld;

pub use analysis::{Bounds, Hit, Warning, WarningKind};
pub use assembly::{Arrangement, Assembly, Piece, Stand};
pub use bake::{Backend, Baked, Baker, Batch, Deviation, Worst, bake};
pub use bend::{Bend, DistanceUv, Fill, Order, Place, Scatter, Tiling, UvAxis};
pub use cpu::CpuBender;
pub use derive::{Drape, Offset};
pub use error::{Error, Result};
#[cfg(feature = "wgpu-29")]
pub use gpu::versions::wgpu_29;
#[cfg(feature = "wgpu-30")]
pub use gpu::versions::wgpu_30;
#[cfg(feature = "wgpu-31")]
pub use gpu::versions::wgpu_31;
pub use ground::{Carve, Ground};
pub use layout::{Attribute, VertexFormat, VertexLayout};
pub use mesh::{Axis, CustomAttribute, Mesh, MeshData, MeshOptions, Primitive, Profile, ProfilePoint};
pub use query::Station;
pub use set::{BendId, BendSet, MeshId, SplineId, Stats};
pub use spline::{Compat, Frame, Node, Spline, SplineOptions};
pub use strands::{Spread, Strand, StrandOptions};
pub use weld::{Welded, weld};

/// Makes the manual's snippets doctests.
#[cfg(all(doctest, feature = "headless"))]
#[doc = include_str!("../README.md")]
#[doc = include_str!("../docs/geometry.md")]
#[doc = include_str!("../docs/embedding.md")]
#[doc = include_str!("../docs/strands.md")]
#[doc = include_str!("../docs/modelling.md")]
struct Manual;
