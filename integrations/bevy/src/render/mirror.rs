//! The render world's copy of the bends that have something to draw.

use bevy::ecs::entity::{EntityHashMap, EntityHashSet};
use bevy::prelude::*;

use super::registry::Registry;
use crate::bends::Bends;
use crate::changes::Changes;
use crate::channels::Channels;

/// The mesh that a bend fills.
#[derive(Clone, Copy)]
pub(super) struct Target {
    pub mesh: AssetId<Mesh>,
    pub channels: Channels,
    pause_unseen: bool,
}

#[derive(Resource, Default)]
pub(crate) struct Mirror {
    pub(super) registry: Registry,
    pub(super) targets: EntityHashMap<Target>,
    /// The bends that may have come, gone or been given other room since vertices were last written.
    pub(super) marked: EntityHashSet,
    /// Some bend may have moved or resumed since then.
    pub(super) has_moved: bool,
}

impl Mirror {
    /// Fails only on a bend that the main world would have refused.
    pub fn follow(&mut self, main: &Bends, changes: &mut Changes) -> splinebend::Result<()> {
        for &entity in &changes.handed_over {
            let snapshot = changes.snapshots.get_mut(&entity).expect("each has a snapshot");
            self.registry.put_spline(entity, snapshot, changes.edited_splines.contains(&entity))?;
            self.has_moved = true;
        }
        for &entity in &changes.bends {
            self.marked.insert(entity);
            if let Some(output) = main.outputs.get(&entity) {
                self.registry.put_bend(entity, output)?;
                let (mesh, channels) = (output.mesh.id(), output.shape.channels);
                self.targets.insert(entity, Target { mesh, channels, pause_unseen: output.pause_unseen });
            } else {
                self.registry.remove_bend(entity)?;
                self.targets.remove(&entity);
            }
        }
        self.registry.drop_unused();
        Ok(())
    }

    /// Pauses or resumes a bend, if it asks for that.
    pub(super) fn note_visibility(&mut self, entity: Entity, is_seen: bool) -> splinebend::Result<()> {
        let Some(target) = self.targets.get(&entity) else { return Ok(()) };
        self.has_moved |= target.pause_unseen && is_seen;
        self.registry.set_paused(entity, target.pause_unseen && !is_seen)
    }

    pub(super) fn mark_all(&mut self) {
        self.marked.extend(self.targets.keys());
    }

    #[cfg(test)]
    pub fn is_empty(&self) -> bool {
        self.registry.is_empty() && self.targets.is_empty()
    }
}
