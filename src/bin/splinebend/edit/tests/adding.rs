//! Starting from nothing.

use super::*;
use crate::edit::adding::{self, Role};
use crate::edit::pointer::Drawing;

impl Desk {
    /// As if it were dropped on the window.
    fn drop_file(&mut self, name: &str) {
        let file = self.path(name);
        adding::file(&mut self.bench, &file, Role::of(&file).unwrap()).unwrap();
        self.frame();
    }

    /// Clicks where each point is on the screen, and returns how far the drawing has got.
    fn draw(&mut self, points: &[DVec3]) -> Option<Drawing> {
        points.iter().try_fold(Drawing::Begun, |drawing, &point| {
            let pointer = self.on_screen(point);
            self.bench.update();
            drawing.click(&mut self.bench, &self.orbit, self.grid, pointer).unwrap()
        })
    }
}

#[test]
fn with_no_ground_clicks_land_on_the_grid_and_one_on_the_first_node_closes_a_loop() {
    let mut desk = Desk::open(None);
    desk.grid.snaps = true;
    let points = [[-5.2, 0.0, 0.3], [4.9, 0.0, -0.4], [0.2, 0.0, 6.1], [-5.0, 0.0, 0.0]].map(DVec3::from);
    assert_eq!(desk.draw(&points), None);
    let nodes = [[-5, 0, 0], [5, 0, 0], [0, 0, 6]].map(|position| json!({ "position": position }));
    assert_eq!(desk.json()["splines"], json!({ "path": { "closed": true, "frame": "up", "nodes": nodes } }));
    assert!(!desk.path("scene.json").exists());
}

#[test]
fn a_road_with_posts_needs_no_key_to_be_set_and_all_of_it_undoes() {
    let mut desk = Desk::open(None);
    let empty = desk.text().to_owned();
    desk.drop_file("hills.png");
    desk.drop_file("tile.obj");
    desk.orbit.look_from(0.0, 1.0);
    let ground = desk.bench.stage().ground.clone().unwrap();
    let points = [[10.0, 80.0], [45.0, 55.0], [90.0, 60.0]]
        .map(|[x, z]| DVec3::new(x, ground.height_at(x, z).unwrap(), z));
    assert_eq!(desk.draw(&points), Some(Drawing::Spline("path".into())));
    for (node, point) in desk.bench.draft.selected_spline_nodes().iter().zip(points) {
        assert!(point.distance(node.position.into()) < 0.1, "{:?} is not at {point}", node.position);
    }
    adding::bend(&mut desk.bench, "tile", "path", false).unwrap();
    adding::spline_beside(&mut desk.bench, "path").unwrap();
    adding::shape(&mut desk.bench, splinebend::io::document::ShapeKey::Box).unwrap();
    desk.settle();
    adding::bend(&mut desk.bench, "box", "path edge", true).unwrap();

    assert_eq!(desk.settle().fault(), None);
    assert!(
        desk.bench.stage().warnings.is_empty() && desk.bench.stage().notes.is_empty(),
        "{:?}",
        desk.bench.stage().notes
    );
    let scene = desk.json();
    assert_eq!(scene["splines"]["path edge"], json!({ "from": "path", "offset": { "edge": 2 } }));
    assert_eq!(
        scene["bends"][0],
        json!({ "mesh": "tile", "spline": "path", "fill": "fit", "slice": 0.02, "carve": {} })
    );
    assert_eq!(scene["bends"][1]["place"], json!({ "every": 4 }));

    desk.bench.draft.step(|document, _| Item::Mesh("hills".into()).remove(document)).unwrap();
    assert!(desk.settle().fault().is_none() && desk.bench.stage().ground.is_none());
    desk.undo_all();
    assert_eq!(desk.text(), empty);
}

#[test]
fn a_dropped_file_is_told_by_its_extension() {
    let mut desk = Desk::with(r#"{"version":2}"#);
    ["plan.csv", "plan.csv", "tile.obj"].into_iter().for_each(|name| desk.drop_file(name));
    let splines = json!({ "plan": { "file": "plan.csv" }, "plan 2": { "file": "plan.csv" } });
    assert_eq!(
        desk.json(),
        json!({ "version": 2, "splines": splines, "meshes": { "tile": { "file": "tile.obj" } } })
    );
    assert_eq!(["A.GLB", "notes.docx"].map(|name| Role::of(name.as_ref())), [Some(Role::Mesh), None]);
}
