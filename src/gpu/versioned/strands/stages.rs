//! The strands' buffers and kernels, which are made once.

use wgpu::BufferUsages as Usage;

use super::super::driver::{WgpuDriver, limits_of};
use super::super::pipeline::Pipeline;
use super::bindings::{ParamsKernel, buffer, filled, whole};
use super::wgpu;
use crate::error::Result;
use crate::gpu::strands::{Jobs, Page, Planned, Sizes, Stage, StrandDrawRange};
use crate::gpu::uploads::Uploads;
use crate::gpu::{Binding, BufferKind, Driver, Kernel};
use crate::layout::VertexLayout;
use crate::mesh::Mesh;
use crate::strands::StrandOptions;

pub(super) struct PageBuffers {
    pub page: Page,
    pub table: wgpu::Buffer,
    pub samples: wgpu::Buffer,
}

/// A dispatch of jobs, ready to be recorded.
pub(super) struct Bound {
    pub kernel: Kernel,
    pub bind_group: wgpu::BindGroup,
    pub workgroups: u32,
}

/// Whose indices the index buffer holds.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Listed {
    Unknown,
    All,
    Masked,
}

pub(super) struct Stages {
    pub driver: WgpuDriver,
    pub jobs: Jobs,
    pub pages: Vec<PageBuffers>,
    pub measure: ParamsKernel,
    pub sample: ParamsKernel,
    pub deform: Vec<Bound>,
    pub list: (Pipeline, Vec<Bound>),

    sources: wgpu::Buffer,
    pub fractions: wgpu::Buffer,
    pub target: Binding<wgpu::Buffer>,
    pub bounds: wgpu::Buffer,
    pub visible: wgpu::Buffer,
    pub indices: wgpu::Buffer,
    pub draws: Vec<StrandDrawRange>,

    pub uploads: Uploads<WgpuDriver>,
    /// For positions, scales and twists that come in slices.
    pub uploaded: [Option<wgpu::Buffer>; 3],
    pub listed: Listed,
    /// How many times the past has been forgotten, and how many times the target has changed.
    pub resets: u32,
    pub targets: u32,
}

impl Stages {
    pub fn new(
        device: &wgpu::Device,
        mesh: &Mesh,
        layout: &VertexLayout,
        options: StrandOptions,
    ) -> Result<Self> {
        let limits = limits_of(device)?;
        let sizes = Sizes::new(&limits, mesh, layout, options)?;
        let jobs = Jobs { limits, sizes, mesh: mesh.clone(), layout: layout.clone() };
        let sources = filled(device, "splinebend sources", &jobs.source_vertices(), Usage::STORAGE)?;
        let (driver, draws) = (WgpuDriver::new(device, &limits, layout), jobs.draws());
        let compile = |stage: Stage| Pipeline::new(device, &stage.shader(&options));
        let copied = Usage::STORAGE | Usage::COPY_SRC | Usage::COPY_DST;
        let pages = sizes.pages().map(|page| PageBuffers {
            page,
            table: buffer(device, "splinebend strand table", page.table_bytes, copied),
            samples: driver.create_buffer(BufferKind::Samples, page.sample_bytes),
        });
        let index_bytes = 4 * draws.last().map_or(1, |last| u64::from(last.indices.end));
        let vertices = driver.create_buffer(BufferKind::Vertices, sizes.vertex_bytes());
        let mut stages = Self {
            pages: pages.collect(),
            measure: ParamsKernel::new(compile(Stage::Measure)),
            sample: ParamsKernel::new(compile(Stage::Sample)),
            deform: Vec::new(),
            list: (compile(Stage::List), Vec::new()),
            sources,
            fractions: filled(device, "splinebend fractions", &jobs.fractions(), Usage::STORAGE)?,
            target: whole(&vertices).cloned(),
            bounds: buffer(device, "splinebend strand bounds", sizes.bounds_bytes(), copied),
            visible: filled(device, "splinebend visible strands", &jobs.visible(), copied | Usage::INDIRECT)?,
            indices: driver.create_buffer(BufferKind::Indices, index_bytes),
            uploads: Uploads::new(limits.buffer_bytes),
            uploaded: Default::default(),
            listed: Listed::Unknown,
            resets: 0,
            targets: 0,
            draws,
            driver,
            jobs,
        };
        stages.list.1 = stages.bind_list()?;
        stages.aim_at(whole(&vertices))?;
        Ok(stages)
    }

    /// Plans the deform stage for a target that has just the room for it.
    pub fn aim_at(&mut self, target: Binding<&wgpu::Buffer>) -> Result<()> {
        let planned = self.jobs.deform(target.buffer.size(), target.bytes.start);
        let bind = |planned: &Planned| {
            let (pipeline, samples) =
                (self.driver.pipeline(planned.kernel), &self.pages[planned.page].samples);
            self.bound(pipeline, planned, [samples, &self.sources], target.buffer)
        };
        self.deform = planned.iter().map(bind).collect::<Result<_>>()?;
        self.target = target.cloned();
        self.targets = self.targets.wrapping_add(1);
        Ok(())
    }

    fn bind_list(&self) -> Result<Vec<Bound>> {
        let sources = filled(
            &self.driver.device,
            "splinebend source indices",
            &self.jobs.source_indices(),
            Usage::STORAGE,
        )?;
        let bind =
            |planned: &Planned| self.bound(&self.list.0, planned, [&self.visible, &sources], &self.indices);
        self.jobs.list().iter().map(bind).collect()
    }

    /// Uploads a dispatch's jobs, and binds them with its two inputs and its output.
    fn bound(
        &self,
        pipeline: &Pipeline,
        planned: &Planned,
        inputs: [&wgpu::Buffer; 2],
        output: &wgpu::Buffer,
    ) -> Result<Bound> {
        let jobs = filled(&self.driver.device, "splinebend jobs", &planned.jobs, Usage::STORAGE)?;
        let output = Binding { buffer: output, bytes: planned.window.clone() };
        let bind_group =
            pipeline.bind(&self.driver.device, [whole(&jobs), whole(inputs[0]), whole(inputs[1]), output]);
        Ok(Bound { kernel: planned.kernel, bind_group, workgroups: planned.workgroups })
    }
}
