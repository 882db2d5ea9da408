//! Each symptom in `docs/troubleshooting.md` gives the words that the page quotes, and its remedy ends it.

use serde_json::{Value, json};

use crate::support::{Folder, Outcome, scene_of};

/// Checks that the page has a phrase, wherever its lines are broken.
#[track_caller]
fn assert_documented(phrase: &str) {
    let page = Vec::from_iter(include_str!("../../docs/troubleshooting.md").split_whitespace()).join(" ");
    assert!(page.contains(phrase), "the page does not say {phrase}");
}

/// A folder with a table of points, `path.csv`, and a flat tile that is 2 long and 1 wide, `tile.obj`.
fn folder_with(points: &str) -> Folder {
    let folder = Folder::new();
    folder.write("path.csv", points).write("tile.obj", "v 0 0 0\nv 0 0 1\nv 2 0 1\nv 2 0 0\nf 1 2 3 4\n");
    folder
}

/// Bending `job` along `points` says `words`. With the flags of `remedy` it does not, and warns of nothing.
#[track_caller]
fn assert_cured(points: &str, job: &str, words: &str, remedy: &str) {
    assert_documented(&format!("\"{words}\""));
    assert_documented(&format!("`{remedy}`"));
    let (folder, command) = (folder_with(points), format!("bend {job} --along path.csv -o out.glb"));
    folder.run(&command).succeeds().says(&[words]);
    let cured = folder.run(&format!("{command} {remedy}")).succeeds().stderr;
    assert!(!cured.contains(words) && !cured.contains("warning"), "{cured}");
}

#[test]
fn the_up_frame_levels_a_road() {
    let climb = "0,0,0\n20,5,0\n20,10,-20\n0,15,-20\n";
    assert_cured(climb, "ribbon --width 6", "the default frame banks this flat mesh", "--frame up");
}

#[test]
fn the_minimal_twist_frame_passes_the_vertical() {
    // A table with heights has the up frame.
    let arch = "x,y,height\n0,0,0\n5,0,3\n5,0,8\n0,0,11\n";
    assert_cured(arch, "box", "the up vector lies along the spline", "--frame minimal-twist");
}

#[test]
fn a_rest_direction_steadies_a_hanging_rope() {
    let rope = "0,0,0\n0.1,-6,0\n";
    assert_cured(rope, "tube", "the up vector lies along the spline", "--rest-direction 0,-1,0");
}

#[test]
fn a_corner_radius_unfolds_a_turn() {
    let turn = "0,0\n6,0\n6,6\n";
    assert_cured(turn, "ribbon --width 6", "the mesh folds over itself", "--corner-radius 4");
}

#[test]
fn simplifying_unfolds_a_noisy_path() {
    let zigzag: String = (0..40).map(|step| format!("{step},{}\n", 0.3 * f64::from(step % 2))).collect();
    assert_cured(&zigzag, "ribbon --width 6", "the mesh folds over itself", "--simplify 0.5");
}

#[test]
fn a_miter_limit_thickens_a_corner() {
    let words = "as thick as the mesh";
    assert_documented(&format!("\"{words}\""));
    let (folder, mut scene) = (Folder::new(), scene_of("vase.glb"));
    let nodes = [[0, 0, 0], [10, 0, 0], [10, 0, 10]].map(|position| json!({ "position": position }));
    scene["splines"]["road"] = json!({ "smoothing": 0, "nodes": nodes });
    scene["bends"][0]["slice"] = 0.01.into();
    folder.write("a.json", scene.to_string()).run("bake a.json -o a.glb").succeeds().says(&[words]);
    scene["splines"]["road"]["miter_limit"] = 4.into();
    let cured = folder.write("a.json", scene.to_string()).run("bake a.json -o a.glb").succeeds().stderr;
    assert!(!cured.contains("warning"), "{cured}");
}

#[test]
fn slicing_makes_a_tile_follow_the_curve() {
    assert_cured("0,0\n10,3\n13,13\n", "tile.obj", "the mesh has too few edge loops", "--slice 0.01");
}

#[test]
fn cutting_takes_a_tile_round_a_corner() {
    let job = "tile.obj --smoothing 0 --fill fit";
    assert_cured("0,0\n5,0\n5,5\n", job, "the mesh has too few edge loops", "--corner cut");
}

#[test]
fn stating_the_up_axis_lays_a_path_down() {
    assert_cured("x,y,z\n0,0,0\n40,30,1\n50,90,3\n", "tube", "y is read as the height", "--up z");
}

#[test]
fn a_wider_margin_uncovers_a_road() {
    let words = "the carved ground still covers it";
    assert_documented(&format!("\"{words}\""));
    // The ground is one square, a unit above the road, with no vertex near it.
    let folder = folder_with("-5,0\n5,0\n");
    folder.write("ground.obj", "v -10 1 -10\nv -10 1 10\nv 10 1 10\nv 10 1 -10\nf 1 2 3 4\n");
    let command = "bend ribbon --along path.csv --ground ground.obj -o out.glb --carve";
    folder.run(command).succeeds().says(&[words]);
    let cured = folder.run(&format!("{command} margin=20")).succeeds().stderr;
    assert!(!cured.contains("warning"), "{cured}");
}

#[test]
fn fit_has_room_where_repeat_has_none() {
    assert_documented("\"0 copies\"");
    let (folder, command) = (folder_with("0,0\n1,0\n"), "bend tile.obj --along path.csv -o out.glb --fill");
    folder.run(&format!("{command} repeat")).succeeds().says(&[" 0 copies"]);
    folder.run(&format!("{command} fit")).succeeds().says(&[" 1 copy"]);
}

#[test]
fn a_hundred_times_the_tolerance_needs_a_tenth_of_the_vertices() {
    assert_documented("100 times as large needs about a tenth of the vertices");
    let folder = folder_with("0,0\n30,10\n40,50\n");
    let [fine, coarse] = [0.0001, 0.01].map(|slice| {
        let command = format!("bend tube --along path.csv --slice {slice} -o out.glb --json");
        let report: Value = serde_json::from_str(&folder.run(&command).succeeds().stdout).unwrap();
        report["scenes"][0]["bends"][0]["vertices"].as_f64().unwrap()
    });
    assert!((7.0..14.0).contains(&(fine / coarse)), "{fine} and {coarse}");
}

#[test]
fn baking_needs_no_adapter() {
    let words = "no GPU is available";
    assert_documented(&format!("\"{words}\""));
    let folder = Folder::new();
    folder.write("a.json", scene_of("vase.glb").to_string());
    let run = |arguments: &str| {
        Outcome::of(folder.command().env("WGPU_ADAPTER_NAME", "no such adapter").args(arguments.split(' ')))
    };
    run("render a.json -o a.png").fails().says(&[words]);
    run("bake a.json -o a.glb").succeeds();
}
