//! `docs/tutorial-road.md`, followed by command, and what its result must be.

mod engine;
#[cfg(all(feature = "editor", target_os = "linux"))]
mod in_the_editor;

use std::collections::HashSet;

use glam::{DVec3, Vec3Swizzles};
use splinebend::io::{ReadOptions, Scene};
use splinebend::wgpu_30::{open_device, wgpu};

use crate::support::{Folder, repository};

const PAGE: &str = include_str!("../../../docs/tutorial-road.md");

/// A folder with the files that the page says to copy.
fn folder() -> Folder {
    let folder = Folder::new();
    for name in ["hills.png", "tile.obj", "tile.mtl", "road.png", "route.csv"] {
        assert!(PAGE.contains(name));
        folder.write(name, std::fs::read(repository("examples/scenes").join(name)).unwrap());
    }
    folder
}

fn blocks(language: &str) -> impl Iterator<Item = &'static str> {
    PAGE.split("```").filter_map(move |block| block.strip_prefix(language)?.strip_prefix('\n'))
}

/// Holds `road.glb` to what the page promises: a road that lies clear of the carved ground, with posts and a rail on
/// each of `sides` edges.
fn check_road(folder: &Folder, sides: usize) {
    let scene = Scene::read(folder.path("road.json"), ReadOptions::default()).unwrap();
    let (path, ground) =
        (scene.set().spline(scene.splines().next().unwrap().1).unwrap(), scene.ground().unwrap());
    let glb = folder.glb("road.glb");
    let points_of = |name: &str| {
        let nodes = glb.json["nodes"].as_array().unwrap().iter();
        let named = nodes.filter(|node| node["name"].as_str().unwrap().starts_with(name));
        Vec::from_iter(
            named.flat_map(|node| glb.primitives_of(node)).flat_map(|primitive| primitive.positions),
        )
    };
    // How far a point is from the path on the level, and how far above it.
    let beside = |point: &DVec3| {
        let center = DVec3::from(path.nearest(*point).unwrap().position);
        (point.xz().distance(center.xz()), point.y - center.y)
    };
    assert_eq!(glb.node_names().len(), 2 + 2 * sides, "{:?}", glb.node_names());
    assert!(path.length() > 200.0 && points_of("hills").len() > 10_000);

    // The tile is 8 wide on top, and slopes into the ground beyond that.
    let tops = Vec::from_iter(points_of("tile").into_iter().filter(|point| beside(point).0 < 4.01));
    assert!(tops.len() > 120);
    for point in &tops {
        let clearance = point.y - ground.height_at(point.x, point.z).unwrap();
        assert!((0.0..0.6).contains(&clearance), "the road is {clearance} above the ground at {point}");
    }
    let (posts, rails) = (points_of("post"), points_of("rail"));
    assert!(
        posts.len() >= 24 * 25 * sides && rails.len() >= 200 * sides,
        "{} and {}",
        posts.len(),
        rails.len()
    );
    for (points, heights) in [(posts, -1.1..1.1), (rails, 0.6..1.0)] {
        for (distance, height) in points.iter().map(beside) {
            assert!(
                (distance - 4.6).abs() < 0.2 && heights.contains(&height),
                "{distance} aside and {height} up"
            );
        }
    }
}

#[test]
#[ignore = "needs a GPU adapter: run scripts/test"]
fn gpu_the_commands_make_the_road() {
    let folder = folder();
    folder.write("road.json", blocks("json").next().unwrap());
    let commands = blocks("sh").flat_map(str::lines).filter_map(|line| line.strip_prefix("splinebend "));
    for command in commands.filter(|command| !command.starts_with("edit")) {
        let outcome = folder.run(command).succeeds();
        assert!(!outcome.stderr.contains("warning"), "{command}: {}", outcome.stderr);
    }
    check_road(&folder, 2);
    assert!(folder.glb("flat.glb").triangle_count() > 200 && folder.path("preview.png").exists());
}

#[test]
#[ignore = "needs a GPU adapter: run scripts/test"]
fn gpu_the_snippet_loads_the_road() {
    assert_eq!(Vec::from_iter(blocks("rust")), [include_str!("engine.rs")]);
    let folder = folder();
    folder.write("road.json", blocks("json").next().unwrap());
    let (device, queue) = open_device().unwrap();
    let mut encoder = device.create_command_encoder(&Default::default());
    let (scene, pool) = engine::load(&folder.path("road.json"), &device, &mut encoder).unwrap();
    queue.submit([encoder.finish()]);
    device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
    let drawn = HashSet::<_>::from_iter(pool.draws().filter_map(|draw| scene.bend_name(draw.bend())));
    assert_eq!(drawn, HashSet::from(["tile", "post", "rail", "post.2", "rail.2"]));
}
