//! Changing, renaming, duplicating and removing meshes, splines and bends.

use splinebend::WarningKind;

use super::*;
use crate::edit::jobs;

const FENCE: &str = r#"{
  "version": 2,
  "meshes": { "post": { "extrude": { "shape": "box" } }, "bar": { "extrude": { "shape": "tube" } } },
  "splines": { "plan": { "file": "plan.csv", "sag": 0.5 }, "side": { "from": "plan", "offset": { "side": 2 } } },
  "bends": [
    { "mesh": "post", "spline": "side", "place": "nodes" },
    { "mesh": "bar", "spline": "side", "fill": "fit", "between": ["post"], "variants": ["post"], "order": "cycle" },
    { "mesh": "bar", "spline": "plan", "name": "top" }
  ]
}"#;

impl Desk {
    fn rename(&mut self, item: Item, name: &str) -> crate::Result<Item> {
        self.bench.draft.step(|document, _| item.rename(document, name))
    }

    fn remove(&mut self, item: Item) -> usize {
        self.bench.draft.step(|document, _| item.remove(document)).unwrap()
    }

    fn make_nodes(&mut self, name: &str) {
        jobs::make_nodes(&self.bench, name.into()).finish().unwrap().apply(&mut self.bench).unwrap();
        assert_eq!(self.settle().fault(), None);
    }
}

#[test]
fn a_new_name_reaches_everything_that_used_the_old() {
    let mut desk = Desk::with(FENCE);
    assert_eq!(desk.rename(Item::Mesh("post".into()), "p\"ole").unwrap(), Item::Mesh("p\"ole".into()));
    desk.rename(spline("plan"), "route").unwrap();
    let renamed = FENCE.replace("\"post\"", r#""p\"ole""#).replace("\"plan\"", "\"route\"");
    assert_eq!(desk.text(), renamed);
    desk.rename(Item::Bend(0), "row").unwrap();
    assert_eq!(desk.json()["bends"][1]["between"], json!(["row"]));
    assert_eq!(desk.settle().fault(), None);
    assert!(["side", ""].iter().all(|name| desk.rename(spline("route"), name).is_err()));
    desk.undo_all();
    assert_eq!(desk.text(), FENCE);
}

#[test]
fn a_duplicate_has_a_name_of_its_own() {
    let mut desk = Desk::with(FENCE);
    for item in [Item::Mesh("bar".into()), spline("side"), spline("side"), Item::Bend(0)] {
        desk.bench.draft.step(|document, _| item.duplicate(document)).unwrap();
    }
    let scene = desk.json();
    assert_eq!(
        (&scene["meshes"]["bar 2"], &scene["splines"]["side 3"]),
        (&scene["meshes"]["bar"], &scene["splines"]["side"])
    );
    assert_eq!(
        scene["bends"][1],
        json!({ "name": "post 2", "mesh": "post", "spline": "side", "place": "nodes" })
    );
    assert!(FENCE.lines().filter(|line| line.contains("\"mesh\"")).all(|line| desk.text().contains(line)));
    assert_eq!(desk.settle().fault(), None);
}

#[test]
fn removing_takes_what_needed_it_and_leaves_a_scene_that_builds() {
    let mut desk = Desk::with(FENCE);
    assert_eq!(desk.remove(Item::Mesh("post".into())), 2);
    assert_eq!(desk.json()["bends"][0], json!({ "mesh": "bar", "spline": "side", "fill": "fit" }));
    assert_eq!(desk.settle().fault(), None);
    desk.undo();
    assert_eq!(desk.remove(spline("plan")), 5);
    assert_eq!((&desk.json()["splines"], &desk.json()["bends"]), (&json!({}), &json!([])));
    desk.undo();
    assert_eq!(desk.text(), FENCE);
}

#[test]
fn a_files_paths_become_nodes_with_the_same_result() {
    let mut desk = Desk::with(FENCE);
    let before = desk.built("side");
    desk.make_nodes("plan");
    assert_eq!(
        desk.json()["splines"]["plan"]["nodes"],
        json!([{ "position": [0, 0, 10] }, { "position": [30, 0, 10] }])
    );
    assert_eq!(desk.built("side").nodes(), before.nodes());
    desk.undo();

    desk.change_on_disk("plan.csv", "path,x,y,z\na,0,0,0\na,9,0,0\nb,0,0,7\nb,5,0,7\nb,9,0,9\n");
    desk.set(spline("plan"), json!({ "columns": { "path": "path" } }));
    let vertices = desk.settle().stage().vertices;
    desk.make_nodes("plan");
    let names = Vec::from_iter(desk.bench.draft.document().splines.iter().map(|(name, _)| name));
    assert_eq!(names, ["plan/a", "side/a", "plan/b", "side/b"]);
    assert_eq!((desk.bench.stage().vertices, desk.bench.guides()["plan/b"].nodes.len()), (vertices, 3));
}

#[test]
fn a_map_stays_where_it_was_when_another_becomes_nodes() {
    let mut desk = Desk::with(
        r#"{ "version": 2, "splines": { "a": { "file": "a.csv" }, "b": { "file": "b.csv" }, "far": { "file": "far.csv" } } }"#,
    );
    desk.change_on_disk("a.csv", "lat,lon\n50,8\n50.001,8\n");
    desk.change_on_disk("b.csv", "lat,lon\n50,8.002\n50.001,8.002\n");
    desk.change_on_disk("far.csv", "lat,lon\n-30,100\n-30.001,100\n");
    let (before, far) = (desk.built("b"), desk.built("far"));
    desk.make_nodes("a");
    assert!(before.nodes()[0].position[0] > 100.0 && desk.built("b").nodes() == before.nodes());
    assert_eq!(desk.built("far").nodes(), far.nodes());
}

#[test]
fn a_bend_loses_the_keys_that_its_new_fill_rules_out() {
    let mut desk = Desk::new();
    desk.set(Item::Bend(0), json!({ "fill": "fit", "count": 3, "end": 9 }));
    let keys = r#""fit", "chunk": 10, "count": 3, "end": 9"#;
    assert_eq!(desk.text(), SCENE.replace(r#""repeat", "gap": 0.5, "chunk": 10"#, keys));
    let stage = desk.settle().stage();
    let parts =
        stage.bends[0].iter().map(|&part| (stage.set.bend(part).unwrap().end, stage.set.copy_count(part)));
    assert_eq!(Vec::from_iter(parts), [(Some(9.0), Ok(3))]);
}

#[test]
fn trying_other_settings_and_coming_back_loses_no_key() {
    let mut desk = Desk::with(SCENE.replace("\"gap\": 0.5", "\"gap\": 0.5, \"end\": 9"));
    let stated = desk.bench.draft.document().clone();
    for changes in [
        json!({ "fill": "once" }),
        json!({ "fill": "fit", "per_curve": true }),
        json!({ "fill": "repeat", "per_curve": null }),
        json!({ "place": "nodes" }),
        json!({ "place": null }),
    ] {
        desk.set(Item::Bend(0), changes);
        assert_eq!(desk.settle().fault(), None);
    }
    assert_eq!(*desk.bench.draft.document(), stated);
}

#[test]
fn keys_that_cannot_be_built_are_kept_with_the_reason_and_the_last_good_stage() {
    let mut desk = Desk::new();
    let vertices = desk.bench.stage().vertices;
    desk.set(Item::Bend(0), json!({ "start": 5, "end": 1 }));
    assert!(desk.settle().fault().unwrap().contains("start") && desk.bench.stage().vertices == vertices);
    desk.set(Item::Bend(0), json!({ "end": 8 }));
    assert!(desk.settle().fault().is_none() && desk.bench.stage().vertices < vertices);
}

#[test]
fn warnings_follow_the_edits() {
    let mut desk = Desk::new();
    let inside_out = |desk: &mut Desk| {
        let mut warnings = desk.settle().stage().warnings.iter();
        let found = warnings.find(|found| found.warning.kind == WarningKind::InsideOut)?;
        Some((found.bend, found.warning.start > 25.0))
    };
    assert_eq!(inside_out(&mut desk), None);
    let edited = crate::edit::nodes::edit(&mut desk.bench.draft, |nodes, _| {
        nodes[3].scale = Some([-1.0, 1.0]);
        Ok(())
    });
    edited.unwrap();
    assert_eq!(inside_out(&mut desk), Some((0, true)));
}

#[test]
fn bends_that_share_a_name_are_told_apart_by_their_splines() {
    let other = r#"{ "mesh": "post", "spline": "plan", "place": "nodes" }, { "mesh": "bar", "spline": "plan", "between": ["post"] }"#;
    let mut desk = Desk::with(FENCE.replace(r#"{ "mesh": "bar", "spline": "plan", "name": "top" }"#, other));
    let between = |desk: &Desk| {
        Vec::from_iter(desk.bench.draft.document().bends.iter().flat_map(|bend| bend.between.clone()))
    };
    desk.rename(Item::Bend(0), "row").unwrap();
    assert_eq!(between(&desk), ["row", "post"]);
    desk.undo();
    desk.remove(Item::Bend(0));
    assert_eq!((between(&desk), desk.settle().fault()), (vec!["post".into()], None));
}

#[test]
fn a_key_that_says_no_goes_when_it_is_ruled_out() {
    let mut desk = Desk::new();
    let bar = || Item::Mesh("bar".into());
    let outline = json!([[0.0, 0.0], [1.0, 0.0], [1.0, 1.0]]);
    desk.set(bar(), json!({ "extrude": { "points": outline, "closed": false } }));
    desk.set(bar(), json!({ "extrude": { "points": outline, "closed": false, "shape": "tube" } }));
    desk.set(Item::Bend(1), json!({ "rigid": false, "corner": "cut" }));
    desk.set(Item::Bend(1), json!({ "place": "nodes" }));
    assert_eq!(desk.json()["meshes"]["bar"], json!({ "extrude": { "shape": "tube" } }));
    assert_eq!(desk.settle().fault(), None);
}
