//! A bent vertex, one at a time: with no samples, no blending and no SIMD.

use std::ops::Range;

use glam::{DVec3, Vec3, Vec3Swizzles, Vec4};

use super::section::SectionTransform;
use crate::bend::{MeasuredBend, Placement};
use crate::layout::{Attribute, VertexLayout};

/// Fills `bytes` with the same `vertices` of one copy after another.
pub(crate) fn write_vertices(
    bend: &MeasuredBend,
    placements: impl Iterator<Item = Placement>,
    vertices: Range<usize>,
    layout: &VertexLayout,
    bytes: &mut [u8],
) {
    let sources = placements.flat_map(|placement| {
        let section_at = bend.sections(placement);
        vertices
            .clone()
            .map(move |vertex| (placement, vertex, section_at(bend.mesh.index().span_fraction(vertex))))
    });
    for (bytes, (placement, vertex, section)) in bytes.chunks_exact_mut(layout.stride() as usize).zip(sources)
    {
        let bent = bend_vertex(bend, &section, vertex);
        for field in layout.fields() {
            let value = match field.attribute {
                Attribute::Position | Attribute::PreviousPosition => bent.position.extend(0.0).to_array(),
                Attribute::Normal => bent.normal.extend(0.0).to_array(),
                Attribute::Tangent => bent.tangent.to_array(),
                Attribute::Uv(0) => bend.first_uv(&placement, vertex),
                Attribute::Distance => bend.vertex_distance(&placement, vertex),
                carried => carried.carried_value(bend.mesh, vertex),
            };
            field.store(value, bytes);
        }
    }
}

struct BentVertex {
    position: Vec3,
    normal: Vec3,
    tangent: Vec4,
}

fn bend_vertex(bend: &MeasuredBend, section: &SectionTransform, vertex: usize) -> BentVertex {
    let data = bend.mesh.data();
    let source = Vec3::from(data.positions[vertex]).as_dvec3();
    let normal = Vec3::from(data.normals[vertex]).as_dvec3();
    let tangent = Vec4::from(data.tangent(vertex));
    let pose = section.pose;

    // Everything below is in the frame's own coordinates: tangent, up and side.
    let offset = DVec3::new(0.0, source.y * pose.scale.y, source.z * pose.scale.x);
    let growth = DVec3::new(0.0, source.y * pose.taper.y, source.z * pose.taper.x);
    // The derivatives of the bent position with respect to the source's X, Y and Z.
    let along = (section.direction + growth + pose.spin.cross(offset)) * section.stretch;
    let up = DVec3::Y * pose.shading_scale.y;
    let side = DVec3::Z * pose.shading_scale.x;

    let to_world = |bent: DVec3, source: DVec3| {
        let bent = bent.try_normalize().filter(|_| section.stretch != 0.0);
        (section.shading_rotation() * bent.unwrap_or(source)).as_vec3()
    };
    // A normal goes by the cofactors of those three, and a tangent by the three themselves.
    let bent_normal = normal.x * up.cross(side) + normal.y * side.cross(along) + normal.z * along.cross(up);
    let direction = tangent.truncate().as_dvec3();
    let bent_tangent = direction.x * along + direction.y * up + direction.z * side;
    BentVertex {
        position: (section.position(source.yz()) - bend.origin).as_vec3(),
        normal: to_world(bent_normal, normal),
        tangent: to_world(bent_tangent, direction).extend(tangent.w),
    }
}
