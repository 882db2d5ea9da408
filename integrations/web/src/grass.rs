//! Sea grass as strands: a compute shader moves the nodes, and the CPU never sees them.

use std::f32::consts::TAU;

use glam::Vec3;
use splinebend::wgpu_30::{StrandData, StrandNodes, Strands};
use splinebend::{Mesh, MeshData, Result, StrandOptions, VertexLayout};

use crate::screen::Screen;

const BLADES: u32 = 2000;
/// As in the shader, where each is a `vec3f`.
const NODES: u32 = 4;
const NODE_BYTES: u64 = 16;

pub struct Grass {
    pub strands: Strands,
    seconds: wgpu::Buffer,
    nodes: wgpu::Buffer,
    pipeline: wgpu::ComputePipeline,
    bind_group: wgpu::BindGroup,
}

impl Grass {
    pub fn new(device: &wgpu::Device, layout: VertexLayout) -> Result<Self> {
        let options = StrandOptions::new(BLADES, NODES).with_rest_direction([0.0, 1.0, 0.0]);
        let strands = Strands::new(device, &blade_mesh()?, layout, options)?;
        let buffer = |size, usage| {
            device.create_buffer(&wgpu::BufferDescriptor {
                label: None,
                size,
                usage,
                mapped_at_creation: false,
            })
        };
        let seconds = buffer(4, wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST);
        let nodes = buffer(NODE_BYTES * u64::from(BLADES * NODES), wgpu::BufferUsages::STORAGE);
        let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label: None,
            layout: None,
            module: &device.create_shader_module(wgpu::include_wgsl!("grass.wgsl")),
            entry_point: None,
            compilation_options: Default::default(),
            cache: None,
        });
        let bind_group = device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &pipeline.get_bind_group_layout(0),
            entries: &[(0, &seconds), (1, &nodes)].map(|(binding, buffer)| wgpu::BindGroupEntry {
                binding,
                resource: buffer.as_entire_binding(),
            }),
        });
        Ok(Self { strands, seconds, nodes, pipeline, bind_group })
    }

    pub fn update(
        &mut self,
        screen: &Screen,
        seconds: f64,
        encoder: &mut wgpu::CommandEncoder,
    ) -> Result<()> {
        screen.queue.write_buffer(&self.seconds, 0, &(seconds as f32).to_ne_bytes());
        let mut pass = encoder.begin_compute_pass(&Default::default());
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.bind_group, &[]);
        pass.dispatch_workgroups(BLADES.div_ceil(64), 1, 1);
        drop(pass);
        let positions = StrandData::buffer(&self.nodes).with_node_stride(NODE_BYTES);
        self.strands.update(StrandNodes::new(positions), encoder).map(drop)
    }
}

/// A three-sided blade along X, which narrows to its tip.
fn blade_mesh() -> Result<Mesh> {
    const RINGS: u32 = 6;
    const SIDES: u32 = 3;
    let mut data = MeshData::default();
    for (ring, side) in (0..RINGS).flat_map(|ring| (0..SIDES).map(move |side| (ring, side))) {
        let along = ring as f32 / (RINGS - 1) as f32;
        let ((sin, cos), radius) =
            ((TAU * side as f32 / SIDES as f32).sin_cos(), 0.02 * (1.1 - along * along));
        data.positions.push([along, radius * cos, radius * sin]);
        data.normals.push([0.0, cos, sin]);
        data.colors
            .push(Vec3::new(0.0, 0.04, 0.04).lerp(Vec3::new(0.08, 0.42, 0.22), along).extend(1.0).into());
        if ring + 1 < RINGS {
            let (a, b) = (ring * SIDES + side, ring * SIDES + (side + 1) % SIDES);
            data.indices.extend([a, b, b + SIDES, a, b + SIDES, a + SIDES]);
        }
    }
    Mesh::new(data)
}
