//! A scene's materials on the GPU.

use std::collections::HashMap;

use image::RgbaImage;
use image::imageops::{FilterType, resize};
use splinebend::io::{Material, Texture, Wrap};
use splinebend::wgpu_30::wgpu::util::{DeviceExt, TextureDataOrder};
use splinebend::wgpu_30::wgpu::{self, BindingResource};

use super::pipelines::bind_group;
use super::uniforms::Surface;
use crate::messages;

/// The colour of a mesh with no material.
const CLAY: [f32; 4] = [0.55, 0.50, 0.45, 1.0];
/// The longest side of a texture, which every device can hold.
const MAX_TEXELS: u32 = 2048;
/// How many UV sets the shader has.
const UV_SETS: usize = 2;

/// One bind group for each material, and one for none.
pub struct Surfaces {
    materials: Vec<wgpu::BindGroup>,
    plain: wgpu::BindGroup,
}

impl Surfaces {
    pub fn new(
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        layout: &wgpu::BindGroupLayout,
        materials: &[Material],
    ) -> Self {
        let white = upload(device, queue, RgbaImage::from_pixel(1, 1, [255; 4].into()));
        let mut uploaded = HashMap::new();
        let mut bind = |material: Option<&Material>| {
            let texture = material.and_then(Material::base_color_texture);
            let view = texture.map_or(Ok(white.clone()), |texture| {
                if texture.uv_set >= UV_SETS {
                    return Err(format!("it uses UV set {}", texture.uv_set));
                }
                let decode = || image::load_from_memory(texture.image).map_err(|error| error.to_string());
                let view = || Ok(upload(device, queue, decode()?.into_rgba8()));
                uploaded.entry(texture.image.as_ptr()).or_insert_with(view).clone()
            });
            let view = view.unwrap_or_else(|why| {
                let name = material.and_then(Material::name).unwrap_or_default();
                messages::warning(format!("the texture of material {name:?} is not drawn: {why}"));
                white.clone()
            });
            let uniform = device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
                label: Some("surface"),
                contents: bytemuck::bytes_of(&surface(material, texture)),
                usage: wgpu::BufferUsages::UNIFORM,
            });
            let sampler = sampler(device, texture);
            let resources = [
                uniform.as_entire_binding(),
                BindingResource::TextureView(&view),
                BindingResource::Sampler(&sampler),
            ];
            bind_group(device, layout, resources)
        };
        Self { plain: bind(None), materials: materials.iter().map(Some).map(bind).collect() }
    }

    pub fn get(&self, material: Option<usize>) -> &wgpu::BindGroup {
        material.and_then(|material| self.materials.get(material)).unwrap_or(&self.plain)
    }
}

fn surface(material: Option<&Material>, texture: Option<Texture>) -> Surface {
    let columns = texture.map(|texture| texture.transform).unwrap_or_default();
    Surface {
        base_color: material.map_or(CLAY, Material::base_color),
        u_row: columns.map(|column| column[0]),
        roughness: material.map_or(0.6, Material::roughness),
        v_row: columns.map(|column| column[1]),
        alpha_cutoff: material.map_or(0.0, Material::alpha_cutoff),
        uv_set: texture.map_or(0, |texture| texture.uv_set as u32),
        padding: [0; 3],
    }
}

fn sampler(device: &wgpu::Device, texture: Option<Texture>) -> wgpu::Sampler {
    let [u, v] = texture.map_or([Wrap::Repeat; 2], |texture| texture.wrap).map(|wrap| match wrap {
        Wrap::Clamp => wgpu::AddressMode::ClampToEdge,
        Wrap::Mirror => wgpu::AddressMode::MirrorRepeat,
        _ => wgpu::AddressMode::Repeat,
    });
    let is_pixelated = texture.is_some_and(|texture| texture.is_pixelated);
    device.create_sampler(&wgpu::SamplerDescriptor {
        address_mode_u: u,
        address_mode_v: v,
        mag_filter: if is_pixelated { wgpu::FilterMode::Nearest } else { wgpu::FilterMode::Linear },
        min_filter: wgpu::FilterMode::Linear,
        mipmap_filter: wgpu::MipmapFilterMode::Linear,
        ..Default::default()
    })
}

/// Uploads an sRGB image with all its mip levels.
fn upload(device: &wgpu::Device, queue: &wgpu::Queue, mut image: RgbaImage) -> wgpu::TextureView {
    let halve = |image: &RgbaImage| {
        resize(image, (image.width() / 2).max(1), (image.height() / 2).max(1), FilterType::Triangle)
    };
    while image.width().max(image.height()) > MAX_TEXELS {
        image = halve(&image);
    }
    let size = wgpu::Extent3d { width: image.width(), height: image.height(), depth_or_array_layers: 1 };
    let mip_level_count = size.max_mips(wgpu::TextureDimension::D2);
    let levels =
        std::iter::successors(Some(image), |image| Some(halve(image))).take(mip_level_count as usize);
    let texels: Vec<u8> = levels.flat_map(RgbaImage::into_raw).collect();
    let descriptor = wgpu::TextureDescriptor {
        label: Some("base colour"),
        size,
        mip_level_count,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: wgpu::TextureFormat::Rgba8UnormSrgb,
        usage: wgpu::TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
    };
    device
        .create_texture_with_data(queue, &descriptor, TextureDataOrder::LayerMajor, &texels)
        .create_view(&Default::default())
}
