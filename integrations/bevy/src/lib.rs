#![doc = include_str!("../README.md")]

mod bends;
mod changes;
mod channels;
mod components;
mod error;
mod feedback;
mod output;
mod plugin;
mod render;
mod source;
mod steady;
mod update;
mod version;

pub use components::{BendSpline, BentMesh};
pub use error::BendError;
pub use feedback::BendStats;
pub use plugin::{SplineBendPlugin, SplineBendSystems};
pub use splinebend;
pub use steady::SteadyFrames;
