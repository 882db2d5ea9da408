//! 150 roots that bend every frame, with no readback.
//!
//! `cargo run --release --example roots` opens a window; add `-- frame.png` to write one frame.

#[path = "../common/mod.rs"]
mod common;
mod garden;
mod renderer;

use std::sync::Arc;
use std::time::Instant;

use garden::Garden;
use renderer::Renderer;
use splinebend::wgpu_30::{open_device, wgpu};
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::window::{Window, WindowId};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

struct Screen {
    window: Arc<Window>,
    surface: wgpu::Surface<'static>,
    configuration: wgpu::SurfaceConfiguration,
    renderer: Renderer,
}

impl Screen {
    fn open(event_loop: &ActiveEventLoop) -> Result<Self> {
        let window =
            Arc::new(event_loop.create_window(Window::default_attributes().with_title("splinebend roots"))?);
        let display = Box::new(event_loop.owned_display_handle());
        let instance =
            wgpu::Instance::new(wgpu::InstanceDescriptor::new_with_display_handle_from_env(display));
        let surface = instance.create_surface(window.clone())?;
        let options =
            wgpu::RequestAdapterOptions { compatible_surface: Some(&surface), ..Default::default() };
        let adapter = pollster::block_on(instance.request_adapter(&options))?;
        let (device, queue) = pollster::block_on(adapter.request_device(&Default::default()))?;
        let configuration = surface.get_default_config(&adapter, 0, 0).ok_or("the adapter cannot present")?;
        let renderer = Renderer::new(device, queue, configuration.format)?;
        Ok(Self { window, surface, configuration, renderer })
    }

    fn draw(&mut self, garden: &Garden) -> Result<()> {
        let size = self.window.inner_size();
        let (width, height) = (size.width.max(1), size.height.max(1));
        if (width, height) != (self.configuration.width, self.configuration.height) {
            (self.configuration.width, self.configuration.height) = (width, height);
            self.surface.configure(&self.renderer.device, &self.configuration);
        }
        match self.surface.get_current_texture() {
            wgpu::CurrentSurfaceTexture::Success(frame) | wgpu::CurrentSurfaceTexture::Suboptimal(frame) => {
                self.renderer.draw(&garden.set, &frame.texture)?;
                self.renderer.queue.present(frame);
            }
            // The next frame configures the surface again.
            _ => self.configuration.width = 0,
        }
        self.window.request_redraw();
        Ok(())
    }
}

struct App {
    garden: Garden,
    start: Instant,
    screen: Option<Screen>,
}

impl winit::application::ApplicationHandler for App {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        self.screen = Some(Screen::open(event_loop).expect("a window with a GPU"));
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        match (event, &mut self.screen) {
            (WindowEvent::CloseRequested, _) => event_loop.exit(),
            (WindowEvent::RedrawRequested, Some(screen)) => {
                self.garden.animate(self.start.elapsed().as_secs_f64()).expect("finite nodes");
                screen.draw(&self.garden).expect("a frame");
            }
            _ => {}
        }
    }
}

fn write_frame(mut garden: Garden, path: &str) -> Result<()> {
    let (width, height, format) = (1280, 720, wgpu::TextureFormat::Rgba8UnormSrgb);
    let (device, queue) = open_device()?;
    let frame = renderer::texture(&device, [width, height], format, 1, wgpu::TextureUsages::COPY_SRC);
    garden.animate(3.5)?;
    Renderer::new(device.clone(), queue.clone(), format)?.draw(&garden.set, frame.texture())?;

    let (size, usage) =
        (u64::from(4 * width * height), wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST);
    let buffer = &device.create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size,
        usage,
        mapped_at_creation: false,
    });
    let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * width), ..Default::default() };
    let mut encoder = device.create_command_encoder(&Default::default());
    encoder.copy_texture_to_buffer(
        frame.texture().as_image_copy(),
        wgpu::TexelCopyBufferInfo { buffer, layout },
        frame.texture().size(),
    );
    encoder.map_buffer_on_submit(buffer, wgpu::MapMode::Read, .., drop);
    queue.submit([encoder.finish()]);
    device.poll(wgpu::PollType::wait_indefinitely())?;
    Ok(image::save_buffer(path, &buffer.get_mapped_range(..)?, width, height, image::ColorType::Rgba8)?)
}

fn main() -> Result<()> {
    let garden = Garden::new()?;
    match std::env::args().nth(1) {
        Some(path) => write_frame(garden, &path),
        None => Ok(EventLoop::new()?.run_app(&mut App { garden, start: Instant::now(), screen: None })?),
    }
}
