//! Picking, dragging and the view.

use splinebend::Node;

use super::*;
use crate::edit::mirror::Mirror;
use crate::edit::pointer::{Constraint, Drag, click, grips, select_within, selection_extent};

impl Desk {
    /// Drags a grip of the road towards where `offset` would put it, and does not let go.
    fn drag(
        &mut self,
        node: usize,
        handle: Option<usize>,
        offset: DVec3,
        constraint: Constraint,
        is_alone: bool,
    ) {
        if handle.is_some() {
            self.select_nodes([node]);
        }
        self.bench.update();
        let (orbit, shown) = (self.orbit, grips(&self.bench, &self.orbit));
        let from = shown.iter().find(|grip| (grip.node, grip.handle) == (node, handle)).unwrap().position;
        let pointer = |share: f64| orbit.project(from + offset * share).unwrap() + DVec2::new(2.0, -1.0);
        let drag = Drag::start(&mut self.bench, &orbit, pointer(0.0)).unwrap();
        for share in [0.3, 1.4, 1.0] {
            drag.move_to(&mut self.bench, &orbit, pointer(share), constraint, self.grid, is_alone).unwrap();
        }
    }

    fn click(&mut self, point: impl Into<DVec3>, is_adding: bool, is_double: bool) -> Selection {
        let pointer = self.on_screen(point);
        click(&mut self.bench, &self.orbit, pointer, is_adding, is_double).unwrap();
        self.bench.draft.selection().clone()
    }
}

#[test]
fn a_drag_is_live_is_one_step_and_changes_only_its_key() {
    let mut desk = Desk::new();
    desk.drag(1, None, DVec3::new(1.5, 0.0, -2.25), Constraint::Level, false);
    assert_eq!(desk.road().nodes()[1].position, [12.0, 0.0, 0.75]);
    assert!(desk.bench.draft.has_unsaved_edits() && desk.text() == SCENE);

    desk.undo();
    assert!(!desk.bench.draft.has_unsaved_edits() && !desk.bench.draft.can_travel(Direction::Undo));
    assert_eq!(desk.road().nodes()[1].position, [10.5, 0.0, 3.0]);
    desk.bench.draft.travel(Direction::Redo).unwrap();
    assert_eq!(desk.on_disk(), SCENE);
    desk.bench.draft.save().unwrap();
    assert_eq!(desk.on_disk(), SCENE.replace("[10.50, 0, 3]", "[12, 0, 0.75]"));
    assert!(!desk.bench.draft.has_unsaved_edits());
    desk.undo();
    assert!(desk.bench.draft.has_unsaved_edits());
}

#[test]
fn a_drag_keeps_to_its_constraint_and_can_be_cancelled() {
    let mut desk = Desk::new();
    desk.drag(1, None, DVec3::Y * 4.0, Constraint::Along(DVec3::Y), false);
    assert_eq!(desk.road().nodes()[1].position, [10.5, 4.0, 3.0]);
    desk.bench.draft.cancel();
    assert_eq!(desk.road().nodes()[1].position, [10.5, 0.0, 3.0]);
    assert!(!desk.bench.draft.has_unsaved_edits());

    let (from, offset) = (DVec3::new(10.5, 0.0, 3.0), DVec3::new(1.0, 2.0, 3.0));
    desk.drag(1, None, offset, Constraint::Natural, false);
    let to = DVec3::from(desk.road().nodes()[1].position);
    assert!(desk.on_screen(to).distance(desk.on_screen(from + offset)) < 1.0);
    assert!((to - from).dot(desk.orbit.forward()).abs() < desk.orbit.point_size(from));

    let mut level = Desk::with(SCENE.replace("[20, 1, 0]", "[20, 0, 0]"));
    level.drag(1, None, DVec3::Z * 2.0, Constraint::Natural, false);
    assert_eq!(level.road().nodes()[1].position, [10.5, 0.0, 5.0]);
}

#[test]
fn handles_stay_mirrored_or_in_line_unless_moved_alone() {
    let handles_after = |node: usize, side: usize, offset: DVec3, is_alone: bool| {
        let mut desk = Desk::new();
        desk.drag(node, Some(side), offset, Constraint::Level, is_alone);
        desk.bench.draft.commit().unwrap();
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
fn selected_nodes_move_together_and_the_held_one_snaps() {
    let mut desk = Desk::new();
    let corners = [desk.on_screen([10.5, 0.0, 3.0]) - DVec2::new(20.0, 200.0), desk.orbit.size];
    select_within(&mut desk.bench, &desk.orbit, corners);
    assert_eq!(desk.bench.draft.selection().nodes, [1, 2, 3]);
    assert_eq!(desk.click([20.0, 1.0, 0.0], true, false).nodes, [1, 3]);
    assert_eq!(desk.click([0.0; 3], true, false).nodes, [1, 3, 0]);

    desk.grid = Grid { spacing: 2.0, snaps: true };
    desk.drag(1, None, DVec3::new(1.2, 0.0, 2.6), Constraint::Level, false);
    let positions = Vec::from_iter(desk.road().nodes().iter().map(|node| node.position));
    assert_eq!(positions, [[1.5, 0.0, 3.0], [12.0, 0.0, 6.0], [20.0, 1.0, 0.0], [31.5, 0.0, 3.0]]);
    desk.undo();
    assert_eq!((desk.text(), desk.bench.draft.can_travel(Direction::Undo)), (SCENE, false));
}

#[test]
fn a_click_selects_the_bend_in_front_or_a_bare_curve_or_the_scene() {
    let mut desk = Desk::with(
        SCENE.replace("\"plan\": {", r#""high": { "from": "plan", "offset": { "up": 9 } }, "plan": {"#),
    );
    assert_eq!(desk.click([15.0, 0.5, 10.2], false, false).item, Item::Bend(1));
    assert_eq!(desk.click(desk.road().station_at(6.5).unwrap().position, false, false).item, Item::Bend(0));
    assert_eq!(desk.click([27.0, 9.0, 10.0], false, false).item, spline("high"));
    assert_eq!(desk.click([15.0, 0.0, 14.0], false, false).item, Item::Scene);
}

#[test]
fn a_double_click_on_the_curve_inserts_a_node_and_keeps_the_shape() {
    let mut desk = Desk::new();
    let (before, clicked) = (desk.road(), DVec3::from(desk.road().station_at(15.0).unwrap().position));
    assert_eq!(desk.click(clicked, false, true), Selection::of_nodes("road", [2]));
    assert!(clicked.distance(desk.road().nodes()[2].position.into()) < 0.02);
    for distance in (0..30).map(f64::from) {
        let [old, new] = [&before, &desk.road()].map(|spline| spline.station_at(distance).unwrap());
        assert!(DVec3::from(old.position).distance(new.position.into()) < 1e-4);
    }
    assert_eq!(desk.text().lines().count(), SCENE.lines().count() + 1);
    assert!(
        desk.text().contains("[10.50, 0, 3]")
            && desk.text().contains(r#"{ "scale": [2, 2], "position": [20, 1, 0]"#)
    );
}

#[test]
fn a_mesh_follows_a_drag_at_once_and_what_is_derived_follows_before_it_ends() {
    let mut desk =
        Desk::with(SCENE.replace(r#""file": "plan.csv""#, r#""from": "road", "offset": { "up": 2 }"#));
    let mut mirror = Mirror::default();
    assert_eq!([(); 2].map(|()| mirror.follow(&desk.bench).unwrap()), [true, false]);
    desk.drag(3, None, DVec3::X * 5.0, Constraint::Along(DVec3::X), false);
    desk.bench.update();
    assert!(!desk.bench.is_up_to_date() && mirror.follow(&desk.bench).unwrap());
    let drawn =
        mirror.set.splines().map(|id| mirror.set.spline(id).unwrap().nodes().last().unwrap().position);
    assert!(Vec::from_iter(drawn).contains(&[35.0, 0.0, 0.0]));

    let end = DVec3::from(desk.built("plan").nodes().last().unwrap().position);
    assert!(end.distance(DVec3::new(35.0, 2.0, 0.0)) < 0.5 && desk.text().contains("[30, 0, 0]"), "{end}");
    mirror.follow(&desk.bench).unwrap();
    let stage = desk.bench.stage();
    assert_eq!(
        (mirror.set.bends().len(), mirror.set.meshes().len()),
        (stage.set.bends().len(), stage.set.meshes().len())
    );
}

#[test]
fn a_draped_splines_nodes_are_shown_and_dragged_on_the_ground() {
    let ground = r#""ground": "hills", "meshes": { "hills": { "heightmap": { "file": "hills.png", "size": [40, 6, 40] } },"#;
    let scene = SCENE.replace("\"meshes\": {", ground).replace("\"road\": {", "\"road\": { \"drape\": {},");
    let mut desk = Desk::with(&scene);
    desk.orbit.look_from(0.0, 1.0);
    let ground = desk.bench.stage().ground.clone().unwrap();
    let [from, to] =
        [[10.5, 3.0], [14.0, 22.0]].map(|[x, z]| DVec3::new(x, ground.height_at(x, z).unwrap(), z));
    assert!(from.y > 0.5 && desk.bench.guides()["road"].nodes[1] == from);
    desk.drag(1, None, to - from, Constraint::Natural, false);
    desk.bench.draft.commit().unwrap();
    assert_eq!(desk.text(), scene.replace("[10.50, 0, 3]", "[14, 0, 22]"));
}

#[test]
fn crowded_nodes_are_thinned_out_until_the_view_frames_them() {
    let node = |index: i32| json!({ "position": [5 * index, 0, 0] });
    let nodes = Vec::from_iter((0..1000).map(node));
    let mut desk = Desk::with(json!({ "version": 2, "splines": { "road": { "nodes": nodes } } }).to_string());
    desk.select_nodes([500]);
    let shown = |desk: &Desk| Vec::from_iter(grips(&desk.bench, &desk.orbit).iter().map(|grip| grip.node));
    assert!(shown(&desk).len() < 30 && shown(&desk).contains(&500), "{:?}", shown(&desk));

    desk.orbit.frame(&selection_extent(&desk.bench).unwrap().unwrap(), desk.bench.stage().origin);
    assert!((498..=502).all(|node| shown(&desk).contains(&node)));
    assert!(desk.on_screen([2500.0, 0.0, 0.0]).distance(0.5 * desk.orbit.size) < 60.0);
}

#[test]
fn the_view_frames_pans_and_zooms_about_the_pointer() {
    let Desk { mut orbit, bench, .. } = Desk::with(SCENE.replace("[30, 0, 0]", "[30, 40, -20]"));
    for at in grips(&bench, &orbit).iter().map(|grip| grip.on_screen) {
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
