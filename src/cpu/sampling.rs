//! The ways in which a block of eight vertices finds its samples.

use fearless_simd::{f32x8, prelude::*};

use super::lengths::Lengths;
use super::map::{Lanes, Map};
use super::ring::Ring;
use crate::bend::{Sample, gather_row};
use crate::lanes::{LANES, Vec3x8, splat};
use crate::mesh::{CELL_BITS, CELL_MASK};

/// The numbers of eight samples, in the shape of `Sample::rows`.
#[derive(Clone, Copy)]
pub(super) struct SampleLanes<S: Simd> {
    pub rows: [[f32x8<S>; 4]; 4],
    /// The fifth row, which is left unread unless the bend is sheared.
    pub shear: Option<[f32x8<S>; 4]>,
}

impl<S: Simd> SampleLanes<S> {
    #[inline(always)]
    pub fn splat<const IS_SHEARED: bool>(simd: S, [a, b, c, d, e]: &[[f32; 4]; 5]) -> Self {
        Self {
            rows: [splat_row(simd, a), splat_row(simd, b), splat_row(simd, c), splat_row(simd, d)],
            shear: if IS_SHEARED { Some(splat_row(simd, e)) } else { None },
        }
    }

    #[inline(always)]
    pub fn gather<const IS_SHEARED: bool>(simd: S, all: &[&Sample; LANES]) -> Self {
        Self {
            rows: [
                gather_row(simd, all, 0),
                gather_row(simd, all, 1),
                gather_row(simd, all, 2),
                gather_row(simd, all, 3),
            ],
            shear: if IS_SHEARED { Some(gather_row(simd, all, 4)) } else { None },
        }
    }

    /// The sample that the masked word names, for each lane.
    #[inline(always)]
    fn pick<const IS_SHEARED: bool>(simd: S, samples: &[Sample], words: &[u32; LANES], mask: u32) -> Self {
        let mut picked = [&samples[0]; LANES];
        for (picked, word) in picked.iter_mut().zip(words) {
            *picked = &samples[(word & mask) as usize];
        }
        Self::gather::<IS_SHEARED>(simd, &picked)
    }

    #[inline(always)]
    fn blend(mut self, to: &Self, weight: f32x8<S>) -> Self {
        // The centre, rotation, scale and spin. Stretch and taper are constant between nodes.
        for (row, columns) in [3, 4, 2, 3].into_iter().enumerate() {
            for column in 0..columns {
                let from = self.rows[row][column];
                self.rows[row][column] = (to.rows[row][column] - from).mul_add(weight, from);
            }
        }
        self
    }
}

#[inline(always)]
fn splat_row<S: Simd>(simd: S, row: &[f32; 4]) -> [f32x8<S>; 4] {
    [splat(simd, row[0]), splat(simd, row[1]), splat(simd, row[2]), splat(simd, row[3])]
}

/// Gives the map of each of some blocks of a bundle.
pub(super) trait Maps<S: Simd> {
    fn of(&self, simd: S, block: usize) -> Map<S>;
}

impl<S: Simd> Maps<S> for Map<S> {
    #[inline(always)]
    fn of(&self, _: S, _: usize) -> Map<S> {
        *self
    }
}

/// Gives the positions and normals of some blocks, provided that `lengths` proves to be ordinary.
pub(super) trait PairMaps<S: Simd> {
    fn bend(&self, block: usize, lanes: &Lanes<S>, lengths: &mut Lengths<S>) -> [Vec3x8<S>; 2];
}

impl<S: Simd> PairMaps<S> for Ring<S> {
    #[inline(always)]
    fn bend(&self, _: usize, lanes: &Lanes<S>, lengths: &mut Lengths<S>) -> [Vec3x8<S>; 2] {
        self.unchecked_pair(lanes, lengths)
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
        let knots = [
            SampleLanes::splat::<IS_SHEARED>(simd, knot.rows()),
            SampleLanes::splat::<false>(simd, next.rows()),
        ];
        Self { knots, weights }
    }
}

impl<S: Simd> Maps<S> for Blended<'_, S> {
    #[inline(always)]
    fn of(&self, simd: S, block: usize) -> Map<S> {
        Map::new(self.knots[0].blend(&self.knots[1], self.weights[block].simd_into(simd)))
    }
}

impl<S: Simd> PairMaps<S> for Blended<'_, S> {
    #[inline(always)]
    fn bend(&self, block: usize, lanes: &Lanes<S>, lengths: &mut Lengths<S>) -> [Vec3x8<S>; 2] {
        self.of(self.knots[0].rows[0][0].simd, block).unchecked_pair(lanes, lengths)
    }
}

/// For blocks in a cell whose groups have samples of their own.
pub(super) struct Picked<'a, const IS_SHEARED: bool> {
    /// From the cell's first on.
    pub samples: &'a [Sample],
    pub words: &'a [[u32; LANES]],
}

impl<S: Simd, const IS_SHEARED: bool> Maps<S> for Picked<'_, IS_SHEARED> {
    #[inline(always)]
    fn of(&self, simd: S, block: usize) -> Map<S> {
        Map::new(SampleLanes::pick::<IS_SHEARED>(simd, self.samples, &self.words[block], CELL_MASK))
    }
}

/// For blocks whose lanes have nothing in common.
pub(super) struct Mixed<'a, const IS_SHEARED: bool> {
    pub samples: &'a [Sample],
    pub words: &'a [[u32; LANES]],
    /// Empty unless the index is blended.
    pub weights: &'a [[f32; LANES]],
}

impl<S: Simd, const IS_SHEARED: bool> Maps<S> for Mixed<'_, IS_SHEARED> {
    #[inline(always)]
    fn of(&self, simd: S, block: usize) -> Map<S> {
        let words = &self.words[block];
        let Some(&weights) = self.weights.get(block) else {
            return Map::new(SampleLanes::pick::<IS_SHEARED>(simd, self.samples, words, u32::MAX));
        };
        let (mut own, mut next) = ([&self.samples[0]; LANES], [&self.samples[0]; LANES]);
        let mut blends = false;
        for (lane, word) in words.iter().enumerate() {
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
            lanes = lanes.blend(&SampleLanes::gather::<false>(simd, &next), weights.simd_into(simd));
        }
        Map::new(lanes)
    }
}
