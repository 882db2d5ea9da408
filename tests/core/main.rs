//! The library, through its public API. One binary, so that there is one link.

mod accuracy;
mod api;
mod bad_input;
mod batching;
mod bounds;
mod closed_forms;
mod comparison;
mod cpu_bender;
mod edits;
mod embedding;
mod fills;
mod large;
mod meshes;
mod modelling;
mod origins;
mod overhang;
mod queries;
mod readback;
mod slicing;
mod steady;
mod support;
mod warnings;
