//! Gathering a stream's batches into whole results.

use super::baked::Baked;
use super::passes::Batch;
use crate::error::Result;
use crate::layout::{Attribute, VertexLayout};
use crate::set::{BendId, BendSet};

pub(super) struct Collector {
    layout: VertexLayout,
    bends: Vec<BendId>,
    baked: Vec<Baked>,
    /// The bend of the last batch. Batches come in the order of `bends`.
    current: usize,
}

impl Collector {
    pub fn new(set: &BendSet) -> Result<Self> {
        let baked = Baked::with_room_for(set)?;
        let mut attributes = vec![Attribute::Position, Attribute::Normal];
        attributes.extend(baked.iter().any(Baked::wants_tangents).then_some(Attribute::Tangent));
        attributes.extend(baked.iter().any(Baked::has_uvs).then_some(Attribute::Uv(0)));
        Ok(Self {
            layout: VertexLayout::packed(&attributes)?,
            bends: set.bends().collect(),
            baked,
            current: 0,
        })
    }

    /// The layout that batches must have.
    pub fn layout(&self) -> VertexLayout {
        self.layout.clone()
    }

    pub fn add(&mut self, batch: Batch) -> Result<()> {
        while self.bends[self.current] != batch.bend {
            self.current += 1;
        }
        self.baked[self.current].extend(&self.layout, batch.bytes);
        Ok(())
    }

    pub fn finish(self) -> Vec<Baked> {
        self.baked
    }
}
