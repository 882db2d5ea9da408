//! FBX materials and their textures.

use std::collections::HashMap;
use std::path::Path;
use std::sync::Arc;

use crate::io::classic::{Classic, Map, Slot};
use crate::io::images::Images;
use crate::io::loader::{Loader, folder_of};
use crate::io::material::Image;
use crate::io::{Material, Result};

/// `mesh` is one that uses the material, for the names of its UV sets.
pub(super) fn read_material(
    material: &ufbx::Material,
    mesh: &ufbx::Mesh,
    textures: &mut Textures,
) -> Result<Material> {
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
    classic.opacity = scalar(&pbr.opacity).unwrap_or_else(|| classic_opacity(material));
    classic.roughness = scalar(&pbr.roughness);
    classic.metallic = scalar(&pbr.metalness).unwrap_or(0.0);
    let alpha_maps = [&pbr.opacity, &material.fbx.transparency_color, &material.fbx.transparency_factor];
    let alpha_map = alpha_maps.into_iter().find(|map| map.texture.is_some());
    classic.has_alpha_map = alpha_map.is_some();

    let slots = [
        (Slot::Color, &pbr.base_color),
        (Slot::Emission, &pbr.emission_color),
        (Slot::Normal, &pbr.normal_map),
        (Slot::Alpha, alpha_map.unwrap_or(&pbr.opacity)),
    ];
    let mut used = Vec::new();
    for (slot, texture) in slots.iter().filter_map(|(slot, map)| Some((*slot, map.texture.as_ref()?))) {
        let texture: &ufbx::Texture = texture.file_textures.first().unwrap_or(texture);
        used.push(reference(texture));
        let Some(image) = textures.image(texture)? else { continue };
        let ufbx::Transform { translation, rotation, scale } = texture.uv_transform;
        if rotation.z != 0.0 {
            let why = "its rotation is left out, since programs disagree on it; rotate the UVs instead";
            textures.loader.note(textures.path, format!("the texture {:?}: {why}", reference(texture)));
        }
        classic.maps.push(Map {
            slot,
            image,
            offset: [translation.x as f32, translation.y as f32],
            scale: [scale.x, scale.y]
                .map(|scale| if textures.is_from_blender { scale.recip() } else { scale } as f32),
            is_clamped: [texture.wrap_u, texture.wrap_v].map(|wrap| wrap == ufbx::WrapMode::Clamp),
            uv_set: mesh.uv_sets.iter().position(|set| *set.name == *texture.uv_set).unwrap_or(0),
        });
    }
    let all = material.textures.iter().flat_map(|attached| attached.texture.file_textures.iter());
    for unused in all.map(|texture| reference(texture)).filter(|name| !used.contains(name)) {
        textures.images.leave_out(
            unused,
            "only colour, alpha, emission and normal maps are converted",
            textures.loader,
        );
    }
    Ok(textures.images.finish(classic, textures.loader))
}

/// Of a Lambert or Phong material, by the rule of three.js. Some programs write a `TransparencyFactor` of 0 or 1
/// whatever the material is, and mean `Opacity`.
fn classic_opacity(material: &ufbx::Material) -> f32 {
    let number =
        |name: &str| material.element.props.find_prop(name).map(|property| property.value_vec4.x as f32);
    match number("TransparencyFactor") {
        Some(factor) if factor > 0.0 && factor < 1.0 => 1.0 - factor,
        _ => number("Opacity").unwrap_or(1.0),
    }
}

fn reference(texture: &ufbx::Texture) -> &str {
    if texture.relative_filename.is_empty() { &texture.absolute_filename } else { &texture.relative_filename }
}

pub(super) struct Textures<'a> {
    /// Blender writes the size of one repeat as a texture's scale, and others the number of repeats.
    is_from_blender: bool,
    path: &'a Path,
    images: Images<'a>,
    /// By where their bytes are in the loaded scene.
    embedded: HashMap<*const u8, Option<Arc<Image>>>,
    loader: &'a mut Loader,
}

impl<'a> Textures<'a> {
    pub fn new(scene: &ufbx::Scene, path: &'a Path, loader: &'a mut Loader) -> Self {
        let is_from_blender = scene.metadata.exporter == ufbx::Exporter::BlenderBinary;
        Self { is_from_blender, path, images: Images::new(path), embedded: HashMap::new(), loader }
    }

    fn image(&mut self, texture: &ufbx::Texture) -> Result<Option<Arc<Image>>> {
        if texture.content.is_empty() {
            return self.images.load(folder_of(self.path), reference(texture), self.loader);
        }
        let take = || self.images.take(reference(texture), texture.content.to_vec(), self.loader);
        Ok(self.embedded.entry(texture.content.as_ptr()).or_insert_with(take).clone())
    }
}
