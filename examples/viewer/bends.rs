//! Drawing a set of bends. Each pass is one multi-draw of the buffer that the pool wrote.

use splinebend::wgpu_30::{MultiDraw, Pool, wgpu};
use splinebend::{BendSet, Result, VertexLayout};

use super::{Look, Subject};

pub trait Animation: Sized {
    const LOOK: Look;

    fn new() -> Result<Self>;

    /// Moves everything to where it is at a time, in seconds. This is called once a frame.
    fn at(&mut self, seconds: f64) -> Result<&BendSet>;
}

pub struct Bends<A> {
    animation: A,
    pool: Pool,
    draws: MultiDraw,
}

impl<A: Animation> Subject for Bends<A> {
    const LOOK: Look = A::LOOK;

    fn new(device: &wgpu::Device, layout: VertexLayout) -> Result<Self> {
        Ok(Self {
            animation: A::new()?,
            pool: Pool::with_single_buffer(device, layout)?,
            draws: MultiDraw::new(device),
        })
    }

    fn vertex_buffer_layout(&self) -> wgpu::VertexBufferLayout<'_> {
        self.pool.vertex_buffer_layout()
    }

    fn update(&mut self, seconds: f64, _: &wgpu::Queue, encoder: &mut wgpu::CommandEncoder) -> Result<()> {
        self.pool.update(self.animation.at(seconds)?, encoder)?;
        self.draws.update(self.pool.draws().map(|draw| (draw, 0..1)), encoder)
    }

    fn draw(&self, pass: &mut wgpu::RenderPass) {
        self.draws.record(pass);
    }
}
