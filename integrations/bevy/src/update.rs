//! The main world's system: from changed components to meshes, bounds and errors.

use std::any::TypeId;

use bevy::camera::primitives::Aabb;
use bevy::camera::visibility::{NoAutoAabb, VisibilityClass};
use bevy::ecs::entity::EntityHashMap;
use bevy::ecs::entity_disabling::Disabled;
use bevy::ecs::query::{Allow, QueryData};
use bevy::ecs::system::SystemParam;
use bevy::platform::collections::HashSet;
use bevy::prelude::*;
use splinebend::Spline;

use crate::bends::{Bends, Placed};
use crate::changes::Changes;
use crate::error::Cause;
use crate::{BendError, BendSpline, BendStats, BentMesh, SteadyFrames};

#[derive(QueryData)]
#[query_data(mutable)]
pub(crate) struct BendEntity {
    entity: Entity,
    bent: Ref<'static, BentMesh>,
    mesh: Option<&'static Mesh3d>,
    aabb: Option<&'static mut Aabb>,
    error: Option<&'static mut BendError>,
}

type Splines<'w, 's> = Query<'w, 's, (&'static BendSpline, Option<&'static SteadyFrames>), Allow<Disabled>>;

/// Disabled entities are followed too, or they would come back with a stale shape.
#[derive(SystemParam)]
pub(crate) struct Inputs<'w, 's> {
    bends: Query<'w, 's, BendEntity, Allow<Disabled>>,
    splines: Splines<'w, 's>,
    edited_splines: Query<'w, 's, Entity, (Changed<BendSpline>, Allow<Disabled>)>,
    meshes: Query<'w, 's, &'static Mesh3d, Allow<Disabled>>,
    removed_bends: RemovedComponents<'w, 's, BentMesh>,
    removed_splines: RemovedComponents<'w, 's, BendSpline>,
    asset_events: MessageReader<'w, 's, AssetEvent<Mesh>>,
}

pub(crate) fn update_bends(
    mut inputs: Inputs,
    mut bends: ResMut<Bends>,
    mut changes: ResMut<Changes>,
    mut assets: ResMut<Assets<Mesh>>,
    stats: Res<BendStats>,
    mut gpu_failures: Local<EntityHashMap<splinebend::Error>>,
    mut commands: Commands,
) {
    changes.clear();
    changes.edited_splines.extend(&inputs.edited_splines);
    for entity in inputs.removed_splines.read() {
        changes.edited_splines.insert(entity);
        changes.snapshots.remove(&entity);
    }
    let changed_sources = changed_sources(&mut inputs.asset_events, &mut bends);
    let old_failures = std::mem::replace(&mut *gpu_failures, stats.feedback().failures.clone());

    for mut item in &mut inputs.bends {
        let (entity, spline_entity) = (item.entity, item.bent.spline.unwrap_or(item.entity));
        let gpu_failure = gpu_failures.get(&entity);
        if item.bent.is_changed() || changed_sources.contains(&item.bent.source.id()) {
            bends.hold_source(entity, &item.bent, &assets);
        } else if !changes.edited_splines.contains(&spline_entity) && gpu_failure == old_failures.get(&entity)
        {
            continue;
        }
        // The render world keeps the spline of each bend that it draws.
        let needs_spline = changes.edited_splines.contains(&spline_entity)
            || bends.outputs.get(&entity).is_none_or(|old| old.spline != spline_entity);
        let placed = spline_of(&inputs.splines, spline_entity).and_then(|spline| {
            let placed = bends.place(entity, &item.bent, spline, &mut assets)?;
            if placed.is_some() && needs_spline {
                changes.hand_over(spline_entity, spline);
            }
            Ok(placed)
        });
        let (placed, fault) = match placed {
            Ok(placed) => (placed, gpu_failure.cloned().map(Cause::from)),
            Err(cause) => (None, Some(cause)),
        };
        if placed.is_none() {
            bends.outputs.remove(&entity);
        }
        // A bend that the device could not write is tried again at each change.
        if placed.as_ref().is_none_or(|placed| placed.is_renewed) || gpu_failure.is_some() {
            changes.bends.push(entity);
        }
        item.show(placed, &mut commands);
        item.report(fault, &mut commands);
    }

    // Removals come last, so that a source handed from one bend to another stays prepared.
    for entity in inputs.removed_bends.read().filter(|&entity| !inputs.bends.contains(entity)) {
        changes.bends.push(entity);
        let output = bends.remove(entity);
        let Ok(mut commands) = commands.get_entity(entity) else { continue };
        commands.try_remove::<BendError>();
        if let Some(output) = output {
            commands.try_remove::<(Aabb, NoAutoAabb)>();
            if inputs.meshes.get(entity).is_ok_and(|mesh| mesh.0 == output) {
                commands.queue_silenced(remove_mesh);
            }
        }
    }
    if !changes.bends.is_empty() {
        bends.sources.forget_unused();
    }
}

fn spline_of<'a>(splines: &'a Splines, entity: Entity) -> Result<&'a Spline, Cause> {
    let (spline, frames) = splines.get(entity).map_err(|_| Cause::NoSpline(entity))?;
    match frames.and_then(|frames| frames.fault.clone()) {
        Some(fault) => Err(fault.into()),
        None => Ok(spline),
    }
}

/// Events arrive a frame late, since this system has to run before Bevy sends them.
fn changed_sources(
    events: &mut MessageReader<AssetEvent<Mesh>>,
    bends: &mut Bends,
) -> HashSet<AssetId<Mesh>> {
    let changed = events.read().filter_map(|event| match *event {
        // A bend may have read it already, and that preparation is still good.
        AssetEvent::Added { id } => Some(id),
        AssetEvent::Modified { id } | AssetEvent::Removed { id } => {
            bends.sources.forget(id);
            Some(id)
        }
        AssetEvent::Unused { .. } | AssetEvent::LoadedWithDependencies { .. } => None,
    });
    changed.collect()
}

/// Bevy lists the class again each time a `Mesh3d` is added, and never takes it off.
fn remove_mesh(mut entity: EntityWorldMut) {
    entity.remove::<Mesh3d>();
    if let Some(mut classes) = entity.get_mut::<VisibilityClass>() {
        classes.retain(|class| *class != TypeId::of::<Mesh3d>());
    }
}

/// Bevy forgets an entity's material when its `Mesh3d` is removed, and looks again only when its
/// visibility changes.
fn restore_material(mut entity: EntityWorldMut) {
    if let Some(mut visibility) = entity.get_mut::<ViewVisibility>() {
        visibility.set_changed();
    }
}

impl BendEntityItem<'_, '_> {
    fn show(&mut self, placed: Option<Placed>, commands: &mut Commands) {
        match (placed, self.mesh, &mut self.aabb) {
            (Some(Placed { mesh, aabb, .. }), Some(old_mesh), Some(old_aabb)) if mesh == old_mesh.0 => {
                old_aabb.set_if_neq(aabb);
            }
            (Some(Placed { mesh, aabb, .. }), ..) => {
                commands
                    .entity(self.entity)
                    .try_insert((Mesh3d(mesh), aabb, NoAutoAabb))
                    .queue_silenced(restore_material);
            }
            (None, Some(_), _) => {
                commands.entity(self.entity).try_remove::<(Aabb, NoAutoAabb)>().queue_silenced(remove_mesh);
            }
            (None, None, _) => {}
        }
    }

    fn report(&mut self, fault: Option<Cause>, commands: &mut Commands) {
        match (fault, &mut self.error) {
            (Some(cause), Some(old)) if cause.is_same_kind(&old.0) => old.bypass_change_detection().0 = cause,
            (Some(cause), _) => {
                let error = BendError(cause);
                error!("the BentMesh of entity {} is not drawn: {error}", self.entity);
                commands.entity(self.entity).try_insert(error);
            }
            (None, Some(_)) => {
                commands.entity(self.entity).try_remove::<BendError>();
            }
            (None, None) => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use splinebend::{Bend, Node};

    use super::*;
    use crate::SplineBendPlugin;
    use crate::render::Mirror;

    #[test]
    fn neither_world_keeps_anything_of_bends_that_are_gone() {
        let (mut app, mut mirror) = (App::new(), Mirror::default());
        app.add_plugins((MinimalPlugins, AssetPlugin::default(), SplineBendPlugin)).init_asset::<Mesh>();
        let mut frame = |app: &mut App| {
            app.update();
            app.world_mut().resource_scope(|world, mut changes: Mut<Changes>| {
                let bends = world.resource::<Bends>();
                mirror.follow(bends, &mut changes).unwrap();
                [bends.is_empty(), mirror.is_empty(), changes.snapshots.is_empty()]
            })
        };
        let world = app.world_mut();
        let line = Spline::new([[0.0; 3], [5.0, 0.0, 0.0]].map(Node::new)).unwrap();
        let splines = [(); 2].map(|()| world.spawn(BendSpline(line.clone())).id());
        let bent = BentMesh::new(world.add_asset(Cuboid::default())).with_spline(splines[0]);
        let backwards = bent.clone().with_bend(Bend::default().with_end(-1.0)).with_slices(2);
        let bends =
            [bent.clone(), bent.clone().with_slices(0), backwards, bent].map(|bent| world.spawn(bent).id());
        assert_eq!(frame(&mut app), [false; 3]);

        let mut bent = app.world_mut().get_mut::<BentMesh>(bends[0]).unwrap();
        (bent.spline, bent.slices) = (Some(splines[1]), Some(3));
        assert_eq!(frame(&mut app), [false; 3]);

        app.world_mut().entity_mut(bends[0]).remove::<BentMesh>();
        for &bend in &bends[1..] {
            app.world_mut().despawn(bend);
        }
        assert_eq!(frame(&mut app), [true, true, false]);

        for spline in splines {
            app.world_mut().despawn(spline);
        }
        assert_eq!(frame(&mut app), [true; 3]);
    }
}
