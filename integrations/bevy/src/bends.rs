//! The main world's record of its bends, and of the mesh asset that each draws.

use std::sync::Arc;

use bevy::camera::primitives::Aabb;
use bevy::ecs::entity::EntityHashMap;
use bevy::math::bounding::Aabb3d;
use bevy::prelude::*;
use splinebend::Spline;

use crate::BentMesh;
use crate::channels::Channels;
use crate::error::Cause;
use crate::output::Shape;
use crate::registry::{Parts, Registry};
use crate::source::{Source, Sources};

pub(crate) struct Output {
    pub mesh: Handle<Mesh>,
    pub shape: Shape,
}

#[derive(Resource)]
pub(crate) struct Bends {
    pub registry: Registry,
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
        Self {
            registry: default(),
            sources: default(),
            outputs: default(),
            held_sources: default(),
            size_limit,
        }
    }

    /// Brings a bend up to date, and gives its mesh and bounds if it has anything to draw. On an
    /// error, call [`Self::hide`].
    pub fn place(
        &mut self,
        entity: Entity,
        bent: &BentMesh,
        spline: Option<&Spline>,
        assets: &mut ResMut<Assets<Mesh>>,
    ) -> Result<Option<(Handle<Mesh>, Aabb)>, Cause> {
        let source = self.sources.get(bent, assets);
        match &source {
            Some(source) => self.held_sources.insert(entity, Arc::clone(source)),
            None => self.held_sources.remove(&entity),
        };
        let spline_entity = bent.spline.unwrap_or(entity);
        let spline = spline.ok_or(Cause::NoSpline(spline_entity))?;
        let Some(source) = source else {
            self.hide(entity);
            return Ok(None);
        };
        let mesh = source.mesh.as_ref().map_err(Cause::clone)?;
        let parts = Parts { source: source.id, mesh, spline_entity, spline, bend: bent.bend };
        let id = self.registry.put(entity, parts)?;

        let (set, data) = (self.registry.set(), mesh.data());
        let copies = set.vertex_count(id)? / data.positions.len() as u64;
        let shape = Shape { source: source.id, channels: Channels::of(data, &bent.bend), copies };
        shape.check_size(data, self.size_limit)?;
        let Some(bounds) = set.bounds(id)? else {
            self.hide(entity);
            return Ok(None);
        };
        let (min, max) = (Vec3::from(bounds.min), Vec3::from(bounds.max));

        let old = self.outputs.get(&entity);
        let handle = match old.filter(|old| old.shape == shape) {
            Some(old) => old.mesh.clone(),
            None => {
                let mut blank = shape.blank_mesh(data);
                // Bevy sorts transparent meshes by the centre of this.
                blank.final_aabb = Some(Aabb3d::from_min_max(min, max));
                let handle = old.map_or_else(|| assets.reserve_handle(), |old| old.mesh.clone());
                assets.insert(&handle, blank).expect("a strong handle keeps its id valid");
                self.outputs.insert(entity, Output { mesh: handle.clone(), shape });
                handle
            }
        };
        Ok(Some((handle, Aabb::from_min_max(min, max))))
    }

    /// Lets go of all that drawing a bend takes.
    pub fn hide(&mut self, entity: Entity) {
        self.registry.remove(entity);
        self.outputs.remove(&entity);
    }

    /// Forgets a bend, and gives the mesh that it drew.
    pub fn remove(&mut self, entity: Entity) -> Option<Handle<Mesh>> {
        self.held_sources.remove(&entity);
        self.registry.remove(entity);
        self.outputs.remove(&entity).map(|output| output.mesh)
    }

    #[cfg(test)]
    pub fn is_empty(&self) -> bool {
        self.registry.is_empty()
            && self.sources.is_empty()
            && self.outputs.is_empty()
            && self.held_sources.is_empty()
    }
}
