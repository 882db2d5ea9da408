//! Writing the copies of one bend into a slice.

use std::ops::Range;

use fearless_simd::{Level, dispatch};

use super::kernel::bend_bundle;
use super::lengths::UnitLength;
use super::output::{Offsets, Output};
use super::threads::{Threads, join};
use crate::bend::{Attribute, BendView, Placements, Sample, Samples, VertexLayout, Write};
use crate::mesh::{BUNDLE_VERTICES, Mesh};

#[derive(Clone, Debug)]
pub(crate) struct Writer {
    layout: VertexLayout,
    offsets: Offsets,
    unit_length: UnitLength,
    pub(super) threads: Threads,
}

impl Writer {
    pub fn new(layout: VertexLayout, unit_length: UnitLength) -> Self {
        Self { offsets: Offsets::new(&layout), layout, unit_length, threads: Threads(true) }
    }

    pub(super) fn stride(&self) -> usize {
        self.offsets.stride
    }

    /// Fills `bytes` with the same `vertices` of one copy after another, and returns the number of
    /// samples built. `vertices` starts, and ends, with a bundle.
    pub fn write(
        &self,
        view: &BendView,
        placements: Placements,
        vertices: Range<usize>,
        write: Write,
        bytes: &mut [u8],
    ) -> u64 {
        let copy_bytes = vertices.len() * self.stride();
        let copies = bytes.len() / copy_bytes;
        if copies > 1 && self.threads.should_split(copies * vertices.len()) {
            let (first, second) = bytes.split_at_mut(copies / 2 * copy_bytes);
            let mut later = placements.clone();
            later.advance(copies as u64 / 2);
            let (a, b) = join(
                || self.write(view, placements, vertices.clone(), write, first),
                || self.write(view, later, vertices.clone(), write, second),
            );
            return a + b;
        }
        Samples::with_scratch(|samples| {
            let mut built = 0;
            for (bytes, placement) in bytes.chunks_exact_mut(copy_bytes).zip(placements) {
                samples.truncate(0);
                if write != Write::Settled {
                    view.sample(&placement, samples);
                }
                built += samples.len() as u64;
                self.write_bundles(view, samples, vertices.start / BUNDLE_VERTICES, write, bytes);
                if let Some(offset) = view.bend.uv.and_then(|_| self.layout.offset(Attribute::Uv(0))) {
                    for (vertex, bytes) in vertices.clone().zip(bytes.chunks_exact_mut(self.stride())) {
                        Attribute::Uv(0)
                            .store(&view.first_uv(&placement, vertex), &mut bytes[offset as usize..]);
                    }
                }
            }
            built
        })
    }

    fn write_bundles(
        &self,
        view: &BendView,
        samples: &[Sample],
        first_bundle: usize,
        write: Write,
        bytes: &mut [u8],
    ) {
        let (mesh, is_sheared) = (view.mesh, view.is_sheared());
        let chunk_bytes = BUNDLE_VERTICES * self.stride();
        if bytes.len() > chunk_bytes && self.threads.should_split(bytes.len() / self.stride()) {
            let half = bytes.len().div_ceil(2 * chunk_bytes);
            let (first, second) = bytes.split_at_mut(half * chunk_bytes);
            join(
                || self.write_bundles(view, samples, first_bundle, write, first),
                || self.write_bundles(view, samples, first_bundle + half, write, second),
            );
            return;
        }
        for (bundle, bytes) in (first_bundle..).zip(bytes.chunks_mut(chunk_bytes)) {
            if write != Write::Fresh {
                self.keep_positions(bytes);
            }
            if write != Write::Settled {
                let tangents =
                    if self.offsets.tangent.is_some() { mesh.bundle_tangents(bundle) } else { &[] };
                let bundle = &mesh.bundles()[bundle];
                let mut output = Output { bytes, offsets: self.offsets, unit_length: self.unit_length };
                if is_sheared {
                    dispatch!(Level::new(), simd => bend_bundle::<_, true>(simd, bundle, tangents, samples, &mut output));
                } else {
                    dispatch!(Level::new(), simd => bend_bundle::<_, false>(simd, bundle, tangents, samples, &mut output));
                }
            }
            if write == Write::Fresh {
                self.keep_positions(bytes);
                self.carry_attributes(mesh, bundle * BUNDLE_VERTICES, bytes);
            }
        }
    }

    /// Makes the positions the previous positions.
    fn keep_positions(&self, bytes: &mut [u8]) {
        let Offsets { stride, position, previous: Some(previous), .. } = self.offsets else { return };
        bytes
            .chunks_exact_mut(stride)
            .for_each(|vertex| vertex.copy_within(position..position + 12, previous));
    }

    /// Copies UVs and colours from the mesh.
    fn carry_attributes(&self, mesh: &Mesh, first_vertex: usize, bytes: &mut [u8]) {
        for (attribute, offset) in self.layout.carried() {
            for (vertex, bytes) in (first_vertex..).zip(bytes.chunks_exact_mut(self.stride())) {
                attribute.store(&attribute.carried_value(mesh, vertex), &mut bytes[offset as usize..]);
            }
        }
    }
}
