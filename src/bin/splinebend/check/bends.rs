//! Checking what a pool writes for the bends of a set.

use splinebend::wgpu_30::{Draw, Pool};
use splinebend::{Attribute, Backend, Baker, BendId, BendSet, VertexLayout};

use super::report::CaseReport;
use super::timing::Gpu;
use crate::Result;

/// A previous position that has been moved to another origin is rounded again, by up to this fraction.
const SHIFT_ROUNDING: f64 = 1e-6;

pub struct CheckedPool<'a> {
    gpu: &'a Gpu,
    pub pool: Pool,
    layout: VertexLayout,
}

impl<'a> CheckedPool<'a> {
    pub fn new(gpu: &'a Gpu, layout: VertexLayout) -> Result<Self> {
        Ok(Self { gpu, pool: Pool::new(&gpu.device, layout.clone())?, layout })
    }

    pub fn update(&mut self, set: &BendSet) -> Result<()> {
        let mut encoder = self.gpu.encoder();
        self.pool.update(set, &mut encoder)?;
        self.gpu.queue.submit([encoder.finish()]);
        Ok(())
    }

    /// Compares a bend's vertices and indices, if it draws any.
    pub fn compare(&self, set: &BendSet, id: BendId, report: &mut CaseReport) -> Result<()> {
        let Some(first) = self.pool.draws_of(id).next() else { return Ok(()) };
        let (mesh, spline) = (set.mesh(set.mesh_of(id)?)?, set.spline(set.spline_of(id)?)?);
        let expected = Baker::new(Backend::Reference)?.bake(mesh, spline, *set.bend(id)?)?;
        report.add(&expected.compare_bytes(&self.vertices(&first)?, &self.layout, first.origin()));
        for draw in self.pool.draws_of(id) {
            let bytes = 4 * u64::from(draw.indices().start)..4 * u64::from(draw.indices().end);
            let is_right = self.gpu.read(draw.index_buffer(), bytes)?
                == index_bytes(mesh, draw.primitive(), expected.copies);
            report.require(is_right, || format!("wrong indices in primitive {}", draw.primitive()));
        }
        Ok(())
    }

    /// One of the two positions of every vertex that is drawn, in the world. None if the layout lacks it.
    pub fn positions(&self, attribute: Attribute) -> Result<Vec<glam::DVec3>> {
        let (Some(offset), mut positions) = (self.layout.offset(attribute), Vec::new()) else {
            return Ok(Vec::new());
        };
        for draw in self.pool.draws() {
            for vertex in self.vertices(&draw)?.chunks_exact(self.layout.stride() as usize) {
                let position: [f32; 3] = bytemuck::pod_read_unaligned(&vertex[offset as usize..][..12]);
                positions.push(glam::Vec3::from(position).as_dvec3() + glam::DVec3::from(draw.origin()));
            }
        }
        Ok(positions)
    }

    /// Compares the previous positions, if there are any, with the last frame's positions.
    pub fn compare_motion(&self, last: &[glam::DVec3], report: &mut CaseReport) -> Result<()> {
        let previous = self.positions(Attribute::PreviousPosition)?;
        let is_near = |(found, last): (&glam::DVec3, &glam::DVec3)| {
            found.distance(*last) <= SHIFT_ROUNDING * (1.0 + last.length())
        };
        report.require(previous.iter().zip(last).all(is_near), || "wrong previous positions".into());
        Ok(())
    }

    fn vertices(&self, draw: &Draw) -> Result<Vec<u8>> {
        self.gpu.read(draw.vertex_buffer(), draw.vertex_bytes())
    }
}

/// The indices of one primitive in this many copies.
pub fn index_bytes(mesh: &splinebend::Mesh, primitive: usize, copies: usize) -> Vec<u8> {
    let (data, range) = (mesh.data(), &mesh.data().primitives[primitive].indices);
    let own = &data.indices[range.start as usize..range.end as usize];
    let bases = (0..copies).map(|copy| (copy * data.positions.len()) as u32);
    bases.flat_map(|base| own.iter().flat_map(move |index| (base + index).to_ne_bytes())).collect()
}
