//! Where a mesh meets a spline: fill modes, samples, bounds and warnings, and the set of bends.
//! Nothing here knows of wgpu or of files.

mod blend;
mod bounds;
mod fill;
mod follower;
mod layout;
mod options;
mod posture;
mod sag;
mod sample;
mod sampler;
mod scatter;
mod set;
mod tiling;
mod tools;
mod uv;
mod warning;

pub use bounds::Bounds;
pub(crate) use fill::{Placement, Placements};
pub use follower::Stats;
pub(crate) use follower::{Change, Follower, Write};
use glam::DVec3;
pub use layout::{Attribute, VertexLayout};
pub use options::{Bend, Fill};
pub(crate) use posture::Posture;
pub(crate) use sample::{COLLAPSED, Sample, Samples, gather_row};
pub use scatter::Scatter;
pub use set::{BendId, BendSet, MeshId, SplineId};
pub use tiling::{Order, Tiling};
pub use uv::{DistanceUv, UvAxis};
pub use warning::{Warning, WarningKind};

use crate::error::Result;
use crate::mesh::Mesh;
use crate::spline::{Spline, Track};

pub(crate) const FEWER_VERTICES: &str = "use fewer copies, a longer or lighter mesh, or several bends";

/// A valid bend together with its mesh and spline.
#[derive(Clone, Copy)]
pub(crate) struct BendView<'a> {
    pub mesh: &'a Mesh,
    pub track: Track<'a>,
    pub bend: &'a Bend,
    pub origin: DVec3,
}

impl<'a> BendView<'a> {
    #[inline]
    fn new(mesh: &'a Mesh, spline: &'a Spline, bend: &'a Bend, default_origin: DVec3) -> Self {
        Self { mesh, track: spline.track(), bend, origin: bend.origin.map_or(default_origin, DVec3::from) }
    }

    pub fn for_baking(mesh: &'a Mesh, spline: &'a Spline, bend: &'a Bend) -> Result<Self> {
        Self::checked(mesh, spline, bend, spline.nodes()[0].position.into())
    }

    fn checked(mesh: &'a Mesh, spline: &'a Spline, bend: &'a Bend, default_origin: DVec3) -> Result<Self> {
        bend.validate(mesh)?;
        Ok(Self::new(mesh, spline, bend, default_origin))
    }

    #[inline]
    pub fn placements(&self) -> Placements<'a> {
        Placements::new(self.bend, self.track.table, self.mesh.span_length())
    }

    /// `u64::MAX` if more than that.
    pub fn vertex_count(&self) -> u64 {
        self.placements().remaining().saturating_mul(self.mesh.vertex_count() as u64)
    }

    /// Whether any sample can have a `miter` or a `climb`.
    #[inline]
    pub fn is_sheared(&self) -> bool {
        self.bend.upright || self.track.options.miter_limit.is_some()
    }
}
