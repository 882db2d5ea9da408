//! Many scenes in one run, and `--json`.

use serde_json::{Value, json};

use crate::support::{Folder, assert_near, repository, scene_of};

#[test]
fn a_batch_carries_on_past_a_bad_scene() {
    let folder = Folder::new();
    let good = scene_of("vase.glb").to_string();
    folder
        .write("a.json", &good)
        .write("bad.json", "{")
        .write("c.v2.json", &good)
        .write("more/A.json", &good);
    let outcome = folder.run("bake a.json bad.json c.v2.json more/A.json --out-dir out/deep --json").fails();
    let outcome = outcome.says(&[
        "bad.json:1",
        "would replace that of a.json",
        "baked 2 of 4 scenes; failed: bad.json, more/A.json",
    ]);
    assert!(!outcome.stderr.contains('\r'), "progress is for terminals only");
    assert_eq!(folder.read("out/deep/a.glb"), folder.read("out/deep/c.v2.glb"));
    let report: Value = serde_json::from_str(&outcome.stdout).unwrap();
    let is_written: Vec<_> =
        report["scenes"].as_array().unwrap().iter().map(|scene| scene["error"].is_null()).collect();
    assert_eq!((&report["failed"], is_written), (&json!(2), vec![true, false, true, false]));
    assert_eq!(folder.run("bake a.json c.v2.json -o out.glb").status, Some(2));
}

#[test]
fn one_scene_cannot_replace_the_mesh_of_another() {
    let folder = Folder::new();
    folder.write("tile.glb", folder.read("vase.glb")).write("tile.json", scene_of("vase.glb").to_string());
    folder.write("road.json", scene_of("tile.glb").to_string());
    folder.run("bake tile.json road.json --out-dir .").fails().says(&["one of the inputs", "baked 1 of 2"]);
    assert_eq!(folder.read("tile.glb"), folder.read("vase.glb"));
}

#[test]
fn json_has_counts_bounds_warnings_and_times() {
    let folder = Folder::new();
    folder.write("a.obj", "v 0 0 0\nv 2 0 0\nv 0 1 0\nf 1 2 3").write("up.csv", "5,0,0\n5,6,0\n");
    let report = |flags: &str| {
        let outcome =
            folder.run(&format!("bend a.obj --along up.csv --fill fit -o out.glb --json {flags}")).succeeds();
        (serde_json::from_str::<Value>(&outcome.stdout).unwrap()["scenes"][0].take(), outcome)
    };
    let (scene, _) = report("");
    let bend = &scene["bends"][0];
    assert_eq!([&bend["copies"], &bend["vertices"], &scene["triangles"]], [3, 9, 3]);
    let corners: [[f64; 3]; 2] =
        ["min", "max"].map(|key| serde_json::from_value(bend["bounds"][key].clone()).unwrap());
    assert_near(corners.as_flattened(), &[4.0, 0.0, 0.0, 5.0, 6.0, 0.0], 1e-6);
    assert!(scene["seconds"]["read"].is_f64() && scene["seconds"]["bake"].is_f64());

    let (scene, outcome) = report("--frame up");
    assert_eq!(scene["bends"][0]["warnings"][0]["kind"], "unstable-up");
    outcome.says(&["warning: bend \"a\": from distance 0.000 to 6.000"]);
}

/// Alone or after other scenes, in this process or another.
fn assert_repeatable(backend: &str) {
    let folder = Folder::new();
    for name in ["roots.json", "root.glb"] {
        folder.write(name, std::fs::read(repository("examples/scenes").join(name)).unwrap());
    }
    folder.write("vase.json", scene_of("vase.glb").to_string());
    for format in ["glb", "obj"] {
        folder.run(&format!("bake roots.json -o roots.{format} --backend {backend}")).succeeds();
        folder
            .run(&format!("bake vase.json roots.json --out-dir out --format {format} --backend {backend}"))
            .succeeds();
        assert!(folder.read(&format!("roots.{format}")) == folder.read(&format!("out/roots.{format}")));
    }
}

#[test]
fn the_same_input_gives_the_same_bytes() {
    assert_repeatable("cpu");
}

#[test]
#[ignore = "needs a GPU adapter: run scripts/test"]
fn the_same_input_gives_the_same_bytes_on_the_gpu() {
    assert_repeatable("gpu");
}
