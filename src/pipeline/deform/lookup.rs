//! The ways in which a block of eight vertices finds its sections.

use fearless_simd::prelude::*;

use super::section::{SampleLanes, Sections};
use crate::mesh::{CELL_BITS, CELL_MASK};
use crate::pipeline::records::Sample;
use crate::simd::LANES;

/// Gives the sections of each of some blocks of a bundle.
pub(super) trait Lookup<S: Simd> {
    fn sections(&self, simd: S, block: usize) -> Sections<S>;
}

/// For the blocks of a ring, whose vertices all have one sample.
impl<S: Simd> Lookup<S> for Sections<S> {
    #[inline(always)]
    fn sections(&self, _: S, _: usize) -> Sections<S> {
        *self
    }
}

/// For the blocks of up to eight short rings. One loop over them all keeps no section for long, and so
/// spills none to the stack.
pub(super) struct ShortRings<'a, S: Simd> {
    /// One ring in each lane.
    pub rings: &'a Sections<S>,
    pub ring_of_block: &'a [u16],
}

impl<S: Simd> Lookup<S> for ShortRings<'_, S> {
    #[inline(always)]
    fn sections(&self, _: S, block: usize) -> Sections<S> {
        self.rings.broadcast(usize::from(self.ring_of_block[block]) % LANES)
    }
}

/// For blocks between two knots.
pub(super) struct Blended<'a, S: Simd> {
    knots: [SampleLanes<S>; 2],
    weights: &'a [[f32; LANES]],
}

impl<'a, S: Simd> Blended<'a, S> {
    #[inline(always)]
    pub fn new<const IS_SHEARED: bool>(
        simd: S,
        knot: &Sample,
        next: &Sample,
        weights: &'a [[f32; LANES]],
    ) -> Self {
        Self {
            knots: [SampleLanes::splat::<IS_SHEARED>(simd, knot), SampleLanes::splat::<false>(simd, next)],
            weights,
        }
    }
}

impl<S: Simd> Lookup<S> for Blended<'_, S> {
    #[inline(always)]
    fn sections(&self, simd: S, block: usize) -> Sections<S> {
        Sections::new(self.knots[0].blend(&self.knots[1], self.weights[block].simd_into(simd)))
    }
}

/// For blocks in which each lane names its own sample, by the bits of its index word that `mask` keeps.
pub(super) struct Picked<'a, const IS_SHEARED: bool> {
    pub samples: &'a [Sample],
    pub words: &'a [[u32; LANES]],
    pub mask: u32,
}

impl<S: Simd, const IS_SHEARED: bool> Lookup<S> for Picked<'_, IS_SHEARED> {
    #[inline(always)]
    fn sections(&self, simd: S, block: usize) -> Sections<S> {
        let mut picked = [&self.samples[0]; LANES];
        for (picked, word) in picked.iter_mut().zip(&self.words[block]) {
            *picked = &self.samples[(word & self.mask) as usize];
        }
        Sections::new(SampleLanes::gather::<IS_SHEARED>(simd, &picked))
    }
}

/// For blocks of a blended index whose lanes lie in different cells.
pub(super) struct MixedCells<'a, const IS_SHEARED: bool> {
    pub samples: &'a [Sample],
    pub words: &'a [[u32; LANES]],
    pub weights: &'a [[f32; LANES]],
}

impl<S: Simd, const IS_SHEARED: bool> Lookup<S> for MixedCells<'_, IS_SHEARED> {
    #[inline(always)]
    fn sections(&self, simd: S, block: usize) -> Sections<S> {
        let (mut own, mut next) = ([&self.samples[0]; LANES], [&self.samples[0]; LANES]);
        let mut blends = false;
        for (lane, word) in self.words[block].iter().enumerate() {
            let cell = (word >> CELL_BITS) as usize;
            let knot = &self.samples[cell];
            blends |= knot.exact == 0;
            (own[lane], next[lane]) = match knot.exact {
                0 => (knot, self.samples.get(cell + 1).unwrap_or(knot)),
                first => {
                    let exact = &self.samples[(first + (word & CELL_MASK)) as usize];
                    (exact, exact)
                }
            };
        }
        let mut lanes = SampleLanes::gather::<IS_SHEARED>(simd, &own);
        if blends {
            lanes =
                lanes.blend(&SampleLanes::gather::<false>(simd, &next), self.weights[block].simd_into(simd));
        }
        Sections::new(lanes)
    }
}
