//! Meshes as their programs show them: skinned, morphed, instanced, flat-shaded and compressed.

use glam::DVec3;
use serde_json::json;

use crate::gltf::Gltf;
use crate::support::{Folder, assert_near, sample};

#[test]
fn skins_and_morph_targets_stand_as_they_were_saved() {
    let folder = Folder::of_meshes();
    // Blender shows the posed cube as 3 by 2 by 1.
    for (mesh, size) in [
        ("blender-rig.glb", [4.0, 1.0, 2.0]),
        ("posed.glb", [3.0, 2.0, 1.0]),
        ("posed.fbx", [3.0, 2.0, 1.0]),
        ("morph-default.gltf", [1.0, 3.0, 0.0]),
        ("decimal-integer.gltf", [1.0, 1.0, 0.0]),
    ] {
        let glb = folder.straight(mesh, "");
        assert_near(&glb.size(), &size, 1e-5);
        assert!(glb.primitives()[0].faces_outward(), "{mesh}");
    }
}

#[test]
fn a_node_has_weights_and_instances_of_its_own() {
    let mut gltf = Gltf::square();
    gltf.primitive()["targets"] = json!([{ "POSITION": 0 }]);
    gltf.0["meshes"][0]["weights"] = json!([5]);
    gltf.0["nodes"][0]["weights"] = json!([0.5]);
    assert_near(&gltf.bent().size(), &[1.5, 1.5, 0.0], 1e-6);

    let places = gltf.accessor(bytemuck::cast_slice(&[0_f32, 0.0, 0.0, 0.0, 0.0, 4.0]), 5126, "VEC3", 2);
    gltf.0["nodes"][0]["extensions"] =
        json!({ "EXT_mesh_gpu_instancing": { "attributes": { "TRANSLATION": places } } });
    assert_near(&gltf.bent().size(), &[1.5, 1.5, 4.0], 1e-6);
}

#[test]
fn a_primitive_with_no_normals_is_flat() {
    let cube = &Folder::of_meshes().straight("no-normals.gltf", "").primitives()[0];
    assert_eq!(cube.positions.len(), 24);
    for (triangle, face) in cube.triangles.iter().zip(cube.face_normals()) {
        assert!(triangle.iter().all(|&vertex| cube.normals[vertex].abs_diff_eq(face.normalize(), 1e-5)));
    }
}

#[test]
fn draco_gives_the_mesh_that_was_packed() {
    let folder = Folder::of_meshes();
    let [plain, packed] = ["post.glb", "post-draco.glb"].map(|mesh| folder.straight(mesh, ""));
    assert_near(&packed.attribute(0, "COLOR_0")[..4], &plain.attribute(0, "COLOR_0")[..4], 0.005);
    let [plain, packed] = [plain, packed].map(|glb| glb.primitives().remove(0));
    assert!(packed.triangles.len() == plain.triangles.len() && packed.faces_outward());
    for vertex in 0..plain.positions.len() {
        let is_same = |other: usize| {
            let near = |found: &[DVec3], expected: &[DVec3], most: f64| {
                found[other].distance(expected[vertex]) < most
            };
            near(&packed.positions, &plain.positions, 1e-3)
                && near(&packed.normals, &plain.normals, 0.01)
                && packed.uvs[other].iter().zip(&plain.uvs[vertex]).all(|(a, b)| (a - b).abs() < 1e-3)
        };
        assert!((0..packed.positions.len()).any(is_same), "vertex {vertex}");
    }

    let mut damaged = sample("meshes/post-draco.glb");
    let start = damaged.windows(5).position(|bytes| bytes == b"DRACO").unwrap();
    damaged[start + 8..].fill(0xff);
    folder.write("bad.glb", damaged).straighten("bad.glb", "").fails().says(&["bad.glb: mesh 0", "Draco"]);
}
