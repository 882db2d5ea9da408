//! Building the samples of one copy. The CPU and GPU paths share this.

use std::ops::Range;

use arrayvec::ArrayVec;
use fearless_simd::{Level, dispatch, f64x8, prelude::*};

use super::fill::Placement;
use super::sample::{Sample, Samples};
use super::{BendView, blend};
use crate::lanes::{LANES, splat, to_rows};
use crate::mesh::Shares;
use crate::spline::{Poses, Progress, REFINEMENTS, Reach, Walk};

const REACHES_AT_ONCE: usize = 8;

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
            dispatch!(Level::new(), simd => self.walk(simd, placement, shares, range.clone(), room));
        }
        if self.bend.uv.is_some() {
            room.iter_mut()
                .zip(range)
                .for_each(|(sample, group)| sample.uv = self.distance_uv(placement, shares.get(group)));
        }
    }

    #[inline(always)]
    fn walk<S: Simd>(
        &self,
        simd: S,
        placement: &Placement,
        shares: &Shares,
        range: Range<usize>,
        room: &mut [Sample],
    ) {
        let mut walk = Walk::new(self.table);
        let mut next = range.start;
        while next < range.end {
            let mut batch: ArrayVec<(usize, Reach, Progress<S>), REACHES_AT_ONCE> = ArrayVec::new();
            while next < range.end && !batch.is_full() {
                let Some(reach) = walk.reach(placement.distance(shares.get(next))) else { break };
                // `Placement::distance`, to the bit.
                let lanes = f64x8::from_slice(simd, shares.lanes(next));
                let along = lanes * (placement.to - placement.from) + placement.from;
                let distances = lanes.simd_eq(1.0).select(f64x8::splat(simd, placement.seam), along);
                batch.push((next - range.start, reach, reach.start(distances)));
                next += reach.count(distances);
            }
            if batch.is_empty() {
                room[next - range.start] = self.sample_at(placement, shares.get(next));
                next += 1;
            }
            for _ in 0..REFINEMENTS {
                for (_, reach, progress) in &mut batch {
                    reach.refine(progress);
                }
            }
            for (_, reach, progress) in &mut batch {
                reach.orient(progress);
            }
            // In order, since each overwrites the lanes that the one before could not use.
            for (first, reach, progress) in &batch {
                store(
                    &reach.finish(progress, self.origin),
                    placement.stretch as f32,
                    &mut room[*first..][..LANES],
                );
            }
        }
    }

    #[cold]
    fn sample_at(&self, placement: &Placement, share: f64) -> Sample {
        Sample::new(&self.postures(placement).at(share), self.origin)
    }
}

#[inline(always)]
fn store<S: Simd>(poses: &Poses<S>, stretch: f32, samples: &mut [Sample]) {
    let Poses { center, rotation, scale, taper, spin } = *poses;
    let simd = center.x.simd;
    let stretch = splat(simd, stretch);
    let spin = spin * stretch;
    let rows = [
        to_rows([center.x, center.y, center.z, stretch]),
        to_rows([rotation.xyz.x, rotation.xyz.y, rotation.xyz.z, rotation.w]),
        to_rows([scale[0], scale[1], taper[0] * stretch, taper[1] * stretch]),
        to_rows([spin.x, spin.y, spin.z, splat(simd, 0.0)]),
    ];
    let samples: &mut [[[f32; 4]; 5]] = bytemuck::cast_slice_mut(samples);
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
