//! Every kind of strand on each version of wgpu, frame after frame.

use splinebend::Attribute::{Distance, Normal, Position, Tangent, Uv};
use splinebend::VertexLayout;
use wasm_bindgen::prelude::*;

use crate::random_strands::{Extra, RandomStrands, every_kind, nodes_of};

const FRAMES: u32 = 3;

macro_rules! strands_check {
    ($name:ident, $module:ident, $bytes_of:expr) => {
        /// Returns the worst errors. In the last frame the first strand has a NaN, and the last is masked.
        #[wasm_bindgen]
        pub async fn $name() -> String {
            use splinebend::$module::{StrandData, StrandNodes, Strands, wgpu};

            let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle());
            let adapter = instance.request_adapter(&Default::default()).await.unwrap();
            let (device, queue) = adapter.request_device(&Default::default()).await.unwrap();
            let read = async |buffer: &wgpu::Buffer, start: u64, size: u64| {
                let usage = wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST;
                let descriptor =
                    wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false };
                let readback = device.create_buffer(&descriptor);
                let mut encoder = device.create_command_encoder(&Default::default());
                encoder.copy_buffer_to_buffer(buffer, start, &readback, 0, size);
                queue.submit([encoder.finish()]);
                let (sender, mapped) = futures_channel::oneshot::channel();
                readback.map_async(wgpu::MapMode::Read, .., |result| sender.send(result).unwrap());
                mapped.await.unwrap().unwrap();
                let bytes_of: fn(&wgpu::Buffer) -> wgpu::BufferView = $bytes_of;
                bytes_of(&readback).to_vec()
            };

            let layout = VertexLayout::packed(&[Position, Normal, Tangent, Uv(0), Distance]).unwrap();
            let (mut position, mut normal) = (0.0_f64, 0.0_f64);
            for (name, options, extras) in every_kind() {
                let mut random = RandomStrands::new(options, extras, 3).unwrap();
                let mut strands = Strands::new(&device, &random.mesh, layout.clone(), options).unwrap();
                let size = strands.vertex_bytes().end;
                for _ in 0..FRAMES {
                    random.advance();
                    let mut encoder = device.create_command_encoder(&Default::default());
                    strands.update(nodes_of!(&random), &mut encoder).unwrap();
                    queue.submit([encoder.finish()]);
                    let bytes = read(strands.vertex_buffer(), 0, size).await;
                    for found in random.compare(&bytes, &layout).unwrap() {
                        assert!(found.is_within_tolerance(), "{name}: {found}");
                        position = position.max(found.position.error / found.position.tolerance);
                        normal = normal.max(found.normal.error.to_degrees());
                    }
                }

                random.positions[random.ranges[0][0] as usize][1] = f32::NAN;
                let mask = Vec::from_iter((1..=options.capacity).map(|strand| strand / options.capacity));
                let mut encoder = device.create_command_encoder(&Default::default());
                strands.measure(nodes_of!(&random), &mut encoder).unwrap();
                strands.bend(Some(StrandData::slice(&mask)), &mut encoder).unwrap();
                queue.submit([encoder.finish()]);
                let first = read(strands.vertex_buffer(), 0, size / u64::from(options.capacity)).await;
                let is_at_zero = |vertex: &[u8]| vertex[..12] == [0; 12];
                assert!(first.chunks(layout.stride() as usize).all(is_at_zero), "{name}: a NaN was drawn");
                for draw in strands.draws() {
                    let expected = draw.indices().len() as u32 / options.capacity * (options.capacity - 1);
                    let found = read(draw.indirect_buffer(), draw.indirect_offset(), 4).await;
                    assert_eq!(found, expected.to_ne_bytes(), "{name}");
                }
            }
            format!("position {position:.3} of what is allowed, normal {normal:.3}°")
        }
    };
}

#[cfg(feature = "wgpu-29")]
strands_check!(strands_on_wgpu_29, wgpu_29, |buffer| buffer.get_mapped_range(..));
#[cfg(feature = "full")]
strands_check!(strands_on_wgpu_30, wgpu_30, |buffer| buffer.get_mapped_range(..).unwrap());
#[cfg(feature = "wgpu-31")]
strands_check!(strands_on_wgpu_31, wgpu_31, |buffer| buffer.get_mapped_range(..).unwrap());
