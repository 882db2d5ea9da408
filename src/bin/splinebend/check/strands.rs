//! Checking one kind of strand: its vertices and bounds in motion, then bad data, and then a mask.

use glam::Vec3;
use splinebend::Attribute::{self, Distance, Normal, Position, PreviousPosition, Tangent, Uv};
use splinebend::wgpu_30::{StrandData, StrandNodes, Strands};
use splinebend::{StrandOptions, VertexLayout};

use super::bends::index_bytes;
use super::random_strands::{Extra, RandomStrands, nodes_of};
use super::report::CaseReport;
use super::timing::Gpu;
use crate::Result;

const FRAMES: usize = 3;
const BOUNDS_BYTES: usize = 32;

struct Case<'a> {
    gpu: &'a Gpu,
    layout: VertexLayout,
    random: RandomStrands,
    strands: Strands,
    report: CaseReport,
}

pub fn check_strands(gpu: &Gpu, name: &str, options: StrandOptions, extras: &[Extra]) -> Result<CaseReport> {
    let layout = VertexLayout::packed(&[Position, Normal, Tangent, Uv(0), Distance, PreviousPosition])?;
    let random = RandomStrands::new(options, extras, 1)?;
    let strands = Strands::new(&gpu.device, &random.mesh, layout.clone(), options)?;
    let mut case = Case { gpu, layout, random, strands, report: CaseReport::new(format!("strands, {name}")) };
    case.check_motion()?;
    case.check_bad_data()?;
    case.check_mask()?;
    Ok(case.report)
}

impl Case<'_> {
    /// Runs a frame, and returns its vertices.
    fn frame(&mut self, mask: Option<StrandData>) -> Result<Vec<u8>> {
        let mut encoder = self.gpu.encoder();
        self.strands.measure(nodes_of!(&self.random), &mut encoder)?;
        self.strands.bend(mask, &mut encoder)?;
        self.gpu.queue.submit([encoder.finish()]);
        self.gpu.read(self.strands.vertex_buffer(), self.strands.vertex_bytes())
    }

    fn points(&self, bytes: &[u8], attribute: Attribute) -> Vec<Vec3> {
        let offset = self.layout.offset(attribute).unwrap_or_default() as usize;
        bytes.chunks(self.layout.stride() as usize).map(|vertex| point(&vertex[offset..])).collect()
    }

    fn check_motion(&mut self) -> Result<()> {
        let mut last = None;
        for _ in 0..FRAMES {
            self.random.advance();
            let bytes = self.frame(None)?;
            self.random
                .compare(&bytes, &self.layout)?
                .iter()
                .for_each(|deviation| self.report.add(deviation));
            let [positions, previous] = [Position, PreviousPosition].map(|name| self.points(&bytes, name));
            self.report.require(previous == *last.as_ref().unwrap_or(&positions), || {
                "wrong previous positions".into()
            });

            let bounds =
                self.gpu.read(self.strands.bounds_buffer(), 0..self.strands.bounds_buffer().size())?;
            for (own, corners) in
                positions.chunks(self.strands.vertices_per_strand() as usize).zip(bounds.chunks(BOUNDS_BYTES))
            {
                let [low, high] = [0, BOUNDS_BYTES / 2].map(|offset| point(&corners[offset..]));
                let is_inside = |position: &Vec3| position.cmpge(low).all() && position.cmple(high).all();
                self.report
                    .require(own.iter().all(is_inside), || "a vertex is outside its strand's bounds".into());
            }
            last = Some(positions);
        }
        Ok(())
    }

    /// The first strand is given a wild range if it has one, and otherwise a NaN.
    fn check_bad_data(&mut self) -> Result<()> {
        self.strands.reset();
        let good = self.frame(None)?;
        match self.random.extras.contains(&Extra::Ranges) {
            true => self.random.ranges[0][0] = u32::MAX - 1,
            false => self.random.positions[1][2] = f32::NAN,
        }
        self.strands.reset();
        let spoilt = self.frame(None)?;
        let (own, others) =
            spoilt.split_at((self.strands.vertices_per_strand() * self.layout.stride()) as usize);
        let is_nothing = self.points(own, Position).iter().all(|&position| position == Vec3::ZERO);
        self.report.require(is_nothing, || "a strand with bad data was drawn".into());
        self.report.require(good.ends_with(others), || "bad data changed another strand".into());
        Ok(())
    }

    /// Every other strand is skipped.
    fn check_mask(&mut self) -> Result<()> {
        let StrandOptions { capacity, copies, .. } = self.strands.options();
        self.frame(Some(StrandData::slice(&Vec::from_iter((0..capacity).map(|strand| strand % 2)))))?;
        for draw in self.strands.draws() {
            let all = index_bytes(&self.random.mesh, draw.primitive(), (capacity * copies) as usize);
            let (size, start) = (all.len() / capacity as usize, 4 * u64::from(draw.indices().start));
            let mut expected = Vec::from_iter(all.chunks(size).step_by(2));
            let listed = self.gpu.read(draw.index_buffer(), start..start + (size * expected.len()) as u64)?;
            let mut found = Vec::from_iter(listed.chunks(size));
            expected.sort();
            found.sort();
            let count =
                self.gpu.read(draw.indirect_buffer(), draw.indirect_offset()..draw.indirect_offset() + 4)?;
            let is_right = found == expected && count == (listed.len() as u32 / 4).to_ne_bytes();
            self.report.require(is_right, || "wrong indices or arguments after a mask".into());
        }
        Ok(())
    }
}

fn point(bytes: &[u8]) -> Vec3 {
    bytemuck::pod_read_unaligned::<[f32; 3]>(&bytes[..12]).into()
}
