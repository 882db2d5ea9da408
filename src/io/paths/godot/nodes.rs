//! The nodes of a Godot scene: where they are, and which refer to which.

use std::collections::HashMap;

use glam::{DAffine2, DAffine3, DMat3, DQuat, DVec2, DVec3, EulerRot};

use super::syntax::{Section, arguments};
use crate::io::Result;
use crate::io::limits::MAX_DEPTH;
use crate::io::paths::laid_flat;

/// A node's path from the scene's root, which is `.`.
pub(super) fn path_of(node: &Section) -> String {
    let name = node.attribute("name").unwrap_or_default();
    match node.attribute("parent") {
        None => ".".into(),
        Some(".") => name.into(),
        Some(parent) => format!("{parent}/{name}"),
    }
}

/// The path of the node that a property such as `NodePath("../Route")` leads to. A `%Unique` name is left as it is.
pub(super) fn referred_to(node: &Section, key: &str) -> Option<String> {
    let (own, reference) = (path_of(node), arguments(node.property(key)?)?.trim().trim_matches('"'));
    let mut steps = Vec::new();
    for step in own.split('/').chain(reference.split('/')) {
        match step {
            "." | "" => {}
            ".." => drop(steps.pop()),
            _ if step.starts_with('%') => steps = vec![step],
            _ => steps.push(step),
        }
    }
    Some(if steps.is_empty() { ".".into() } else { steps.join("/") })
}

/// The places in the world of the nodes so far, by path. A 2D node's (x, y) is (x, 0, y).
#[derive(Default)]
pub(super) struct Places(HashMap<String, DAffine3>);

impl Places {
    /// Returns the node's place. Its parent must have been added.
    pub fn add(&mut self, node: &Section) -> Result<DAffine3> {
        let (mut transform, parent) = (local_transform(node)?, node.attribute("parent"));
        if !node.is("top_level", "true") {
            // A parent inside an instanced scene is not listed; its nearest listed ancestor stands in.
            let mut ancestors = std::iter::successors(parent, |path| Some(path.rsplit_once('/')?.0))
                .take(MAX_DEPTH)
                .chain(parent.map(|_| "."));
            transform =
                ancestors.find_map(|path| self.0.get(path)).map_or(transform, |above| *above * transform);
        }
        // These have no place among their parents, so their children start again from the world.
        let base = match node.attribute("type") {
            Some("Node" | "SubViewport" | "Viewport") => DAffine3::IDENTITY,
            Some("CanvasLayer") => node
                .vector::<6>("transform")?
                .map_or(DAffine3::IDENTITY, |numbers| laid_flat(DAffine2::from_cols_array(&numbers))),
            _ => transform,
        };
        self.0.insert(path_of(node), base);
        Ok(transform)
    }
}

fn local_transform(node: &Section) -> Result<DAffine3> {
    let has = |key: &str, start: &str| node.property(key).is_some_and(|value| value.starts_with(start));
    if !has("transform", "Transform2D")
        && let Some(numbers) = node.vector::<12>("transform")?
    {
        let basis = DMat3::from_cols_slice(&numbers).transpose();
        return Ok(DAffine3::from_mat3_translation(basis, DVec3::from_slice(&numbers[9..])));
    }
    // Scripts and other kinds of node have properties of these names too, so only those of the right shape count.
    let vector = |key: &str| node.vector::<3>(key).ok().flatten().map(DVec3::from);
    let pair = |key: &str| node.vector::<2>(key).ok().flatten().map(DVec2::from);
    let number = |key: &str| node.vector::<1>(key).ok().flatten().map_or(0.0, |[number]| number);

    let angles = vector("rotation")
        .or(vector("rotation_degrees").map(|angles| angles.map(f64::to_radians)))
        .unwrap_or_default();
    let rotation = DQuat::from_euler(EulerRot::YXZ, angles.y, angles.x, angles.z);
    let position = vector("position").or(vector("translation")).unwrap_or_default();
    let spatial =
        DAffine3::from_scale_rotation_translation(vector("scale").unwrap_or(DVec3::ONE), rotation, position);
    if spatial != DAffine3::IDENTITY {
        return Ok(spatial);
    }
    let (scale, angle) = (pair("scale").unwrap_or(DVec2::ONE), number("rotation"));
    let position = pair("position").unwrap_or(DVec2::new(number("offset_left"), number("offset_top")));
    Ok(laid_flat(DAffine2::from_cols(
        DVec2::from_angle(angle) * scale.x,
        DVec2::from_angle(angle + number("skew")).perp() * scale.y,
        position,
    )))
}
