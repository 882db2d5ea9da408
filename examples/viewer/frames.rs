//! Writing a subject's frames to image files.

use std::path::Path;

use splinebend::wgpu_30::{open_device, wgpu};

use super::renderer::{self, Renderer};
use super::{Result, Subject};

const WIDTH: u32 = 1280;
const HEIGHT: u32 = 720;
const FRAMES_PER_SECOND: f64 = 60.0;
/// When the first frame is taken, by which time things have grown.
const START_SECONDS: f64 = 3.5;

/// Several frames are numbered, as in `arms.007.png`.
pub fn write<S: Subject>(path: &Path, count: u32) -> Result<()> {
    let ((device, queue), format) = (open_device()?, wgpu::TextureFormat::Rgba8UnormSrgb);
    let frame = renderer::texture(&device, [WIDTH, HEIGHT], format, 1, wgpu::TextureUsages::COPY_SRC);
    let mut renderer = Renderer::<S>::new(device, queue, format)?;
    for number in 0..count {
        renderer.draw(START_SECONDS + f64::from(number) / FRAMES_PER_SECOND, frame.texture())?;
        let numbered = path.with_extension(format!("{number:03}.png"));
        save(&renderer, frame.texture(), if count > 1 { &numbered } else { path })?;
    }
    Ok(())
}

fn save<S>(Renderer { device, queue, .. }: &Renderer<S>, frame: &wgpu::Texture, path: &Path) -> Result<()> {
    let buffer = &device.create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size: u64::from(4 * WIDTH * HEIGHT),
        usage: wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST,
        mapped_at_creation: false,
    });
    let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * WIDTH), ..Default::default() };
    let mut encoder = device.create_command_encoder(&Default::default());
    encoder.copy_texture_to_buffer(
        frame.as_image_copy(),
        wgpu::TexelCopyBufferInfo { buffer, layout },
        frame.size(),
    );
    encoder.map_buffer_on_submit(buffer, wgpu::MapMode::Read, .., drop);
    queue.submit([encoder.finish()]);
    device.poll(wgpu::PollType::wait_indefinitely())?;
    Ok(image::save_buffer(path, &buffer.get_mapped_range(..)?, WIDTH, HEIGHT, image::ColorType::Rgba8)?)
}
