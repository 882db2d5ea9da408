//! Questions that gameplay and editors ask of splines and bends. The reference answers them, so the
//! answers agree with bent meshes.

mod copies;
mod stations;

pub use stations::Station;
