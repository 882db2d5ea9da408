//! The public face of `gpu::Bender`.

use std::fmt;
use std::ops::Range;

use super::driver::{WgpuDriver, recorder};
use super::wgpu;
use crate::error::{Error, Result};
use crate::gpu;
use crate::layout::VertexLayout;
use crate::set::{BendId, BendSet, Stats};

/// Writes the bends of a set into buffers that you own, and leaves their other bytes alone.
///
/// Give each bend a target, then call [`update`](Self::update) once a frame, before the passes that
/// draw. It never submits, polls or blocks. After the device is lost, make a new one from the same
/// set. To have the buffers managed for you, use a [`Pool`](super::Pool).
///
/// ```
/// # #[cfg(feature = "wgpu-30")]
/// # mod example {
/// # use splinebend::wgpu_30::{Bender, wgpu};
/// # use splinebend::{BendId, BendSet, Result, VertexLayout};
/// fn set_up(device: &wgpu::Device, set: &BendSet, bend: BendId, vertices: &wgpu::Buffer) -> Result<Bender> {
///     let layout = VertexLayout::default();
///     let bytes = set.vertex_count(bend)? * u64::from(layout.stride());
///     let mut bender = Bender::new(device, layout)?;
///     bender.set_target(set, bend, vertices, 0..bytes)?;
///     Ok(bender)
/// }
///
/// fn prepare(bender: &mut Bender, set: &BendSet, encoder: &mut wgpu::CommandEncoder) -> Result<()> {
///     bender.update(set, encoder)?;
///     Ok(())
/// }
/// # }
/// ```
pub struct Bender(gpu::Bender<WgpuDriver>);

impl Bender {
    /// Returns a bender with no targets, and compiles the compute shader for vertices in this layout. It follows
    /// the first set that it is given.
    ///
    /// # Errors
    ///
    /// [`Error::NoCompute`] if the device's limits are too low for the shader, as on WebGL.
    pub fn new(device: &wgpu::Device, layout: VertexLayout) -> Result<Self> {
        Ok(Self(gpu::Bender::new(recorder(device, &layout)?, layout.has_motion())))
    }

    /// Says which bytes of which buffer a bend may fill, from their start, copy after copy. The
    /// buffer needs `STORAGE` usage. Setting the same target again costs nothing. A bend without a target
    /// is not written, and one whose target overlaps another's at an update gets [`Error::InvalidTarget`].
    ///
    /// Start at a multiple of the stride if you can. Any other target is written a word at a time, by a
    /// second shader that is compiled when it is first needed.
    ///
    /// # Errors
    ///
    /// - [`Error::TargetNotStorage`] if the buffer lacks `STORAGE` usage.
    /// - [`Error::InvalidTarget`] unless `bytes` starts at a multiple of 4, runs forwards and lies within the
    ///   buffer.
    /// - [`Error::StaleHandle`] if the bend was removed or belongs to another set.
    /// - [`Error::WrongSet`] if this bender already follows another set.
    pub fn set_target(
        &mut self,
        set: &BendSet,
        bend: BendId,
        buffer: &wgpu::Buffer,
        bytes: Range<u64>,
    ) -> Result<()> {
        if !buffer.usage().contains(wgpu::BufferUsages::STORAGE) {
            return Err(Error::TargetNotStorage);
        }
        self.0.set_target(set, bend, buffer, bytes)
    }

    /// Stops writing a bend. Removing it from the set does that too.
    pub fn remove_target(&mut self, bend: BendId) {
        self.0.targets.remove(bend);
    }

    /// Records the uploads and the one compute pass that write whatever has changed since the last update, and
    /// returns how much that is. If nothing has changed it records nothing. Submit encoders in the order that they
    /// were updated.
    ///
    /// # Errors
    ///
    /// Nothing is recorded after any of these:
    ///
    /// - [`Error::WrongSet`] if this bender already follows another set.
    /// - [`Error::TargetTooSmall`], [`Error::InvalidTarget`], [`Error::TooLarge`] or [`Error::InvalidLayout`] if a
    ///   bend fails its [`check`](Self::check). Such bends can be [skipped](Self::set_skip_bad_bends).
    /// - [`Error::DeviceFailed`] if a staging buffer cannot be mapped, as after the device is lost.
    pub fn update(&mut self, set: &BendSet, encoder: &mut wgpu::CommandEncoder) -> Result<Stats> {
        self.0.update(set, encoder)
    }

    /// Checks one bend as an update would. When an update is refused, this finds the bends at fault. A bend that is
    /// paused or has no target passes.
    ///
    /// # Errors
    ///
    /// - [`Error::TargetTooSmall`] if the bend's vertices do not fit its target.
    /// - [`Error::InvalidTarget`] if the target overlaps one that another bend has been written to.
    /// - [`Error::TooLarge`] if the bend has more than `i32::MAX` vertices, or its samples do not fit the device.
    /// - [`Error::InvalidLayout`] if its UVs do not fit the layout's format for them.
    /// - [`Error::StaleHandle`] if it has a target, but is not in this set.
    pub fn check(&self, set: &BendSet, bend: BendId) -> Result<()> {
        self.0.check(set, bend)
    }

    /// Sets whether an update leaves out a bend that it would refuse, and writes the others. By default it writes
    /// every bend or none. The bytes of one that is [`skipped`](Self::skipped) are left as they were.
    pub fn set_skip_bad_bends(&mut self, skip: bool) {
        self.0.targets.follower.set_skip_bad_bends(skip);
    }

    /// The bends that are [left out](Self::set_skip_bad_bends) as of the last update, and why. Each is tried
    /// again whenever anything changes, and returns with no motion.
    pub fn skipped(&self) -> impl ExactSizeIterator<Item = (BendId, &Error)> {
        self.0.targets.follower.skipped()
    }

    /// Sets whether the samples of a large update are built on rayon's threads. They are by default, if the `rayon`
    /// feature is on. The result is the same either way.
    pub fn set_parallel(&mut self, parallel: bool) {
        self.0.recorder.threads.are_allowed = parallel;
    }

    /// Has the compute pass write these timestamps, in each update that records one. `None` stops that.
    pub fn set_timestamp_writes(&mut self, writes: Option<wgpu::ComputePassTimestampWrites>) {
        self.0.recorder.driver.set_timestamp_writes(writes);
    }

    /// Makes the next update write everything that is not paused. Call it after dropping an updated encoder.
    pub fn invalidate(&mut self) {
        self.0.invalidate();
    }

    /// Frees the buffers of source meshes, samples and staging, which otherwise stay as large as they have
    /// ever been. Later updates make what they need, and upload again the meshes that they bend.
    pub fn shrink_to_fit(&mut self) {
        self.0.shrink_to_fit();
    }
}

impl fmt::Debug for Bender {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Bender").finish_non_exhaustive()
    }
}
