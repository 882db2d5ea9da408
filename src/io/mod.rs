//! Scene files, and the mesh and path files that they name. [`MeshFile`] and [`BakedFile`] read and write
//! meshes with no scene.
//!
//! ```no_run
//! use splinebend::io::{ReadOptions, Scene};
//! use splinebend::{Backend, Baker};
//!
//! let scene = Scene::read("roots.json", ReadOptions::default())?;
//! scene.bake_to("roots.glb", &mut Baker::new(Backend::Auto)?)?;
//! # Ok::<(), splinebend::io::Error>(())
//! ```

mod baked_file;
mod cache;
mod chains;
mod classic;
pub mod document;
mod error;
mod export;
#[cfg(feature = "fbx")]
mod fbx;
mod file_info;
mod gltf;
mod heightmap;
mod images;
mod kit;
mod limits;
mod loader;
mod material;
mod mesh_file;
mod meshes;
mod model;
mod obj;
mod output;
mod paths;
mod route;
mod scene;
mod stl;
mod text;
mod uv_transform;
mod write;

pub use baked_file::BakedFile;
pub use document::Document;
pub use error::{Error, ErrorKind, Result};
pub use file_info::{ColumnInfo, FileInfo, ObjectInfo, PathInfo};
pub use loader::ReadOptions;
pub use material::{Material, Texture, Wrap};
pub use mesh_file::MeshFile;
pub use output::{abandon_outputs, replace_file};
pub use scene::{Scene, SceneCache, SceneObject, Written, WrittenObject};
pub use text::TextFile;
