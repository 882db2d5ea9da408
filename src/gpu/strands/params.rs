//! The Rust side of `shaders/strands/`.

use bytemuck::{Pod, Zeroable};

use crate::gpu::shaders::{Access, Shader, wgsl};
use crate::strands::{Spread, StrandOptions};

pub(crate) const HAS_RANGES: u32 = 1;
pub(crate) const HAS_SCALES: u32 = 2;
pub(crate) const HAS_ROLLS: u32 = 4;
pub(crate) const HAS_ORIENTATIONS: u32 = 8;
pub(crate) const HAS_ROOTS: u32 = 16;
pub(crate) const HAS_REST: u32 = 32;
pub(crate) const HAS_MASK: u32 = 64;
pub(crate) const HAS_RIGID_OVERHANG: u32 = 128;
pub(crate) const LISTS_VISIBLE: u32 = 256;

/// The table's rows for each strand, and for each node.
pub(crate) const BOUNDS_ROWS: u32 = 2;
pub(crate) const RECORD_ROWS: u32 = 2;
pub(crate) const NODE_ROWS: u32 = 5;
pub(crate) const HISTORY_ROWS: u32 = 2;
pub(crate) const ROW_BYTES: u64 = 16;

/// The words of `Visible` before its draws, and those of each draw.
pub(crate) const VISIBLE_HEADER_WORDS: u32 = 4;
pub(crate) const DRAW_WORDS: u32 = 6;

/// `table.wgsl` describes the fields of this and the next.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Field {
    pub first: u32,
    pub node_stride: u32,
    pub strand_stride: u32,
    pub component_stride: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Params {
    pub rest: [f32; 4],
    pub positions: Field,
    pub scales: Field,
    pub twists: Field,
    pub flags: u32,
    pub generation: u32,
    pub page_start: u32,
    pub first_strand: u32,
    pub strand_count: u32,
    pub max_nodes: u32,
    pub node_limit: u32,
    pub copies: u32,
    pub groups: u32,
    pub records_row: u32,
    pub ranges_row: u32,
    pub roots_row: u32,
    pub mask_row: u32,
    pub nodes_row: u32,
    pub history_row: u32,
    pub max_twist: f32,
    pub span: f32,
    pub radius: f32,
    pub overhang: f32,
    pub padding: f32,
}

/// The kernels that only strands have.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Stage {
    Measure,
    Sample,
    List,
}

impl Stage {
    pub fn shader(self, options: &StrandOptions) -> Shader {
        use Access::{Read, ReadWrite, Uniform};
        let is_by_node = ("IS_BY_NODE", options.spread == Spread::ByNode);
        let (source, entry_point, bindings, constants): (_, _, &[_], &[_]) = match self {
            Self::Measure => (
                wgsl!(
                    "strands/table",
                    "strands/rotations",
                    "strands/curve",
                    "strands/nodes",
                    "strands/measure",
                    "strands/steady"
                ),
                "measure",
                &[Uniform, ReadWrite, Read, Read, Read],
                &[is_by_node, ("IS_STEADY", options.max_twist.is_some())],
            ),
            Self::Sample => (
                wgsl!(
                    "strands/table",
                    "strands/rotations",
                    "strands/curve",
                    "strands/place",
                    "strands/pose",
                    "strands/visible",
                    "strands/sample"
                ),
                "sample",
                &[Uniform, Read, Read, ReadWrite, ReadWrite],
                &[is_by_node, ("IS_RIGID", options.rigid)],
            ),
            Self::List => {
                (wgsl!("strands/visible", "strands/list"), "list", &[Read, ReadWrite, Read, ReadWrite], &[])
            }
        };
        let constants = constants.iter().map(|&(name, is_on)| (name.into(), is_on.into())).collect();
        Shader { source: source.into(), entry_point, constants, bindings }
    }
}
