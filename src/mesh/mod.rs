//! Source meshes and their sample index. Nothing here knows of splines.

mod blocks;
mod cap;
mod clip;
mod crease;
mod custom;
mod data;
mod extent;
mod index;
mod knots;
mod options;
mod outline;
mod parts;
mod prepared;
mod profile;
mod slice;
#[cfg(feature = "mikktspace")]
mod tangents;
mod transform;

pub(crate) use blocks::{BUNDLE_VERTICES, Block, Bundle, Run};
pub(crate) use clip::HalfSpace;
pub use custom::CustomAttribute;
pub(crate) use data::MAX_VERTICES;
pub(crate) use data::compact;
pub use data::{MeshData, Primitive};
pub(crate) use extent::Extent;
pub(crate) use index::{CELL_BITS, CELL_MASK, Cells, SpanFractions, span_unit};
pub(crate) use knots::Knots;
pub use options::{Axis, MeshOptions};
pub(crate) use parts::Parting;
pub use prepared::Mesh;
pub use profile::{Profile, ProfilePoint};
pub(crate) use slice::FEWER_SLICES;
