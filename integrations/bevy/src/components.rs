//! The components that users add.

use bevy::prelude::*;
use splinebend::{Bend, MeshOptions, Spline};

/// A spline that any number of [`BentMesh`]es can follow. Edit it in place, and they follow in the
/// same frame.
///
/// Its nodes are in the local space of each entity that follows it. To move bends with this
/// entity's `Transform`, make them its children.
#[derive(Component, Clone, Debug, Deref, DerefMut)]
#[require(Transform, Visibility)]
pub struct BendSpline(pub Spline);

/// Draws a mesh bent along a [`BendSpline`]. Add a material beside it, as for any mesh.
///
/// The plugin owns this entity's `Mesh3d`, `Aabb` and `NoAutoAabb`. They are absent while there is
/// nothing to draw: the source has not loaded, no copy fits, or the input is at fault, which a
/// [`BendError`](crate::BendError) then explains.
#[derive(Component, Clone, Debug, PartialEq)]
#[require(Transform, Visibility)]
#[non_exhaustive]
pub struct BentMesh {
    /// The straight mesh: a triangle list that keeps `RenderAssetUsages::MAIN_WORLD`.
    pub source: Handle<Mesh>,
    /// The entity that has the spline; this one if `None`.
    #[entities]
    pub spline: Option<Entity>,
    /// How copies of the source cover the spline.
    pub bend: Bend,
    /// How the source is placed first, and which of its axes follows the spline. Changing this
    /// prepares and uploads the source again.
    pub mesh_options: MeshOptions,
    /// Cuts the source into this many equal slices, 1 or more, to give it edge loops to bend at. Changing this
    /// prepares and uploads the source again.
    pub slices: Option<u32>,
    /// Takes the `Aabb` from the spline's control points. It is larger, and far quicker for a bend that moves.
    pub loose_bounds: bool,
    /// Writes no vertices while no camera or shadow map sees the bend, and catches up in the frame in which
    /// one does. Leave it off if something else reads them, as ray tracing does.
    pub pause_unseen: bool,
}

impl BentMesh {
    /// Returns one copy of a mesh that lies along +X, stretched over this entity's own spline.
    pub fn new(source: Handle<Mesh>) -> Self {
        Self {
            source,
            spline: None,
            bend: Bend::default(),
            mesh_options: MeshOptions::default(),
            slices: None,
            loose_bounds: false,
            pause_unseen: false,
        }
    }

    /// Sets [`spline`](Self::spline), the entity whose [`BendSpline`] the mesh follows.
    #[must_use]
    pub fn with_spline(self, spline: Entity) -> Self {
        Self { spline: Some(spline), ..self }
    }

    /// Sets [`bend`](Self::bend), which says how copies of the source cover the spline.
    #[must_use]
    pub fn with_bend(self, bend: Bend) -> Self {
        Self { bend, ..self }
    }

    /// Sets [`mesh_options`](Self::mesh_options), which say how the source is placed before it is bent.
    #[must_use]
    pub fn with_mesh_options(self, mesh_options: MeshOptions) -> Self {
        Self { mesh_options, ..self }
    }

    /// Sets [`slices`](Self::slices), the number of equal slices that the source is cut into.
    #[must_use]
    pub fn with_slices(self, slices: u32) -> Self {
        Self { slices: Some(slices), ..self }
    }

    /// Sets [`loose_bounds`](Self::loose_bounds), which takes the `Aabb` from the spline's control points.
    #[must_use]
    pub fn with_loose_bounds(self, loose_bounds: bool) -> Self {
        Self { loose_bounds, ..self }
    }

    /// Sets [`pause_unseen`](Self::pause_unseen), which writes no vertices while nothing sees the bend.
    #[must_use]
    pub fn with_pause_unseen(self, pause_unseen: bool) -> Self {
        Self { pause_unseen, ..self }
    }
}
