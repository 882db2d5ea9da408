//! Splines from splines. Each step is a method of [`Spline`](crate::Spline) that returns an ordinary spline.

mod drape;
mod fit;
mod leg;
mod loops;
mod offset;
mod reverse;
mod round;
mod sag;
mod segment;
mod simplify;
mod source;

pub use drape::Drape;
pub use offset::Offset;
