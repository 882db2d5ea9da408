//! Wavefront OBJ and MTL. One parser serves meshes and polylines, and names the line of a fault.

mod faces;
mod lines;
mod materials;
mod normals;
mod parse;
mod write;

pub(super) use faces::read_mesh;
pub(super) use lines::read_polylines;
pub(super) use write::write;
