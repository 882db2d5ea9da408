//! An OBJ file's faces, as objects.

use std::collections::HashMap;
use std::path::Path;

use earcut::Earcut;
use glam::DVec3;

use super::materials::read_materials;
use super::normals::area_vector;
use super::parse::{Corner, Obj};
use crate::MeshData;
use crate::io::classic::linear_from_srgb;
use crate::io::kit::Kit;
use crate::io::loader::Loader;
use crate::io::{Result, text};
use crate::mesh::compact;

pub(in crate::io) fn read_mesh(bytes: &[u8], path: &Path, loader: &mut Loader) -> Result<Kit> {
    let mut obj = Obj::parse(&text::decode(bytes))?;
    let lines_note = (!obj.lines.is_empty()).then(|| "lines cannot be bent, and are left out".into());
    obj.unread_note().into_iter().chain(lines_note).for_each(|note| loader.note(path, note));
    obj.complete_normals();

    let mut corners_of_group = vec![Vec::new(); obj.groups.len()];
    for face in &obj.faces {
        let corners = triangulate(&obj.points(face)).into_iter().map(|i| obj.corners[face.corners.start + i]);
        corners_of_group[face.group].extend(corners);
    }
    let materials = read_materials(&obj, path, loader)?;
    let (mut kit, mut objects, mut groups) = (Kit::default(), HashMap::new(), HashMap::new());
    for (group, corners) in obj.groups.iter().zip(corners_of_group) {
        let mut object = group
            .object
            .as_deref()
            .map(|name| *objects.entry(name).or_insert_with(|| kit.add_object(Some(name), None, None)));
        if group.name != group.object {
            let name = group.name.as_deref();
            object =
                Some(*groups.entry((object, name)).or_insert_with(|| kit.add_object(name, object, None)));
        }
        let object = object.unwrap_or_else(|| kit.add_object(None, None, None));
        let material = group.material.as_ref().and_then(|name| materials.get_index_of(name));
        kit.add_primitive(object, material, part(&obj, &corners))?;
    }
    kit.has_lines = !obj.lines.is_empty();
    kit.materials = materials.into_values().collect();
    Ok(kit)
}

/// Three corners make a triangle. The vertices come in the order of the file's positions.
fn part(obj: &Obj, corners: &[Corner]) -> MeshData {
    let (vertices, indices) = compact(corners);
    let position = |corner: &Corner| obj.positions[corner.position as usize].map(|value| value as f32);
    let mut data = MeshData::new(vertices.iter().map(position).collect(), indices);
    data.normals =
        vertices.iter().map(|corner| corner.normal.map_or([0.0; 3], |i| obj.normals[i as usize])).collect();
    if vertices.iter().any(|corner| corner.uv.is_some()) {
        let uvs = vertices.iter().map(|corner| corner.uv.map_or([0.0; 2], |i| obj.uvs[i as usize]));
        data.uv_sets.push(uvs.map(|[u, v]| [u, 1.0 - v]).collect());
    }
    let colors = vertices.iter().filter_map(|corner| obj.colors.get(corner.position as usize));
    data.colors = colors.map(|color| color.map(linear_from_srgb)).map(|[r, g, b]| [r, g, b, 1.0]).collect();
    data
}

/// Three indices into `points` for each triangle, wound as the polygon is.
fn triangulate(points: &[DVec3]) -> Vec<usize> {
    let (count, normal) = (points.len(), area_vector(points).normalize_or_zero());
    let turn = |[a, b, c]: [usize; 3]| (points[b] - points[a]).cross(points[c] - points[b]).dot(normal);
    if count == 3
        || normal == DVec3::ZERO
        || (0..count).all(|i| turn([i, (i + 1) % count, (i + 2) % count]) > 0.0)
    {
        return (2..count).flat_map(|i| [0, i - 1, i]).collect();
    }
    let (across, along) = normal.any_orthonormal_pair();
    let flat = points.iter().map(|point| [across, along].map(|axis| (point - points[0]).dot(axis)));
    let mut indices: Vec<usize> = Vec::new();
    Earcut::new().earcut(flat, &[], &mut indices);
    for triangle in indices.as_chunks_mut::<3>().0.iter_mut().filter(|triangle| turn(**triangle) < 0.0) {
        triangle.swap(1, 2);
    }
    indices
}
