//! Stand-ins for calls that an older commit lacks, so that `scripts/bench-against` can build these
//! scenes there. Rust prefers a type's own method to a trait's, so a commit that has one uses its own.

#![allow(dead_code, reason = "only an older commit calls these")]

use splinebend::wgpu_30::Pool;
use splinebend::{BendId, BendSet, Bounds, Result, Spline};

pub trait SetPositions {
    fn set_positions(&mut self, positions: &[[f32; 3]]) -> Result<()>;
}

impl SetPositions for Spline {
    fn set_positions(&mut self, positions: &[[f32; 3]]) -> Result<()> {
        let mut nodes = positions.iter().enumerate();
        nodes.try_for_each(|(node, position)| self.set_position(node, position.map(f64::from)))
    }
}

pub trait Steady {
    fn steady(&mut self, _: f64) -> Result<()> {
        Ok(())
    }
}

impl Steady for Spline {}

pub trait LooseBounds {
    fn loose_bounds(&self, bend: BendId) -> Result<Option<Bounds>>;
}

impl LooseBounds for BendSet {
    fn loose_bounds(&self, bend: BendId) -> Result<Option<Bounds>> {
        self.bounds(bend)
    }
}

pub trait SetParallel {
    fn set_parallel(&mut self, _: bool) {}
}

impl SetParallel for Pool {}
