//! Keeps `schema/scene.schema.json` and `docs/scene.md` in step with the keys.
//!
//! After changing a key, write the schema again with `UPDATE_SCHEMA=1 cargo test --lib schema`.

use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::*;

fn schema() -> Value {
    let mut schema = schemars::schema_for!(Document).to_value();
    schema["title"] = "splinebend scene".into();
    schema["x-order"] = order::<Document>().1;
    let orders = [
        order::<MeshKeys>(),
        order::<ExtrudeKeys>(),
        order::<HeightmapKeys>(),
        order::<SplineKeys>(),
        order::<ColumnKeys>(),
        order::<OffsetKeys>(),
        order::<DrapeKeys>(),
        order::<NodeKeys>(),
        order::<BendKeys>(),
        order::<ScatterKeys>(),
        order::<UvKeys>(),
        order::<CarveKeys>(),
    ];
    for (name, keys) in orders {
        schema["$defs"][name]["x-order"] = keys;
    }
    schema
}

/// A type's name, and its keys as they are declared. A schema's own are in no order, but serde lists them in its
/// refusal of an unknown key.
fn order<T: DeserializeOwned + JsonSchema>() -> (String, Value) {
    let refusal = serde_json::from_str::<T>(r#"{"?": 0}"#).err().unwrap().to_string();
    (T::schema_name().into(), refusal.split('`').skip(3).step_by(2).collect())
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
