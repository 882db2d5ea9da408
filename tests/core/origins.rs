//! The point that baked and streamed positions are relative to.

use glam::{DVec3, Vec3};
use splinebend::{Attribute, Backend, Batch, Bend, BendSet, Error, Node, Spline, VertexLayout};

use crate::support::*;

on_every_backend!(the_origin_is_the_bends_or_else_the_first_node);

fn the_origin_is_the_bends_or_else_the_first_node(backend: Backend) {
    let (mut set, layout, mesh) = (BendSet::new(), VertexLayout::default(), tube(3, 4, 2.0, 0.5));
    let start = DVec3::new(5e6, 10.0, -3e6);
    let stated = start + DVec3::new(0.125, -4.0, 8.0);
    let spline = set.add_spline(Spline::new([start, start + 2.0 * DVec3::X].map(Node::new)).unwrap());
    let mesh_id = set.add_mesh(mesh.clone());
    let bends = [Bend::default(), Bend::default().with_origin(stated)]
        .map(|bend| set.add_bend(mesh_id, spline, bend).unwrap());

    let mut origins = Vec::new();
    let check = |batch: Batch| {
        origins.push((batch.bend, batch.origin));
        let positions = attribute::<3>(batch.bytes, &layout, Attribute::Position);
        for (vertex, &source) in mesh.data().positions.iter().enumerate() {
            let found = DVec3::from(batch.origin) + Vec3::from(positions[vertex]).as_dvec3();
            assert_near(found, start + Vec3::from(source).as_dvec3(), 1e-5);
        }
        Ok::<(), Error>(())
    };
    with_baker(backend, |baker| baker.stream(&set, &layout, check)).unwrap();
    assert_eq!(origins, [(bends[0], start.to_array()), (bends[1], stated.to_array())]);

    let baked = with_baker(backend, |baker| baker.bake_set(&set)).unwrap();
    assert_eq!(Vec::from_iter(baked.iter().map(|baked| DVec3::from(baked.origin))), [start, stated]);
}
