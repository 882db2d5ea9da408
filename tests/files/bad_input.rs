//! Bad scenes and bad usage: a message with the item and the remedy, and no output.

use serde_json::json;
use splinebend::io::{ErrorKind, ReadOptions, Scene};

use crate::support::{Folder, scene_of, scene_with};

#[track_caller]
fn assert_refused(text: &str, phrases: &[&str]) {
    let folder = Folder::new();
    folder.write("scene.json", text).write("out.glb", "earlier");
    folder.run("bake scene.json -o out.glb").fails().says(phrases);
    assert_eq!(folder.read("out.glb"), b"earlier");
    assert_eq!(folder.names(), ["out.glb", "scene.json", "vase.glb"]);
}

#[test]
fn an_unknown_key_gives_its_line_and_the_nearest_known_key() {
    let text = "{\"version\": 1,\n\"splines\": {\"road\": {\"nodes\": [\n{\"postion\": [0, 0, 0]}\n]}}}";
    assert_refused(
        text,
        &["scene.json:3: splines.road.nodes[0]", "unknown key \"postion\"", "mean \"position\"?"],
    );
    let error = Scene::parse(text, ".", ReadOptions::default()).unwrap_err();
    assert_eq!((error.kind(), error.line()), (&ErrorKind::UnknownKey, Some(3)));
}

#[test]
fn a_wrong_value_is_quoted_with_what_is_allowed() {
    for (item, keys, message) in [
        (
            "/meshes/tile",
            json!({ "extrude": { "radius": "x" } }),
            r#"meshes.tile.extrude.radius: "x" is not allowed here; use a number"#,
        ),
        (
            "/splines/road",
            json!({ "twist": "f64" }),
            r#"splines.road.twist: "f64" is not allowed here; use a number"#,
        ),
        ("/splines/road", json!({ "twist": "15" }), "use a number, with no quotes"),
        ("/splines/road", json!({ "closed": 1 }), "1 is not allowed here; use true or false"),
        ("/splines/road", json!({ "frame": 3 }), r#"use "minimal-twist" or "up""#),
        (
            "/meshes/tile",
            json!({ "scale": [1, 2] }),
            "[1,2] is not allowed here; use a number or a list of 3 numbers",
        ),
        ("/meshes/tile", json!({ "extrude": { "sides": 1e10 } }), "a whole number from 0 to 4294967295"),
        (
            "/bends/0",
            json!({ "place": { "evry": 2 } }),
            r#"did you mean "every"? The keys here are every, at"#,
        ),
        ("/bends/0", json!({ "uv": 4 }), r#"use an object {"axis": …, "every": …"#),
        ("/bends/0", json!({ "lods": [1, null] }), "bends[0].lods[1]: null is not allowed"),
    ] {
        let error =
            Scene::parse(&scene_with(item, keys).to_string(), ".", ReadOptions::default()).unwrap_err();
        assert!(error.to_string().contains(message), "{error}");
    }
}

#[test]
fn a_bad_bend_is_named_with_its_remedy() {
    for (keys, phrase) in [
        (json!({ "gap": 1 }), "gap applies only when fill is \"repeat\""),
        (json!({ "count": 2, "fill": "repeat" }), "count applies only when fill is \"fit\""),
        (json!({ "count": 2.5, "fill": "fit" }), "use a whole number"),
        (json!({ "start": 5, "end": 2 }), "swap them"),
        (json!({ "per_curve": true, "end": 2 }), "remove start and end"),
        (json!({ "mesh": "tiel" }), "no mesh named \"tiel\"; did you mean \"tile\"?"),
        (json!({ "spline": "raod" }), "no spline named \"raod\"; did you mean \"road\"?"),
        (json!({ "count": 1_000_000_000_000_u64, "fill": "fit" }), "over the limit"),
        (json!({ "fill": "stretched" }), "did you mean \"stretch\"?"),
    ] {
        assert_refused(&scene_with("/bends/0", keys).to_string(), &["scene.json", "bends[0]", phrase]);
    }
}

#[test]
fn a_bad_spline_is_named_with_its_remedy() {
    let node = json!({ "position": [1, 2, 3] });
    for (keys, phrase) in [
        (json!({ "nodes": [node] }), "at least 2 nodes"),
        (json!({ "nodes": [node, node] }), "no length"),
        (json!({ "nodes": [node, { "position": [1e300, 0, 0] }] }), "position of node 1"),
        (json!({ "nodes": [node, { "position": [0, 0] }] }), "nodes[1].position"),
        (json!({ "nodes": [node, { "roll": 5 }] }), "\"position\" is missing"),
        (json!({ "smoothing": -1 }), "0 for a polyline"),
    ] {
        assert_refused(&scene_with("/splines/road", keys).to_string(), &["scene.json", "road", phrase]);
    }
}

#[test]
fn a_bad_mesh_is_named_with_its_remedy() {
    assert_refused(&scene_of("absent.glb").to_string(), &["absent.glb: cannot read it", "check the path"]);
    assert_refused(
        &scene_with("/meshes/tile", json!({ "span": [2, 1] })).to_string(),
        &["mesh \"tile\"", "span"],
    );
    let mut flat = scene_with("/meshes/tile", json!({ "scale": [0, 1, 1] }));
    flat["bends"][0]["fill"] = json!("fit");
    assert_refused(&flat.to_string(), &["bends[0]", "choose another axis"]);
}

#[test]
fn text_that_is_no_scene_is_refused() {
    assert_refused("", &["scene.json", "ends early"]);
    assert_refused("{\n\"version\": 1,\n}", &["scene.json:3", "trailing comma"]);
    assert_refused("{}", &["\"version\" is missing"]);
    assert_refused(r#"{"novelty": 1, "version": 3}"#, &["version is 3", "upgrade"]);
    assert_refused(r#"{"version": 1, "splines": {"a": {}, "a": {}}}"#, &["\"a\" is given twice"]);
    assert_refused(r#"{"version": 1, "splines": {"a": {"twist": NaN}}}"#, &["splines.a.twist"]);
    assert_refused(r#"{"version": 1, "splines": {"a": {"twist": 1e999}}}"#, &["out of range"]);
}

#[test]
fn a_mesh_cut_short_anywhere_is_an_error_that_names_it() {
    let folder = Folder::new();
    let (whole, scene) = (folder.read("vase.glb"), scene_of("cut.glb").to_string());
    for length in (0..40).chain((40..whole.len()).step_by(97)) {
        folder.write("cut.glb", &whole[..length]);
        let error = Scene::parse(&scene, folder.path(""), ReadOptions::default()).unwrap_err();
        assert_eq!((error.kind(), error.file()), (&ErrorKind::Malformed, Some(&*folder.path("cut.glb"))));
    }
}

#[test]
fn an_input_is_never_overwritten() {
    let folder = Folder::new();
    let before = folder.read("vase.glb");
    folder.write("scene.json", scene_of("vase.glb").to_string());
    folder.run("bake scene.json -o ./vase.glb").fails().says(&["one of the inputs"]);
    assert_eq!(folder.read("vase.glb"), before);
}

#[test]
fn bad_usage_has_status_2() {
    for arguments in ["", "bake", "bake scene.json", "bake scene.json -o out.glb --backend tpu", "fold"] {
        assert_eq!(Folder::new().run(arguments).status, Some(2), "{arguments}");
    }
}

#[test]
fn without_an_adapter_only_auto_succeeds() {
    let folder = Folder::new();
    folder.write("scene.json", scene_of("vase.glb").to_string());
    let run = |arguments: &str| {
        crate::support::Outcome::of(
            folder.command().env("WGPU_ADAPTER_NAME", "no such adapter").args(arguments.split(' ')),
        )
    };
    run("bake scene.json -o out.glb --backend gpu").fails().says(&["no GPU"]);
    run("render scene.json -o out.png").fails().says(&["no GPU"]);
    assert_eq!(folder.names(), ["scene.json", "vase.glb"]);
    run("bake scene.json -o out.glb").succeeds().says(&["(cpu)"]);
    assert!(run("info").succeeds().stdout.contains("--backend gpu would fail"));
}

#[test]
fn zero_copies_are_a_node_with_no_mesh() {
    let glb = Folder::new().bake(&scene_with("/bends/0", json!({ "fill": "fit", "count": 0 })));
    assert_eq!(glb.json["nodes"], json!([{ "name": "tile", "translation": [0.0, 0.0, 0.0] }]));
    assert_eq!((glb.json.get("meshes"), glb.json.get("buffers")), (None, None));
}
