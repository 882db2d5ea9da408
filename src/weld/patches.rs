//! The flat faces of a source mesh, however they are triangulated.

use std::collections::{HashMap, HashSet};

use glam::DVec3;

use super::points::Points;
use super::surface::{faces_of, position};
use crate::mesh::MeshData;

/// As fractions of the mesh's greatest coordinate: how near two vertices are one, and how far one may be from a plane.
const SAME_POINT: f64 = 1e-6;
const FLAT: f64 = 1e-5;
/// An outline that turns by less than this many radians runs straight on.
const MIN_TURN: f64 = 1e-3;
/// No more faces than this are tried across one edge, which bounds the time on a broken mesh.
const MAX_NEIGHBOURS: usize = 8;

/// Triangles that adjoin and lie in one plane.
pub(super) struct Patch {
    /// They count in [`faces_of`].
    pub faces: Vec<u32>,
    /// The vertices at which its outline turns.
    pub corners: Vec<u32>,
}

pub(super) fn patches(data: &MeshData) -> Vec<Patch> {
    let reach = f64::from(data.positions.as_flattened().iter().fold(0.0, |most, x| x.abs().max(most)));
    let mut points = Points::new(SAME_POINT * reach);
    let point_of: Vec<u32> = data.positions.iter().map(|&position| points.number(position)).collect();
    let faces: Vec<[u32; 3]> = faces_of(data).map(|face| face.vertices).collect();
    let edges_of = |face: u32| edges(faces[face as usize].map(|vertex| point_of[vertex as usize]));
    let corners_of = |face: u32| faces[face as usize].map(|vertex| position(data.positions[vertex as usize]));
    let mut by_edge: Vec<([u32; 2], u32)> =
        (0..faces.len() as u32).flat_map(|face| edges_of(face).map(|edge| (edge, face))).collect();
    by_edge.sort_unstable();
    let mut vertex_of = vec![0; points.positions.len()];
    (0..).zip(&point_of).for_each(|(vertex, &point)| vertex_of[point as usize] = vertex);

    // A large triangle gives a patch a more precise plane than a sliver does.
    let mut seeds: Vec<(u32, DVec3)> =
        (0..faces.len() as u32).map(|face| (face, twice_area(corners_of(face)))).collect();
    seeds.sort_by(|a, b| b.1.length_squared().total_cmp(&a.1.length_squared()));
    let (mut is_taken, mut patches) = (vec![false; faces.len()], Vec::new());
    for (seed, area) in seeds {
        if std::mem::replace(&mut is_taken[seed as usize], true) {
            continue;
        }
        let (normal, on_plane) = (area.normalize_or_zero(), corners_of(seed)[0]);
        let is_in_plane = |corners: [DVec3; 3]| {
            let is_turned_over = twice_area(corners).dot(normal) < -FLAT * area.length();
            !is_turned_over
                && corners.iter().all(|corner| (*corner - on_plane).dot(normal).abs() <= FLAT * reach)
        };
        let (mut members, mut next) = (vec![seed], 0);
        while let Some(&face) = members.get(next) {
            next += 1;
            for [from, to] in edges_of(face) {
                let across = by_edge[by_edge.partition_point(|&(edge, _)| edge < [to, from])..].iter();
                for &(_, other) in across.take_while(|&&(edge, _)| edge == [to, from]).take(MAX_NEIGHBOURS) {
                    if !is_taken[other as usize] && is_in_plane(corners_of(other)) {
                        is_taken[other as usize] = true;
                        members.push(other);
                    }
                }
            }
        }
        let corners = turns(members.iter().flat_map(|&face| edges_of(face)).collect(), &points);
        patches.push(Patch {
            faces: members,
            corners: corners.into_iter().map(|point| vertex_of[point as usize]).collect(),
        });
    }
    patches
}

/// The points at which the outline of some triangles turns, given all their edges.
fn turns(edges: HashSet<[u32; 2]>, points: &Points) -> Vec<u32> {
    let outline = edges.iter().copied().filter(|&[from, to]| !edges.contains(&[to, from]));
    let mut turns = HashMap::<u32, DVec3>::new();
    for [from, to] in outline {
        let direction = (points.at(to) - points.at(from)).normalize_or_zero();
        *turns.entry(from).or_default() += direction;
        *turns.entry(to).or_default() -= direction;
    }
    turns.into_iter().filter(|(_, turn)| turn.length() > MIN_TURN).map(|(point, _)| point).collect()
}

pub(super) fn edges([a, b, c]: [u32; 3]) -> [[u32; 2]; 3] {
    [[a, b], [b, c], [c, a]]
}

/// Along the triangle's normal.
pub(super) fn twice_area([a, b, c]: [DVec3; 3]) -> DVec3 {
    (b - a).cross(c - a)
}
