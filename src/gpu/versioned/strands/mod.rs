//! The public face of strands. `gpu/strands/` plans them.

mod bindings;
mod data;
mod draw;
mod frame;
mod stages;

use std::fmt;
use std::ops::Range;

pub use data::{StrandData, StrandNodes};
pub use draw::StrandDraw;
use stages::{Listed, Stages};

use super::vertex_layout::WgpuLayout;
use super::wgpu;
use crate::error::{Error, Result};
use crate::gpu::Binding;
use crate::layout::VertexLayout;
use crate::mesh::Mesh;
use crate::set::Stats;
use crate::strands::StrandOptions;

/// Bends one mesh along many splines whose nodes are in a buffer: ropes, hair or grass that a compute shader
/// simulates. The GPU measures, samples and deforms them, and the CPU does nothing for each one.
///
/// Call [`update`](Self::update) once a frame, after the simulation, then record each of
/// [`draws`](Self::draws) in as many passes as you like. It never submits, polls or blocks. After the device is
/// lost, make a new one.
///
/// A strand with a number that is NaN, infinite or beyond a [`Spline`](crate::Spline)'s limits draws nothing
/// for that frame, and the others are not affected.
///
/// ```
/// # #[cfg(feature = "wgpu-30")]
/// # mod example {
/// # use splinebend::wgpu_30::{StrandData, StrandNodes, Strands, wgpu};
/// # use splinebend::{Mesh, Result, StrandOptions, VertexLayout};
/// fn set_up(device: &wgpu::Device, tube: &Mesh) -> Result<Strands> {
///     // A thousand ropes of 16 nodes each.
///     Strands::new(device, tube, VertexLayout::default(), StrandOptions::new(1000, 16))
/// }
///
/// fn prepare(ropes: &mut Strands, particles: &wgpu::Buffer, encoder: &mut wgpu::CommandEncoder) -> Result<()> {
///     // The particles are an `array<vec3f>`.
///     ropes.update(StrandNodes::new(StrandData::buffer(particles).with_node_stride(16)), encoder)?;
///     Ok(())
/// }
///
/// fn draw(ropes: &Strands, pass: &mut wgpu::RenderPass) {
///     ropes.draws().for_each(|draw| draw.record(pass));
/// }
/// # }
/// ```
pub struct Strands {
    stages: Stages,
    layout: WgpuLayout,
}

impl Strands {
    /// Compiles the shaders, and makes the buffers for this mesh on every strand, with vertices in this layout. The
    /// device must have indirect draws, which only a few old ones lack: see wgpu's
    /// `DownlevelFlags::INDIRECT_EXECUTION`.
    ///
    /// # Errors
    ///
    /// - One of the [errors of the options](StrandOptions#errors) if they are not valid for the mesh.
    /// - [`Error::NoCompute`] if the device's limits are too low for the shaders, as on WebGL.
    /// - [`Error::TooLarge`] if all the vertices or all the indices do not fit the device's `max_buffer_size`, or
    ///   the mesh or one strand's samples do not fit a storage binding.
    /// - [`Error::InvalidLayout`] if the mesh's UVs do not fit the layout's format for them.
    /// - [`Error::DeviceFailed`] if a buffer cannot be mapped, as after the device is lost.
    pub fn new(
        device: &wgpu::Device,
        mesh: &Mesh,
        layout: VertexLayout,
        options: StrandOptions,
    ) -> Result<Self> {
        Ok(Self { stages: Stages::new(device, mesh, &layout, options)?, layout: WgpuLayout::new(&layout) })
    }

    /// Returns the options that the strands were made with.
    pub fn options(&self) -> StrandOptions {
        self.stages.jobs.sizes.options
    }

    /// Returns the vertex layout for your render pipelines. Shader locations count from 0 in the order of its
    /// attributes.
    pub fn vertex_buffer_layout(&self) -> wgpu::VertexBufferLayout<'_> {
        self.layout.borrowed()
    }

    /// Has the vertices written into your buffer, from byte `offset` on, and frees the buffer that it made. Yours
    /// needs `STORAGE` usage, and `VERTEX` for [`draws`](Self::draws). A new target is planned afresh and shows no
    /// motion for a frame; setting the same one again costs nothing.
    ///
    /// # Errors
    ///
    /// - [`Error::TargetNotStorage`] if the buffer lacks `STORAGE` usage.
    /// - [`Error::InvalidTarget`] unless `offset` is a multiple of 4.
    /// - [`Error::TargetTooSmall`] if the rest of the buffer cannot hold all the [vertices](Self::vertex_bytes).
    /// - [`Error::DeviceFailed`] if a buffer cannot be mapped, as after the device is lost.
    pub fn set_target(&mut self, buffer: &wgpu::Buffer, offset: u64) -> Result<()> {
        if !buffer.usage().contains(wgpu::BufferUsages::STORAGE) {
            return Err(Error::TargetNotStorage);
        }
        if !offset.is_multiple_of(4) {
            return Err(Error::InvalidTarget { problem: format!("byte {offset} must be a multiple of 4") });
        }
        let (needed, available) =
            (self.stages.jobs.sizes.vertex_bytes(), buffer.size().saturating_sub(offset));
        if needed > available {
            return Err(Error::TargetTooSmall { needed, available });
        }
        let target = Binding { buffer, bytes: offset..offset + needed };
        if target == self.stages.target.as_ref() { Ok(()) } else { self.stages.aim_at(target) }
    }

    /// Records a frame, and returns how much work that is. It is [`measure`](Self::measure), and then
    /// [`bend`](Self::bend) with no mask.
    ///
    /// # Errors
    ///
    /// [`Error::InvalidStrandData`], [`Error::TooLarge`] or [`Error::DeviceFailed`], as for
    /// [`measure`](Self::measure).
    pub fn update(&mut self, nodes: StrandNodes, encoder: &mut wgpu::CommandEncoder) -> Result<Stats> {
        let mut stats = self.measure(nodes, encoder)?;
        stats += self.bend(None, encoder)?;
        Ok(stats)
    }

    /// Records the first half of a frame: a compute pass that reads the nodes, takes a step of steady frames,
    /// and writes the [bounds](Self::bounds_buffer). A pass of yours can then cull by those.
    ///
    /// # Errors
    ///
    /// - [`Error::InvalidStrandData`] if some data is too short for the strands, has an offset or a stride that is
    ///   no multiple of 4, or is in a buffer that lacks [its usage](StrandData::buffer); or if ranges or roots have
    ///   gaps.
    /// - [`Error::TooLarge`] if one strand's nodes, or with ranges all of them, do not fit a storage binding, or a
    ///   slice does not fit a buffer.
    /// - [`Error::DeviceFailed`] if a staging buffer cannot be mapped, as after the device is lost.
    pub fn measure(&mut self, nodes: StrandNodes, encoder: &mut wgpu::CommandEncoder) -> Result<Stats> {
        self.stages.measure(&nodes, encoder)
    }

    /// Records the second half: a compute pass that writes the vertices of what was last measured.
    ///
    /// A mask has a u32 for each strand, and any but 0 skips it. It is left out of the draws, keeps its last
    /// vertices, and returns with no motion. The others are drawn in no fixed order. The stats count them all.
    ///
    /// Call it once a frame, with a mask that leaves what any view needs, shadows included. A second call would
    /// replace the draws, and bring the previous positions to rest.
    ///
    /// # Errors
    ///
    /// - [`Error::InvalidStrandData`] if the mask is too short, has gaps, has an offset that is no multiple of 4,
    ///   or is in a buffer that lacks `COPY_SRC` usage.
    /// - [`Error::DeviceFailed`] if a staging buffer cannot be mapped, as after the device is lost.
    pub fn bend(&mut self, mask: Option<StrandData>, encoder: &mut wgpu::CommandEncoder) -> Result<Stats> {
        self.stages.bend(mask, encoder)
    }

    /// Makes the next frame like a first one, with no motion and no past for steady frames. Call it after a
    /// teleport, and after dropping an updated encoder.
    pub fn reset(&mut self) {
        self.stages.resets = self.stages.resets.wrapping_add(1);
        self.stages.listed = Listed::Unknown;
    }

    /// Has each frame write these timestamps: as `measure` begins, and as `bend` ends.
    pub fn set_timestamp_writes(&mut self, writes: Option<wgpu::ComputePassTimestampWrites>) {
        self.stages.driver.set_timestamp_writes(writes);
    }

    /// One draw for each primitive of the mesh, whatever the number of strands.
    pub fn draws(&self) -> impl ExactSizeIterator<Item = StrandDraw<'_>> {
        self.stages.draws.iter().map(|range| StrandDraw { stages: &self.stages, range })
    }

    /// The buffer that the vertices are written to: strand after strand, and within each copy after copy.
    /// Unless it is yours, it has `VERTEX`, `STORAGE` and `COPY_SRC` usage.
    pub fn vertex_buffer(&self) -> &wgpu::Buffer {
        &self.stages.target.buffer
    }

    /// Returns the range of all the vertices in the vertex buffer, in bytes. The vertices of a strand that draws
    /// nothing are all at zero.
    pub fn vertex_bytes(&self) -> Range<u64> {
        self.stages.target.bytes.clone()
    }

    /// Returns the number of vertices on one strand. A vertex's index divided by this is its strand's number.
    pub fn vertices_per_strand(&self) -> u32 {
        self.stages.jobs.sizes.vertices
    }

    /// Returns a buffer with a box around each strand's vertices, in scene units, as WGSL's
    /// `struct { min: vec3f, max: vec3f }` of 32 bytes. A box's `min` is above its `max` if the strand draws
    /// nothing. The buffer has `STORAGE` and `COPY_SRC` usage.
    pub fn bounds_buffer(&self) -> &wgpu::Buffer {
        &self.stages.bounds
    }
}

impl fmt::Debug for Strands {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Strands").field("options", &self.options()).finish_non_exhaustive()
    }
}
