//! Each limit is the figure that `docs/scene.md` gives. The inputs claim sizes that they do not have.

use serde_json::{Value, json};
use splinebend::io::{ErrorKind, ReadOptions, Result, Scene};
use splinebend::{Backend, Baker};

use crate::gltf::Gltf;
use crate::support::{Folder, Paths, scene_of, scene_with};

/// The figures in the row of the manual's table of limits that starts with these words.
#[track_caller]
fn documented<const N: usize>(what: &str) -> [u64; N] {
    let (_, section) = include_str!("../../docs/scene.md").split_once("## Limits and safety").unwrap();
    let row = section.lines().find_map(|line| line.strip_prefix("| ")?.strip_prefix(what)).unwrap();
    let words: Vec<_> = row.split('|').nth(1).unwrap().split_whitespace().collect();
    let figures = words.windows(2).filter_map(|pair| {
        let unit = match pair[1] {
            "million" => 1_000_000,
            "GiB" => 1 << 30,
            _ => return None,
        };
        Some(unit * pair[0].parse::<u64>().unwrap())
    });
    figures.collect::<Vec<_>>().try_into().unwrap()
}

#[track_caller]
fn assert_over<T>(result: Result<T>, item: &str, limit: u64) {
    let Err(error) = result else { panic!("more than {limit} {item} were allowed") };
    let message = error.to_string();
    assert_eq!(error.kind(), &ErrorKind::TooLarge, "{message}");
    assert!(message.contains(item) && message.contains(&format!("over the limit of {limit};")), "{message}");
}

fn parse(folder: &Folder, scene: &Value) -> Result<Scene> {
    Scene::parse(&scene.to_string(), folder.path(""), ReadOptions::default())
}

fn copies_of(gltf: &Gltf, count: u64) -> Result<Scene> {
    let mut scene = scene_with("/bends/0", json!({ "fill": "fit", "count": count }));
    scene["meshes"]["tile"]["file"] = "a.gltf".into();
    parse(Folder::new().write("a.gltf", gltf.0.to_string()), &scene)
}

#[test]
fn bytes_in_a_file() {
    let (folder, [limit]) = (Folder::new(), documented("one input file"));
    std::fs::File::create(folder.path("huge.obj")).unwrap().set_len(limit + 1).unwrap();
    assert_over(parse(&folder, &scene_of("huge.obj")), "bytes in one input", limit);
    assert_over(Scene::read(folder.path("huge.obj"), ReadOptions::default()), "bytes in one input", limit);
}

#[test]
fn bytes_once_unpacked() {
    let [limit] = documented("one glTF file's buffers");
    // The second would overflow when multiplied by the stride.
    for count in [limit / 4, 1 << 62] {
        let mut gltf = Gltf::square();
        gltf.0["bufferViews"][0]["extensions"] = json!({ "EXT_meshopt_compression": {
            "buffer": 0, "byteLength": 48, "byteStride": 4, "count": count, "mode": "ATTRIBUTES",
        } });
        assert_over(copies_of(&gltf, 1), "bytes in its buffers", limit);
    }
}

/// An accessor with no buffer view is all zeros, so it can be of any length.
#[test]
fn source_vertices_and_triangles() {
    let [vertices, triangles] = documented("source meshes in a scene");
    let mut gltf = Gltf::square();
    gltf.0["accessors"][0] = json!({ "componentType": 5126, "type": "VEC3", "count": vertices + 1 });
    assert_over(copies_of(&gltf, 1), "source vertices", vertices);

    let mut gltf = Gltf::square();
    gltf.set_indices(4, &[0, 1, 2]);
    gltf.0["accessors"][1] = json!({ "componentType": 5121, "type": "SCALAR", "count": 3 * (triangles + 1) });
    assert_over(copies_of(&gltf, 1), "source triangles", triangles);
}

#[test]
fn nodes() {
    let [limit] = documented("nodes in a scene");
    let too_many = |text: &str| text.repeat(limit as usize + 1);
    assert_over(Paths::read("a.csv", too_many("0,0\n"), json!({})), "nodes", limit);
    assert_over(Scene::parse(&too_many("\"position\""), ".", ReadOptions::default()), "nodes", limit);
}

#[test]
fn morph_targets() {
    const VERTICES: u64 = 100_000;
    let [limit] = documented("vertices times their");
    let (mut gltf, targets) = (Gltf::square(), (limit / VERTICES + 1) as usize);
    gltf.0["accessors"][0] = json!({ "componentType": 5126, "type": "VEC3", "count": VERTICES });
    gltf.primitive()["targets"] = vec![json!({ "POSITION": 0 }); targets].into();
    gltf.0["meshes"][0]["weights"] = vec![1; targets].into();
    assert_over(copies_of(&gltf, 1), "morph targets", limit);
}

#[test]
fn elements() {
    let [limit] = documented("elements in one");
    let too_many = |text: &str| text.repeat(limit as usize + 1);
    assert_over(Paths::read("a.gpx", format!("<gpx>{}", too_many("<a/>")), json!({})), "elements", limit);
    assert_over(Paths::read("a.dxf", too_many("0\nA\n"), json!({})), "elements", limit);
}

#[test]
fn bends() {
    const VARIANTS: usize = 999;
    let (folder, [limit]) = (Folder::new(), documented("bends in a scene"));
    // Each variant makes a bend along each path.
    let paths = limit as usize / (VARIANTS + 1) + 1;
    folder.write("a.svg", format!(r#"<svg><path d="{}"/></svg>"#, "M0 0h1".repeat(paths)));
    folder.write("a.gltf", Gltf::square().0.to_string());
    let mut scene = scene_of("a.gltf");
    scene["splines"]["road"] = json!({ "file": "a.svg" });
    scene["bends"][0]["variants"] = vec!["tile"; VARIANTS].into();
    assert_over(parse(&folder, &scene), "number of bends", limit);
}

#[test]
fn output_vertices_and_triangles() {
    let [vertices, triangles, _] = documented("output");
    let mut gltf = Gltf::square();
    copies_of(&gltf, vertices / 4).unwrap();
    assert_over(copies_of(&gltf, vertices / 4 + 1), "output vertices", vertices);

    gltf.set_indices(4, &[0, 1, 2].repeat(20));
    copies_of(&gltf, triangles / 20).unwrap();
    assert_over(copies_of(&gltf, triangles / 20 + 1), "output triangles", triangles);
}

#[test]
fn bytes_in_a_glb() {
    let (folder, [vertices, _, bytes]) = (Folder::new(), documented("output"));
    // With these a vertex takes 56 bytes.
    let mut gltf = Gltf::square();
    gltf.set_floats("TANGENT", &[1.0, 0.0, 0.0, 1.0].repeat(4));
    gltf.set_floats("COLOR_0", &[1.0; 16]);
    let scene = copies_of(&gltf, vertices / 4).unwrap();
    let written = scene.bake_to(folder.path("out.glb"), &mut Baker::new(Backend::Cpu).unwrap());
    // A length of 32 bits stops one byte short.
    assert_over(written, "bytes in the .glb", bytes - 1);
    assert_eq!(folder.names(), ["vase.glb"]);
}

#[test]
fn placed_copies_and_instances() {
    let [limit] = documented("copies that are placed");
    let folder = Folder::new();
    assert_over(
        parse(&folder, &scene_with("/bends/0", json!({ "place": { "every": 10.0 / limit as f64 } }))),
        "copies to place",
        limit,
    );
    let [limit] = documented("instances in a scene");
    let keys = json!({ "fill": "fit", "count": limit + 1, "rigid": true, "instances": true });
    assert_over(parse(&folder, &scene_with("/bends/0", keys)), "instances", limit);
}

#[test]
fn triangles_in_a_weld() {
    let [limit] = documented("one weld");
    let mut scene = scene_with("/bends/0", json!({ "fill": "fit", "count": limit / 2 + 1, "weld": true }));
    scene["meshes"]["tile"]["file"] = "a.gltf".into();
    assert_over(
        parse(Folder::new().write("a.gltf", Gltf::square().0.to_string()), &scene),
        "triangles to weld",
        limit,
    );
}

#[test]
fn pixels_in_a_height_map() {
    assert!(include_str!("../../docs/scene.md").contains("| one height map | 4097 × 4097 pixels |"));
    // The header of a grey TGA file of 4098 × 4097.
    let header = [0, 0, 3, 0, 0, 0, 0, 0, 0, 0, 0, 0, 2, 16, 1, 16, 8, 0];
    let scene =
        json!({ "version": 2, "meshes": { "g": { "heightmap": { "file": "a.tga", "size": [1, 1, 1] } } } });
    assert_over(parse(Folder::new().write("a.tga", header), &scene), "heights in the map", 4097 * 4097);
}
