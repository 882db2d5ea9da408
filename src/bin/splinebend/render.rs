//! `splinebend render`.

use image::codecs::png::PngEncoder;
use image::{Rgb, RgbImage};
use splinebend::io::{Scene, replace_file};
use splinebend::wgpu_30::{open_device, wgpu};

use crate::args::{RenderArgs, require_extension};
use crate::preview::{Camera, Canvas, Extent, Renderer, catch_failures, with_one_origin};
use crate::{Result, messages};

pub fn run(args: &RenderArgs) -> Result<()> {
    require_extension(&args.output, "png")?;
    let scene = Scene::read(&args.scene, args.read.options())?;
    scene.notes().for_each(messages::warning);
    for object in scene.objects() {
        messages::warn_of_bend(&object.name, scene.warnings(object)?.iter());
    }

    let (device, queue) = open_device().map_err(|error| match error {
        splinebend::Error::NoAdapter { reason, .. } => {
            format!("no GPU is available to draw on ({reason}); install a driver, or Mesa's software one")
        }
        error => error.to_string(),
    })?;
    let failures = catch_failures(&device);
    let inputs = scene.inputs().to_vec();
    let picture = photograph(&device, &queue, scene, args);
    if let Ok(failure) = failures.try_recv() {
        return Err(format!("the GPU failed ({failure}); try a smaller picture or scene").into());
    }
    let picture = picture?;
    replace_file(&args.output, &inputs, |out| {
        picture.write_with_encoder(PngEncoder::new(out)).map_err(std::io::Error::other)
    })?;
    let adapter = device.adapter_info();
    messages::say(format!(
        "wrote {}: {} by {} pixels (gpu: {} on {})",
        args.output.display(),
        args.width,
        args.height,
        adapter.name,
        adapter.backend
    ));
    Ok(())
}

/// Frames the scene, draws it, and reads the pixels back.
fn photograph(
    device: &wgpu::Device,
    queue: &wgpu::Queue,
    scene: Scene,
    args: &RenderArgs,
) -> Result<RgbImage> {
    let RenderArgs { width, height, .. } = *args;
    let [yaw, pitch] = [args.yaw, args.pitch].map(|degrees| (degrees % 360.0).to_radians() as f32);
    let mut renderer = Renderer::new(device, queue)?;
    renderer.set_materials(scene.materials());
    let (set, _) = with_one_origin(scene)?;
    let extent = Extent::of(&set, set.bends(), [])?;
    let camera = Camera::framing(&extent, yaw, pitch, width as f32 / height as f32);
    let canvas = Canvas::new(device, [width, height]);
    let mut encoder = device.create_command_encoder(&Default::default());
    renderer.draw(&set, &extent, &camera, &canvas, &mut encoder)?;

    let row_bytes = (4 * width).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
    let pixels = device.create_buffer(&wgpu::BufferDescriptor {
        label: Some("pixels"),
        size: (row_bytes * height).into(),
        usage: wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST,
        mapped_at_creation: false,
    });
    let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(row_bytes), ..Default::default() };
    let texture = canvas.picture.texture();
    encoder.copy_texture_to_buffer(
        texture.as_image_copy(),
        wgpu::TexelCopyBufferInfo { buffer: &pixels, layout },
        texture.size(),
    );
    queue.submit([encoder.finish()]);
    pixels.map_async(wgpu::MapMode::Read, .., drop);
    device.poll(wgpu::PollType::wait_indefinitely())?;
    let bytes = pixels.get_mapped_range(..)?;
    Ok(RgbImage::from_fn(width, height, |x, y| {
        Rgb(std::array::from_fn(|i| bytes[(y * row_bytes + 4 * x) as usize + i]))
    }))
}
