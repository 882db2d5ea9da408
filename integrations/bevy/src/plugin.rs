//! Where the systems run.

use bevy::asset::AssetEventSystems;
use bevy::prelude::*;
use bevy::render::mesh::allocator::{MeshAllocator, MeshAllocatorSettings};
use bevy::render::{Render, RenderApp, RenderStartup, RenderSystems, init_gpu_resource};

use crate::BendStats;
use crate::bends::Bends;
use crate::changes::Changes;
use crate::render::{self, Mirror};
use crate::steady::steady_splines;
use crate::update::update_bends;

/// Bends each [`BentMesh`](crate::BentMesh). In an app with no renderer it still keeps bounds and
/// reports errors.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct SplineBendPlugin;

/// The systems in `PostUpdate` that read splines and bends. An edit made before them is drawn in the
/// same frame.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
pub struct SplineBendSystems;

impl Plugin for SplineBendPlugin {
    fn build(&self, app: &mut App) {
        app.insert_resource(Bends::new(size_limit(&default())))
            .insert_resource(BendStats::new())
            .init_resource::<Changes>()
            // A resized mesh must reach the render world in the same frame as the bend that fills it.
            .configure_sets(PostUpdate, SplineBendSystems.before(AssetEventSystems))
            .add_systems(
                PostUpdate,
                (steady_splines, update_bends.run_if(resource_exists::<Assets<Mesh>>))
                    .chain()
                    .in_set(SplineBendSystems),
            );
    }

    /// By now the render app and its settings are there, whatever the order of the plugins.
    fn finish(&self, app: &mut App) {
        let stats = app.world().resource::<BendStats>().clone();
        let Some(render_app) = app.get_sub_app_mut(RenderApp) else { return };
        let limit = size_limit(&render_app.world_mut().get_resource_or_init());
        render_app
            .insert_resource(stats)
            .init_resource::<Mirror>()
            .add_systems(RenderStartup, render::start.before(init_gpu_resource::<MeshAllocator>))
            .add_systems(ExtractSchedule, (render::extract_changes, render::extract_visibility).chain())
            .add_systems(Render, render::write_vertices.in_set(RenderSystems::PrepareResources));
        app.insert_resource(Bends::new(limit));
    }
}

/// Bevy gives a mesh of this many bytes a buffer of its own, which in 0.19 no shader can write.
fn size_limit(settings: &MeshAllocatorSettings) -> u64 {
    settings.large_threshold.min(settings.max_slab_size)
}
