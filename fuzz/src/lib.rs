//! Feeds bytes to the readers through the public API. An error is fine; a panic or a hang is not.

use std::path::PathBuf;
use std::sync::LazyLock;

use splinebend::io::{ReadOptions, Scene};
use splinebend::{Backend, Baker};
use tempfile::TempDir;

/// Larger results are slow, and no more telling.
const MAX_BAKED_VERTICES: u64 = 10_000;

static FOLDER: LazyLock<TempDir> = LazyLock::new(|| TempDir::new().unwrap());

fn write(name: &str, bytes: &[u8]) -> PathBuf {
    let path = FOLDER.path().join(name);
    std::fs::write(&path, bytes).unwrap();
    path
}

fn parse(text: &str) -> Option<Scene> {
    Scene::parse(text, FOLDER.path(), ReadOptions::default()).ok()
}

/// Whatever was read can be written, and is finite.
fn bake(scene: Scene) {
    let set = scene.set();
    if set.bends().map(|bend| set.vertex_count(bend).unwrap()).sum::<u64>() <= MAX_BAKED_VERTICES {
        for output in ["out.glb", "out.obj", "out.stl"] {
            let written = scene.bake_to(FOLDER.path().join(output), &mut Baker::new(Backend::Cpu).unwrap());
            for baked in written.unwrap().bends {
                assert!(
                    baked.positions.iter().chain(&baked.normals).flatten().all(|value| value.is_finite())
                );
            }
        }
    }
}

pub fn path(extension: &str, bytes: &[u8]) {
    import(extension, bytes, "");
}

/// With no keys, and with columns that the bytes' length chooses.
pub fn table(bytes: &[u8]) {
    const COLUMNS: [&str; 4] = [
        r#"{"path": 1}"#,
        r#"{"x": 2, "y": 1, "left": 3, "right": 4, "roll": 5}"#,
        r#"{"latitude": 1, "longitude": 2, "left": "w"}"#,
        r#"{"left_edge": [1, 2, 3], "right_edge": [4, 5, 6]}"#,
    ];
    path("csv", bytes);
    import("csv", bytes, &format!(r#", "columns": {}"#, COLUMNS[bytes.len() % COLUMNS.len()]));
}

/// Whatever was read can be imported, and read again.
fn import(extension: &str, bytes: &[u8], keys: &str) {
    write(&format!("path.{extension}"), bytes);
    if let Some(scene) =
        parse(&format!(r#"{{"version": 1, "splines": {{"a": {{"file": "path.{extension}"{keys}}}}}}}"#))
    {
        let imported = FOLDER.path().join("imported.json");
        scene.write_splines(&imported).unwrap();
        if let Err(error) = Scene::read(imported, ReadOptions::default()) {
            // Rounding to 14 digits may shrink a speck of a path to a point.
            assert!(error.to_string().contains("no length"), "{error}");
        }
    }
}

pub fn mesh(extension: &str, bytes: &[u8]) {
    write(&format!("mesh.{extension}"), bytes);
    let scene = parse(&format!(
        r#"{{"version": 1, "meshes": {{"a": {{"file": "mesh.{extension}"}}}}, "bends": [{{"mesh": "a", "spline": "a"}}],
            "splines": {{"a": {{"nodes": [{{"position": [0, 0, 0]}}, {{"position": [1, 2, 3]}}]}}}}}}"#
    ));
    scene.into_iter().for_each(bake);
}

/// Keeps a sample's header and JSON whole, so that every change falls in its Draco data.
pub fn draco(bytes: &[u8]) {
    let mut file = include_bytes!("../../tests/files/samples/meshes/post-draco.glb").to_vec();
    let data = 28 + u32::from_le_bytes(file[12..16].try_into().unwrap()) as usize;
    file.iter_mut().zip(bytes).skip(data).for_each(|(byte, changed)| *byte = *changed);
    mesh("glb", &file);
}

/// The same bytes serve as a mesh, as its material library and as a path.
pub fn obj(bytes: &[u8]) {
    write("post.mtl", bytes);
    write("map.png", b"\x89PNG");
    mesh("obj", bytes);
    path("obj", bytes);
}

/// Scenes with a slash or an escape are passed over, so that none can name a file elsewhere.
pub fn scene(bytes: &[u8]) {
    if !bytes.contains(&b'/') && !bytes.contains(&b'\\') {
        write("vase.glb", include_bytes!("../../tests/cases/exact/vase.glb"));
        Scene::read(write("scene.json", bytes), ReadOptions::default()).into_iter().for_each(bake);
    }
}
