//! Deforming a bundle eight vertices at a time, by the fastest loop that its layout allows.
//!
//! Consecutive 24-byte vertices that share a sample are stored eight at a time. Any layout with the
//! normal after the position is scattered in pairs, with its tangents if those are in f32. Both loops check
//! a whole run's vectors at once, and leave a run with a degenerate one to the third, which does everything.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::lengths::{Lengths, UnitLength};
use super::lookup::{Blended, Lookup, MixedCells, Picked, ShortRings};
use super::output::{Output, PLAIN_STRIDE, write_plain};
use super::section::{SampleLanes, Sections, Sources};
use crate::mesh::{Bundle, CELL_MASK, Run};
use crate::pipeline::records::Sample;
use crate::simd::{LANES, Vec3x8, in_own_frame};

const PLAIN_BLOCK_BYTES: usize = LANES * PLAIN_STRIDE;

/// A bundle, and the samples of its copy.
pub(super) struct Kernel<'a, S: Simd, const IS_SHEARED: bool> {
    pub simd: S,
    pub bundle: &'a Bundle,
    /// Empty unless they are wanted.
    pub tangents: &'a [[[f32; LANES]; 4]],
    pub samples: &'a [Sample],
}

impl<S: Simd, const IS_SHEARED: bool> Kernel<'_, S, IS_SHEARED> {
    /// Writes the positions, normals and tangents.
    #[inline(always)]
    pub fn deform(&self, output: &mut Output) {
        let Self { simd, bundle: Bundle { runs, blocks, words, weights, first_mixed, .. }, samples, .. } =
            *self;
        let mixed = *first_mixed..blocks.len();
        if weights.is_empty() {
            in_own_frame(
                simd,
                #[inline(always)]
                || {
                    for runs in runs.chunks(LANES) {
                        self.deform_rings(runs, output);
                    }
                },
            );
            self.deform_any(&Picked::<IS_SHEARED> { samples, words, mask: u32::MAX }, mixed, output);
        } else {
            in_own_frame(
                simd,
                #[inline(always)]
                || {
                    for run in runs {
                        self.deform_cell(run, output);
                    }
                },
            );
            self.deform_any(&MixedCells::<IS_SHEARED> { samples, words, weights }, mixed, output);
        }
    }

    /// Deforms up to eight runs that each have one sample. Their sections are worked out together.
    #[inline(always)]
    fn deform_rings(&self, runs: &[Run], output: &mut Output) {
        let mut samples = [&self.samples[0]; LANES];
        for (lane, sample) in samples.iter_mut().enumerate() {
            *sample = &self.samples[runs[lane.min(runs.len() - 1)].sample];
        }
        let rings = Sections::new(SampleLanes::gather::<IS_SHEARED>(self.simd, &samples));
        let (is_plain, is_paired, unit_length) = (output.is_plain(), output.is_paired(), output.unit_length);
        if !self.bundle.short_rings.is_empty() {
            let blocks = runs[0].blocks.start..runs[runs.len() - 1].blocks.end;
            let lookup = ShortRings { rings: &rings, ring_of_block: &self.bundle.short_rings };
            let is_done = match is_plain {
                true => self.deform_short_rings(&rings, blocks, output),
                false => is_paired && self.deform_paired(&lookup, blocks, output, unit_length),
            };
            if is_done {
                return;
            }
        }
        for (lane, run) in (0..LANES).zip(runs) {
            let is_done = match &run.consecutive {
                Some(vertices) if is_plain => self.deform_plain_ring(
                    &rings.broadcast(lane),
                    run,
                    output.plain_vertices(vertices),
                    unit_length,
                ),
                _ => {
                    is_paired
                        && self.deform_paired(&rings.broadcast(lane), run.blocks.clone(), output, unit_length)
                }
            };
            if !is_done {
                self.deform_any(&rings.broadcast(lane), run.blocks.clone(), output);
            }
        }
    }

    /// Deforms a run that lies in one cell of a blended index.
    #[inline(always)]
    fn deform_cell(&self, run: &Run, output: &mut Output) {
        let knot = &self.samples[run.sample];
        if knot.exact == 0 {
            let next = self.samples.get(run.sample + 1).unwrap_or(knot);
            let cell = Blended::new::<IS_SHEARED>(self.simd, knot, next, &self.bundle.weights);
            // Blending alone uses most of the error allowed in a normal's length.
            if !(output.is_paired()
                && self.deform_paired(&cell, run.blocks.clone(), output, UnitLength::Precise))
            {
                // Made again, or the loop above would have to keep it.
                let cell = Blended::new::<IS_SHEARED>(self.simd, knot, next, &self.bundle.weights);
                self.deform_any(&cell, run.blocks.clone(), output);
            }
        } else {
            let (samples, words) = (&self.samples[knot.exact as usize..], &self.bundle.words);
            self.deform_any(
                &Picked::<IS_SHEARED> { samples, words, mask: CELL_MASK },
                run.blocks.clone(),
                output,
            );
        }
    }

    /// The common case: consecutive plain vertices that share a sample. Returns false if some normal
    /// was too short or too long for this, and they must be written again.
    #[inline(always)]
    fn deform_plain_ring(
        &self,
        ring: &Sections<S>,
        run: &Run,
        bytes: &mut [u8],
        unit_length: UnitLength,
    ) -> bool {
        let Some(last) = bytes.len().checked_sub(PLAIN_BLOCK_BYTES) else { return false };
        let (mut start, mut lengths) = (0, Lengths::new(self.simd, unit_length));
        for block in &self.bundle.blocks[run.blocks.clone()] {
            let sources = Sources::load(self.simd, block);
            let normal = ring.unchecked_normal(&sources, &mut lengths);
            write_plain(&mut bytes[start..start + PLAIN_BLOCK_BYTES], ring.position(&sources), normal);
            start = last.min(start + PLAIN_BLOCK_BYTES);
        }
        lengths.are_ordinary()
    }

    /// [`deform_plain_ring`](Self::deform_plain_ring), in one loop for the blocks of up to eight short rings.
    #[inline(always)]
    fn deform_short_rings(&self, rings: &Sections<S>, blocks: Range<usize>, output: &mut Output) -> bool {
        let (mut lengths, bytes) = (Lengths::new(self.simd, output.unit_length), &mut *output.bytes);
        let sources = self.bundle.blocks[blocks.clone()].iter().zip(&self.bundle.vertices[blocks.clone()]);
        for ((block, vertices), &ring) in sources.zip(&self.bundle.short_rings[blocks]) {
            let (ring, sources) =
                (rings.broadcast(usize::from(ring) % LANES), Sources::load(self.simd, block));
            let (start, normal) =
                (usize::from(vertices[0]) * PLAIN_STRIDE, ring.unchecked_normal(&sources, &mut lengths));
            write_plain(&mut bytes[start..start + PLAIN_BLOCK_BYTES], ring.position(&sources), normal);
        }
        lengths.are_ordinary()
    }

    /// [`deform_plain_ring`](Self::deform_plain_ring), for vertices in any order and at any stride.
    #[inline(always)]
    fn deform_paired(
        &self,
        lookup: &impl Lookup<S>,
        blocks: Range<usize>,
        output: &mut Output,
        unit_length: UnitLength,
    ) -> bool {
        match self.tangents.is_empty() {
            true => self.paired_loop::<false>(lookup, blocks, output, unit_length),
            false => self.paired_loop::<true>(lookup, blocks, output, unit_length),
        }
    }

    #[inline(always)]
    fn paired_loop<const HAS_TANGENTS: bool>(
        &self,
        lookup: &impl Lookup<S>,
        blocks: Range<usize>,
        output: &mut Output,
        unit_length: UnitLength,
    ) -> bool {
        let (mut lengths, mut output) = (Lengths::new(self.simd, unit_length), output.pairs());
        let sources = self.bundle.blocks[blocks.clone()].iter().zip(&self.bundle.vertices[blocks.clone()]);
        for (block, (sources, vertices)) in blocks.zip(sources) {
            let (sections, sources) = (lookup.sections(self.simd, block), Sources::load(self.simd, sources));
            output.write(
                vertices,
                sections.position(&sources),
                sections.unchecked_normal(&sources, &mut lengths),
            );
            if HAS_TANGENTS {
                let [x, y, z, w] = self.tangents[block];
                let tangent = Vec3x8::load(self.simd, &[x, y, z]);
                let tangent = sections.unchecked_tangent(&sources, tangent, &mut lengths);
                output.write_tangents(vertices, tangent.extend(w.simd_into(self.simd)));
            }
        }
        lengths.are_ordinary()
    }

    #[inline(always)]
    fn deform_any(&self, lookup: &impl Lookup<S>, blocks: Range<usize>, output: &mut Output) {
        in_own_frame(
            self.simd,
            #[inline(always)]
            || {
                for block in blocks {
                    let (sections, vertices) =
                        (lookup.sections(self.simd, block), &self.bundle.vertices[block]);
                    let sources = Sources::load(self.simd, &self.bundle.blocks[block]);
                    if output.has_normal() {
                        output.write_with_normals(
                            vertices,
                            sections.position(&sources),
                            sections.normal(&sources),
                        );
                    } else {
                        output.write_positions(vertices, sections.position(&sources));
                    }
                    if let Some(&[x, y, z, w]) = self.tangents.get(block) {
                        let tangent = sections.tangent(&sources, Vec3x8::load(self.simd, &[x, y, z]));
                        output.write_tangents(vertices, tangent, w.simd_into(self.simd));
                    }
                }
            },
        );
    }
}
