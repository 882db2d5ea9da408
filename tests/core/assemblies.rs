//! Assemblies and the ground, as a program uses them with no scene.

use splinebend::{
    Assembly, Bend, Carve, Error, Fill, Ground, Mesh, MeshData, Node, Primitive, Profile, Spline, Tiling,
};

fn line_and_block() -> (Spline, Tiling) {
    let line = Spline::new([[0.0, 1.0, 5.0], [10.0, 1.0, 5.0]].map(Node::new)).unwrap();
    (line, Tiling::new([Mesh::new(Profile::cuboid(1.0, 1.0).extrude().unwrap()).unwrap()]))
}

#[test]
fn too_many_copies_to_go_through_are_refused() {
    let (line, block) = line_and_block();
    let assembly = Assembly::new(&block, &line, Bend::new(Fill::Fit { count: Some(1 << 50) })).unwrap();
    assert!(matches!(assembly.warnings(), Err(Error::TooLarge { .. })));
    assert!(matches!(assembly.occupied(), Err(Error::TooLarge { .. })));
}

#[test]
fn chunks_share_out_the_copies() {
    let (line, block) = line_and_block();
    let whole = Assembly::new(&block, &line, Bend::new(Fill::Fit { count: Some(10) })).unwrap();
    let (chunked, mut copies) = (whole.chunked(5.0).unwrap(), [0; 2]);
    for piece in chunked.pieces() {
        copies[piece.chunk] += splinebend::bake(&piece.mesh, piece.spline(&line), piece.bend).unwrap().copies;
    }
    assert_eq!(copies, [5, 5]);
    assert_eq!(chunked.warnings(), Ok(Vec::new()));
}

#[test]
fn a_carve_levels_the_ground_to_its_depth_and_within_its_reach() {
    let (line, block) = line_and_block();
    let plateau = MeshData::from_heights(&[1.0; 11 * 11], 11, [10.0, 3.0, 10.0]).unwrap();
    let road = Assembly::new(&block, &line, Bend::default()).unwrap();
    let carve = Carve::default().with_margin(1.6).with_falloff(0.5).with_depth(0.75);
    let carved = Ground::new(Mesh::new(plateau).unwrap()).carved([(&road, carve)]).unwrap();
    assert_eq!([5.0, 7.0, 8.0].map(|z| carved.height_at(5.0, z)), [0.25, 0.25, 3.0].map(Some));
}

#[test]
fn a_triangle_that_no_primitive_draws_is_no_ground() {
    let floor_at = |y: f32| [[0.0, y, 0.0], [0.0, y, 4.0], [4.0, y, 0.0]];
    let mut data = MeshData::new([floor_at(0.0), floor_at(5.0)].concat(), (0..6).collect());
    data.primitives.push(Primitive::new(0..3, None));
    assert_eq!(Ground::new(Mesh::new(data).unwrap()).height_at(1.0, 1.0), Some(0.0));
}
