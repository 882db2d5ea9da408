//! The file formats and the command line.

mod bad_input;
mod batches;
mod cases;
mod check;
mod csv;
#[cfg(all(feature = "editor", target_os = "linux"))]
mod desktop;
#[cfg(all(feature = "editor", target_os = "linux"))]
mod editor;
mod error_kinds;
mod fbx;
mod glb;
mod gltf;
mod level;
mod limits;
mod manual;
mod modelling;
mod no_scene;
mod obj;
mod paths;
mod render;
mod safety;
mod support;
mod svg;
mod versions;
