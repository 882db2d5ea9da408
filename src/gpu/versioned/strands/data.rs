//! What the caller gives strands each frame.

use std::fmt;

use super::wgpu;
use crate::error::{Error, Result};
use crate::gpu::strands::Placing;
use crate::gpu::strands::params::{HAS_ORIENTATIONS, HAS_RANGES, HAS_ROLLS, HAS_ROOTS, HAS_SCALES};

#[derive(Clone, Copy)]
pub(super) enum Store<'a> {
    Buffer(&'a wgpu::Buffer),
    Slice(&'a [u8]),
}

/// A value for each node, or for each strand, in a buffer or a slice. Offsets and strides are in bytes, and
/// are multiples of 4.
///
/// A node's value is at `offset + strand * strand_stride + node * node_stride`. The values of strands have an
/// offset and no gaps.
#[derive(Clone, Copy)]
pub struct StrandData<'a> {
    pub(super) store: Store<'a>,
    pub(super) placing: Placing,
}

impl<'a> StrandData<'a> {
    /// Takes the values from a buffer on the GPU. Those of nodes are read in place, and need `STORAGE` usage. Those
    /// of strands are copied on the GPU, and need `COPY_SRC`.
    pub fn buffer(buffer: &'a wgpu::Buffer) -> Self {
        Self { store: Store::Buffer(buffer), placing: Placing { size: buffer.size(), ..Placing::default() } }
    }

    /// Takes the values from a slice, which is uploaded through the encoder. An item may be a value or one of its
    /// numbers, and for nodes a struct that holds a value. **The bytes are read as they are, so convert `f64` to
    /// `f32` first.**
    pub fn slice<T: bytemuck::NoUninit>(items: &'a [T]) -> Self {
        let (size, item_size) = (size_of_val(items) as u64, Some(size_of::<T>() as u64));
        Self {
            store: Store::Slice(bytemuck::cast_slice(items)),
            placing: Placing { size, item_size, ..Placing::default() },
        }
    }

    /// Sets the byte at which the first value starts. The default is 0.
    #[must_use]
    pub fn with_offset(self, offset: u64) -> Self {
        Self { placing: Placing { offset, ..self.placing }, ..self }
    }

    /// Sets the byte at which the values end, if that is before the buffer does. [Ranges](StrandNodes::with_ranges)
    /// then reach no further.
    #[must_use]
    pub fn with_end(self, end: u64) -> Self {
        Self { placing: Placing { size: end.min(self.placing.size), ..self.placing }, ..self }
    }

    /// Sets the bytes from one node's value to the next. By default that is the size of a value, or of a slice's
    /// item if that is more. **For WGSL's `array<vec3f>` it is 16.**
    #[must_use]
    pub fn with_node_stride(self, stride: u64) -> Self {
        Self { placing: Placing { node_stride: Some(stride), ..self.placing }, ..self }
    }

    /// Sets the bytes from one strand's first node to the next strand's. By default each strand follows the last.
    /// With 0 they all share their values, such as a taper.
    #[must_use]
    pub fn with_strand_stride(self, stride: u64) -> Self {
        Self { placing: Placing { strand_stride: Some(stride), ..self.placing }, ..self }
    }

    pub(super) fn check_usage(
        &self,
        name: &str,
        needed: wgpu::BufferUsages,
        needed_name: &str,
    ) -> Result<()> {
        match self.store {
            Store::Buffer(buffer) if !buffer.usage().contains(needed) => Err(Error::InvalidStrandData {
                problem: format!(
                    "the buffer of {name} lacks {needed_name} usage; create it with BufferUsages::{needed_name}"
                ),
            }),
            _ => Ok(()),
        }
    }
}

impl fmt::Debug for StrandData<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_tuple("StrandData").field(&self.placing).finish()
    }
}

/// One attribute of the nodes.
#[derive(Clone, Copy, Debug)]
pub(super) struct NodeValues<'a> {
    pub name: &'static str,
    /// The f32 in one value.
    pub numbers: u64,
    /// What tells the shader of it.
    flag: u32,
    pub data: StrandData<'a>,
}

/// One frame's nodes, for [`Strands::update`](super::Strands::update). All numbers are f32, but for those of
/// ranges.
#[derive(Clone, Copy, Debug)]
pub struct StrandNodes<'a> {
    pub(super) positions: NodeValues<'a>,
    pub(super) scales: Option<NodeValues<'a>>,
    pub(super) twists: Option<NodeValues<'a>>,
    pub(super) ranges: Option<StrandData<'a>>,
    pub(super) roots: Option<StrandData<'a>>,
}

impl<'a> StrandNodes<'a> {
    /// Returns nodes at these positions, which are three numbers each, in scene units.
    pub fn new(positions: StrandData<'a>) -> Self {
        let positions = NodeValues { name: "positions", numbers: 3, flag: 0, data: positions };
        Self { positions, scales: None, twists: None, ranges: None, roots: None }
    }

    /// Gives each node two factors, for the mesh's width and height.
    #[must_use]
    pub fn with_scales(self, data: StrandData<'a>) -> Self {
        Self { scales: Some(NodeValues { name: "scales", numbers: 2, flag: HAS_SCALES, data }), ..self }
    }

    /// Gives each node one factor, for both the mesh's width and its height.
    #[must_use]
    pub fn with_uniform_scales(self, data: StrandData<'a>) -> Self {
        Self { scales: Some(NodeValues { name: "scales", numbers: 1, flag: HAS_SCALES, data }), ..self }
    }

    /// Gives each node a [roll](crate::Node::roll) in radians, in place of any orientation.
    #[must_use]
    pub fn with_rolls(self, data: StrandData<'a>) -> Self {
        Self { twists: Some(NodeValues { name: "rolls", numbers: 1, flag: HAS_ROLLS, data }), ..self }
    }

    /// Gives each node the simulation's own frame, in place of any roll: a quaternion as x, y, z and w, which
    /// takes X along the strand and Y to up. It is turned to the curve's tangent by the shortest rotation. Roots
    /// and a rest direction then play no part.
    #[must_use]
    pub fn with_orientations(self, data: StrandData<'a>) -> Self {
        Self {
            twists: Some(NodeValues { name: "orientations", numbers: 4, flag: HAS_ORIENTATIONS, data }),
            ..self
        }
    }

    /// Gives each strand two u32: its first node, and how many it has. So ropes tear and reel with no readback.
    ///
    /// Nodes are numbered strand after strand, with [`nodes`](crate::StrandOptions::nodes) to each, and a range
    /// may take any that the data holds. A strand draws nothing if it has under two, has too many, or runs past
    /// the data. One whose range changes shows no motion for that frame, and keeps its steady frames only if the
    /// two ranges overlap.
    #[must_use]
    pub fn with_ranges(self, data: StrandData<'a>) -> Self {
        Self { ranges: Some(data), ..self }
    }

    /// Gives each strand a quaternion that turns its rest pose, as a head turns its hair. That pose starts along
    /// the [rest direction](crate::StrandOptions::rest_direction), or else +X, with +Y up.
    #[must_use]
    pub fn with_roots(self, data: StrandData<'a>) -> Self {
        Self { roots: Some(data), ..self }
    }

    pub(super) fn flags(&self) -> u32 {
        let of_nodes = |values: Option<NodeValues>| values.map_or(0, |values| values.flag);
        let of_strands = self.ranges.map_or(0, |_| HAS_RANGES) | self.roots.map_or(0, |_| HAS_ROOTS);
        of_nodes(self.scales) | of_nodes(self.twists) | of_strands
    }
}
