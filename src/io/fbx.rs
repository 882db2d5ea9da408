//! FBX, through ufbx, in metres and with Y up.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use glam::{DAffine3, DVec3};
use indexmap::{IndexMap, IndexSet};

use super::classic::{Classic, Images, Map, Slot};
use super::limits::FILE_BYTES;
use super::loader::{Loader, folder_of};
use super::material::Image;
use super::model::Model;
use super::{Error, Result};
use crate::MeshData;

pub(super) fn read(bytes: &[u8], path: &Path, loader: &mut Loader) -> Result<Model> {
    let scene = load(bytes)?;
    for (is_there, what) in [
        (!scene.skin_deformers.is_empty(), "skins"),
        (!scene.blend_deformers.is_empty(), "morph targets"),
        (!scene.anim_curves.is_empty(), "animations"),
        (!scene.cameras.is_empty(), "cameras"),
        (!scene.lights.is_empty(), "lights"),
        (!scene.nurbs_surfaces.is_empty(), "NURBS surfaces"),
        (scene.meshes.iter().any(|mesh| mesh.num_point_faces + mesh.num_line_faces > 0), "points and lines"),
        (scene.meshes.iter().any(|mesh| mesh.color_sets.len() > 1), "colour sets after the first"),
    ] {
        if is_there {
            loader.note(path, format!("{what} cannot be bent, and are left out"));
        }
    }
    let (mut model, mut materials) = (Model::default(), IndexMap::new());
    for (node, mesh) in scene.nodes.iter().filter_map(|node| Some((node, node.mesh.as_ref()?))) {
        let name = Some(node.element.name.to_string()).filter(|name| !name.is_empty());
        for part in mesh.material_parts.iter().filter(|part| part.num_triangles > 0) {
            model.check_room(0, part.num_triangles)?;
            let material = node.materials.get(part.index as usize).map(|material| {
                let entry = materials.entry(material.element.element_id);
                let index = entry.index();
                entry.or_insert((material, mesh));
                index
            });
            let mut data = read_part(mesh, part);
            data.transform(affine(&node.geometry_to_world));
            model
                .push(name.clone(), material, data)
                .map_err(|error| error.in_item(format!("{:?}", &*node.element.name)))?;
        }
    }
    let mut textures = Textures { path, images: Images::new(path), embedded: HashMap::new(), loader };
    for (material, mesh) in materials.into_values() {
        model.materials.push(read_material(material, mesh, &mut textures)?.into());
    }
    Ok(model)
}

fn load(bytes: &[u8]) -> Result<ufbx::SceneRoot> {
    let allocator =
        || ufbx::AllocatorOpts { memory_limit: (3 * FILE_BYTES.most) as usize, ..Default::default() };
    // ufbx's errors have no place in the file, but its progress has.
    let mut reached = 0;
    let mut follow = |progress: &ufbx::Progress| {
        reached = progress.bytes_read;
        ufbx::ProgressResult::Continue
    };
    let options = ufbx::LoadOpts {
        progress_cb: ufbx::ProgressCb::Mut(&mut follow),
        progress_interval_hint: 256,
        temp_allocator: allocator(),
        result_allocator: allocator(),
        file_format: ufbx::FileFormat::Fbx,
        target_axes: ufbx::CoordinateAxes::right_handed_y_up(),
        target_unit_meters: 1.0,
        generate_missing_normals: true,
        use_blender_pbr_material: true,
        index_error_handling: ufbx::IndexErrorHandling::AbortLoading,
        ..Default::default()
    };
    ufbx::load_memory(bytes, options).map_err(|error| {
        let problem = format!("{} {}", error.description, error.info());
        Error::corrupt(format!(
            "{}, with {reached} of its {} bytes read",
            problem.trim().to_lowercase(),
            bytes.len()
        ))
    })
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
fn read_part(mesh: &ufbx::Mesh, part: &ufbx::MeshPart) -> MeshData {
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
            let color = at!(mesh.vertex_color, corner)
                .map_or([1.0; 4], |c| [c.x, c.y, c.z, c.w].map(|value| value as f32));
            let uv = |set: &ufbx::UvSet| {
                at!(set.vertex_uv, corner).map_or([0.0; 2], |uv| [uv.x as f32, 1.0 - uv.y as f32])
            };
            let uvs: Vec<[f32; 2]> = mesh.uv_sets.iter().map(uv).collect();

            let all = [&position[..], &normal, &tangent, &color, uvs.as_flattened()].concat();
            let (index, is_new) = vertices.insert_full(bytemuck::cast_slice::<f32, u32>(&all).to_vec());
            data.indices.push(index as u32);
            if is_new {
                data.positions.push(position);
                data.normals.push(normal);
                data.tangents.extend(mesh.vertex_tangent.exists.then_some(tangent));
                data.colors.extend(mesh.vertex_color.exists.then_some(color));
                data.uv_sets.iter_mut().zip(uvs).for_each(|(set, uv)| set.push(uv));
            }
        }
    }
    data
}

/// `mesh` is one that uses the material, for the names of its UV sets.
fn read_material(material: &ufbx::Material, mesh: &ufbx::Mesh, textures: &mut Textures) -> Result<Classic> {
    let pbr = &material.pbr;
    let scalar = |map: &ufbx::MaterialMap| map.has_value.then_some(map.value_vec4.x as f32);
    let color = |map: &ufbx::MaterialMap, factor: &ufbx::MaterialMap| {
        let ufbx::Vec4 { x, y, z, .. } = map.value_vec4;
        // A texture replaces the colour that it is attached to.
        let color = if map.texture.is_some() { [1.0; 3] } else { [x, y, z].map(|value| value as f32) };
        (map.has_value || map.texture.is_some())
            .then(|| color.map(|value| value * scalar(factor).unwrap_or(1.0)))
    };
    let mut classic = Classic::new(material.element.name.to_string());
    classic.color = color(&pbr.base_color, &pbr.base_factor).unwrap_or([1.0; 3]);
    classic.emission = color(&pbr.emission_color, &pbr.emission_factor).unwrap_or([0.0; 3]);
    classic.opacity = scalar(&pbr.opacity).unwrap_or(1.0);
    classic.roughness = scalar(&pbr.roughness);
    classic.metallic = scalar(&pbr.metalness).unwrap_or(0.0);
    classic.has_alpha_map =
        pbr.opacity.texture.is_some() || material.fbx.transparency_color.texture.is_some();

    let slots = [
        (Slot::Color, &pbr.base_color),
        (Slot::Emission, &pbr.emission_color),
        (Slot::Normal, &pbr.normal_map),
    ];
    let mut used = Vec::new();
    for (slot, texture) in slots.iter().filter_map(|(slot, map)| Some((*slot, map.texture.as_ref()?))) {
        let texture: &ufbx::Texture = texture.file_textures.first().unwrap_or(texture);
        used.push(reference(texture));
        let Some(image) = textures.image(texture)? else { continue };
        let ufbx::Transform { translation, scale, .. } = texture.uv_transform;
        classic.maps.push(Map {
            slot,
            image,
            offset: [translation.x as f32, translation.y as f32],
            scale: [scale.x as f32, scale.y as f32],
            is_clamped: [texture.wrap_u, texture.wrap_v].map(|wrap| wrap == ufbx::WrapMode::Clamp),
            uv_set: mesh.uv_sets.iter().position(|set| *set.name == *texture.uv_set).unwrap_or(0),
        });
    }
    let all = material.textures.iter().flat_map(|attached| attached.texture.file_textures.iter());
    for unused in all.map(|texture| reference(texture)).filter(|name| !used.contains(name)) {
        textures.images.leave_out(
            unused,
            "only colour, emission and normal maps are converted",
            textures.loader,
        );
    }
    Ok(classic)
}

fn reference(texture: &ufbx::Texture) -> &str {
    if texture.relative_filename.is_empty() { &texture.absolute_filename } else { &texture.relative_filename }
}

struct Textures<'a> {
    path: &'a Path,
    images: Images<'a>,
    /// By where their bytes are in the loaded scene.
    embedded: HashMap<*const u8, Option<Arc<Image>>>,
    loader: &'a mut Loader,
}

impl Textures<'_> {
    fn image(&mut self, texture: &ufbx::Texture) -> Result<Option<Arc<Image>>> {
        if texture.content.is_empty() {
            return self.images.load(folder_of(self.path), reference(texture), self.loader);
        }
        let take = || self.images.take(reference(texture), texture.content.to_vec(), self.loader);
        Ok(self.embedded.entry(texture.content.as_ptr()).or_insert_with(take).clone())
    }
}
