//! Questions that gameplay and editors ask of splines and bends. The reference answers them, so the
//! answers agree with bent meshes.

mod copies;
mod stations;

#[cfg(feature = "io")]
pub(crate) use copies::Transform;
pub use stations::Station;
pub(crate) use stations::bisect;
