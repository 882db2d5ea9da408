//! Bending a bundle eight vertices at a time, by the fastest loop that its layout allows.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::lengths::{Lengths, UnitLength};
use super::map::{Lanes, Map};
use super::output::{Output, PLAIN_STRIDE, write_plain};
use super::ring::Ring;
use super::sampling::{Blended, Maps, Mixed, PairMaps, Picked, SampleLanes};
use crate::bend::Sample;
use crate::lanes::{LANES, Vec3x8, apart};
use crate::mesh::{Bundle, Run};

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
    if bundle.weights.is_empty() {
        apart(
            simd,
            #[inline(always)]
            || {
                for runs in bundle.runs.chunks(LANES) {
                    kernel.bend_rings(runs, output);
                }
            },
        );
    } else {
        apart(
            simd,
            #[inline(always)]
            || {
                for run in &bundle.runs {
                    kernel.bend_cell(run, output);
                }
            },
        );
    }
    let mixed = Mixed::<IS_SHEARED> { samples, words: &bundle.words, weights: &bundle.weights };
    kernel.bend_any(&mixed, bundle.first_mixed..bundle.blocks.len(), output);
}

struct Kernel<'a, S: Simd, const IS_SHEARED: bool> {
    simd: S,
    bundle: &'a Bundle,
    tangents: &'a [[[f32; LANES]; 4]],
    samples: &'a [Sample],
}

impl<S: Simd, const IS_SHEARED: bool> Kernel<'_, S, IS_SHEARED> {
    /// Bends up to eight runs that each have one sample. Their maps are worked out together.
    #[inline(always)]
    fn bend_rings(&self, runs: &[Run], output: &mut Output) {
        let mut samples = [&self.samples[0]; LANES];
        for (lane, sample) in samples.iter_mut().enumerate() {
            *sample = &self.samples[runs[lane.min(runs.len() - 1)].sample];
        }
        let rings = Ring::new(&Map::new(SampleLanes::gather::<IS_SHEARED>(self.simd, &samples)));
        let (is_plain, is_paired, unit_length) = (output.is_plain(), output.is_paired(), output.unit_length);
        for (lane, run) in (0..LANES).zip(runs) {
            let is_done = match &run.consecutive {
                Some(vertices) if is_plain => self.bend_plain_ring(
                    &rings.spread(lane),
                    run,
                    output.plain_vertices(vertices),
                    unit_length,
                ),
                _ => is_paired && self.bend_paired(&rings.spread(lane), run, output, unit_length),
            };
            if !is_done {
                let map =
                    Map::new(SampleLanes::splat::<IS_SHEARED>(self.simd, self.samples[run.sample].rows()));
                self.bend_any(&map, run.blocks.clone(), output);
            }
        }
    }

    /// Bends a run that lies in one cell of a blended index.
    #[inline(always)]
    fn bend_cell(&self, run: &Run, output: &mut Output) {
        let knot = &self.samples[run.sample];
        if knot.exact == 0 {
            let next = self.samples.get(run.sample + 1).unwrap_or(knot);
            let maps = Blended::new::<IS_SHEARED>(self.simd, knot, next, &self.bundle.weights);
            // Blending alone uses most of the error allowed in a normal's length.
            if !(output.is_paired() && self.bend_paired(&maps, run, output, UnitLength::Precise)) {
                // Made again, or the loop above would have to keep them.
                let maps = Blended::new::<IS_SHEARED>(self.simd, knot, next, &self.bundle.weights);
                self.bend_any(&maps, run.blocks.clone(), output);
            }
        } else {
            let samples = &self.samples[knot.exact as usize..];
            self.bend_any(
                &Picked::<IS_SHEARED> { samples, words: &self.bundle.words },
                run.blocks.clone(),
                output,
            );
        }
    }

    /// The common case: consecutive plain vertices that share a sample. Returns false if some normal
    /// was too short or too long for this, and they must be written again.
    #[inline(always)]
    fn bend_plain_ring(&self, ring: &Ring<S>, run: &Run, bytes: &mut [u8], unit_length: UnitLength) -> bool {
        const BLOCK_BYTES: usize = LANES * PLAIN_STRIDE;
        let Some(last) = bytes.len().checked_sub(BLOCK_BYTES) else { return false };
        let (mut start, mut lengths) = (0, Lengths::new(self.simd, unit_length));
        for block in &self.bundle.blocks[run.blocks.clone()] {
            let [position, normal] = ring.unchecked_pair(&Lanes::load(self.simd, block), &mut lengths);
            write_plain(&mut bytes[start..start + BLOCK_BYTES], position, normal);
            start = last.min(start + BLOCK_BYTES);
        }
        lengths.are_ordinary()
    }

    /// [`bend_plain_ring`](Self::bend_plain_ring), for vertices in any order and at any stride.
    #[inline(always)]
    fn bend_paired(
        &self,
        maps: &impl PairMaps<S>,
        run: &Run,
        output: &mut Output,
        unit_length: UnitLength,
    ) -> bool {
        let blocks = run.blocks.clone();
        let (mut lengths, mut output) = (Lengths::new(self.simd, unit_length), output.pairs());
        let sources = self.bundle.blocks[blocks.clone()].iter().zip(&self.bundle.vertices[blocks.clone()]);
        for (block, (source, vertices)) in blocks.zip(sources) {
            let [position, normal] = maps.bend(block, &Lanes::load(self.simd, source), &mut lengths);
            output.write(vertices, position, normal);
        }
        lengths.are_ordinary()
    }

    #[inline(always)]
    fn bend_any(&self, maps: &impl Maps<S>, blocks: Range<usize>, output: &mut Output) {
        apart(
            self.simd,
            #[inline(always)]
            || {
                for block in blocks {
                    let (map, vertices) = (maps.of(self.simd, block), &self.bundle.vertices[block]);
                    let lanes = Lanes::load(self.simd, &self.bundle.blocks[block]);
                    if output.has_normal() {
                        output.write_with_normals(vertices, map.plane.position(&lanes), map.normal(&lanes));
                    } else {
                        output.write_positions(vertices, map.plane.position(&lanes));
                    }
                    if let Some(&[x, y, z, w]) = self.tangents.get(block) {
                        let tangent = map.tangent(&lanes, Vec3x8::load(self.simd, &[x, y, z]));
                        output.write_tangents(vertices, tangent, w.simd_into(self.simd));
                    }
                }
            },
        );
    }
}
