//! Drawing a set straight from the buffers that the compute shader writes.

use splinebend::io::Material;
use splinebend::wgpu_30::wgpu::{BindingResource, TextureUsages};
use splinebend::wgpu_30::{Pool, wgpu};
use splinebend::{Attribute, BendSet, VertexLayout};

use super::Extent;
use super::camera::{Camera, SHADOW_TEXELS};
use super::pipelines::{COLOR_FORMAT, DEPTH_FORMAT, Pipelines, SAMPLES, bind_group};
use super::surfaces::Surfaces;
use super::uniforms::View;

/// In the order of the shader's locations.
const ATTRIBUTES: [Attribute; 5] =
    [Attribute::Position, Attribute::Normal, Attribute::Color, Attribute::Uv(0), Attribute::Uv(1)];

/// Draws a set, as often as it or the camera changes.
pub struct Renderer {
    device: wgpu::Device,
    queue: wgpu::Queue,
    pool: Pool,
    pipelines: Pipelines,
    materials: Vec<Material>,
    surfaces: Surfaces,
    view: wgpu::Buffer,
    view_group: wgpu::BindGroup,
    shadow_map: wgpu::TextureView,
    shadow_group: wgpu::BindGroup,
}

impl Renderer {
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue) -> splinebend::Result<Self> {
        let pool = new_pool(device)?;
        let pipelines = Pipelines::new(device, pool.vertex_buffer_layout());
        let view = device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("view"),
            size: size_of::<View>() as u64,
            usage: wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        let shadow_map =
            attachment(device, [SHADOW_TEXELS; 2], DEPTH_FORMAT, 1, TextureUsages::TEXTURE_BINDING);
        let shadow_sampler = device.create_sampler(&wgpu::SamplerDescriptor {
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            compare: Some(wgpu::CompareFunction::LessEqual),
            ..Default::default()
        });
        let shadow = [BindingResource::TextureView(&shadow_map), BindingResource::Sampler(&shadow_sampler)];
        Ok(Self {
            device: device.clone(),
            queue: queue.clone(),
            surfaces: Surfaces::new(device, queue, &pipelines.surface_layout, &[]),
            materials: Vec::new(),
            view_group: bind_group(device, &pipelines.view_layout, [view.as_entire_binding()]),
            shadow_group: bind_group(device, &pipelines.shadow_layout, shadow),
            pool,
            pipelines,
            view,
            shadow_map,
        })
    }

    /// Uploads these, unless they are the ones that it has.
    pub fn set_materials(&mut self, materials: &[Material]) {
        if self.materials != materials {
            self.surfaces =
                Surfaces::new(&self.device, &self.queue, &self.pipelines.surface_layout, materials);
            self.materials = materials.into();
        }
    }

    /// Records the bending of whatever changed, and the picture. Submit once for each call.
    pub fn draw(
        &mut self,
        set: &BendSet,
        extent: &Extent,
        camera: &Camera,
        canvas: &Canvas,
        encoder: &mut wgpu::CommandEncoder,
    ) -> splinebend::Result<()> {
        match self.pool.update(set, encoder) {
            Err(splinebend::Error::WrongSet) => {
                self.pool = new_pool(&self.device)?;
                self.pool.update(set, encoder)?
            }
            updated => updated?,
        };
        self.queue.write_buffer(&self.view, 0, bytemuck::bytes_of(&camera.view(extent)));

        let mut pass = begin_pass(encoder, "shadow", &[], &self.shadow_map);
        pass.set_bind_group(0, &self.view_group, &[]);
        self.draw_meshes(&mut pass, &self.pipelines.shadow);
        drop(pass);

        let color = wgpu::RenderPassColorAttachment {
            view: &canvas.samples,
            depth_slice: None,
            resolve_target: Some(&canvas.picture),
            ops: wgpu::Operations {
                load: wgpu::LoadOp::Clear(wgpu::Color::BLACK),
                store: wgpu::StoreOp::Store,
            },
        };
        let mut pass = begin_pass(encoder, "picture", &[Some(color)], &canvas.depth);
        pass.set_bind_group(0, &self.view_group, &[]);
        pass.set_bind_group(1, self.surfaces.get(None), &[]);
        pass.set_bind_group(2, &self.shadow_group, &[]);
        for quad in [&self.pipelines.backdrop, &self.pipelines.floor] {
            pass.set_pipeline(quad);
            pass.draw(0..4, 0..1);
        }
        self.draw_meshes(&mut pass, &self.pipelines.mesh);
        Ok(())
    }

    fn draw_meshes(&self, pass: &mut wgpu::RenderPass, pipeline: &wgpu::RenderPipeline) {
        pass.set_pipeline(pipeline);
        for draw in self.pool.draws() {
            pass.set_bind_group(1, self.surfaces.get(draw.material()), &[]);
            draw.record(pass, 0..1);
        }
    }
}

fn new_pool(device: &wgpu::Device) -> splinebend::Result<Pool> {
    Pool::new(device, VertexLayout::packed(&ATTRIBUTES)?)
}

/// The textures of one picture.
pub struct Canvas {
    /// The finished picture, in sRGB. It can be copied from.
    pub picture: wgpu::TextureView,
    samples: wgpu::TextureView,
    depth: wgpu::TextureView,
}

impl Canvas {
    pub fn new(device: &wgpu::Device, size: [u32; 2]) -> Self {
        Self {
            picture: attachment(device, size, COLOR_FORMAT, 1, TextureUsages::COPY_SRC),
            samples: attachment(device, size, COLOR_FORMAT, SAMPLES, TextureUsages::empty()),
            depth: attachment(device, size, DEPTH_FORMAT, SAMPLES, TextureUsages::empty()),
        }
    }
}

fn attachment(
    device: &wgpu::Device,
    [width, height]: [u32; 2],
    format: wgpu::TextureFormat,
    sample_count: u32,
    usage: TextureUsages,
) -> wgpu::TextureView {
    let texture = device.create_texture(&wgpu::TextureDescriptor {
        label: Some("attachment"),
        size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: usage | TextureUsages::RENDER_ATTACHMENT,
        view_formats: &[],
    });
    texture.create_view(&Default::default())
}

fn begin_pass<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    label: &str,
    color_attachments: &[Option<wgpu::RenderPassColorAttachment>],
    depth: &wgpu::TextureView,
) -> wgpu::RenderPass<'a> {
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        label: Some(label),
        color_attachments,
        depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
            view: depth,
            depth_ops: Some(wgpu::Operations { load: wgpu::LoadOp::Clear(1.0), store: wgpu::StoreOp::Store }),
            stencil_ops: None,
        }),
        ..Default::default()
    })
}
