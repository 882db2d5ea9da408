//! A small renderer with a shadow pass.

use glam::{Mat4, Vec3};
use splinebend::wgpu_30::wgpu;
use splinebend::{Attribute, Result, VertexFormat, VertexLayout};

use super::{Look, Subject};

const DEPTH: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;
const SAMPLES: u32 = 4;
const PAINT_TEXELS: u32 = 1024;

pub struct Renderer<S> {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    subject: S,
    view: wgpu::Buffer,
    shadows: wgpu::TextureView,
    shadow_pass: (wgpu::RenderPipeline, wgpu::BindGroup),
    color_passes: [(wgpu::RenderPipeline, [wgpu::BindGroup; 2]); 2],
    /// Multisampled colour and depth, the size of the last frame.
    attachments: Option<[wgpu::TextureView; 2]>,
}

impl<S: Subject> Renderer<S> {
    pub fn new(device: wgpu::Device, queue: wgpu::Queue, format: wgpu::TextureFormat) -> Result<Self> {
        let layout = VertexLayout::packed_with_formats(&[
            (Attribute::Position, VertexFormat::Float32x3),
            (Attribute::Normal, VertexFormat::Unorm10_10_10_2),
            (Attribute::Uv(0), VertexFormat::Unorm16x2),
            (Attribute::Distance, VertexFormat::Float32),
        ])?;
        let subject = S::new(&device, layout)?;
        let module = device.create_shader_module(wgpu::include_wgsl!("viewer.wgsl"));
        let (bent, targets) = ([Some(subject.vertex_buffer_layout())], [Some(format.into())]);
        let pipeline = |entry_point, buffers, is_lit: bool| {
            let (module, compilation_options) = (&module, wgpu::PipelineCompilationOptions::default);
            device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label: Some(entry_point),
                layout: None,
                vertex: wgpu::VertexState {
                    module,
                    entry_point: Some(entry_point),
                    compilation_options: compilation_options(),
                    buffers,
                },
                fragment: is_lit.then(|| wgpu::FragmentState {
                    module,
                    entry_point: None,
                    compilation_options: compilation_options(),
                    targets: &targets,
                }),
                primitive: Default::default(),
                depth_stencil: Some(wgpu::DepthStencilState {
                    format: DEPTH,
                    depth_write_enabled: Some(true),
                    depth_compare: Some(wgpu::CompareFunction::Less),
                    stencil: Default::default(),
                    bias: Default::default(),
                }),
                multisample: wgpu::MultisampleState {
                    count: if is_lit { SAMPLES } else { 1 },
                    ..Default::default()
                },
                multiview_mask: None,
                cache: None,
            })
        };

        let usage = wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST;
        let view = device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: 144,
            usage,
            mapped_at_creation: false,
        });
        let shadows = texture(&device, [2048; 2], DEPTH, 1, wgpu::TextureUsages::TEXTURE_BINDING);
        let sampler = device.create_sampler(&wgpu::SamplerDescriptor {
            compare: Some(wgpu::CompareFunction::LessEqual),
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            ..Default::default()
        });
        let (paint, paint_sampler) = paint(&device, &queue, S::LOOK);
        let bind = |pipeline: &wgpu::RenderPipeline, group, resources: &[wgpu::BindingResource]| {
            let entries: Vec<_> = (0..)
                .zip(resources)
                .map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource: resource.clone() })
                .collect();
            device.create_bind_group(&wgpu::BindGroupDescriptor {
                label: None,
                layout: &pipeline.get_bind_group_layout(group),
                entries: &entries,
            })
        };
        let shadow = pipeline("shadow", &bent, false);
        let shadow_pass = (shadow.clone(), bind(&shadow, 0, &[view.as_entire_binding()]));
        let color_passes = [pipeline("ground", &[], true), pipeline("mesh", &bent, true)].map(|pipeline| {
            let lighting = [
                wgpu::BindingResource::TextureView(&shadows),
                wgpu::BindingResource::Sampler(&sampler),
                wgpu::BindingResource::TextureView(&paint),
                wgpu::BindingResource::Sampler(&paint_sampler),
            ];
            let groups = [bind(&pipeline, 0, &[view.as_entire_binding()]), bind(&pipeline, 1, &lighting)];
            (pipeline, groups)
        });
        Ok(Self { device, queue, subject, view, shadows, shadow_pass, color_passes, attachments: None })
    }

    pub fn draw(&mut self, seconds: f64, frame: &wgpu::Texture) -> Result<()> {
        let size = [frame.width(), frame.height()];
        self.queue.write_buffer(&self.view, 0, bytemuck::cast_slice(&view(S::LOOK, size)));
        self.attachments.take_if(|[color, _]| color.texture().size() != frame.size());
        let [color, depth] = &*self.attachments.get_or_insert_with(|| {
            [frame.format(), DEPTH]
                .map(|format| texture(&self.device, size, format, SAMPLES, wgpu::TextureUsages::empty()))
        });

        let mut encoder = self.device.create_command_encoder(&Default::default());
        self.subject.update(seconds, &self.queue, &mut encoder)?;

        let mut pass = begin_pass(&mut encoder, &[], &self.shadows);
        pass.set_pipeline(&self.shadow_pass.0);
        pass.set_bind_group(0, &self.shadow_pass.1, &[]);
        self.subject.draw(&mut pass);
        drop(pass);

        let ops =
            wgpu::Operations { load: wgpu::LoadOp::Clear(wgpu::Color::WHITE), store: wgpu::StoreOp::Discard };
        let resolved = frame.create_view(&Default::default());
        let color = wgpu::RenderPassColorAttachment {
            view: color,
            depth_slice: None,
            resolve_target: Some(&resolved),
            ops,
        };
        let mut pass = begin_pass(&mut encoder, &[Some(color)], depth);
        let [ground, meshes] = &self.color_passes;
        set_pipeline(&mut pass, ground);
        pass.draw(0..3, 0..1);
        set_pipeline(&mut pass, meshes);
        self.subject.draw(&mut pass);
        drop(pass);

        self.queue.submit([encoder.finish()]);
        Ok(())
    }
}

/// `View` in the shader.
fn view(Look { eye, target, radius, repeats_per_unit, .. }: Look, [width, height]: [u32; 2]) -> Vec<f32> {
    use glam::camera::rh::{proj::directx, view::look_at_mat4};
    let to_sun = Vec3::new(-0.6, 0.8, 0.35).normalize();
    let camera: Mat4 = directx::perspective(0.7, width as f32 / height as f32, 0.5, 200.0)
        * look_at_mat4(eye, target, Vec3::Y);
    let sun = directx::orthographic(-radius, radius, -radius, radius, 0.0, 4.0 * radius)
        * look_at_mat4(target + to_sun * 2.0 * radius, target, Vec3::Y);
    [&camera.to_cols_array()[..], &sun.to_cols_array(), &to_sun.extend(repeats_per_unit).to_array()].concat()
}

fn paint(device: &wgpu::Device, queue: &wgpu::Queue, look: Look) -> (wgpu::TextureView, wgpu::Sampler) {
    let texel = |index: u32| {
        let uv =
            [index % PAINT_TEXELS, index / PAINT_TEXELS].map(|at| (at as f32 + 0.5) / PAINT_TEXELS as f32);
        let [red, green, blue] = (look.paint)(uv);
        [red, green, blue, u8::MAX]
    };
    let usage = wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST;
    let view = texture(device, [PAINT_TEXELS; 2], wgpu::TextureFormat::Rgba8UnormSrgb, 1, usage);
    queue.write_texture(
        view.texture().as_image_copy(),
        &Vec::from_iter((0..PAINT_TEXELS * PAINT_TEXELS).flat_map(texel)),
        wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * PAINT_TEXELS), ..Default::default() },
        view.texture().size(),
    );
    let filter = wgpu::FilterMode::Linear;
    (
        view,
        device.create_sampler(&wgpu::SamplerDescriptor {
            mag_filter: filter,
            min_filter: filter,
            address_mode_u: match look.repeats_per_unit {
                0.0 => wgpu::AddressMode::ClampToEdge,
                _ => wgpu::AddressMode::Repeat,
            },
            ..Default::default()
        }),
    )
}

pub fn texture(
    device: &wgpu::Device,
    [width, height]: [u32; 2],
    format: wgpu::TextureFormat,
    sample_count: u32,
    usage: wgpu::TextureUsages,
) -> wgpu::TextureView {
    let descriptor = wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: usage | wgpu::TextureUsages::RENDER_ATTACHMENT,
        view_formats: &[],
    };
    device.create_texture(&descriptor).create_view(&Default::default())
}

fn begin_pass<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    color_attachments: &[Option<wgpu::RenderPassColorAttachment>],
    depth: &wgpu::TextureView,
) -> wgpu::RenderPass<'a> {
    let depth_ops = Some(wgpu::Operations { load: wgpu::LoadOp::Clear(1.0), store: wgpu::StoreOp::Store });
    let depth_stencil_attachment =
        Some(wgpu::RenderPassDepthStencilAttachment { view: depth, depth_ops, stencil_ops: None });
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        color_attachments,
        depth_stencil_attachment,
        ..Default::default()
    })
}

fn set_pipeline(
    pass: &mut wgpu::RenderPass,
    (pipeline, groups): &(wgpu::RenderPipeline, [wgpu::BindGroup; 2]),
) {
    pass.set_pipeline(pipeline);
    (0..).zip(groups).for_each(|(index, group)| pass.set_bind_group(index, group, &[]));
}
