//! `SceneCache`: building a scene again without reading its files again.

use splinebend::io::{Document, ReadOptions, Scene, SceneCache};

use crate::support::{Folder, image_of, repository};

const TILE: &str = "mtllib tile.mtl\nusemtl tar\nv 0 0 -1\nv 0 0 1\nv 4 0 1\nvt 0 0\nf 1/1 2/1 3/1\n";

fn level() -> (Folder, Document) {
    let folder = Folder::new();
    folder.write("hills.png", std::fs::read(repository("examples/scenes/hills.png")).unwrap());
    folder
        .write("tile.obj", TILE)
        .write("tile.mtl", "newmtl tar\nmap_Kd tar.png\n")
        .write("plan.csv", "5,5\n30,20\n");
    folder.write("paint.png", image_of([9; 3], "png"));
    let scene = r#"{
        "version": 2, "ground": "hills",
        "meshes": {
            "hills": {"heightmap": {"file": "hills.png", "size": [40, 4, 40], "texture": "paint.png"}},
            "tile": {"file": "tile.obj"}, "wide": {"file": "tile.obj", "scale": 2}
        },
        "splines": {"plan": {"file": "plan.csv", "drape": {}}},
        "bends": [{"mesh": "tile", "spline": "plan", "fill": "fit", "carve": {}}, {"mesh": "wide", "spline": "plan"}]
    }"#;
    (folder, Document::parse(scene).unwrap())
}

/// What a scene bakes to, with its notes and its inputs.
fn outcome(scene: &Scene, folder: &Folder) -> (Vec<u8>, Vec<String>, usize) {
    scene
        .bake_to(folder.path("out.glb"), &mut splinebend::Baker::new(splinebend::Backend::Cpu).unwrap())
        .unwrap();
    (folder.read("out.glb"), scene.notes().map(String::from).collect(), scene.inputs().len())
}

/// Fills a file with zeros, and leaves its time and its size as they were.
fn wipe_unnoticed(folder: &Folder, name: &str) {
    let before = folder.path(name).metadata().unwrap();
    folder.write(name, vec![0; before.len() as usize]);
    std::fs::File::options()
        .write(true)
        .open(folder.path(name))
        .unwrap()
        .set_modified(before.modified().unwrap())
        .unwrap();
}

#[test]
fn edits_read_no_file_again_and_give_what_a_fresh_build_does() {
    let ((folder, mut document), (intact, _)) = (level(), level());
    let mut cache = SceneCache::new(ReadOptions::default());
    cache.build(&document, folder.path(""), |_, _| {}).unwrap();
    for name in ["hills.png", "paint.png", "tile.obj", "tile.mtl", "plan.csv"] {
        wipe_unnoticed(&folder, name);
    }
    let edits: [fn(&mut Document); 6] = [
        |document| document.bends[0].end = Some(20.0),
        |document| document.meshes.get_mut("hills").unwrap().translate = Some([0.0, 1.0, 0.0]),
        |document| document.splines.get_mut("plan").unwrap().path_scale = Some(1.1),
        // These two move the materials of the meshes that follow.
        |document| document.meshes.get_mut("hills").unwrap().heightmap.as_mut().unwrap().texture = None,
        |document| document.bends[0].mesh = document.meshes.remove("tile").map(|_| "wide".into()).unwrap(),
        |document| document.bends.truncate(1),
    ];
    for edit in edits {
        let mut broken = document.clone();
        broken.ground = Some("nothing".into());
        assert!(cache.build(&broken, folder.path(""), |_, _| {}).is_err());
        edit(&mut document);
        let (bytes, notes, inputs) =
            outcome(&cache.build(&document, folder.path(""), |_, _| {}).unwrap(), &folder);
        let fresh = outcome(
            &Scene::from_document(&document, intact.path(""), ReadOptions::default()).unwrap(),
            &intact,
        );
        assert!(bytes == fresh.0 && !cache.is_stale());
        assert_eq!((notes.len(), inputs), (fresh.1.len(), fresh.2));
    }
}

#[test]
fn a_file_that_changes_appears_or_goes_is_noticed() {
    let ((folder, document), mut cache) = (level(), SceneCache::new(ReadOptions::default()));
    let lacks_texture = |scene: &Scene| scene.notes().any(|note| note.contains("tar.png"));
    assert!(lacks_texture(&cache.build(&document, folder.path(""), |_, _| {}).unwrap()));
    let mut build_after = |change: &dyn Fn()| {
        assert!(!cache.is_stale());
        change();
        assert!(cache.is_stale());
        cache.build(&document, folder.path(""), |_, _| {})
    };
    assert!(!lacks_texture(&build_after(&|| _ = folder.write("tar.png", image_of([1; 3], "png"))).unwrap()));
    assert!(build_after(&|| std::fs::remove_file(folder.path("tile.obj")).unwrap()).is_err());
    let scene = build_after(&|| _ = folder.write("tile.obj", TILE.replace("v 4", "v 14"))).unwrap();
    assert_eq!(
        Vec::from_iter(scene.meshes().skip(1).map(|(name, mesh)| (name, mesh.span()[1]))),
        [("tile", 14.0), ("wide", 28.0)]
    );
}

#[test]
fn progress_rises_and_names_each_step() {
    let ((folder, document), mut steps) = (level(), Vec::new());
    let mut cache = SceneCache::new(ReadOptions::default());
    cache.build(&document, folder.path(""), |done, step| steps.push((done, step.to_owned()))).unwrap();
    assert_eq!(
        Vec::from_iter(steps.iter().map(|(done, _)| 8.0 * done)),
        [0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0]
    );
    assert!(steps[0].1.contains("hills") && steps[7].1.contains("wide"), "{steps:?}");
}
