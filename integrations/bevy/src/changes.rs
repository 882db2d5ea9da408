//! What the main world hands to the render world in each frame.

use bevy::ecs::entity::{EntityHashMap, EntityHashSet};
use bevy::prelude::*;
use splinebend::Spline;

#[derive(Resource, Default)]
pub(crate) struct Changes {
    /// The bends that are new or gone, or have changed in more than the shape of their spline.
    pub bends: Vec<Entity>,
    /// The splines that have been edited or removed.
    pub edited_splines: EntityHashSet,
    /// Those of them that are drawn, and any that a bend has just begun to follow. Each has a new snapshot.
    pub handed_over: EntityHashSet,
    /// The render world cannot read the components, since a later edit might not fit the room that a bend
    /// was given. It trades its old spline for the snapshot, so the next one needs no allocation.
    pub snapshots: EntityHashMap<Spline>,
}

impl Changes {
    pub fn clear(&mut self) {
        self.bends.clear();
        self.edited_splines.clear();
        self.handed_over.clear();
    }

    /// Takes a spline's snapshot, once a frame however many bends it has.
    pub fn hand_over(&mut self, entity: Entity, spline: &Spline) {
        if self.handed_over.insert(entity) {
            self.snapshots
                .entry(entity)
                .and_modify(|old| old.clone_from(spline))
                .or_insert_with(|| spline.clone());
        }
    }
}
