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

/// Vertex colours in an OBJ are sRGB, as Blender and MeshLab have them.
fn linear_from_srgb(value: f32) -> f32 {
    if value <= 0.04045 { value / 12.92 } else { ((value + 0.055) / 1.055).powf(2.4) }
}

fn srgb_from_linear(value: f32) -> f32 {
    if value <= 0.003_130_8 { value * 12.92 } else { 1.055 * value.powf(1.0 / 2.4) - 0.055 }
}
