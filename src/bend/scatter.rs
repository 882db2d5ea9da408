//! Seeded randomness for copies.

use glam::{DQuat, DVec3};

use crate::error::{Error, MAX_COORDINATE, MAX_FACTOR, Result, check_magnitude};

/// How far each rigid copy may stray, either way, by the bend's `seed`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Scatter {
    /// The most that a copy moves along its tangent, up and side, in scene units.
    pub offset: [f64; 3],
    /// The most that a copy turns about its tangent, up and side, in radians, through the middle of its span.
    pub turn: [f64; 3],
    /// The most that a copy's size changes, as a fraction from 0 to under 1: 0.2 gives sizes from 0.8 to 1.2.
    pub scale: f64,
}

impl Scatter {
    /// Sets [`offset`](Self::offset), the most that a copy moves along its tangent, up and side, in scene units.
    #[must_use]
    pub fn with_offset(self, offset: impl Into<[f64; 3]>) -> Self {
        Self { offset: offset.into(), ..self }
    }

    /// Sets [`turn`](Self::turn), the most that a copy turns about its tangent, up and side, in radians.
    #[must_use]
    pub fn with_turn(self, turn: impl Into<[f64; 3]>) -> Self {
        Self { turn: turn.into(), ..self }
    }

    /// Sets [`scale`](Self::scale), the greatest fraction by which a copy's size changes.
    #[must_use]
    pub fn with_scale(self, scale: f64) -> Self {
        Self { scale, ..self }
    }

    pub(super) fn validate(&self) -> Result<()> {
        check_magnitude(&self.offset, MAX_COORDINATE, || "the scatter's offset".into())?;
        check_magnitude(&self.turn, MAX_FACTOR, || "the scatter's turn".into())?;
        if !(0.0..1.0).contains(&self.scale) {
            return Err(Error::invalid_number(
                "the scatter's scale",
                self.scale,
                "0 or more, and less than 1",
            ));
        }
        Ok(())
    }

    /// The offset, turn and scale of the copy at one tile index.
    pub(crate) fn draw(&self, seed: u64, tile_index: u64) -> (DVec3, DQuat, f64) {
        if *self == Self::default() {
            return (DVec3::ZERO, DQuat::IDENTITY, 1.0);
        }
        let signed = |stream: u64| 2.0 * random(seed, tile_index, stream) - 1.0;
        let turn = DVec3::from(self.turn) * DVec3::from([4, 5, 6].map(signed));
        (
            DVec3::from(self.offset) * DVec3::from([1, 2, 3].map(signed)),
            DQuat::from_euler(glam::EulerRot::YZX, turn.y, turn.z, turn.x),
            1.0 + self.scale * signed(7),
        )
    }
}

/// A number from 0 up to 1, for one of eight uses at one tile index. Saved scenes depend on these exact
/// numbers, so this is SplitMix64 spelled out and not a crate that is free to change its stream.
pub(super) fn random(seed: u64, tile_index: u64, stream: u64) -> f64 {
    let mix = |state: u64| {
        let state = (state ^ (state >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let state = (state ^ (state >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        state ^ (state >> 31)
    };
    let step = tile_index.wrapping_mul(8).wrapping_add(stream + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (mix(mix(seed).wrapping_add(step)) >> 11) as f64 / (1_u64 << 53) as f64
}
