//! Making one surface of copies that meet.

mod joints;
mod patches;
mod points;
mod seams;
mod surface;

#[cfg(feature = "io")]
pub(crate) use surface::check_weld;
pub use surface::{Welded, weld};
