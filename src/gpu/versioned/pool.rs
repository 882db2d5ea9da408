//! The public face of `gpu::Pool`.

use std::fmt;

use super::draw::Draw;
use super::driver::{WgpuDriver, recorder};
use super::vertex_layout::WgpuLayout;
use super::wgpu;
use crate::error::{Error, Result};
use crate::gpu;
use crate::layout::VertexLayout;
use crate::set::{BendId, BendSet, Stats};

/// Keeps vertex and index buffers for every bend of a set, ready to draw.
///
/// Call [`update`](Self::update) once a frame, then record each of [`draws`](Self::draws) in as many
/// passes as you like. It never submits, polls or blocks. After the device is lost, make a new one
/// from the same set.
///
/// ```
/// # #[cfg(feature = "wgpu-30")]
/// # mod example {
/// # use splinebend::wgpu_30::{Pool, wgpu};
/// # use splinebend::{BendSet, Result, VertexLayout};
/// fn set_up(device: &wgpu::Device) -> Result<Pool> {
///     // Build your render pipeline with the pool's `vertex_buffer_layout()`.
///     Pool::new(device, VertexLayout::default())
/// }
///
/// fn prepare(pool: &mut Pool, set: &BendSet, encoder: &mut wgpu::CommandEncoder) -> Result<()> {
///     pool.update(set, encoder)?;
///     Ok(())
/// }
///
/// fn draw(pool: &Pool, pass: &mut wgpu::RenderPass) {
///     pool.draws().for_each(|draw| draw.record(pass, 0..1));
/// }
/// # }
/// ```
pub struct Pool {
    pool: gpu::Pool<WgpuDriver>,
    layout: WgpuLayout,
}

impl Pool {
    /// Returns an empty pool, and compiles the compute shader for vertices in this layout. The pool grows by adding
    /// buffers, and follows the first set that it is given.
    ///
    /// # Errors
    ///
    /// [`Error::NoCompute`] if the device's limits are too low for the shader, as on WebGL.
    pub fn new(device: &wgpu::Device, layout: VertexLayout) -> Result<Self> {
        Self::create(device, &layout, false)
    }

    /// Returns a pool that keeps to one vertex buffer and one index buffer, so that any of its draws can share a
    /// [`MultiDraw`](super::MultiDraw). It grows by moving to larger ones, with a copy on the GPU.
    ///
    /// All its bends together must fit the device's `max_buffer_size`, or an update gives [`Error::TooLarge`].
    ///
    /// # Errors
    ///
    /// [`Error::NoCompute`] if the device's limits are too low for the shader, as on WebGL.
    pub fn with_single_buffer(device: &wgpu::Device, layout: VertexLayout) -> Result<Self> {
        Self::create(device, &layout, true)
    }

    fn create(device: &wgpu::Device, layout: &VertexLayout, is_single: bool) -> Result<Self> {
        let recorder = recorder(device, layout)?;
        // Compiled now, and not in the frame that adds the first bend.
        recorder.driver.pipeline(gpu::Kernel::Indices);
        Ok(Self {
            pool: gpu::Pool::new(recorder, layout.has_motion(), is_single),
            layout: WgpuLayout::new(layout),
        })
    }

    /// Returns the vertex layout for your render pipelines. Shader locations count from 0 in the order of its
    /// attributes.
    pub fn vertex_buffer_layout(&self) -> wgpu::VertexBufferLayout<'_> {
        self.layout.borrowed()
    }

    /// Records the uploads and the one compute pass that write whatever has changed since the last update, and
    /// returns how much that is. If nothing has changed it records nothing. Submit encoders in the order that they
    /// were updated.
    ///
    /// # Errors
    ///
    /// Nothing is recorded after any of these:
    ///
    /// - [`Error::WrongSet`] if this pool already follows another set.
    /// - [`Error::TooLarge`] or [`Error::InvalidLayout`] if a bend fails its [`check`](Self::check), or the bends
    ///   together outgrow a single-buffer pool. Such bends can be [skipped](Self::set_skip_bad_bends).
    /// - [`Error::DeviceFailed`] if a staging buffer cannot be mapped, as after the device is lost.
    pub fn update(&mut self, set: &BendSet, encoder: &mut wgpu::CommandEncoder) -> Result<Stats> {
        self.pool.update(set, encoder)
    }

    /// Checks one bend as an update would. When an update is refused, this finds the bends at fault, unless they
    /// are too large only together. A paused bend passes.
    ///
    /// # Errors
    ///
    /// - [`Error::StaleHandle`] if the bend was removed or belongs to another set.
    /// - [`Error::TooLarge`] if its vertices, indices or samples do not fit the device's buffers.
    /// - [`Error::InvalidLayout`] if its UVs do not fit the layout's format for them.
    pub fn check(&self, set: &BendSet, bend: BendId) -> Result<()> {
        self.pool.check(set, bend)
    }

    /// Sets whether an update leaves out a bend that it would refuse, and writes the others. By default it writes
    /// every bend or none. One that is [`skipped`](Self::skipped) has no draws.
    pub fn set_skip_bad_bends(&mut self, skip: bool) {
        self.pool.follower.set_skip_bad_bends(skip);
    }

    /// The bends that are [left out](Self::set_skip_bad_bends) as of the last update, and why. Each is tried
    /// again whenever anything changes, and returns with no motion.
    pub fn skipped(&self) -> impl ExactSizeIterator<Item = (BendId, &Error)> {
        self.pool.follower.skipped()
    }

    /// Sets whether the samples of a large update are built on rayon's threads. They are by default, if the `rayon`
    /// feature is on. The result is the same either way.
    pub fn set_parallel(&mut self, parallel: bool) {
        self.pool.recorder.threads.are_allowed = parallel;
    }

    /// Has the compute pass write these timestamps, in each update that records one. `None` stops that.
    pub fn set_timestamp_writes(&mut self, writes: Option<wgpu::ComputePassTimestampWrites>) {
        self.pool.recorder.driver.set_timestamp_writes(writes);
    }

    /// Makes the next update write everything that is not paused, and leaves nothing to draw until then.
    /// Call it after dropping an updated encoder.
    pub fn invalidate(&mut self) {
        self.pool.invalidate();
    }

    /// Gives back the memory that the pool no longer needs, as after a level is unloaded.
    ///
    /// The buffers of source meshes, samples and staging go at once, and later updates make what they need.
    /// The next update moves the vertices and indices into buffers that just hold them, so for that frame
    /// the pool has both. Paused bends and motion vectors are kept.
    pub fn shrink_to_fit(&mut self) {
        self.pool.shrink_to_fit();
    }

    /// Returns one draw for each primitive of each bend, as of the last update.
    pub fn draws(&self) -> impl Iterator<Item = Draw<'_>> {
        self.pool.draws().map(|range| Draw { range, stride: self.layout.stride })
    }

    /// Returns the draws of one bend. There are none if it has no copies, or was not in the last update's set.
    pub fn draws_of(&self, bend: BendId) -> impl Iterator<Item = Draw<'_>> {
        self.pool.draws_of(bend).map(|range| Draw { range, stride: self.layout.stride })
    }

    /// Returns the size of all the vertex and index buffers together, in bytes.
    pub fn buffer_bytes(&self) -> u64 {
        self.pool.buffer_bytes()
    }
}

impl fmt::Debug for Pool {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Pool").field("buffer_bytes", &self.buffer_bytes()).finish_non_exhaustive()
    }
}
