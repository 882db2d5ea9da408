//! The render world's copy of the bends that have something to draw.

use bevy::ecs::entity::{EntityHashMap, EntityHashSet};
use bevy::prelude::*;

use crate::bends::Bends;
use crate::channels::Channels;
use crate::registry::Registry;
use crate::update::Changes;

/// The mesh that a bend fills.
#[derive(Clone, Copy)]
pub(super) struct Target {
    pub mesh: AssetId<Mesh>,
    pub channels: Channels,
}

#[derive(Resource, Default)]
pub(crate) struct Mirror {
    pub(super) registry: Registry,
    pub(super) targets: EntityHashMap<Target>,
    /// The bends that may have changed, moved or gone since vertices were last written.
    pub(super) marked: EntityHashSet,
}

impl Mirror {
    pub fn follow(&mut self, main: &Bends, changes: &Changes) {
        for &entity in &changes.splines {
            if let Some(spline) = main.registry.spline(entity) {
                self.registry.refresh_spline(entity, spline);
            }
        }
        for &entity in &changes.bends {
            if let Some((parts, output)) = main.registry.parts(entity).zip(main.outputs.get(&entity)) {
                self.registry.put(entity, parts).expect("the main world's set took the same bend");
                self.targets
                    .insert(entity, Target { mesh: output.mesh.id(), channels: output.shape.channels });
                self.marked.insert(entity);
            }
        }
        // Removals come last, so that a source handed from one bend to another stays uploaded.
        for &entity in changes.bends.iter().filter(|entity| !main.outputs.contains_key(*entity)) {
            if self.targets.remove(&entity).is_some() {
                self.registry.remove(entity);
                self.marked.insert(entity);
            }
        }
    }

    pub(super) fn mark_all(&mut self) {
        self.marked.extend(self.targets.keys());
    }

    #[cfg(test)]
    pub fn is_empty(&self) -> bool {
        self.registry.is_empty() && self.targets.is_empty()
    }
}
