//! Caps and variants: several meshes that share one interval.
//!
//! Each mesh gets a bend of its own that knows its role, so the back ends still see one mesh a bend.

use super::options::Bend;
use super::role::{Order, Role, TileKind};
use crate::error::{Error, Result, check_conflicts};
use crate::mesh::Mesh;

/// Meshes that together cover an interval: tiles, between two optional caps.
///
/// ```
/// # use splinebend::*;
/// let brick = |height| Mesh::new(Profile::cuboid(0.5, height).extrude()?); // 1 long
/// let battlements = Tiling::new([brick(2.0)?, brick(1.0)?]);
/// let wall = Spline::new([[0.0, 0.0, 0.0], [7.0, 0.0, 0.0]].map(Node::new))?;
/// let mut copies = Vec::new();
/// for (mesh, bend) in battlements.bends(Bend::new(Fill::Fit { count: None }))? {
///     copies.push(bake(&mesh, &wall, bend)?.copies);
/// }
/// assert_eq!(copies, [4, 3]);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Tiling {
    /// The tile's variants: one or more. All take the length of the first.
    pub variants: Vec<Mesh>,
    /// How each tile's variant is chosen.
    pub order: Order,
    /// With [`Order::Cycle`] round a whole loop, `fit` rounds to whole cycles, so that the pattern runs on
    /// across the seam.
    pub whole_cycles: bool,
    /// A mesh that goes once before the tiles, at its own length.
    pub start_cap: Option<Mesh>,
    /// A mesh that goes once after the tiles, at its own length.
    pub end_cap: Option<Mesh>,
}

impl Tiling {
    /// Returns a tiling that takes these variants in turn, and has no caps.
    pub fn new(variants: impl IntoIterator<Item = Mesh>) -> Self {
        Self {
            variants: variants.into_iter().collect(),
            order: Order::Cycle,
            whole_cycles: false,
            start_cap: None,
            end_cap: None,
        }
    }

    /// Sets [`order`](Self::order), which says how each tile's variant is chosen.
    #[must_use]
    pub fn with_order(self, order: Order) -> Self {
        Self { order, ..self }
    }

    /// Sets [`whole_cycles`](Self::whole_cycles), which keeps a pattern whole round a loop.
    #[must_use]
    pub fn with_whole_cycles(self, whole_cycles: bool) -> Self {
        Self { whole_cycles, ..self }
    }

    /// Sets [`start_cap`](Self::start_cap) and [`end_cap`](Self::end_cap), the meshes before and after the tiles.
    #[must_use]
    pub fn with_caps(self, start_cap: Option<Mesh>, end_cap: Option<Mesh>) -> Self {
        Self { start_cap, end_cap, ..self }
    }

    /// Returns each mesh with the bend that places it: the start cap, the variants, then the end cap. Put them all
    /// on one spline, and they keep in step as it changes.
    ///
    /// # Errors
    ///
    /// - [`Error::InvalidNumber`] if there are no variants.
    /// - [`Error::Conflict`] if there is a cap and the bend [places](crate::Fill::Place) its copies.
    /// - One of the [errors of a bend](Bend#errors) if its settings are not valid for the first variant.
    pub fn bends(&self, bend: Bend) -> Result<Vec<(Mesh, Bend)>> {
        let tile = self
            .variants
            .first()
            .ok_or_else(|| Error::invalid_number("the number of variants", 0.0, "1 or more"))?;
        bend.validate(tile)?;
        if bend.is_placed() {
            check_conflicts(
                "place",
                [("start_cap", self.start_cap.is_some()), ("end_cap", self.end_cap.is_some())],
            )?;
        }
        let role = Role {
            kind: TileKind::StartCap,
            tile_length: Some(tile.span_length()),
            caps: [&self.start_cap, &self.end_cap].map(|cap| cap.as_ref().map_or(0.0, Mesh::span_length)),
            variants: self.variants.len() as u64,
            order: self.order,
            whole_cycles: self.whole_cycles && self.order == Order::Cycle,
            ..bend.role
        };
        let start = self.start_cap.iter().map(|mesh| (TileKind::StartCap, mesh));
        let tiles = (0..).map(TileKind::Variant).zip(&self.variants);
        let meshes = start.chain(tiles).chain(self.end_cap.iter().map(|mesh| (TileKind::EndCap, mesh)));
        let placed = |(kind, mesh): (TileKind, &Mesh)| {
            let bend = Bend { role: Role { kind, ..role }, ..bend };
            bend.validate(mesh).map(|()| (mesh.clone(), bend))
        };
        meshes.map(placed).collect()
    }
}
