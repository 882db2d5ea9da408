//! One lit, multisampled pass that draws the buffers that the compute shaders wrote.

use glam::Vec3;
use glam::camera::rh::{proj::directx, view::look_at_mat4};
use splinebend::Attribute;

use crate::screen::Screen;

/// In the order of the shader's locations.
pub const ATTRIBUTES: [Attribute; 3] = [Attribute::Position, Attribute::Normal, Attribute::Color];

const DEPTH: wgpu::TextureFormat = wgpu::TextureFormat::Depth24Plus;
const SAMPLES: u32 = 4;
/// The page's own background, in sRGB.
const WATER: wgpu::Color = wgpu::Color { r: 10.0 / 255.0, g: 22.0 / 255.0, b: 36.0 / 255.0, a: 1.0 };

/// `View` in the shader: a matrix, and the eye.
type View = [[f32; 4]; 5];

pub struct Renderer {
    pipeline: wgpu::RenderPipeline,
    view: wgpu::Buffer,
    bind_group: wgpu::BindGroup,
    /// Multisampled colour and depth, the size of the last frame.
    attachments: Option<[wgpu::TextureView; 2]>,
}

impl Renderer {
    pub fn new(
        device: &wgpu::Device,
        format: wgpu::TextureFormat,
        vertices: wgpu::VertexBufferLayout,
    ) -> Self {
        let module = &device.create_shader_module(wgpu::include_wgsl!("shade.wgsl"));
        let pipeline = device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: None,
            layout: None,
            vertex: wgpu::VertexState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                buffers: &[Some(vertices)],
            },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: None,
                compilation_options: Default::default(),
                targets: &[Some(format.into())],
            }),
            primitive: wgpu::PrimitiveState { cull_mode: Some(wgpu::Face::Back), ..Default::default() },
            depth_stencil: Some(wgpu::DepthStencilState {
                format: DEPTH,
                depth_write_enabled: Some(true),
                depth_compare: Some(wgpu::CompareFunction::Less),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            multisample: wgpu::MultisampleState { count: SAMPLES, ..Default::default() },
            multiview_mask: None,
            cache: None,
        });
        let view = device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: size_of::<View>() as u64,
            usage: wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        let bind_group = device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: &pipeline.get_bind_group_layout(0),
            entries: &[wgpu::BindGroupEntry { binding: 0, resource: view.as_entire_binding() }],
        });
        Self { pipeline, view, bind_group, attachments: None }
    }

    pub fn draw(
        &mut self,
        screen: &Screen,
        encoder: &mut wgpu::CommandEncoder,
        frame: &wgpu::Texture,
        draw: impl FnOnce(&mut wgpu::RenderPass),
    ) {
        let aspect = frame.width() as f32 / frame.height() as f32;
        screen.queue.write_buffer(&self.view, 0, bytemuck::cast_slice(&view(aspect)));
        if let Some(stale) = self.attachments.take_if(|[color, _]| color.texture().size() != frame.size()) {
            // Dropping them would leave their memory to the garbage collector.
            stale.iter().for_each(|view| view.texture().destroy());
        }
        let [color, depth] = &*self.attachments.get_or_insert_with(|| {
            [frame.format(), DEPTH].map(|format| attachment(&screen.device, frame.size(), format))
        });

        let store = wgpu::StoreOp::Discard;
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: color,
                depth_slice: None,
                resolve_target: Some(&frame.create_view(&Default::default())),
                ops: wgpu::Operations { load: wgpu::LoadOp::Clear(WATER), store },
            })],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: depth,
                depth_ops: Some(wgpu::Operations { load: wgpu::LoadOp::Clear(1.0), store }),
                stencil_ops: None,
            }),
            ..Default::default()
        });
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.bind_group, &[]);
        draw(&mut pass);
    }
}

/// The camera stands further back from a narrow canvas.
fn view(aspect: f32) -> View {
    let center = Vec3::new(0.0, 0.8, 0.0);
    let eye = center + Vec3::new(0.0, 3.0, 8.0) * (1.4 / aspect).max(1.0);
    let camera = directx::perspective(0.62, aspect, 1.0, 100.0) * look_at_mat4(eye, center, Vec3::Y);
    let [x, y, z, w] = camera.to_cols_array_2d();
    [x, y, z, w, eye.extend(1.0).to_array()]
}

fn attachment(device: &wgpu::Device, size: wgpu::Extent3d, format: wgpu::TextureFormat) -> wgpu::TextureView {
    let descriptor = wgpu::TextureDescriptor {
        label: None,
        size,
        mip_level_count: 1,
        sample_count: SAMPLES,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: wgpu::TextureUsages::RENDER_ATTACHMENT,
        view_formats: &[],
    };
    device.create_texture(&descriptor).create_view(&Default::default())
}
