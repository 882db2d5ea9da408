#![doc = include_str!("../README.md")]

mod bends;
mod channels;
mod components;
mod error;
mod feedback;
mod output;
mod plugin;
mod registry;
mod render;
mod source;
mod update;

pub use components::{BendSpline, BentMesh};
pub use error::BendError;
pub use feedback::BendStats;
pub use plugin::{SplineBendPlugin, SplineBendSystems};
pub use splinebend;
