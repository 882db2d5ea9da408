//! Height maps, draping, standing and carving.

use serde_json::{Value, json};

use super::support::*;
use crate::glb::bounds;
use crate::support::assert_near;

on_cpu_and_gpu!(a_post_drops_or_extends_to_the_ground, a_road_is_carved_in);

const RIDGE: [[f64; 2]; 3] = [[0.0, 0.0], [5.0, 2.0], [10.0, 0.0]];

fn draped(spline: Value, drape: Value) -> Value {
    on_ground(scene(block([1.0, 0.1, 0.1]), with(spline, json!({ "drape": drape })), json!({})), &RIDGE)
}

#[test]
fn the_whole_curve_is_draped() {
    let path = spline_named(&draped(line(10.0), json!({ "lift": 0.5 })), "s");
    assert_close(path.length(), 10.77033, 1e-4);
    for point in distances(&path, 37).map(|distance| point_at(&path, distance)) {
        assert_close(point.y, 2.5 - 0.4 * (point.x - 5.0).abs(), 1e-4);
    }
}

#[test]
fn smoothing_averages_heights() {
    let path = spline_named(&draped(line(10.0), json!({ "smooth": 2 })), "s");
    assert_at(point_at(&path, path.length() / 2.0), [5.0, 1.8, 0.0], 1e-3);
    assert!(gap(&path, [2.0, 0.8, 0.0].into()) < 1e-3);
}

#[test]
fn off_the_ground_a_spline_keeps_its_height_with_a_warning() {
    let scene = draped(polyline(&[[2.0, 7.0, 0.0], [20.0, 7.0, 0.0]]), json!({}));
    let path = spline_named(&scene, "s");
    assert_at(point_at(&path, path.length()), [20.0, 7.0, 0.0], 1e-9);
    assert!(bake("cpu", &scene).messages.contains("there is no ground"));
}

#[test]
fn the_ground_is_written_only_if_it_is_carved() {
    let mut scene = draped(line(10.0), json!({}));
    assert_eq!(bake("cpu", &scene).glb.node_names(), ["m"]);
    scene["bends"][0]["carve"] = json!({});
    assert_eq!(bake("cpu", &scene).glb.node_names(), ["m", "g"]);
}

#[test]
fn a_height_map_has_8_or_16_bits_and_rows_along_z() {
    let folder = folder();
    image::GrayImage::from_raw(3, 2, vec![0, 51, 0, 0, 0, 255]).unwrap().save(folder.path("8.png")).unwrap();
    let fine = image::ImageBuffer::<image::Luma<u16>, _>::from_raw(3, 2, vec![0, 13_108, 0, 0, 0, 65_535]);
    fine.unwrap().save(folder.path("16.png")).unwrap();
    for (file, height) in [("8.png", 2.0), ("16.png", 131_080.0 / 65_535.0)] {
        let scene = json!({ "version": 2, "ground": "g", "meshes": { "g": { "heightmap": { "file": file, "size": [8, 10, 6] } } } });
        let scene =
            splinebend::io::Scene::parse(&scene.to_string(), folder.path(""), Default::default()).unwrap();
        let heights = [[4.0, 0.0], [8.0, 6.0], [8.0, 0.0]]
            .map(|[x, z]| scene.ground().unwrap().height_at(x, z).unwrap());
        assert_near(&heights, &[height, 10.0, 0.0], 1e-6);
    }
}

fn a_post_drops_or_extends_to_the_ground(backend: &str) {
    for (stand, expected) in [("drop", [8.5, 9.3]), ("extend", [8.5, 10.8])] {
        let path = polyline(&[[0.0, 10.0, 0.0], [4.0, 10.0, 0.0]]);
        let scene = scene(post([0.1, 0.8, 0.1]), path, json!({ "place": "nodes", "stand": stand }));
        let output = bake(backend, &on_ground(scene, &[[-5.0, 8.5], [9.0, 8.5]]));
        assert_near(&bounds(output.positions("m")).map(|corner| corner.y), &expected, 1e-5);
    }
}

fn a_road_is_carved_in(backend: &str) {
    let folder = folder();
    image::GrayImage::from_pixel(41, 41, [255].into()).save(folder.path("flat.png")).unwrap();
    let carved = |roll: f64| {
        let mut path = polyline(&[[-5.0, 0.0, 10.0], [25.0, 0.0, 10.0]]);
        path["nodes"].as_array_mut().unwrap().iter_mut().for_each(|node| node["roll"] = roll.into());
        let road = json!({ "extrude": { "shape": "ribbon", "width": 4 } });
        let mut scene = with(
            scene(road, path, json!({ "carve": { "margin": 0.5, "falloff": 2, "depth": 0.25 } })),
            json!({ "ground": "g" }),
        );
        scene["meshes"]["g"] = json!({ "heightmap": { "file": "flat.png", "size": [20, 1, 20] } });
        let ground =
            run(folder.write("a.json", scene.to_string()), &format!("bake a.json --backend {backend}"))
                .positions("g");
        move |side: f64| ground.iter().find(|point| point.x == 10.0 && point.z == 10.0 + side).unwrap().y
    };
    assert_near(
        &[0.0, -2.5, 2.5, 3.5, -3.5, 4.5, 8.0].map(carved(0.0)),
        &[-0.25, -0.25, -0.25, 0.375, 0.375, 1.0, 1.0],
        1e-5,
    );
    let fall = 10_f64.to_radians().tan();
    assert_near(&[-1.0, 0.0, 1.0].map(carved(10.0)), &[fall - 0.25, -0.25, -fall - 0.25], 1e-5);
}

/// The ground once a road 4 wide has been carved into a plain at Y = 1, and what the user is told.
fn carved_under(path: Value, pixels: u32) -> splinebend::io::Scene {
    let (folder, road) = (folder(), json!({ "extrude": { "shape": "ribbon", "width": 4 } }));
    image::GrayImage::from_pixel(pixels, pixels, [255].into()).save(folder.path("flat.png")).unwrap();
    let mut scene = with(scene(road, path, json!({ "carve": {} })), json!({ "ground": "g" }));
    scene["meshes"]["g"] =
        json!({ "heightmap": { "file": "flat.png", "size": [50, 1, 50] }, "translate": [-25, 0, -25] });
    splinebend::io::Scene::parse(&scene.to_string(), folder.path(""), Default::default()).unwrap()
}

#[test]
fn carving_clears_the_tip_of_a_corner_and_the_lower_road_of_a_crossing() {
    let sharp = polyline(&[[-15.0, 0.0, 0.0], [10.0, 0.0, 0.0], [-15.0, 0.0, 15.0]]);
    let eight = polyline(&[[-15.0, 0.0, -10.0], [15.0, 3.0, 10.0], [15.0, 1.0, -10.0], [-15.0, -3.0, 10.0]]);
    for path in [sharp, with(eight, json!({ "closed": true, "smoothing": 0.33 }))] {
        let scene = carved_under(path, 201);
        for baked in splinebend::Baker::new(splinebend::Backend::Cpu).unwrap().bake_set(scene.set()).unwrap()
        {
            let (origin, road) = (glam::DVec3::from(baked.origin), baked.into_mesh_data().unwrap());
            for corners in road.indices.as_chunks::<3>().0 {
                let [a, b, c] = corners
                    .map(|corner| origin + glam::Vec3::from(road.positions[corner as usize]).as_dvec3());
                for point in (0..=400)
                    .map(|step| a.lerp(b.lerp(c, f64::from(step % 20) / 19.0), f64::from(step / 20) / 20.0))
                {
                    assert!(
                        scene.ground().unwrap().height_at(point.x, point.z).unwrap() < point.y,
                        "{point}"
                    );
                }
            }
        }
    }
}

#[test]
fn a_ground_too_coarse_to_carve_gets_a_warning() {
    assert!(carved_under(line(10.0), 2).notes().any(|note| note.contains("use a finer ground")));
    assert_eq!(carved_under(line(10.0), 51).notes().count(), 0);
}

#[test]
fn a_crease_of_the_ground_is_no_corner_for_an_upright_post() {
    let mut scene = draped(elbow(8.0, 5.0), json!({}));
    scene["bends"][0] = json!({ "mesh": "m", "spline": "s", "place": "corners", "upright": true });
    assert_eq!(bake("cpu", &scene).total("copies"), 1);
}

#[test]
fn a_copy_that_is_longer_than_a_chunk_stands_as_one() {
    let keys = json!({ "place": { "at": [3] }, "stand": "drop", "chunk": 1 });
    let output = bake("cpu", &on_ground(scene(post([4.0, 1.0, 1.0]), line(10.0), keys), &RIDGE));
    assert!(output.glb.node_names().len() > 1);
    assert_near(&bounds(output.positions("m")).map(|corner| corner.y), &[0.4, 1.4], 1e-5);
}
