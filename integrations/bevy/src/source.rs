//! Preparing Bevy meshes for bending, once for all the bends that share one.

use std::sync::{Arc, Weak};

use bevy::asset::RenderAssetUsages;
use bevy::mesh::{MeshVertexAttribute, PrimitiveTopology};
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use splinebend::{MeshData, MeshOptions};

use crate::BentMesh;
use crate::error::Cause;

/// Names one preparation of one version of an asset.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct SourceId(u64);

pub(crate) struct Source {
    pub id: SourceId,
    /// A failure is kept too, so that it is not worked out again in every frame.
    pub mesh: Result<splinebend::Mesh, Cause>,
    recipe: (MeshOptions, Option<u32>),
}

/// Finds the sources that bends hold. It keeps none alive itself.
#[derive(Default)]
pub(crate) struct Sources {
    by_asset: HashMap<AssetId<Mesh>, Vec<Weak<Source>>>,
    prepared: u64,
}

impl Sources {
    /// `None` until the asset has loaded.
    pub fn get(&mut self, bent: &BentMesh, assets: &Assets<Mesh>) -> Option<Arc<Source>> {
        let (asset, recipe) = (assets.get(&bent.source)?, (bent.mesh_options, bent.slices));
        let known = self.by_asset.entry(bent.source.id()).or_default();
        let found = known.iter().filter_map(Weak::upgrade).find(|source| source.recipe == recipe);
        Some(found.unwrap_or_else(|| {
            self.prepared += 1;
            let source = Arc::new(Source { id: SourceId(self.prepared), mesh: prepare(asset, bent), recipe });
            known.push(Arc::downgrade(&source));
            source
        }))
    }

    /// Makes the asset be prepared again when it is next asked for.
    pub fn forget(&mut self, asset: AssetId<Mesh>) {
        self.by_asset.remove(&asset);
    }

    pub fn forget_unused(&mut self) {
        self.by_asset.retain(|_, known| {
            known.retain(|source| source.strong_count() > 0);
            !known.is_empty()
        });
    }

    #[cfg(test)]
    pub fn is_empty(&self) -> bool {
        self.by_asset.is_empty()
    }
}

fn prepare(asset: &Mesh, bent: &BentMesh) -> Result<splinebend::Mesh, Cause> {
    let mesh = splinebend::Mesh::with_options(read(asset)?, bent.mesh_options)?;
    Ok(match bent.slices {
        Some(count) => mesh.sliced(count)?,
        None => mesh,
    })
}

fn read(asset: &Mesh) -> Result<MeshData, Cause> {
    // Such a mesh can be read until its first frame ends. Refusing it always keeps timing out of it.
    if asset.asset_usage == RenderAssetUsages::RENDER_WORLD {
        return Err(Cause::RenderWorldOnly);
    }
    if asset.primitive_topology() != PrimitiveTopology::TriangleList {
        return Err(Cause::Topology(asset.primitive_topology()));
    }
    let positions = floats(asset, Mesh::ATTRIBUTE_POSITION)?;
    if positions.is_empty() {
        return Err(Cause::NoPositions);
    }
    let indices: Vec<u32> = match asset.try_indices_option().map_err(|_| Cause::RenderWorldOnly)? {
        Some(indices) => indices.iter().map(|index| index as u32).collect(),
        None => (0..positions.len() as u32).collect(),
    };
    if indices.is_empty() {
        return Err(Cause::NoTriangles);
    }
    let mut data = MeshData::new(positions, indices);
    data.normals = floats(asset, Mesh::ATTRIBUTE_NORMAL)?;
    data.tangents = floats(asset, Mesh::ATTRIBUTE_TANGENT)?;
    data.colors = floats(asset, Mesh::ATTRIBUTE_COLOR)?;
    data.uv_sets = vec![floats(asset, Mesh::ATTRIBUTE_UV_0)?, floats(asset, Mesh::ATTRIBUTE_UV_1)?];
    Ok(data)
}

/// The values of an attribute whose format is `N` floats; none if the mesh lacks it.
fn floats<const N: usize>(asset: &Mesh, attribute: MeshVertexAttribute) -> Result<Vec<[f32; N]>, Cause> {
    let Some(values) = asset.try_attribute_option(attribute).map_err(|_| Cause::RenderWorldOnly)? else {
        return Ok(Vec::new());
    };
    if attribute.format != values.into() {
        return Err(Cause::Format(attribute));
    }
    let (words, _) = values.get_bytes().as_chunks::<4>();
    Ok(words.as_chunks::<N>().0.iter().map(|value| value.map(f32::from_ne_bytes)).collect())
}
