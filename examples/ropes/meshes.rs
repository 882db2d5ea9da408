//! A rope, a pair of links and a beam, and the one texture that they share.

use std::f32::consts::TAU;
use std::ops::Range;

use glam::Vec3;
use splinebend::{Mesh, MeshData, MeshOptions, Result};

use crate::simulation::CHAIN_LEG;

/// The band of V that each material takes. U comes from the distance along the strand, so a rope that tears
/// keeps the pitch of its twist.
const HEMP: Range<f32> = 0.02..0.48;
const STEEL: Range<f32> = 0.52..0.73;
const WOOD: Range<f32> = 0.77..0.98;

pub fn paint([u, v]: [f32; 2]) -> [u8; 3] {
    let around = |band: Range<f32>| (v - band.start) / (band.end - band.start);
    let (color, shade) = match v {
        ..0.5 => {
            ([214.0, 172.0, 110.0], 0.5 + 0.5 * (0.5 * TAU * (3.0 * around(HEMP) + 3.0 * u)).sin().abs())
        }
        ..0.75 => ([120.0, 134.0, 152.0], 0.9 + 0.1 * (TAU * (u + around(STEEL))).sin()),
        _ => ([112.0, 72.0, 46.0], 0.88 + 0.12 * (TAU * 7.0 * around(WOOD)).sin()),
    };
    color.map(|channel: f32| (channel * shade) as u8)
}

/// Adds a tube, given the centre of each ring and two directions across it.
fn add_tube(data: &mut MeshData, rings: &[[Vec3; 3]], (sides, radius): (u32, f32), band: Range<f32>) {
    data.uv_sets.resize(1, Vec::new());
    for (ring, [center, up, side]) in rings.iter().enumerate() {
        for corner in 0..=sides {
            let (around, first) = (corner as f32 / sides as f32, data.positions.len() as u32);
            let normal = up * (TAU * around).cos() + side * (TAU * around).sin();
            data.positions.push((center + normal * radius).into());
            data.normals.push(normal.into());
            data.uv_sets[0].push([0.0, band.start + around * (band.end - band.start)]);
            if ring + 1 < rings.len() && corner < sides {
                data.indices.extend([0, 1, sides + 2, 0, sides + 2, sides + 1].map(|offset| first + offset));
            }
        }
    }
}

fn straight(rings: u32, section: (u32, f32), band: Range<f32>) -> Result<Mesh> {
    let mut data = MeshData::default();
    add_tube(
        &mut data,
        &Vec::from_iter((0..rings).map(|x| [Vec3::X * x as f32, Vec3::Y, Vec3::Z])),
        section,
        band,
    );
    Mesh::new(data)
}

pub fn rope() -> Result<Mesh> {
    straight(23, (6, 0.024), HEMP)
}

pub fn beam() -> Result<Mesh> {
    straight(2, (12, 0.06), WOOD)
}

/// Two oval links at right angles. Each reaches past the span, to hook its neighbour.
pub fn links() -> Result<Mesh> {
    const WIRE: f32 = 0.008;
    const STEPS: u32 = 8;
    let (mut data, half_length, half_width) = (MeshData::default(), CHAIN_LEG / 4.0 + WIRE, 0.026);
    for (middle, flat) in [(0.25, Vec3::Y), (0.75, Vec3::Z)] {
        let ring = |step: u32| {
            let (sin, cos) = (TAU * step as f32 / STEPS as f32).sin_cos();
            let center = Vec3::X * (middle * CHAIN_LEG + half_length * cos) + flat * half_width * sin;
            [center, (Vec3::X * half_width * cos + flat * half_length * sin).normalize(), flat.cross(Vec3::X)]
        };
        add_tube(&mut data, &Vec::from_iter((0..=STEPS).map(ring)), (4, WIRE), STEEL);
    }
    Mesh::with_options(data, MeshOptions::default().with_span([0.0, CHAIN_LEG.into()]))
}
