//! What the pointer does in the view.

mod drag;
mod drawing;
mod picking;

pub use drag::{Constraint, Drag};
pub use drawing::{Drawing, beyond_end};
pub use picking::{Grip, bend_at, click, grip_at, grips, select_within, selection_extent, whole_extent};
