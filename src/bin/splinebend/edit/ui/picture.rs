//! The preview, as a texture that egui can show.

use std::sync::mpsc;

use eframe::egui::TextureId;
use eframe::egui_wgpu::RenderState;
use eframe::wgpu;

use crate::Result;
use crate::edit::mirror::Mirror;
use crate::edit::orbit::Orbit;
use crate::edit::workbench::Workbench;
use crate::preview::{Canvas, Renderer, catch_failures};

/// A slip in a gap or a tolerance could otherwise bring the window to a crawl.
const FIRST_VERTEX_LIMIT: u64 = 5_000_000;

pub struct Picture {
    /// A stage whose bends have more vertices is not drawn.
    pub vertex_limit: u64,
    gpu: RenderState,
    /// What the device reported, which by default would end the program and lose the edits.
    failures: mpsc::Receiver<String>,
    renderer: Renderer,
    target: Option<Target>,
    mirror: Mirror,
    /// The view that the target shows.
    drawn: Option<Orbit>,
}

struct Target {
    size: [u32; 2],
    canvas: Canvas,
    /// The canvas's bytes in a format that is not decoded when sampled, as egui needs.
    encoded: wgpu::Texture,
    id: TextureId,
}

impl Picture {
    pub fn new(gpu: RenderState) -> splinebend::Result<Self> {
        let renderer = Renderer::new(&gpu.device, &gpu.queue)?;
        let failures = catch_failures(&gpu.device);
        Ok(Self {
            vertex_limit: FIRST_VERTEX_LIMIT,
            gpu,
            failures,
            renderer,
            target: None,
            mirror: Mirror::default(),
            drawn: None,
        })
    }

    pub fn texture(&self) -> Option<TextureId> {
        self.target.as_ref().map(|target| target.id)
    }

    /// Draws again if the scene, the view or the size in pixels has changed.
    pub fn update(&mut self, bench: &Workbench, orbit: &Orbit, pixels: [u32; 2]) -> Result<()> {
        if let Some(failure) = self.failures.try_iter().last() {
            return Err(format!("the GPU failed ({failure}); save, and open the editor again").into());
        }
        let size = pixels.map(|side| side.clamp(1, self.gpu.device.limits().max_texture_dimension_2d));
        if let Some(old) = self.target.take_if(|target| target.size != size) {
            self.gpu.renderer.write().free_texture(&old.id);
            self.drawn = None;
        }
        let has_changed = bench.stage().vertices <= self.vertex_limit && self.mirror.follow(bench)?;
        let is_drawn = self.drawn.replace(*orbit) == Some(*orbit) && !has_changed;
        let Some(stage) = self.mirror.stage().filter(|_| !is_drawn) else { return Ok(()) };
        if has_changed {
            self.renderer.set_materials(&stage.materials);
        }
        let Target { canvas, encoded, .. } = self.target.get_or_insert_with(|| Target::new(&self.gpu, size));
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        self.renderer.draw(
            &self.mirror.set,
            &stage.extent,
            &orbit.camera(stage.origin),
            canvas,
            &mut encoder,
        )?;
        encoder.copy_texture_to_texture(
            canvas.picture.texture().as_image_copy(),
            encoded.as_image_copy(),
            encoded.size(),
        );
        self.gpu.queue.submit([encoder.finish()]);
        Ok(())
    }
}

impl Target {
    fn new(gpu: &RenderState, size: [u32; 2]) -> Self {
        let canvas = Canvas::new(&gpu.device, size);
        let picture = canvas.picture.texture();
        let encoded = gpu.device.create_texture(&wgpu::TextureDescriptor {
            label: Some("viewport"),
            size: picture.size(),
            mip_level_count: 1,
            sample_count: 1,
            dimension: picture.dimension(),
            format: picture.format().remove_srgb_suffix(),
            usage: wgpu::TextureUsages::COPY_DST | wgpu::TextureUsages::TEXTURE_BINDING,
            view_formats: &[],
        });
        let view = encoded.create_view(&Default::default());
        let id = gpu.renderer.write().register_native_texture(&gpu.device, &view, wgpu::FilterMode::Nearest);
        Self { size, canvas, encoded, id }
    }
}
