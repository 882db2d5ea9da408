//! Adding and deleting nodes, and how edits are written into the text.

use splinebend::io::{Document, Scene};

use super::*;
use crate::edit::nodes::{self, node_at};

#[test]
fn nodes_are_added_at_either_end_and_deleted_down_to_two() {
    let mut desk = Desk::new();
    nodes::add(&mut desk.bench.draft, Some(DVec3::new(40.0, 0.0, 5.0))).unwrap();
    assert_eq!(
        desk.text(),
        SCENE.replace("0, 0] }\n      ]", "0, 0] },\n        {\"position\": [40, 0, 5]}\n      ]")
    );
    nodes::delete(&mut desk.bench.draft).unwrap();
    assert_eq!(desk.text(), SCENE);

    desk.select_nodes([0]);
    assert_eq!(format!("{:.1}", desk.road().length() / 3.0), "10.4");
    nodes::add(&mut desk.bench.draft, None).unwrap();
    let first = "[\n        {\"position\": [-10.4, 0, 0], \"roll\": 10},\n";
    assert_eq!(desk.text(), SCENE.replace("\"nodes\": [\n", &format!("\"nodes\": {first}")));
    desk.select_nodes([3, 0, 1]);
    nodes::delete(&mut desk.bench.draft).unwrap();
    assert!(
        desk.text()
            .contains("[\n        { \"position\": [10.50, 0, 3] },\n        { \"position\": [30, 0, 0] }\n")
    );
    assert!(nodes::delete(&mut desk.bench.draft).unwrap_err().to_string().contains("two nodes"));

    desk.bench.draft.select(spline("plan"));
    assert!(nodes::add(&mut desk.bench.draft, None).unwrap_err().to_string().contains("Make nodes"));
}

#[test]
fn random_edits_are_written_as_they_were_shown_and_all_undo() {
    let one_line = serde_json::from_str::<Value>(SCENE).unwrap().to_string();
    let standard = Document::parse(SCENE).unwrap().to_text().unwrap();
    for scene in [SCENE.into(), SCENE.replace("  ", "\t").replace('\n', "\r\n"), one_line, standard] {
        let (mut desk, mut random) = (Desk::with(&scene), fastrand::Rng::with_seed(7));
        for _ in 0..60 {
            let (index, kind) = (random.usize(..desk.road().nodes().len()), random.u8(..7));
            let vector = [0; 3].map(|_| f64::from(random.i32(1..400)) / 8.0);
            desk.select_nodes([index]);
            let edited = nodes::edit(&mut desk.bench.draft, |nodes, _| {
                match kind {
                    0 => nodes.insert(index, node_at(vector.into())),
                    1 if nodes.len() > 3 => drop(nodes.remove(index)),
                    2 => (nodes[index].scale, nodes[index].up) = (Some([0.5, 0.25]), Some(vector)),
                    3 => nodes[index] = node_at(nodes[index].position.into()),
                    4 => nodes[index].handle_in = Some(vector),
                    _ => nodes[index].position = vector,
                }
                Ok(())
            });
            edited.unwrap();
            let shown = desk.road();
            desk.bench.draft.save().unwrap();
            let saved = Scene::read(desk.path("scene.json"), ReadOptions::default()).unwrap();
            let (_, road) = saved.splines().find(|(name, _)| *name == "road").unwrap();
            assert_eq!(saved.set().spline(road).unwrap().nodes(), shown.nodes());
        }
        assert_eq!(desk.text().contains("\r\n"), desk.text().contains('\t'));
        desk.undo_all();
        assert_eq!(desk.text(), scene);
    }
}

#[test]
fn keys_are_set_and_removed_in_the_texts_own_style() {
    for (before, changes, after) in [
        (
            r#"{ "version": 2.0, "ground": "a" }"#,
            json!({ "ground": "b" }),
            r#"{ "version": 2.0, "ground": "b" }"#,
        ),
        (r#"{"\u0076ersion":1}"#, json!({ "version": 2 }), r#"{"\u0076ersion":2}"#),
        (r#"{ "version" : 2 }"#, json!({ "ground": "},\"" }), r#"{ "version" : 2, "ground" : "},\"" }"#),
        (
            "{\r\n\t\"version\": 2\r\n}",
            json!({ "ground": "a" }),
            "{\r\n\t\"version\": 2,\r\n\t\"ground\": \"a\"\r\n}",
        ),
        (r#"{ "ground": "a", "version": 2 }"#, json!({ "ground": null }), r#"{ "version": 2 }"#),
        (r#"{ "version": 2 , "ground": "a" }"#, json!({ "ground": null }), r#"{ "version": 2 }"#),
        (
            r#" { "ground": null, "version": 2 } "#,
            json!({ "ground": "a" }),
            r#" { "ground": "a", "version": 2 } "#,
        ),
    ] {
        let mut desk = Desk::with(before);
        desk.set(Item::Scene, changes);
        assert_eq!(desk.text(), after);
    }
}

#[test]
fn a_number_that_a_file_cannot_hold_changes_nothing() {
    let mut desk = Desk::new();
    let edited = nodes::edit(&mut desk.bench.draft, |nodes, _| {
        nodes[0].roll = Some(f64::NAN);
        Ok(())
    });
    assert!(edited.and_then(|()| desk.bench.draft.commit()).is_err());
    assert!(!desk.bench.draft.has_unsaved_edits() && !desk.bench.draft.can_travel(Direction::Undo));
}

#[test]
fn stating_handles_keeps_the_shape() {
    let mut desk = Desk::new();
    let before = desk.road();
    desk.select_nodes(0..4);
    nodes::state_handles(&mut desk.bench.draft).unwrap();
    assert!(desk.road().nodes().iter().all(|node| node.handle_in.is_some() && node.handle_out.is_some()));
    assert!((desk.road().length() - before.length()).abs() < 1e-9 && desk.text().contains("[2.0, 0, 0]"));
}
