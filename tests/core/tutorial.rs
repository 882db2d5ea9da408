//! The program of `docs/tutorial-rope.md`, with its modules inline. A test holds it to the page's text.

#![allow(dead_code, reason = "the window's code is compiled, but not run")]

// The page begins.
mod render {
    use splinebend::wgpu_30::wgpu;

    const DEPTH: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;

    const SHADER: &str = "
        struct Point { @builtin(position) clip: vec4f, @location(0) normal: vec3f, @location(1) uv: vec2f }

        @vertex
        fn vertex(@location(0) position: vec3f, @location(1) normal: vec3f, @location(2) uv: vec2f) -> Point {
            // A fixed camera, which looks at the rope from one side.
            let seen = mat3x3f(0.8, 0, 0.6, 0, 1, 0, -0.6, 0, 0.8) * position;
            return Point(vec4f(seen.xy, 0.5 - 0.25 * seen.z, 1), normal, uv);
        }

        @fragment
        fn fragment(point: Point) -> @location(0) vec4f {
            // U runs along the tube and V around it, so their sum makes spiral stripes.
            let stripe = step(0.5, fract(30 * point.uv.x + 2 * point.uv.y));
            let color = mix(vec3f(0.8, 0.6, 0.3), vec3f(0.6, 0.1, 0.05), stripe);
            let light = max(dot(normalize(point.normal), vec3f(0.36, 0.8, 0.48)), 0);
            return vec4f(color * (0.2 + 0.8 * light), 1);
        }";

    pub fn create_pipeline(
        device: &wgpu::Device,
        vertices: wgpu::VertexBufferLayout,
        format: wgpu::TextureFormat,
    ) -> wgpu::RenderPipeline {
        let source = wgpu::ShaderSource::Wgsl(SHADER.into());
        let module = device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
        device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: None,
            layout: None,
            vertex: wgpu::VertexState {
                module: &module,
                entry_point: Some("vertex"),
                compilation_options: Default::default(),
                buffers: &[Some(vertices)],
            },
            fragment: Some(wgpu::FragmentState {
                module: &module,
                entry_point: Some("fragment"),
                compilation_options: Default::default(),
                targets: &[Some(format.into())],
            }),
            primitive: Default::default(),
            depth_stencil: Some(wgpu::DepthStencilState {
                format: DEPTH,
                depth_write_enabled: Some(true),
                depth_compare: Some(wgpu::CompareFunction::Less),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        })
    }

    /// Begins a pass that clears `target` to white, and has a depth buffer of the same size.
    pub fn begin_pass<'a>(
        device: &wgpu::Device,
        encoder: &'a mut wgpu::CommandEncoder,
        target: &wgpu::Texture,
    ) -> wgpu::RenderPass<'a> {
        let depth = device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: target.size(),
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: DEPTH,
            usage: wgpu::TextureUsages::RENDER_ATTACHMENT,
            view_formats: &[],
        });
        let store = wgpu::StoreOp::Store;
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &target.create_view(&Default::default()),
                depth_slice: None,
                resolve_target: None,
                ops: wgpu::Operations { load: wgpu::LoadOp::Clear(wgpu::Color::WHITE), store },
            })],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &depth.create_view(&Default::default()),
                depth_ops: Some(wgpu::Operations { load: wgpu::LoadOp::Clear(1.0), store }),
                stencil_ops: None,
            }),
            ..Default::default()
        })
    }
}
mod rope {
    use std::f64::consts::PI;

    use splinebend::wgpu_30::{Pool, wgpu};
    use splinebend::{Attribute, Bend, BendSet, Mesh, Node, Profile, Result, Spline, SplineId, VertexLayout};

    use super::render;

    /// Twelve points on a coil that turns with time. Its two ends stay still.
    fn positions(seconds: f64) -> [[f64; 3]; 12] {
        std::array::from_fn(|node| {
            let along = node as f64 / 11.0;
            let (radius, angle) = (0.55 * (PI * along).sin(), 12.0 * along - 2.0 * seconds);
            [2.0 * along - 1.0, radius * angle.cos(), radius * angle.sin()]
        })
    }

    fn make_rope() -> Result<(BendSet, SplineId)> {
        let tube = Profile::tube(0.04, 16)?.extrude()?;
        let mut set = BendSet::new();
        let mesh = set.add_mesh(Mesh::new(tube)?.sliced(100)?);
        let spline = set.add_spline(Spline::new(positions(0.0).map(Node::new))?);
        set.add_bend(mesh, spline, Bend::default())?;
        Ok((set, spline))
    }

    pub struct Rope {
        set: BendSet,
        spline: SplineId,
        pool: Pool,
        pipeline: wgpu::RenderPipeline,
    }

    impl Rope {
        pub fn new(device: &wgpu::Device, format: wgpu::TextureFormat) -> Result<Self> {
            let (set, spline) = make_rope()?;
            let layout = VertexLayout::packed(&[Attribute::Position, Attribute::Normal, Attribute::Uv(0)])?;
            let pool = Pool::new(device, layout)?;
            let pipeline = render::create_pipeline(device, pool.vertex_buffer_layout(), format);
            Ok(Self { set, spline, pool, pipeline })
        }
    }

    impl Rope {
        pub fn frame(
            &mut self,
            device: &wgpu::Device,
            target: &wgpu::Texture,
            seconds: f64,
        ) -> Result<wgpu::CommandBuffer> {
            // Move the nodes.
            self.set.spline_mut(self.spline)?.set_positions(&positions(seconds))?;

            // Record the compute pass that bends the mesh.
            let mut encoder = device.create_command_encoder(&Default::default());
            self.pool.update(&self.set, &mut encoder)?;

            // Draw the vertices that it writes.
            let mut pass = render::begin_pass(device, &mut encoder, target);
            pass.set_pipeline(&self.pipeline);
            for draw in self.pool.draws() {
                draw.record(&mut pass, 0..1);
            }
            drop(pass);
            Ok(encoder.finish())
        }
    }
}

use std::sync::Arc;
use std::time::Instant;

use splinebend::wgpu_30::wgpu;
use winit::application::ApplicationHandler;
use winit::dpi::LogicalSize;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::window::{Window, WindowId};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

struct Screen {
    window: Arc<Window>,
    surface: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    device: wgpu::Device,
    queue: wgpu::Queue,
    rope: rope::Rope,
    start: Instant,
}

impl Screen {
    fn open(event_loop: &ActiveEventLoop) -> Result<Self> {
        let size = LogicalSize::new(500, 500);
        let attributes = Window::default_attributes().with_title("Rope").with_inner_size(size);
        let window = Arc::new(event_loop.create_window(attributes)?);
        let display = Box::new(event_loop.owned_display_handle());
        let instance =
            wgpu::Instance::new(wgpu::InstanceDescriptor::new_with_display_handle_from_env(display));
        let surface = instance.create_surface(window.clone())?;
        let options =
            wgpu::RequestAdapterOptions { compatible_surface: Some(&surface), ..Default::default() };
        let adapter = pollster::block_on(instance.request_adapter(&options))?;
        let (device, queue) = pollster::block_on(adapter.request_device(&Default::default()))?;
        // The first frame fills in the size.
        let config = surface.get_default_config(&adapter, 0, 0).ok_or("the adapter cannot present")?;
        let rope = rope::Rope::new(&device, config.format)?;
        Ok(Self { window, surface, config, device, queue, rope, start: Instant::now() })
    }

    fn redraw(&mut self) -> Result<()> {
        let size = self.window.inner_size();
        let (width, height) = (size.width.max(1), size.height.max(1));
        if (width, height) != (self.config.width, self.config.height) {
            (self.config.width, self.config.height) = (width, height);
            self.surface.configure(&self.device, &self.config);
        }
        use wgpu::CurrentSurfaceTexture::{Suboptimal, Success};
        if let Success(target) | Suboptimal(target) = self.surface.get_current_texture() {
            let seconds = self.start.elapsed().as_secs_f64();
            self.queue.submit([self.rope.frame(&self.device, &target.texture, seconds)?]);
            self.queue.present(target);
        } else {
            // This makes the next frame configure the surface again.
            self.config.width = 0;
        }
        self.window.request_redraw();
        Ok(())
    }
}

struct App(Option<Screen>);

impl ApplicationHandler for App {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        self.0 = Some(Screen::open(event_loop).expect("a window with a GPU"));
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        match (event, &mut self.0) {
            (WindowEvent::CloseRequested, _) => event_loop.exit(),
            (WindowEvent::RedrawRequested, Some(screen)) => screen.redraw().expect("a frame"),
            _ => {}
        }
    }
}

fn main() -> Result<()> {
    Ok(EventLoop::new()?.run_app(&mut App(None))?)
}
// The page ends.

mod tests {
    use super::rope::Rope;
    use super::wgpu;
    use crate::embedding::wgpu_30::rig::Rig;

    const PAGE: &str = include_str!("../../docs/tutorial-rope.md");
    const SIZE: u32 = 128;

    /// The lines of each of the page's blocks in a language.
    fn blocks(language: &str) -> impl Iterator<Item = Vec<&'static str>> {
        let blocks = PAGE.split("```").skip(1).step_by(2).filter(move |block| block.starts_with(language));
        blocks.map(|block| block.lines().skip(1).collect())
    }

    /// A file as a reader would paste it together, with the file of each `mod` put in its place.
    fn pasted(name: &str) -> Vec<String> {
        let label = format!("// src/{name}.rs");
        let parts: Vec<_> =
            blocks("rust").filter(|block| block[0] == label).map(|block| block[1..].to_vec()).collect();
        let mut lines = Vec::new();
        for line in parts.join(&"") {
            if let Some(module) = line.strip_prefix("mod ").and_then(|rest| rest.strip_suffix(';')) {
                lines.push(format!("mod {module} {{"));
                lines.extend(pasted(module).iter().map(|line| format!("    {line}").trim_end().to_owned()));
                lines.push("}".to_owned());
            } else {
                lines.push(line.to_owned());
            }
        }
        lines
    }

    #[test]
    fn the_pages_blocks_are_this_program() {
        let labels = ["// src/main.rs", "// src/render.rs", "// src/rope.rs"];
        blocks("rust").for_each(|block| assert!(labels.contains(&block[0]), "no file for {block:?}"));

        let here = include_str!("tutorial.rs").lines().skip_while(|&line| line != "// The page begins.");
        let here: Vec<_> = here.skip(1).take_while(|&line| line != "// The page ends.").collect();
        let page = pasted("main");
        page.iter().zip(&here).for_each(|(page, here)| assert_eq!(page, here, "the page, and this file"));
        assert_eq!(page.len(), here.len());
    }

    #[test]
    fn the_pages_dependencies_are_those_that_it_is_tested_with() {
        let locked: Vec<_> = include_str!("../../Cargo.lock").lines().collect();
        let block = blocks("toml").next().unwrap();
        assert!(block[1].starts_with("splinebend = ") && block[1].contains("[\"wgpu-30\"]"));
        assert_eq!(block[2], "wgpu = \"30\"");
        for line in &block[2..] {
            let (name, version) = line.trim_end_matches('"').split_once(" = ").unwrap();
            let (name, version) = (format!("name = \"{name}\""), format!("version = {version}."));
            assert!(locked.windows(2).any(|pair| pair[0] == name && pair[1].starts_with(&version)), "{line}");
        }
    }

    /// For each pixel of a frame, whether it is other than the white background.
    fn covered(rig: &Rig, rope: &mut Rope, target: &wgpu::Texture, seconds: f64) -> Vec<bool> {
        rig.queue.submit([rope.frame(&rig.device, target, seconds).unwrap()]);
        let buffer = &rig.target((4 * SIZE * SIZE).into());
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(4 * SIZE), ..Default::default() };
        let copy = wgpu::TexelCopyBufferInfo { buffer, layout };
        rig.submit(|encoder| encoder.copy_texture_to_buffer(target.as_image_copy(), copy, target.size()));
        rig.read(buffer, 0..buffer.size()).chunks(4).map(|pixel| pixel != [255; 4]).collect()
    }

    /// The pixel in which the page's camera shows a point of the page's coil, from 0 to 1 along it.
    fn pixel_of(along: f64, seconds: f64) -> usize {
        let radius = 0.55 * (std::f64::consts::PI * along).sin();
        let (sin, cos) = (12.0 * along - 2.0 * seconds).sin_cos();
        let (right, up) = (0.8 * (2.0 * along - 1.0) - 0.6 * radius * sin, radius * cos);
        let [column, row] = [right, -up].map(|clip| ((clip + 1.0) / 2.0 * f64::from(SIZE)) as usize);
        row * SIZE as usize + column
    }

    #[test]
    #[ignore = "needs a GPU adapter: run scripts/test"]
    fn gpu_draws_a_rope_that_moves() {
        let rig = Rig::new();
        let target = rig.device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d { width: SIZE, height: SIZE, depth_or_array_layers: 1 },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format: wgpu::TextureFormat::Rgba8Unorm,
            usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC,
            view_formats: &[],
        });
        let mut rope = Rope::new(&rig.device, target.format()).unwrap();
        let [first, second] = [0.0, 1.0].map(|seconds| {
            let frame = covered(&rig, &mut rope, &target, seconds);
            for node in 1..11 {
                assert!(frame[pixel_of(f64::from(node) / 11.0, seconds)], "node {node} at {seconds} s");
            }
            // Seen from the camera, the rope is about 4 long and 0.08 wide, in a picture of 2 by 2.
            let share = frame.iter().filter(|&&is_rope| is_rope).count() as f64 / frame.len() as f64;
            assert!((0.06..0.1).contains(&share), "the rope covers {share} at {seconds} s");
            frame
        });
        let [left, stayed] = [false, true]
            .map(|is_still| first.iter().zip(&second).filter(|&(&was, &is)| was && is == is_still).count());
        assert!(left > 2 * stayed, "the rope left {left} pixels, and stayed in {stayed}");
    }
}
