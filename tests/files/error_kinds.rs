//! The `ErrorKind` of each failure, which programs match on, and the file that it blames.

use std::io::ErrorKind::NotFound;

use serde_json::{Value, json};
use splinebend::io::ErrorKind::{
    self, Invalid, Io, Malformed, OutputIsInput, OutsideFolder, TooLarge, UnknownKey, UnknownName,
    Unsupported,
};
use splinebend::io::{Error, ReadOptions, Scene};
use splinebend::{Backend, Baker};

use crate::gltf::Gltf;
use crate::support::{Folder, image_of, scene_of, scene_with};

#[track_caller]
fn refusal(folder: &Folder, scene: impl ToString) -> Error {
    folder.write("scene.json", scene.to_string());
    Scene::read(folder.path("scene.json"), ReadOptions::default()).unwrap_err()
}

#[track_caller]
fn assert_blames(error: &Error, kind: ErrorKind, folder: &Folder, file: &str) {
    assert_eq!((error.kind(), error.file()), (&kind, Some(&*folder.path(file))), "{error}");
}

#[test]
fn of_a_scene() {
    let folder = Folder::new();
    let node = json!({ "position": [1, 2, 3] });
    for (pointer, keys, kind) in [
        ("", json!({ "version": 3 }), Unsupported),
        ("", json!({ "bend": [] }), UnknownKey),
        ("", json!({ "bends": 7 }), Malformed),
        ("/bends/0", json!({ "fill": "stretched" }), Malformed),
        ("/bends/0", json!({ "mesh": "tiel" }), UnknownName),
        ("/bends/0", json!({ "spline": "raod" }), UnknownName),
        ("/bends/0", json!({ "gap": 1 }), Invalid),
        ("/bends/0", json!({ "fill": "fit", "count": 1e12 }), TooLarge),
        (
            "/bends/0",
            json!({ "per_curve": true, "end": 2 }),
            ErrorKind::Bend(splinebend::Error::PerCurveWithInterval),
        ),
        ("/meshes/tile", json!({ "extrude": { "shape": "box" } }), Invalid),
        ("/splines/road", json!({ "nodes": [node, node] }), Invalid),
        ("/splines/road", json!({ "file": "a.csv" }), Invalid),
    ] {
        assert_blames(&refusal(&folder, scene_with(pointer, keys)), kind, &folder, "scene.json");
    }
    for text in ["", "{}", "{\"version\": 1,}"] {
        assert_blames(&refusal(&folder, text), Malformed, &folder, "scene.json");
    }
    let absent = Scene::read(folder.path("absent.json"), ReadOptions::default()).unwrap_err();
    assert_blames(&absent, Io(NotFound), &folder, "absent.json");
}

#[test]
fn a_size_that_the_library_refuses_is_too_large_as_any_other() {
    let folder = Folder::new();
    let error = refusal(&folder, scene_with("/bends/0", json!({ "chunk": 1e-9 })));
    assert_blames(&error, TooLarge, &folder, "scene.json");
}

#[test]
fn of_a_mesh_file() {
    let folder = Folder::new();
    folder.write("private.png", image_of([1, 2, 3], "png"));
    let square_with = |pointer: &str, value: Value| {
        let mut gltf = Gltf::square();
        gltf.0["extensionsRequired"] = json!([]);
        *gltf.0.pointer_mut(pointer).unwrap() = value;
        gltf.0.to_string()
    };
    for (file, contents, kind) in [
        ("a.stl", "solid".into(), Unsupported),
        ("a.gltf", square_with("/asset/version", json!("1.0")), Unsupported),
        ("a.gltf", square_with("/extensionsRequired", json!(["KHR_gaussian_splatting"])), Unsupported),
        ("a.gltf", square_with("/accessors/0/count", json!(5)), Malformed),
        ("a.gltf", square_with("/buffers/0/uri", json!("absent.bin")), Io(NotFound)),
        ("a.gltf", "{".into(), Malformed),
        ("kit/a.gltf", Gltf::textured("../private.png").0.to_string(), OutsideFolder),
        ("a.obj", "v 0 0 0\nv 1 0 0\nf 1 2 3\n".into(), Malformed),
        ("a.obj", "v 0 0 0\n".into(), Invalid),
        ("a.fbx", "no mesh".into(), Malformed),
    ] {
        assert_blames(&refusal(folder.write(file, contents), scene_of(file)), kind, &folder, file);
    }
    assert_blames(&refusal(&folder, scene_of("absent.glb")), Io(NotFound), &folder, "absent.glb");
}

#[test]
fn of_a_path_file() {
    let folder = Folder::new();
    let scene = |keys: Value| json!({ "version": 1, "splines": { "road": keys } });
    for (file, contents, kind) in [
        ("a.dwg", "0", Unsupported),
        ("a.dxf", "0", Malformed),
        ("a.csv", "0,0\n1,NaN\n2,0\n", Malformed),
        ("a.svg", "<svg><path d=", Malformed),
        ("a.svg", "<svg/>", Invalid),
        ("a.obj", "v 0 0 0\n", Invalid),
        ("a.tscn", "[gd_scene format=3]\n", Invalid),
    ] {
        let error = refusal(folder.write(file, contents), scene(json!({ "file": file })));
        assert_blames(&error, kind, &folder, file);
    }
    folder.write("a.svg", r#"<svg><path id="kerb" d="M0 0h1"/></svg>"#);
    let error = refusal(&folder, scene(json!({ "file": "a.svg", "path": "curb" })));
    assert_blames(&error, UnknownName, &folder, "a.svg");
}

#[test]
fn of_an_output() {
    let (folder, mut baker) = (Folder::new(), Baker::new(Backend::Cpu).unwrap());
    folder.write("scene.json", scene_of("vase.glb").to_string()).write("folder.glb/file", "");
    let scene = Scene::read(folder.path("scene.json"), ReadOptions::default()).unwrap();
    for (file, kind) in [
        ("out.ply", Unsupported),
        ("vase.glb", OutputIsInput),
        ("folder.glb", Invalid),
        ("absent/out.glb", Io(NotFound)),
        ("absent/out.obj", Io(NotFound)),
    ] {
        assert_blames(&scene.bake_to(folder.path(file), &mut baker).unwrap_err(), kind, &folder, file);
    }
    let error = scene.write_splines(folder.path("scene.json")).unwrap_err();
    assert_blames(&error, OutputIsInput, &folder, "scene.json");
}
