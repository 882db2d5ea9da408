//! A `BendSet` addressed by entity. Each world has one, since the two can run at the same time.

use bevy::ecs::entity::EntityHashMap;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use splinebend::{Bend, BendId, BendSet, MeshId, Spline, SplineId};

use crate::source::SourceId;

/// What a bend is made of.
#[derive(Clone, Copy)]
pub(crate) struct Parts<'a> {
    pub source: SourceId,
    pub mesh: &'a splinebend::Mesh,
    pub spline_entity: Entity,
    pub spline: &'a Spline,
    pub bend: Bend,
}

#[derive(Clone, Copy)]
struct Entry {
    id: BendId,
    source: SourceId,
    spline: Entity,
}

/// Holds a mesh or spline for just as long as a bend uses it.
#[derive(Default)]
pub(crate) struct Registry {
    set: BendSet,
    meshes: HashMap<SourceId, MeshId>,
    splines: EntityHashMap<SplineId>,
    bends: EntityHashMap<Entry>,
}

impl Registry {
    pub fn set(&self) -> &BendSet {
        &self.set
    }

    pub fn id(&self, entity: Entity) -> Option<BendId> {
        Some(self.bends.get(&entity)?.id)
    }

    pub fn spline(&self, entity: Entity) -> Option<&Spline> {
        self.set.spline(*self.splines.get(&entity)?).ok()
    }

    pub fn parts(&self, entity: Entity) -> Option<Parts<'_>> {
        let entry = self.bends.get(&entity)?;
        let bend = *self.set.bend(entry.id).ok()?;
        let mesh = self.set.mesh(self.meshes[&entry.source]).ok()?;
        let spline = self.spline(entry.spline)?;
        Some(Parts { source: entry.source, mesh, spline_entity: entry.spline, spline, bend })
    }

    /// Takes a new copy of a spline, if any bend uses it.
    pub fn refresh_spline(&mut self, entity: Entity, spline: &Spline) {
        if let Some(kept) = self.splines.get(&entity).and_then(|&id| self.set.spline_mut(id).ok()) {
            *kept = spline.clone();
        }
    }

    /// Adds or changes a bend. A spline that is here already is left as it is.
    pub fn put(&mut self, entity: Entity, parts: Parts) -> splinebend::Result<BendId> {
        let (source, spline) = (parts.source, parts.spline_entity);
        if let Some(old) = self.bends.get(&entity).filter(|old| (old.source, old.spline) == (source, spline))
        {
            return self.set.set_bend(old.id, parts.bend).map(|()| old.id);
        }
        let set = &mut self.set;
        let mesh_id = *self.meshes.entry(source).or_insert_with(|| set.add_mesh(parts.mesh.clone()));
        let spline_id = *self.splines.entry(spline).or_insert_with(|| set.add_spline(parts.spline.clone()));
        let id =
            set.add_bend(mesh_id, spline_id, parts.bend).inspect_err(|_| self.release(source, spline))?;
        // The old bend goes last, so that what the two share stays uploaded.
        self.remove(entity);
        self.bends.insert(entity, Entry { id, source, spline });
        Ok(id)
    }

    pub fn remove(&mut self, entity: Entity) {
        if let Some(entry) = self.bends.remove(&entity)
            && self.set.remove_bend(entry.id).is_ok()
        {
            self.release(entry.source, entry.spline);
        }
    }

    /// The set refuses to remove what another bend still uses.
    fn release(&mut self, source: SourceId, spline: Entity) {
        if self.set.remove_mesh(self.meshes[&source]).is_ok() {
            self.meshes.remove(&source);
        }
        if self.set.remove_spline(self.splines[&spline]).is_ok() {
            self.splines.remove(&spline);
        }
    }

    #[cfg(test)]
    pub fn is_empty(&self) -> bool {
        self.meshes.is_empty() && self.splines.is_empty() && self.bends.is_empty()
    }
}
