//! Keeps `schema/scene.schema.json` and `docs/scene.md` in step with the keys.
//!
//! After changing a key, write the schema again with `UPDATE_SCHEMA=1 cargo test --lib schema`.

use serde_json::Value;

use super::Document;

fn schema() -> Value {
    let mut schema = schemars::schema_for!(Document).to_value();
    schema["title"] = "splinebend scene".into();
    schema
}

#[test]
fn the_published_schema_is_that_of_the_keys() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/schema/scene.schema.json");
    if std::env::var_os("UPDATE_SCHEMA").is_some() {
        std::fs::write(path, format!("{:#}\n", schema())).unwrap();
    }
    let published: Value = serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap();
    assert!(published == schema(), "the schema is stale; run UPDATE_SCHEMA=1 cargo test --lib schema");
}

#[test]
fn the_manual_lists_every_key_of_the_schema() {
    let (schema, manual) = (schema(), include_str!("../../../docs/scene.md"));
    let objects = schema["$defs"].as_object().unwrap().values().chain([&schema]);
    for key in objects.filter_map(|object| object["properties"].as_object()).flat_map(|keys| keys.keys()) {
        assert!(manual.contains(&format!("`{key}`")), "docs/scene.md does not mention `{key}`");
    }
}
