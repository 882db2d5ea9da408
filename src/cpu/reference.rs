//! The definition of a bent vertex, in plain f64, one vertex at a time.
//!
//! It shares the spline's arc-length table with the other back ends, and nothing else: no samples,
//! no blending and no SIMD.

use std::ops::Range;

use glam::{DVec3, Vec3, Vec3Swizzles, Vec4};

use crate::bend::{Attribute, BendView, Placement, Placements, VertexLayout};

/// Fills `bytes` with the same `vertices` of one copy after another.
pub(crate) fn write_reference(
    view: &BendView,
    placements: Placements,
    vertices: Range<usize>,
    layout: &VertexLayout,
    bytes: &mut [u8],
) {
    let sources = placements.flat_map(|placement| vertices.clone().map(move |vertex| (placement, vertex)));
    for (bytes, (placement, vertex)) in bytes.chunks_exact_mut(layout.stride() as usize).zip(sources) {
        let bent = bend_vertex(view, &placement, vertex);
        for &(attribute, offset) in layout.attributes() {
            let value = match attribute {
                Attribute::Position | Attribute::PreviousPosition => bent.position.extend(0.0).to_array(),
                Attribute::Normal => bent.normal.extend(0.0).to_array(),
                Attribute::Tangent => bent.tangent.to_array(),
                Attribute::Uv(0) => view.first_uv(&placement, vertex),
                Attribute::Uv(_) | Attribute::Color => attribute.carried_value(view.mesh, vertex),
            };
            attribute.store(&value, &mut bytes[offset as usize..]);
        }
    }
}

struct BentVertex {
    position: Vec3,
    normal: Vec3,
    tangent: Vec4,
}

fn bend_vertex(view: &BendView, placement: &Placement, vertex: usize) -> BentVertex {
    let data = view.mesh.data();
    let source = Vec3::from(data.positions[vertex]).as_dvec3();
    let normal = Vec3::from(data.normals[vertex]).as_dvec3();
    let tangent = Vec4::from(data.tangent(vertex));
    let posture = view.postures(placement).at(view.mesh.index().share_of(vertex));
    let pose = posture.pose;

    // Everything below is in the frame's own coordinates: tangent, up and side.
    let offset = DVec3::new(0.0, source.y * pose.scale.y, source.z * pose.scale.x);
    let growth = DVec3::new(0.0, source.y * pose.taper.y, source.z * pose.taper.x);
    // The derivatives of the bent position with respect to the source's X, Y and Z.
    let along = (posture.direction + growth + pose.spin.cross(offset)) * posture.stretch;
    let up = DVec3::Y * pose.shading_scale.y;
    let side = DVec3::Z * pose.shading_scale.x;

    let to_world = |bent: DVec3, source: DVec3| {
        let bent = bent.try_normalize().filter(|_| posture.stretch != 0.0);
        (pose.rotation * bent.unwrap_or(source)).as_vec3()
    };
    let bent_normal = normal.x * up.cross(side) + normal.y * side.cross(along) + normal.z * along.cross(up);
    let direction = tangent.truncate().as_dvec3();
    let bent_tangent = direction.x * along + direction.y * up + direction.z * side;
    BentVertex {
        position: (posture.place(source.yz()) - view.origin).as_vec3(),
        normal: to_world(bent_normal, normal),
        tangent: to_world(bent_tangent, direction).extend(tangent.w),
    }
}
