//! The contender for scenes whose nodes are already on the GPU.

use splinebend::StrandOptions;
use splinebend::wgpu_30::{StrandData, StrandNodes, Strands};

use crate::animation::sway;
use crate::gpu::timed;
use crate::scenes::Scene;
use crate::timing::Gpu;
use crate::turns::Contender;

/// The frames take turns between two buffers of nodes, as a simulation's do.
pub fn bender<'a>(gpu: &'a Gpu, scene: &Scene) -> Option<Contender<'a>> {
    let splines: Vec<_> = scene.splines().collect();
    let buffers = [0, 1].map(|frame| {
        let nodes = splines.iter().flatten().zip(sway(frame).into_iter().cycle());
        let moved = nodes.map(|(node, sway)| (node.position.map(|x| x as f32), sway));
        gpu.storage(bytemuck::cast_slice(&Vec::from_iter(moved.map(|([x, y, z], sway)| [x, y + sway, z]))))
    });
    let options = StrandOptions::new(splines.len() as u32, splines[0].len() as u32);
    let (mut strands, mut frame) =
        (Strands::new(&gpu.device, &scene.mesh(), scene.layout(), options).unwrap(), 0);
    strands.set_timestamp_writes(gpu.timestamp_writes());
    Some(timed(gpu, "gpu_host", move |encoder| {
        frame = 1 - frame;
        strands.update(StrandNodes::new(StrandData::buffer(&buffers[frame])), encoder).unwrap()
    }))
}
