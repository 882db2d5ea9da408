//! The example's own compute shader, which is all that ever touches the nodes.

use splinebend::wgpu_30::wgpu;
use wgpu::BufferUsages as Usage;

pub const ROPES: u32 = 9000;
pub const CHAINS: u32 = 1000;
pub const NODES: u32 = 12;
/// One rope in this many tears, and has a second strand for the piece that falls.
const FRAIL_ONE_IN: u32 = 4;
pub const ROPES_AND_PIECES: u32 = ROPES + ROPES.div_ceil(FRAIL_ONE_IN);
/// The distance between a chain's nodes, which is two links.
pub const CHAIN_LEG: f32 = 0.18;

pub const BEAMS: u32 = 25;
pub const BEAM_LENGTH: f32 = 64.0;
pub const BEAM_HEIGHT: f32 = 2.7;
pub const BEAM_SPACING: f32 = 2.0;

/// The size of the shader's `Particle`, which starts with its position.
pub const PARTICLE_BYTES: u64 = 32;
const STEPS_PER_SECOND: f64 = 60.0;
/// After a longer pause than this, it takes several frames to catch up.
const MAX_STEPS: u32 = 240;

pub struct Simulation {
    /// Those of the ropes, and then of the chains.
    pub particles: wgpu::Buffer,
    pub ranges: wgpu::Buffer,
    clock: wgpu::Buffer,
    pipeline: wgpu::ComputePipeline,
    bind_group: wgpu::BindGroup,
    step: u32,
}

impl Simulation {
    pub fn new(device: &wgpu::Device) -> Self {
        let buffer = |size, usage| {
            device.create_buffer(&wgpu::BufferDescriptor {
                label: None,
                size,
                usage,
                mapped_at_creation: false,
            })
        };
        let clock = buffer(16, Usage::UNIFORM | Usage::COPY_DST);
        let particles = buffer(PARTICLE_BYTES * u64::from((ROPES + CHAINS) * NODES), Usage::STORAGE);
        let ranges = buffer(8 * u64::from(ROPES_AND_PIECES), Usage::STORAGE | Usage::COPY_SRC);

        let per_beam = (ROPES + CHAINS) / BEAMS;
        let source = format!(
            "const ROPES = {ROPES}u; const NODES = {NODES}u; const FRAIL_ONE_IN = {FRAIL_ONE_IN}u;
             const PER_BEAM = {per_beam}u; const STEPS_PER_SECOND = {STEPS_PER_SECOND}f; const CHAIN_LEG = {CHAIN_LEG}f;
             const BEAM_LENGTH = {BEAM_LENGTH}f; const BEAM_HEIGHT = {BEAM_HEIGHT}f; const BEAM_SPACING = {BEAM_SPACING}f;
             {}",
            include_str!("simulation.wgsl")
        );
        let source = wgpu::ShaderSource::Wgsl(source.into());
        let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: Some("simulation"),
            layout: None,
            module: &device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source }),
            entry_point: None,
            compilation_options: Default::default(),
            cache: None,
        });
        let entries = [(0, &clock), (1, &particles), (2, &ranges)]
            .map(|(binding, buffer)| wgpu::BindGroupEntry { binding, resource: buffer.as_entire_binding() });
        let layout = &pipeline.get_bind_group_layout(0);
        let bind_group =
            device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries });
        Self { particles, ranges, clock, pipeline, bind_group, step: 0 }
    }

    /// Records the steps that are due by a time, in seconds.
    pub fn advance(&mut self, seconds: f64, queue: &wgpu::Queue, encoder: &mut wgpu::CommandEncoder) {
        let steps = ((seconds * STEPS_PER_SECOND).round() as u32).saturating_sub(self.step).min(MAX_STEPS);
        queue.write_buffer(&self.clock, 0, bytemuck::cast_slice(&[self.step, steps]));
        self.step += steps;
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.bind_group, &[]);
        pass.dispatch_workgroups((ROPES + CHAINS).div_ceil(64), 1, 1);
    }
}
