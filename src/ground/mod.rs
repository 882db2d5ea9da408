//! Terrain: what splines are draped on, copies stand on, and roads are carved into.

mod carve;
mod heightmap;
mod surface;

pub use carve::Carve;
#[cfg(feature = "textures")]
pub(crate) use heightmap::check_heightmap;
pub use surface::Ground;
pub(crate) use surface::Plane;
