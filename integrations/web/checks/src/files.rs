//! The `io` feature, where there is no file system.

use splinebend::io::{ErrorKind, ReadOptions, Scene};
use splinebend::{Backend, Baker};
use wasm_bindgen::prelude::*;

#[wasm_bindgen]
pub fn scenes_parse_and_files_give_errors() -> String {
    let (text, options) = (include_str!("../../../../examples/scenes/cable.json"), ReadOptions::default());
    let (scene, mut baker) = (Scene::parse(text, "", options).unwrap(), Baker::new(Backend::Cpu).unwrap());
    let baked = baker.bake_set(scene.set()).unwrap();
    assert!(!baked.is_empty() && baked.iter().all(|baked| !baked.positions.is_empty()));

    let errors = [Scene::read("cable.json", options).err(), scene.bake_to("cable.glb", &mut baker).err()];
    let messages = errors.map(|error| {
        let error = error.expect("there are no files");
        assert!(matches!(error.kind(), ErrorKind::Io(std::io::ErrorKind::Unsupported)), "{error}");
        error.to_string()
    });
    messages.join("\n")
}
