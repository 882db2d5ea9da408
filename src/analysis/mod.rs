//! What can be worked out about a bend's shape: its bounds, its faults, where to cut it, and where a ray meets it.

mod bounds;
mod chunks;
mod cuts;
mod extent;
mod loose_bounds;
mod ray;
mod sag;
mod warning;

pub use bounds::Bounds;
pub(crate) use bounds::tight_bounds;
pub(crate) use chunks::Chunker;
pub(crate) use cuts::{SliceCounter, check_slices};
pub(crate) use loose_bounds::loose_bounds;
pub use ray::Hit;
pub(crate) use ray::cast_ray;
pub use warning::{Warning, WarningKind};
