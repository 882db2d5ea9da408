//! Which tiles of an interval a bend fills, when it shares them with caps, variants or other chunks.

use glam::DVec3;

use super::fill::Shortcut;
use super::scatter::random;

/// How a tile is chosen from among variants.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Order {
    /// Takes each variant in turn. List a variant more than once to make a pattern.
    #[default]
    Cycle,
    /// Takes variants at random, by the bend's `seed`. List a variant more than once to make it commoner.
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
    /// Round a loop, `fit` gives a multiple of `variants` tiles.
    pub(super) whole_cycles: bool,
    /// `repeat` adds a last, shorter tile to reach the end, whose mesh is then to be cut short.
    pub trims: bool,
    /// The index of the interval's first tile, where it goes on from those of other bends.
    pub first_tile: u64,
    /// The index of the first tile that the bend takes, and of the one after the last.
    pub tiles: [u64; 2],
    /// A quick way to the first of those.
    pub(super) shortcut: Option<Shortcut>,
    /// A rigid, upright copy is as long as its interval is on the level, and not along the slope.
    pub is_in_plan: bool,
    pub stance: Option<Stance>,
}

/// What standing on the ground does to a placed copy.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Stance {
    /// A factor for its height.
    pub height: f64,
    /// A move in world coordinates, after that.
    pub shift: DVec3,
}

impl Stance {
    pub const UNCHANGED: Self = Self { height: 1.0, shift: DVec3::ZERO };
}

impl Default for Role {
    fn default() -> Self {
        Self {
            kind: TileKind::Variant(0),
            tile_length: None,
            caps: [0.0; 2],
            variants: 1,
            order: Order::Cycle,
            whole_cycles: false,
            trims: false,
            first_tile: 0,
            tiles: [0, u64::MAX],
            shortcut: None,
            is_in_plan: false,
            stance: None,
        }
    }
}

impl Role {
    /// The role of a bend that stands for just one of this one's tiles.
    pub fn of_lone_tile(&self, tile_index: u64) -> Self {
        Self { first_tile: tile_index, is_in_plan: self.is_in_plan, stance: self.stance, ..Self::default() }
    }

    pub fn has_caps(&self) -> bool {
        self.caps != [0.0; 2]
    }

    /// Whether the bend shares its interval with no other.
    #[inline]
    pub fn takes_whole_interval(&self) -> bool {
        self.kind == TileKind::Variant(0)
            && self.variants == 1
            && self.tiles == [0, u64::MAX]
            && !self.has_caps()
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
