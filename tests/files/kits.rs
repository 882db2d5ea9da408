//! Files with several objects: those that are left out, and choosing among them.

use serde_json::{Value, json};
use splinebend::io::{MeshFile, ReadOptions};

use crate::gltf::Gltf;
use crate::support::{Folder, assert_near, sample_text, scene_of};

/// A square under each node, as high as its number from 1.
fn kit(mut nodes: Value, tops: &[usize]) -> Gltf {
    for (node, height) in nodes.as_array_mut().unwrap().iter_mut().zip(1..) {
        if node.get("children").is_none() {
            (node["mesh"], node["scale"]) = (json!(0), json!([1, height, 1]));
        }
    }
    let mut gltf = Gltf::square();
    (gltf.0["nodes"], gltf.0["scenes"][0]["nodes"]) = (nodes, json!(tops));
    gltf
}

/// The numbers of the nodes that come through.
fn taken(gltf: &Gltf, flags: &str) -> Vec<f64> {
    let glb = Folder::new().write("a.gltf", gltf.0.to_string()).straight("a.gltf", flags);
    glb.primitives().iter().map(|square| square.positions[3].y.round()).collect()
}

#[test]
fn hidden_coarser_and_collision_parts_are_left_out_with_a_note() {
    let folder = Folder::of_meshes();
    for (mesh, triangles, phrases) in [
        ("lod-a.fbx", 60, &["level of detail: \"far\""][..]),
        ("lod-b.fbx", 120, &["\"kerb_LOD1\"", "collision shape: \"UCX_kerb_01\""]),
        ("hidden-a.fbx", 60, &["hidden: \"blockout\""]),
        ("hidden-a.fbx --object blockout", 24, &[]),
        ("lod-b.fbx --object UCX_kerb_01", 96, &[]),
        ("kit.obj --object panel", 60, &[]),
    ] {
        folder.run(&format!("bend {mesh} --along line.csv --fill fit -o out.glb")).succeeds().says(phrases);
        assert_eq!(folder.glb("out.glb").triangle_count(), triangles, "{mesh}");
    }
    assert_near(&folder.straight("hidden-node.gltf", "").size(), &[1.0, 1.0, 0.0], 1e-6);
    assert_near(&folder.straight("hidden-node.gltf", "--object 2").size(), &[5.0, 5.0, 0.0], 1e-6);
}

#[test]
fn fbx_hides_by_parent_and_by_layer_but_not_by_the_camera() {
    let folder = Folder::new();
    let size = |text: String| folder.write("a.fbx", text).straight("a.fbx", "").size();
    let (hidden, lods) = (sample_text("meshes/hidden-a.fbx"), sample_text("meshes/lod-a.fbx"));
    let off = "P: \"Visibility\", \"Visibility\", \"\", \"A\",0";
    let add = |object: &str, link: &str| {
        hidden
            .replace(off, "")
            .replace("Objects:  {", &format!("Objects:  {{\n{object}"))
            .replace("C: \"OO\",120,0", link)
    };
    let parent = format!("Model: 9, \"Model::old\", \"Null\" {{\nProperties70: {{\n{off}\n}}\n}}");
    assert_near(&size(add(&parent, "C: \"OO\",9,0\nC: \"OO\",120,9")), &[2.0, 1.0, 0.2], 1e-6);
    let layer = "CollectionExclusive: 9, \"DisplayLayer::old\", \"DisplayLayer\" {\nProperties70: {\nP: \"Show\", \"bool\", \"\", \"\",0\n}\n}";
    assert_near(&size(add(layer, "C: \"OO\",120,0\nC: \"OO\",120,9")), &[2.0, 1.0, 0.2], 1e-6);
    let near = "\"Model::near\", \"Mesh\" {\n\t\tVersion: 232\n\t\tProperties70:  {";
    assert!(lods.contains(near));
    assert_near(&size(lods.replace(near, &format!("{near}\n{off}"))), &[2.0, 1.0, 0.4], 1e-6);
}

#[test]
fn a_level_is_coarser_only_beside_a_finer_one() {
    for (names, expected) in [
        (&["wall_LOD0", "Wall_lod1.001", "gate_LOD2"][..], &[1.0, 3.0][..]),
        (&["wall", "wall_LOD1", "LOD_1", "LOD_0"], &[1.0, 4.0]),
        (&["clod1", "clod2", "lodge_1", "wall-colonly", "UBX_wall", "wall-col"], &[1.0, 2.0, 3.0, 6.0]),
        (&["UCX_alone"], &[1.0]),
    ] {
        let nodes = names.iter().map(|name| json!({ "name": name })).collect();
        assert_eq!(taken(&kit(nodes, &Vec::from_iter(0..names.len())), ""), expected, "{names:?}");
    }
}

#[test]
fn a_choice_overrides_what_is_above_it_and_not_what_is_below() {
    let hidden = json!({ "KHR_node_visibility": { "visible": false } });
    let nodes = json!([
        { "name": "spare", "children": [1, 2], "extensions": hidden },
        { "name": "post_LOD0" },
        { "name": "UCX_post" },
        { "name": "rail", "extensions": { "MSFT_lod": { "ids": [4] } } },
        { "name": "rail" },
        { "name": "elsewhere" },
    ]);
    let gltf = kit(nodes, &[0, 3]);
    for (flags, expected) in [
        ("", &[4.0][..]),
        ("--object spare", &[2.0]),
        ("--object rail", &[4.0]),
        ("--object UCX_post,elsewhere", &[3.0, 6.0]),
        ("--object 5 --object post_LOD0", &[2.0, 5.0]),
    ] {
        assert_eq!(taken(&gltf, flags), expected, "{flags}");
    }
}

#[test]
fn a_hidden_group_still_leaves_out_its_coarser_levels() {
    let hidden = json!({ "KHR_node_visibility": { "visible": false } });
    let nodes = json!([{ "name": "spare", "children": [1, 2], "extensions": hidden }, { "name": "a_LOD0" }, { "name": "a_LOD1" }, {}]);
    assert_eq!(taken(&kit(nodes, &[0, 3]), "--object spare"), [2.0]);
}

#[test]
fn a_wrong_name_lists_the_right_ones() {
    let folder = Folder::of_meshes();
    folder.straighten("kit.obj", "--object pannel").fails().says(&[
        "kit.obj",
        "mean \"panel\"?",
        "\"panel\", \"post\"",
    ]);
    folder.straighten("tube", "--object panel").fails().says(&["object", "\"file\""]);
}

#[test]
fn a_kit_serves_several_meshes_and_the_library() {
    let folder = Folder::of_meshes();
    let mut scene = scene_of("kit.obj");
    scene["meshes"]["tile"]["object"] = "post".into();
    scene["meshes"]["both"] = json!({ "file": "kit.obj", "object": ["panel", 2] });
    scene["bends"].as_array_mut().unwrap().push(json!({ "mesh": "both", "spline": "road" }));
    assert_eq!(folder.bake(&scene).triangle_count(), 12 + 24);
    let post = MeshFile::read_objects(folder.path("kit.obj"), &["post"], ReadOptions::default()).unwrap();
    assert!(
        post.data().positions.iter().all(|position| position[0] >= 4.0) && post.data().indices.len() == 36
    );
}

#[test]
fn a_part_that_lies_aside_in_its_kit_earns_a_note() {
    let gltf = kit(json!([{ "name": "a" }, { "name": "b", "translation": [0, 0, 8] }]), &[0, 1]);
    let folder = Folder::new();
    folder
        .write("a.gltf", gltf.0.to_string())
        .straighten("a.gltf", "--object b")
        .succeeds()
        .says(&["8.000 from", "translate"]);
    assert!(!folder.straighten("a.gltf", "--object a").succeeds().stderr.contains("warning"));
}

#[test]
fn a_fault_outside_the_default_scene_is_only_a_note() {
    let mut gltf = kit(json!([{}, {}]), &[0]);
    gltf.0["nodes"][1]["mesh"] = json!(7);
    gltf.bend(&Folder::new()).succeeds().says(&["outside the default scene", "no mesh 7"]);
}

#[test]
fn the_meshes_of_one_kit_share_its_materials() {
    let folder = Folder::new();
    let part = |name: &str, material: &str| format!("o {name}\nusemtl {material}\nf 1 2 3\n");
    folder.write(
        "kit.obj",
        format!("v 0 0 0\nv 1 0 0\nv 0 1 0\n{}{}{}", part("a", "red"), part("b", "blue"), part("c", "blue")),
    );
    let mut scene = scene_of("kit.obj");
    scene["meshes"] = ["a", "b", "c"]
        .into_iter()
        .map(|name| (name, json!({ "file": "kit.obj", "object": name })))
        .collect();
    scene["bends"] = ["c", "a", "b"].map(|name| json!({ "mesh": name, "spline": "road" })).into();
    let json = folder.bake(&scene).json;
    let materials = [0, 1, 2].map(|mesh| &json["meshes"][mesh]["primitives"][0]["material"]);
    assert_eq!(
        (materials, &json["materials"][0]["name"]),
        ([&json!(0), &json!(1), &json!(0)], &json!("blue"))
    );
}
