//! Level art: splines from splines, the ground, placing and filling, and finished output.

mod filling;
mod finishing;
mod flags;
mod ground;
mod pitfalls;
mod refusals;
mod splines;
mod support;
mod together;
