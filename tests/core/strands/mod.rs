//! Strands, on a device with downlevel limits. `embedding/strands.rs` has what each version of wgpu must do.

mod accuracy;
mod bad_data;
mod buffers;
mod culling;
mod motion;
mod refusals;

use splinebend::Attribute::{Distance, Normal, Position, PreviousPosition, Tangent, Uv};
use splinebend::wgpu_30::{StrandData, StrandNodes, Strands, wgpu};
use splinebend::{Mesh, StrandOptions, VertexLayout};

use crate::embedding::wgpu_30::rig::Rig;
use crate::support::random_strands::{Extra, RandomStrands, nodes_of};

fn rich_layout() -> VertexLayout {
    VertexLayout::packed(&[Position, Normal, Tangent, Uv(0), Distance, PreviousPosition]).unwrap()
}

fn strands(rig: &Rig, mesh: &Mesh, options: StrandOptions) -> Strands {
    Strands::new(&rig.device, mesh, rich_layout(), options).unwrap()
}

fn at(positions: &[[f32; 3]]) -> StrandNodes<'_> {
    StrandNodes::new(StrandData::slice(positions))
}

fn vertices(rig: &Rig, strands: &Strands) -> Vec<u8> {
    rig.read(strands.vertex_buffer(), strands.vertex_bytes())
}

/// Runs a frame, and returns its vertices.
fn frame(rig: &Rig, strands: &mut Strands, nodes: StrandNodes) -> Vec<u8> {
    rig.submit(|encoder| strands.update(nodes, encoder)).unwrap();
    vertices(rig, strands)
}

/// One strand's share of some vertices.
fn of_strand<'a>(bytes: &'a [u8], strands: &Strands, strand: usize) -> &'a [u8] {
    bytes.chunks(bytes.len() / strands.options().capacity as usize).nth(strand).unwrap()
}

/// The least and the greatest corner of each strand's box.
fn bounds(rig: &Rig, strands: &Strands) -> Vec<[glam::Vec3; 2]> {
    let rows: Vec<[[f32; 4]; 2]> = rig
        .read(strands.bounds_buffer(), 0..strands.bounds_buffer().size())
        .chunks(32)
        .map(bytemuck::pod_read_unaligned)
        .collect();
    rows.iter().map(|corners| corners.map(|corner| glam::Vec3::from_slice(&corner))).collect()
}

fn buffer_of<T: bytemuck::NoUninit>(rig: &Rig, items: &[T]) -> wgpu::Buffer {
    let buffer = rig.target(size_of_val(items) as u64);
    rig.queue.write_buffer(&buffer, 0, bytemuck::cast_slice(items));
    buffer
}

/// Runs a frame of random strands, and asserts that each matches the reference and lies within its bounds.
#[track_caller]
fn assert_frame_is_right(rig: &Rig, strands: &mut Strands, random: &mut RandomStrands) -> Vec<u8> {
    let (bytes, layout) = (frame(rig, strands, nodes_of!(random)), rich_layout());
    let (deviations, bounds) = (random.compare(&bytes, &layout).unwrap(), bounds(rig, strands));
    for (strand, (deviation, [low, high])) in deviations.iter().zip(bounds).enumerate() {
        let case = || format!("strand {strand} of {:?} with {:?}", random.options, random.extras);
        assert!(deviation.is_within_tolerance(), "{deviation} in {}", case());
        for position in crate::support::attribute::<3>(of_strand(&bytes, strands, strand), &layout, Position)
        {
            let position = glam::Vec3::from(position);
            assert_eq!(position.clamp(low, high), position, "outside its bounds in {}", case());
        }
    }
    bytes
}
