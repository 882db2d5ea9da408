//! Splines from splines.

use glam::DVec3;
use serde_json::json;
use splinebend::Spline;

use super::support::*;

/// The length is right to 1e-5 of itself.
#[track_caller]
fn assert_length(spline: &Spline, expected: f64) {
    assert_close(spline.length(), expected, 1e-5 * expected);
}

#[test]
fn a_handle_limit_shortens_only_a_handle_on_a_far_longer_leg() {
    let handles = |legs: [f64; 2], keys| {
        let [before, after] = spline(with(with(elbow(legs[0], legs[1]), json!({ "smoothing": 0.25 })), keys))
            .handles(1)
            .unwrap();
        [before, after].map(|handle| (DVec3::from(handle).length() * 1e9).round() / 1e9)
    };
    assert_eq!(handles([100.0, 2.0], json!({})), [2.0, 0.5]);
    assert_eq!(handles([100.0, 2.0], json!({ "handle_limit": 10 })), [5.0, 0.5]);
    assert_eq!(handles([100.0, 2.0], json!({ "handle_limit": null })), [25.0, 0.5]);
    assert_eq!(handles([8.0, 2.0], json!({})), handles([8.0, 2.0], json!({ "handle_limit": null })));
    let at_the_end = spline(with(elbow(100.0, 2.0), json!({ "smoothing": 0.25 }))).handles(0).unwrap()[1];
    assert_at(at_the_end.into(), [25.0, 0.0, 0.0], 1e-9);
}

#[test]
fn a_reversed_spline_has_the_same_shape_up_and_bank() {
    for frame in ["up", "minimal-twist"] {
        let keys = json!({ "frame": frame, "twist": 30, "nodes": [
            { "position": [0, 0, 0], "roll": 10 },
            { "position": [9, 3, 2], "roll": -25, "scale": [2, 1] },
            { "position": [12, 1, 11] },
        ] });
        let (forward, backward) = (spline(keys.clone()), spline(with(keys, json!({ "reverse": true }))));
        assert_length(&backward, forward.length());
        for distance in distances(&forward, 40) {
            let (there, back) = (
                forward.station_at(distance).unwrap(),
                backward.station_at(forward.length() - distance).unwrap(),
            );
            assert_at(back.position.into(), there.position, 1e-4);
            assert_at(back.up.into(), there.up, 1e-3);
            assert_close(back.scale[0], there.scale[0], 1e-4);
        }
    }
}

#[test]
fn simplifying_takes_the_noise_out_of_a_path() {
    let (noisy, calm) =
        (spline(json!({ "file": "noisy.csv" })), spline(json!({ "file": "noisy.csv", "simplify": 1 })));
    assert!(noisy.length() > 120.0);
    assert_close(calm.length(), 100.0, 2.0);
    assert!(noisy.nodes().iter().all(|node| gap(&calm, node.position.into()) <= 1.0));
}

#[test]
fn a_corner_radius_gives_an_arc_with_a_node_at_each_end() {
    let rounded = spline(with(elbow(10.0, 10.0), json!({ "corner_radius": 2 })));
    assert_length(&rounded, 19.14159);
    let major = Vec::from_iter(rounded.nodes().iter().filter(|node| !node.minor).map(|node| node.position));
    crate::support::assert_near(
        major.as_flattened(),
        &[0.0, 0.0, 0.0, 8.0, 0.0, 0.0, 10.0, 0.0, 2.0, 10.0, 0.0, 10.0],
        1e-9,
    );
    for distance in [8.5, 9.0, 10.0, 11.0] {
        assert_close(point_at(&rounded, distance).distance(DVec3::new(8.0, 0.0, 2.0)), 2.0, 2e-4);
    }
}

#[test]
fn a_radius_that_does_not_fit_shrinks_with_a_warning() {
    let keys = with(elbow(10.0, 3.0), json!({ "corner_radius": 5 }));
    assert_length(&spline(keys.clone()), 7.0 + 1.5 * std::f64::consts::PI);
    assert!(
        bake("cpu", &scene(block([1.0; 3]), keys, json!({}))).messages.contains("radius has shrunk to 3.000")
    );
}

#[test]
fn an_offset_runs_beside_its_spline() {
    assert_length(&spline(with(arc(), json!({ "offset": { "side": 3 } }))), 10.99778);
    assert_length(&spline(with(arc(), json!({ "offset": { "side": -3 } }))), 20.42256);

    let mut road = with(line(10.0), json!({ "offset": { "edge": 4, "up": 1 } }));
    road["nodes"][1]["scale"] = json!([2, 1]);
    let edge = spline(road);
    assert_at(point_at(&edge, 0.0), [0.0, 1.0, 4.0], 1e-6);
    assert_at(point_at(&edge, edge.length()), [10.0, 1.0, 8.0], 1e-6);
    assert!(edge.nodes().iter().all(|node| node.scale == [1.0; 2]));
}

#[test]
fn an_offset_is_mitred_outside_a_corner_and_trimmed_inside() {
    assert_length(&spline(with(elbow(10.0, 10.0), json!({ "offset": { "side": -2 } }))), 24.0);
    assert_length(&spline(with(elbow(10.0, 10.0), json!({ "offset": { "side": 2 } }))), 16.0);
    assert_length(
        &spline(with(elbow(10.0, 10.0), json!({ "corner_radius": 1, "offset": { "side": 3 } }))),
        14.0,
    );
}

#[test]
fn where_the_legs_of_an_offset_pass_each_other_they_stray_only_near_the_corner() {
    let path = polyline(&[[0.0; 3], [20.0, 6.0, 0.0], [20.0, 6.0, 20.0]]);
    for side in [2.0, -2.0] {
        let rail = spline(with(path.clone(), json!({ "offset": { "side": side } })));
        for exact in [[2.0, 0.6, side], [14.0, 4.2, side], [20.0 - side, 6.0, 6.0], [20.0 - side, 6.0, 18.0]]
        {
            assert!(gap(&rail, exact.into()) < 1e-4, "{exact:?}");
        }
    }
}

#[test]
fn a_speck_of_an_arc_gives_its_offset_few_nodes() {
    let path = polyline(&[[5.0, 0.0, 0.0], [10.0, 10.0, 5.0], [-3.0, 0.0, 10.0], [10.0, 10.0, 0.0]]);
    assert_eq!(spline(with(path.clone(), json!({ "corner_radius": 1e-9 }))).nodes().len(), 4);
    assert!(
        spline(with(path, json!({ "corner_radius": 1e-5, "offset": { "side": 1 } }))).nodes().len() < 200
    );
}

#[test]
fn a_span_sags_as_a_catenary() {
    let cable = spline(with(line(20.0), json!({ "sag": 2 })));
    assert_length(&cable, 20.52374);
    assert!(
        gap(&cable, DVec3::new(5.0, -1.50484, 0.0)) < 2e-4 && gap(&cable, DVec3::new(10.0, -2.0, 0.0)) < 2e-4
    );
}

#[test]
fn a_spline_may_come_from_a_later_one_and_from_each_path_of_a_file() {
    let text = r#"{"version": 2, "splines": {"a": {"from": "b", "offset": {"side": 1}}, "b": {"from": "c", "reverse": true}, "c": {"file": "two.svg"}}}"#;
    let folder = folder();
    folder.write("two.svg", r#"<svg><path id="x" d="M0 0H5"/><path id="y" d="M0 3H5"/></svg>"#);
    let scene = splinebend::io::Scene::parse(text, folder.path(""), Default::default()).unwrap();
    let (names, ids): (Vec<_>, Vec<_>) = scene.splines().unzip();
    assert_eq!(names, ["a/x", "a/y", "b/x", "b/y", "c/x", "c/y"]);
    assert_at(point_at(scene.set().spline(ids[1]).unwrap(), 0.0), [5.0, 0.0, 2.0], 1e-9);
}
