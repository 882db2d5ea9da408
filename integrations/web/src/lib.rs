//! The page's wasm module: an anemone in sea grass, bent by compute shaders and drawn on WebGPU.

mod anemone;
mod comparison;
mod grass;
mod renderer;
mod screen;

use splinebend::VertexLayout;
use splinebend::wgpu_30::Pool;
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::future_to_promise;
use web_sys::HtmlCanvasElement;
use web_sys::js_sys::Promise;

use anemone::Anemone;
use comparison::Snapshot;
use grass::Grass;
use renderer::Renderer;
use screen::Screen;

#[wasm_bindgen]
pub struct Demo {
    screen: Screen,
    anemone: Anemone,
    grass: Grass,
    layout: VertexLayout,
    pool: Pool,
    renderer: Renderer,
}

#[wasm_bindgen]
impl Demo {
    /// Gives nothing if the browser has no WebGPU.
    pub async fn open(canvas: HtmlCanvasElement) -> Result<Option<Demo>, JsError> {
        console_error_panic_hook::set_once();
        let Some(screen) = Screen::open(canvas).await? else { return Ok(None) };
        let layout = VertexLayout::packed(&renderer::ATTRIBUTES)?;
        let pool = Pool::new(&screen.device, layout.clone())?;
        let renderer = Renderer::new(&screen.device, screen.format(), pool.vertex_buffer_layout());
        let grass = Grass::new(&screen.device, layout.clone())?;
        Ok(Some(Self { screen, anemone: Anemone::new()?, grass, layout, pool, renderer }))
    }

    /// Bends and draws one frame, of a size in device pixels.
    pub fn draw(&mut self, seconds: f64, width: u32, height: u32) -> Result<(), JsError> {
        self.anemone.animate(seconds)?;
        let frame = self.screen.next_frame([width, height])?;
        let Screen { device, queue, .. } = &self.screen;
        let mut encoder = device.create_command_encoder(&Default::default());
        self.pool.update(&self.anemone.set, &mut encoder)?;
        self.grass.update(&self.screen, seconds, &mut encoder)?;
        self.renderer.draw(&self.screen, &mut encoder, &frame.texture, |pass| {
            self.pool.draws().for_each(|draw| draw.record(pass, 0..1));
            self.grass.strands.draws().for_each(|draw| draw.record(pass));
        });
        queue.submit([encoder.finish()]);
        queue.present(frame);
        Ok(())
    }

    /// Promises a `Comparison` of the anemone's vertices in the last frame. Drawing may go on meanwhile.
    pub fn compare(&self) -> Result<Promise, JsError> {
        let snapshot = Snapshot::take(&self.screen, &self.pool, &self.anemone.set, &self.layout)?;
        Ok(future_to_promise(async { Ok(snapshot.compare().await?.into()) }))
    }
}
