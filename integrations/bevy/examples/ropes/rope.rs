//! A swinging rope's shape, and the mesh that is bent along it.

use bevy::asset::RenderAssetUsages;
use bevy::mesh::{Indices, PrimitiveTopology};
use bevy::prelude::*;
use bevy_splinebend::splinebend::{self, MeshData, Node, Profile, Spline, SplineOptions};

pub const ROPES: usize = 1000;
const NODES: usize = 10;
const LINK_LENGTH: f32 = 0.25;
const RADIUS: f32 = 0.025;
const SIDES: u32 = 8;
const SLICES: u32 = 31;

/// A spline whose frames do not flip as it swings through the vertical.
pub fn spline() -> splinebend::Result<Spline> {
    let hanging = SplineOptions::default().with_rest_direction([0.0, -1.0, 0.0]);
    Spline::with_options(positions(0, 0.0).map(|position| Node::new(position.as_dvec3())), hanging)
}

/// The nodes of a rope that hangs from the origin, with a wave running down it.
pub fn positions(rope: usize, seconds: f32) -> [Vec3; NODES] {
    let mut position = Vec3::ZERO;
    std::array::from_fn(|node| {
        let (sin, cos) = (2.0 * seconds + 0.13 * rope as f32 - 0.5 * node as f32).sin_cos();
        let link = Vec3::new(0.5 * sin, -1.0, 0.2 * cos).normalize() * LINK_LENGTH;
        let next = position + link;
        std::mem::replace(&mut position, next)
    })
}

/// A tube with positions and normals only.
pub fn tube() -> splinebend::Result<splinebend::Mesh> {
    let tube = Profile::tube(RADIUS, SIDES)?.extrude()?;
    let mut data = MeshData::new(tube.positions, tube.indices);
    data.normals = tube.normals;
    splinebend::Mesh::new(data)?.sliced(SLICES)
}

pub fn to_bevy(data: &MeshData) -> Mesh {
    Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, data.positions.clone())
        .with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, data.normals.clone())
        .with_inserted_indices(Indices::U32(data.indices.clone()))
}
