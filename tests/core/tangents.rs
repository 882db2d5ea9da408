//! Generating tangents.

use splinebend::{Error, MeshData};

use crate::support::{assert_direction, tube_data};

#[test]
fn a_mirrored_seam_is_split_and_each_side_gets_its_own_handedness() {
    // Two squares that face +Z. The image is upright on both, and mirrored on the second.
    let positions = [0.0, 1.0, 2.0].iter().flat_map(|&x| [[x, 0.0, 0.0], [x, 1.0, 0.0]]).collect();
    let mut data = MeshData::new(positions, vec![0, 2, 3, 0, 3, 1, 2, 4, 5, 2, 5, 3]);
    data.uv_sets =
        vec![vec![], data.positions.iter().map(|&[x, y, _]| [1.0 - (x - 1.0).abs(), 1.0 - y]).collect()];
    assert!(matches!(data.clone().with_generated_tangents(0), Err(Error::NoSuchUvSet { set: 0, .. })));

    let with_tangents = data.clone().with_generated_tangents(1).unwrap();
    assert_eq!((with_tangents.positions.len(), &with_tangents.positions[..6]), (8, &data.positions[..]));
    for (corner, (&old, &new)) in data.indices.iter().zip(&with_tangents.indices).enumerate() {
        assert_eq!(with_tangents.uv_sets[1][new as usize], data.uv_sets[1][old as usize]);
        // In glTF, normal × tangent times the handedness points up the image.
        let sign = if corner < 6 { 1.0 } else { -1.0 };
        assert_eq!(with_tangents.tangents[new as usize], [sign, 0.0, 0.0, sign]);
    }
}

#[test]
fn a_tube_gets_tangents_along_its_u_and_flat_uvs_give_finite_ones() {
    let mut data = tube_data(4, 8, 1.0, 0.2);
    for [x, y, z, _] in data.clone().with_generated_tangents(0).unwrap().tangents {
        assert_direction([x, y, z], [1.0, 0.0, 0.0]);
    }
    data.uv_sets[0].fill([0.5; 2]);
    for [x, y, z, w] in data.with_generated_tangents(0).unwrap().tangents {
        assert!((x * x + y * y + z * z - 1.0).abs() < 1e-5 && w.abs() == 1.0);
    }
}
