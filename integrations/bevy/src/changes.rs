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
    /// A copy of each of those that is drawn, and of the spline of each of `bends`. The render world takes
    /// these. It cannot read the components, since a later edit might not fit the room that a bend was given.
    pub snapshots: EntityHashMap<Spline>,
}

impl Changes {
    pub fn clear(&mut self) {
        self.bends.clear();
        self.edited_splines.clear();
        self.snapshots.clear();
    }
}
