//! Preparing a source mesh, and getting a whole mesh back.

use std::f64::consts::FRAC_PI_2;

use glam::Vec3;
use splinebend::{Axis, Backend, Bend, Fill, Mesh, MeshData, MeshOptions, Primitive};

use crate::support::*;

fn triangle() -> MeshData {
    let mut data = MeshData::new(vec![[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]], vec![0, 1, 2]);
    data.tangents = vec![[-1.0, 1.0, 0.0, 1.0]; 3];
    data
}

#[test]
fn each_axis_turns_to_plus_x() {
    for (axis, expected) in [
        (Axis::PlusX, [1.0, 2.0, 3.0]),
        (Axis::MinusX, [-1.0, 2.0, -3.0]),
        (Axis::PlusY, [2.0, -1.0, 3.0]),
        (Axis::MinusY, [-2.0, 1.0, 3.0]),
        (Axis::PlusZ, [3.0, 2.0, -1.0]),
        (Axis::MinusZ, [-3.0, 2.0, 1.0]),
    ] {
        let mesh = Mesh::with_options(
            MeshData::new(vec![[1.0, 2.0, 3.0]], vec![]),
            MeshOptions::default().with_axis(axis),
        );
        assert_eq!(mesh.unwrap().data().positions, [expected], "{axis:?}");
    }
}

#[test]
fn scale_comes_before_rotation_and_translation() {
    let options = MeshOptions::default()
        .with_scale([1.0, 2.0, 1.0])
        .with_rotate([FRAC_PI_2, FRAC_PI_2, 0.0])
        .with_translate([0.0, 5.0, 0.0]);
    let mesh = Mesh::with_options(triangle(), options).unwrap();
    assert_near(Vec3::from(mesh.data().positions[1]), [2.0, 5.0, 0.0], 1e-6);
    assert!((mesh.span()[1] - 2.0).abs() < 1e-9);
}

#[test]
fn mirroring_reverses_winding_and_handedness() {
    for normals in [vec![], vec![[1.0; 3]; 3]] {
        let mut data = triangle();
        data.normals = normals;
        let mesh = Mesh::with_options(data, MeshOptions::default().with_scale([2.0, 1.0, -1.0])).unwrap();
        let (data, [x, y, z, w]) = (mesh.data(), mesh.data().tangents[0]);
        assert_eq!((&data.indices, w), (&vec![0, 2, 1], -1.0));
        assert_direction(data.normals[0], [0.5, 1.0, -1.0]);
        assert_direction([x, y, z], [-2.0, 1.0, 0.0]);
    }
}

#[test]
fn a_baked_mesh_keeps_its_attributes_and_primitives() {
    let mut data = tube_data(3, 4, 1.0, 1.0);
    data.primitives = vec![Primitive::new(0..18, Some(7)), Primitive::new(18..48, None)];
    let mesh = Mesh::new(data.clone()).unwrap();
    let whole =
        bake(Backend::Cpu, &mesh, &line(2.0), Bend::new(Fill::Fit { count: None })).into_mesh_data().unwrap();
    assert_eq!(whole.primitives, [Primitive::new(0..36, Some(7)), Primitive::new(36..96, None)]);
    assert_eq!((&whole.uv_sets[0][12..], &whole.colors[12..]), (&data.uv_sets[0][..], &data.colors[..]));
    assert!(whole.indices[18..36].iter().zip(&data.indices).all(|(copied, source)| *copied == source + 12));
}
