//! Drawing bent vertices into a small picture.

use super::rig::Rig;
use super::{PICTURE, wgpu};

const SIZE: u32 = PICTURE.size.width;
/// Shows each normal as a colour, scaled and shifted as its format needs.
const SHADER: &str = "
override SCALE: f32;
override SHIFT: f32;
struct Varyings { @builtin(position) clip: vec4f, @location(0) color: vec3f }
@vertex fn vertex(@location(0) position: vec3f, @location(1) normal: vec3f) -> Varyings {
    return Varyings(vec4f(position.xy, 0.5, 1), normal * SCALE + SHIFT);
}
@fragment fn fragment(varyings: Varyings) -> @location(0) vec4f { return vec4f(varyings.color, 1); }";

pub fn picture(
    rig: &Rig,
    vertices: wgpu::VertexBufferLayout,
    draw: impl FnOnce(&mut wgpu::RenderPass),
) -> Vec<u8> {
    let format = PICTURE.format;
    let source = wgpu::ShaderSource::Wgsl(SHADER.into());
    let module = &rig.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
    let shift = if vertices.attributes[1].format == wgpu::VertexFormat::Unorm10_10_10_2 { 0.0 } else { 0.5 };
    let constants = [("SCALE", 1.0 - shift), ("SHIFT", shift)];
    let options = || wgpu::PipelineCompilationOptions { constants: &constants, ..Default::default() };
    #[allow(
        clippy::useless_conversion,
        reason = "wgpu 29 takes the layout, and later versions an option of it"
    )]
    let buffers = &[vertices.into()];
    let pipeline = rig.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: None,
        layout: None,
        vertex: wgpu::VertexState { module, entry_point: None, compilation_options: options(), buffers },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: None,
            compilation_options: options(),
            targets: &[Some(format.into())],
        }),
        primitive: wgpu::PrimitiveState { cull_mode: Some(wgpu::Face::Back), ..Default::default() },
        depth_stencil: None,
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    });
    let texture = rig.device.create_texture(&PICTURE);
    let (view, buffer) = (&texture.create_view(&Default::default()), &rig.target((4 * SIZE * SIZE).into()));
    rig.submit(|encoder| {
        let color = wgpu::RenderPassColorAttachment {
            view,
            depth_slice: None,
            resolve_target: None,
            ops: Default::default(),
        };
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(color)],
            ..Default::default()
        });
        pass.set_pipeline(&pipeline);
        draw(&mut pass);
        drop(pass);
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * SIZE), ..Default::default() };
        encoder.copy_texture_to_buffer(
            texture.as_image_copy(),
            wgpu::TexelCopyBufferInfo { buffer, layout },
            texture.size(),
        );
    });
    rig.read(buffer, 0..buffer.size())
}

pub fn painted(picture: &[u8]) -> usize {
    picture.chunks(4).filter(|pixel| pixel[3] > 0).count()
}
