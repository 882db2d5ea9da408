//! Saving, baking, and following the disk.

use super::*;
use crate::edit::draft::Trouble;
use crate::edit::jobs;

#[test]
fn a_reload_keeps_the_same_spline_selected() {
    let mut desk = Desk::new();
    desk.select_nodes([3]);
    desk.change_on_disk(
        "scene.json",
        &SCENE.replace("\"road\": {", r#""new": { "file": "plan.csv" }, "road": {"#),
    );
    assert_eq!(*desk.bench.draft.selection(), Selection::of_nodes("road", [3]));
}

#[test]
fn saving_heeds_a_read_only_file_and_hides_no_fault() {
    let mut desk = Desk::new();
    desk.move_node([9.0, 9.0, 9.0]);
    desk.change_on_disk("plan.csv", "");
    desk.bench.draft.save().unwrap();
    assert!(desk.settle().fault().unwrap().contains("plan.csv"));

    let mut permissions = desk.path("scene.json").metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(desk.path("scene.json"), permissions).unwrap();
    assert!(desk.bench.draft.save().unwrap_err().to_string().contains("read-only"));
}

#[test]
fn it_follows_the_disk_and_keeps_the_last_good_scene() {
    let mut desk = Desk::new();
    desk.select_nodes([3]);
    desk.change_on_disk("scene.json", &SCENE.replace(",\n        { \"position\": [30, 0, 0] }", ""));
    assert_eq!((desk.built("road").nodes().len(), desk.bench.draft.selection().nodes.len()), (3, 0));
    assert!(!desk.bench.draft.has_unsaved_edits());

    desk.change_on_disk("scene.json", &SCENE[..200]);
    assert!(matches!(desk.bench.draft.trouble(), Some(Trouble::Broken(why)) if why.contains("ends early")));
    desk.change_on_disk("scene.json", &SCENE.replace("plan.csv", "later.csv"));
    assert!(desk.bench.draft.trouble().is_none() && desk.bench.fault().unwrap().contains("later.csv"));
    assert_eq!(desk.built("road").nodes().len(), 3);

    for (points, length) in [("0,0\n7,0\n", 7.0), ("0,0\n12,0\n", 12.0)] {
        desk.change_on_disk("later.csv", points);
        assert_eq!((desk.built("plan").length(), desk.bench.fault()), (length, None));
    }
}

#[test]
fn a_new_scene_does_not_replace_a_file_that_appears_under_its_name() {
    let mut desk = Desk::open(None);
    desk.set(Item::Scene, json!({ "unique_names": false }));
    std::fs::write(desk.path("scene.json"), SCENE).unwrap();
    assert!(desk.bench.draft.save().is_err() && desk.on_disk() == SCENE);
    assert!(
        Draft::open(&desk.path("no folder/a.json"))
            .is_err_and(|error| error.to_string().contains("check the path"))
    );
}

#[test]
fn saving_in_another_folder_keeps_the_files_found_even_after_an_undo() {
    let mut desk = Desk::new();
    std::fs::create_dir(desk.path("levels")).unwrap();
    desk.move_node([9.0, 9.0, 9.0]);
    let copy = desk.path("levels/copy.json");
    desk.bench.draft.save_as(&copy).unwrap();
    let moved = SCENE.replace("plan.csv", "../plan.csv").replace("schéma", "../schéma");
    assert_eq!(std::fs::read_to_string(&copy).unwrap(), moved.replace("10.50, 0, 3", "9, 9, 9"));
    assert!(!desk.bench.draft.has_unsaved_edits() && desk.on_disk() == SCENE);
    desk.undo();
    assert_eq!(desk.settle().fault(), None);
    assert_eq!((desk.text(), desk.bench.draft.path()), (&*moved, Some(&*copy)));
}

#[test]
fn neither_side_of_a_conflict_is_lost_unasked() {
    let theirs = SCENE.replace("[30, 0, 0]", "[300, 0, 0]");
    let mut desk = Desk::new();
    desk.move_node([9.0, 9.0, 9.0]);
    let mine = desk.text().to_owned();
    std::fs::write(desk.path("scene.json"), &theirs).unwrap();
    assert!(desk.bench.draft.save().is_err());
    desk.bench.draft.follow_disk();
    assert_eq!(
        (desk.bench.draft.trouble(), desk.text(), desk.on_disk()),
        (Some(&Trouble::Conflict), &*mine, theirs.clone())
    );

    desk.bench.draft.load_from_disk().unwrap();
    assert_eq!((desk.bench.draft.trouble(), desk.text()), (None, &*theirs));
    desk.undo();
    desk.change_on_disk("scene.json", SCENE);
    desk.bench.draft.pass_over_disk().unwrap();
    desk.bench.draft.save().unwrap();
    assert_eq!(desk.on_disk(), mine);
}

#[test]
fn a_deleted_file_can_be_saved_again() {
    let mut desk = Desk::new();
    std::fs::remove_file(desk.path("scene.json")).unwrap();
    desk.bench.draft.follow_disk();
    assert!(desk.bench.draft.trouble().is_some());
    desk.bench.draft.save().unwrap();
    assert_eq!((desk.bench.draft.trouble(), &*desk.on_disk()), (None, SCENE));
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
        desk.bench.draft.save().unwrap();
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
    assert!(jobs::bake(&desk.bench, desk.path("out.obj")).finish().unwrap().starts_with("wrote"));
    let obj = std::fs::read_to_string(desk.path("out.obj")).unwrap();
    let heights = obj.lines().filter_map(|line| line.strip_prefix("v ")?.split(' ').nth(1)?.parse().ok());
    assert!((heights.fold(0.0, f64::max) - 50.5).abs() < 0.3);
    assert!(jobs::bake(&desk.bench, desk.path("scene.json")).finish().is_err());
}
