//! What the examples that draw have in common: a renderer, and a window or image files to draw into.

#[allow(dead_code, reason = "the example of strands has no set")]
pub mod bends;
mod frames;
mod renderer;
mod window;

use glam::Vec3;
use splinebend::VertexLayout;
use splinebend::wgpu_30::wgpu;

pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// How a subject is seen.
#[derive(Clone, Copy)]
pub struct Look {
    pub eye: Vec3,
    pub target: Vec3,
    /// How far from the target shadows are cast.
    pub radius: f32,
    /// The sRGB colour of the one texture, at each UV from 0 to 1.
    pub paint: fn([f32; 2]) -> [u8; 3],
    /// What each unit of distance along a spline adds to U.
    pub repeats_per_unit: f32,
}

/// What is drawn.
pub trait Subject: Sized {
    const LOOK: Look;

    /// Prepares to write vertices in this layout.
    fn new(device: &wgpu::Device, layout: VertexLayout) -> splinebend::Result<Self>;

    fn vertex_buffer_layout(&self) -> wgpu::VertexBufferLayout<'_>;

    /// Records what moves everything to where it is at a time, in seconds. This is called once a frame.
    fn update(
        &mut self,
        seconds: f64,
        queue: &wgpu::Queue,
        encoder: &mut wgpu::CommandEncoder,
    ) -> splinebend::Result<()>;

    /// This is called for the shadows, and again for the colour.
    fn draw(&self, pass: &mut wgpu::RenderPass);
}

/// Opens a window, or writes frames if the program's arguments are `FILE.png [FRAMES]`.
pub fn run<S: Subject>() -> Result<()> {
    let mut arguments = std::env::args().skip(1);
    match (arguments.next(), arguments.next()) {
        (None, _) => window::show::<S>(),
        (Some(path), count) => frames::write::<S>(path.as_ref(), count.map_or(Ok(1), |count| count.parse())?),
    }
}
