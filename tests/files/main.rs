//! The file formats and the command line.

mod bad_input;
mod cases;
mod glb;
mod render;
mod support;
