//! What can be worked out about a bend's shape: its bounds, its faults, and where to cut it.

mod bounds;
mod chunks;
mod loose_bounds;
mod sag;
mod warning;

pub use bounds::Bounds;
pub(crate) use bounds::tight_bounds;
pub(crate) use loose_bounds::loose_bounds;
pub use warning::{Warning, WarningKind};
