//! FBX, through ufbx, in metres and with Y up.

mod geometry;
mod materials;

use std::collections::{HashMap, HashSet};
use std::path::Path;

use indexmap::IndexMap;
use materials::{Textures, read_material};

use super::kit::{Kit, Omission};
use super::limits::FILE_BYTES;
use super::loader::Loader;
use super::{Error, Result, text};

pub(super) fn read(bytes: &[u8], path: &Path, loader: &mut Loader) -> Result<Kit> {
    let is_binary = bytes.starts_with(b"Kaydara FBX Binary");
    let scene = if is_binary { load(bytes) } else { load(text::decode(bytes).as_bytes()) }?;
    if scene.skin_deformers.len() + scene.blend_deformers.len() > 0 {
        loader.note(path, "skins and morph targets are applied as they stand, and then left out");
    }
    for (is_there, what) in [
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
    let (mut kit, mut materials, mut objects) = (Kit::default(), IndexMap::new(), HashMap::new());
    let omissions = Omissions::new(&scene);
    // ufbx lists a parent before its children.
    for node in scene.nodes.iter().filter(|node| !node.is_root) {
        let parent = node.parent.as_ref().and_then(|parent| objects.get(&parent.element.element_id)).copied();
        let object = kit.add_object(Some(&node.element.name), parent, omissions.of(node));
        objects.insert(node.element.element_id, object);
        let Some(mesh) = &node.mesh else { continue };
        for part in mesh.material_parts.iter().filter(|part| part.num_triangles > 0) {
            kit.check_room(0, part.num_triangles)?;
            let material = node.materials.get(part.index as usize).map(|material| {
                let entry = materials.entry(material.element.element_id);
                let index = entry.index();
                entry.or_insert((material, mesh));
                index
            });
            kit.add_primitive(object, material, geometry::placed(node, mesh, part))
                .map_err(|error| error.in_item(format!("{:?}", &*node.element.name)))?;
        }
    }
    let mut textures = Textures::new(&scene, path, loader);
    for (material, mesh) in materials.into_values() {
        kit.materials.push(read_material(material, mesh, &mut textures)?);
    }
    Ok(kit)
}

/// What the file says of which nodes are shown.
struct Omissions {
    /// The ids of the nodes in display layers that are turned off.
    in_hidden_layers: HashSet<u32>,
}

impl Omissions {
    fn new(scene: &ufbx::Scene) -> Self {
        let layers = scene.display_layers.iter().filter(|layer| !layer.visible);
        Self {
            in_hidden_layers: layers
                .flat_map(|layer| layer.nodes.iter())
                .map(|node| node.element.element_id)
                .collect(),
        }
    }

    fn of(&self, node: &ufbx::Node) -> Option<Omission> {
        let id = node.element.element_id;
        match node.parent.as_ref().filter(|parent| parent.attrib_type == ufbx::ElementType::LodGroup) {
            // Which level is visible depends on where the camera was, so that does not count.
            Some(group) => group
                .children
                .first()
                .filter(|finest| finest.element.element_id != id)
                .map(|_| Omission::CoarserLod),
            None => (!node.visible || self.in_hidden_layers.contains(&id)).then_some(Omission::Hidden),
        }
    }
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
