//! What the render world tells the main world.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use bevy::ecs::entity::EntityHashMap;
use bevy::prelude::*;
use splinebend::Stats;

#[derive(Debug, Default)]
pub(crate) struct Feedback {
    pub stats: Stats,
    /// The bends that the device cannot write at present.
    pub failures: EntityHashMap<splinebend::Error>,
}

/// A resource that counts the GPU work of bending.
#[derive(Resource, Clone, Debug)]
pub struct BendStats(Arc<Mutex<Feedback>>);

impl BendStats {
    pub(crate) fn new() -> Self {
        Self(Arc::default())
    }

    /// The work of the frame that was rendered last; all zeros if nothing changed in it.
    pub fn last_frame(&self) -> Stats {
        self.feedback().stats
    }

    pub(crate) fn feedback(&self) -> MutexGuard<'_, Feedback> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
