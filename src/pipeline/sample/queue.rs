//! Lining up distances in lanes, whichever bends they belong to, and turning them into samples.

use arrayvec::ArrayVec;
use bytemuck::Zeroable;
use fearless_simd::{Level, dispatch, f32x8, f64x8, prelude::*, u32x8};
use glam::DVec2;

use super::inverse::PiecePoints;
use super::locate::Locator;
use super::pose::Poser;
use super::sampler::{BendSampler, PieceSampler, SamplerOptions};
use crate::bend::{MeasuredBend, Placement, Side};
use crate::pipeline::records::Sample;
use crate::reference::SectionTransform;
use crate::simd::{LANES, Records, in_own_frame, narrow};
use crate::spline::Piece;

/// A sample is one long chain of dependent operations, so it comes in steps. Taking this many sets of
/// lanes through each step in turn lets the processor overlap them.
const BLOCKS: usize = 8;
const CAPACITY: usize = BLOCKS * LANES;

/// Samples that are wanted along one copy.
#[derive(Clone, Copy)]
pub(super) struct Request<'a> {
    pub bend: &'a MeasuredBend<'a>,
    pub placement: &'a Placement,
    /// Rising fractions of the span, and then `LANES - 1` more of no meaning.
    pub padded_fractions: &'a [f64],
    /// The index of the first one's sample.
    pub first_sample: usize,
}

impl Request<'_> {
    #[inline(always)]
    pub fn fractions(&self) -> &[f64] {
        &self.padded_fractions[..self.padded_fractions.len() - (LANES - 1)]
    }

    /// One sample by the reference. For a rigid copy it is the spline's own pose, as from the lanes.
    #[cold]
    pub fn plain_sample(&self, fraction: f64) -> Sample {
        let Self { bend, placement, .. } = *self;
        let distance = placement.distance(fraction);
        let section = match bend.bend.is_rigid() {
            true => SectionTransform::new(bend.spline.pose(distance, Side::After), placement.stretch),
            false => bend.ring_section(placement, fraction),
        };
        Sample::new(&section, bend.origin)
    }
}

/// One number for each distance in the queue. Eight are written at a time, so there is room to overrun.
type Column<T> = [T; CAPACITY + LANES];

/// Distances that are waiting to become samples.
struct Queue<'a> {
    /// One for each run of distances in a piece. Only as many have options as have needed them.
    samplers: ArrayVec<PieceSampler, CAPACITY>,
    options: ArrayVec<SamplerOptions, CAPACITY>,
    len: usize,
    piece: Column<&'a Piece>,
    /// An index into `samplers`.
    sampler: Column<u8>,
    /// Arc length from the piece's middle, in units of its size.
    arc: Column<f32>,
    curve_fraction: Column<f32>,
    stretch: Column<f32>,
    /// The index of the sample to write. These rise.
    sample: Column<u32>,
}

/// Writes the samples of each request, but for their `distance`. The requests are in the order of their samples.
pub(super) fn write_samples<'a>(requests: impl Iterator<Item = Request<'a>>, samples: &mut [Sample]) {
    let mut queue = Queue {
        samplers: ArrayVec::new(),
        options: ArrayVec::new(),
        len: 0,
        piece: [&Piece::EMPTY; _],
        sampler: [0; _],
        arc: [0.0; _],
        curve_fraction: [0.0; _],
        stretch: [0.0; _],
        sample: [0; _],
    };
    dispatch!(Level::new(), simd => {
        let mut hint = 0;
        for request in requests {
            queue.push(simd, &request, &mut hint, samples);
        }
    });
    queue.flush(samples);
}

impl<'a> Queue<'a> {
    /// Adds a request's distances, a piece at a time.
    #[inline(always)]
    fn push<S: Simd>(&mut self, simd: S, request: &Request<'a>, hint: &mut usize, samples: &mut [Sample]) {
        let (fractions, placement, mut next) = (request.fractions(), *request.placement, 0);
        let (locator, bend) = (Locator::new(request.bend.spline), BendSampler::new(request.bend));
        while let Some(&fraction) = fractions.get(next) {
            let Some(located) = locator.locate(placement.distance(fraction), hint) else {
                samples[request.first_sample + next] = request.plain_sample(fraction);
                next += 1;
                continue;
            };
            let inverses @ [per_length, per_size] =
                DVec2::new(located.curve.length(), located.piece.size).recip().to_array();
            let sampler = self.samplers.len();
            self.samplers.push(bend.piece_sampler(&located, inverses));
            if bend.has_options {
                self.pad_options(sampler);
                self.options.push(bend.options(&located));
            }
            loop {
                let distances =
                    distances(simd, &placement, &request.padded_fractions[next..next + LANES]) - located.laps;
                let is_inside =
                    distances.simd_ge(located.smooth.start) & distances.simd_lt(located.smooth.end);
                let inside = (is_inside.to_bitmask().trailing_ones() as usize).min(fractions.len() - next);

                let (at, first_sample) = (self.len % CAPACITY, (request.first_sample + next) as u32);
                let curve_fraction = narrow((distances - located.curve.distance[0]) * per_length).min(1.0);
                *room(&mut self.curve_fraction, at) = curve_fraction.to_array();
                *room(&mut self.arc, at) = narrow((distances - located.linked.middle) * per_size).to_array();
                *room(&mut self.sample, at) =
                    (u32x8::simd_from(simd, [0, 1, 2, 3, 4, 5, 6, 7]) + first_sample).to_array();
                *room(&mut self.piece, at) = [located.piece; LANES];
                *room(&mut self.sampler, at) = [sampler as u8; LANES];
                *room(&mut self.stretch, at) = [placement.stretch as f32; LANES];

                let count = inside.min(CAPACITY - at);
                (self.len, next) = (at + count, next + count);
                if count < LANES || next == fractions.len() || self.len == CAPACITY {
                    break;
                }
            }
            if self.len == CAPACITY {
                self.flush(samples);
            }
        }
    }

    /// Gives the first `count` samplers options, which are none if they had none.
    fn pad_options(&mut self, count: usize) {
        self.options.extend((self.options.len()..count).map(|_| SamplerOptions::zeroed()));
    }

    /// Writes the samples of all that is in the queue, and empties it.
    #[inline(never)]
    fn flush(&mut self, samples: &mut [Sample]) {
        let Some(last) = self.len.checked_sub(1) else { return };
        // Spare lanes take the last piece, so that a block's first and last lanes tell if it has one sampler.
        *room(&mut self.sampler, last) = [self.sampler[last]; LANES];
        *room(&mut self.piece, last) = [self.piece[last]; LANES];
        if !self.options.is_empty() {
            self.pad_options(self.samplers.len());
        }
        dispatch!(Level::new(), simd => self.write(simd, samples));
        self.samplers.clear();
        self.options.clear();
        self.len = 0;
    }

    #[inline(always)]
    fn write<S: Simd>(&self, simd: S, samples: &mut [Sample]) {
        let are_one = |block| lanes(&self.sampler, block)[0] == lanes(&self.sampler, block)[LANES - 1];
        let mut found = ArrayVec::<(PiecePoints<S>, f32x8<S>), BLOCKS>::new();
        in_own_frame(
            simd,
            #[inline(always)]
            || {
                for block in 0..self.len.div_ceil(LANES) {
                    let pieces = Records { lanes: lanes(&self.piece, block), are_one: are_one(block) };
                    let points = PiecePoints::at(pieces, (*lanes(&self.arc, block)).simd_into(simd));
                    found.push((points, points.twist(pieces)));
                }
            },
        );
        let mut spare = [Sample::zeroed(); LANES];
        in_own_frame(
            simd,
            #[inline(always)]
            || {
                for (block, (points, twist)) in found.iter().enumerate() {
                    let (indices, are_one) = (lanes(&self.sampler, block), are_one(block));
                    let (samplers, options);
                    samplers = pick(&self.samplers, indices);
                    let mut poser = Poser {
                        points,
                        twist: *twist,
                        curve_fraction: (*lanes(&self.curve_fraction, block)).simd_into(simd),
                        stretch: (*lanes(&self.stretch, block)).simd_into(simd),
                        samplers: Records { lanes: &samplers, are_one },
                        options: None,
                    };
                    if !self.options.is_empty() {
                        options = pick(&self.options, indices);
                        poser.options = Some(Records { lanes: &options, are_one });
                    }
                    // Eight consecutive samples are written in place, and others by way of a spare eight.
                    let wanted = &self.sample[block * LANES..self.len.min((block + 1) * LANES)];
                    let is_in_place = wanted.get(LANES - 1) == Some(&(wanted[0] + LANES as u32 - 1));
                    poser.write(if is_in_place {
                        &mut samples[wanted[0] as usize..].as_chunks_mut().0[0]
                    } else {
                        &mut spare
                    });
                    if !is_in_place {
                        wanted
                            .iter()
                            .zip(&spare)
                            .for_each(|(&index, &sample)| samples[index as usize] = sample);
                    }
                }
            },
        );
    }
}

#[inline(always)]
fn pick<'a, T>(items: &'a [T], indices: &[u8; LANES]) -> [&'a T; LANES] {
    let mut picked = [&items[0]; LANES];
    for (item, &index) in picked.iter_mut().zip(indices) {
        *item = &items[usize::from(index)];
    }
    picked
}

/// Eight of a column, from any index in the queue on.
#[inline(always)]
fn room<T>(column: &mut Column<T>, first: usize) -> &mut [T; LANES] {
    &mut column[first..].as_chunks_mut().0[0]
}

#[inline(always)]
fn lanes<T>(column: &Column<T>, block: usize) -> &[T; LANES] {
    &column.as_chunks().0[block]
}

/// [`Placement::distance`] at eight fractions, the same to the bit.
#[inline(always)]
fn distances<S: Simd>(simd: S, placement: &Placement, fractions: &[f64]) -> f64x8<S> {
    let (Placement { from, to, seam, .. }, fractions) = (*placement, f64x8::from_slice(simd, fractions));
    fractions.simd_eq(1.0).select(f64x8::splat(simd, seam), fractions * (to - from) + from)
}
