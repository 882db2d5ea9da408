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
fn the_manuals_table_is_read() {
    let paths = Paths::of("a.csv", block(include_str!("../../docs/formats.md"), "csv"));
    assert_eq!(paths.positions(0), [[0.0, 0.0, 0.0], [40.0, 0.0, -10.0], [60.0, 0.0, -50.0]]);
}
