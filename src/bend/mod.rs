//! What the user states of a bend, and where that puts the copies of its mesh.

mod fill;
mod inputs;
mod options;
mod place;
mod placement;
mod role;
mod scatter;
mod tiling;
mod uv;

pub(crate) use fill::Bookmark;
pub(crate) use inputs::{BendInputs, FEWER_VERTICES, MeasuredBend};
pub use options::{Bend, Fill};
pub use place::Place;
pub(crate) use placement::{Placement, Side, stretch};
pub use role::Order;
pub(crate) use role::{Role, Stance};
pub use scatter::Scatter;
pub use tiling::Tiling;
pub use uv::{DistanceUv, UvAxis};
