//! How large the strands' buffers are, and how the strands are split into pages that each fit a binding.

use std::ops::Range;

use super::params::{
    BOUNDS_ROWS, HAS_REST, HAS_RIGID_OVERHANG, HISTORY_ROWS, NODE_ROWS, Params, RECORD_ROWS, ROW_BYTES,
};
use crate::bend::BendInputs;
use crate::error::{MAX_FACTOR, Result, check_size};
use crate::gpu::driver::Limits;
use crate::gpu::job::WORKGROUP_SIZE;
use crate::gpu::sources::source_words;
use crate::layout::VertexLayout;
use crate::mesh::Mesh;
use crate::pipeline::Sample;
use crate::precision::TWIST_MARGIN;
use crate::strands::StrandOptions;

const FEWER_STRANDS: &str = "use a lighter mesh or fewer copies, or share the strands among several Strands";
const LIGHTER_STRANDS: &str = "use a lighter mesh, fewer copies or fewer nodes, or use a BendSet";
/// A range, a root and a mask take at most a row each.
const INPUT_ROWS: u32 = 3;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Sizes {
    pub options: StrandOptions,
    /// On one strand.
    pub vertices: u32,
    pub samples: u32,
    pub stride: u32,
    strands_per_page: u32,
    /// What is the same for every page.
    shared: Params,
}

/// Consecutive strands, which share a table and a buffer of samples.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Page {
    /// With all the page's strands, and nothing of a frame's.
    pub params: Params,
    pub table_bytes: u64,
    pub sample_bytes: u64,
}

impl Sizes {
    /// Fails if the options are invalid, or past a limit.
    pub fn new(limits: &Limits, mesh: &Mesh, layout: &VertexLayout, options: StrandOptions) -> Result<Self> {
        options.validate(mesh)?;
        BendInputs::check_uvs(mesh, &options.bend(), layout)?;
        let (capacity, copies, stride) =
            (u64::from(options.capacity), u64::from(options.copies), layout.stride());
        let vertices = copies * mesh.vertex_count() as u64;
        let indices = copies.saturating_mul(mesh.data().drawn_index_count());
        let samples = copies * mesh.index().groups.len() as u64;
        let rows =
            u64::from(BOUNDS_ROWS + RECORD_ROWS + INPUT_ROWS + options.nodes * rows_per_node(&options));

        let Limits { binding_bytes, buffer_bytes, .. } = *limits;
        let most_samples = (binding_bytes / size_of::<Sample>() as u64)
            .min(u64::from(limits.workgroups) * u64::from(WORKGROUP_SIZE));
        // Half of the list of visible strands is left for its draws.
        let most_strands = (buffer_bytes / (u64::from(BOUNDS_ROWS) * ROW_BYTES)).min(binding_bytes / 8);
        let source_bytes = 4 * u64::from(source_words(layout));
        for (item, needed, limit, remedy) in [
            (
                "the mesh's vertices",
                mesh.vertex_count() as u64,
                binding_bytes / source_bytes,
                LIGHTER_STRANDS,
            ),
            ("the mesh's indices", indices / copies, binding_bytes / 4, LIGHTER_STRANDS),
            (
                "the mesh's primitives",
                mesh.data().primitives.len() as u64,
                binding_bytes / 64,
                LIGHTER_STRANDS,
            ),
            ("the samples of one strand", samples, most_samples, LIGHTER_STRANDS),
            ("the bytes of one strand's table", rows * ROW_BYTES, binding_bytes, LIGHTER_STRANDS),
            ("the number of strands", capacity, most_strands, FEWER_STRANDS),
            (
                "the vertices of all the strands",
                capacity.saturating_mul(vertices),
                buffer_bytes / u64::from(stride),
                FEWER_STRANDS,
            ),
            (
                "the indices of all the strands",
                capacity.saturating_mul(indices),
                buffer_bytes / 4,
                FEWER_STRANDS,
            ),
        ] {
            check_size(item, needed, limit, remedy)?;
        }
        Ok(Self {
            options,
            vertices: vertices as u32,
            samples: samples as u32,
            stride,
            strands_per_page: (most_samples / samples).min(binding_bytes / ROW_BYTES / rows) as u32,
            shared: shared_params(mesh, &options),
        })
    }

    /// The size of all the vertices.
    pub fn vertex_bytes(&self) -> u64 {
        u64::from(self.options.capacity) * u64::from(self.vertices) * u64::from(self.stride)
    }

    /// The size of all the bounds.
    pub fn bounds_bytes(&self) -> u64 {
        u64::from(self.options.capacity * BOUNDS_ROWS) * ROW_BYTES
    }

    pub fn pages(&self) -> impl Iterator<Item = Page> {
        let StrandOptions { capacity, nodes, .. } = self.options;
        (0..capacity).step_by(self.strands_per_page as usize).map(move |page_start| {
            let strand_count = self.strands_per_page.min(capacity - page_start);
            let records_row = BOUNDS_ROWS * strand_count;
            let ranges_row = records_row + RECORD_ROWS * strand_count;
            let roots_row = ranges_row + strand_count.div_ceil(2);
            let mask_row = roots_row + strand_count;
            let nodes_row = mask_row + strand_count.div_ceil(4);
            let history_row = nodes_row + NODE_ROWS * nodes * strand_count;
            Page {
                params: Params {
                    page_start,
                    strand_count,
                    records_row,
                    ranges_row,
                    roots_row,
                    mask_row,
                    nodes_row,
                    history_row,
                    ..self.shared
                },
                table_bytes: u64::from(nodes_row + rows_per_node(&self.options) * nodes * strand_count)
                    * ROW_BYTES,
                sample_bytes: u64::from(strand_count * self.samples) * size_of::<Sample>() as u64,
            }
        })
    }
}

impl Page {
    /// The page's part of an array that has this many bytes for each strand.
    pub fn part_of(&self, bytes_each: u64) -> Range<u64> {
        let Params { page_start, strand_count, .. } = self.params;
        u64::from(page_start) * bytes_each..u64::from(page_start + strand_count) * bytes_each
    }

    pub fn sample_workgroups(&self) -> u32 {
        ((self.sample_bytes / size_of::<Sample>() as u64) as u32).div_ceil(WORKGROUP_SIZE)
    }
}

fn rows_per_node(options: &StrandOptions) -> u32 {
    NODE_ROWS + if options.max_twist.is_some() { HISTORY_ROWS } else { 0 }
}

fn shared_params(mesh: &Mesh, options: &StrandOptions) -> Params {
    let [first, last] = mesh.index().groups.extent();
    let rest = if options.rest_direction.is_some() { HAS_REST } else { 0 };
    Params {
        rest: options.rest_frame().to_array(),
        flags: rest | if mesh.index().rigid_beyond.is_some() { HAS_RIGID_OVERHANG } else { 0 },
        max_nodes: options.nodes,
        copies: options.copies,
        groups: mesh.index().groups.len() as u32,
        max_twist: options
            .max_twist
            .map_or(0.0, |limit| (limit - TWIST_MARGIN).clamp(0.0, MAX_FACTOR) as f32),
        span: (mesh.span_length() as f32).max(f32::MIN_POSITIVE),
        radius: mesh.radius(),
        overhang: (-first).max(last - 1.0).max(0.0) as f32,
        ..Params::default()
    }
}
