//! Placing copies, and filling what lies between them.

use glam::DVec3;
use serde_json::{Value, json};
use splinebend::{Backend, Baker};

use super::support::*;
use crate::glb::bounds;
use crate::support::assert_near;

on_cpu_and_gpu!(
    copies_are_placed_at_their_own_size,
    a_copy_at_a_corner_faces_along_the_bisector,
    each_gap_between_posts_is_filled_by_itself,
    the_last_tile_is_trimmed,
    tiles_are_measured_in_plan,
    cut_corners_stretch_nothing,
);

const POST: [f64; 3] = [0.2, 1.0, 0.2];

fn copies_are_placed_at_their_own_size(backend: &str) {
    let centers = |spline: Value, place: Value| {
        let boxes = bake(backend, &scene(post(POST), spline, json!({ "place": place }))).boxes("m");
        Vec::from_iter(
            boxes.iter().flat_map(|[least, most]| [least.x.midpoint(most.x), least.z.midpoint(most.z)]),
        )
    };
    let spaced = bake(backend, &scene(post(POST), line(9.0), json!({ "place": { "every": 2 } }))).boxes("m");
    assert_eq!(spaced.len(), 6);
    for (index, [least, most]) in (0..).zip(spaced) {
        assert_near(&[least.x, most.x], &[-0.1, 0.1].map(|x| x + 1.8 * f64::from(index)), 1e-5);
    }
    let path = polyline(&[[0.0; 3], [4.0, 0.0, 0.0], [10.0, 0.0, 0.0], [10.0, 0.0, 7.0]]);
    assert_near(&centers(path.clone(), json!("nodes")), &[0.0, 0.0, 4.0, 0.0, 10.0, 0.0, 10.0, 7.0], 1e-5);
    assert_near(&centers(path.clone(), json!("corners")), &[10.0, 0.0], 1e-5);
    assert_near(&centers(path, json!({ "at": [4, -1] })), &[4.0, 0.0, 10.0, 6.0], 1e-5);
    let triangle = with(elbow(3.0, 4.0), json!({ "closed": true }));
    let counts = [json!({ "every": 2 }), json!("nodes"), json!("corners")]
        .map(|place| centers(triangle.clone(), place).len() / 2);
    assert_eq!(counts, [6, 3, 3]);
}

fn a_copy_at_a_corner_faces_along_the_bisector(backend: &str) {
    let output =
        bake(backend, &scene(post([2.0, 1.0, 0.2]), elbow(10.0, 10.0), json!({ "place": "corners" })));
    let along = DVec3::new(1.0, 0.0, 1.0).normalize();
    for offset in output.positions("m").into_iter().map(|point| point.with_y(0.0) - DVec3::X * 10.0) {
        assert_near(&[offset.dot(along).abs(), offset.cross(along).length()], &[1.0, 0.1], 1e-5);
    }
}

#[test]
fn placed_copies_follow_live_edits() {
    let mut set = read(&scene(post(POST), line(9.0), json!({ "place": { "every": 2 } }))).unwrap().into_set();
    let spline = set.splines().next().unwrap();
    set.spline_mut(spline).unwrap().set_position(1, [13.0, 0.0, 0.0]).unwrap();
    assert_eq!(Baker::new(Backend::Cpu).unwrap().bake_set(&set).unwrap()[0].copies, 8);
}

fn each_gap_between_posts_is_filled_by_itself(backend: &str) {
    let lengths = |between: Value| {
        let panels =
            scene(block([2.0, 1.0, 0.05]), elbow(10.0, 7.0), json!({ "fill": "fit", "between": between }));
        let posts = and_bend(panels, "posts", post(POST), json!({ "place": "nodes" }));
        let output =
            bake(backend, &and_bend(posts, "gate", post([1.2, 1.0, 0.1]), json!({ "place": { "at": [4] } })));
        Vec::from_iter(output.boxes("m").iter().map(|[least, most]| (most - least).max_element()))
    };
    assert_near(&lengths(json!(["posts"])), &[&[1.96; 5][..], &[2.26667; 3]].concat(), 1e-5);
    assert_near(
        &lengths(json!(["posts", "gate"])),
        &[&[1.65; 2][..], &[1.76667; 3], &[2.26667; 3]].concat(),
        1e-5,
    );
}

#[test]
fn posts_on_nodes_keep_out_of_a_gate() {
    for closed in [false, true] {
        let path = with(
            polyline(&[[0.0; 3], [4.0, 0.0, 0.0], [8.0, 0.0, 0.0], [8.0, 0.0, 6.0]]),
            json!({ "closed": closed }),
        );
        let posts = scene(post(POST), path, json!({ "place": "nodes", "between": ["gate"] }));
        let boxes =
            bake("cpu", &and_bend(posts, "gate", post([2.0, 1.0, 0.1]), json!({ "place": { "at": [4.5] } })))
                .boxes("m");
        assert_near(
            &Vec::from_iter(boxes.iter().map(|[least, most]| least.x.midpoint(most.x))),
            &[0.0, 8.0, 8.0],
            1e-5,
        );
    }
}

fn the_last_tile_is_trimmed(backend: &str) {
    let strip = json!({ "extrude": { "shape": "ribbon", "length": 3 } });
    let output = bake(backend, &scene(strip, line(10.0), json!({ "fill": "trim" })));
    let [strip] = &output.primitives("m")[..] else { panic!("not one primitive") };
    assert_eq!(output.total("copies"), 4);
    assert_close(bounds(output.positions("m"))[1].x, 10.0, 1e-5);
    for (position, uv) in strip.positions.iter().zip(&strip.uvs).skip(12) {
        assert_close(uv[0], (position.x - 9.0) / 3.0, 1e-5);
    }
}

fn tiles_are_measured_in_plan(backend: &str) {
    let mut scene = case("upright-slope");
    scene["bends"].as_array_mut().unwrap().iter_mut().for_each(|bend| bend["measure"] = "plan".into());
    let output = bake(backend, &scene);
    for (name, height) in [("sheared", 2.5), ("rigid", 1.0)] {
        assert_eq!(output.boxes(name).len(), 4);
        for (index, [least, most]) in (0..).zip(output.boxes(name)) {
            assert_near(
                &[least.x, most.x, most.y - least.y],
                &[2.0 * f64::from(index), 2.0 * f64::from(index + 1), height],
                1e-5,
            );
        }
    }
}

fn cut_corners_stretch_nothing(backend: &str) {
    let mut bricks = case("mitre-inverts-bricks");
    bricks["bends"][0]["corner"] = "cut".into();
    let output = bake(backend, &bricks);
    for primitive in output.primitives("m") {
        for ((corners, vertices), face) in
            primitive.corners().zip(&primitive.triangles).zip(primitive.face_normals())
        {
            // The first leg runs along X, and the second along Z. The cut is where X + Z = 10.
            let (size, middle) =
                (bounds(corners)[1] - bounds(corners)[0], corners.iter().sum::<DVec3>() / 3.0);
            let is_on_cut = corners.iter().all(|corner| (corner.x + corner.z - 10.0).abs() < 1e-5);
            assert!(
                is_on_cut || if middle.x + middle.z < 10.0 { size.x } else { size.z } <= 0.25 + 1e-5,
                "{corners:?}"
            );
            assert!(face.dot(primitive.normals[vertices[0]]) >= -1e-9, "{corners:?}");
        }
    }
    let wall = bake(
        backend,
        &scene(block([3.0, 2.0, 1.0]), elbow(10.0, 7.0), json!({ "fill": "fit", "corner": "cut" })),
    );
    assert_close(volume(&wall.triangles("m")), 34.0, 1e-4);
    assert_at(bounds(wall.positions("m"))[1], [10.5, 1.0, 7.0], 1e-5);
}
