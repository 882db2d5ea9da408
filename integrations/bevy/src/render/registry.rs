//! A `BendSet` addressed by entity.

use bevy::ecs::entity::EntityHashMap;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use splinebend::{BendId, BendSet, MeshId, Spline, SplineId};

use crate::bends::Output;
use crate::source::SourceId;

#[derive(Clone, Copy)]
struct Entry {
    id: BendId,
    source: SourceId,
    spline: Entity,
}

/// Holds a mesh or spline for just as long as a bend uses it.
#[derive(Default)]
pub(super) struct Registry {
    set: BendSet,
    meshes: HashMap<SourceId, MeshId>,
    splines: EntityHashMap<SplineId>,
    bends: EntityHashMap<Entry>,
    /// What bends have let go of since the last call of [`Self::drop_unused`].
    released: Vec<Entry>,
}

impl Registry {
    pub fn set(&self) -> &BendSet {
        &self.set
    }

    pub fn id(&self, entity: Entity) -> Option<BendId> {
        Some(self.bends.get(&entity)?.id)
    }

    /// Adds a spline for a bend that is about to be put, or trades an edited one for its snapshot.
    pub fn put_spline(
        &mut self,
        entity: Entity,
        snapshot: &mut Spline,
        is_edited: bool,
    ) -> splinebend::Result<()> {
        match self.splines.get(&entity) {
            Some(&id) if is_edited => std::mem::swap(self.set.spline_mut(id)?, snapshot),
            Some(_) => {}
            None => _ = self.splines.insert(entity, self.set.add_spline(snapshot.clone())),
        }
        Ok(())
    }

    /// Adds or changes a bend, whose spline must be here.
    pub fn put_bend(&mut self, entity: Entity, output: &Output) -> splinebend::Result<()> {
        let (source, spline) = (output.shape.source, output.spline);
        if let Some(old) = self.bends.get(&entity).filter(|old| (old.source, old.spline) == (source, spline))
        {
            return self.set.set_bend(old.id, output.bend);
        }
        self.remove_bend(entity)?;
        let mesh = *self.meshes.entry(source).or_insert_with(|| self.set.add_mesh(output.source.clone()));
        let id = self.set.add_bend(mesh, self.splines[&spline], output.bend)?;
        self.bends.insert(entity, Entry { id, source, spline });
        Ok(())
    }

    pub fn remove_bend(&mut self, entity: Entity) -> splinebend::Result<()> {
        if let Some(entry) = self.bends.remove(&entity) {
            self.set.remove_bend(entry.id)?;
            self.released.push(entry);
        }
        Ok(())
    }

    pub fn set_paused(&mut self, entity: Entity, paused: bool) -> splinebend::Result<()> {
        self.id(entity).map_or(Ok(()), |id| self.set.set_paused(id, paused))
    }

    /// Call this after all of a frame's changes, so that a source handed from one bend to another stays
    /// uploaded. The set refuses to remove what a bend still uses.
    pub fn drop_unused(&mut self) {
        for Entry { source, spline, .. } in self.released.drain(..) {
            if self.meshes.get(&source).is_some_and(|&id| self.set.remove_mesh(id).is_ok()) {
                self.meshes.remove(&source);
            }
            if self.splines.get(&spline).is_some_and(|&id| self.set.remove_spline(id).is_ok()) {
                self.splines.remove(&spline);
            }
        }
    }

    #[cfg(test)]
    pub fn is_empty(&self) -> bool {
        self.meshes.is_empty() && self.splines.is_empty() && self.bends.is_empty()
    }
}
