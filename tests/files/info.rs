//! `splinebend info FILE`.

use serde_json::{Value, json};

use crate::support::{Folder, sample};

fn info(folder: &Folder, arguments: &str) -> Value {
    serde_json::from_str(&folder.run(&format!("info {arguments} --json")).succeeds().stdout).unwrap()
}

#[test]
fn a_mesh_file_lists_its_objects_and_what_is_left_out() {
    let folder = Folder::of_meshes();
    let found = info(&folder, "lod-a.fbx");
    let far = json!({
        "number": 3, "name": "far", "depth": 1, "triangles": 12, "min": [0.0, 0.0, -0.25], "size": [2.0, 1.0, 0.5],
        "left_out": "a coarser level of detail",
    });
    assert_eq!(
        (&found["objects"][0]["triangles"], &found["objects"][2], &found["paths"]),
        (&json!(24), &far, &json!([]))
    );
    let expected = "\
object  name   triangles  size             from
1       panel  12         2 x 1 x 0.2      0, 0, -0.1
2       post   12         0.2 x 1.2 x 0.2  4, 0, -0.1
";
    assert_eq!(folder.run("info kit.obj").succeeds().stdout, expected);
}

#[test]
fn a_table_lists_its_columns_as_the_flags_have_them() {
    let folder = Folder::new();
    folder.write("a.csv", sample("paths/two-paths-a.csv"));
    assert_eq!(info(&folder, "a.csv")["columns"][0], json!({ "number": 1, "name": "id", "meaning": null }));
    let found = info(&folder, "a.csv --columns path=id");
    assert_eq!((&found["columns"][0]["meaning"], &found["notes"]), (&json!("path"), &json!([])));
    assert_eq!(
        (&found["paths"][1]["name"], found["paths"][1]["length"].as_f64().map(f64::round)),
        (&json!("2"), Some(20.0))
    );
}

#[test]
fn a_map_has_its_origin_and_an_obj_may_have_only_lines() {
    let folder = Folder::new();
    folder.write("a.kml", sample("mains.kml")).write("ring.obj", sample("ring.obj"));
    let map = info(&folder, "a.kml --map-origin -1,2");
    assert_eq!((&map["map_origin"], &map["paths"][3]["left_out"]), (&json!([-1.0, 2.0]), &json!("hidden")));
    let ring = info(&folder, "ring.obj");
    assert_eq!(
        (&ring["paths"][0]["closed"], &ring["objects"], &ring["notes"]),
        (&json!(true), &json!([]), &json!([]))
    );
    folder.run("info absent.gpx").fails().says(&["absent.gpx: cannot read it"]);
}

#[test]
fn names_cannot_steer_the_terminal() {
    let folder = Folder::new();
    folder.write("a.svg", "<svg><path id='a&#27;[2J' d='M0 0h1'/></svg>");
    let listed = folder.run("info a.svg").succeeds().stdout;
    assert!(listed.contains("[2J") && !listed.contains('\u{1b}'), "{listed}");
}
