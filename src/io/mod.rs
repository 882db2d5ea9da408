//! Scene files, and the mesh and path files that they name.
//!
//! ```no_run
//! use splinebend::io::{ReadOptions, Scene};
//! use splinebend::{Backend, Baker};
//!
//! let scene = Scene::read("roots.json", ReadOptions::default())?;
//! scene.bake_to("roots.glb", &mut Baker::new(Backend::Auto)?)?;
//! # Ok::<(), splinebend::io::Error>(())
//! ```

mod classic;
mod error;
mod export;
#[cfg(feature = "fbx")]
mod fbx;
mod gltf;
mod limits;
mod loader;
mod material;
mod meshes;
mod model;
mod obj;
mod output;
mod paths;
mod route;
mod scene;
mod text;

pub use error::{Error, ErrorKind, Result};
pub use loader::ReadOptions;
pub use material::{Material, Texture, Wrap};
pub use output::replace_file;
pub use scene::{Scene, Written};
