//! Flat normals, which glTF asks for where a primitive has none.

use std::collections::HashMap;

use glam::Vec3;

use crate::MeshData;

/// Faces share a vertex if their normals differ by less than this, which is about 0.06°.
const SAME_NORMAL: f32 = 1e-3;

/// Gives each triangle its own normal. The vertices keep their order, and copies follow them where faces differ.
pub(super) fn shade_flat(data: &mut MeshData) {
    let count = data.positions.len();
    let (mut normals, mut copies, mut sources) =
        (vec![Vec3::ZERO; count], HashMap::new(), Vec::from_iter(0..count as u32));
    for triangle in data.indices.as_chunks_mut::<3>().0 {
        let [a, b, c] = triangle.map(|vertex| Vec3::from(data.positions[vertex as usize]).as_dvec3());
        let Some(normal) = (b - a).cross(c - a).try_normalize().map(|normal| normal.as_vec3()) else {
            continue;
        };
        for vertex in triangle {
            let own = &mut normals[*vertex as usize];
            if *own == Vec3::ZERO {
                *own = normal;
            } else if own.distance(normal) > SAME_NORMAL {
                *vertex = *copies.entry((*vertex, (normal / SAME_NORMAL).round().as_ivec3())).or_insert_with(
                    || {
                        normals.push(normal);
                        sources.push(*vertex);
                        sources.len() as u32 - 1
                    },
                );
            }
        }
    }
    *data = MeshData {
        indices: std::mem::take(&mut data.indices),
        normals: normals.iter().map(Vec3::to_array).collect(),
        ..data.with_only(&sources)
    };
}
