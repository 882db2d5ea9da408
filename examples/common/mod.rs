//! A mesh for the examples to bend.

use std::f32::consts::TAU;

use splinebend::{Mesh, MeshData};

/// A tube of radius 1 and length 1 along X.
pub fn tube(rings: u32, sides: u32) -> splinebend::Result<Mesh> {
    let mut data = MeshData::default();
    for (ring, side) in (0..rings).flat_map(|ring| (0..sides).map(move |side| (ring, side))) {
        let (sin, cos) = (TAU * side as f32 / sides as f32).sin_cos();
        data.positions.push([ring as f32 / (rings - 1) as f32, cos, sin]);
        data.normals.push([0.0, cos, sin]);
        if ring + 1 < rings {
            let (a, b) = (ring * sides + side, ring * sides + (side + 1) % sides);
            data.indices.extend([a, b, b + sides, a, b + sides, a + sides]);
        }
    }
    Mesh::new(data)
}
