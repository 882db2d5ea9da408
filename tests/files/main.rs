//! The file formats and the command line.

mod bad_input;
mod batches;
mod cases;
mod csv;
mod fbx;
mod glb;
mod gltf;
mod manual;
mod modelling;
mod obj;
mod paths;
mod render;
mod safety;
mod support;
mod svg;
