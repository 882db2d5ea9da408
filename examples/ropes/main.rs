//! 10,000 ropes and chains that a compute shader simulates and tears. Their nodes never leave the GPU.
//!
//! `cargo run --release --example ropes` opens a window; add `-- ropes.png 60` to write a second's frames.

mod meshes;
mod simulation;
#[path = "../viewer/mod.rs"]
mod viewer;

use glam::Vec3;
use simulation::{
    BEAM_HEIGHT, BEAM_LENGTH, BEAM_SPACING, BEAMS, CHAINS, NODES, PARTICLE_BYTES, ROPES, ROPES_AND_PIECES,
    Simulation,
};
use splinebend::wgpu_30::{StrandData, StrandNodes, Strands, wgpu};
use splinebend::{Result, Spread, StrandOptions, VertexLayout};
use viewer::{Look, Subject};

/// The most that a node twists in a frame: 2°.
const MAX_TWIST: f64 = 0.035;

struct Yard {
    simulation: Simulation,
    ropes: Strands,
    chains: Strands,
    beams: Strands,
}

impl Subject for Yard {
    const LOOK: Look = Look {
        eye: Vec3::new(-2.6, 3.7, 4.2),
        target: Vec3::new(0.6, 1.3, -1.5),
        radius: 11.0,
        paint: meshes::paint,
        repeats_per_unit: 4.0,
    };

    fn new(device: &wgpu::Device, layout: VertexLayout) -> Result<Self> {
        let hanging = |capacity| {
            StrandOptions::new(capacity, NODES)
                .with_rest_direction([0.0, -1.0, 0.0])
                .with_max_twist(MAX_TWIST)
        };
        // A pair of links lies between each two nodes.
        let linked = hanging(CHAINS).with_copies(NODES - 1).with_rigid(true).with_spread(Spread::ByNode);
        Ok(Self {
            simulation: Simulation::new(device),
            ropes: Strands::new(device, &meshes::rope()?, layout.clone(), hanging(ROPES_AND_PIECES))?,
            chains: Strands::new(device, &meshes::links()?, layout.clone(), linked)?,
            beams: Strands::new(device, &meshes::beam()?, layout, StrandOptions::new(BEAMS, 2))?,
        })
    }

    fn vertex_buffer_layout(&self) -> wgpu::VertexBufferLayout<'_> {
        self.ropes.vertex_buffer_layout()
    }

    fn update(
        &mut self,
        seconds: f64,
        queue: &wgpu::Queue,
        encoder: &mut wgpu::CommandEncoder,
    ) -> Result<()> {
        self.simulation.advance(seconds, queue, encoder);

        let particles = StrandData::buffer(&self.simulation.particles).with_node_stride(PARTICLE_BYTES);
        self.ropes.update(
            StrandNodes::new(particles).with_ranges(StrandData::buffer(&self.simulation.ranges)),
            encoder,
        )?;
        let after_ropes = particles.with_offset(PARTICLE_BYTES * u64::from(ROPES * NODES));
        self.chains.update(StrandNodes::new(after_ropes), encoder)?;

        // Nodes can come from the CPU too.
        let ends =
            |beam: u32| [-0.5, 0.5].map(|end| [end * BEAM_LENGTH, BEAM_HEIGHT, -BEAM_SPACING * beam as f32]);
        self.beams.update(
            StrandNodes::new(StrandData::slice(&Vec::from_iter((0..BEAMS).flat_map(ends)))),
            encoder,
        )?;
        Ok(())
    }

    fn draw(&self, pass: &mut wgpu::RenderPass) {
        [&self.ropes, &self.chains, &self.beams]
            .into_iter()
            .flat_map(Strands::draws)
            .for_each(|draw| draw.record(pass));
    }
}

fn main() -> viewer::Result<()> {
    viewer::run::<Yard>()
}
