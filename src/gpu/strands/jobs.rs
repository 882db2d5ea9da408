//! What strands upload once: the mesh, and the jobs that deform it and list its indices.

use std::ops::Range;

use super::params::{DRAW_WORDS, VISIBLE_HEADER_WORDS};
use super::sizes::Sizes;
use crate::gpu::driver::Limits;
use crate::gpu::job::{Job, STRANDS};
use crate::gpu::plan::{Cursor, Plan};
use crate::gpu::shaders::Kernel;
use crate::gpu::sources::{Slab, write_sources};
use crate::layout::VertexLayout;
use crate::mesh::Mesh;

/// One dispatch of jobs.
pub(crate) struct Planned {
    pub kernel: Kernel,
    /// The page whose samples it reads.
    pub page: usize,
    /// The bytes of its output that it binds.
    pub window: Range<u64>,
    /// The bytes of its jobs.
    pub jobs: Vec<u8>,
    pub workgroups: u32,
}

/// One primitive on every strand.
#[derive(Clone, Debug)]
pub(crate) struct StrandDrawRange {
    pub primitive: usize,
    pub material: Option<usize>,
    pub indices: Range<u32>,
    /// The byte of `Visible` at which its indirect arguments start.
    pub arguments: u64,
}

pub(crate) struct Jobs {
    pub limits: Limits,
    pub sizes: Sizes,
    pub mesh: Mesh,
    pub layout: VertexLayout,
}

impl Jobs {
    /// The mesh as the deform stage reads it. Every group has a sample, even in a scan.
    pub fn source_vertices(&self) -> Vec<u32> {
        let (mut words, index) = (Vec::new(), self.mesh.index());
        let vertices = (0..self.mesh.vertex_count()).map(|vertex| (vertex, index.group_of(vertex) as u32));
        write_sources(&self.mesh, &self.layout, vertices, &mut words);
        words
    }

    /// The indices of one primitive after another.
    pub fn source_indices(&self) -> Vec<u32> {
        let data = self.mesh.data();
        data.primitives.iter().flat_map(|primitive| data.indices_of(primitive)).copied().collect()
    }

    /// Each group's fraction of the span.
    pub fn fractions(&self) -> Vec<f32> {
        self.mesh.index().groups.as_slice().iter().map(|&fraction| fraction as f32).collect()
    }

    /// One for each primitive that has triangles.
    pub fn draws(&self) -> Vec<StrandDrawRange> {
        let (mut draws, mut end) = (Vec::new(), 0);
        let primitives = self.mesh.data().primitives.iter().enumerate();
        for (number, primitive) in primitives.filter(|(_, primitive)| !primitive.indices.is_empty()) {
            let indices = end..end + self.all_copies() * primitive.indices.len() as u32;
            end = indices.end;
            let arguments = 4 * u64::from(VISIBLE_HEADER_WORDS + DRAW_WORDS * draws.len() as u32);
            draws.push(StrandDrawRange {
                primitive: number,
                material: primitive.material,
                indices,
                arguments,
            });
        }
        draws
    }

    /// The first contents of `Visible`.
    pub fn visible(&self) -> Vec<u32> {
        let (options, draws) = (self.sizes.options, self.draws());
        let mut words = vec![0, options.copies, self.mesh.vertex_count() as u32, draws.len() as u32];
        for StrandDrawRange { indices, .. } in draws {
            let [index_count, instance_count, base_vertex, first_instance] = [0, 1, 0, 0];
            words.extend([index_count, instance_count, indices.start, base_vertex, first_instance]);
            words.push(indices.len() as u32 / options.capacity);
        }
        words.resize(words.len() + options.capacity as usize, 0);
        words
    }

    /// The deform stage, into a buffer of this size from one of its bytes on.
    pub fn deform(&self, size: u64, offset: u64) -> Vec<Planned> {
        let slabs = &[whole_slab(0, self.mesh.vertex_count() as u32)];
        let (elements, template) = (slabs[0].elements.clone(), Job { flags: STRANDS, ..Job::default() });
        let mut cursor = Cursor { slabs, elements, offset, is_indices: false, template, sample_page: 0 };
        self.planned(size, |plan| {
            for page in self.sizes.pages() {
                plan.add_jobs(
                    &mut cursor,
                    page.params.strand_count * page.params.copies,
                    [0, page.params.groups],
                );
                cursor.sample_page += 1;
            }
        })
    }

    /// The list stage.
    pub fn list(&self) -> Vec<Planned> {
        let draws = self.draws();
        self.planned(draws.last().map_or(0, |last| 4 * u64::from(last.indices.end)), |plan| {
            for StrandDrawRange { indices, .. } in &draws {
                let count = indices.len() as u32 / self.all_copies();
                let slabs = &[whole_slab(indices.start / self.all_copies(), count)];
                let (offset, template) = (4 * u64::from(indices.start), Job::default());
                let mut cursor =
                    Cursor { slabs, elements: 0..count, offset, is_indices: true, template, sample_page: 0 };
                plan.add_jobs(&mut cursor, self.all_copies(), [0, 1]);
            }
        })
    }

    fn all_copies(&self) -> u32 {
        self.sizes.options.capacity * self.sizes.options.copies
    }

    /// The dispatches for the jobs that `add` plans, into a buffer of this size.
    fn planned(&self, size: u64, add: impl FnOnce(&mut Plan<()>)) -> Vec<Planned> {
        let mut plan = Plan::new(self.limits, &self.layout);
        plan.aim_at(&(), |()| size);
        add(&mut plan);
        plan.finish();
        let dispatches = plan.dispatches.iter().map(|(bindings, jobs)| Planned {
            kernel: bindings.kernel,
            page: bindings.sample_page as usize,
            window: plan.window(*bindings),
            jobs: bytemuck::cast_slice(&plan.jobs[jobs.clone()]).to_vec(),
            workgroups: jobs.len() as u32,
        });
        dispatches.collect()
    }
}

fn whole_slab(source: u32, count: u32) -> Slab {
    Slab { room: Default::default(), elements: 0..count, source, weights: 0 }
}
