//! The main world's record of its bends, and of the mesh asset that each draws.

use std::sync::Arc;

use bevy::camera::primitives::Aabb;
use bevy::ecs::entity::EntityHashMap;
use bevy::prelude::*;
use splinebend::{Bend, Spline};

use crate::BentMesh;
use crate::channels::Channels;
use crate::error::Cause;
use crate::output::Shape;
use crate::source::{Source, Sources};
use crate::version::Aabb3d;

/// All that the render world needs to draw a bend, but for its spline's shape.
pub(crate) struct Output {
    pub mesh: Handle<Mesh>,
    pub shape: Shape,
    pub source: splinebend::Mesh,
    pub spline: Entity,
    pub bend: Bend,
    pub pause_unseen: bool,
}

/// A bend that has something to draw.
pub(crate) struct Placed {
    pub mesh: Handle<Mesh>,
    pub aabb: Aabb,
    /// Its [`Output`] is new, or is not what it was.
    pub is_renewed: bool,
}

#[derive(Resource)]
pub(crate) struct Bends {
    pub sources: Sources,
    /// Of the bends that have something to draw.
    pub outputs: EntityHashMap<Output>,
    /// Keeps each bend's source prepared, even while the bend is at fault.
    held_sources: EntityHashMap<Arc<Source>>,
    /// The bytes that a bend's vertices, and its indices, must stay under.
    size_limit: u64,
}

impl Bends {
    pub fn new(size_limit: u64) -> Self {
        Self { sources: default(), outputs: default(), held_sources: default(), size_limit }
    }

    /// Takes up the source that a bend names, prepared as it asks. There is none until the asset has loaded.
    pub fn hold_source(&mut self, entity: Entity, bent: &BentMesh, assets: &Assets<Mesh>) {
        match self.sources.get(bent, assets) {
            Some(source) => self.held_sources.insert(entity, source),
            None => self.held_sources.remove(&entity),
        };
    }

    /// Brings a bend's output up to date, unless it has nothing to draw or is at fault. Then take the old
    /// one out of `outputs`.
    pub fn place(
        &mut self,
        entity: Entity,
        bent: &BentMesh,
        spline: &Spline,
        assets: &mut ResMut<Assets<Mesh>>,
    ) -> Result<Option<Placed>, Cause> {
        let Some(held) = self.held_sources.get(&entity) else { return Ok(None) };
        let (source, bend) = (held.mesh.as_ref().map_err(Cause::clone)?, bent.bend);
        let (channels, copies) = (Channels::of(source.data(), &bend), bend.copy_count(source, spline)?);
        let shape = Shape { source: held.id, channels, copies };
        shape.check_size(source.data(), self.size_limit)?;
        let find_bounds = if bent.loose_bounds { Bend::loose_bounds } else { Bend::bounds };
        let Some(bounds) = find_bounds(&bend, source, spline)? else { return Ok(None) };
        let (min, max) = (Vec3::from(bounds.min), Vec3::from(bounds.max));
        let aabb = Aabb::from_min_max(min, max);

        let (spline, pause_unseen) = (bent.spline.unwrap_or(entity), bent.pause_unseen);
        let old = self.outputs.get(&entity);
        if let Some(old) = old
            && (old.shape, old.spline, old.pause_unseen) == (shape, spline, pause_unseen)
            && old.bend == bend
        {
            return Ok(Some(Placed { mesh: old.mesh.clone(), aabb, is_renewed: false }));
        }
        let mesh = old.map_or_else(|| assets.reserve_handle(), |old| old.mesh.clone());
        if old.is_none_or(|old| old.shape != shape) {
            let mut blank = shape.blank_mesh(source.data());
            // Bevy sorts transparent meshes by the centre of this.
            blank.final_aabb = Some(Aabb3d::from_min_max(min, max));
            assets.insert(&mesh, blank).expect("a strong handle keeps its id valid");
        }
        let placed = Placed { mesh: mesh.clone(), aabb, is_renewed: true };
        self.outputs
            .insert(entity, Output { mesh, shape, source: source.clone(), spline, bend, pause_unseen });
        Ok(Some(placed))
    }

    /// Forgets a bend, and gives the mesh that it drew.
    pub fn remove(&mut self, entity: Entity) -> Option<Handle<Mesh>> {
        self.held_sources.remove(&entity);
        self.outputs.remove(&entity).map(|output| output.mesh)
    }

    #[cfg(test)]
    pub fn is_empty(&self) -> bool {
        self.sources.is_empty() && self.outputs.is_empty() && self.held_sources.is_empty()
    }
}
