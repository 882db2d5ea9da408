//! Slices, welds, instances, levels of detail and STL.

use glam::{DVec3, Vec3};
use serde_json::{Value, json};

use super::support::*;
use crate::glb::bounds;
use crate::support::{assert_near, repository};

on_cpu_and_gpu!(
    each_copy_gets_only_the_cuts_that_it_needs,
    a_weld_leaves_one_closed_surface,
    instances_are_where_copies_would_be,
    lods_share_their_copies_and_chunk_borders,
    a_bracelet_is_a_watertight_stl,
);

fn each_copy_gets_only_the_cuts_that_it_needs(backend: &str) {
    let path = json!({ "frame": "up", "nodes": [
        { "position": [0, 0, 0], "handle_out": [100, 0, 0] },
        { "position": [500, 0, 0], "handle_out": [6.63, 0, 0] },
        { "position": [512, 0, 12], "handle_out": [0, 0, 6.63] },
    ] });
    let output =
        bake(backend, &scene(block([10.0, 1.0, 4.0]), path, json!({ "fill": "fit", "slice": 0.02 })));
    let on_the_straight =
        output.triangles("m").into_iter().filter(|corners| corners.iter().all(|corner| corner.x < 499.0));
    assert!((600..630).contains(&on_the_straight.count()));
    assert!((700..1200).contains(&output.total("triangles")), "{}", output.total("triangles"));
    assert_close(volume(&output.triangles("m")), 4.0 * (500.0 + 6.0 * std::f64::consts::PI), 0.5);
}

fn a_weld_leaves_one_closed_surface(backend: &str) {
    let welded = |mesh: Value, spline: Value, keys: Value| {
        bake(backend, &scene(mesh, spline, with(json!({ "fill": "fit", "weld": true }), keys)))
    };
    let bar = welded(block([1.0; 3]), line(5.0), json!({}));
    assert_eq!([bar.total("triangles"), bar.total("open_edges")], [44, 0]);
    assert!(is_watertight(&bar.triangles("m")));

    // With a U that runs on, the rings at the joints are shared.
    assert_eq!(
        welded(block([1.0; 3]), line(5.0), json!({ "uv": { "every": 2 } })).total("vertices"),
        6 * 8 + 2 * 4
    );
    assert_eq!(
        welded(json!({ "extrude": { "shape": "ribbon" } }), line(5.0), json!({})).total("open_edges"),
        12
    );

    for keys in [
        json!({ "chunk": 4 }),
        json!({ "corner": "cut" }),
        json!({ "corner": "cut", "chunk": 3, "fill": "trim" }),
    ] {
        let wall = welded(block([1.3, 2.0, 1.0]), elbow(10.0, 7.0), keys.clone());
        assert!(is_watertight(&wall.triangles("m")) && wall.total("open_edges") == 0, "{keys}");
        assert_close(volume(&wall.triangles("m")), 34.0, 1e-3);
    }
}

#[test]
fn a_twisted_loop_keeps_its_end_faces_unless_its_ends_match() {
    let ring = |twist: u32| {
        bake(
            "cpu",
            &scene(block([1.0; 3]), json!({ "file": "r12.svg", "twist": twist }), json!({ "weld": true })),
        )
    };
    assert_eq!([0, 45, 90].map(|twist| ring(twist).total("open_edges")), [0; 3]);
}

#[test]
fn a_thin_wire_on_a_long_path_survives_a_weld() {
    let wire = json!({ "extrude": { "shape": "tube", "radius": 0.004 } });
    let output =
        bake("cpu", &scene(wire, line(10_000.0), json!({ "fill": "fit", "count": 10, "weld": true })));
    assert_eq!([output.total("triangles"), output.total("open_edges")], [10 * 32 + 2 * 14, 0]);
}

#[test]
fn a_weld_keeps_both_sides_of_a_leaf() {
    let folder = folder();
    folder
        .write("leaf.obj", "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nf 1 2 3 4\nf 4 3 2 1\n")
        .write("a.csv", "0,0\n3,0\n");
    assert_eq!(run(&folder, "bend leaf.obj --along a.csv --fill fit --weld").total("triangles"), 12);
}

fn instances_are_where_copies_would_be(backend: &str) {
    let mesh = json!({ "extrude": { "shape": "tube", "sides": 100 } });
    let scatter = json!({ "turn": [20, 40, 10], "scale": 0.3, "offset": [0, 1, 0] });
    for keys in [
        json!({ "fill": "fit", "count": 426, "rigid": true }),
        json!({ "place": { "every": 0.037 }, "scatter": scatter }),
    ] {
        let [copies, instances] = [false, true].map(|is_on| {
            bake(backend, &scene(mesh.clone(), arc(), with(keys.clone(), json!({ "instances": is_on }))))
        });
        assert_eq!(
            (instances.glb.node_names().len(), instances.glb.json["meshes"].as_array().unwrap().len()),
            (426, 1)
        );
        assert!(instances.bytes < 200_000 && copies.bytes > 5_000_000);
        assert_eq!(copies.total("vertices"), instances.total("vertices"));
        copies
            .positions("m")
            .into_iter()
            .zip(instances.positions("m"))
            .for_each(|(copy, instance)| assert_at(instance, copy, 2e-5));
    }
}

fn lods_share_their_copies_and_chunk_borders(backend: &str) {
    let bar = bake(backend, &scene(block([1.0, 0.2, 0.2]), arc(), json!({ "lods": [0.005, 0.02, 0.08] })));
    assert_eq!(bar.glb.node_names(), ["m_LOD0", "m_LOD1", "m_LOD2"]);
    for (name, about) in [("m_LOD0", 25.0), ("m_LOD1", 13.0), ("m_LOD2", 7.0)] {
        // A cut adds two triangles to each of a side's two.
        assert_close((bar.triangles(name).len() - 12) as f64 / 16.0 + 1.0, about, 0.15 * about);
    }
    let chunks =
        bake(backend, &scene(block([1.0, 0.2, 0.2]), arc(), json!({ "lods": [0.005, 0.3], "chunk": 8 })));
    assert_eq!(chunks.glb.node_names(), ["m/1_LOD0", "m/1_LOD1", "m/2_LOD0", "m/2_LOD1"]);
    let [fine, coarse] = ["m/1_LOD0", "m/1_LOD1"]
        .map(|name| bounds(chunks.positions(name)).map(|corner| corner.to_array()).concat());
    assert_near(&fine, &coarse, 1e-5);
}

fn stl_triangles(bytes: &[u8]) -> Vec<[DVec3; 3]> {
    let count = u32::from_le_bytes(bytes[80..84].try_into().unwrap()) as usize;
    assert!(bytes.len() == 84 + 50 * count && !bytes.starts_with(b"solid"));
    let read = |record: &[u8]| {
        let [normal, a, b, c] = bytemuck::pod_read_unaligned::<[[f32; 3]; 4]>(&record[..48])
            .map(|vector| Vec3::from(vector).as_dvec3());
        assert_at(normal, (b - a).cross(c - a).normalize(), 1e-5);
        [a, b, c]
    };
    bytes[84..].chunks(50).map(read).collect()
}

fn a_bracelet_is_a_watertight_stl(backend: &str) {
    let folder = folder();
    folder.write("a.json", std::fs::read(repository("examples/scenes/bracelet.json")).unwrap());
    folder
        .run(&format!("bake a.json -o a.stl --backend {backend}"))
        .succeeds()
        .says(&["STL cannot hold materials"]);
    let triangles = stl_triangles(&folder.read("a.stl"));
    assert!(is_watertight(&triangles));
    // The outline has an area of 26.4, and the oval is 201.3 long.
    assert_close(volume(&triangles), 26.4 * 201.3, 30.0);
}

#[test]
fn obj_and_stl_write_each_instance_out() {
    let mut path = line(6.0);
    path["nodes"].as_array_mut().unwrap().iter_mut().for_each(|node| node["scale"] = json!([2, 1]));
    let folder = folder();
    folder.write(
        "a.json",
        scene(block([1.0; 3]), path, json!({ "fill": "fit", "count": 3, "rigid": true, "instances": true }))
            .to_string(),
    );
    folder.run("bake a.json --out-dir . --format stl").succeeds();
    assert_close(volume(&stl_triangles(&folder.read("a.stl"))), 12.0, 1e-5);
    folder.run("bake a.json -o a.obj").succeeds();
    folder.straighten("a.obj", "").succeeds();
    assert_close(
        volume(&Vec::from_iter(
            folder.glb("out.glb").primitives().iter().flat_map(|primitive| primitive.corners()),
        )),
        12.0,
        1e-4,
    );
}
