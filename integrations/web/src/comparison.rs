//! Reading back the vertices that were drawn, and comparing them with the CPU reference.

use std::ops::Range;

use futures_channel::oneshot;
use splinebend::wgpu_30::Pool;
use splinebend::{Backend, Baked, Baker, BendSet, VertexLayout};
use wasm_bindgen::prelude::*;

use crate::screen::Screen;

/// The worst errors of a frame.
#[wasm_bindgen]
#[derive(Default)]
pub struct Comparison {
    pub vertices: usize,
    /// In the scene's units.
    pub position: f64,
    pub normal_degrees: f64,
    /// How many bends are further off than the library promises.
    pub failed_bends: usize,
}

/// One frame's vertices, on their way back from the GPU.
pub struct Snapshot {
    layout: VertexLayout,
    readback: wgpu::Buffer,
    /// For each bend: the reference, and its bytes in `readback`.
    bends: Vec<(Baked, Range<u64>)>,
}

impl Snapshot {
    pub fn take(screen: &Screen, pool: &Pool, set: &BendSet, layout: &VertexLayout) -> Result<Self, JsError> {
        let references = Baker::new(Backend::Reference)?.bake_set(set)?;
        let stride = u64::from(layout.stride());
        // Every draw of a bend names all of its vertices.
        let draws: Option<Vec<_>> = set.bends().map(|bend| pool.draws_of(bend).next()).collect();
        let draws = draws.ok_or_else(|| JsError::new("nothing has been drawn yet"))?;
        let readback = screen.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: draws.iter().map(|draw| draw.vertices().len() as u64 * stride).sum(),
            usage: wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        let mut encoder = screen.device.create_command_encoder(&Default::default());
        let (mut bends, mut offset) = (Vec::new(), 0);
        for (draw, reference) in draws.iter().zip(references) {
            let Range { start, end } = draw.vertex_bytes();
            let size = end - start;
            encoder.copy_buffer_to_buffer(draw.vertex_buffer(), start, &readback, offset, size);
            bends.push((reference, offset..offset + size));
            offset += size;
        }
        screen.queue.submit([encoder.finish()]);
        Ok(Self { layout: layout.clone(), readback, bends })
    }

    pub async fn compare(self) -> Result<Comparison, JsError> {
        let (sender, mapped) = oneshot::channel();
        self.readback.map_async(wgpu::MapMode::Read, .., |result| drop(sender.send(result)));
        mapped.await??;
        let mut worst = Comparison::default();
        for (reference, bytes) in self.bends {
            let deviation =
                reference.compare_bytes(&self.readback.get_mapped_range(bytes)?, &self.layout, [0.0; 3]);
            worst.vertices += deviation.found_vertices;
            worst.position = worst.position.max(deviation.position.error);
            worst.normal_degrees = worst.normal_degrees.max(deviation.normal.error.to_degrees());
            worst.failed_bends += usize::from(!deviation.is_within_tolerance());
        }
        self.readback.destroy();
        Ok(worst)
    }
}
