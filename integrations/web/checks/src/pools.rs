//! A pool on each version of wgpu, frame after frame.

use splinebend::{Attribute, Bend, SplineOptions, VertexLayout};
use wasm_bindgen::prelude::*;

use crate::cases::{reference, set_of, tube, winding};

const FRAMES: u32 = 30;
/// With no return to the event loop between them, so none can reuse another's staging buffer.
const SUBMITS_IN_A_FRAME: u32 = 3;

macro_rules! pool_check {
    ($name:ident, $module:ident, $bytes_of:expr) => {
        /// Returns the number of updates.
        #[wasm_bindgen]
        pub async fn $name() -> u32 {
            use splinebend::$module::{Pool, wgpu};

            let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle());
            let adapter = instance.request_adapter(&Default::default()).await.unwrap();
            let (device, queue) = adapter.request_device(&Default::default()).await.unwrap();

            let mut set = set_of([(tube(60, 12, false), winding(SplineOptions::default()), Bend::default())]);
            let spline = set.spline_of(set.bends().next().unwrap()).unwrap();
            use Attribute::{Normal, Position, PreviousPosition, Tangent};
            let layout = VertexLayout::packed(&[Position, Normal, Tangent, PreviousPosition]).unwrap();
            let (mut pool, mut updates) = (Pool::new(&device, layout.clone()).unwrap(), 0);
            for _ in 0..FRAMES {
                let mut readbacks = Vec::new();
                for _ in 0..SUBMITS_IN_A_FRAME {
                    updates += 1;
                    let position = [2.0, 3.0 + f64::from(updates).sin(), 8.0];
                    set.spline_mut(spline).unwrap().set_position(2, position).unwrap();
                    let mut encoder = device.create_command_encoder(&Default::default());
                    pool.update(&set, &mut encoder).unwrap();

                    let (draw, stride) = (pool.draws().next().unwrap(), u64::from(layout.stride()));
                    let readback = device.create_buffer(&wgpu::BufferDescriptor {
                        label: None,
                        size: draw.vertices().len() as u64 * stride,
                        usage: wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST,
                        mapped_at_creation: false,
                    });
                    let start = u64::from(draw.vertices().start) * stride;
                    encoder.copy_buffer_to_buffer(draw.vertex_buffer(), start, &readback, 0, readback.size());
                    queue.submit([encoder.finish()]);
                    let (sender, mapped) = futures_channel::oneshot::channel();
                    readback.map_async(wgpu::MapMode::Read, .., |result| sender.send(result).unwrap());
                    readbacks.push((readback, mapped, reference(&set).remove(0)));
                }
                for (readback, mapped, expected) in readbacks {
                    mapped.await.unwrap().unwrap();
                    let bytes_of: fn(&wgpu::Buffer) -> wgpu::BufferView = $bytes_of;
                    let deviation = expected.compare_bytes(&bytes_of(&readback), &layout, [0.0; 3]);
                    assert!(deviation.is_within_tolerance(), "by update {updates}: {deviation}");
                }
            }
            updates
        }
    };
}

#[cfg(feature = "wgpu-29")]
pool_check!(pool_on_wgpu_29, wgpu_29, |buffer| buffer.get_mapped_range(..));
#[cfg(feature = "full")]
pool_check!(pool_on_wgpu_30, wgpu_30, |buffer| buffer.get_mapped_range(..).unwrap());
#[cfg(feature = "wgpu-31")]
pool_check!(pool_on_wgpu_31, wgpu_31, |buffer| buffer.get_mapped_range(..).unwrap());
