//! Multi-draws, and packed vertices, as a render pipeline reads them.

use splinebend::Attribute::{Normal, Position};
use splinebend::{Bend, BendSet, Error, Node, Spline, VertexFormat, VertexLayout};

use super::rig::Rig;
use super::{MultiDraw, PICTURE, Pool, wgpu};
use crate::support::{tiled_ropes, tube};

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

fn picture(rig: &Rig, pool: &Pool, draw: impl FnOnce(&mut wgpu::RenderPass)) -> Vec<u8> {
    let (format, vertices) = (PICTURE.format, pool.vertex_buffer_layout());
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

/// Adds an arch of 240 kB to a picture that has room for eight, so that a pool has to grow.
fn add_arch(set: &mut BendSet) {
    let y = set.bends().len() as f64 / 5.0 - 0.8;
    let spline = set.add_spline(
        Spline::new([[-0.9, y, 0.0], [0.0, y + 0.2, 0.0], [0.9, y, 0.0]].map(Node::new)).unwrap(),
    );
    let mesh = set.add_mesh(tube(500, 20, 1.0, 0.06));
    set.add_bend(mesh, spline, Bend::default()).unwrap();
}

fn painted(picture: &[u8]) -> usize {
    picture.chunks(4).filter(|pixel| pixel[3] > 0).count()
}

#[test]
#[ignore = "needs a GPU adapter: run scripts/test"]
fn a_multi_draw_draws_what_its_draws_would() {
    let rig = Rig::new();
    for (create, buffers) in [(Pool::new as fn(_, _) -> _, 4), (Pool::with_single_buffer, 1)] {
        let (mut set, mut list) = (BendSet::new(), MultiDraw::new(&rig.device));
        let mut pool: Pool = create(&rig.device, VertexLayout::default()).unwrap();
        for _ in 0..8 {
            add_arch(&mut set);
            rig.update(&mut pool, &set);
        }
        let vertex_buffers = Vec::from_iter(pool.draws().map(|draw| draw.vertex_buffer()));
        assert_eq!(vertex_buffers.chunk_by(|a, b| a == b).count(), buffers);

        for (step, count) in [(3, 3), (1, 8), (1, 0)] {
            let draws = || pool.draws().step_by(step).take(count);
            rig.submit(|encoder| list.update(draws().map(|draw| (draw, 0..1)), encoder)).unwrap();
            assert_eq!(list.draw_count() as usize, count);
            let found = picture(&rig, &pool, |pass| list.record(pass));
            assert!(found == picture(&rig, &pool, |pass| draws().for_each(|draw| draw.record(pass, 0..1))));
            assert!((200 * count..=250 * count).contains(&painted(&found)), "{}", painted(&found));
        }
    }
}

#[test]
#[ignore = "needs a GPU adapter: run scripts/test"]
fn a_first_instance_needs_its_feature() {
    for features in [wgpu::Features::empty(), wgpu::Features::INDIRECT_FIRST_INSTANCE] {
        let (rig, (set, _)) = (Rig::with(features, |_| {}), tiled_ropes([1.0, 2.0]));
        let (mut pool, mut list) = (rig.pool(&VertexLayout::default()), MultiDraw::new(&rig.device));
        rig.update(&mut pool, &set);
        let result = rig.submit(|encoder| list.update(pool.draws().zip([0..1, 1..2]), encoder));
        if features.is_empty() {
            assert!(matches!(result, Err(Error::MissingFeature { .. })) && list.draw_count() == 0);
        } else {
            let second = pool.draws().last().unwrap().indirect_args(1..2);
            assert_eq!(rig.read(list.buffer(), 20..40), second.as_bytes());
        }
    }
}

#[test]
#[ignore = "needs a GPU adapter: run scripts/test"]
fn packed_normals_reach_a_vertex_shader_as_the_plain_ones_do() {
    use VertexFormat::*;
    let (rig, mut set) = (Rig::new(), BendSet::new());
    add_arch(&mut set);
    let [plain, packed @ ..] = [Float32x3, Snorm16x4, Snorm8x4, Unorm10_10_10_2].map(|format| {
        let mut pool =
            rig.pool(&VertexLayout::packed_with_formats(&[(Position, Float32x3), (Normal, format)]).unwrap());
        rig.update(&mut pool, &set);
        picture(&rig, &pool, |pass| pool.draws().for_each(|draw| draw.record(pass, 0..1)))
    });
    assert!(painted(&plain) > 200);
    for picture in packed {
        assert!(picture.iter().zip(&plain).all(|(found, expected)| found.abs_diff(*expected) <= 1));
    }
}
