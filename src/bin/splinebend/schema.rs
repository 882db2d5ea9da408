//! The scene's schema, from which the flags and the editor's panel are made.

use std::sync::LazyLock;

use serde_json::Value;

pub static SCHEMA: LazyLock<Value> = LazyLock::new(|| {
    serde_json::from_str(include_str!("../../../schema/scene.schema.json"))
        .expect("a test keeps the schema valid")
});

/// The plain schemas that one allows, with references followed.
pub fn choices(schema: &'static Value) -> Vec<&'static Value> {
    let target = schema["$ref"].as_str().and_then(|target| SCHEMA.pointer(target.strip_prefix('#')?));
    match (target, schema["anyOf"].as_array().or(schema["oneOf"].as_array())) {
        (Some(target), _) => choices(target),
        (None, Some(all)) => all.iter().flat_map(choices).collect(),
        (None, None) => vec![schema],
    }
}

/// The first of some plain schemas that is of a type, such as "number".
pub fn of_type(choices: &[&'static Value], name: &str) -> Option<&'static Value> {
    choices.iter().copied().find(|choice| choice["type"] == name || choice["type"][0] == name)
}
