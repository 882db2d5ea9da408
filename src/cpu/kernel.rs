//! Bending a bundle eight vertices at a time: finding each block's samples, and storing the result.

use std::ops::Range;

use arrayvec::ArrayVec;
use fearless_simd::{f32x4, f32x8, prelude::*};

use super::map::{Direction, Lanes, Map, SampleLanes};
use super::output::{Output, write_plain};
use crate::bend::Sample;
use crate::lanes::{LANES, Vec3x8, splat, to_columns};
use crate::mesh::{Block, Bundle, CELL_BITS, CELL_MASK};

/// Bends a bundle, given its copy's samples. `tangents` is empty unless they are wanted.
#[inline(always)]
pub(super) fn bend_bundle<S: Simd, const IS_SHEARED: bool>(
    simd: S,
    bundle: &Bundle,
    tangents: &[[[f32; LANES]; 4]],
    samples: &[Sample],
    output: &mut Output,
) {
    let kernel = Kernel::<S, IS_SHEARED> { simd, bundle, tangents, samples };
    for run in &bundle.runs {
        let sample = &samples[run.sample];
        if bundle.weights.is_empty() {
            let map = Map::new(kernel.broadcast(sample));
            match &run.consecutive {
                Some(vertices) if output.is_plain() => {
                    bend_ring(simd, &map, &bundle.blocks[run.blocks.clone()], vertices, output);
                }
                _ => {
                    for block in run.blocks.clone() {
                        kernel.bend_block(&map, block, output);
                    }
                }
            }
        } else if sample.exact == 0 {
            let (knot, next) =
                (kernel.broadcast(sample), kernel.broadcast(samples.get(run.sample + 1).unwrap_or(sample)));
            for block in run.blocks.clone() {
                let blended = blend(&knot, &next, bundle.weights[block].simd_into(simd));
                kernel.bend_block(&Map::new(blended), block, output);
            }
        } else {
            let exact = &samples[sample.exact as usize..];
            for block in run.blocks.clone() {
                kernel.bend_block(
                    &Map::new(kernel.pick(exact, &bundle.words[block], CELL_MASK)),
                    block,
                    output,
                );
            }
        }
    }
    for block in bundle.first_mixed..bundle.blocks.len() {
        kernel.bend_block(&Map::new(kernel.gather(block)), block, output);
    }
}

/// The common case: consecutive plain vertices that share a sample.
///
/// A normal's square root and division take longer than the processor looks ahead, so a few blocks'
/// normals are found in one loop and stored in the next.
#[inline(always)]
fn bend_ring<S: Simd>(simd: S, map: &Map<S>, blocks: &[Block], vertices: &Range<usize>, output: &mut Output) {
    const BLOCKS_AT_ONCE: usize = 12;
    let bytes = output.plain_vertices(vertices);
    let (mut first, last) = (0, bytes.len() - LANES);
    for blocks in blocks.chunks(BLOCKS_AT_ONCE) {
        let mut normals: ArrayVec<Direction<S>, BLOCKS_AT_ONCE> = ArrayVec::new();
        for block in blocks {
            normals.push(map.local_normal(&Lanes::load(simd, block)));
        }
        for (block, &normal) in blocks.iter().zip(&normals) {
            write_plain(
                &mut bytes[first.min(last)..],
                map.position(&Lanes::load(simd, block)),
                map.to_world(normal),
            );
            first += LANES;
        }
    }
}

struct Kernel<'a, S: Simd, const IS_SHEARED: bool> {
    simd: S,
    bundle: &'a Bundle,
    tangents: &'a [[[f32; LANES]; 4]],
    samples: &'a [Sample],
}

impl<S: Simd, const IS_SHEARED: bool> Kernel<'_, S, IS_SHEARED> {
    #[inline(always)]
    fn bend_block(&self, map: &Map<S>, block: usize, output: &mut Output) {
        let (lanes, vertices) =
            (Lanes::load(self.simd, &self.bundle.blocks[block]), &self.bundle.vertices[block]);
        if output.has_normal() {
            let normal = map.local_normal(&lanes);
            output.write_with_normals(vertices, map.position(&lanes), map.to_world(normal));
        } else {
            output.write_positions(vertices, map.position(&lanes));
        }
        if let Some(&[x, y, z, w]) = self.tangents.get(block) {
            let tangent = map.tangent(&lanes, Vec3x8::load(self.simd, &[x, y, z]));
            output.write_tangents(vertices, tangent, w.simd_into(self.simd));
        }
    }

    /// Each lane's own sample.
    #[inline(always)]
    fn gather(&self, block: usize) -> SampleLanes<S> {
        let words = &self.bundle.words[block];
        let Some(&weights) = self.bundle.weights.get(block) else {
            return self.pick(self.samples, words, u32::MAX);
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
        let own = self.transpose(own);
        if blends { blend(&own, &self.transpose(next), weights.simd_into(self.simd)) } else { own }
    }

    /// The sample that the masked word names, for each lane.
    #[inline(always)]
    fn pick(&self, samples: &[Sample], words: &[u32; LANES], mask: u32) -> SampleLanes<S> {
        let mut picked = [&samples[0]; LANES];
        for (picked, word) in picked.iter_mut().zip(words) {
            *picked = &samples[(word & mask) as usize];
        }
        self.transpose(picked)
    }

    #[inline(always)]
    fn broadcast(&self, sample: &Sample) -> SampleLanes<S> {
        let (simd, [a, b, c, d, e]) = (self.simd, sample.rows());
        SampleLanes {
            rows: [splat_row(simd, a), splat_row(simd, b), splat_row(simd, c), splat_row(simd, d)],
            shear: if IS_SHEARED { Some(splat_row(simd, e)) } else { None },
        }
    }

    #[inline(always)]
    fn transpose(&self, samples: [&Sample; LANES]) -> SampleLanes<S> {
        let (simd, all) = (self.simd, &samples);
        SampleLanes {
            rows: [
                gather_row(simd, all, 0),
                gather_row(simd, all, 1),
                gather_row(simd, all, 2),
                gather_row(simd, all, 3),
            ],
            shear: if IS_SHEARED { Some(gather_row(simd, all, 4)) } else { None },
        }
    }
}

#[inline(always)]
fn splat_row<S: Simd>(simd: S, row: &[f32; 4]) -> [f32x8<S>; 4] {
    [splat(simd, row[0]), splat(simd, row[1]), splat(simd, row[2]), splat(simd, row[3])]
}

#[inline(always)]
fn gather_row<S: Simd>(simd: S, samples: &[&Sample; LANES], row: usize) -> [f32x8<S>; 4] {
    let mut rows = [f32x4::splat(simd, 0.0); LANES];
    for (values, sample) in rows.iter_mut().zip(samples) {
        *values = sample.rows()[row].simd_into(simd);
    }
    to_columns(rows)
}

#[inline(always)]
fn blend<S: Simd>(from: &SampleLanes<S>, to: &SampleLanes<S>, weight: f32x8<S>) -> SampleLanes<S> {
    let mut blended = *from;
    // The centre, rotation, scale and spin. Stretch and taper are constant between nodes.
    for (row, columns) in [3, 4, 2, 3].into_iter().enumerate() {
        for column in 0..columns {
            let (from, to) = (from.rows[row][column], to.rows[row][column]);
            blended.rows[row][column] = (to - from).mul_add(weight, from);
        }
    }
    blended
}
