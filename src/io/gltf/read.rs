//! From a glTF file's node tree to one mesh.

use std::collections::HashMap;
use std::path::Path;

use glam::{DAffine3, DMat4, DQuat, DVec3, DVec4};

use super::accessor::Accessor;
use super::container::{Document, split};
use super::json::{self, Root, item};
use super::materials::read_materials;
use crate::MeshData;
use crate::io::loader::Loader;
use crate::io::model::{MAX_UV_SETS, Model};
use crate::io::{Error, Result, text};
use crate::mesh::compact;

const TRIANGLES: u32 = 4;
const TRIANGLE_STRIP: u32 = 5;
const TRIANGLE_FAN: u32 = 6;

/// Prefixes of the extensions that are read, or that a material carries through.
const KNOWN_EXTENSIONS: [&str; 7] = [
    "KHR_mesh_quantization",
    "EXT_meshopt_compression",
    "KHR_meshopt_compression",
    "KHR_materials_",
    "KHR_texture_",
    "EXT_texture_",
    "KHR_lights_punctual",
];
/// Extensions whose content is left out, and its name.
const DROPPED_EXTENSIONS: [(&str, &str); 3] = [
    ("KHR_lights_punctual", "lights"),
    ("KHR_materials_variants", "material variants"),
    ("EXT_mesh_gpu_instancing", "GPU instances"),
];

pub(in crate::io) fn read(bytes: &[u8], path: &Path, loader: &mut Loader) -> Result<Model> {
    let (json, binary) = split(bytes)?;
    let root = Root::parse(&text::decode(json))?;
    check_supported(&root)?;
    let document = Document::load(&root, binary, path, loader)?;
    let mut model = Model { materials: read_materials(&document, path, loader)?, ..Model::default() };
    model.labels.copyright.clone_from(&root.asset.copyright);

    let mut leave_out = |what: &str| loader.note(path, format!("{what} cannot be bent, and are left out"));
    let extensions =
        DROPPED_EXTENSIONS.map(|(name, what)| (root.extensions_used.iter().any(|used| used == name), what));
    let others = [(!root.animations.is_empty(), "animations"), (!root.cameras.is_empty(), "cameras")];
    extensions.iter().chain(&others).filter(|(is_there, _)| *is_there).for_each(|(_, what)| leave_out(what));
    for instance in instances(&root)? {
        add_instance(&mut model, &document, &instance, &mut leave_out)
            .map_err(|error| error.in_item(format!("mesh {}", instance.mesh)))?;
    }
    Ok(model)
}

fn check_supported(root: &Root) -> Result<()> {
    if !root.asset.version.starts_with("2.") {
        return Err(Error::unsupported(format!(
            "its asset.version is {:?}; export glTF 2.0",
            root.asset.version
        )));
    }
    let is_known = |name: &&String| KNOWN_EXTENSIONS.iter().any(|prefix| name.starts_with(prefix));
    match root.extensions_required.iter().find(|name| !is_known(name)).map(String::as_str) {
        None => Ok(()),
        Some("KHR_draco_mesh_compression") => Err(Error::unsupported(
            "it is compressed with Draco (KHR_draco_mesh_compression), which cannot be read; export it without \
             compression, or unpack it with `gltf-transform copy in.glb out.glb`",
        )),
        Some(name) => {
            Err(Error::unsupported(format!("it requires the extension {name:?}; export it without that")))
        }
    }
}

/// A mesh where a node puts it.
struct Instance<'a> {
    mesh: usize,
    node: Option<&'a json::Node>,
    transform: DAffine3,
}

/// The meshes of the default scene, depth first.
fn instances(root: &Root) -> Result<Vec<Instance<'_>>> {
    if root.nodes.is_empty() {
        let bare = |mesh| Instance { mesh, node: None, transform: DAffine3::IDENTITY };
        return Ok((0..root.meshes.len()).map(bare).collect());
    }
    let mut pending: Vec<_> =
        top_nodes(root)?.into_iter().rev().map(|node| (node, DAffine3::IDENTITY)).collect();
    let (mut instances, mut is_seen) = (Vec::new(), vec![false; root.nodes.len()]);
    while let Some((index, parent)) = pending.pop() {
        let node = item(&root.nodes, index, "node")?;
        if std::mem::replace(&mut is_seen[index], true) {
            return Err(Error::corrupt(format!("node {index} has two parents, or is its own ancestor")));
        }
        let transform = parent * local_transform(node);
        instances.extend(node.mesh.map(|mesh| Instance { mesh, node: Some(node), transform }));
        pending.extend(node.children.iter().rev().map(|&child| (child, transform)));
    }
    Ok(instances)
}

fn top_nodes(root: &Root) -> Result<Vec<usize>> {
    if !root.scenes.is_empty() {
        return Ok(item(&root.scenes, root.scene.unwrap_or(0), "scene")?.nodes.clone());
    }
    let children: std::collections::HashSet<_> = root.nodes.iter().flat_map(|node| &node.children).collect();
    Ok((0..root.nodes.len()).filter(|node| !children.contains(node)).collect())
}

fn local_transform(node: &json::Node) -> DAffine3 {
    if let Some(matrix) = &node.matrix {
        return DAffine3::from_mat4(DMat4::from_cols_array(matrix));
    }
    let rotation = node.rotation.map_or(DVec4::W, DVec4::from).normalize_or(DVec4::W);
    let scale = node.scale.map_or(DVec3::ONE, DVec3::from);
    DAffine3::from_scale_rotation_translation(scale, DQuat::from_vec4(rotation), node.translation.into())
}

fn add_instance(
    model: &mut Model,
    document: &Document,
    instance: &Instance,
    leave_out: &mut impl FnMut(&str),
) -> Result<()> {
    let mesh = item(&document.root.meshes, instance.mesh, "mesh")?;
    let name = instance.node.and_then(|node| node.name.as_ref()).or(mesh.name.as_ref());
    if instance.node.is_some_and(|node| node.skin.is_some()) {
        leave_out("skins");
    }
    let mut users = HashMap::<_, usize>::new();
    for primitive in &mesh.primitives {
        *users.entry(primitive.attributes.get("POSITION")).or_default() += 1;
    }
    for primitive in &mesh.primitives {
        let positions = primitive.attributes.get("POSITION");
        if positions.is_none() || primitive.mode.is_some_and(|mode| mode < TRIANGLES) {
            leave_out("points and lines");
            continue;
        }
        if !primitive.targets.is_empty() {
            leave_out("morph targets");
        }
        if let Some(material) = primitive.material {
            item(&model.materials, material, "material")?;
        }
        let mut part = read_primitive(model, document, primitive, users[&positions] > 1)?;
        let is_carried = |name: &str| {
            ["POSITION", "NORMAL", "TANGENT", "COLOR_0"].contains(&name)
                || (0..part.uv_sets.len()).any(|set| name == format!("TEXCOORD_{set}"))
        };
        for name in primitive.attributes.keys().filter(|name| !is_carried(name)) {
            let is_skin = name.starts_with("JOINTS_") || name.starts_with("WEIGHTS_");
            leave_out(&if is_skin { "skins".into() } else { format!("the values of {name:?}") });
        }
        part.transform(instance.transform);
        model.push(name.map(|name| text::name(name)), primitive.material, part)?;
    }
    Ok(())
}

/// A primitive that shares its vertex arrays with others takes only the vertices that it uses.
fn read_primitive(
    model: &Model,
    document: &Document,
    primitive: &json::Primitive,
    is_shared: bool,
) -> Result<MeshData> {
    let count = Accessor::open(document, primitive.attributes["POSITION"], &[3])?.count;
    let listed = primitive.indices.map(|index| Accessor::open(document, index, &[1])).transpose()?;
    let corners = listed.as_ref().map_or(count, |listed| listed.count);
    let mode = primitive.mode.unwrap_or(TRIANGLES);
    let triangles = match mode {
        TRIANGLES if corners.is_multiple_of(3) => corners / 3,
        TRIANGLE_STRIP | TRIANGLE_FAN => corners.saturating_sub(2),
        _ => {
            return Err(Error::corrupt(format!("{corners} vertices in mode {mode} make no whole triangles")));
        }
    };
    model.check_room(if is_shared { count.min(corners) } else { count }, triangles)?;

    let corners_of = |i: usize| match mode {
        TRIANGLE_STRIP => [i, i + 1 + i % 2, i + 2 - i % 2],
        TRIANGLE_FAN => [i + 1, i + 2, 0],
        _ => [3 * i, 3 * i + 1, 3 * i + 2],
    };
    let vertex_at =
        |corner: usize| listed.as_ref().map_or(corner as u32, |listed| listed.get::<1>(corner)[0] as u32);
    let indices: Vec<u32> = (0..triangles).flat_map(corners_of).map(vertex_at).collect();
    if let Some(index) = indices.iter().find(|&&index| index as usize >= count) {
        return Err(Error::corrupt(format!("a triangle uses vertex {index}, and there are only {count}")));
    }
    let (vertices, indices) =
        if is_shared { compact(&indices) } else { ((0..count as u32).collect(), indices) };

    let attributes = Attributes { document, primitive, count, vertices };
    let mut data = MeshData::new(attributes.read("POSITION", &[3])?, indices);
    data.normals = attributes.read("NORMAL", &[3])?;
    data.tangents = attributes.read("TANGENT", &[4])?;
    data.colors = attributes.read("COLOR_0", &[3, 4])?;
    let uv_names = (0..MAX_UV_SETS).map(|set| format!("TEXCOORD_{set}"));
    for name in uv_names.take_while(|name| primitive.attributes.contains_key(name)) {
        data.uv_sets.push(attributes.read(&name, &[2])?);
    }
    Ok(data)
}

/// Some vertices of a primitive that has `count` of them.
struct Attributes<'a> {
    document: &'a Document<'a>,
    primitive: &'a json::Primitive,
    count: usize,
    vertices: Vec<u32>,
}

impl Attributes<'_> {
    /// Nothing if the primitive lacks the attribute.
    fn read<const N: usize>(&self, name: &str, widths: &[usize]) -> Result<Vec<[f32; N]>> {
        let Some(&index) = self.primitive.attributes.get(name) else { return Ok(Vec::new()) };
        let accessor = Accessor::open(self.document, index, widths)?;
        if accessor.count != self.count {
            let problem = format!("{name} has {} values for {} vertices", accessor.count, self.count);
            return Err(Error::corrupt(problem));
        }
        let values: Vec<[f32; N]> = self
            .vertices
            .iter()
            .map(|&vertex| accessor.get(vertex as usize).map(|value| value as f32))
            .collect();
        match values.iter().position(|value| !value.iter().all(|number| number.is_finite())) {
            Some(at) => {
                Err(Error::corrupt(format!("{name} of vertex {} is not a finite number", self.vertices[at])))
            }
            None => Ok(values),
        }
    }
}
