//! The examples that ship, and those in the manual.

use crate::support::{Folder, Paths, repository};

/// The first block of a language in a page.
fn block<'a>(page: &'a str, language: &str) -> &'a str {
    page.split_once(&format!("```{language}")).unwrap().1.split_once("```").unwrap().0
}

#[test]
fn every_example_scene_bakes_without_a_warning() {
    let files = std::fs::read_dir(repository("examples/scenes")).unwrap().map(|entry| entry.unwrap().path());
    let scenes: Vec<_> = files.filter(|path| path.extension().is_some_and(|end| end == "json")).collect();
    let folder = Folder::new();
    let outcome =
        crate::support::Outcome::of(folder.command().args(["bake", "--out-dir", "."]).args(&scenes))
            .succeeds();
    assert!(!outcome.stderr.contains("warning"), "{}", outcome.stderr);
    assert_eq!(folder.glb("roots.glb").primitives().len(), 3);
}

#[test]
fn the_manuals_scene_bakes() {
    let folder = Folder::new();
    folder
        .write("post.obj", include_str!("samples/post.obj"))
        .write("plan.svg", include_str!("samples/plan.svg"));
    let glb = folder.bake(&serde_json::from_str(block(include_str!("../../docs/scene.md"), "json")).unwrap());
    // Eleven copies of length 1, and 25 with their gaps on a circle of 31.4.
    let vertices: Vec<_> = glb.primitives().iter().map(|primitive| primitive.positions.len()).collect();
    assert_eq!(vertices, [11 * 6, 25 * 6]);
}

#[test]
fn the_manuals_road_bakes_without_a_warning() {
    let folder = Folder::new();
    folder.write("hills.png", include_bytes!("../../examples/scenes/hills.png"));
    folder.write("a.json", block(include_str!("../../docs/modelling.md"), "json"));
    assert!(!folder.run("bake a.json -o a.glb").succeeds().stderr.contains("warning"));
    assert_eq!(folder.glb("a.glb").node_names(), ["road", "rail", "hills"]);
}

#[test]
fn the_manuals_commands_run() {
    let folder = Folder::new();
    for entry in std::fs::read_dir(repository("examples/scenes")).unwrap().map(Result::unwrap) {
        let name = format!("examples/scenes/{}", entry.file_name().display());
        folder.write(&name, std::fs::read(entry.path()).unwrap());
    }
    for (name, source) in [
        ("tile.glb", "examples/scenes/root.glb"),
        ("rail.fbx", "tests/files/samples/sign.fbx"),
        ("path.svg", "tests/files/samples/plan.svg"),
        ("points.csv", "tests/files/samples/route.csv"),
        ("Track.unity", "tests/files/samples/cable.unity"),
    ] {
        folder.write(name, std::fs::read(repository(source)).unwrap());
    }
    let pages = std::fs::read_dir(repository("docs")).unwrap().map(|entry| entry.unwrap().path());
    // The road tutorial has tests of its own.
    let pages = pages
        .filter(|page| page.is_file() && !page.ends_with("tutorial-road.md"))
        .chain([repository("README.md")]);
    let text: String = pages.map(|page| std::fs::read_to_string(page).unwrap()).collect();
    let blocks = text.split("```sh").skip(1).filter_map(|rest| rest.split("```").next());
    let commands = blocks.flat_map(str::lines).filter_map(|line| {
        let line = line.split(" #").next()?;
        line.strip_prefix("splinebend ").or(line.strip_prefix("cargo run --release -- "))
    });
    // The editor's own tests open a window.
    let commands = Vec::from_iter(commands.filter(|&command| !command.starts_with("edit")));
    assert!(commands.len() >= 5, "{commands:?}");
    commands.iter().for_each(|command| drop(folder.run(command).succeeds()));
}

#[test]
fn the_manuals_object_is_found() {
    let folder = Folder::new();
    folder.write("post.obj", include_str!("samples/post.obj"));
    folder
        .write("a.json", block(include_str!("../../docs/formats.md"), "json"))
        .run("bake a.json -o a.glb")
        .succeeds();
}

#[test]
fn the_manuals_table_is_read() {
    let paths = Paths::of("a.csv", block(include_str!("../../docs/formats.md"), "csv"));
    assert_eq!(paths.positions(0), [[0.0, 0.0, 0.0], [40.0, 0.0, -10.0], [60.0, 0.0, -50.0]]);
}

#[test]
fn completions_name_the_commands_and_flags() {
    for shell in ["bash", "elvish", "fish", "powershell", "zsh"] {
        let script = Folder::new().run(&format!("completions {shell}")).succeeds().stdout;
        assert!(
            ["bake", "edit", "out-dir", "path-scale"].iter().all(|word| script.contains(word)),
            "{shell}"
        );
    }
}
