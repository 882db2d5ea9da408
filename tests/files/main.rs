//! The file formats and the command line.

mod bad_input;
mod batches;
mod cache;
mod cases;
mod check;
mod csv;
#[cfg(all(feature = "editor", target_os = "linux"))]
mod desktop;
mod dxf;
#[cfg(all(feature = "editor", target_os = "linux"))]
mod editor;
mod engines;
mod error_kinds;
mod fbx;
mod glb;
mod gltf;
mod info;
mod kits;
mod level;
mod limits;
mod manual;
mod maps;
mod materials;
mod modelling;
mod no_scene;
mod obj;
mod paths;
mod poses;
mod remedies;
mod render;
mod resaved;
mod road_tutorial;
mod safety;
mod support;
mod surveys;
mod svg;
mod versions;
