//! Caps and variants: several meshes that share one interval.
//!
//! Each mesh gets a bend of its own that knows its role, so the back ends still see one mesh a bend.

use super::Bend;
use super::scatter::random;
use crate::error::{Error, Result};
use crate::mesh::Mesh;

/// How a tile is chosen from among variants.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Order {
    /// Each in turn. List a variant more than once to make a pattern.
    #[default]
    Cycle,
    /// At random, by the bend's `seed`. List a variant more than once to make it commoner.
    Random,
}

/// Meshes that together cover an interval: tiles, between two optional caps.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Tiling {
    /// The tile's variants: one or more. All take the length of the first.
    pub variants: Vec<Mesh>,
    /// How each tile is chosen.
    pub order: Order,
    /// Placed once before the tiles, at its own length.
    pub start_cap: Option<Mesh>,
    /// Placed once after them.
    pub end_cap: Option<Mesh>,
}

impl Tiling {
    /// Variants in turn, with no caps.
    pub fn new(variants: impl IntoIterator<Item = Mesh>) -> Self {
        Self { variants: variants.into_iter().collect(), order: Order::Cycle, start_cap: None, end_cap: None }
    }

    /// Sets [`order`](Self::order).
    #[must_use]
    pub fn with_order(self, order: Order) -> Self {
        Self { order, ..self }
    }

    /// Sets [`start_cap`](Self::start_cap) and [`end_cap`](Self::end_cap).
    #[must_use]
    pub fn with_caps(self, start_cap: Option<Mesh>, end_cap: Option<Mesh>) -> Self {
        Self { start_cap, end_cap, ..self }
    }

    /// Each mesh with the bend that places it: the start cap, the variants, then the end cap. Put
    /// them all on one spline, and they keep in step as it changes.
    pub fn bends(&self, bend: Bend) -> Result<Vec<(Mesh, Bend)>> {
        let tile = self
            .variants
            .first()
            .ok_or_else(|| Error::invalid_number("the number of variants", 0.0, "1 or more"))?;
        bend.validate(tile)?;
        let role = Role {
            part: Part::StartCap,
            tile_length: Some(tile.span_length()),
            caps: [&self.start_cap, &self.end_cap].map(|cap| cap.as_ref().map_or(0.0, Mesh::span_length)),
            variants: self.variants.len() as u64,
            order: self.order,
            ..bend.role
        };
        let start = self.start_cap.iter().map(|mesh| (Part::StartCap, mesh));
        let tiles = (0..).map(Part::Variant).zip(&self.variants);
        let parts = start.chain(tiles).chain(self.end_cap.iter().map(|mesh| (Part::EndCap, mesh)));
        let placed = |(part, mesh): (Part, &Mesh)| {
            let bend = Bend { role: Role { part, ..role }, ..bend };
            bend.validate(mesh).map(|()| (mesh.clone(), bend))
        };
        parts.map(placed).collect()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Part {
    StartCap,
    Variant(u64),
    EndCap,
}

/// Which of an interval's places a bend fills. By default, all of them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Role {
    pub(super) part: Part,
    /// Stands for the mesh's own length.
    pub(super) tile_length: Option<f64>,
    /// The lengths kept for the caps.
    pub(super) caps: [f64; 2],
    pub(super) variants: u64,
    pub(super) order: Order,
    /// The first of the places, and the one after the last.
    pub(super) places: [u64; 2],
}

impl Default for Role {
    fn default() -> Self {
        Self {
            part: Part::Variant(0),
            tile_length: None,
            caps: [0.0; 2],
            variants: 1,
            order: Order::Cycle,
            places: [0, u64::MAX],
        }
    }
}

impl Role {
    /// Whether every place in the range is this bend's.
    #[inline]
    pub(super) fn takes_all(&self) -> bool {
        self.variants == 1 || !matches!(self.part, Part::Variant(_))
    }

    #[inline]
    pub(super) fn takes(&self, place: u64, seed: u64) -> bool {
        let variant = || match self.order {
            Order::Cycle => place % self.variants,
            Order::Random => (random(seed, place, 0) * self.variants as f64) as u64,
        };
        self.takes_all() || self.part == Part::Variant(variant())
    }
}
