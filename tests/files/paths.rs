//! Paths from OBJ, Godot and Unity; loops; choosing among paths; and `import`.

use serde_json::{Value, json};
use splinebend::Compat;

use crate::support::{Folder, Paths, assert_near, scene_of};

const GODOT: &str = include_str!("samples/tracks.tscn");
const UNITY: &str = include_str!("samples/cable.unity");
const PLAN: &str = include_str!("samples/plan.svg");

#[test]
fn loose_obj_edges_in_any_order_make_one_path() {
    let ring = include_str!("samples/ring.obj");
    let (vertices, edges) = ring.split_at(ring.find("l ").unwrap());
    let mut edges: Vec<&str> = edges.lines().collect();
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..10 {
        random.shuffle(&mut edges);
        let paths = Paths::of("a.obj", format!("{vertices}{}", edges.join("\n")));
        assert_eq!(paths.positions(0), [[0.0, 0.0, 0.0], [4.5, 0.0, 0.0], [4.5, 1.0, 3.0], [0.0, 1.0, 3.0]]);
        assert!(paths.splines.len() == 1 && paths.splines[0].options().closed);
    }
    let backwards = Paths::of("a.obj", format!("{vertices}l 4 3 2"));
    assert_eq!(backwards.positions(0), [[0.0, 1.0, 3.0], [4.5, 1.0, 3.0], [4.5, 0.0, 0.0]]);
    let star = Paths::of("a.obj", format!("{vertices}l 1 2\nl 1 3\nl 1 4"));
    assert!(star.splines.len() == 3 && star.notes.contains("branch"));
}

#[test]
fn godot_curves_sit_under_their_nodes() {
    let paths = Paths::of("a.tscn", GODOT);
    assert_eq!(paths.names, ["all/Ramp", "all/Ring road"]);
    let [first, node] = Vec::from_iter(paths.splines[0].nodes().iter().filter(|node| !node.minor))[..] else {
        panic!("not two nodes")
    };
    assert_eq!([first.position, node.position], [[100.0, 10.0, 0.0], [102.0, 11.0, -8.0]]);
    assert_eq!((node.handle_out, node.roll), (Some([3.0, 0.0, 0.0]), 0.5));
    let untilted = Paths::of("a.tscn", GODOT.replace("(0, 0.5)", "(0, 0)"));
    assert_eq!(untilted.splines[0].nodes()[1].handle_in, Some([0.0, 0.0, 2.0]));
    assert_near(&[paths.splines[0].length()], &[untilted.splines[0].length()], 1e-5);
    assert!(paths.splines[1].options().closed && paths.splines[1].nodes().len() == 3);
    assert_near(&[paths.splines[1].length()], &[12.0], 1e-6);
    assert!(paths.notes.contains("\"Elsewhere\""));
}

#[test]
fn a_godot_3_resource_is_read_and_a_cut_one_refused() {
    let text = "[gd_resource type=\"Curve3D\" format=2]\n\n[resource]\n_data = {\n\
                \"points\": PoolVector3Array( 0, 0, 0, 0, 0, 0, 1, 2, 3, 0, 0, 0, 0, 0, 0, 4, 5, 6 ),\n\
                \"tilts\": PoolRealArray( 0, 0 )\n}\n";
    assert_eq!(Paths::of("a.tres", text).positions(0), [[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]]);
    Paths::assert_refused("a.tres", &text[..120], &["a.tres:4", "never closed"]);
    Paths::assert_refused("a.tres", text.replace(", 6 )", " )"), &["a.tres:3", "nine numbers"]);
}

#[test]
fn unity_splines_are_placed_and_mirrored() {
    let paths = Paths::of("a.unity", UNITY);
    assert_eq!(paths.names, ["all/Cable", "all/Loop: the fork's names"]);
    // Doubled and raised by 5, turned half a turn about Y, moved by 100, and mirrored.
    assert_eq!(paths.positions(0), [[-98.0, 5.0, 0.0], [-98.0, 11.0, -16.0]]);
    let [first, last] = paths.splines[0].nodes() else { panic!("not two nodes") };
    assert_eq!(
        (first.handle_out, first.up, first.scale),
        (Some([0.0, 0.0, -4.0]), Some([1.0, 0.0, 0.0]), [1.0, -2.0])
    );
    assert_eq!(first.roll, -30_f64.to_radians());
    assert_near(&last.up.unwrap(), &[0.0, 1.0, 0.0], 1e-12);

    let [cable, ring] = [0, 1].map(|index| paths.splines[index].options());
    assert_eq!((cable.compat, cable.closed, ring.closed), (Some(Compat::SplineMesh), false, true));
    assert_eq!(paths.splines[1].nodes().len(), 2);
}

#[test]
fn a_damaged_unity_file_gives_the_place() {
    Paths::assert_refused("a.unity", &UNITY[..UNITY.find("--- !u!1 &20").unwrap()], &["a.unity:6", "\"21\""]);
    Paths::assert_refused("a.unity", UNITY.replace("roll: 30", "roll: NaN"), &["a.unity:6: node 0", "NaN"]);
    Paths::assert_refused(
        "a.unity",
        UNITY.replace("m_Father: {fileID: 0}", "m_Father: {fileID: 11}"),
        &["ancestor"],
    );
    Paths::assert_refused("a.unity", b"\0\0\x01\x02binary", &["Force Text"]);
}

#[test]
fn a_path_that_ends_where_it_began_is_closed_unless_told_otherwise() {
    let square = "0,0\n1,0\n1,1\n0,1\n0,0\n";
    let closed = Paths::of("a.csv", square);
    assert!(closed.splines[0].options().closed && closed.positions(0).len() == 4);
    let open = Paths::read("a.csv", square, json!({ "closed": false })).unwrap();
    assert!(!open.splines[0].options().closed && open.positions(0).len() == 5);

    let turning = Paths::of("a.csv", "x,y,roll\n0,0,0\n1,0,90\n1,1,180\n0,1,270\n0,0,360\n");
    assert_eq!(turning.splines[0].nodes()[4].roll, std::f64::consts::TAU);
    assert_near(&[turning.splines[0].length()], &[closed.splines[0].length()], 1e-9);
}

#[test]
fn a_file_with_several_paths_bends_along_each_or_the_chosen_one() {
    let folder = Folder::new();
    folder.write("plan.svg", PLAN);
    let nodes = |flags: &str| {
        folder.run(&format!("bend vase.glb --along plan.svg -o out.glb {flags}")).succeeds();
        let json = folder.glb("out.glb").json;
        json["nodes"]
            .as_array()
            .unwrap()
            .iter()
            .map(|node| json!([node["name"], node["translation"][0]]))
            .collect::<Value>()
    };
    assert_eq!(nodes(""), json!([["vase/road", 10.0], ["vase/spur", 11.0], ["vase/roundabout", 60.0]]));
    assert_eq!(nodes("--path spur"), json!([["vase", 11.0]]));
    assert_eq!(nodes("--path 3 --path-scale 0.5 --name ring"), json!([["ring", 30.0]]));
    folder
        .run("bend vase.glb --along plan.svg -o out.glb --path 4")
        .fails()
        .says(&["1 to 3", "\"spur\" (2)"]);
}

#[test]
fn flags_mean_what_the_keys_do() {
    let folder = Folder::new();
    folder.write("a.csv", include_str!("samples/route.csv"));
    let flags = "--axis -z --scale 200 --rotate 0,-10,5 --translate -1,0,0 --span -100,300 --closed --frame up --up z \
                 --smoothing 0.2 --twist -360 --fill repeat --gap -0.5 --start -3 --end 2000 --name tile";
    folder.run(&format!("bend vase.glb --along a.csv -o flags.glb {flags}")).succeeds();
    let glb = folder.bake(&json!({
        "version": 1,
        "meshes": { "tile": {
            "file": "vase.glb", "axis": "-z", "scale": 200, "rotate": [0, -10, 5], "translate": [-1, 0, 0], "span": [-100, 300],
        } },
        "splines": { "a": { "file": "a.csv", "closed": true, "frame": "up", "up": "z", "smoothing": 0.2, "twist": -360 } },
        "bends": [{ "mesh": "tile", "spline": "a", "fill": "repeat", "gap": -0.5, "start": -3, "end": 2000 }],
    }));
    assert!(!glb.primitives().is_empty() && folder.read("flags.glb") == folder.read("out.glb"));
}

#[test]
fn an_imported_spline_bends_as_its_file_does() {
    let folder = Folder::new();
    for (file, text) in
        [("a.svg", PLAN), ("a.tscn", GODOT), ("a.unity", UNITY), ("a.csv", include_str!("samples/route.csv"))]
    {
        folder.write(file, text).run(&format!("import {file} --path 1 --twist 15 -o nodes.json")).succeeds();
        let imported: Value = serde_json::from_slice(&folder.read("nodes.json")).unwrap();
        assert_eq!(imported["splines"]["a"]["twist"], 15);
        let vertices = |spline: Value| {
            let mut scene = scene_of("vase.glb");
            scene["splines"]["road"] = spline;
            folder.bake(&scene).attribute(0, "POSITION")
        };
        assert_near(
            &vertices(imported["splines"]["a"].clone()),
            &vertices(json!({ "file": file, "path": 1, "twist": 15 })),
            1e-6,
        );
        folder.run("bake nodes.json -o out.glb").succeeds().says(&["the output is empty"]);
    }
}
