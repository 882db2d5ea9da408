//! The keys of a scene, as its schema describes them. Nothing here names a key, so a new one needs no code.

mod rules;

use std::sync::LazyLock;

pub use rules::{SetAside, apply_changes};
use serde_json::Value;

use crate::schema::{SCHEMA, choices, of_type};

/// One object of a scene: each key that it states, with its value.
pub type Values = serde_json::Map<String, Value>;

pub static SCENE: LazyLock<Vec<Key>> = LazyLock::new(|| keys_of(&SCHEMA));
pub static MESH: LazyLock<Vec<Key>> = LazyLock::new(|| keys_of(&SCHEMA["$defs"]["MeshKeys"]));
pub static SPLINE: LazyLock<Vec<Key>> = LazyLock::new(|| keys_of(&SCHEMA["$defs"]["SplineKeys"]));
pub static NODE: LazyLock<Vec<Key>> = LazyLock::new(|| keys_of(&SCHEMA["$defs"]["NodeKeys"]));
pub static BEND: LazyLock<Vec<Key>> = LazyLock::new(|| keys_of(&SCHEMA["$defs"]["BendKeys"]));

pub struct Key {
    pub name: &'static str,
    pub kind: Kind,
    pub is_required: bool,
    schema: &'static Value,
}

/// The values that a key takes.
pub enum Kind {
    Boolean,
    Number {
        is_whole: bool,
    },
    /// A fixed count of numbers.
    Numbers {
        count: usize,
        may_be_one: bool,
    },
    Text,
    File(FileKind),
    /// The name of another item.
    Name(List),
    Choice(Vec<Choice>),
    /// A fixed count of values, or else any number.
    List {
        of: Box<Kind>,
        count: Option<usize>,
    },
    Object(Vec<Key>),
    /// Meshes, splines, bends or nodes, each of which has a panel of its own.
    Items,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FileKind {
    Mesh,
    Paths,
    Image,
    Json,
}

/// One of a scene's lists of items.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum List {
    Meshes,
    Splines,
    Bends,
}

/// One of the forms that a value may have.
pub enum Choice {
    /// Such as `"fit"`, with its help.
    Constant(&'static Value, &'static str),
    /// An object of one key, such as `{"every": 4}`, with its help.
    Keyed(Key, &'static str),
}

/// In the order in which the manual gives them.
fn keys_of(object: &'static Value) -> Vec<Key> {
    let all = object["properties"].as_object().into_iter().flatten();
    let mut keys = Vec::from_iter(all.map(|(name, schema)| Key {
        name,
        kind: Kind::of(schema, schema),
        is_required: words(&object["required"]).any(|required| required == name),
        schema,
    }));
    keys.sort_by_key(|key| words(&object["x-order"]).position(|name| name == key.name));
    keys
}

fn words(list: &'static Value) -> impl Iterator<Item = &'static str> {
    list.as_array().into_iter().flatten().filter_map(Value::as_str)
}

fn help_of(schema: &'static Value) -> &'static str {
    schema["description"].as_str().unwrap_or_default()
}

impl Kind {
    /// `key` is the schema of the key whose value this is, or is part of.
    fn of(schema: &'static Value, key: &'static Value) -> Self {
        let forms = choices(schema);
        let has = |name: &str| of_type(&forms, name).is_some();
        if let Some(values) = schema["enum"].as_array() {
            Self::Choice(values.iter().map(|value| Choice::Constant(value, "")).collect())
        } else if forms.iter().any(|form| form.get("const").is_some()) {
            let choice = |form: &'static Value| match form.get("const") {
                Some(value) => Some(Choice::Constant(value, help_of(form))),
                None => Some(Choice::Keyed(keys_of(form).pop()?, help_of(form))),
            };
            Self::Choice(forms.iter().copied().filter_map(choice).collect())
        } else if let Some(object) = of_type(&forms, "object") {
            if object.get("properties").is_some() { Self::Object(keys_of(object)) } else { Self::Items }
        } else if let Some(array) = of_type(&forms, "array") {
            match (Self::of(&array["items"], key), array["maxItems"].as_u64().map(|count| count as usize)) {
                (Self::Object(_), _) => Self::Items,
                (Self::Number { .. }, Some(count)) => Self::Numbers { count, may_be_one: has("number") },
                (of, count) => Self::List { of: of.into(), count },
            }
        } else if has("string") {
            match (key["x-file"].as_str(), key["x-name-in"].as_str()) {
                (Some("mesh"), _) => Self::File(FileKind::Mesh),
                (Some("paths"), _) => Self::File(FileKind::Paths),
                (Some("image"), _) => Self::File(FileKind::Image),
                (Some(_), _) => Self::File(FileKind::Json),
                (_, Some("meshes")) => Self::Name(List::Meshes),
                (_, Some("splines")) => Self::Name(List::Splines),
                (_, Some(_)) => Self::Name(List::Bends),
                (None, None) => Self::Text,
            }
        } else if has("boolean") {
            Self::Boolean
        } else {
            Self::Number { is_whole: has("integer") }
        }
    }

    /// A value of this kind. `name_in` gives a name from one of the scene's lists.
    pub fn blank(&self, name_in: &dyn Fn(List) -> String) -> Value {
        match self {
            Self::Boolean => true.into(),
            Self::Number { .. } => 0.into(),
            Self::Numbers { count, .. } => vec![0; *count].into(),
            Self::Text | Self::File(_) => "".into(),
            Self::Name(list) => name_in(*list).into(),
            Self::Choice(choices) => choices[0].initial(name_in),
            Self::List { of, count } => vec![of.blank(name_in); count.unwrap_or(1)].into(),
            Self::Object(keys) => keys
                .iter()
                .filter(|key| key.is_required)
                .map(|key| (key.name, key.initial(name_in)))
                .collect(),
            Self::Items => Value::Array(Vec::new()),
        }
    }

    /// Calls `visit` with each text in a value of this kind, and the kind of that text.
    pub fn visit_texts(&self, value: &mut Value, visit: &mut dyn FnMut(&Kind, &mut String)) {
        match (self, value) {
            (Self::Object(keys), Value::Object(values)) => visit_texts(keys, values, visit),
            (Self::List { of, .. }, Value::Array(items)) => {
                items.iter_mut().for_each(|item| of.visit_texts(item, visit))
            }
            (_, Value::String(text)) => visit(self, text),
            _ => {}
        }
    }
}

/// As [`Kind::visit_texts`], for all the values of an object.
pub fn visit_texts(keys: &[Key], values: &mut Values, visit: &mut dyn FnMut(&Kind, &mut String)) {
    for key in keys {
        if let Some(value) = values.get_mut(key.name) {
            key.kind.visit_texts(value, visit);
        }
    }
}

impl Key {
    pub fn help(&self) -> &'static str {
        help_of(self.schema)
    }

    /// What to show after its numbers.
    pub fn unit(&self) -> &'static str {
        self.schema["x-unit"].as_str().unwrap_or_default()
    }

    /// Whether `null` means "none", and not "the default".
    pub fn allows_none(&self) -> bool {
        self.schema["x-none"] == true
    }

    /// Whether it can be stated only in a scene that has a ground.
    pub fn needs_ground(&self) -> bool {
        self.schema["x-needs-ground"] == true
    }

    /// The value that it gets when it is ticked.
    pub fn initial(&self, name_in: &dyn Fn(List) -> String) -> Value {
        self.schema["examples"].get(0).cloned().unwrap_or_else(|| self.kind.blank(name_in))
    }
}

impl Choice {
    pub fn label(&self) -> String {
        match self {
            Self::Constant(value, _) => value.as_str().map_or_else(|| value.to_string(), String::from),
            Self::Keyed(key, _) => key.name.into(),
        }
    }

    pub fn help(&self) -> &'static str {
        let (Self::Constant(_, help) | Self::Keyed(_, help)) = self;
        help
    }

    pub fn is_form_of(&self, value: &Value) -> bool {
        match self {
            Self::Constant(constant, _) => *constant == value,
            Self::Keyed(key, _) => value.get(key.name).is_some(),
        }
    }

    pub fn initial(&self, name_in: &dyn Fn(List) -> String) -> Value {
        match self {
            Self::Constant(value, _) => (*value).clone(),
            Self::Keyed(key, _) => Value::from_iter([(key.name, key.initial(name_in))]),
        }
    }
}
