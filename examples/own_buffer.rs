//! Bends into the middle of a buffer that the program owns, in the program's own vertex format.

mod common;

use splinebend::wgpu_30::{Bender, open_device, wgpu};
use splinebend::{Attribute, Bend, BendSet, Node, Spline, VertexLayout};

#[derive(Clone, Copy, Debug, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
struct Vertex {
    normal: [f32; 3],
    /// The program's own, which bending leaves alone.
    tag: u32,
    position: [f32; 3],
}

const STRIDE: u64 = size_of::<Vertex>() as u64;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (device, queue) = open_device()?;
    let buffer = |usage| {
        device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: 1000 * STRIDE,
            usage,
            mapped_at_creation: false,
        })
    };
    use wgpu::BufferUsages as Usage;
    let vertices = buffer(Usage::VERTEX | Usage::STORAGE | Usage::COPY_DST | Usage::COPY_SRC);
    queue.write_buffer(
        &vertices,
        0,
        bytemuck::cast_slice(&[Vertex { normal: [0.0; 3], tag: 7, position: [0.0; 3] }; 1000]),
    );

    let mut set = BendSet::new();
    let mesh = set.add_mesh(common::tube(20, 12)?);
    let spline =
        set.add_spline(Spline::new([[0.0, 0.0, 0.0], [5.0, 0.0, 5.0], [0.0, 0.0, 10.0]].map(Node::new))?);
    let bend = set.add_bend(mesh, spline, Bend::default())?;

    let layout = VertexLayout::new(STRIDE as u32, &[(Attribute::Normal, 0), (Attribute::Position, 16)])?;
    let mut bender = Bender::new(&device, layout)?;
    bender.set_target(&set, bend, &vertices, 100 * STRIDE..vertices.size())?;

    let mut encoder = device.create_command_encoder(&Default::default());
    println!("{:?}", bender.update(&set, &mut encoder)?);

    // A renderer would draw here. This reads back, to show what was written.
    let readback = buffer(Usage::MAP_READ | Usage::COPY_DST);
    encoder.copy_buffer_to_buffer(&vertices, 0, &readback, 0, None);
    encoder.map_buffer_on_submit(&readback, wgpu::MapMode::Read, .., drop);
    queue.submit([encoder.finish()]);
    device.poll(wgpu::PollType::wait_indefinitely())?;
    let view = readback.get_mapped_range(..)?;
    let written: &[Vertex] = bytemuck::cast_slice(&view);
    for index in [99, 100, 339, 340] {
        println!("{index}: {:?}", written[index]);
    }
    Ok(())
}
