//! Where a frame's nodes are in the caller's bytes, and which part of those each dispatch binds.

use std::ops::Range;

use super::params::{Field, Params};
use super::sizes::Page;
use crate::error::{Error, Result, check_size};
use crate::gpu::driver::Limits;
use crate::gpu::job::WORKGROUP_SIZE;
use crate::strands::StrandOptions;

/// Where the caller says that some values are, in bytes.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Placing {
    /// Where the data ends.
    pub size: u64,
    /// That of one of a slice's items.
    pub item_size: Option<u64>,
    pub offset: u64,
    pub node_stride: Option<u64>,
    pub strand_stride: Option<u64>,
}

/// One attribute of the nodes, with its strides filled in. All is in bytes.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Strided {
    name: &'static str,
    value_size: u64,
    size: u64,
    offset: u64,
    node_stride: u64,
    strand_stride: u64,
    nodes: u64,
}

fn invalid(problem: String) -> Error {
    Error::InvalidStrandData { problem }
}

fn check_aligned(name: &str, what: &str, bytes: u64) -> Result<()> {
    if bytes.is_multiple_of(4) {
        return Ok(());
    }
    Err(invalid(format!("the {what} of the {name} is {bytes} bytes; use a multiple of 4")))
}

fn check_holds(name: &str, size: u64, needed: u64, options: &StrandOptions) -> Result<()> {
    if needed <= size {
        return Ok(());
    }
    Err(invalid(format!(
        "the {name} of {} strands need {needed} bytes, and there are {size}; give them all, or correct the offset and strides",
        options.capacity
    )))
}

/// Checks an array that has one value of this size for each strand, with no gaps.
pub(crate) fn check_per_strand(
    name: &str,
    placing: Placing,
    value_size: u64,
    options: &StrandOptions,
) -> Result<()> {
    // A slice of a value's own numbers is as good as a slice of values.
    let item_size = placing.item_size.filter(|&size| size > value_size);
    if let Some(stride) =
        placing.strand_stride.or(placing.node_stride).or(item_size).filter(|&stride| stride != value_size)
    {
        return Err(invalid(format!(
            "the {name} are {stride} bytes apart; pack them at {value_size} bytes a strand"
        )));
    }
    check_aligned(name, "offset", placing.offset)?;
    check_holds(
        name,
        placing.size,
        placing.offset.saturating_add(value_size * u64::from(options.capacity)),
        options,
    )
}

impl Strided {
    /// An attribute of this many f32.
    pub fn new(name: &'static str, numbers: u64, placing: Placing, options: &StrandOptions) -> Result<Self> {
        let (Placing { size, offset, .. }, value_size, nodes) = (placing, 4 * numbers, options.nodes.into());
        let node_stride = placing.node_stride.unwrap_or(placing.item_size.unwrap_or(0).max(value_size));
        let strand_stride = placing.strand_stride.unwrap_or(node_stride.saturating_mul(nodes));
        for (what, bytes) in
            [("offset", offset), ("node stride", node_stride), ("strand stride", strand_stride)]
        {
            check_aligned(name, what, bytes)?;
        }
        Ok(Self { name, value_size, size: size - size % 4, offset, node_stride, strand_stride, nodes })
    }

    /// From the first byte of some strands to their last.
    fn extent(&self, strands: u64) -> u64 {
        let one = self.node_stride.saturating_mul(self.nodes - 1).saturating_add(self.value_size);
        self.strand_stride.saturating_mul(strands - 1).saturating_add(one)
    }

    /// How many whole strands lie within this many bytes.
    fn strands_within(&self, bytes: u64) -> u64 {
        let Some(spare) = bytes.checked_sub(self.extent(1)) else { return 0 };
        spare.checked_div(self.strand_stride).map_or(u64::MAX, |more| more + 1)
    }

    /// How many nodes there are before the first that lies past the end.
    fn node_limit(&self) -> u32 {
        let bytes = self.size - self.offset;
        let strands = self.strands_within(bytes).min(u32::MAX.into());
        let spare =
            bytes.saturating_sub(strands.saturating_mul(self.strand_stride)).checked_sub(self.value_size);
        let nodes = spare.map_or(0, |spare| spare / self.node_stride.max(1) + 1);
        (strands * self.nodes + nodes.min(self.nodes - 1)).min(u32::MAX.into()) as u32
    }

    /// What to bind for some strands, or for all the nodes, and where they are in that.
    fn window(&self, strands: Option<Range<u64>>, alignment: u64) -> (Range<u64>, Field) {
        let first = self.offset + strands.as_ref().map_or(0, |strands| strands.start * self.strand_stride);
        let end = strands.map_or(self.size, |strands| first + self.extent(strands.end - strands.start));
        // A stride that does not fit is past the end of the binding, and so is never taken.
        let [node_stride, strand_stride] =
            [self.node_stride, self.strand_stride].map(|bytes| (bytes / 4) as u32);
        let field = Field {
            first: (first % alignment / 4) as u32,
            node_stride,
            strand_stride,
            component_stride: (self.value_size > 4).into(),
        };
        (first - first % alignment..end, field)
    }
}

/// A frame's positions, scales and twists. The positions stand in for either of the others that is missing.
pub(crate) struct Fields {
    fields: [Strided; 3],
    /// With ranges, any strand may read any node before this one.
    node_limit: Option<u32>,
    strands_per_dispatch: u32,
    strands_per_workgroup: u32,
    alignment: u64,
}

/// One dispatch of the measure stage.
pub(crate) struct Measuring {
    pub params: Params,
    /// The bytes to bind of each field.
    pub windows: [Range<u64>; 3],
    pub workgroups: u32,
}

impl Fields {
    /// Fails unless all that the shader may read is there, and can be bound.
    pub fn new(
        fields: [Strided; 3],
        has_ranges: bool,
        options: &StrandOptions,
        limits: &Limits,
    ) -> Result<Self> {
        let strands_per_workgroup = (WORKGROUP_SIZE / options.nodes).max(1);
        let mut most = u64::from(limits.workgroups) * u64::from(strands_per_workgroup);
        for field in &fields {
            let Strided { name, size, offset, value_size, .. } = *field;
            if has_ranges {
                check_holds(name, size, offset.saturating_add(value_size), options)?;
                let bound = size - (offset - offset % limits.binding_alignment);
                let remedy = "say where they end with StrandData::with_end, or use several Strands";
                check_size("the bytes of nodes that ranges can reach", bound, limits.binding_bytes, remedy)?;
            } else {
                check_holds(
                    name,
                    size,
                    offset.saturating_add(field.extent(options.capacity.into())),
                    options,
                )?;
                let room = limits.binding_bytes - limits.binding_alignment;
                check_size(
                    "the bytes that one strand's nodes span",
                    field.extent(1),
                    room,
                    "use a smaller node stride",
                )?;
                most = most.min(field.strands_within(room));
            }
        }
        let node_limit = has_ranges.then(|| fields.iter().map(Strided::node_limit).fold(u32::MAX, u32::min));
        let strands_per_dispatch = most.min(options.capacity.into()) as u32;
        Ok(Self {
            fields,
            node_limit,
            strands_per_dispatch,
            strands_per_workgroup,
            alignment: limits.binding_alignment,
        })
    }

    pub fn dispatches(&self, page: &Page) -> impl Iterator<Item = Measuring> {
        (0..page.params.strand_count).step_by(self.strands_per_dispatch as usize).map(|first_strand| {
            let strand_count = self.strands_per_dispatch.min(page.params.strand_count - first_strand);
            let first = u64::from(page.params.page_start + first_strand);
            let strands = self.node_limit.is_none().then_some(first..first + u64::from(strand_count));
            let windows = self.fields.map(|field| field.window(strands.clone(), self.alignment));
            let [positions, scales, twists] = windows.each_ref().map(|&(_, field)| field);
            let node_limit = self.node_limit.unwrap_or(0);
            Measuring {
                params: Params {
                    positions,
                    scales,
                    twists,
                    first_strand,
                    strand_count,
                    node_limit,
                    ..page.params
                },
                windows: windows.map(|(bytes, _)| bytes),
                workgroups: strand_count.div_ceil(self.strands_per_workgroup),
            }
        })
    }
}
