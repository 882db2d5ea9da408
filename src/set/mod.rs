//! The retained set of meshes, splines and bends, what has changed in it, and who has yet to write that.

mod change;
mod follower;
mod lists;
mod playback;
mod queries;
mod revisions;
mod slots;
mod stats;
mod store;
mod targets;
#[cfg(test)]
mod tests;

pub use slots::{BendId, MeshId, SplineId};
pub use stats::Stats;
pub use store::BendSet;
pub(crate) use targets::{Target, Targets};
#[cfg(any(feature = "wgpu-29", feature = "wgpu-30", feature = "wgpu-31"))]
pub(crate) use {change::Change, follower::Follower, lists::entry};
