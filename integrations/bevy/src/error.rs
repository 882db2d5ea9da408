//! Why a bend is not drawn.

use std::fmt;
use std::mem::discriminant;

use bevy::mesh::{MeshVertexAttribute, PrimitiveTopology};
use bevy::prelude::*;

/// Sits beside a [`BentMesh`](crate::BentMesh) that cannot be drawn, until the fault is put right.
/// Its `Display` form gives the cause and the remedy, and is logged once.
///
/// The causes are a missing [`BendSpline`](crate::BendSpline); a source that is no triangle list, lacks positions
/// or triangles, has an attribute in another format, or is kept only in the render world; a result too large for
/// Bevy's mesh buffers; and any [`splinebend::Error`].
#[derive(Component, Clone, Debug)]
pub struct BendError(pub(crate) Cause);

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Cause {
    NoSpline(Entity),
    RenderWorldOnly,
    Topology(PrimitiveTopology),
    NoPositions,
    NoTriangles,
    Format(MeshVertexAttribute),
    TooLarge { bytes: u64, limit: u64 },
    Library(splinebend::Error),
}

impl Cause {
    /// Ignores the figures, which can differ in every frame of an animation.
    pub fn is_same_kind(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Library(a), Self::Library(b)) => discriminant(a) == discriminant(b),
            _ => discriminant(self) == discriminant(other),
        }
    }
}

impl From<splinebend::Error> for Cause {
    fn from(error: splinebend::Error) -> Self {
        Self::Library(error)
    }
}

impl fmt::Display for BendError {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0 {
            Cause::NoSpline(entity) => write!(
                formatter,
                "entity {entity} has no BendSpline; add one, or set BentMesh::spline to an entity that has"
            ),
            Cause::RenderWorldOnly => formatter.write_str(
                "the source mesh is kept only in the render world; add MAIN_WORLD to its RenderAssetUsages",
            ),
            Cause::Topology(topology) => {
                write!(formatter, "the source mesh is a {topology:?}; use a TriangleList")
            }
            Cause::NoPositions => {
                formatter.write_str("the source mesh has no positions; give it Mesh::ATTRIBUTE_POSITION")
            }
            Cause::NoTriangles => {
                formatter.write_str("the source mesh has no triangles; give it three indices or more")
            }
            Cause::Format(MeshVertexAttribute { name, format, .. }) => {
                write!(formatter, "the source mesh's {name} is in another format; use {format:?}")
            }
            Cause::TooLarge { bytes, limit } => write!(
                formatter,
                "the bent mesh needs a buffer of {bytes} bytes and must stay under {limit}; use fewer \
                 copies or several bends, or raise large_threshold and max_slab_size in MeshAllocatorSettings"
            ),
            Cause::Library(error) => error.fmt(formatter),
        }
    }
}

impl std::error::Error for BendError {}
