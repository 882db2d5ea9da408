//! The scene keys and flags for modelling, and the gallery.

use glam::DVec3;
use serde_json::{Value, json};
use splinebend::io::{ReadOptions, Scene};
use splinebend::{Backend, Baker};

use crate::glb::bounds;
use crate::support::*;

/// A unit box along a line of 10, with more keys for its bend.
fn boxes(keys: Value) -> Value {
    let mut scene = scene_of("");
    scene["meshes"] = json!({
        "tile": { "extrude": { "shape": "box" } },
        "tall": { "extrude": { "shape": "box", "height": 3, "color": [1, 0, 0] } },
        "cap": { "extrude": { "points": [[0, 0], [1, 0], [0, 1]] }, "scale": [0.5, 1, 1] },
    });
    scene["bends"][0].as_object_mut().unwrap().extend(keys.as_object().unwrap().clone());
    scene
}

fn check_gallery(backend: Backend) {
    let (mut baker, mut reference) = (Baker::new(backend).unwrap(), Baker::new(Backend::Reference).unwrap());
    for name in [
        "railway", "fence", "track", "cable", "tread", "tentacle", "roots", "mountain", "castle", "pipes",
        "power", "bracelet",
    ] {
        let scene =
            Scene::read(repository(&format!("examples/scenes/{name}.json")), ReadOptions::default()).unwrap();
        let written = scene.bake_to(Folder::new().path("out.glb"), &mut baker).unwrap();
        let expected = reference.bake_set(scene.set()).unwrap();
        for ((bend, baked), expected) in scene.set().bends().zip(&written.bends).zip(&expected) {
            let (deviation, bend_name) = (expected.compare(baked), scene.bend_name(bend).unwrap());
            // Instances are not baked.
            assert!(baked.copies == 0 || deviation.is_within_tolerance(), "{name}: {bend_name}: {deviation}");
        }
        for (object, summary) in scene.objects().iter().zip(&written.objects) {
            assert!(summary.triangles > 0, "{name}: {}", object.name);
            assert_eq!(scene.warnings(object).unwrap(), [], "{name}: {}", object.name);
        }
    }
}

#[test]
fn the_gallery_bakes_without_warnings() {
    check_gallery(Backend::Cpu);
}

#[test]
#[ignore = "needs a GPU adapter: run scripts/test"]
fn the_gallery_bakes_on_the_gpu() {
    check_gallery(Backend::Gpu);
}

#[test]
fn a_tube_needs_no_file_and_slices_itself() {
    let folder = Folder::new();
    folder.write("arc.svg", r#"<svg xmlns="http://www.w3.org/2000/svg"><circle r="10"/></svg>"#);
    let outcome = folder.run("bend tube --along arc.svg --radius 0.2 -o out.glb").succeeds();
    assert!(!outcome.stderr.contains("warning"), "{}", outcome.stderr);
    let [tube] = &folder.glb("out.glb").primitives()[..] else { panic!("not one primitive") };
    for corners in &tube.triangles {
        let middle = tube.positions[corners[0]].midpoint(tube.positions[corners[1]]);
        assert!(middle.distance(middle.with_y(0.0).normalize() * 10.0) < 0.21);
    }
    folder.run("bend vase.glb --along arc.svg --radius 0.2 -o out.glb").fails().says(&["--radius"]);
}

#[test]
fn too_few_loops_are_named_with_their_remedy() {
    let folder = Folder::new();
    folder
        .write("quad.obj", "v 0 0 0\nv 0 0 1\nv 1 0 1\nv 1 0 0\nf 1 2 3 4\n")
        .write("turn.csv", "0,0\n10,3\n13,13\n");
    folder.run("bend quad.obj --along turn.csv -o out.glb").succeeds().says(&["too few edge loops", "slice"]);
    let sliced = folder.run("bend quad.obj --along turn.csv --slice 0.01 --uv 2 -o out.glb").succeeds();
    assert!(!sliced.stderr.contains("warning"), "{}", sliced.stderr);
    let glb = folder.glb("out.glb");
    assert!(glb.primitives()[0].positions.len() > 20);
    assert!((10.0..11.0).contains(&glb.attribute(0, "TEXCOORD_0").into_iter().fold(0.0, f64::max)));
}

#[test]
fn caps_and_variants_each_get_a_node() {
    let keys =
        json!({ "name": "wall", "fill": "fit", "variants": ["tall"], "start_cap": "cap", "end_cap": "cap" });
    let glb = Folder::new().bake(&boxes(keys));
    assert_eq!(glb.node_names(), ["wall/cap", "wall/tile", "wall/tall", "wall/cap"]);
    let extents =
        glb.primitives().into_iter().flat_map(|primitive| bounds(primitive.positions).map(|corner| corner.x));
    assert_near(&Vec::from_iter(extents), &[0.0, 0.5, 0.5, 9.5, 1.5, 8.5, 9.5, 10.0], 1e-5);
}

#[test]
fn chunks_are_numbered_and_scatter_is_in_degrees() {
    let keys =
        json!({ "fill": "fit", "chunk": 4, "rigid": true, "scatter": { "turn": [5, 0, 0] }, "seed": 3 });
    let glb = Folder::new().bake(&boxes(keys));
    assert_eq!(glb.node_names(), ["tile/1", "tile/2", "tile/3"]);
    let tilts =
        glb.primitives().into_iter().flat_map(|primitive| primitive.normals).filter(|normal| normal.y > 0.5);
    assert!(
        (2.0..=5.0)
            .contains(&tilts.map(|normal| normal.angle_between(DVec3::Y).to_degrees()).fold(0.0, f64::max))
    );
}

#[test]
fn keys_that_do_not_apply_are_refused() {
    let refuse = |scene: Value, phrase: &str| {
        Folder::new()
            .write("scene.json", scene.to_string())
            .run("bake scene.json -o out.glb")
            .fails()
            .says(&[phrase]);
    };
    for (keys, phrase) in [
        (json!({ "scatter": { "scale": 0.1 } }), "only rigid copies"),
        (json!({ "order": "random" }), "variants"),
        (json!({ "variants": ["tal"] }), "did you mean \"tall\""),
        (json!({ "slice": 0 }), "slice tolerance"),
        (json!({ "chunk": 1e-9 }), "longer chunks"),
        (json!({ "uv": { "every": 0 } }), "repeats"),
        (json!({ "fill": "fit", "count": 1e12, "variants": ["tall"] }), "limit"),
    ] {
        refuse(boxes(keys), phrase);
    }
    for (mesh, phrase) in [
        (json!({}), "either a \"file\" or \"extrude\""),
        (json!({ "extrude": {} }), "either a \"shape\" or \"points\""),
        (json!({ "extrude": { "shape": "box", "radius": 1 } }), "radius applies only to a tube"),
        (json!({ "extrude": { "shape": "tube", "sides": 2 } }), "number of sides"),
        (json!({ "extrude": { "points": [[0, 0], [1, 0], [0, 1]], "smooth": [3] } }), "point 3"),
        (json!({ "extrude": { "shape": "box", "color": [255, 0, 0] } }), "from 0 to 1"),
    ] {
        let mut scene = boxes(json!({}));
        scene["meshes"]["tile"] = mesh;
        refuse(scene, phrase);
    }
}

#[test]
fn a_chunk_leaves_out_the_primitives_that_it_has_nothing_of() {
    let folder = Folder::new();
    folder.write(
        "two.obj",
        "o a\nv 0 0 0\nv 0 0 1\nv 1 0 0\nf 1 2 3\no b\nv 3 0 0\nv 3 0 1\nv 4 0 0\nf 4 5 6\n",
    );
    folder.straighten("two.obj", "--chunk 2").succeeds();
    let triangles = folder.glb("out.glb").primitives().into_iter().map(|primitive| primitive.triangles.len());
    assert_eq!(Vec::from_iter(triangles), [1, 1]);
}

#[test]
fn whole_numbers_may_be_written_with_a_point() {
    let folder = Folder::new();
    folder.write("plan.svg", include_str!("samples/plan.svg"));
    let bake = |point: &str| {
        let scene = r#"{ "version": 1#, "splines": { "road": { "file": "plan.svg", "path": 1# } },
            "meshes": { "tube": { "extrude": { "shape": "tube", "sides": 8# } },
                "ridge": { "extrude": { "points": [[-1, 0], [0, 1], [1, 0]], "smooth": [1#] } } },
            "bends": [{ "mesh": "tube", "spline": "road", "fill": "fit", "count": 9#, "variants": ["ridge"],
                "order": "random", "seed": 7# }] }"#;
        folder.write("scene.json", scene.replace('#', point)).run("bake scene.json -o out.glb").succeeds();
        folder.read("out.glb")
    };
    assert_eq!(bake(".0"), bake(""));
    for sides in ["8.5", "-8", "1e10", "\"8\""] {
        let mesh = format!(r#"{{ "extrude": {{ "shape": "tube", "sides": {sides} }} }}"#);
        folder.write("scene.json", format!(r#"{{ "version": 1, "meshes": {{ "tube": {mesh} }} }}"#));
        folder.run("bake scene.json -o out.glb").fails().says(&["sides", "use a whole number"]);
    }
}

#[test]
fn a_rest_direction_and_a_rigid_overhang_are_keys_and_flags() {
    let folder = Folder::new();
    folder.write("rope.csv", "0,0,0\n-0.001,-4,0\n");
    let bend =
        |flags: &str| folder.run(&format!("bend ribbon --along rope.csv -o out.glb --span 0,0.5 {flags}"));
    for (flags, normal_x, bottom) in
        [("", -1.0, -8.0), ("--rest-direction 0,-1,0 --rigid-overhang", 1.0, -4.5)]
    {
        bend(flags).succeeds();
        let glb = folder.glb("out.glb");
        assert_near(&glb.attribute(0, "NORMAL")[..1], &[normal_x], 1e-3);
        let lowest = glb.attribute(0, "POSITION").chunks(3).map(|position| position[1]).fold(0.0, f64::min);
        assert_near(&[lowest], &[bottom], 1e-3);
    }
    bend("--rest-direction 0,-1,0 --frame up").fails().says(&["rest_direction", "minimal-twist"]);
    folder.run("import rope.csv --rest-direction 0,-1,0 -o scene.json").succeeds();
    assert!(
        String::from_utf8(folder.read("scene.json")).unwrap().contains(r#""rest_direction": [0, -1, 0]"#)
    );
}
