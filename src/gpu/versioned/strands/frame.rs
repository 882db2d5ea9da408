//! Recording a frame of strands. Whatever can fail comes before anything is recorded.

use wgpu::BufferUsages as Usage;

use super::bindings::{buffer, whole};
use super::data::{NodeValues, Store, StrandData, StrandNodes};
use super::stages::{Bound, Listed, PageBuffers, Stages};
use super::wgpu;
use crate::error::{Result, check_size};
use crate::gpu::strands::params::{BOUNDS_ROWS, HAS_MASK, LISTS_VISIBLE, ROW_BYTES};
use crate::gpu::strands::{Fields, Params, Strided, check_per_strand};
use crate::gpu::{Binding, BufferCopy, Driver};
use crate::set::Stats;

/// An array with a value for each strand: its name, the bytes of a value, and its place in a page's table.
struct PerStrand(&'static str, u64, fn(&Params) -> u32);

const RANGES: PerStrand = PerStrand("ranges", 8, |params| params.ranges_row);
const ROOTS: PerStrand = PerStrand("roots", 16, |params| params.roots_row);
const MASK: PerStrand = PerStrand("mask's values", 4, |params| params.mask_row);

/// A bind group, and the number of workgroups to dispatch with it.
type Dispatches = Vec<(wgpu::BindGroup, u32)>;

impl Stages {
    /// Records the measure stage.
    pub fn measure(&mut self, nodes: &StrandNodes, encoder: &mut wgpu::CommandEncoder) -> Result<Stats> {
        let dispatches = self.prepare_measuring(nodes).inspect_err(|_| self.uploads.clear())?;
        let stats = self.record_copies(encoder);
        let mut pass = self.driver.timestamps.begin_pass(encoder, [true, false]);
        for (bind_group, workgroups) in &dispatches {
            self.measure.pipeline.dispatch(&mut pass, bind_group, *workgroups);
        }
        drop(pass);
        for PageBuffers { page, table, .. } in &self.pages {
            let bytes = page.part_of(u64::from(BOUNDS_ROWS) * ROW_BYTES);
            encoder.copy_buffer_to_buffer(table, 0, &self.bounds, bytes.start, bytes.end - bytes.start);
        }
        let buffer_copies = stats.buffer_copies + self.pages.len() as u64;
        Ok(Stats { buffer_copies, dispatches: dispatches.len() as u64, ..stats })
    }

    /// Records the other stages.
    pub fn bend(&mut self, mask: Option<StrandData>, encoder: &mut wgpu::CommandEncoder) -> Result<Stats> {
        let must_list = mask.is_some() || self.listed != Listed::All;
        let sampling = self.prepare_sampling(mask, must_list).inspect_err(|_| self.uploads.clear())?;
        let stats = self.record_copies(encoder);
        if must_list {
            encoder.clear_buffer(&self.visible, 0, Some(4));
        }
        let mut pass = self.driver.timestamps.begin_pass(encoder, [false, true]);
        for (bind_group, workgroups) in &sampling {
            self.sample.pipeline.dispatch(&mut pass, bind_group, *workgroups);
        }
        for Bound { kernel, bind_group, workgroups } in &self.deform {
            self.driver.pipeline(*kernel).dispatch(&mut pass, bind_group, *workgroups);
        }
        let listing = if must_list { &self.list.1[..] } else { &[] };
        for Bound { bind_group, workgroups, .. } in listing {
            self.list.0.dispatch(&mut pass, bind_group, *workgroups);
        }
        self.listed = if mask.is_some() { Listed::Masked } else { Listed::All };

        let (sizes, bends) = (&self.jobs.sizes, u64::from(self.jobs.sizes.options.capacity));
        Ok(Stats {
            bends,
            vertices: bends * u64::from(sizes.vertices),
            samples: bends * u64::from(sizes.samples),
            dispatches: (sampling.len() + self.deform.len() + listing.len()) as u64,
            ..stats
        })
    }

    fn prepare_measuring(&mut self, nodes: &StrandNodes) -> Result<Dispatches> {
        let (options, given) = (self.jobs.sizes.options, [Some(nodes.positions), nodes.scales, nodes.twists]);
        let [positions, scales, twists] = given.map(|values| {
            let NodeValues { name, numbers, data, .. } = values.unwrap_or(nodes.positions);
            data.check_usage(name, Usage::STORAGE, "STORAGE")?;
            Strided::new(name, numbers, data.placing, &options)
        });
        let fields =
            Fields::new([positions?, scales?, twists?], nodes.ranges.is_some(), &options, &self.jobs.limits)?;
        let all =
            given.into_iter().flatten().map(|values| values.data).chain(nodes.ranges).chain(nodes.roots);
        self.uploads
            .expect(all.filter(|data| matches!(data.store, Store::Slice(_))).map(|data| data.placing.size));
        self.send_per_strand(nodes.ranges, RANGES)?;
        self.send_per_strand(nodes.roots, ROOTS)?;
        let first = self.buffer_of(0, nodes.positions.data)?;
        let mut buffers = [first.clone(), first.clone(), first];
        for (slot, values) in given.into_iter().enumerate().skip(1) {
            if let Some(values) = values {
                buffers[slot] = self.buffer_of(slot, values.data)?;
            }
        }

        let mut dispatches = Dispatches::new();
        self.measure.begin_call();
        for PageBuffers { page, table, .. } in &self.pages {
            for measuring in fields.dispatches(page) {
                let [positions, scales, twists] = [0, 1, 2]
                    .map(|slot| Binding { buffer: &buffers[slot], bytes: measuring.windows[slot].clone() });
                let params = Params {
                    flags: page.params.flags | nodes.flags(),
                    generation: self.resets,
                    ..measuring.params
                };
                let bind_group = self.measure.bind(
                    &self.driver.device,
                    params,
                    [whole(table), positions, scales, twists],
                )?;
                dispatches.push((bind_group, measuring.workgroups));
            }
        }
        Ok(dispatches)
    }

    fn prepare_sampling(&mut self, mask: Option<StrandData>, must_list: bool) -> Result<Dispatches> {
        self.send_per_strand(mask, MASK)?;
        let flags = mask.map_or(0, |_| HAS_MASK) | if must_list { LISTS_VISIBLE } else { 0 };
        self.sample.begin_call();
        let bind = |PageBuffers { page, table, samples }: &PageBuffers| {
            let params = Params { flags: page.params.flags | flags, generation: self.targets, ..page.params };
            let bindings = [table, &self.fractions, samples, &self.visible].map(whole);
            Ok((self.sample.bind(&self.driver.device, params, bindings)?, page.sample_workgroups()))
        };
        self.pages.iter().map(bind).collect()
    }

    /// The buffer in which the shader finds one attribute of the nodes. A slice is sent to one of our own.
    fn buffer_of(&mut self, slot: usize, data: StrandData) -> Result<wgpu::Buffer> {
        let bytes = match data.store {
            Store::Buffer(buffer) => return Ok(buffer.clone()),
            Store::Slice(bytes) => &bytes[..data.placing.size as usize / 4 * 4],
        };
        let (size, most) = (bytes.len() as u64, self.jobs.limits.buffer_bytes);
        check_size(
            "the bytes of a slice of nodes",
            size,
            most,
            "give the nodes' values alone, or use several Strands",
        )?;
        self.uploaded[slot].take_if(|kept| kept.size() < size);
        let kept = self.uploaded[slot].get_or_insert_with(|| {
            let usage = Usage::STORAGE | Usage::COPY_DST;
            buffer(&self.driver.device, "splinebend strand nodes", size.next_power_of_two().min(most), usage)
        });
        let staged = self.uploads.stage(&self.driver, bytes)?;
        self.uploads.send(staged, kept, 0);
        Ok(kept.clone())
    }

    /// Has each page's part of an array, if there is one, copied to its table.
    fn send_per_strand(
        &mut self,
        data: Option<StrandData>,
        PerStrand(name, size, row): PerStrand,
    ) -> Result<()> {
        let Some(data) = data else { return Ok(()) };
        data.check_usage(name, Usage::COPY_SRC, "COPY_SRC")?;
        check_per_strand(name, data.placing, size, &self.jobs.sizes.options)?;
        for PageBuffers { page, table, .. } in &self.pages {
            let (part, offset) = (page.part_of(size), u64::from(row(&page.params)) * ROW_BYTES);
            let bytes = data.placing.offset + part.start..data.placing.offset + part.end;
            match data.store {
                Store::Buffer(source) => {
                    self.uploads.copies.push(BufferCopy {
                        source: source.clone(),
                        bytes,
                        destination: table.clone(),
                        offset,
                    });
                }
                Store::Slice(all) => {
                    let staged =
                        self.uploads.stage(&self.driver, &all[bytes.start as usize..bytes.end as usize])?;
                    self.uploads.send(staged, table, offset);
                }
            }
        }
        Ok(())
    }

    fn record_copies(&mut self, encoder: &mut wgpu::CommandEncoder) -> Stats {
        let copies = &self.uploads.copies;
        self.driver.record(encoder, &self.uploads.staging, copies.iter(), std::iter::empty());
        let stats = Stats { buffer_copies: copies.len() as u64, ..Stats::default() };
        self.uploads.clear();
        stats
    }
}
