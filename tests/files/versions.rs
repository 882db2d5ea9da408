//! Scene files of each version keep opening, with the geometry that they had.

use glam::DVec3;
use serde_json::Value;
use splinebend::io::{Document, ReadOptions, Scene};
use splinebend::{Backend, Baker};

use crate::glb::{Glb, Primitive, bounds};
use crate::support::{Folder, assert_near, repository, sample_text};

/// A folder with a sample as `scene.json`, and every file that any sample names.
fn folder_with(sample: &str) -> Folder {
    let folder = Folder::new();
    let copy = |name: &str, from: &str| folder.write(name, std::fs::read(repository(from)).unwrap());
    copy("scene.json", &format!("tests/files/samples/{sample}"));
    for name in ["post.obj", "post.mtl", "plan.svg"] {
        copy(name, &format!("tests/files/samples/{name}"));
    }
    for name in ["root.glb", "road.png", "hills.png"] {
        copy(name, &format!("examples/scenes/{name}"));
    }
    copy("kit.obj", "tests/files/samples/meshes/kit.obj");
    folder
        .write("line.csv", "0,0,0\n0,8,0\n")
        .write("table.csv", "a,b,c,d,e,id\n0,0,7,0,1,k\n0,0.001,7,20,1,k\n");
    folder
}

/// How many copies the objects of each name have.
fn copies_in<const N: usize>(sample: &str, names: [&str; N]) -> [u64; N] {
    let report = folder_with(sample).run("bake scene.json -o out.glb --json").succeeds().stdout;
    let report: Value = serde_json::from_str(&report).unwrap();
    let bends = report["scenes"][0]["bends"].as_array().unwrap();
    names.map(|name| {
        bends.iter().filter(|bend| bend["name"] == name).map(|bend| bend["copies"].as_u64().unwrap()).sum()
    })
}

#[test]
fn a_scene_with_every_key_of_version_1_opens_whole() {
    let names = ["posts", "tube", "box", "ribbon", "ridge/box", "ridge/ridge", "tube/1", "tube/2"];
    assert_eq!(copies_in("version-1.json", names), [3, 3, 4, 1, 2, 4, 4, 4]);
}

#[test]
fn so_does_one_with_every_key_that_came_with_version_2() {
    let names = ["posts", "corners", "gate", "stakes", "panels", "road_LOD0", "road_LOD1", "tile", "tile.2"];
    assert_eq!(copies_in("version-2.json", names), [3, 1, 2, 6, 9, 1, 1, 1, 1]);
}

#[test]
fn and_one_with_every_key_that_says_how_a_file_is_read() {
    assert_eq!(
        copies_in("version-2-files.json", ["map", "lanes", "handles", "controls", "edges"]),
        [56, 10, 10, 10, 5]
    );
}

#[test]
fn a_document_is_written_as_it_was_read() {
    for sample in ["version-1.json", "version-2.json", "version-2-files.json"] {
        let document = Document::parse(&sample_text(sample)).unwrap();
        assert_eq!(Document::parse(&document.to_text().unwrap()).unwrap(), document);
    }
}

/// A node's area, its centre of area, and its least and greatest corner.
fn measures(glb: &Glb, node: &Value) -> (f64, Vec<f64>) {
    let triangles = Vec::from_iter(glb.primitives_of(node).iter().flat_map(Primitive::corners));
    let area_of = |&[a, b, c]: &[DVec3; 3]| (b - a).cross(c - a).length() / 2.0;
    let area: f64 = triangles.iter().map(area_of).sum();
    let moment: DVec3 =
        triangles.iter().map(|corners| corners.iter().sum::<DVec3>() / 3.0 * area_of(corners)).sum();
    let [least, greatest] = bounds(triangles.into_iter().flatten());
    (area, [moment / area, least, greatest].map(|point| point.to_array()).concat())
}

/// The table is of the first release's output. Slices may fall elsewhere now, so positions agree only within the
/// slice tolerances of these scenes.
#[test]
fn version_1_scenes_keep_their_geometry() {
    let rows = Vec::from_iter(
        include_str!("samples/version-1/geometry.csv")
            .lines()
            .skip(1)
            .map(|row| Vec::from_iter(row.split(','))),
    );
    assert_eq!(rows.chunk_by(|a, b| a[0] == b[0]).count(), 8);
    for rows in rows.chunk_by(|a, b| a[0] == b[0]) {
        let folder = folder_with(rows[0][0]);
        folder.run("bake scene.json -o out.glb").succeeds();
        let glb = folder.glb("out.glb");
        assert_eq!(glb.node_names(), Vec::from_iter(rows.iter().map(|row| row[1])));
        for (row, node) in rows.iter().zip(glb.json["nodes"].as_array().unwrap()) {
            let expected = Vec::from_iter(row[2..].iter().map(|number| number.parse::<f64>().unwrap()));
            let (area, points) = measures(&glb, node);
            assert_near(&[area / expected[0]], &[1.0], 1e-3);
            assert_near(&points, &expected[1..], 5e-3);
        }
    }
}

#[test]
fn a_version_1_scene_has_one_bend_of_its_set_for_each_node() {
    for sample in ["version-1.json", "version-1/track.json", "version-1/railway.json"] {
        let folder = folder_with(sample);
        let scene = Scene::read(folder.path("scene.json"), ReadOptions::default()).unwrap();
        let written = scene.bake_to(folder.path("out.glb"), &mut Baker::new(Backend::Cpu).unwrap()).unwrap();
        let names = Vec::from_iter(scene.set().bends().map(|bend| scene.bend_name(bend).unwrap()));
        assert_eq!(names, folder.glb("out.glb").node_names());
        assert!(
            written
                .bends
                .iter()
                .map(|baked| baked.copies as u64)
                .eq(written.objects.iter().map(|object| object.copies))
        );
    }
}

#[test]
fn import_writes_version_2_and_keeps_a_limit_that_is_off() {
    let folder = Folder::new();
    folder.write("a.csv", "0,0\n5,0\n5,5\n").run("import a.csv -o a.json --miter-limit none").succeeds();
    let scene: Value = serde_json::from_slice(&folder.read("a.json")).unwrap();
    let keys = scene["splines"]["a"].as_object().unwrap();
    assert_eq!(
        (&scene["version"], keys.get("miter_limit"), keys.get("handle_limit")),
        (&2.into(), Some(&Value::Null), None)
    );
}
