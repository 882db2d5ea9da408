//! The scenes and paths of `tests/cases/geometry`, which are easy to get wrong, with their right values.

use std::collections::HashSet;

use glam::DVec3;
use serde_json::{Value, json};
use splinebend::{Backend, Baker, Spline};

use super::support::*;
use crate::glb::bounds;
use crate::support::assert_near;

on_cpu_and_gpu!(
    a_square_wall_keeps_its_thickness,
    a_mitred_corner_is_a_hard_edge,
    u_restarts_in_each_chunk,
    back_ends_agree_where_the_frame_is_barely_defined
);

fn in_version_2(name: &str) -> Value {
    with(case(name), json!({ "version": 2 }))
}

fn a_square_wall_keeps_its_thickness(backend: &str) {
    let wall = run(&folder(), &format!("bend box --along corner-a.svg --backend {backend}"));
    assert_close(volume(&wall.triangles("")), 60.0, 1e-3);
    assert!(!wall.warns() && is_watertight(&wall.triangles("")), "it has no end faces inside it");
}

#[test]
fn a_long_leg_does_not_swing_out_before_a_short_one() {
    let polyline = spline(json!({ "file": "bulge-a.csv", "smoothing": 0 }));
    let stray = |flags: &str| {
        let road =
            run(&folder(), &format!("bend ribbon --width 0.001 --slice 0.002 --along bulge-a.csv {flags}"));
        road.positions("").into_iter().map(|point| gap(&polyline, point)).fold(0.0, f64::max)
    };
    assert!(stray("") < 0.25 && stray("--handle-limit none") > 2.5);
}

#[test]
fn version_1_is_warned_of_its_old_defaults() {
    let old = |spline: Value| {
        bake("cpu", &with(scene(block([1.0, 0.1, 0.1]), spline, json!({})), json!({ "version": 1 })))
    };
    assert!(old(json!({ "file": "bulge-a.csv" })).messages.contains(r#""handle_limit": 4"#));
    let wall = old(json!({ "file": "corner-a.svg" })).messages;
    assert!(
        wall.contains("only 71% as thick")
            && wall.contains(r#""miter_limit": 4"#)
            && wall.contains(r#""end_faces": false"#)
    );
    assert!(!old(json!({ "file": "bulge-a.csv", "handle_limit": null })).warns() && !old(arc()).warns());
    assert!(bake("cpu", &case("duplicate-node-names")).messages.contains("unique_names"));
    assert!(bake("cpu", &case("chain-loop")).messages.contains("cycles of its variants"));
}

#[test]
fn a_circuit_that_stops_one_step_short_says_so() {
    let (folder, angles) = (folder(), (0..40).map(|step| f64::from(step) * std::f64::consts::TAU / 40.0));
    folder.write(
        "lap.csv",
        String::from_iter(angles.map(|angle| format!("{},{}\n", 50.0 * angle.cos(), 50.0 * angle.sin()))),
    );
    assert!(
        run(&folder, "bend ribbon --along lap.csv")
            .messages
            .contains("one step (7.846) short of its start; state closed")
    );
    assert!(
        ["--closed", "--closed=false"].iter().all(|flag| !run(
            &folder,
            &format!("bend ribbon --along lap.csv {flag}")
        )
        .warns())
    );
}

#[test]
fn many_corners_cost_only_their_own_cuts() {
    let vertices = run(&folder(), "bend box --along road100.csv --smoothing 0 --fill fit").total("vertices");
    assert!((23_000..26_000).contains(&vertices), "{vertices}");
    assert!(run(&folder(), "bend tube --along plan.svg").bytes < 200_000);
}

fn a_mitred_corner_is_a_hard_edge(backend: &str) {
    let mut whole = case("corner-normals");
    whole["bends"][0]["per_curve"] = false.into();
    for wall in [case("corner-normals"), whole].map(|scene| bake(backend, &scene).primitives("m").remove(0)) {
        let sides = wall
            .triangles
            .iter()
            .zip(wall.face_normals())
            .filter(|(_, face)| face.normalize().abs().max_element() > 0.99);
        for (vertices, face) in sides {
            vertices.iter().for_each(|&vertex| assert_at(wall.normals[vertex], face.normalize(), 1e-3));
        }
    }
}

#[test]
fn keys_that_will_look_wrong_name_their_remedy() {
    assert!(bake("cpu", &case("rigid-fit-stretches")).messages.contains("\"place\""));
    assert!(
        bake("cpu", &scene(post([0.2; 3]), line(4.0), json!({ "place": { "at": [-9] } })))
            .messages
            .contains("past the end")
    );
    let mut road = case("default-frame-banks");
    assert!(bake("cpu", &road).messages.contains(r#""frame": "up""#));
    road["splines"]["s"]["frame"] = "minimal-twist".into();
    assert!(!bake("cpu", &road).warns());
    assert!(!bake("cpu", &case("slice-warns-within-tolerance")).warns());
}

#[test]
fn a_post_on_an_offset_stands_on_a_banked_edge() {
    let mut scene = case("bank-upright");
    scene["meshes"]["m"]["translate"] = json!([0, 0.5, 0]);
    scene["splines"]["edge"] = json!({ "from": "s", "offset": { "side": 4 } });
    scene["bends"][1]["spline"] = "edge".into();
    let output = bake("cpu", &scene);
    assert_close(bounds(output.positions("m"))[0].y, bounds(output.positions("r"))[0].y, 1e-5);
}

#[test]
fn a_wire_on_an_offset_ties_no_loop() {
    let mut scene = case("inner-wire-loops");
    scene["meshes"]["m"]["translate"] = json!([0, 0, 0]);
    scene["splines"]["s"]["offset"] = json!({ "side": 1 });
    let wire = spline_named(&scene, "s");
    let points = Vec::from_iter(distances(&wire, 5000).map(|distance| point_at(&wire, distance)));
    assert!(points.windows(2).all(|pair| pair[1].x > pair[0].x));
    assert!(!bake("cpu", &scene).warns());
}

#[test]
fn version_2_has_unique_names_and_whole_cycles() {
    assert_eq!(
        bake("cpu", &in_version_2("duplicate-node-names")).glb.node_names(),
        ["m/cap", "m/m", "m/cap.2"]
    );
    let mut crowded = scene(block([1.0; 3]), line(3.0), json!({ "place": "nodes", "instances": true }));
    for name in ["m/1", "m.2", "m/1.2"] {
        crowded = and_bend(crowded, name, block([1.0; 3]), json!({}));
    }
    let output = bake("cpu", &and_bend(crowded, "n", block([1.0; 3]), json!({ "name": "m" })));
    assert_eq!(HashSet::<_>::from_iter(output.glb.node_names()).len(), 6);

    let chain = bake("cpu", &in_version_2("chain-loop"));
    assert_eq!([0, 1].map(|variant| chain.report["bends"][variant]["copies"].as_u64().unwrap()), [31, 31]);
}

fn u_restarts_in_each_chunk(backend: &str) {
    for chunk in bake(backend, &case("uv-far")).primitives("m") {
        for (position, uv) in chunk.positions.iter().zip(&chunk.uvs) {
            let repeats = position.x / 4.0 - uv[0];
            assert!(
                (-1e-3..26.0).contains(&uv[0]) && (repeats - repeats.round()).abs() < 1e-3,
                "{position}: {uv:?}"
            );
        }
    }
}

#[test]
fn the_error_says_how_to_cross_a_seam() {
    let mut scene = case("seam-interval");
    assert!(read(&scene).unwrap_err().to_string().contains(r#"add its length to end: "end": 67.84067"#));
    scene["bends"][0]["end"] = 67.84067.into();
    assert_eq!(bake("cpu", &scene).total("copies"), 13);
}

/// The manual's section on accuracy excepts an unstable up, and a roll that is all but a step. Elsewhere they agree.
fn back_ends_agree_where_the_frame_is_barely_defined(backend: &str) {
    let is_excepted = |name: &str, spline: &Spline, point: DVec3| {
        let station = spline.nearest(point).unwrap();
        match name {
            "unstable-up-position" => station.tangent[1] > 0.1_f64.to_radians().cos(),
            "short-curve-roll-position" => point.distance(spline.nodes()[0].position.into()) < 1.7,
            _ => false,
        }
    };
    for name in ["unstable-up-position", "short-curve-roll-position", "eased-zero-scale-normal"] {
        let [expected, found] =
            ["reference", backend].map(|backend| bake(backend, &case(name)).primitives("a").remove(0));
        let ([least, most], spline) =
            (bounds(expected.positions.iter().copied()), spline_named(&case(name), "s"));
        let mut compared = 0;
        for (vertex, &position) in
            expected.positions.iter().enumerate().filter(|&(_, &at)| !is_excepted(name, &spline, at))
        {
            assert_at(found.positions[vertex], position, 5e-5 * least.distance(most));
            assert_at(found.normals[vertex], expected.normals[vertex], 0.25_f64.to_radians());
            compared += 1;
        }
        assert!(compared >= 10, "{name}");
    }
}

#[test]
fn a_point_on_the_last_ring_of_a_twisted_loop_is_where_that_is_baked() {
    let set = read(&case("point-closed-twist")).unwrap().into_set();
    for (id, baked) in set.bends().zip(Baker::new(Backend::Reference).unwrap().bake_set(&set).unwrap()) {
        let (mesh, spline) = (baked.mesh(), set.spline(set.spline_of(id).unwrap()).unwrap());
        for (source, position) in mesh.data().positions.iter().zip(&baked.positions) {
            let point = set.bend(id).unwrap().point(mesh, spline, 0, source.map(f64::from)).unwrap();
            assert_near(
                &point,
                &(DVec3::from(baked.origin) + DVec3::from(position.map(f64::from))).to_array(),
                1e-4,
            );
        }
    }
}
