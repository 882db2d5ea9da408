//! Aiming benders at Bevy's vertex slabs, and running them.

use bevy::ecs::entity::EntityHashMap;
use bevy::platform::collections::hash_map::Entry;
use bevy::platform::collections::{HashMap, HashSet};
use bevy::prelude::*;
use bevy::render::mesh::allocator::MeshAllocator;
use bevy::render::render_resource::CommandEncoder;
use bevy::render::renderer::RenderDevice;
use splinebend::{BendId, Error, Stats};

use super::Mirror;
use crate::channels::Channels;
use crate::version::{Bender, WgpuWrapper};

/// All that belongs to one device.
#[derive(Resource)]
pub(crate) struct Writer {
    device: RenderDevice,
    /// One for each vertex layout that has been used: sixteen at most.
    benders: HashMap<Channels, WgpuWrapper<Bender>>,
    /// Which bender has each bend.
    aimed: EntityHashMap<(Channels, BendId)>,
    pub(super) failures: EntityHashMap<Error>,
}

impl Writer {
    pub(super) fn new(device: RenderDevice) -> Self {
        Self { device, benders: default(), aimed: default(), failures: default() }
    }

    /// Records what the marked bends need. `blanked` are the meshes that Bevy has just uploaded.
    pub(super) fn write(
        &mut self,
        mirror: &Mirror,
        allocator: &MeshAllocator,
        blanked: &HashSet<AssetId<Mesh>>,
        encoder: &mut CommandEncoder,
    ) -> Stats {
        for &entity in &mirror.marked {
            // A blanked mesh is often back in its old place, which a bender takes to be still written.
            let kept = mirror.targets.get(&entity).filter(|target| !blanked.contains(&target.mesh));
            let wanted = kept.map(|target| target.channels).zip(mirror.registry.id(entity));
            if self.aimed.get(&entity) != wanted.as_ref() {
                self.release(entity);
            }
            let outcome = self.aim(entity, mirror, allocator);
            self.note(entity, outcome);
        }

        let (mut total, set) = (Stats::default(), mirror.registry.set());
        for channels in Vec::from_iter(self.benders.keys().copied()) {
            let mut update = |writer: &mut Self| writer.bender(channels)?.update(set, encoder);
            let updated = update(self).or_else(|_| {
                self.fail(channels, |bender, bend| bender.check(set, bend));
                update(self)
            });
            match updated {
                Ok(stats) => total += stats,
                // No bend is at fault, so the device is.
                Err(error) => self.fail(channels, |_, _| Err(error.clone())),
            }
        }
        total
    }

    /// Stops writing those of a bender's bends that `check` refuses.
    fn fail(&mut self, channels: Channels, check: impl Fn(&Bender, BendId) -> Result<(), Error>) {
        let own = self.aimed.iter().filter(|(_, aimed)| aimed.0 == channels);
        let failed = own
            .filter_map(|(&entity, aimed)| Some((entity, check(&self.benders[&channels], aimed.1).err()?)));
        for (entity, error) in Vec::from_iter(failed) {
            self.note(entity, Err(error));
        }
    }

    fn aim(&mut self, entity: Entity, mirror: &Mirror, allocator: &MeshAllocator) -> Result<(), Error> {
        let found = mirror.targets.get(&entity).zip(mirror.registry.id(entity));
        let found =
            found.and_then(|(target, id)| Some((target, id, allocator.mesh_vertex_slice(&target.mesh)?)));
        let Some((target, id, slice)) = found else {
            self.release(entity);
            return Ok(());
        };
        let stride = target.channels.stride();
        let bytes = u64::from(slice.range.start) * stride..u64::from(slice.range.end) * stride;
        self.bender(target.channels)?.set_target(mirror.registry.set(), id, slice.buffer, bytes)?;
        self.aimed.insert(entity, (target.channels, id));
        Ok(())
    }

    fn release(&mut self, entity: Entity) {
        if let Some((channels, id)) = self.aimed.remove(&entity)
            && let Some(bender) = self.benders.get_mut(&channels)
        {
            bender.remove_target(id);
        }
    }

    fn note(&mut self, entity: Entity, outcome: Result<(), Error>) {
        match outcome {
            Ok(()) => self.failures.remove(&entity),
            Err(error) => {
                self.release(entity);
                self.failures.insert(entity, error)
            }
        };
    }

    fn bender(&mut self, channels: Channels) -> Result<&mut Bender, Error> {
        Ok(match self.benders.entry(channels) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => {
                entry.insert(WgpuWrapper::new(Bender::new(self.device.wgpu_device(), channels.layout()?)?))
            }
        })
    }
}
