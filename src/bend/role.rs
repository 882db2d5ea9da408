//! Which tiles of an interval a bend fills, when it shares them with caps, variants or other chunks.

use super::scatter::random;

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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum TileKind {
    StartCap,
    Variant(u64),
    EndCap,
}

/// Which of an interval's tiles a bend fills. By default, all of them.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Role {
    pub(super) kind: TileKind,
    /// Stands for the mesh's own length.
    pub(super) tile_length: Option<f64>,
    /// The lengths kept for the caps.
    pub(super) caps: [f64; 2],
    pub(super) variants: u64,
    pub(super) order: Order,
    /// The index of the first tile, and of the one after the last.
    pub tiles: [u64; 2],
}

impl Default for Role {
    fn default() -> Self {
        Self {
            kind: TileKind::Variant(0),
            tile_length: None,
            caps: [0.0; 2],
            variants: 1,
            order: Order::Cycle,
            tiles: [0, u64::MAX],
        }
    }
}

impl Role {
    pub fn with_tiles(self, tiles: [u64; 2]) -> Self {
        Self { tiles, ..self }
    }

    /// Whether every tile in the range is this bend's.
    #[inline]
    pub(super) fn takes_all(&self) -> bool {
        self.variants == 1 || !matches!(self.kind, TileKind::Variant(_))
    }

    #[inline]
    pub(super) fn takes(&self, tile_index: u64, seed: u64) -> bool {
        let variant = || match self.order {
            Order::Cycle => tile_index % self.variants,
            Order::Random => (random(seed, tile_index, 0) * self.variants as f64) as u64,
        };
        self.takes_all() || self.kind == TileKind::Variant(variant())
    }
}
