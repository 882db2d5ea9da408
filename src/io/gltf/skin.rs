//! Posing a skinned mesh by its joints, as they stand in the file.

use std::collections::HashMap;

use glam::{DAffine3, DMat4};

use super::accessor::Accessor;
use super::container::Document;
use super::json::item;
use super::nodes::Placed;
use super::primitive::Attributes;
use crate::MeshData;
use crate::io::{Error, Result};

pub(super) struct Skins<'a> {
    document: &'a Document<'a>,
    /// Each node's place in the world, by its index.
    nodes: HashMap<usize, DAffine3>,
    /// Of each skin that has been used: what each joint does to the vertices that are bound to it.
    joints: HashMap<usize, Vec<DMat4>>,
}

impl<'a> Skins<'a> {
    pub fn new(document: &'a Document, placed: &[Placed]) -> Self {
        let nodes = placed.iter().map(|placed| (placed.index, placed.transform)).collect();
        Self { document, nodes, joints: HashMap::new() }
    }

    /// Moves the vertices into world space. Returns `false`, and does nothing, if they name no joints.
    pub fn pose(&mut self, skin: usize, attributes: &Attributes, data: &mut MeshData) -> Result<bool> {
        let mut influences = Vec::new();
        while let joints = attributes.read::<4>(&format!("JOINTS_{}", influences.len()), &[4])?
            && let weights = attributes.read::<4>(&format!("WEIGHTS_{}", influences.len()), &[4])?
            && !(joints.is_empty() || weights.is_empty())
        {
            influences.push((joints, weights));
        }
        if influences.is_empty() {
            return Ok(false);
        }
        if !self.joints.contains_key(&skin) {
            self.joints.insert(skin, self.joint_matrices(skin)?);
        }
        let matrices = &self.joints[&skin];
        let used = |vertex: usize| {
            let all = influences
                .iter()
                .flat_map(move |(joints, weights)| joints[vertex].into_iter().zip(weights[vertex]));
            all.filter(|&(_, weight)| weight > 0.0).map(|(joint, weight)| (joint as usize, f64::from(weight)))
        };
        (0..data.positions.len())
            .flat_map(used)
            .try_for_each(|(joint, _)| item(matrices, joint, "joint").map(drop))?;
        data.transform_each(|vertex| {
            let total: f64 = used(vertex).map(|(_, weight)| weight).sum();
            let blend = used(vertex)
                .map(|(joint, weight)| matrices[joint] * (weight / total))
                .reduce(|sum, more| sum + more);
            blend.map_or(DAffine3::IDENTITY, DAffine3::from_mat4)
        });
        Ok(true)
    }

    fn joint_matrices(&self, skin: usize) -> Result<Vec<DMat4>> {
        let skin = item(&self.document.root.skins, skin, "skin")?;
        let binds = skin
            .inverse_bind_matrices
            .map(|index| Accessor::open(self.document, index, &[16]))
            .transpose()?;
        if binds.as_ref().is_some_and(|binds| binds.count < skin.joints.len()) {
            return Err(Error::corrupt("its skin has fewer inverse bind matrices than joints"));
        }
        let matrix = |(joint, node): (usize, &usize)| {
            let world =
                self.nodes.get(node).ok_or_else(|| Error::corrupt(format!("there is no node {node}")))?;
            let bind =
                binds.as_ref().map_or(DMat4::IDENTITY, |binds| DMat4::from_cols_array(&binds.get(joint)));
            Ok(DMat4::from(*world) * bind)
        };
        skin.joints.iter().enumerate().map(matrix).collect()
    }
}
