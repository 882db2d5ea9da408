//! The shader's pipelines and the layouts of its bind groups.

use splinebend::wgpu_30::wgpu::{self, BindingType};

use super::uniforms::SHADER;

pub const COLOR_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8UnormSrgb;
pub const DEPTH_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;
pub const SAMPLES: u32 = 4;

pub struct Pipelines {
    pub view_layout: wgpu::BindGroupLayout,
    pub surface_layout: wgpu::BindGroupLayout,
    pub shadow_layout: wgpu::BindGroupLayout,
    pub shadow: wgpu::RenderPipeline,
    pub backdrop: wgpu::RenderPipeline,
    pub floor: wgpu::RenderPipeline,
    pub mesh: wgpu::RenderPipeline,
}

/// What a pipeline draws, and into what.
#[derive(Clone, Copy, PartialEq)]
enum Kind {
    MeshDepth,
    MeshColor,
    /// A blended quad behind all meshes, made by the shader.
    Quad,
}

impl Pipelines {
    pub fn new(device: &wgpu::Device, vertices: wgpu::VertexBufferLayout) -> Self {
        let uniform = BindingType::Buffer {
            ty: wgpu::BufferBindingType::Uniform,
            has_dynamic_offset: false,
            min_binding_size: None,
        };
        let texture = |sample_type| BindingType::Texture {
            sample_type,
            view_dimension: wgpu::TextureViewDimension::D2,
            multisampled: false,
        };
        let view_layout = layout(device, "view", &[uniform]);
        let color = texture(wgpu::TextureSampleType::Float { filterable: true });
        let surface_layout = layout(
            device,
            "surface",
            &[uniform, color, BindingType::Sampler(wgpu::SamplerBindingType::Filtering)],
        );
        let depth = texture(wgpu::TextureSampleType::Depth);
        let shadow_layout =
            layout(device, "shadow", &[depth, BindingType::Sampler(wgpu::SamplerBindingType::Comparison)]);

        let module = device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label: Some("render"),
            source: wgpu::ShaderSource::Wgsl(SHADER.into()),
        });
        let groups = [Some(&view_layout), Some(&surface_layout), Some(&shadow_layout)];
        let vertices = [Some(vertices)];
        let pipeline = |name: &str, kind: Kind| {
            let (is_mesh, has_color) = (kind != Kind::Quad, kind != Kind::MeshDepth);
            let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
                label: Some(name),
                bind_group_layouts: if has_color { &groups } else { &groups[..2] },
                immediate_size: 0,
            });
            let blend = (!is_mesh).then_some(wgpu::BlendState::ALPHA_BLENDING);
            let target = [Some(wgpu::ColorTargetState { blend, ..COLOR_FORMAT.into() })];
            device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label: Some(name),
                layout: Some(&layout),
                vertex: wgpu::VertexState {
                    module: &module,
                    entry_point: Some(&format!("{name}_vertex")),
                    compilation_options: Default::default(),
                    buffers: if is_mesh { &vertices } else { &[] },
                },
                fragment: Some(wgpu::FragmentState {
                    module: &module,
                    entry_point: Some(&format!("{name}_fragment")),
                    compilation_options: Default::default(),
                    targets: if has_color { &target } else { &[] },
                }),
                primitive: wgpu::PrimitiveState {
                    topology: if is_mesh {
                        wgpu::PrimitiveTopology::TriangleList
                    } else {
                        wgpu::PrimitiveTopology::TriangleStrip
                    },
                    cull_mode: (!is_mesh).then_some(wgpu::Face::Back),
                    ..Default::default()
                },
                depth_stencil: Some(wgpu::DepthStencilState {
                    format: DEPTH_FORMAT,
                    depth_write_enabled: Some(is_mesh),
                    depth_compare: Some(if is_mesh {
                        wgpu::CompareFunction::Less
                    } else {
                        wgpu::CompareFunction::Always
                    }),
                    stencil: Default::default(),
                    bias: Default::default(),
                }),
                multisample: wgpu::MultisampleState {
                    count: if has_color { SAMPLES } else { 1 },
                    ..Default::default()
                },
                multiview_mask: None,
                cache: None,
            })
        };
        Self {
            shadow: pipeline("shadow", Kind::MeshDepth),
            backdrop: pipeline("backdrop", Kind::Quad),
            floor: pipeline("floor", Kind::Quad),
            mesh: pipeline("mesh", Kind::MeshColor),
            view_layout,
            surface_layout,
            shadow_layout,
        }
    }
}

/// Bindings count from 0.
fn layout(device: &wgpu::Device, label: &str, types: &[BindingType]) -> wgpu::BindGroupLayout {
    let visibility = wgpu::ShaderStages::VERTEX_FRAGMENT;
    let entry = |(binding, &ty)| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None };
    let entries: Vec<_> = (0..).zip(types).map(entry).collect();
    device
        .create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: Some(label), entries: &entries })
}

/// Bindings count from 0.
pub fn bind_group<const N: usize>(
    device: &wgpu::Device,
    layout: &wgpu::BindGroupLayout,
    resources: [wgpu::BindingResource; N],
) -> wgpu::BindGroup {
    let entries: Vec<_> =
        (0..).zip(resources).map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource }).collect();
    device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries })
}
