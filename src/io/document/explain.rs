//! Finding what is wrong with a scene that could not be read, by holding its text against the schema.

use std::collections::HashSet;
use std::sync::LazyLock;

use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::Value;
use serde_json::value::RawValue;

use super::values::as_whole;
use crate::io::{Error, ErrorKind, Result, text};

static SCHEMA: LazyLock<Value> = LazyLock::new(|| {
    serde_json::from_str(include_str!("../../../schema/scene.schema.json")).unwrap_or_default()
});

/// Fails with the first fault in a text that is valid JSON.
pub(super) fn check(text: &str, scene: &RawValue) -> Result<()> {
    Place { text, json: scene.get(), item: String::new() }.check(&SCHEMA)
}

/// One value of the scene.
struct Place<'a> {
    /// The whole file, of which `json` is a part.
    text: &'a str,
    json: &'a str,
    /// A path such as `bends[2].fill`.
    item: String,
}

impl<'a> Place<'a> {
    fn fault(&self, kind: ErrorKind, message: String) -> Error {
        let line = text::line_at(self.text, self.json.as_ptr().addr() - self.text.as_ptr().addr());
        let error = Error::new(kind, message).at_line(line);
        if self.item.is_empty() { error } else { error.in_item(&self.item) }
    }

    fn inner(&self, json: &'a RawValue, step: impl std::fmt::Display) -> Self {
        let item = format!("{}{step}", self.item).trim_start_matches('.').into();
        Self { text: self.text, json: json.get(), item }
    }

    fn check(&self, schema: &'static Value) -> Result<()> {
        let choices = choices(schema);
        let of_type =
            |name: &'static str| choices.iter().copied().filter(move |choice| has_type(choice, name));
        if self.json.starts_with('{') && of_type("object").next().is_some() {
            return self.check_object(&Vec::from_iter(of_type("object")));
        }
        if let (Ok(items), Some(list)) =
            (serde_json::from_str::<Vec<&RawValue>>(self.json), of_type("array").next())
            && list["maxItems"].as_u64().is_none_or(|count| count == items.len() as u64)
        {
            let check = |(index, item)| self.inner(item, format_args!("[{index}]")).check(&list["items"]);
            return items.into_iter().enumerate().try_for_each(check);
        }
        let value = serde_json::from_str::<Value>(self.json).ok();
        let is_allowed = |value: &Value| choices.iter().any(|choice| allows(choice, value));
        if value.as_ref().is_some_and(is_allowed) {
            return Ok(());
        }
        let word = value.as_ref().and_then(Value::as_str);
        let words = choices.iter().filter_map(|choice| choice["const"].as_str());
        let mut allowed = Vec::from_iter(choices.iter().filter_map(|choice| describe(choice)));
        allowed.dedup();
        let allowed = allowed.join(" or ");
        let remedy = match word.and_then(|word| text::nearest(word, words)) {
            Some(nearest) => format!("did you mean {nearest:?}? The values are {allowed}"),
            None if word.and_then(|word| word.parse().ok()).as_ref().is_some_and(is_allowed) => {
                format!("use {allowed}, with no quotes")
            }
            None => format!("use {allowed}"),
        };
        let problem = if value.is_some() { "is not allowed here" } else { "is out of range" };
        Err(self.fault(ErrorKind::Malformed, format!("{} {problem}; {remedy}", text::excerpt(self.json))))
    }

    /// `forms` are the kinds of object that it may be. Where there are several, its first key tells which.
    fn check_object(&self, forms: &[&'static Value]) -> Result<()> {
        let Ok(Entries(entries)) = serde_json::from_str(self.json) else { return Ok(()) };
        let has_first_key =
            |form: &&&Value| entries.first().is_some_and(|(key, _)| form["properties"].get(key).is_some());
        let chosen = forms.iter().find(has_first_key);
        let (form, mut seen) = (chosen.unwrap_or(&forms[0]), HashSet::new());
        for (key, json) in &entries {
            let (at_key, short) = (self.inner(json, ""), text::excerpt(key));
            if !seen.insert(key.as_str()) {
                return Err(at_key
                    .fault(ErrorKind::Malformed, format!("{short:?} is given twice; rename or remove one")));
            }
            let Some(schema) = form["properties"]
                .get(key)
                .or(form.get("additionalProperties").filter(|any| any.is_object()))
            else {
                let forms = chosen.map_or(forms, std::slice::from_ref).iter();
                let keys =
                    forms.filter_map(|form| form["properties"].as_object()).flat_map(|keys| keys.keys());
                let known = Vec::from_iter(keys.map(String::as_str));
                let remedy = text::nearest(key, known.iter().copied())
                    .map_or("change it or remove it.".into(), |nearest| format!("did you mean {nearest:?}?"));
                let message =
                    format!("unknown key {short:?}; {remedy} The keys here are {}", known.join(", "));
                return Err(at_key.fault(ErrorKind::UnknownKey, message));
            };
            self.inner(json, format_args!(".{short}")).check(schema)?;
        }
        let mut required = form["required"].as_array().into_iter().flatten().filter_map(Value::as_str);
        required.find(|key| !seen.contains(key)).map_or(Ok(()), |key| {
            Err(self.fault(ErrorKind::Malformed, format!("the key {key:?} is missing; add it")))
        })
    }
}

/// The plain schemas that one allows, with references followed.
fn choices(schema: &'static Value) -> Vec<&'static Value> {
    let target = schema["$ref"].as_str().and_then(|target| SCHEMA.pointer(target.strip_prefix('#')?));
    match (target, schema["anyOf"].as_array().or(schema["oneOf"].as_array())) {
        (Some(target), _) => choices(target),
        (None, Some(all)) => all.iter().flat_map(choices).collect(),
        (None, None) => vec![schema],
    }
}

fn has_type(schema: &Value, name: &str) -> bool {
    schema["type"] == name || schema["type"].as_array().is_some_and(|names| names.contains(&name.into()))
}

/// The greatest whole number that a schema allows.
fn most(schema: &Value) -> u64 {
    if schema["format"] == "uint32" { u32::MAX.into() } else { u64::MAX }
}

/// For a value that is neither a list nor an object.
fn allows(schema: &Value, value: &Value) -> bool {
    match value {
        Value::Null => has_type(schema, "null"),
        Value::Bool(_) => has_type(schema, "boolean"),
        Value::String(_) => {
            has_type(schema, "string") && schema.get("const").is_none_or(|word| word == value)
        }
        Value::Number(_) if has_type(schema, "integer") => {
            as_whole(value).is_some_and(|whole| whole <= most(schema))
        }
        Value::Number(_) => has_type(schema, "number"),
        Value::Array(_) | Value::Object(_) => false,
    }
}

/// What a plain schema allows, in words. Nothing for null, which leaving the key out says better.
fn describe(schema: &Value) -> Option<String> {
    if let Some(values) = schema["enum"].as_array() {
        return Some(Vec::from_iter(values.iter().map(Value::to_string)).join(" or "));
    }
    Some(match schema["type"].as_str().or(schema["type"][0].as_str())? {
        "string" => schema.get("const").map_or("text in quotes".into(), Value::to_string),
        "boolean" => "true or false".into(),
        "number" => "a number".into(),
        "integer" if most(schema) < u64::MAX => format!("a whole number from 0 to {}", most(schema)),
        "integer" => "a whole number of 0 or more".into(),
        "array" => {
            let count = schema["maxItems"].as_u64().map(|count| format!("{count} ")).unwrap_or_default();
            let items = if has_type(&schema["items"], "number") { "numbers" } else { "items" };
            format!("a list of {count}{items} in [ ]")
        }
        "object" => match schema["properties"].as_object() {
            Some(keys) => format!(
                "an object {{{}}}",
                Vec::from_iter(keys.keys().map(|key| format!("{key:?}: …"))).join(", ")
            ),
            None => "an object of items by name".into(),
        },
        _ => return None,
    })
}

/// An object's keys in their order, repeats and all, with their values still as text.
struct Entries<'a>(Vec<(String, &'a RawValue)>);

impl<'a> Deserialize<'a> for Entries<'a> {
    fn deserialize<D: Deserializer<'a>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self(Vec::new()))
    }
}

impl<'a> Visitor<'a> for Entries<'a> {
    type Value = Self;

    fn expecting(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<A: MapAccess<'a>>(self, mut map: A) -> Result<Self, A::Error> {
        std::iter::from_fn(|| map.next_entry().transpose()).collect::<Result<_, _>>().map(Self)
    }
}
