//! The render world's systems.

mod mirror;
mod registry;
mod writer;

use bevy::ecs::entity_disabling::Disabled;
use bevy::ecs::query::Allow;
use bevy::prelude::*;
use bevy::render::mesh::RenderMesh;
use bevy::render::mesh::allocator::{MeshAllocator, MeshAllocatorSettings};
use bevy::render::render_asset::ExtractedAssets;
use bevy::render::render_resource::{BufferUsages, CommandEncoderDescriptor};
use bevy::render::renderer::{RenderDevice, RenderQueue};
use bevy::render::{Extract, MainWorld};
pub(crate) use mirror::Mirror;
use splinebend::Stats;
use writer::Writer;

use crate::changes::Changes;
use crate::{BendStats, BentMesh};

/// Runs for the first device, and again for each that replaces a lost one.
pub(crate) fn start(
    device: Res<RenderDevice>,
    mut settings: ResMut<MeshAllocatorSettings>,
    mut mirror: ResMut<Mirror>,
    mut commands: Commands,
) {
    // Asking for storage where there is none, as on WebGL, would break every mesh of the app.
    if device.limits().max_storage_buffers_per_shader_stage > 0 {
        settings.extra_buffer_usages |= BufferUsages::STORAGE;
    }
    mirror.mark_all();
    commands.insert_resource(Writer::new(device.clone()));
}

pub(crate) fn extract_changes(mut main: ResMut<MainWorld>, mut mirror: ResMut<Mirror>) -> Result {
    Ok(main.resource_scope(|main, mut changes: Mut<Changes>| mirror.follow(main.resource(), &mut changes))?)
}

type Visibilities<'w, 's> =
    Query<'w, 's, (Entity, Ref<'static, ViewVisibility>), (With<BentMesh>, Allow<Disabled>)>;

/// Bevy has culled this frame by now, so a bend that comes into view is written before it is drawn.
pub(crate) fn extract_visibility(bends: Extract<Visibilities>, mut mirror: ResMut<Mirror>) -> Result {
    for (entity, visibility) in &bends {
        if visibility.is_changed() || mirror.marked.contains(&entity) {
            mirror.note_visibility(entity, visibility.get())?;
        }
    }
    Ok(())
}

/// Submits on its own, ahead of the render graph, so that every pass of every view sees the result.
pub(crate) fn write_vertices(
    mut writer: ResMut<Writer>,
    mut mirror: ResMut<Mirror>,
    allocator: Res<MeshAllocator>,
    uploads: Res<ExtractedAssets<RenderMesh>>,
    device: Res<RenderDevice>,
    queue: Res<RenderQueue>,
    stats: Res<BendStats>,
) {
    // Any upload can make a slab grow into a new buffer.
    if !uploads.added.is_empty() {
        mirror.mark_all();
    }
    if !std::mem::take(&mut mirror.has_moved) && mirror.marked.is_empty() {
        stats.feedback().stats = Stats::default();
        return;
    }
    let mut encoder = device.create_command_encoder(&CommandEncoderDescriptor { label: Some("splinebend") });
    let work = writer.write(&mirror, &allocator, &uploads.added, &mut encoder);
    mirror.marked.clear();
    if work.buffer_copies > 0 || work.dispatches > 0 {
        queue.submit([encoder.finish()]);
    }
    let mut feedback = stats.feedback();
    feedback.stats = work;
    feedback.failures.clone_from(&writer.failures);
}
