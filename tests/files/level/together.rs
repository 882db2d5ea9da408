//! The features in combination, on seeded random scenes.

use std::f64::consts::TAU;

use fastrand::Rng;
use glam::{DVec3, Vec3Swizzles};
use serde_json::{Value, json};

use super::support::*;
use crate::support::repository;

on_cpu_and_gpu!(
    panels_fill_a_slope_between_posts_and_cut_corners,
    a_weld_is_watertight_across_chunks_and_lods
);

fn between(rng: &mut Rng, low: f64, high: f64) -> f64 {
    low + (high - low) * rng.f64()
}

/// Some nodes of a convex loop on the hills, with turns of less than 100°.
fn ring(rng: &mut Rng, closed: bool) -> Vec<[f64; 3]> {
    let (count, radius, way) = (rng.u8(5..8), between(rng, 18.0, 30.0), if rng.bool() { 1.0 } else { -1.0 });
    let node = |index: u8| {
        let (sin, cos) =
            (way * TAU * (f64::from(index) + between(rng, -0.15, 0.15)) / f64::from(count)).sin_cos();
        [50.0 + radius * cos, between(rng, 0.0, 4.0), 50.0 + radius * sin]
    };
    (0..count - u8::from(!closed)).map(node).collect()
}

fn on_hills(mut scene: Value) -> Value {
    scene["meshes"]["g"] =
        json!({ "heightmap": { "file": repository("examples/scenes/hills.png"), "size": [100, 12, 100] } });
    with(scene, json!({ "ground": "g" }))
}

#[test]
fn an_offset_follows_a_draped_and_banked_loop() {
    for seed in 0..12 {
        let rng = &mut Rng::with_seed(seed);
        let nodes = Vec::from_iter(ring(rng, true).iter().map(|point| json!({ "position": point, "roll": between(rng, -15.0, 15.0), "scale": [between(rng, 1.0, 1.5), 1] })));
        let road = json!({ "nodes": nodes, "closed": true, "frame": "up", "ease": true, "reverse": rng.bool(), "drape": { "lift": 0.2, "smooth": between(rng, 8.0, 20.0) } });
        let (side, up, edge) = (between(rng, -1.0, 1.0), between(rng, 0.0, 1.0), between(rng, -3.0, 3.0));
        let splines = json!({ "road": road, "rail": { "from": "road", "offset": { "side": side, "up": up, "edge": edge } } });
        let scene = read(&on_hills(json!({ "version": 2, "splines": splines }))).unwrap();
        let [road, rail] = ["road", "rail"].map(|name| {
            scene.set().spline(scene.splines().find(|&(own, _)| own == name).unwrap().1).unwrap()
        });
        assert!(rail.options().closed);
        for station in distances(road, 200).map(|distance| road.station_at(distance).unwrap()) {
            let [center, upwards, sideways] = [station.position, station.up, station.side].map(DVec3::from);
            let exact = center + upwards * up + sideways * (side + edge * station.scale[0]);
            assert!(gap(rail, exact) <= 1e-5 * rail.length(), "seed {seed}: {}", gap(rail, exact));
        }
    }
}

fn panels_fill_a_slope_between_posts_and_cut_corners(backend: &str) {
    for seed in 0..8 {
        let rng = &mut Rng::with_seed(seed);
        let closed = rng.bool();
        let (points, length) = (ring(rng, closed), between(rng, 0.8, 3.0));
        let path = with(polyline(&points), json!({ "closed": closed }));
        let keys = json!({ "fill": (["fit", "trim"][rng.usize(0..2)]), "between": ["posts"], "corner": "cut", "upright": true, "measure": "plan", "weld": rng.bool() });
        let posts =
            json!({ "place": { "at": [4, 9.5, -6] }, "upright": true, "measure": "plan", "stand": "drop" });
        let scene = on_hills(and_bend(
            scene(block([length, 2.0, 0.5]), path, keys),
            "posts",
            post([0.4, 3.0, 0.6]),
            posts,
        ));
        let output = bake(backend, &scene);

        // An upright wall's volume is its plan's, whatever the slope.
        let plan = |index: usize| DVec3::from(points[index % points.len()]).xz();
        let plan_length: f64 =
            (1..points.len() + usize::from(closed)).map(|index| plan(index).distance(plan(index - 1))).sum();
        let centered = Vec::from_iter(
            output
                .triangles("m")
                .iter()
                .map(|corners| corners.map(|corner| corner - DVec3::new(50.0, 0.0, 50.0))),
        );
        assert_close(volume(&centered), plan_length - 3.0 * 0.4, 0.01);
        let scene = read(&scene).unwrap();
        for post in output.positions("posts").chunks(24) {
            let highest_foot = post
                .iter()
                .filter(|point| point.y < post.iter().map(|point| point.y).fold(f64::MAX, f64::min) + 1e-3);
            let gaps =
                highest_foot.map(|foot| foot.y - scene.ground().unwrap().height_at(foot.x, foot.z).unwrap());
            assert_close(gaps.fold(f64::MIN, f64::max), 0.0, 1e-4);
        }
    }
}

fn a_weld_is_watertight_across_chunks_and_lods(backend: &str) {
    for seed in 0..32 {
        let rng = &mut Rng::with_seed(seed);
        let (closed, is_smooth) = (rng.bool(), rng.bool());
        let path = with(
            polyline(&ring(rng, closed)),
            json!({ "closed": closed, "smoothing": if is_smooth { 0.3 } else { 0.0 } }),
        );
        let shape =
            if rng.bool() { json!({ "shape": "box" }) } else { json!({ "shape": "tube", "sides": 7 }) };
        let mesh = json!({ "extrude": with(shape, json!({ "length": between(rng, 1.0, 9.0) })) });
        let mut keys = json!({ "fill": (["fit", "trim", "stretch"][rng.usize(0..3)]), "weld": true, "chunk": between(rng, 7.0, 40.0), "lods": [0.01, 0.2] });
        if rng.bool() {
            keys = with(keys, json!({ "corner": "cut", "upright": true }));
        }
        if rng.bool() && keys["fill"] != "stretch" {
            keys["variants"] = json!(["m"]);
        }
        let output = bake(backend, &scene(mesh, path, keys.clone()));
        for lod in ["LOD0", "LOD1"] {
            let nodes = output.glb.json["nodes"]
                .as_array()
                .unwrap()
                .iter()
                .filter(|node| node["name"].as_str().unwrap().ends_with(lod));
            let primitives = Vec::from_iter(nodes.flat_map(|node| output.glb.primitives_of(node)));
            let triangles = Vec::from_iter(primitives.iter().flat_map(|primitive| primitive.corners()));
            assert!(
                // Legs of two slopes meet in faces that differ, and so are kept.
                if is_smooth || keys["corner"].is_null() {
                    is_watertight(&triangles)
                } else {
                    is_closed(&triangles)
                },
                "seed {seed}, {lod}, closed {closed}, smooth {is_smooth}: {keys}"
            );
        }
        assert_eq!(output.total("open_edges"), 0, "seed {seed}");
    }
}
