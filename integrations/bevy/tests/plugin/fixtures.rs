//! Meshes and splines for the tests, and what they should bend to.

use bevy::asset::RenderAssetUsages;
use bevy::mesh::{Indices, PrimitiveTopology};
use bevy::prelude::*;
use bevy_splinebend::splinebend::{self, Backend, Baked, Baker, Bend, Fill, MeshData, Node, Profile, Spline};
use bevy_splinebend::{BendSpline, BentMesh};

/// One unit long, with positions and normals only.
pub fn tube(sides: u32) -> MeshData {
    let tube = Profile::tube(0.2, sides).unwrap().extrude().unwrap();
    let mut data = MeshData::new(tube.positions, tube.indices);
    data.normals = tube.normals;
    data
}

/// A tube with every attribute that is carried, each different at every vertex.
pub fn painted_tube() -> MeshData {
    let mut data = tube(8);
    let numbers = || (0..data.positions.len()).map(|vertex| vertex as f32 / 64.0);
    let across = |&normal: &[f32; 3]| Vec3::from(normal).any_orthonormal_vector().extend(-1.0).to_array();
    data.uv_sets =
        vec![numbers().map(|n| [n, 1.0 - n]).collect(), numbers().map(|n| [2.0 + n, -n]).collect()];
    data.colors = numbers().map(|n| [n, 0.25, 1.0 - n, 0.5]).collect();
    data.tangents = data.normals.iter().map(across).collect();
    data
}

pub fn bevy_mesh(data: &MeshData) -> Mesh {
    let mut mesh = Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, data.positions.clone())
        .with_inserted_indices(Indices::U16(data.indices.iter().map(|&index| index as u16).collect()));
    if !data.normals.is_empty() {
        mesh.insert_attribute(Mesh::ATTRIBUTE_NORMAL, data.normals.clone());
    }
    for (attribute, uvs) in [Mesh::ATTRIBUTE_UV_0, Mesh::ATTRIBUTE_UV_1].into_iter().zip(&data.uv_sets) {
        if !uvs.is_empty() {
            mesh.insert_attribute(attribute, uvs.clone());
        }
    }
    for (attribute, values) in
        [(Mesh::ATTRIBUTE_TANGENT, &data.tangents), (Mesh::ATTRIBUTE_COLOR, &data.colors)]
    {
        if !values.is_empty() {
            mesh.insert_attribute(attribute, values.clone());
        }
    }
    mesh
}

/// About eight units long, with a roll and a scale.
pub fn curve() -> BendSpline {
    let middle = Node::new([3.0, 1.0, 2.0]).with_roll(0.7).with_scale([1.5, 0.8]);
    BendSpline(Spline::new([Node::new([1.0, 0.0, -1.0]), middle, Node::new([6.0, -1.0, 0.0])]).unwrap())
}

/// From the origin along +X.
pub fn line(length: f64) -> BendSpline {
    BendSpline(Spline::new([[0.0; 3], [length, 0.0, 0.0]].map(Node::new)).unwrap())
}

pub fn repeat() -> Bend {
    Bend::new(Fill::Repeat { gap: 0.0 })
}

/// The CPU reference for an entity as it is now, given its source.
pub fn reference(world: &World, entity: Entity, source: &MeshData) -> Baked {
    let bent = world.get::<BentMesh>(entity).unwrap();
    let spline = world.get::<BendSpline>(bent.spline.unwrap_or(entity)).unwrap();
    let mut mesh = splinebend::Mesh::with_options(source.clone(), bent.mesh_options).unwrap();
    if let Some(count) = bent.slices {
        mesh = mesh.sliced(count).unwrap();
    }
    Baker::new(Backend::Reference).unwrap().bake(&mesh, spline, bent.bend).unwrap()
}
