//! The level-art keys as flags of `bend`.

use serde_json::json;

use super::support::*;
use crate::glb::bounds;

#[test]
fn each_form_of_flag_says_what_its_key_does() {
    let folder = folder();
    folder.write("s.csv", "0,0\n10,0\n10,10\n");
    for (flags, spline, bend) in [
        (
            "--corner-radius 2 --offset -1 --fill trim --weld",
            json!({ "corner_radius": 2, "offset": { "side": -1 } }),
            json!({ "fill": "trim", "weld": true }),
        ),
        (
            "--offset up=1,edge=-2 --reverse --place 3",
            json!({ "offset": { "up": 1, "edge": -2 }, "reverse": true }),
            json!({ "place": { "every": 3 } }),
        ),
        (
            "--place at=4,-1 --scatter turn=0,9,0,scale=0.1 --instances",
            json!({}),
            json!({ "place": { "at": [4, -1] }, "scatter": { "turn": [0, 9, 0], "scale": 0.1 }, "instances": true }),
        ),
        (
            "--smoothing 0 --miter-limit none --lods 0.1,1",
            json!({ "smoothing": 0, "miter_limit": null }),
            json!({ "lods": [0.1, 1] }),
        ),
        ("--sag 1 --place nodes", json!({ "sag": 1 }), json!({ "place": "nodes" })),
    ] {
        run(&folder, &format!("bend box --length 3 --along s.csv --name m {flags}"));
        let from_flags = folder.read("out.glb");
        folder.write(
            "a.json",
            scene(block([3.0, 1.0, 1.0]), with(json!({ "file": "s.csv" }), spline), bend).to_string(),
        );
        run(&folder, "bake a.json");
        assert!(from_flags == folder.read("out.glb"), "{flags}");
    }
}

#[test]
fn a_built_in_shape_has_a_length_and_may_have_no_end_faces() {
    let output = run(
        folder().write("s.csv", "0,0\n10,0\n"),
        "bend box --along s.csv --length 2.5 --fill fit --end-faces=false",
    );
    assert_eq!([output.total("copies"), output.total("triangles")], [4, 32]);
}

#[test]
fn a_mesh_file_may_be_the_ground() {
    let folder = folder();
    folder
        .write("s.csv", "0,0\n10,0\n")
        .write("hill.obj", "v -9 3 -9\nv -9 3 9\nv 19 3 9\nv 19 3 -9\nf 1 2 3 4\n");
    let output = run(&folder, "bend ribbon --along s.csv --ground hill.obj --drape 0.5 --carve");
    assert_eq!(output.glb.node_names(), ["ribbon", "hill"]);
    assert_close(bounds(output.positions("ribbon"))[0].y, 3.5, 1e-6);
}

#[test]
fn a_bad_value_is_bad_usage() {
    for (flag, remedy) in [
        ("--offset sideways=1", "keys: edge, side, up"),
        ("--place evry", "or nodes"),
        ("--drape lift=x", "for lift, use a finite number"),
    ] {
        assert_eq!(
            folder().run(&format!("bend box --along s.csv -o a.glb {flag}")).says(&[remedy]).status,
            Some(2)
        );
    }
}
