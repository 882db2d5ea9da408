//! Paths from Godot and Unity, with the up vectors that those give them.

use glam::DVec3;
use serde_json::json;

use crate::glb::bounds;
use crate::support::{Folder, Paths, assert_near, sample, sample_text};

/// How far the first spline leans sideways at most, in degrees.
fn worst_lean(paths: &Paths) -> f64 {
    (0..=100)
        .map(|step| paths.station(f64::from(step) / 100.0).side[1].asin().to_degrees().abs())
        .fold(0.0, f64::max)
}

#[test]
fn godots_tilt_follows_the_parameter() {
    let paths = Paths::sample("paths/godot-tilt.tres", json!({}));
    for t in [0.02_f64, 0.3264, 0.5, 0.9] {
        let [_, y, z] = paths.station(t * t * (3.0 - 2.0 * t)).up;
        assert_near(&[z.atan2(y).to_degrees()], &[90.0 * t], 0.07);
    }
}

#[test]
fn a_godot_road_is_level_where_godot_makes_it_so() {
    assert!(worst_lean(&Paths::sample("paths/godot-no-up.tres", json!({}))) < 1e-6);
    let level = sample_text("paths/godot-level-a.tscn");
    let unique = level.replace("../Route", "%Route");
    for text in [level.clone(), level.replace("Array(0, 0, 0, 0)", "Array(0, 1, 0, 0)"), unique] {
        assert!(worst_lean(&Paths::of("a.tscn", text)) < 1e-6);
    }
    for text in [
        level.replace("path_rotation = 1", ""),
        level.replace("../Route", "../Other"),
        level.replace("mode = 2", ""),
    ] {
        assert!(worst_lean(&Paths::of("a.tscn", text)) > 45.0);
    }
    Paths::of("a.tscn", level.replace("rotation = 1", "rotation = 0")).assert_notes(&["does not turn"]);
}

#[test]
fn a_vertical_start_takes_the_up_of_its_godot() {
    let rising = sample_text("paths/godot-vertical.tres");
    let old = rising.replace("format=3", "format=2");
    let falling = old.replace("10", "-10");
    for (text, up) in [(rising, DVec3::X), (old, DVec3::NEG_Z), (falling, DVec3::Z)] {
        assert_near(&Paths::of("a.tres", text).station(0.5).up, &up.to_array(), 1e-9);
    }
}

#[test]
fn a_curve_2d_lies_flat_under_its_nodes() {
    assert_eq!(Paths::sample("paths/curve2d.tres", json!({})).positions(0), [[0.0; 3], [30.0, 0.0, 40.0]]);
    let flat = "[sub_resource type=\"Curve2D\" id=\"c\"]\n_data = {\"points\": PackedVector2Array(0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 3, 0)}\n\
        [node name=\"Map\" type=\"Node2D\" parent=\".\"]\nposition = Vector2(10, 20)\nrotation = 1.5707963268\n\
        [node name=\"Trail\" type=\"Path2D\" parent=\"Map\"]\nscale = Vector2(2, 1)\ncurve = SubResource(\"c\")\n";
    let alone = Paths::of("a.tscn", format!("[gd_scene format=3]\n{flat}"));
    assert_near(alone.positions(0).as_flattened(), &[10.0, 0.0, 20.0, 10.0, 0.0, 26.0], 1e-6);
    let layer = flat
        .replace("\"Node2D\" parent=\".\"]", "\"CanvasLayer\"]\ntransform = Transform2D(0, -1, 1, 0, 5, 7)");
    let on_layer = Paths::of(
        "a.tscn",
        format!("[gd_scene format=3]\n{}", layer.replace("parent=\"Map\"", "parent=\".\"")),
    );
    assert_eq!(on_layer.positions(0), [[5.0, 0.0, 7.0], [5.0, 0.0, 1.0]]);
    let beside = Paths::of("a.tscn", sample_text("paths/godot-level-a.tscn") + flat);
    assert_eq!(beside.splines.len(), 1);
    beside.assert_notes(&["2D: \"Trail\""]);
}

#[test]
fn a_spline_containers_tangents_are_in_its_knots_rotations() {
    let text = sample_text("paths/unity-splines-a.unity");
    let paths = Paths::of("a.unity", &text);
    assert_near(&paths.lengths(), &[15.710], 1e-3);
    assert_near(&paths.station(0.5).position, &[-(50_f64.sqrt()), 0.0, 50_f64.sqrt()], 1e-5);
    assert!(
        Paths::of("a.prefab", format!("{}1\n", text.trim_end().trim_end_matches('0'))).splines[0]
            .options()
            .closed
    );
    let first_version = text.replace("m_Spline:", "m_Other:").replace("m_Splines:\n  - ", "m_Spline:\n    ");
    assert_eq!(Paths::of("a.unity", first_version).splines[0].nodes(), paths.splines[0].nodes());
}

#[test]
fn a_knots_roll_is_spread_by_the_parameter_and_mirrored() {
    // A straight run along Z with no tangents, whose last knot is turned 90° about it.
    let text =
        sample_text("paths/unity-splines-a.unity").replace("5.5228475", "0").replace("x: 10,", "x: 0,");
    let paths = Paths::of("a.unity", text.replace("y: -0.70710678, z: 0", "y: 0, z: 0.70710678"));
    for t in [0.0_f64, 0.2, 0.7, 1.0] {
        let [x, y, _] = paths.station(t * t * (3.0 - 2.0 * t)).up;
        assert_near(&[x.atan2(y).to_degrees()], &[90.0 * t], 0.07);
    }
}

#[test]
fn the_note_on_splinemeshs_axis_gives_unitys_result() {
    let folder = Folder::of_meshes();
    folder.write("a.prefab", sample("paths/unity-straight.prefab"));
    folder
        .run("bend kerb.obj --along a.prefab --fill once --axis -x -o out.glb")
        .succeeds()
        .says(&["--axis -x"]);
    let corners =
        bounds(folder.glb("out.glb").primitives().remove(0).positions).map(|corner| corner.to_array());
    assert_near(corners.as_flattened(), &[-1.0, 0.0, 2.0, 0.0, 1.0, 2.0], 1e-5);
}

#[test]
fn a_spline_on_an_inactive_object_is_hidden() {
    let paths = Paths::of(
        "a.unity",
        sample_text("cable.unity").replace("m_Name: Cable", "m_Name: Cable\n  m_IsActive: 0"),
    );
    assert_eq!(paths.splines.len(), 1);
    paths.assert_notes(&["hidden: \"Cable\""]);
}
