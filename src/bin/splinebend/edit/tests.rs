//! Editing, with no window.

use std::path::PathBuf;

use glam::{DVec2, DVec3};
use splinebend::io::{ReadOptions, Scene};
use splinebend::{Node, Spline, WarningKind};
use tempfile::TempDir;

use super::baking::Baking;
use super::document::{Direction, Document, Selection, Trouble};
use super::nodes;
use super::orbit::Orbit;
use super::pointer::{Constraint, Drag, curve_at, grips};
use splinebend::io::document::{BendKeys, FillKey};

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

struct Desk {
    folder: TempDir,
    document: Document,
    orbit: Orbit,
}

impl Desk {
    fn edit_bend(&mut self, index: usize, change: impl FnOnce(&mut BendKeys)) -> crate::Result<()> {
        let mut keys = self.document.stage().bends[index].keys.clone();
        change(&mut keys);
        self.document.edit_bend(index, keys)
    }

    fn new() -> Self {
        Self::with(SCENE)
    }

    fn with(contents: impl AsRef<[u8]>) -> Self {
        let folder = TempDir::new().unwrap();
        std::fs::write(folder.path().join("plan.csv"), "0,10\n30,10\n").unwrap();
        std::fs::write(folder.path().join("scene.json"), contents).unwrap();
        let document = Document::open(&folder.path().join("scene.json"), ReadOptions::default()).unwrap();
        let mut orbit = Orbit::new(DVec2::new(900.0, 600.0));
        orbit.frame(document.stage()).unwrap();
        Self { folder, document, orbit }
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    fn on_disk(&self) -> String {
        std::fs::read_to_string(self.path("scene.json")).unwrap()
    }

    /// As another program would. Each use changes the file's size, so a coarse clock does no harm.
    fn change_on_disk(&mut self, name: &str, contents: &str) {
        std::fs::write(self.path(name), contents).unwrap();
        self.document.follow_disk();
    }

    fn road(&self) -> &Spline {
        self.document.stage().spline(0).unwrap()
    }

    fn move_node(&mut self, position: [f64; 3]) {
        self.document.edit_spline(|spline| spline.set_position(1, position)).unwrap();
        self.document.commit().unwrap();
    }

    /// Drags a grip of the road towards where `offset` would put it, and does not let go.
    fn drag(
        &mut self,
        node: usize,
        handle: Option<usize>,
        offset: DVec3,
        constraint: Constraint,
        is_alone: bool,
    ) {
        self.document.selection = Selection { spline: 0, node: handle.map(|_| node) };
        let from =
            grips(&self.document).find(|grip| (grip.node, grip.handle) == (node, handle)).unwrap().position;
        let pointer = |share: f64| self.orbit.project(from + offset * share).unwrap() + DVec2::new(2.0, -1.0);
        let drag = Drag::start(&mut self.document, &self.orbit, pointer(0.0)).unwrap();
        for share in [0.3, 1.4, 1.0] {
            drag.move_to(&mut self.document, &self.orbit, pointer(share), constraint, is_alone).unwrap();
        }
    }
}

#[test]
fn a_drag_is_live_is_one_step_and_changes_only_its_key() {
    let mut desk = Desk::new();
    desk.drag(1, None, DVec3::new(1.5, 0.0, -2.25), Constraint::Level, false);
    assert_eq!(desk.road().nodes()[1].position, [12.0, 0.0, 0.75]);
    assert!(desk.document.has_unsaved_edits() && desk.document.text() == SCENE);

    let edited = SCENE.replace("[10.50, 0, 3]", "[12, 0, 0.75]");
    desk.document.travel(Direction::Undo).unwrap();
    assert!(!desk.document.has_unsaved_edits() && !desk.document.can_travel(Direction::Undo));
    assert_eq!(desk.road().nodes()[1].position, [10.5, 0.0, 3.0]);
    desk.document.travel(Direction::Redo).unwrap();
    assert_eq!(desk.on_disk(), SCENE);
    desk.document.save().unwrap();
    assert_eq!(desk.on_disk(), edited);
    assert!(!desk.document.has_unsaved_edits());
    desk.document.travel(Direction::Undo).unwrap();
    assert!(desk.document.has_unsaved_edits());
}

#[test]
fn a_drag_keeps_to_its_constraint_and_can_be_cancelled() {
    let mut desk = Desk::new();
    desk.drag(1, None, DVec3::Y * 4.0, Constraint::Along(DVec3::Y), false);
    assert_eq!(desk.road().nodes()[1].position, [10.5, 4.0, 3.0]);
    desk.document.cancel().unwrap();
    assert_eq!(desk.road().nodes()[1].position, [10.5, 0.0, 3.0]);
    assert!(!desk.document.has_unsaved_edits());

    let (from, offset) = (DVec3::new(10.5, 0.0, 3.0), DVec3::new(1.0, 2.0, 3.0));
    desk.drag(1, None, offset, Constraint::Facing, false);
    let to = DVec3::from(desk.road().nodes()[1].position);
    assert!(desk.orbit.project(to).unwrap().distance(desk.orbit.project(from + offset).unwrap()) < 1.0);
    assert!((to - from).dot(desk.orbit.forward()).abs() < desk.orbit.point_size(from));
}

#[test]
fn handles_stay_mirrored_or_in_line_unless_moved_alone() {
    let handles_after = |node: usize, side: usize, offset: DVec3, is_alone: bool| {
        let mut desk = Desk::new();
        desk.drag(node, Some(side), offset, Constraint::Level, is_alone);
        desk.document.commit().unwrap();
        let Node { handle_in, handle_out, .. } = desk.road().nodes()[node];
        (handle_in, handle_out)
    };
    assert_eq!(handles_after(0, 1, DVec3::Z, false), (None, Some([2.0, 0.0, 1.0])));
    assert_eq!(handles_after(2, 1, DVec3::Z * 4.0, false), (Some([-0.6, 0.0, -0.8]), Some([3.0, 0.0, 4.0])));
    assert_eq!(handles_after(2, 1, DVec3::Z * 4.0, true), (Some([-1.0, 0.0, 0.0]), Some([3.0, 0.0, 4.0])));
    let (before, after) = handles_after(1, 0, DVec3::Z, false);
    let [before, after] = [before, after].map(|handle| DVec3::from(handle.unwrap()).normalize());
    assert!((before + after).length() < 1e-9, "an automatic node stays smooth");
}

#[test]
fn inserting_where_the_curve_is_clicked_keeps_the_shape() {
    let mut desk = Desk::new();
    let (before, clicked) = (desk.road().clone(), desk.road().station_at(15.0).unwrap().position.into());
    let (spline, parameter) =
        curve_at(&desk.document, &desk.orbit, desk.orbit.project(clicked).unwrap()).unwrap();
    nodes::insert(&mut desk.document, Some(parameter)).unwrap();
    assert_eq!(desk.document.selection, Selection { spline, node: Some(2) });
    assert!(clicked.distance(desk.road().nodes()[2].position.into()) < 0.02);
    for distance in (0..30).map(f64::from) {
        let [old, new] = [&before, desk.road()].map(|spline| spline.station_at(distance).unwrap());
        assert!(DVec3::from(old.position).distance(new.position.into()) < 1e-4);
    }
    assert_eq!(desk.document.text().lines().count(), SCENE.lines().count() + 1);
    assert_eq!(curve_at(&desk.document, &desk.orbit, DVec2::ZERO), None);
}

#[test]
fn nodes_are_added_at_either_end_and_deleted_down_to_two() {
    let mut desk = Desk::new();
    nodes::add(&mut desk.document, Some(DVec3::new(40.0, 0.0, 5.0))).unwrap();
    assert_eq!(
        desk.document.text(),
        SCENE.replace("0, 0] }\n      ]", "0, 0] },\n        { \"position\": [40, 0, 5] }\n      ]")
    );
    nodes::delete(&mut desk.document).unwrap();
    assert_eq!(desk.document.text(), SCENE);

    desk.document.selection.node = Some(0);
    assert_eq!(format!("{:.1}", desk.road().length() / 3.0), "10.4");
    nodes::add(&mut desk.document, None).unwrap();
    assert!(
        desk.document.text().contains(r#"{ "position": [-10.4, 0, 0], "roll": 10 },"#),
        "{}",
        desk.document.text()
    );
    (0..3).for_each(|_| nodes::delete(&mut desk.document).unwrap());
    assert!(nodes::delete(&mut desk.document).unwrap_err().to_string().contains("node"));
    assert_eq!(desk.road().nodes().len(), 2);
}

#[test]
fn random_edits_are_written_as_they_were_shown_and_all_undo() {
    let (mut desk, mut random) = (Desk::new(), fastrand::Rng::with_seed(7));
    for _ in 0..60 {
        let index = random.usize(..desk.road().nodes().len());
        desk.document.selection.node = Some(index);
        let mut vector = || [0; 3].map(|_| f64::from(random.i32(1..400)) / 8.0);
        let (node, [a, b]) = (desk.road().nodes()[index], [vector(), vector()]);
        let edit = |spline: &mut Spline| match random.u8(..6) {
            0 => spline.insert(index, Node::new(a).with_handle_in(b)),
            1 if spline.nodes().len() > 3 => spline.remove(index).map(drop),
            2 => spline.set_node(index, node.with_scale([0.5, 0.25]).with_up(a)),
            3 => spline.set_node(index, Node::new(node.position)),
            4 => spline.set_options(spline.options().with_closed(!spline.options().closed)),
            _ => spline.set_position(index, a),
        };
        desk.document.edit_spline(edit).unwrap();
        let shown = desk.road().clone();
        desk.document.save().unwrap();
        let saved = Scene::read(desk.path("scene.json"), ReadOptions::default()).unwrap();
        let saved = saved.set().spline(saved.splines().next().unwrap().1).unwrap();
        assert_eq!((saved.nodes(), saved.options()), (shown.nodes(), shown.options()));
    }
    while desk.document.can_travel(Direction::Undo) {
        desk.document.travel(Direction::Undo).unwrap();
    }
    assert_eq!(desk.document.text(), SCENE);
}

#[test]
fn a_bend_loses_the_keys_that_its_new_fill_rules_out() {
    let mut desk = Desk::new();
    desk.edit_bend(0, |keys| (keys.fill, keys.count, keys.end) = (Some(FillKey::Fit), Some(3.0), Some(9.0)))
        .unwrap();
    desk.document.commit().unwrap();
    let keys = r#""fit", "chunk": 10, "count": 3, "end": 9"#;
    assert_eq!(desk.document.text(), SCENE.replace(r#""repeat", "gap": 0.5, "chunk": 10"#, keys));
    let stage = desk.document.stage();
    assert_eq!(
        (stage.bends[0].parts.len(), stage.set.bend(stage.bends[0].parts[0]).unwrap().end),
        (1, Some(9.0))
    );
    assert_eq!(stage.set.copy_count(stage.bends[0].parts[0]), Ok(3));
}

#[test]
fn trying_other_settings_and_coming_back_loses_no_key() {
    let mut desk = Desk::with(SCENE.replace("\"gap\": 0.5", "\"gap\": 0.5, \"end\": 9"));
    let stated = desk.document.stage().bends[0].keys.clone();
    for (fill, per_curve) in [(FillKey::Once, None), (FillKey::Fit, Some(true)), (FillKey::Repeat, None)] {
        desk.edit_bend(0, |keys| (keys.fill, keys.per_curve) = (Some(fill), per_curve)).unwrap();
        desk.document.commit().unwrap();
    }
    assert_eq!(desk.document.stage().bends[0].keys.clone(), stated);
}

#[test]
fn the_stated_nodes_of_a_spline_with_steps_are_the_ones_to_edit() {
    let scene = SCENE.replace("\"road\": {", "\"road\": { \"offset\": { \"up\": 2 }, \"sag\": 1,");
    let mut desk = Desk::with(scene.clone());
    assert_eq!(desk.road().nodes().len(), 4);
    desk.document.edit_spline(|spline| spline.set_position(3, [31.0, 0.0, 0.0])).unwrap();
    desk.document.commit().unwrap();
    assert_eq!(desk.document.text(), scene.replace("[30, 0, 0]", "[31, 0, 0]"));
    let stage = desk.document.stage();
    let end = stage.set.spline(stage.splines[0].result).unwrap().nodes().last().unwrap().position;
    assert!((end[0] - 31.0).abs() < 0.5 && (end[1] - 2.0).abs() < 0.1, "{end:?}");
}

#[test]
fn a_reload_keeps_the_same_spline_selected() {
    let mut desk = Desk::new();
    desk.document.selection.node = Some(3);
    desk.change_on_disk(
        "scene.json",
        &SCENE.replace("\"road\": {", r#""new": { "file": "plan.csv" }, "road": {"#),
    );
    assert_eq!(desk.document.selection, Selection { spline: 1, node: Some(3) });
}

#[test]
fn saving_heeds_a_read_only_file_and_hides_no_trouble() {
    let mut desk = Desk::new();
    desk.move_node([9.0, 9.0, 9.0]);
    desk.change_on_disk("plan.csv", "");
    desk.document.save().unwrap();
    assert!(matches!(desk.document.trouble(), Some(Trouble::Broken(why)) if why.contains("plan.csv")));

    let mut permissions = desk.path("scene.json").metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(desk.path("scene.json"), permissions).unwrap();
    assert!(desk.document.save().unwrap_err().to_string().contains("read-only"));
}

#[test]
fn an_edit_that_is_refused_changes_nothing() {
    let mut desk = Desk::new();
    let old = desk.document.stage().bends[0].keys.clone();
    assert!(desk.edit_bend(0, |keys| (keys.start, keys.end) = (Some(5.0), Some(1.0))).is_err());
    assert!(desk.edit_bend(1, |keys| (keys.fill, keys.count) = (Some(FillKey::Fit), Some(1e6))).is_err());
    assert!(desk.document.edit_spline(|spline| spline.set_position(0, [f64::NAN; 3])).is_err());
    desk.document
        .edit_spline(|spline| (0..4).try_for_each(|index| spline.set_node(index, Node::new([0.0; 3]))))
        .unwrap();
    assert!(desk.document.commit().unwrap_err().to_string().contains("no length"));
    desk.document.selection.spline = 1;
    assert!(nodes::add(&mut desk.document, None).unwrap_err().to_string().contains("splinebend import"));

    assert_eq!(
        (desk.road().nodes()[3].position, desk.document.stage().bends[0].keys.clone()),
        ([30.0, 0.0, 0.0], old)
    );
    assert!(!desk.document.has_unsaved_edits() && !desk.document.can_travel(Direction::Undo));
}

#[test]
fn warnings_follow_the_edits() {
    let mut desk = Desk::new();
    let inside_out = |desk: &Desk| {
        let mut warnings = desk.document.stage().warnings.iter();
        let found = warnings.find(|found| found.warning.kind == WarningKind::InsideOut)?;
        Some((found.bend, found.spline, found.warning.start > 25.0))
    };
    assert_eq!(inside_out(&desk), None);
    desk.document
        .edit_spline(|spline| spline.set_node(3, spline.nodes()[3].with_scale([-1.0, 1.0])))
        .unwrap();
    desk.document.commit().unwrap();
    assert_eq!(inside_out(&desk), Some((0, 0, true)));
}

#[test]
fn it_follows_the_disk_and_keeps_the_last_good_scene() {
    let mut desk = Desk::new();
    desk.document.selection.node = Some(3);
    desk.change_on_disk("scene.json", &SCENE.replace(",\n        { \"position\": [30, 0, 0] }", ""));
    assert_eq!((desk.road().nodes().len(), desk.document.selection.node), (3, None));
    assert!(!desk.document.has_unsaved_edits());

    desk.change_on_disk("scene.json", &SCENE[..200]);
    assert!(matches!(desk.document.trouble(), Some(Trouble::Broken(why)) if why.contains("ends early")));
    desk.change_on_disk("scene.json", &SCENE.replace("plan.csv", "later.csv"));
    assert!(matches!(desk.document.trouble(), Some(Trouble::Broken(why)) if why.contains("later.csv")));
    assert_eq!(desk.road().nodes().len(), 3);

    for (points, length) in [("0,0\n7,0\n", 7.0), ("0,0\n12,0\n", 12.0)] {
        desk.change_on_disk("later.csv", points);
        assert_eq!(
            (desk.document.trouble(), desk.document.stage().spline(1).unwrap().length()),
            (None, length)
        );
    }
}

#[test]
fn neither_side_of_a_conflict_is_lost_unasked() {
    let theirs = SCENE.replace("[30, 0, 0]", "[300, 0, 0]");
    let mut desk = Desk::new();
    desk.move_node([9.0, 9.0, 9.0]);
    let mine = desk.document.text().to_owned();
    std::fs::write(desk.path("scene.json"), &theirs).unwrap();
    assert!(desk.document.save().is_err());
    desk.document.follow_disk();
    assert_eq!(
        (desk.document.trouble(), desk.document.text(), desk.on_disk()),
        (Some(&Trouble::Conflict), &*mine, theirs.clone())
    );

    desk.document.load_from_disk().unwrap();
    assert_eq!((desk.document.trouble(), desk.document.text()), (None, &*theirs));
    desk.document.travel(Direction::Undo).unwrap();
    desk.change_on_disk("scene.json", SCENE);
    desk.document.pass_over_disk().unwrap();
    desk.document.save().unwrap();
    assert_eq!(desk.on_disk(), mine);
}

#[test]
fn a_deleted_file_can_be_saved_again() {
    let mut desk = Desk::new();
    std::fs::remove_file(desk.path("scene.json")).unwrap();
    desk.document.follow_disk();
    assert!(desk.document.trouble().is_some());
    desk.document.save().unwrap();
    assert_eq!((desk.document.trouble(), &*desk.on_disk()), (None, SCENE));
}

#[test]
fn saving_keeps_the_encoding_and_the_line_ends() {
    let encodings: [fn(String) -> Vec<u8>; 4] = [
        |text| format!("\u{feff}{}", text.replace('\n', "\r\n")).into(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        |text| text.chars().map(|c| c as u8).collect(),
    ];
    for encode in encodings {
        let mut desk = Desk::with(encode(SCENE.into()));
        desk.move_node([9.0, 9.0, 9.0]);
        desk.document.save().unwrap();
        assert_eq!(
            std::fs::read(desk.path("scene.json")).unwrap(),
            encode(SCENE.replace("10.50, 0, 3", "9, 9, 9"))
        );
    }
}

#[test]
fn a_bake_has_the_unsaved_edits() {
    let mut desk = Desk::new();
    desk.move_node([10.0, 50.0, 0.0]);
    assert!(Baking::start(&desk.document, desk.path("out.obj")).finish().unwrap().starts_with("wrote"));
    let obj = std::fs::read_to_string(desk.path("out.obj")).unwrap();
    let heights = obj.lines().filter_map(|line| line.strip_prefix("v ")?.split(' ').nth(1)?.parse().ok());
    assert!((heights.fold(0.0, f64::max) - 50.5).abs() < 0.3);
    assert!(Baking::start(&desk.document, desk.path("scene.json")).finish().is_err());
}

#[test]
fn the_view_frames_pans_and_zooms_about_the_pointer() {
    let Desk { mut orbit, document, .. } = Desk::with(SCENE.replace("[30, 0, 0]", "[30, 40, -20]"));
    for grip in grips(&document) {
        let at = orbit.project(grip.position).unwrap();
        assert!(at.cmpgt(DVec2::ZERO).all() && at.cmplt(orbit.size).all(), "{at} is out of view");
    }
    let (point, dragged) = (orbit.target, DVec2::new(120.0, -70.0));
    orbit.turn(dragged);
    orbit.pan(dragged);
    let (at, size) = (orbit.project(point).unwrap(), orbit.point_size(point));
    assert!(at.distance(0.5 * orbit.size + dragged) < 1e-9);
    orbit.zoom(2.0, at);
    assert!(
        orbit.project(point).unwrap().distance(at) < 1e-9
            && (size / orbit.point_size(point) - 2.0).abs() < 1e-9
    );
}
