//! What a draw tells a renderer that records its own commands.

use glam::{DVec3, Vec3};
use splinebend::{Attribute, Backend, Bend, BendSet, Fill, Mesh, Node, Primitive, Spline, VertexLayout};

use super::rig::Rig;
use crate::support::*;

#[test]
#[ignore = "needs a GPU adapter: run scripts/test"]
fn positions_are_relative_to_the_origin_of_the_last_update() {
    let (rig, layout, mut set) = (Rig::new(), VertexLayout::default(), BendSet::new());
    let (start, mesh) = (DVec3::new(5e6, 10.0, -3e6), tube(3, 4, 2.0, 0.5));
    let spline = set.add_spline(Spline::new([start, start + 2.0 * DVec3::X].map(Node::new)).unwrap());
    let mesh_id = set.add_mesh(mesh.clone());
    let bend = set.add_bend(mesh_id, spline, Bend::default()).unwrap();
    let mut pool = rig.pool(&layout);
    rig.update(&mut pool, &set);

    let mut written = [0.0; 3];
    for origin in [start, start + DVec3::new(0.125, -4.0, 8.0)] {
        set.set_bend(bend, Bend::default().with_origin(origin)).unwrap();
        assert_eq!(Vec::from_iter(pool.draws().map(|draw| draw.origin())), [written]);
        rig.update(&mut pool, &set);
        written = origin.to_array();
        assert_eq!(Vec::from_iter(pool.draws_of(bend).map(|draw| draw.origin())), [written]);

        let positions = attribute::<3>(&rig.vertices(&pool, bend), &layout, Attribute::Position);
        for (vertex, &source) in mesh.data().positions.iter().enumerate() {
            let expected = start + Vec3::from(source).as_dvec3();
            assert_near(origin + Vec3::from(positions[vertex]).as_dvec3(), expected, 1e-5);
        }
    }
}

#[test]
#[ignore = "needs a GPU adapter: run scripts/test"]
fn indirect_arguments_draw_the_baked_triangles() {
    let (rig, layout, mut set) = (Rig::new(), VertexLayout::default(), BendSet::new());
    let spline = circle(2.0, Default::default());
    let spline_id = set.add_spline(spline.clone());
    for (rings, count) in [(5, 2), (4, 3), (3, 1)] {
        let mut data = tube_data(rings, 6, 1.0, 0.2);
        data.primitives =
            vec![Primitive::new(0..18, None), Primitive::new(18..data.indices.len() as u32, None)];
        let mesh = set.add_mesh(Mesh::new(data).unwrap());
        set.add_bend(mesh, spline_id, Bend::new(Fill::Fit { count: Some(count) })).unwrap();
    }
    let mut pool = rig.pool(&layout);
    rig.update(&mut pool, &set);

    assert_eq!(pool.draws().count(), 6);
    for draw in pool.draws() {
        let arguments = draw.indirect_args(7..10);
        assert_eq!((arguments.first_instance, arguments.instance_count), (7, 3));
        let [vertices, indices] =
            [draw.vertex_buffer(), draw.index_buffer()].map(|buffer| rig.read(buffer, 0..buffer.size()));
        let positions = attribute::<3>(&vertices, &layout, Attribute::Position);
        let indices =
            &indices.as_chunks().0[arguments.first_index as usize..][..arguments.index_count as usize];

        let mesh = set.mesh(set.mesh_of(draw.bend()).unwrap()).unwrap();
        let bend = set.bend(draw.bend()).unwrap().with_origin([0.0; 3]);
        let baked = bake(Backend::Reference, mesh, &spline, bend).into_mesh_data().unwrap();
        let corners = baked.primitives[draw.primitive()].indices.clone();
        assert_eq!(indices.len(), corners.len());
        for (&index, corner) in indices.iter().zip(corners) {
            let found = positions[arguments.base_vertex as usize + u32::from_ne_bytes(index) as usize];
            let expected = baked.positions[baked.indices[corner as usize] as usize];
            assert_near(Vec3::from(found), Vec3::from(expected), 1e-4);
        }
    }
}
