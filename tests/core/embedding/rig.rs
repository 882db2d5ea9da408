//! A device, as a user's renderer would have.

use std::ops::Range;
use std::sync::{MutexGuard, PoisonError};

use splinebend::{BendId, BendSet, Stats, VertexLayout};

use super::{MAPPED_BYTES, Pool, wgpu};
use crate::support::{GPU_TURN, assert_matches_reference};

pub struct Rig {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub backend: wgpu::Backend,
    _turn: MutexGuard<'static, ()>,
}

impl Rig {
    /// A device with the least that WebGPU's downlevel profile promises.
    pub fn new() -> Self {
        Self::with_limits(|_| {})
    }

    pub fn with_limits(change: impl FnOnce(&mut wgpu::Limits)) -> Self {
        Self::with(wgpu::Features::empty(), change)
    }

    pub fn with(required_features: wgpu::Features, change: impl FnOnce(&mut wgpu::Limits)) -> Self {
        let _turn = GPU_TURN.lock().unwrap_or_else(PoisonError::into_inner);
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
        let wanted = std::env::var("WGPU_ADAPTER_NAME").unwrap_or_default().to_lowercase();
        let adapters = pollster::block_on(instance.enumerate_adapters(wgpu::Backends::all())).into_iter();
        let adapter = adapters
            .filter(|adapter| adapter.get_info().name.to_lowercase().contains(&wanted))
            .min_by_key(|adapter| adapter.get_info().device_type == wgpu::DeviceType::Cpu)
            .expect("an adapter");
        let mut required_limits = wgpu::Limits::downlevel_defaults();
        required_limits.max_compute_invocations_per_workgroup = 128;
        change(&mut required_limits);
        let descriptor = wgpu::DeviceDescriptor { required_features, required_limits, ..Default::default() };
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor)).unwrap();
        Self { device, queue, backend: adapter.get_info().backend, _turn }
    }

    pub fn encoder(&self) -> wgpu::CommandEncoder {
        self.device.create_command_encoder(&Default::default())
    }

    /// Records into an encoder and submits it.
    pub fn submit<T>(&self, record: impl FnOnce(&mut wgpu::CommandEncoder) -> T) -> T {
        let mut encoder = self.encoder();
        let result = record(&mut encoder);
        self.queue.submit([encoder.finish()]);
        result
    }

    pub fn wait(&self) {
        self.device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
    }

    pub fn buffer(&self, size: u64, usage: wgpu::BufferUsages) -> wgpu::Buffer {
        self.device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size,
            usage,
            mapped_at_creation: false,
        })
    }

    /// A buffer that can be a target, full of the byte 0xAB.
    pub fn target(&self, size: u64) -> wgpu::Buffer {
        use wgpu::BufferUsages as Usage;
        let buffer = self.buffer(size, Usage::STORAGE | Usage::VERTEX | Usage::COPY_SRC | Usage::COPY_DST);
        self.queue.write_buffer(&buffer, 0, &vec![0xAB; size as usize]);
        buffer
    }

    pub fn read(&self, buffer: &wgpu::Buffer, bytes: Range<u64>) -> Vec<u8> {
        let readback =
            self.buffer(bytes.end - bytes.start, wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST);
        self.submit(|encoder| {
            encoder.copy_buffer_to_buffer(buffer, bytes.start, &readback, 0, readback.size())
        });
        readback.map_async(wgpu::MapMode::Read, .., Result::unwrap);
        self.wait();
        MAPPED_BYTES(&readback)
    }

    pub fn pool(&self, layout: &VertexLayout) -> Pool {
        Pool::new(&self.device, layout.clone()).unwrap()
    }

    pub fn update(&self, pool: &mut Pool, set: &BendSet) -> Stats {
        self.submit(|encoder| pool.update(set, encoder)).unwrap()
    }

    /// What a bend's draws would read.
    pub fn vertices(&self, pool: &Pool, bend: BendId) -> Vec<u8> {
        pool.draws_of(bend)
            .next()
            .map_or(Vec::new(), |draw| self.read(draw.vertex_buffer(), draw.vertex_bytes()))
    }

    /// Asserts that a bend's draws have the reference's vertices, and the triangles of every copy.
    #[track_caller]
    pub fn assert_drawn(&self, pool: &Pool, set: &BendSet, bend: BendId, layout: &VertexLayout) {
        assert_matches_reference(set, bend, layout, &self.vertices(pool, bend));
        self.assert_triangles(pool, set, bend);
    }

    #[track_caller]
    pub fn assert_triangles(&self, pool: &Pool, set: &BendSet, bend: BendId) {
        let source = set.mesh(set.mesh_of(bend).unwrap()).unwrap().data();
        let has_copies = set.vertex_count(bend).unwrap() > 0;
        let primitives = (0..source.primitives.len())
            .filter(|&primitive| has_copies && !source.primitives[primitive].indices.is_empty());
        assert!(pool.draws_of(bend).map(|draw| draw.primitive()).eq(primitives), "not one draw a primitive");
        for draw in pool.draws_of(bend) {
            let primitive = &source.primitives[draw.primitive()];
            let own = &source.indices[primitive.indices.start as usize..primitive.indices.end as usize];
            let bases = (0..draw.vertices().len() as u32).step_by(source.positions.len());
            let expected: Vec<u32> =
                bases.flat_map(|base| own.iter().map(move |index| base + index)).collect();
            let found = self.read(
                draw.index_buffer(),
                4 * u64::from(draw.indices().start)..4 * u64::from(draw.indices().end),
            );
            assert!(found == bytemuck::cast_slice::<u32, u8>(&expected), "wrong indices in {draw:?}");
            assert_eq!(draw.material(), primitive.material);
        }
    }
}
