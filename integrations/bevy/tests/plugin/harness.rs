//! Apps with no window, and reading Bevy's mesh buffers back.

use std::ops::Range;

use bevy::app::{PluginGroupBuilder, PluginsState, TerminalCtrlCHandlerPlugin};
use bevy::camera::primitives::Aabb;
use bevy::log::LogPlugin;
use bevy::mesh::MeshVertexAttribute;
use bevy::prelude::*;
use bevy::render::error_handler::RenderErrorHandler;
use bevy::render::mesh::RenderMesh;
use bevy::render::mesh::allocator::MeshAllocator;
use bevy::render::pipelined_rendering::PipelinedRenderingPlugin;
use bevy::render::render_asset::RenderAssets;
use bevy::render::renderer::{RenderDevice, RenderQueue};
use bevy::render::{RenderApp, RenderPlugin};
use bevy::window::ExitCondition;
use bevy::winit::WinitPlugin;
#[cfg(not(bevy_0_20))]
use bevy_splinebend::splinebend::wgpu_29::wgpu;
#[cfg(bevy_0_20)]
use bevy_splinebend::splinebend::wgpu_30::wgpu;
use bevy_splinebend::splinebend::{Attribute, MeshData, Stats, VertexLayout};
use bevy_splinebend::{BendError, BendSpline, BendStats, BentMesh, SplineBendPlugin};

use crate::fixtures::{bevy_mesh, reference};

#[derive(Deref, DerefMut)]
pub struct Harness(App);

/// Each update renders its own frame, on the calling thread.
pub fn windowless_plugins() -> PluginGroupBuilder {
    DefaultPlugins
        .set(WindowPlugin { primary_window: None, exit_condition: ExitCondition::DontExit, ..default() })
        .set(RenderPlugin { synchronous_pipeline_compilation: true, ..default() })
        .disable::<WinitPlugin>()
        .disable::<LogPlugin>()
        .disable::<TerminalCtrlCHandlerPlugin>()
        .disable::<PipelinedRenderingPlugin>()
}

impl Harness {
    pub fn rendering() -> Self {
        Self::new(|app| app.add_plugins((windowless_plugins(), SplineBendPlugin::default())))
    }

    pub fn headless() -> Self {
        Self::new(|app| {
            app.add_plugins((MinimalPlugins, AssetPlugin::default(), SplineBendPlugin::default()))
                .init_asset::<Mesh>()
        })
    }

    pub fn new(build: impl FnOnce(&mut App) -> &mut App) -> Self {
        let mut app = App::new();
        build(&mut app).insert_resource(RenderErrorHandler(|error, _, _| panic!("{}", error.description)));
        while app.plugins_state() == PluginsState::Adding {
            bevy::tasks::tick_global_task_pools_on_main_thread();
        }
        app.finish();
        app.cleanup();
        Self(app)
    }

    /// Runs one frame, and returns its work.
    pub fn frame(&mut self) -> Stats {
        self.update();
        self.world().resource::<BendStats>().last_frame()
    }

    pub fn spawn(&mut self, bundle: impl Bundle) -> Entity {
        self.world_mut().spawn(bundle).id()
    }

    pub fn bent(&mut self, source: &MeshData) -> BentMesh {
        BentMesh::new(self.world_mut().add_asset(bevy_mesh(source)))
    }

    pub fn get<C: Component>(&self, entity: Entity) -> Option<&C> {
        self.world().get(entity)
    }

    pub fn edit(&mut self, entity: Entity) -> Mut<'_, BentMesh> {
        self.world_mut().get_mut(entity).unwrap()
    }

    pub fn meshes(&mut self) -> Mut<'_, Assets<Mesh>> {
        self.world_mut().resource_mut()
    }

    pub fn move_node(&mut self, spline: Entity, index: usize, position: [f64; 3]) {
        self.world_mut().get_mut::<BendSpline>(spline).unwrap().set_position(index, position).unwrap();
    }

    pub fn error(&self, entity: Entity) -> Option<String> {
        self.get::<BendError>(entity).map(ToString::to_string)
    }

    pub fn allocator(&self) -> &MeshAllocator {
        self.sub_app(RenderApp).world().resource()
    }

    /// The buffer that has an entity's vertices, and which of its vertices they are.
    pub fn place(&self, entity: Entity) -> (wgpu::Buffer, Range<u32>) {
        let slice = self.allocator().mesh_vertex_slice(&self.get::<Mesh3d>(entity).unwrap().id()).unwrap();
        ((**slice.buffer).clone(), slice.range)
    }

    /// Checks all that Bevy would draw for an entity, and its bounds, against the CPU reference.
    #[track_caller]
    pub fn assert_matches_reference(&self, entity: Entity, source: &MeshData) {
        assert_eq!(self.error(entity), None);
        let (baked, bend) =
            (reference(self.world(), entity, source), self.get::<BentMesh>(entity).unwrap().bend);
        let (layout, (buffer, vertices)) = (self.layout(entity), self.place(entity));
        let bytes = self.read(&buffer, vertices, layout.stride());
        let deviation = baked.compare_bytes(&bytes, &layout, bend.origin.unwrap_or_default());
        assert!(deviation.is_within_tolerance(), "{deviation}");

        let expected = baked.into_mesh_data().unwrap();
        let uvs = |set: usize| expected.uv_sets.get(set).map_or(&[][..], |uvs| uvs.as_flattened());
        let tangents = floats(&bytes, &layout, Attribute::Tangent, 4);
        assert_eq!(floats(&bytes, &layout, Attribute::Normal, 3).len(), 3 * expected.normals.len());
        assert_eq!(tangents.len(), 4 * expected.tangents.len());
        assert_eq!(floats(&bytes, &layout, Attribute::Uv(0), 2), uvs(0));
        assert_eq!(floats(&bytes, &layout, Attribute::Uv(1), 2), uvs(1));
        assert_eq!(floats(&bytes, &layout, Attribute::Color, 4), expected.colors.as_flattened());

        let slice = self.allocator().mesh_index_slice(&self.get::<Mesh3d>(entity).unwrap().id()).unwrap();
        let indices = self.read(slice.buffer, slice.range, 4);
        let indices: Vec<_> = indices.as_chunks().0.iter().map(|&word| u32::from_ne_bytes(word)).collect();
        assert_eq!(indices, expected.indices);

        let aabb = self.get::<Aabb>(entity).unwrap();
        let positions = floats(&bytes, &layout, Attribute::Position, 3);
        let tight = Aabb::enclosing(positions.chunks(3).map(Vec3::from_slice)).unwrap();
        assert!(
            aabb.min().cmple(tight.min()).all() && aabb.max().cmpge(tight.max()).all(),
            "{aabb:?} {tight:?}"
        );
        assert!(aabb.half_extents.length() < 1.1 * tight.half_extents.length(), "{aabb:?} {tight:?}");
    }

    /// The layout by which Bevy reads an entity's vertices.
    fn layout(&self, entity: Entity) -> VertexLayout {
        let meshes = self.sub_app(RenderApp).world().resource::<RenderAssets<RenderMesh>>();
        let layout = &meshes.get(self.get::<Mesh3d>(entity).unwrap()).unwrap().layout.0;
        let place = |(attribute, meaning): (MeshVertexAttribute, Attribute)| {
            let index = layout.attribute_ids().iter().position(|&id| id == attribute.id)?;
            Some((meaning, layout.layout().attributes[index].offset as u32))
        };
        let attributes = [
            (Mesh::ATTRIBUTE_POSITION, Attribute::Position),
            (Mesh::ATTRIBUTE_NORMAL, Attribute::Normal),
            (Mesh::ATTRIBUTE_TANGENT, Attribute::Tangent),
            (Mesh::ATTRIBUTE_COLOR, Attribute::Color),
            (Mesh::ATTRIBUTE_UV_0, Attribute::Uv(0)),
            (Mesh::ATTRIBUTE_UV_1, Attribute::Uv(1)),
        ];
        let attributes: Vec<_> = attributes.into_iter().filter_map(place).collect();
        VertexLayout::new(layout.layout().array_stride as u32, &attributes).unwrap()
    }

    pub fn read(&self, buffer: &wgpu::Buffer, elements: Range<u32>, stride: u32) -> Vec<u8> {
        let device = self.world().resource::<RenderDevice>().wgpu_device();
        let [start, size] = [elements.start, elements.len() as u32].map(|count| u64::from(count * stride));
        let usage = wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST;
        let copy = device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size,
            usage,
            mapped_at_creation: false,
        });
        let mut encoder = device.create_command_encoder(&default());
        encoder.copy_buffer_to_buffer(buffer, start, &copy, 0, size);
        encoder.map_buffer_on_submit(&copy, wgpu::MapMode::Read, .., Result::unwrap);
        self.world().resource::<RenderQueue>().submit([encoder.finish()]);
        self.wait_for_device();
        let bytes = copy.get_mapped_range(..);
        #[cfg(bevy_0_20)]
        let bytes = bytes.unwrap();
        bytes.to_vec()
    }

    pub fn wait_for_device(&self) {
        self.world().resource::<RenderDevice>().poll(wgpu::PollType::wait_indefinitely()).unwrap();
    }
}

/// The numbers of one attribute, vertex after vertex; none if the layout lacks it.
fn floats(bytes: &[u8], layout: &VertexLayout, attribute: Attribute, components: usize) -> Vec<f32> {
    let Some(offset) = layout.offset(attribute) else { return Vec::new() };
    let vertices = bytes.chunks(layout.stride() as usize);
    let words = vertices.flat_map(|vertex| &vertex[offset as usize..].as_chunks().0[..components]);
    words.map(|&word| f32::from_ne_bytes(word)).collect()
}
