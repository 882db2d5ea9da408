//! A WebGPU device and the canvas that it draws on.

use std::sync::{Arc, OnceLock};

use wasm_bindgen::JsError;
use web_sys::HtmlCanvasElement;

pub struct Screen {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    surface: wgpu::Surface<'static>,
    configuration: wgpu::SurfaceConfiguration,
    /// The first thing to go wrong with the device.
    failure: Arc<OnceLock<String>>,
}

impl Screen {
    /// Gives `None` if the browser has no WebGPU, or no adapter for it.
    pub async fn open(canvas: HtmlCanvasElement) -> Result<Option<Self>, JsError> {
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle());
        let Ok(adapter) = instance.request_adapter(&Default::default()).await else { return Ok(None) };
        let (device, queue) = adapter.request_device(&Default::default()).await?;

        let failure = Arc::new(OnceLock::new());
        let (lost, invalid) = (Arc::clone(&failure), Arc::clone(&failure));
        device.set_device_lost_callback(move |_, why| drop(lost.set(format!("the GPU was lost: {why}"))));
        device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| drop(invalid.set(error.to_string()))));

        let surface = instance.create_surface(wgpu::SurfaceTarget::Canvas(canvas))?;
        // The first frame gives it a size.
        let configuration = surface
            .get_default_config(&adapter, 0, 0)
            .ok_or_else(|| JsError::new("the GPU cannot draw on this canvas"))?;
        Ok(Some(Self { device, queue, surface, configuration, failure }))
    }

    pub fn format(&self) -> wgpu::TextureFormat {
        self.configuration.format
    }

    pub fn next_frame(&mut self, size: [u32; 2]) -> Result<wgpu::SurfaceTexture, JsError> {
        if let Some(failure) = self.failure.get() {
            return Err(JsError::new(failure));
        }
        let longest = self.device.limits().max_texture_dimension_2d;
        let size = size.map(|side| side.clamp(1, longest));
        if size != [self.configuration.width, self.configuration.height] {
            [self.configuration.width, self.configuration.height] = size;
            self.surface.configure(&self.device, &self.configuration);
        }
        match self.surface.get_current_texture() {
            wgpu::CurrentSurfaceTexture::Success(frame) | wgpu::CurrentSurfaceTexture::Suboptimal(frame) => {
                Ok(frame)
            }
            _ => Err(JsError::new("the canvas gave no frame to draw on")),
        }
    }
}
