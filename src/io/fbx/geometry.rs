//! The vertices and triangles of an FBX mesh.

use glam::{DAffine3, DVec3};
use indexmap::IndexSet;

use crate::MeshData;
use crate::io::classic::linear_from_srgb;

/// One part of a node's mesh in world space: morphed, and then posed by its skin if it has one.
pub(super) fn placed(node: &ufbx::Node, mesh: &ufbx::Mesh, part: &ufbx::MeshPart) -> MeshData {
    let (mut data, sources) = read_part(mesh, part);
    for blend in &mesh.blend_deformers {
        for (position, &source) in data.positions.iter_mut().zip(&sources) {
            let ufbx::Vec3 { x, y, z } = ufbx::get_blend_vertex_offset(blend, source);
            position.iter_mut().zip([x, y, z]).for_each(|(value, offset)| *value += offset as f32);
        }
    }
    match mesh.skin_deformers.first() {
        Some(skin) => data.transform_each(|vertex| match sources[vertex] {
            source if source < skin.vertices.len() => {
                affine(&skin.get_skin_vertex_matrix(source, &node.geometry_to_world))
            }
            _ => affine(&node.geometry_to_world),
        }),
        None => data.transform(affine(&node.geometry_to_world)),
    }
    data
}

fn affine(m: &ufbx::Matrix) -> DAffine3 {
    DAffine3::from_cols_array(&[
        m.m00, m.m10, m.m20, m.m01, m.m11, m.m21, m.m02, m.m12, m.m22, m.m03, m.m13, m.m23,
    ])
}

/// The value of an attribute at a corner of a face, if it has one.
macro_rules! at {
    ($attribute:expr, $corner:expr) => {
        $attribute.indices.get($corner).and_then(|&index| $attribute.values.get(index as usize))
    };
}

/// FBX has attributes for each corner of a face; corners that agree in them all become one vertex.
/// Each vertex comes with its number in the file.
fn read_part(mesh: &ufbx::Mesh, part: &ufbx::MeshPart) -> (MeshData, Vec<usize>) {
    let is_deformed = mesh.skin_deformers.len() + mesh.blend_deformers.len() > 0;
    let mut sources = Vec::new();
    let mut data = MeshData { uv_sets: vec![Vec::new(); mesh.uv_sets.len()], ..MeshData::default() };
    let (mut vertices, mut triangles) = (IndexSet::new(), vec![0; 3 * mesh.max_face_triangles]);
    for face in
        part.face_indices.iter().map(|&face| mesh.faces[face as usize]).filter(|face| face.num_indices >= 3)
    {
        let count = 3 * mesh.triangulate_face(&mut triangles, face) as usize;
        for corner in triangles[..count].iter().map(|&corner| corner as usize) {
            let vector = |attribute: &ufbx::VertexVec3| {
                at!(attribute, corner).map_or(DVec3::ZERO, |v| DVec3::new(v.x, v.y, v.z))
            };
            let [position, normal, tangent, bitangent] =
                [&mesh.vertex_position, &mesh.vertex_normal, &mesh.vertex_tangent, &mesh.vertex_bitangent]
                    .map(vector);
            let tangent = tangent.extend(normal.cross(tangent).dot(bitangent).signum()).as_vec4().to_array();
            let [position, normal] = [position, normal].map(|vector| vector.as_vec3().to_array());
            let [r, g, b, alpha] = at!(mesh.vertex_color, corner)
                .map_or([1.0; 4], |c| [c.x, c.y, c.z, c.w].map(|value| value as f32));
            let color = [linear_from_srgb(r), linear_from_srgb(g), linear_from_srgb(b), alpha];
            let uv = |set: &ufbx::UvSet| {
                at!(set.vertex_uv, corner).map_or([0.0; 2], |uv| [uv.x as f32, 1.0 - uv.y as f32])
            };
            let uvs: Vec<[f32; 2]> = mesh.uv_sets.iter().map(uv).collect();

            let all = [&position[..], &normal, &tangent, &color, uvs.as_flattened()].concat();
            let source = mesh.vertex_indices.get(corner).map_or(0, |&source| source as usize);
            // Vertices in one place may be bound to different joints.
            let (index, is_new) = vertices.insert_full((
                bytemuck::cast_slice::<f32, u32>(&all).to_vec(),
                is_deformed.then_some(source),
            ));
            data.indices.push(index as u32);
            if is_new {
                sources.push(source);
                data.positions.push(position);
                data.normals.push(normal);
                data.tangents.extend(mesh.vertex_tangent.exists.then_some(tangent));
                data.colors.extend(mesh.vertex_color.exists.then_some(color));
                data.uv_sets.iter_mut().zip(uvs).for_each(|(set, uv)| set.push(uv));
            }
        }
    }
    (data, sources)
}
