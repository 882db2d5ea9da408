//! OBJ meshes, in and out.

use glam::DVec3;
use serde_json::json;

use crate::support::{Folder, assert_near, image_of, scene_of};

const POST: &str = include_str!("samples/post.obj");
const POST_MTL: &str = include_str!("samples/post.mtl");
/// Two squares that meet at a right angle along X.
const FOLD: &str = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nv 1 0 1\nv 0 0 1\nSMOOTH\nf 1 2 3 4\nf 2 1 6 5\n";

fn folder_with_post() -> Folder {
    let folder = Folder::new();
    folder.write("post.obj", POST).write("post.mtl", POST_MTL);
    folder
}

#[test]
fn a_concave_polygon_keeps_its_notch_and_its_material() {
    let folder = folder_with_post();
    folder.straighten("post.obj", "").succeeds();
    let glb = folder.glb("out.glb");
    let plate = &glb.primitives()[0];
    assert!(plate.face_normals().all(|normal| normal.z > 0.0));
    assert_near(&[plate.face_normals().map(DVec3::length).sum::<f64>() / 2.0], &[3.0], 1e-6);
    assert_eq!(glb.attribute(0, "TEXCOORD_0")[..2], [0.25, 0.875]);
    let material = &glb.json["materials"][0];
    assert_eq!((&material["name"], &material["alphaMode"]), (&json!("paint"), &json!("BLEND")));
    assert_eq!(
        material["pbrMetallicRoughness"],
        json!({ "baseColorFactor": [0.5, 0.25, 1.0, 0.5], "metallicFactor": 0.0, "roughnessFactor": 0.5 })
    );
}

#[test]
fn every_way_of_saving_gives_the_same_mesh() {
    let folder = folder_with_post();
    folder.straighten("post.obj", "").succeeds();
    let clean = folder.read("out.glb");
    for text in [
        POST.replace('\n', "\r\n"),
        POST.replace('\n', " # remark\n\n  "),
        POST.replace(' ', "\t"),
        POST.replace("\nv ", "\nV ").replace("\nf ", "\nF "),
        POST.replace("3/1 ", "3/1 \\\n"),
        POST.replace("0.25 0.125", "0,25 .125e0"),
        POST.replace("5/1 6/1", "-2/-1 -1/-1"),
        format!("\u{feff}{POST}"),
    ] {
        folder.write("post.obj", &text).straighten("post.obj", "").succeeds();
        assert!(folder.read("out.glb") == clean, "{text}");
    }
}

#[test]
fn missing_normals_follow_smoothing_groups_or_else_the_angle() {
    let folder = Folder::new();
    let first_normal = |text: String| {
        folder.write("a.obj", text).straighten("a.obj", "").succeeds();
        folder.glb("out.glb").attribute(0, "NORMAL")[..3].to_vec()
    };
    assert_near(&first_normal(FOLD.replace("SMOOTH", "s 1")), &[0.0, 0.5_f64.sqrt(), 0.5_f64.sqrt()], 1e-6);
    assert_near(
        &first_normal(FOLD.replace("SMOOTH", "s 1").replace("f 2", "s 2\nf 2")),
        &[0.0, 0.0, 1.0],
        1e-6,
    );
    assert_near(&first_normal(FOLD.replace("SMOOTH", "")), &[0.0, 0.0, 1.0], 1e-6);
    // Opened out to a crease of 45°.
    let gentle = FOLD.replace("v 1 0 1\nv 0 0 1", "v 1 -1 1\nv 0 -1 1");
    let (sine, cosine) = 22.5_f64.to_radians().sin_cos();
    assert_near(&first_normal(gentle.replace("SMOOTH", "")), &[0.0, sine, cosine], 1e-6);
    assert_near(&first_normal(gentle.replace("SMOOTH", "s off")), &[0.0, 0.0, 1.0], 1e-6);
}

#[test]
fn vertex_colors_become_linear() {
    let folder = Folder::new();
    for colors in ["1 0.2 0", "255 51 0"] {
        folder
            .write("a.obj", format!("v 0 0 0 {colors}\nv 1 0 0\nv 0 1 0\nf 1 2 3"))
            .straighten("a.obj", "")
            .succeeds();
        assert_near(
            &folder.glb("out.glb").attribute(0, "COLOR_0")[..8],
            &[1.0, 0.033_105, 0.0, 1.0, 1.0, 1.0, 1.0, 1.0],
            1e-6,
        );
    }
}

#[test]
fn maps_come_with_their_options_and_height_maps_are_left_out() {
    let folder = folder_with_post();
    let (red, normals) = (image_of([255, 0, 0], "jpg"), image_of([128, 128, 255], "png"));
    folder
        .write("maps/red paint.jpg", &red)
        .write("n.png", &normals)
        .write("h.png", image_of([90; 3], "png"));
    folder.write("post.mtl", "newmtl paint\nKd 0 0 0\nmap_Kd -s 2 4 1 -clamp on maps\\red paint.jpg\nmap_Bump -bm 1 n.png\nbump h.png");
    folder.straighten("post.obj", "").succeeds().says(&["\"h.png\" is left out"]);
    let glb = folder.glb("out.glb");
    let (material, pbr) = (&glb.json["materials"][0], &glb.json["materials"][0]["pbrMetallicRoughness"]);
    assert_eq!(
        (glb.image(&pbr["baseColorTexture"]), glb.image(&material["normalTexture"])),
        (&red[..], &normals[..])
    );
    assert_eq!(pbr["baseColorFactor"], json!([1.0, 1.0, 1.0, 1.0]));
    assert_eq!(
        pbr["baseColorTexture"]["extensions"]["KHR_texture_transform"],
        json!({ "offset": [0.0, -3.0], "scale": [2.0, 4.0] })
    );
}

#[test]
fn a_missing_material_file_is_a_warning_and_a_bad_line_an_error() {
    let folder = Folder::new();
    folder.write("a.obj", POST).straighten("a.obj", "").succeeds().says(&["\"post.mtl\" was not found"]);
    for (from, to, place) in
        [("6/1", "7/1", "a.obj:12"), ("v 1 2 0", "v 1 2", "a.obj:6"), ("v 1 1 0", "v 1 nan 0", "a.obj:5")]
    {
        folder.write("a.obj", POST.replace(from, to)).straighten("a.obj", "").fails().says(&[place]);
    }
}

#[test]
fn a_written_obj_reads_back_with_its_texture() {
    let folder = folder_with_post();
    let red = image_of([255, 0, 0], "png");
    folder.write("red.png", &red).write("post.mtl", format!("{POST_MTL}map_Kd red.png\n"));
    let mut scene = scene_of("post.obj");
    scene["bends"][0]["fill"] = json!("repeat");
    let direct = folder.bake(&scene);
    folder.run("bake scene.json -o road.obj").succeeds();
    assert_eq!(folder.read("road.texture1.png"), red);
    folder.straighten("road.obj", "").succeeds();
    let again = folder.glb("out.glb");
    for name in ["POSITION", "NORMAL", "TEXCOORD_0"] {
        assert_near(&again.attribute(0, name), &direct.attribute(0, name), 1e-5);
    }
    assert_eq!(again.primitives()[0].triangles, direct.primitives()[0].triangles);
    assert_eq!(
        again.json["materials"][0]["pbrMetallicRoughness"],
        direct.json["materials"][0]["pbrMetallicRoughness"]
    );
}

#[test]
fn a_distant_obj_keeps_its_precision() {
    let folder = folder_with_post();
    folder
        .write("far.csv", "5000000.125,0\n5000002.125,0\n")
        .run("bend post.obj --along far.csv -o far.obj")
        .succeeds();
    assert!(
        String::from_utf8(folder.read("far.obj"))
            .unwrap()
            .contains("\nv 5000001.1250000 2.0000000 0.0000000\n")
    );
}

#[test]
fn vertices_along_a_straight_edge_stay_since_they_let_it_bend() {
    let folder = Folder::new();
    let points = [[0, 0], [1, 0], [2, 0], [3, 0], [3, 1], [2, 1], [1, 1], [0, 1]];
    let vertices = points.map(|[x, y]| format!("v {x} {y} 0\n")).concat();
    folder.write("a.obj", vertices + "f 1 2 3 4 5 6 7 8").straighten("a.obj", "").succeeds();
    let strip = &folder.glb("out.glb").primitives()[0];
    assert_eq!((strip.positions.len(), strip.triangles.len()), (8, 6));
    assert!(strip.face_normals().all(|normal| normal.z > 0.5));
}
