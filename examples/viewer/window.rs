//! Showing a subject in a window.

use std::sync::Arc;
use std::time::Instant;

use splinebend::wgpu_30::wgpu;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::window::{Window, WindowId};

use super::renderer::Renderer;
use super::{Result, Subject};

struct Screen<S> {
    window: Arc<Window>,
    surface: wgpu::Surface<'static>,
    configuration: wgpu::SurfaceConfiguration,
    renderer: Renderer<S>,
}

impl<S: Subject> Screen<S> {
    fn open(event_loop: &ActiveEventLoop) -> Result<Self> {
        let window =
            Arc::new(event_loop.create_window(Window::default_attributes().with_title("splinebend"))?);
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

    fn draw(&mut self, seconds: f64) -> Result<()> {
        let size = self.window.inner_size();
        let (width, height) = (size.width.max(1), size.height.max(1));
        if (width, height) != (self.configuration.width, self.configuration.height) {
            (self.configuration.width, self.configuration.height) = (width, height);
            self.surface.configure(&self.renderer.device, &self.configuration);
        }
        match self.surface.get_current_texture() {
            wgpu::CurrentSurfaceTexture::Success(frame) | wgpu::CurrentSurfaceTexture::Suboptimal(frame) => {
                self.renderer.draw(seconds, &frame.texture)?;
                self.renderer.queue.present(frame);
            }
            // The next frame configures the surface again.
            _ => self.configuration.width = 0,
        }
        self.window.request_redraw();
        Ok(())
    }
}

struct App<S> {
    start: Instant,
    screen: Option<Screen<S>>,
}

impl<S: Subject> winit::application::ApplicationHandler for App<S> {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        self.screen = Some(Screen::open(event_loop).expect("a window with a GPU"));
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        match (event, &mut self.screen) {
            (WindowEvent::CloseRequested, _) => event_loop.exit(),
            (WindowEvent::RedrawRequested, Some(screen)) => {
                screen.draw(self.start.elapsed().as_secs_f64()).expect("a frame");
            }
            _ => {}
        }
    }
}

pub fn show<S: Subject>() -> Result<()> {
    Ok(EventLoop::new()?.run_app(&mut App::<S> { start: Instant::now(), screen: None })?)
}
