//! Closing the openings that a cut leaves.

use std::collections::BTreeMap;

use glam::{DVec2, Vec3};

use super::data::MeshData;

/// A point of the cut, as the bits of its Y and Z. The plane is never parallel to X, so those tell points apart.
type PointKey = [u32; 2];

/// A closed outline on the plane.
struct Outline {
    vertices: Vec<u32>,
    points: Vec<DVec2>,
    /// The primitive that its first edge borders.
    primitive: usize,
    /// Twice the area. It is negative for a hole.
    area: f64,
}

/// Adds triangles that face along `normal` to the corners of `primitives`, to fill each closed outline whose vertices
/// are all on the cut. Each new vertex is a copy of an old one, but for its vectors; returns which.
pub(super) fn add_caps(
    data: &mut MeshData,
    primitives: &mut [Vec<u32>],
    is_on_cut: impl Fn(u32) -> bool,
    normal: Vec3,
) -> Vec<u32> {
    let (mut solids, holes): (Vec<_>, Vec<_>) =
        outlines(data, primitives, is_on_cut, normal.x.signum().into())
            .into_iter()
            .partition(|outline| outline.area > 0.0);
    // A hole belongs to the smallest outline that is round it.
    solids.sort_by(|a, b| a.area.total_cmp(&b.area));
    let mut holes_of = vec![Vec::new(); solids.len()];
    for hole in &holes {
        if let Some(owner) =
            solids.iter().position(|solid| solid.area > -hole.area && solid.contains(hole.points[0]))
        {
            holes_of[owner].push(hole);
        }
    }
    let mut copied = Vec::new();
    for (solid, holes) in solids.iter().zip(holes_of) {
        let (first, mut points, mut hole_starts) = (data.positions.len() as u32, Vec::new(), Vec::new());
        for outline in [solid].into_iter().chain(holes) {
            hole_starts.extend((!points.is_empty()).then_some(points.len() as u32));
            points.extend(&outline.points);
            outline.vertices.iter().for_each(|&vertex| push_facing(data, vertex as usize, normal));
            copied.extend(&outline.vertices);
        }
        let mut corners: Vec<u32> = Vec::new();
        earcut::Earcut::new().earcut(points.iter().map(DVec2::to_array), &hole_starts, &mut corners);
        for &[a, b, c] in corners.as_chunks::<3>().0 {
            let [p, q, r]: [DVec2; 3] = [a, b, c].map(|corner| points[corner as usize]);
            let faces_out = (q - p).perp_dot(r - p) * f64::from(normal.x) > 0.0;
            primitives[solid.primitive]
                .extend(if faces_out { [a, b, c] } else { [a, c, b] }.map(|corner| first + corner));
        }
    }
    copied
}

fn push_facing(data: &mut MeshData, vertex: usize, normal: Vec3) {
    let added = data.positions.len();
    data.push_between(vertex, vertex, 0.0);
    data.normals[added] = normal.to_array();
    if let Some(tangent) = data.tangents.get_mut(added) {
        *tangent = Vec3::Y.cross(normal).normalize_or(Vec3::Z).extend(1.0).to_array();
    }
}

/// The outlines that a cap has to have, which run against the triangles' edges. `facing` is the sign of its X.
fn outlines(
    data: &MeshData,
    primitives: &[Vec<u32>],
    is_on_cut: impl Fn(u32) -> bool,
    facing: f64,
) -> Vec<Outline> {
    let point = |vertex: u32| [1, 2].map(|axis| data.positions[vertex as usize][axis] + 0.0);
    // Each edge, with the vertex that it starts at and its primitive. Those of touching solids cancel.
    let mut edges: BTreeMap<[PointKey; 2], (u32, usize)> = BTreeMap::new();
    for (primitive, corners) in primitives.iter().enumerate() {
        let sides = corners.as_chunks::<3>().0.iter().flat_map(|&[a, b, c]| [[b, a], [c, b], [a, c]]);
        for side in sides.filter(|side| side.iter().all(|&vertex| is_on_cut(vertex))) {
            let [from, to] = side.map(|vertex| point(vertex).map(f32::to_bits));
            if from != to && edges.remove(&[to, from]).is_none() {
                edges.insert([from, to], (side[0], primitive));
            }
        }
    }
    let mut outlines = Vec::new();
    while let Some(([start, mut at], (vertex, primitive))) = edges.pop_first() {
        let mut vertices = vec![vertex];
        while at != start
            && let Some((&edge, &(vertex, _))) = edges.range([at, [0; 2]]..=[at, [u32::MAX; 2]]).next()
        {
            edges.remove(&edge);
            vertices.push(vertex);
            at = edge[1];
        }
        let points: Vec<DVec2> = vertices.iter().map(|&vertex| point(vertex).map(f64::from).into()).collect();
        let area = facing * sides(&points).map(|[a, b]| a.perp_dot(b)).sum::<f64>();
        outlines.extend((at == start).then_some(Outline { vertices, points, primitive, area }));
    }
    outlines
}

fn sides(points: &[DVec2]) -> impl Iterator<Item = [DVec2; 2]> {
    points.iter().zip(points.iter().cycle().skip(1)).map(|(&from, &to)| [from, to])
}

impl Outline {
    /// By the number of sides that a ray from the point crosses.
    fn contains(&self, point: DVec2) -> bool {
        let crosses = |[a, b]: &[DVec2; 2]| {
            (a.y > point.y) != (b.y > point.y) && point.x < a.x + (b.x - a.x) * (point.y - a.y) / (b.y - a.y)
        };
        sides(&self.points).filter(crosses).count() % 2 == 1
    }
}
