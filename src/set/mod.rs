//! The retained set of meshes, splines and bends, what has changed in it, and who has yet to write that.

mod changes;
mod follower;
mod lists;
mod slots;
mod stats;
mod store;
#[cfg(test)]
mod tests;

#[cfg(any(feature = "wgpu-29", feature = "wgpu-30", feature = "wgpu-31"))]
pub(crate) use follower::Change;
pub(crate) use follower::Follower;
#[cfg(any(feature = "wgpu-29", feature = "wgpu-30", feature = "wgpu-31"))]
pub(crate) use lists::entry;
pub use slots::{BendId, MeshId, SplineId};
pub use stats::Stats;
pub use store::BendSet;
