//! How long the kernels take, beside a copy of the bytes that they write.

use splinebend::wgpu_30::{Pool, StrandData, StrandNodes, Strands, wgpu};
use splinebend::{Bend, BendSet, Mesh, MeshData, Node, Spline, Stats, StrandOptions, VertexLayout};

use super::random_strands::{RandomStrands, tube};
use super::report::Speed;
use super::timing::Gpu;
use crate::Result;

/// The first frame uploads and compiles, and a GPU takes a few more to raise its clock.
const WARM_FRAMES: usize = 3;
const TIMED_FRAMES: usize = 9;
/// A software adapter gets this many times less work.
const SOFTWARE_DIVISOR: u32 = 40;

/// Takes turns between a frame and a copy of as many bytes as the frame writes.
fn measure(
    name: &'static str,
    gpu: &Gpu,
    layout: &VertexLayout,
    mut frame: impl FnMut(&mut wgpu::CommandEncoder) -> splinebend::Result<Stats>,
) -> Result<Speed> {
    let (mut copy, mut vertices, mut times) = (None, 0, [Vec::new(), Vec::new()]);
    for _ in 0..WARM_FRAMES + TIMED_FRAMES {
        let mut encoder = gpu.encoder();
        vertices = frame(&mut encoder)?.vertices;
        times[0].push(gpu.time(encoder.finish())?);
        let copy = copy.get_or_insert_with(|| gpu.copier(vertices as usize * layout.stride() as usize));
        times[1].push(gpu.time(copy())?);
    }
    let [microseconds, copy_microseconds] = times
        .map(|mut times| *times[WARM_FRAMES..].select_nth_unstable_by(TIMED_FRAMES / 2, f64::total_cmp).1);
    Ok(Speed {
        name,
        vertices,
        bytes: vertices * u64::from(layout.stride()),
        microseconds,
        copy_microseconds,
    })
}

/// Every bend of a set, as if its spline had moved.
pub fn of_pool(
    name: &'static str,
    gpu: &Gpu,
    (pool, layout): (&mut Pool, &VertexLayout),
    set: &mut BendSet,
) -> Result<Speed> {
    pool.set_timestamp_writes(gpu.timestamp_writes());
    let splines = Vec::from_iter(set.splines());
    measure(name, gpu, layout, |encoder| {
        splines.iter().try_for_each(|&spline| set.spline_mut(spline).map(drop))?;
        pool.update(set, encoder)
    })
}

/// On hardware, 10 million vertices, which no cache holds.
pub fn of_one_large_mesh(gpu: &Gpu) -> Result<Speed> {
    let rings = 4000 / if gpu.is_software() { SOFTWARE_DIVISOR } else { 1 };
    let ring = tube(2, 2500, 0.3);
    // Triangles play no part in bending.
    let mut data = MeshData::new(Vec::new(), vec![0, 1, 2]);
    for x in 0..rings {
        data.positions.extend(ring.positions[..2500].iter().map(|&[_, y, z]| [x as f32, y, z]));
        data.normals.extend(&ring.normals[..2500]);
    }
    let mut set = BendSet::new();
    let spline = set.add_spline(Spline::new([[0.0; 3], [4.0, 1.0, 3.0], [2.0, 3.0, 8.0]].map(Node::new))?);
    let mesh = set.add_mesh(Mesh::new(data)?);
    set.add_bend(mesh, spline, Bend::default())?;
    let layout = VertexLayout::default();
    of_pool("one large mesh", gpu, (&mut Pool::new(&gpu.device, layout.clone())?, &layout), &mut set)
}

/// On hardware, all the passes of 100,000 strands of 3 nodes and 16 vertices.
pub fn of_grass(gpu: &Gpu) -> Result<Speed> {
    let options = StrandOptions::new(100_000 / if gpu.is_software() { SOFTWARE_DIVISOR } else { 1 }, 3);
    let positions = gpu.storage(bytemuck::cast_slice(&RandomStrands::new(options, &[], 1)?.positions));
    let layout = VertexLayout::default();
    let mut strands = Strands::new(&gpu.device, &Mesh::new(tube(8, 2, 0.02))?, layout.clone(), options)?;
    strands.set_timestamp_writes(gpu.timestamp_writes());
    measure("strands of grass", gpu, &layout, |encoder| {
        strands.update(StrandNodes::new(StrandData::buffer(&positions)), encoder)
    })
}
