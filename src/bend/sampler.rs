//! Building the samples of one copy. The CPU and GPU paths share this.

use std::ops::Range;

use fearless_simd::{Level, dispatch, f64x8, prelude::*};

use super::fill::Placement;
use super::sample::{Sample, Samples};
use super::{BendView, blend};
use crate::lanes::{LANES, splat, to_rows};
use crate::mesh::Shares;
use crate::spline::{Poses, Route};

impl BendView<'_> {
    /// Appends a sample for each group of the mesh. If its index is blended: one for each knot,
    /// followed by those of the groups in cells that cannot be blended.
    pub fn sample(&self, placement: &Placement, samples: &mut Samples) {
        let index = self.mesh.index();
        let Some(cells) = &index.cells else {
            return self.sample_range(placement, &index.groups, 0..index.groups.len(), samples);
        };
        let first = samples.len();
        let knots = cells.knots.len();
        self.sample_range(placement, &cells.knots, 0..knots, samples);
        blend::mark_rough_cells(self, placement, cells, &mut samples[first..]);
        for cell in 0..knots {
            if samples[first + cell].exact != 0 {
                samples[first + cell].exact = (samples.len() - first) as u32;
                self.sample_range(placement, &index.groups, cells.groups(cell), samples);
            }
        }
    }

    fn sample_range(
        &self,
        placement: &Placement,
        shares: &Shares,
        range: Range<usize>,
        samples: &mut Samples,
    ) {
        let room = samples.grow(range.len(), LANES - 1);
        if self.bend.rigid || self.bend.upright {
            let postures = self.postures(placement);
            for (sample, group) in room.iter_mut().zip(range.clone()) {
                *sample = Sample::new(&postures.at(shares.get(group)), self.origin);
            }
        } else {
            let mut sampler = Sampler { view: self, placement, shares, start: range.start, room };
            dispatch!(Level::new(), simd => self.track.walk(simd, &mut sampler, range.clone(), self.origin));
        }
        if self.bend.uv.is_some() {
            room.iter_mut()
                .zip(range)
                .for_each(|(sample, group)| sample.uv = self.distance_uv(placement, shares.get(group)));
        }
    }
}

/// Some places along a copy, and room for their samples and seven more.
struct Sampler<'a> {
    view: &'a BendView<'a>,
    placement: &'a Placement,
    shares: &'a Shares,
    /// The place whose sample is the first of `room`.
    start: usize,
    room: &'a mut [Sample],
}

impl Route for Sampler<'_> {
    #[inline(always)]
    fn distance(&self, number: usize) -> f64 {
        self.placement.distance(self.shares.get(number))
    }

    #[inline(always)]
    fn distances<S: Simd>(&self, simd: S, first: usize) -> f64x8<S> {
        let Placement { from, to, seam, .. } = *self.placement;
        let shares = f64x8::from_slice(simd, self.shares.lanes(first));
        shares.simd_eq(1.0).select(f64x8::splat(simd, seam), shares * (to - from) + from)
    }

    #[inline(always)]
    fn take<S: Simd>(&mut self, first: usize, poses: &Poses<S>) {
        let Poses { center, rotation, scale, taper, spin } = *poses;
        let simd = center.x.simd;
        let stretch = splat(simd, self.placement.stretch as f32);
        let spin = spin * stretch;
        let samples: &mut [[[f32; 4]; 5]] =
            bytemuck::cast_slice_mut(&mut self.room[first - self.start..][..LANES]);
        let rows = [
            to_rows([center.x, center.y, center.z, stretch]),
            to_rows([rotation.xyz.x, rotation.xyz.y, rotation.xyz.z, rotation.w]),
            to_rows([scale[0], scale[1], taper[0] * stretch, taper[1] * stretch]),
            to_rows([spin.x, spin.y, spin.z, splat(simd, 0.0)]),
        ];
        for (lane, sample) in samples.iter_mut().enumerate() {
            *sample = [
                rows[0][lane].to_array(),
                rows[1][lane].to_array(),
                rows[2][lane].to_array(),
                rows[3][lane].to_array(),
                [0.0; 4],
            ];
        }
    }

    #[cold]
    fn take_plain(&mut self, number: usize) {
        let posture = self.view.postures(self.placement).at(self.shares.get(number));
        self.room[number - self.start] = Sample::new(&posture, self.view.origin);
    }
}
