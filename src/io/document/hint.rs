//! What the schema says of a key besides its type and its help, so that the editor can offer it with no code of its own.

use schemars::Schema;
use schemars::transform::Transform;
use serde::Serialize;
pub(super) use serde_json::json;
use serde_json::{Map, Value};

/// Keywords to add to a key's schema.
#[derive(Clone, Default)]
pub(super) struct Hint(Map<String, Value>);

/// A key that has no unit, and needs no example.
pub(super) fn plain() -> Hint {
    Hint::default()
}

/// `example` is the value that the key starts with when it is ticked.
pub(super) fn example(example: impl Serialize) -> Hint {
    plain().set("examples", json!([example]))
}

/// One or more numbers, with the words or the sign to show after them.
pub(super) fn numbers(unit: &str, start: impl Serialize) -> Hint {
    example(start).set("x-unit", unit)
}

/// In the scene's own unit, which is whatever its meshes and nodes use.
pub(super) fn distance(example: impl Serialize) -> Hint {
    numbers("units", example)
}

pub(super) fn degrees(example: impl Serialize) -> Hint {
    numbers("°", example)
}

pub(super) fn factor(example: impl Serialize) -> Hint {
    numbers("×", example)
}

pub(super) fn color() -> Hint {
    numbers("RGB", [0.5; 3])
}

/// A path relative to the scene file. `kind` is `mesh`, `paths`, `image` or `schema`.
pub(super) fn file(kind: &str) -> Hint {
    plain().set("x-file", kind)
}

/// The name of an item under `meshes`, `splines` or `bends`.
pub(super) fn name_in(list: &str) -> Hint {
    plain().set("x-name-in", list)
}

impl Hint {
    /// It applies only if one of these holds in the same object: `key` is stated, or `key=value`.
    pub fn with(self, conditions: &[&str]) -> Self {
        self.set("x-with", conditions)
    }

    /// It cannot be stated where any of these holds. They are written as those of [`with`](Self::with) are.
    pub fn in_place_of(self, keys: &[&str]) -> Self {
        self.set("x-in-place-of", keys)
    }

    /// It applies only in a scene that has a `ground`.
    pub fn on_ground(self) -> Self {
        self.set("x-needs-ground", true)
    }

    /// `null` means something other than leaving the key out.
    pub fn or_none(self) -> Self {
        self.set("x-none", true)
    }

    fn set(mut self, keyword: &str, value: impl Into<Value>) -> Self {
        self.0.insert(keyword.into(), value.into());
        self
    }
}

impl Transform for Hint {
    fn transform(&mut self, schema: &mut Schema) {
        schema.ensure_object().extend(self.0.clone());
    }
}
