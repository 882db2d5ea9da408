//! The panel of keys, laid out with no window.

use eframe::egui::{self, Context, Event, Modifiers, RawInput, Shape};
use splinebend::io::Document;
use splinebend::io::document::NodeKeys;

use super::*;
use crate::edit::items::from_values;
use crate::edit::keys::{self, Key, Kind, List, Values};
use crate::edit::ui::commands::Command;
use crate::edit::ui::form::Form;
use crate::schema::SCHEMA;

/// Each panel's keys, and an item of `SCENE` that has them.
fn panels() -> [(&'static [Key], Option<Item>); 5] {
    let of = |item: Item| (item.keys(), Some(item));
    [
        of(Item::Scene),
        of(Item::Mesh("bar".into())),
        of(spline("plan")),
        of(Item::Bend(0)),
        (&keys::NODE, None),
    ]
}

fn name_in(_: List) -> String {
    "bar".into()
}

/// Every key, as it is when it has just been ticked.
fn all_ticked(keys: &[Key]) -> Values {
    let value = |key: &Key| match &key.kind {
        Kind::Object(inner) => all_ticked(inner).into(),
        _ => key.initial(&name_in),
    };
    keys.iter()
        .filter(|key| !matches!(key.kind, Kind::Items))
        .map(|key| (key.name.into(), value(key)))
        .collect()
}

fn form<'a>(document: &'a Document, filter: &'a str) -> Form<'a> {
    Form { document, own_name: None, filter, distance_step: 0.1, wanted_file: None }
}

/// The texts that a form draws.
fn texts(keys: &[Key], values: &mut Values, filter: &str) -> Vec<String> {
    let document = Document::default();
    let mut form = form(&document, filter);
    let mut output = Context::default().run_ui(RawInput::default(), |ui| form.show(ui, keys, values));
    output.textures_delta.clear();
    let text =
        |shape: Shape| if let Shape::Text(text) = shape { Some(text.galley.text().into()) } else { None };
    output.shapes.into_iter().filter_map(|clipped| text(clipped.shape)).collect()
}

/// The name and the schema of each key of each object, read straight from the published schema.
fn keys_of_the_schema() -> impl Iterator<Item = (&'static String, &'static Value)> {
    let objects = SCHEMA["$defs"].as_object().unwrap().values().chain([&*SCHEMA]);
    objects.filter_map(|object| object["properties"].as_object()).flatten()
}

#[test]
fn every_key_of_the_schema_has_a_row() {
    let mut shown =
        Vec::from_iter(panels().into_iter().flat_map(|(keys, _)| texts(keys, &mut all_ticked(keys), "")));
    // The list on the left holds the first three, and the view the last.
    shown.extend(["meshes", "splines", "bends", "nodes"].map(String::from));
    let mut checked = 0;
    for (name, _) in keys_of_the_schema() {
        // Objects share some names, so each row counts once.
        shown.swap_remove(
            shown.iter().position(|text| text == name).unwrap_or_else(|| panic!("{name} has no row")),
        );
        checked += 1;
    }
    assert!(checked > 120, "{checked}");
}

#[test]
fn every_key_shows_its_help_and_every_number_its_unit() {
    fn has_numbers(kind: &Kind) -> bool {
        matches!(kind, Kind::Number { .. } | Kind::Numbers { .. })
            || matches!(kind, Kind::List { of, .. } if has_numbers(of))
    }
    fn check(keys: &[Key]) {
        let [unticked, ticked] =
            [Values::new(), all_ticked(keys)].map(|mut values| texts(keys, &mut values, ""));
        for key in keys.iter().filter(|key| !matches!(key.kind, Kind::Items)) {
            assert!(
                key.help().ends_with('.') && unticked.contains(&key.help().into()),
                "{} has no help",
                key.name
            );
            let has_unit = !key.unit().is_empty() && ticked.contains(&key.unit().into());
            assert!(has_unit || !has_numbers(&key.kind), "{} needs a unit from hint.rs", key.name);
            if let Kind::Object(inner) = &key.kind {
                check(inner);
            }
        }
    }
    panels().into_iter().for_each(|(keys, _)| check(keys));
    let ordered =
        SCHEMA["$defs"].as_object().unwrap().values().filter(|object| object.get("properties").is_some());
    assert!(
        ordered.into_iter().all(|object| object.get("x-order").is_some()),
        "list the new type in schema.rs"
    );
}

#[test]
fn a_ticked_key_has_a_value_that_a_file_can_hold_and_showing_it_changes_nothing() {
    for (keys, item) in panels() {
        let (mut document, mut values) = (Document::parse(SCENE).unwrap(), all_ticked(keys));
        texts(keys, &mut values, "");
        assert_eq!(values, all_ticked(keys));
        match item {
            Some(item) => item.set_values(&mut document, values).unwrap(),
            None => drop(from_values::<NodeKeys>(values).unwrap()),
        }
        assert_eq!(Document::parse(&document.to_text().unwrap()), Ok(document));
    }
}

#[test]
fn any_key_that_is_offered_for_a_bend_can_be_ticked_and_built() {
    let ground = r#""ground": "bar", "meshes": {"#;
    let posts = r#""bends": [{ "mesh": "bar", "spline": "road", "fill": "fit" }, { "mesh": "bar", "spline": "road", "place": "nodes" },"#;
    let mut desk = Desk::with(SCENE.replace("\"meshes\": {", ground).replace("\"bends\": [", posts));
    let values = Item::Bend(0).values(desk.bench.draft.document()).unwrap();
    for key in keys::BEND.iter().filter(|key| !key.is_required && key.is_offered(&keys::BEND, &values)) {
        desk.set(Item::Bend(0), json!({ key.name: key.initial(&name_in) }));
        assert_eq!(desk.settle().fault(), None, "{}", key.name);
        desk.undo_all();
    }
}

#[test]
fn a_search_finds_keys_within_others() {
    let shown = texts(&keys::BEND, &mut all_ticked(&keys::BEND), "fall");
    assert_eq!(
        ["carve", "falloff", "margin", "fill"].map(|name| shown.contains(&name.into())),
        [true, true, false, false]
    );
}

#[test]
fn the_keys_of_a_search_are_no_shortcuts_even_in_the_frame_that_starts_it() {
    let press =
        |(modifiers, key)| Event::Key { key, physical_key: None, pressed: true, repeat: false, modifiers };
    let keys = [
        (Modifiers::NONE, egui::Key::H),
        (Modifiers::COMMAND, egui::Key::F),
        (Modifiers::NONE, egui::Key::D),
        (Modifiers::NONE, egui::Key::Backspace),
    ];
    let (input, mut pressed) =
        (RawInput { events: keys.map(press).into(), ..Default::default() }, Vec::new());
    Context::default().run_ui(input, |ui| pressed.extend(Command::pressed(ui))).textures_delta.clear();
    assert_eq!(pressed, [Command::ToggleGuides, Command::FindKey]);
}

#[test]
fn a_ticked_key_names_the_ground_only_if_there_is_no_other_mesh() {
    let first_of = |meshes: &str| {
        let scene = format!(
            r#"{{"version": 2, "ground": "hills", "meshes": {{{meshes}}}, "splines": {{}}, "bends": []}}"#
        );
        form(&Document::parse(&scene).unwrap(), "").first_name(List::Meshes)
    };
    assert_eq!(
        first_of(r#""hills": {"file": "a.obj"}, "tile": {"file": "b.obj"}, "post": {"file": "c.obj"}"#),
        "tile"
    );
    assert_eq!(first_of(r#""hills": {"file": "a.obj"}"#), "hills");
}
