//! Where a glTF file's nodes are in the world, and which of them are shown.

use std::collections::HashSet;

use glam::{DAffine3, DMat4, DQuat, DVec3, DVec4};

use super::accessor::Accessor;
use super::container::Document;
use super::json::{Node, Root, item};
use crate::io::kit::Omission;
use crate::io::limits::INSTANCES;
use crate::io::{Error, Result};

pub(super) struct Placed<'a> {
    pub node: &'a Node,
    /// Among the file's nodes.
    pub index: usize,
    /// Among the placed nodes.
    pub parent: Option<usize>,
    pub transform: DAffine3,
    pub omission: Option<Omission>,
    pub is_in_scene: bool,
}

/// The nodes of the default scene, depth first, and then the others.
pub(super) fn place_all(root: &Root) -> Result<Vec<Placed<'_>>> {
    let children: HashSet<_> = root.nodes.iter().flat_map(|node| &node.children).collect();
    let coarser: HashSet<_> = root.nodes.iter().flat_map(|node| &node.extensions.lod.ids).collect();
    let orphans = Vec::from_iter((0..root.nodes.len()).filter(|node| !children.contains(node)));
    let shown = match root.scenes.is_empty() {
        true => &orphans,
        false => &item(&root.scenes, root.scene.unwrap_or(0), "scene")?.nodes,
    };
    let (mut placed, mut is_seen) = (Vec::<Placed>::new(), vec![false; root.nodes.len()]);
    for (tops, is_in_scene) in [(shown, true), (&orphans, false)] {
        let mut pending = Vec::from_iter(tops.iter().rev().map(|&top| (top, None::<usize>)));
        while let Some((index, parent)) = pending.pop() {
            if !is_in_scene && is_seen.get(index) != Some(&false) {
                continue;
            }
            let node = item(&root.nodes, index, "node")?;
            if std::mem::replace(&mut is_seen[index], true) {
                return Err(Error::corrupt(format!("node {index} has two parents, or is its own ancestor")));
            }
            let omission = if coarser.contains(&index) {
                Some(Omission::CoarserLod)
            } else if node.extensions.visibility.visible == Some(false) {
                Some(Omission::Hidden)
            } else {
                (!is_in_scene && parent.is_none()).then_some(Omission::OutsideScene)
            };
            let transform =
                parent.map_or(DAffine3::IDENTITY, |parent| placed[parent].transform) * local_transform(node);
            pending.extend(node.children.iter().rev().map(|&child| (child, Some(placed.len()))));
            placed.push(Placed { node, index, parent, transform, omission, is_in_scene });
        }
    }
    Ok(placed)
}

fn local_transform(node: &Node) -> DAffine3 {
    match &node.matrix {
        Some(matrix) => DAffine3::from_mat4(DMat4::from_cols_array(matrix)),
        None => compose(node.scale, node.rotation, Some(node.translation)),
    }
}

fn compose(scale: Option<[f64; 3]>, rotation: Option<[f64; 4]>, translation: Option<[f64; 3]>) -> DAffine3 {
    DAffine3::from_scale_rotation_translation(
        scale.map_or(DVec3::ONE, DVec3::from),
        DQuat::from_vec4(rotation.map_or(DVec4::W, DVec4::from).normalize_or(DVec4::W)),
        translation.unwrap_or_default().into(),
    )
}

/// Where each copy of a node's mesh goes. There is one, unless the node has GPU instances.
pub(super) fn copies(document: &Document, placed: &Placed) -> Result<Vec<DAffine3>> {
    let attributes = &placed.node.extensions.instancing.attributes;
    let open = |name: &str, width: usize| {
        attributes.get(name).map(|&index| Accessor::open(document, index, &[width])).transpose()
    };
    let (scales, rotations, translations) =
        (open("SCALE", 3)?, open("ROTATION", 4)?, open("TRANSLATION", 3)?);
    let count =
        [&scales, &rotations, &translations].into_iter().flatten().map(|accessor| accessor.count).min();
    let count = count.unwrap_or(1);
    INSTANCES.check(count)?;
    let copy = |index: usize| {
        let vector = |accessor: &Option<Accessor>| accessor.as_ref().map(|accessor| accessor.get(index));
        let rotation = rotations.as_ref().map(|accessor| accessor.get(index));
        placed.transform * compose(vector(&scales), rotation, vector(&translations))
    };
    Ok((0..count).map(copy).collect())
}
