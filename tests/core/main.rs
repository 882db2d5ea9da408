//! The library, through its public API. One binary, so that there is one link.

mod accuracy;
mod api;
mod assemblies;
mod bad_input;
mod batching;
mod bounds;
mod closed_forms;
mod comparison;
mod cpu_bender;
mod edits;
mod embedding;
mod fills;
mod formats;
mod large;
mod life;
mod meshes;
mod modelling;
mod origins;
mod overhang;
mod queries;
mod rays;
mod readback;
mod slicing;
mod steady;
mod strands;
mod support;
#[cfg(feature = "mikktspace")]
mod tangents;
mod tutorial;
mod warnings;
