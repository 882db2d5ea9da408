//! Casting a ray at a bend: first at its loose bounds, then at each copy's box, then at the triangles of
//! the copies whose boxes it enters, nearest first.

use bytemuck::cast_slice_mut;
use glam::{DVec3, Vec3};

use super::bounds::{Bounds, for_each_copy_box};
use super::loose_bounds::loose_bounds;
use crate::bend::{Bend, BendInputs, Bookmark};
use crate::error::{MAX_COORDINATE, Result, check_direction, check_magnitude};
use crate::layout::{Attribute, VertexLayout};
use crate::pipeline::{Task, UnitLength, VertexRange, Writer};

/// A triangle counts as this much larger, in barycentric coordinates, so that no ray slips between two.
const EDGE_MARGIN: f64 = 1e-9;

/// Where a ray meets a bend, as found by [`BendSet::cast_ray`](crate::BendSet::cast_ray).
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// The point that the ray hit, in world coordinates.
    pub position: [f64; 3],
    /// How far the point is from the ray's start, in scene units. Of several bends, the one with the least is in
    /// front.
    pub ray_length: f64,
    /// The copy of the mesh that was hit, counting from 0.
    pub copy: u64,
    /// The triangle that was hit, counting from 0. Its corners are the mesh's three indices from `3 * triangle` on.
    pub triangle: usize,
    /// The distance along the spline at the point, in scene units.
    pub distance: f64,
}

/// A start, and a direction of unit length.
struct Ray {
    from: DVec3,
    direction: DVec3,
}

impl Ray {
    /// How far the ray goes before it is in a box, if it ever is.
    fn length_to(&self, bounds: Bounds) -> Option<f64> {
        let [min, max] = [bounds.min, bounds.max].map(|corner| Vec3::from(corner).as_dvec3() - self.from);
        let (mut enters, mut leaves) = (0.0_f64, f64::INFINITY);
        for axis in 0..3 {
            if self.direction[axis] != 0.0 {
                let [a, b] = [min[axis], max[axis]].map(|side| side / self.direction[axis]);
                (enters, leaves) = (enters.max(a.min(b)), leaves.min(a.max(b)));
            } else if min[axis] > 0.0 || max[axis] < 0.0 {
                return None;
            }
        }
        (enters <= leaves).then_some(enters)
    }

    /// How far it goes to a triangle, and the weights of the corners there. This solves
    /// `from + t direction = a + u (b - a) + v (c - a)` by Cramer's rule (Möller and Trumbore, 1997).
    fn meet(&self, [a, b, c]: [DVec3; 3]) -> Option<(f64, DVec3)> {
        let (normal, to_start) = ((b - a).cross(c - a), self.from - a);
        let (determinant, moment) = (-self.direction.dot(normal), to_start.cross(self.direction));
        let (u, v) = (moment.dot(c - a) / determinant, -moment.dot(b - a) / determinant);
        let (length, weights) = (to_start.dot(normal) / determinant, DVec3::new(1.0 - u - v, u, v));
        // A triangle that is edge on, or has no area, gives NaN or an infinity, and fails one of these.
        (length >= 0.0 && weights.cmpge(DVec3::splat(-EDGE_MARGIN)).all()).then_some((length, weights))
    }
}

pub(crate) fn cast_ray(inputs: BendInputs, from: [f64; 3], direction: [f64; 3]) -> Result<Option<Hit>> {
    check_magnitude(&from, MAX_COORDINATE, || "the ray's start".into())?;
    check_direction(direction, || "the ray's direction".into())?;
    let (copies, _) = inputs.drawable_size()?;
    // Without an origin of its own, f32 vertices are most precise near the spline.
    let origin = inputs.bend.origin.unwrap_or(inputs.spline.nodes()[0].position);
    let bend = Bend { origin: Some(origin), ..*inputs.bend };
    let inputs = BendInputs { bend: &bend, ..inputs };
    let ray =
        Ray { from: DVec3::from(from) - inputs.origin(), direction: DVec3::from(direction).normalize() };
    if loose_bounds(inputs).and_then(|bounds| ray.length_to(bounds)).is_none() {
        return Ok(None);
    }

    let (mut entered, mut copy) = (Vec::new(), 0);
    for_each_copy_box(inputs, copies, |min, max| {
        entered.extend(ray.length_to(Bounds::with_margin(min, max)).map(|length| (length, copy)));
        copy += 1;
    });
    entered.sort_by(|a, b| a.0.total_cmp(&b.0));

    let writer = Writer::new(VertexLayout::packed(&[Attribute::Position])?, UnitLength::Rough);
    let mut nearest: Option<Hit> = None;
    for (box_length, copy) in entered {
        if nearest.is_some_and(|hit| hit.ray_length <= box_length) {
            break;
        }
        let hits = nearest.into_iter().chain(hit_in_copy(inputs, copy, &ray, &writer));
        nearest = hits.min_by(|a, b| a.ray_length.total_cmp(&b.ray_length));
    }
    Ok(nearest)
}

/// `writer` writes positions alone.
fn hit_in_copy(inputs: BendInputs, copy: u64, ray: &Ray, writer: &Writer) -> Option<Hit> {
    let (bend, data) = (inputs.measured(), inputs.mesh.data());
    let (from, mut positions) =
        (bend.bookmark_after(Bookmark::default(), copy), vec![[0.0; 3]; data.positions.len()]);
    let copy_size = size_of_val(&positions[..]);
    let task = Task { key: VertexRange::fresh((), 0), from, copies: 1, offset: 0, copy_size };
    writer.write(&[task], |()| inputs, cast_slice_mut::<[f32; 3], u8>(&mut positions));

    let corners = |triangle: usize| [0, 1, 2].map(|corner| data.indices[3 * triangle + corner] as usize);
    let drawn = data
        .primitives
        .iter()
        .flat_map(|part| part.indices.start as usize / 3..part.indices.end as usize / 3);
    let hits = drawn.filter_map(|triangle| {
        Some((triangle, ray.meet(corners(triangle).map(|vertex| Vec3::from(positions[vertex]).as_dvec3()))?))
    });
    let (triangle, (ray_length, weights)) = hits.min_by(|(_, a), (_, b)| a.0.total_cmp(&b.0))?;
    let placement = bend.placements_from(from).next()?;
    let distances = corners(triangle)
        .map(|vertex| placement.distance_in(bend.mesh, bend.mesh.index().span_fraction(vertex)));
    let position = (bend.origin + ray.from + ray.direction * ray_length).to_array();
    Some(Hit { position, ray_length, copy, triangle, distance: weights.dot(distances.into()) })
}
