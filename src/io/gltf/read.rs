//! From a glTF file to its objects.

use std::collections::HashMap;
use std::path::Path;

use super::container::{Document, split};
use super::json::{self, Root, item};
use super::materials::read_materials;
use super::nodes::{Placed, copies, place_all};
use super::normals::shade_flat;
use super::primitive::{Attributes, TRIANGLES};
use super::skin::Skins;
use crate::io::kit::Kit;
use crate::io::limits::{DEFORMATIONS, INSTANCES};
use crate::io::loader::Loader;
use crate::io::{Error, Result, text};

/// Prefixes of the extensions that are read, or that a material carries through.
const KNOWN_EXTENSIONS: [&str; 11] = [
    "KHR_mesh_quantization",
    "KHR_draco_mesh_compression",
    "EXT_meshopt_compression",
    "KHR_meshopt_compression",
    "EXT_mesh_gpu_instancing",
    "KHR_node_visibility",
    "MSFT_lod",
    "KHR_materials_",
    "KHR_texture_",
    "EXT_texture_",
    "KHR_lights_punctual",
];
/// Extensions whose content is left out, and its name.
const DROPPED_EXTENSIONS: [(&str, &str); 2] =
    [("KHR_lights_punctual", "lights"), ("KHR_materials_variants", "material variants")];

pub(in crate::io) fn read(bytes: &[u8], path: &Path, loader: &mut Loader) -> Result<Kit> {
    let (json, binary) = split(bytes)?;
    let root = Root::parse(&text::decode(json))?;
    check_supported(&root)?;
    let document = Document::load(&root, binary, path, loader)?;
    let mut kit = Kit::default();
    kit.materials = read_materials(&document, path, loader)?;
    kit.copyright.clone_from(&root.asset.copyright);

    let placed = place_all(&root)?;
    let skins = Skins::new(&document, &placed);
    let mut reader = Reader { document: &document, skins, kit, instances: 0, deformations: 0, path, loader };
    let extensions =
        DROPPED_EXTENSIONS.map(|(name, what)| (root.extensions_used.iter().any(|used| used == name), what));
    let others = [(!root.animations.is_empty(), "animations"), (!root.cameras.is_empty(), "cameras")];
    extensions
        .iter()
        .chain(&others)
        .filter(|(is_there, _)| *is_there)
        .for_each(|(_, what)| reader.leave_out(what));
    for placed in &placed {
        match reader.add_node(placed) {
            Err(error) if !placed.is_in_scene => {
                reader.loader.note(path, format!("outside the default scene, {error}"))
            }
            added => added?,
        }
    }
    Ok(reader.kit)
}

fn check_supported(root: &Root) -> Result<()> {
    if !root.asset.version.starts_with("2.") {
        return Err(Error::unsupported(format!(
            "its asset.version is {:?}; export glTF 2.0",
            root.asset.version
        )));
    }
    let is_known = |name: &&String| KNOWN_EXTENSIONS.iter().any(|prefix| name.starts_with(prefix));
    root.extensions_required.iter().find(|name| !is_known(name)).map_or(Ok(()), |name| {
        Err(Error::unsupported(format!("it requires the extension {name:?}; export it without that")))
    })
}

struct Reader<'a> {
    document: &'a Document<'a>,
    skins: Skins<'a>,
    kit: Kit,
    // Totals so far, for the limits.
    instances: usize,
    deformations: usize,
    path: &'a Path,
    loader: &'a mut Loader,
}

impl Reader<'_> {
    fn leave_out(&mut self, what: &str) {
        self.loader.note(self.path, format!("{what} cannot be bent, and are left out"));
    }

    fn add_node(&mut self, placed: &Placed) -> Result<()> {
        let node = placed.node;
        let meshes = &self.document.root.meshes;
        let name = node.name.as_deref().or_else(|| meshes.get(node.mesh?)?.name.as_deref());
        let object = self.kit.add_object(name, placed.parent, placed.omission);
        let Some(index) = node.mesh else { return Ok(()) };
        self.add_mesh(item(meshes, index, "mesh")?, placed, object)
            .map_err(|error| error.in_item(format!("mesh {index}")))
    }

    fn add_mesh(&mut self, mesh: &json::Mesh, placed: &Placed, object: usize) -> Result<()> {
        if placed.node.skin.is_some() {
            self.loader.note(self.path, "skins are applied as their joints stand, and then left out");
        }
        let copies = copies(self.document, placed)?;
        self.instances += copies.len().saturating_sub(1);
        INSTANCES.check(self.instances)?;
        let mut users = HashMap::<_, usize>::new();
        for primitive in &mesh.primitives {
            *users.entry(primitive.attributes.get("POSITION")).or_default() += 1;
        }
        for primitive in &mesh.primitives {
            let positions = primitive.attributes.get("POSITION");
            if positions.is_none() || primitive.mode.is_some_and(|mode| mode < TRIANGLES) {
                self.leave_out("points and lines");
                continue;
            }
            primitive.material.map(|material| item(&self.kit.materials, material, "material")).transpose()?;
            let weights = placed.node.weights.as_ref().unwrap_or(&mesh.weights);
            let (attributes, indices) =
                Attributes::open(self.document, primitive, users[&positions] > 1, &self.kit)?;
            let targets =
                weights.iter().take(primitive.targets.len()).filter(|&&weight| weight != 0.0).count();
            let joint_sets = primitive.attributes.keys().filter(|name| name.starts_with("JOINTS_")).count();
            self.deformations += attributes.vertex_count() * (targets + joint_sets);
            DEFORMATIONS.check(self.deformations)?;
            let mut data = attributes.mesh(indices, weights)?;
            let is_posed =
                placed.node.skin.map_or(Ok(false), |skin| self.skins.pose(skin, &attributes, &mut data))?;
            self.note_losses(primitive, data.uv_sets.len());
            if data.normals.is_empty() {
                shade_flat(&mut data);
            }
            if is_posed {
                // Its joints alone place a skinned mesh; its node does not.
                self.kit.add_primitive(object, primitive.material, data)?;
                continue;
            }
            let all = |each: usize| each.saturating_mul(copies.len());
            self.kit.check_room(all(data.positions.len()), all(data.indices.len() / 3))?;
            for (&transform, mut copy) in copies.iter().zip(std::iter::repeat_n(data, copies.len())) {
                copy.transform(transform);
                self.kit.add_primitive(object, primitive.material, copy)?;
            }
        }
        Ok(())
    }

    fn note_losses(&mut self, primitive: &json::Primitive, uv_sets: usize) {
        if !primitive.targets.is_empty() {
            self.loader
                .note(self.path, "morph targets are applied at their default weights, and then left out");
        }
        for name in primitive.attributes.keys() {
            let is_carried = ["POSITION", "NORMAL", "TANGENT", "COLOR_0"].contains(&name.as_str())
                || (0..uv_sets).any(|set| *name == format!("TEXCOORD_{set}"));
            if name.starts_with("JOINTS_") || name.starts_with("WEIGHTS_") {
                continue;
            }
            if !is_carried {
                self.leave_out(&format!("the values of {name:?}"));
            }
        }
    }
}
