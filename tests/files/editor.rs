//! `splinebend edit`, in a real window.

use glam::DVec3;
use image::RgbImage;
use serde_json::Value;

use crate::desktop::{Desktop, NODE, SELECTED, is_marker};
use crate::support::{Folder, Outcome, repository};

const SCENE: &str = include_str!("../../examples/scenes/roots.json");

/// That is the tip of the root named "arch".
fn rightmost_node(screen: &RgbImage) -> Option<[u32; 2]> {
    let mut points = (220..905).rev().flat_map(|x| (40..760).map(move |y| [x, y]));
    points.find(|&point| is_marker(screen, point, NODE))
}

/// How many pixels above a row, and near a column, are as brown as bark.
fn bark_above(screen: &RgbImage, [x, y]: [u32; 2]) -> usize {
    let is_brown = |[red, green, blue]: [u8; 3]| red < 200 && red > green && green > blue.saturating_add(8);
    screen.enumerate_pixels().filter(|at| at.0.abs_diff(x) < 70 && at.1 < y && is_brown(at.2.0)).count()
}

/// The editor on a gallery scene, and where the arch's tip is.
fn open_roots() -> (Folder, Desktop, [u32; 2]) {
    let folder = Folder::new();
    folder
        .write("roots.json", SCENE)
        .write("root.glb", std::fs::read(repository("examples/scenes/root.glb")).unwrap());
    let mut desktop = Desktop::running(folder.command().args(["edit", "roots.json"]));
    desktop.until("the scene is drawn", |desktop| {
        assert_eq!(desktop.outcome(), None, "the editor has ended");
        desktop.screen()[(640, 60)][0] > 150 && rightmost_node(&desktop.screen()).is_some()
    });
    desktop.focus();
    let tip = rightmost_node(&desktop.screen()).unwrap();
    (folder, desktop, tip)
}

#[test]
#[ignore = "needs a GPU adapter, Xvfb and xdotool: run scripts/test"]
fn gpu_a_dragged_node_is_undone_redone_saved_and_baked() {
    let (folder, mut desktop, tip) = open_roots();
    let (raised, halfway) = ([tip[0], tip[1] - 200], [tip[0], tip[1] - 90]);
    assert_eq!(bark_above(&desktop.screen(), halfway), 0);
    desktop.drag(tip, raised);
    desktop.until("the mesh follows, live", |desktop| bark_above(&desktop.screen(), halfway) > 50);
    desktop.act("mouseup 1");
    desktop.until("the edit can be undone", |desktop| {
        // Keys do nothing until the drag has ended.
        desktop.act("key ctrl+z");
        desktop.title() == "roots.json - splinebend"
    });
    desktop.until("the mesh is back", |desktop| bark_above(&desktop.screen(), halfway) == 0);
    desktop.press("ctrl+shift+z", "*roots.json");
    assert_eq!(folder.read("roots.json"), SCENE.as_bytes());
    desktop.press("ctrl+s", "roots.json");
    desktop.act("key ctrl+b");
    desktop.until("it has baked", |_| folder.path("roots.glb").exists());
    desktop.act("key ctrl+q");
    desktop.until("it closes unasked", |desktop| desktop.outcome() == Some(true));

    let saved = String::from_utf8(folder.read("roots.json")).unwrap();
    assert_eq!(saved.lines().zip(SCENE.lines()).filter(|(new, old)| new != old).count(), 1, "{saved}");
    let node = serde_json::from_str::<Value>(&saved).unwrap()["splines"]["arch"]["nodes"][5].take();
    let moved = DVec3::from(serde_json::from_value::<[f64; 3]>(node["position"].clone()).unwrap());
    // Straight up the screen, for a camera at a yaw of 20° and a pitch of 25°.
    let up = DVec3::new(-0.1445, 0.9063, -0.3971);
    let offset = moved - DVec3::new(6.0, 0.7, 0.2);
    assert!(offset.length() > 2.0 && offset.normalize().distance(up) < 0.02, "it moved by {offset}");

    folder.run("bake roots.json -o again.glb").succeeds();
    assert_eq!(folder.read("again.glb"), folder.read("roots.glb"));
    let arch = &folder.glb("again.glb").primitives()[0];
    assert!(arch.positions.iter().any(|vertex| vertex.distance(moved) < 1e-4), "the tip is not at the node");
}

#[test]
#[ignore = "needs a GPU adapter, Xvfb and xdotool: run scripts/test"]
fn gpu_it_reloads_and_asks_before_closing_with_edits() {
    let (folder, mut desktop, tip) = open_roots();
    let halfway = [tip[0], tip[1] - 90];
    let raised = SCENE.replace("[6.0, 0.7, 0.2]", "[6.0, 5.0, 0.2]");
    folder.write("roots.json", &raised);
    desktop.until("it reloads", |desktop| bark_above(&desktop.screen(), halfway) > 50);

    desktop.press("ctrl+z", "*roots.json");
    desktop.act("key ctrl+q");
    desktop.until("a question dims the view", |desktop| desktop.screen()[(640, 60)][0] < 150);
    assert_eq!((desktop.outcome(), folder.read("roots.json")), (None, raised.into_bytes()));
    desktop.act("key Return");
    desktop.until("it saves and closes", |desktop| desktop.outcome() == Some(true));
    assert_eq!(folder.read("roots.json"), SCENE.as_bytes());
}

#[test]
#[ignore = "needs a GPU adapter, Xvfb and xdotool: run scripts/test"]
fn gpu_a_number_still_being_typed_is_saved_and_one_only_visited_is_not_rounded() {
    let (folder, mut desktop, [x, y]) = open_roots();
    let precise = SCENE.replace("0.2], \"scale\": 0 }", "0.2], \"scale\": 0.0123456789, \"roll\": 5 }");
    folder.write("roots.json", &precise);
    desktop.until("the tip is selected", |desktop| {
        desktop.act(&format!("mousemove {x} {y} click 1 sleep 1"));
        is_marker(&desktop.screen(), [x, y], SELECTED)
    });
    let (width, roll) = ([1064, 268], [1064, 292]);
    desktop.type_in(width, "Return");
    desktop.type_in(roll, "9 0 ctrl+s");
    desktop.until("it is saved", |_| folder.read("roots.json") != precise.as_bytes());
    let saved = String::from_utf8(folder.read("roots.json")).unwrap();
    assert_eq!(saved, precise.replace(": 5 }", ": 90 }"));

    desktop.type_in(roll, "4 5");
    desktop.act("mousemove 148 12 sleep 1 click 1");
    desktop.until("the Save button saves", |_| folder.read("roots.json") != saved.as_bytes());
    assert_eq!(String::from_utf8(folder.read("roots.json")).unwrap(), saved.replace(": 90 }", ": 45 }"));
}

#[test]
fn a_bad_scene_or_no_display_is_an_error() {
    let folder = Folder::new();
    folder.write("a.json", "{ \"version\": 1,\n \"bend\": [] }");
    folder.run("edit a.json").fails().says(&["a.json", "line 2", "\"bends\""]);
    folder.run("edit missing/a.json").fails().says(&["missing/a.json", "check the path"]);
    let mut command = folder.command();
    command.arg("edit").env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").env_remove("WAYLAND_SOCKET");
    Outcome::of(&mut command).fails().says(&["needs a display"]);
}
