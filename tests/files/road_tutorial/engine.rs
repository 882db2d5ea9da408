use std::path::Path;

use splinebend::io::{ReadOptions, Result, Scene};
use splinebend::wgpu_30::{Pool, wgpu};
use splinebend::{Attribute, VertexLayout};

pub fn load(file: &Path, device: &wgpu::Device, encoder: &mut wgpu::CommandEncoder) -> Result<(Scene, Pool)> {
    let scene = Scene::read(file, ReadOptions::default())?;
    let layout = VertexLayout::packed(&[Attribute::Position, Attribute::Normal, Attribute::Uv(0)])?;
    let mut pool = Pool::new(device, layout)?;
    pool.update(scene.set(), encoder)?; // This bends the road, the rails and the posts.
    Ok((scene, pool))
}
