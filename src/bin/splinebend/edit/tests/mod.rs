//! Editing, with no window.

mod adding;
mod files;
mod items;
mod nodes;
mod panel;
mod pointer;

use std::path::PathBuf;

use glam::{DVec2, DVec3};
use serde_json::{Value, json};
use splinebend::Spline;
use splinebend::io::ReadOptions;
use tempfile::TempDir;

use super::draft::{Direction, Draft, Selection};
use super::guide::stated_spline;
use super::items::Item;
use super::keys::SetAside;
use super::orbit::Orbit;
use super::surface::Grid;
use super::workbench::Workbench;

const SCENE: &str = r#"{
  "$schema": "schéma.json", "version": 1.0,
  "meshes": { "bar": { "extrude": { "shape": "box" } } },
  "splines": {
    "road": {
      "nodes": [
        { "position": [0, 0, 0], "handle_out": [2.0, 0, 0], "roll": 1e1 },
        { "position": [10.50, 0, 3] },
        { "scale": [2, 2], "position": [20, 1, 0], "handle_in": [-1, 0, 0], "handle_out": [3, 0, 0] },
        { "position": [30, 0, 0] }
      ]
    },
    "plan": { "file": "plan.csv" }
  },
  "bends": [
    { "mesh": "bar", "spline": "road", "fill": "repeat", "gap": 0.5, "chunk": 10 },
    { "mesh": "bar", "spline": "plan", "fill": null }
  ]
}
"#;

/// An open scene in a folder of its own, with its first spline selected.
struct Desk {
    folder: TempDir,
    bench: Workbench,
    orbit: Orbit,
    grid: Grid,
    set_aside: SetAside,
}

impl Desk {
    fn new() -> Self {
        Self::with(SCENE)
    }

    fn with(contents: impl AsRef<[u8]>) -> Self {
        Self::open(Some(contents.as_ref()))
    }

    /// With no contents, the scene's file does not exist.
    fn open(contents: Option<&[u8]>) -> Self {
        let folder = TempDir::new().unwrap();
        let write = |name: &str, contents: &[u8]| std::fs::write(folder.path().join(name), contents).unwrap();
        write("plan.csv", b"0,0,10\n30,0,10\n");
        write("hills.png", include_bytes!("../../../../../examples/scenes/hills.png"));
        write("tile.obj", b"v 0 0 -2\nv 0 0 2\nv 4 0 2\nv 4 0 -2\nf 1 2 3 4\n");
        contents.into_iter().for_each(|contents| write("scene.json", contents));
        let draft = Draft::open(&folder.path().join("scene.json")).unwrap();
        let bench = Workbench::new(draft, ReadOptions::default()).unwrap();
        let orbit = Orbit::new(DVec2::new(900.0, 600.0));
        let mut desk = Self { folder, bench, orbit, grid: Grid::default(), set_aside: SetAside::default() };
        desk.select_nodes([]);
        desk.frame();
        desk
    }

    /// Waits until the stage has caught up with the keys.
    fn settle(&mut self) -> &Workbench {
        self.bench.update();
        while self.bench.building().is_some() {
            std::thread::sleep(std::time::Duration::from_millis(1));
            self.bench.update();
        }
        &self.bench
    }

    fn frame(&mut self) {
        let stage = self.settle().stage().clone();
        self.orbit.frame(&stage.extent, stage.origin);
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn text(&self) -> &str {
        self.bench.draft.text()
    }

    fn json(&self) -> Value {
        serde_json::from_str(self.text()).unwrap()
    }

    fn on_disk(&self) -> String {
        std::fs::read_to_string(self.path("scene.json")).unwrap()
    }

    /// As another program would. Each use changes the file's size, so a coarse clock does no harm.
    fn change_on_disk(&mut self, name: &str, contents: &str) {
        std::fs::write(self.path(name), contents).unwrap();
        self.bench.follow_disk();
        self.settle();
    }

    fn road(&self) -> Spline {
        stated_spline(self.bench.draft.document(), "road").unwrap()
    }

    /// A spline as the last build made it.
    fn built(&mut self, name: &str) -> Spline {
        self.settle().stage().paths_of(name).next().unwrap().1.clone()
    }

    fn select_nodes(&mut self, nodes: impl IntoIterator<Item = usize>) {
        self.bench.draft.select(Selection::of_nodes("road", nodes));
    }

    fn move_node(&mut self, position: [f64; 3]) {
        super::nodes::edit(&mut self.bench.draft, |nodes, _| {
            nodes[1].position = position;
            Ok(())
        })
        .unwrap();
        self.bench.draft.commit().unwrap();
    }

    /// Sets keys as the panel does. A null removes one.
    fn set(&mut self, item: Item, changes: Value) {
        let old = item.values(self.bench.draft.document()).unwrap();
        let mut new = old.clone();
        new.extend(changes.as_object().unwrap().clone());
        new.retain(|key, _| changes.get(key) != Some(&json!(null)));
        self.set_aside.settle(item.keys(), &old, &mut new);
        self.bench.draft.step(|document, _| item.set_values(document, new)).unwrap();
    }

    fn undo(&mut self) {
        self.bench.draft.travel(Direction::Undo).unwrap();
    }

    fn undo_all(&mut self) {
        while self.bench.draft.can_travel(Direction::Undo) {
            self.undo();
        }
    }

    fn on_screen(&self, point: impl Into<DVec3>) -> DVec2 {
        self.orbit.project(point.into()).unwrap()
    }
}

fn spline(name: &str) -> Item {
    Item::Spline(name.into())
}
