//! The samples of a rigid overhang, which all come from one section at that end of the span.

use std::ops::Range;

use super::queue::Request;
use crate::pipeline::records::Sample;

impl Request<'_> {
    /// The part of the request that follows the spline.
    #[inline(always)]
    pub fn without_rigid_overhang(self) -> Self {
        let Some(ends) = self.bend.mesh.index().rigid_beyond else { return self };
        let (within, padding) = (self.within(ends), self.padded_fractions.len() - self.fractions().len());
        let padded_fractions = &self.padded_fractions[within.start..within.end + padding];
        Self { padded_fractions, first_sample: self.first_sample + within.start, ..self }
    }

    /// Writes the samples of the rest, given all the request's own.
    pub fn write_rigid_overhang(&self, samples: &mut [Sample]) {
        let Some(ends) = self.bend.mesh.index().rigid_beyond else { return };
        let (within, fractions) = (self.within(ends), self.fractions());
        for (end, beyond) in ends.into_iter().zip([0..within.start, within.end..fractions.len()]) {
            if !beyond.is_empty() {
                let overhang = self.bend.rigid_overhang(self.placement, end);
                for index in beyond {
                    samples[index] = Sample::new(&overhang.section(fractions[index]), self.bend.origin);
                }
            }
        }
    }

    /// The indices of the fractions from `start` to `end`.
    fn within(&self, [start, end]: [f64; 2]) -> Range<usize> {
        let fractions = self.fractions();
        fractions.partition_point(|&fraction| fraction < start)
            ..fractions.partition_point(|&fraction| fraction <= end)
    }
}
