//! The character's meshes, which lie along +X, and the texture that they share.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3};
use splinebend::MeshData;

const RINGS: u32 = 40;
const SIDES: u32 = 24;
const LIMB_RADIUS: f32 = 0.085;

/// The texture's columns, from left to right. In each, U runs along a part and V around it, with +Y halfway.
#[derive(Clone, Copy)]
enum Skin {
    Body,
    Sleeve,
    Glove,
    Shoe,
}

const SKINS: [Skin; 4] = [Skin::Body, Skin::Sleeve, Skin::Glove, Skin::Shoe];
/// The share of a column's width that is left unused at each side, so that filtering does not mix two.
const GUTTER: f32 = 0.02;

pub fn body() -> MeshData {
    let mut data = MeshData::default();
    add_ellipsoid(&mut data, Skin::Body, [0.95, 0.0, 0.0], [0.95, 0.5, 0.56]);
    data
}

pub fn arm() -> MeshData {
    let mut data = limb();
    add_ellipsoid(&mut data, Skin::Sleeve, [0.0; 3], [0.12; 3]);
    add_ellipsoid(&mut data, Skin::Glove, [1.2, 0.0, 0.0], [0.2, 0.1, 0.19]);
    for z in [-0.12, 0.0, 0.12] {
        add_ellipsoid(&mut data, Skin::Glove, [1.42, 0.0, z], [0.17, 0.055, 0.06]);
    }
    add_ellipsoid(&mut data, Skin::Glove, [1.16, 0.0, 0.24], [0.06, 0.055, 0.15]);
    data
}

pub fn leg() -> MeshData {
    let mut data = limb();
    add_ellipsoid(&mut data, Skin::Shoe, [1.12, 0.13, 0.0], [0.12, 0.33, 0.18]);
    data
}

/// A tube from X = 0 to 1, and a little more to reach into a hand or a shoe.
fn limb() -> MeshData {
    let mut data = MeshData::default();
    add_surface(&mut data, Skin::Sleeve, |along, outward| {
        (Vec3::X * along / 0.9 + outward * LIMB_RADIUS, outward)
    });
    data
}

fn add_ellipsoid(data: &mut MeshData, skin: Skin, center: [f32; 3], radii: [f32; 3]) {
    add_surface(data, skin, |along, outward| {
        let on_sphere = outward * (PI * along).sin() - Vec3::X * (PI * along).cos();
        (Vec3::from(center) + on_sphere * Vec3::from(radii), (on_sphere / Vec3::from(radii)).normalize())
    });
}

/// `point` gives a position and a normal, from a fraction of the way along and a direction across X.
fn add_surface(data: &mut MeshData, skin: Skin, point: impl Fn(f32, Vec3) -> (Vec3, Vec3)) {
    data.uv_sets.resize(1, Vec::new());
    for (ring, side) in (0..=RINGS).flat_map(|ring| (0..=SIDES).map(move |side| (ring, side))) {
        let (along, around) = (ring as f32 / RINGS as f32, side as f32 / SIDES as f32);
        let (position, normal) = point(along, -Vec3::new(0.0, (TAU * around).cos(), (TAU * around).sin()));
        let (here, next_ring) = (data.positions.len() as u32, data.positions.len() as u32 + SIDES + 1);
        if ring < RINGS && side < SIDES {
            data.indices.extend([here, here + 1, next_ring + 1, here, next_ring + 1, next_ring]);
        }
        data.positions.push(position.into());
        data.normals.push(normal.into());
        let column = f32::from(skin as u8) + GUTTER + along * (1.0 - 2.0 * GUTTER);
        data.uv_sets[0].push([column / SKINS.len() as f32, around]);
    }
}

pub fn paint([u, around]: [f32; 2]) -> [u8; 3] {
    const WHITE: [u8; 3] = [245, 243, 235];
    const INK: [u8; 3] = [35, 30, 40];
    let column = u * SKINS.len() as f32;
    let (along, from_top) = (column.fract(), (around - 0.5).abs());
    // On the body: across and up the face, in units that are about equal.
    let from = |across: f32, up: f32| Vec2::new(from_top - across, 0.8 * (along - up)).length();
    match SKINS[column as usize] {
        Skin::Body if from(0.055, 0.7) < 0.018 => INK,
        Skin::Body if from(0.06, 0.705) < 0.043 => WHITE,
        Skin::Body if along < 0.59 && (0.085..0.1).contains(&from(0.0, 0.655)) => INK,
        Skin::Body if along < 0.38 => [60, 90, 170],
        Skin::Body => [245, 180, 60],
        // A stripe along the sleeve, and a glove's two sides, would show any twist.
        Skin::Sleeve if from_top < 0.1 => WHITE,
        Skin::Sleeve if (8.0 * along).fract() < 0.5 => [215, 55, 50],
        Skin::Sleeve => INK,
        Skin::Glove if from_top < 0.27 => WHITE,
        Skin::Glove => [70, 170, 200],
        Skin::Shoe => [150, 45, 40],
    }
}
