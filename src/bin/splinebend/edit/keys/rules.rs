//! Keeping an object's keys consistent with each other as they are edited.

use std::collections::HashMap;

use serde_json::Value;

use super::{Key, Kind, Values, words};

/// `false` says no more than leaving the key out.
fn is_stated(values: &Values, name: &str) -> bool {
    values.get(name).is_some_and(|value| *value != false)
}

/// A condition of the schema is `key`, which holds if that is stated, or `key=value`.
fn holds(condition: &str, values: &Values) -> bool {
    match condition.split_once('=') {
        Some((name, wanted)) => {
            values.get(name).is_some_and(|value| value == wanted || wanted == "false" && *value == false)
        }
        None => is_stated(values, condition),
    }
}

impl Key {
    /// Whether it can be stated in an object, if need be in place of another of the object's `keys`.
    pub fn is_offered(&self, keys: &[Key], values: &Values) -> bool {
        let is_in_the_way =
            |other: &Key| matches!(other.kind, Kind::Items) && self.clashes_with(other, values);
        self.applies(values) && !keys.iter().any(is_in_the_way)
    }

    fn applies(&self, values: &Values) -> bool {
        self.schema
            .get("x-with")
            .is_none_or(|conditions| words(conditions).any(|condition| holds(condition, values)))
    }

    /// Whether another key, as it is stated, cannot be together with this one.
    fn clashes_with(&self, other: &Key, values: &Values) -> bool {
        let ruled_out = |by: &Key, key: &Key| {
            words(&by.schema["x-in-place-of"]).find(|condition| condition.split('=').next() == Some(key.name))
        };
        let is_ruled_out = ruled_out(other, self)
            .is_some_and(|condition| condition == self.name || holds(condition, values));
        is_ruled_out && is_stated(values, other.name)
            || ruled_out(self, other).is_some_and(|condition| holds(condition, values))
    }
}

/// The values that other keys have ruled out, by their paths in one item. They come back when they fit again, so
/// that trying another fill and returning loses nothing.
#[derive(Default)]
pub struct SetAside(HashMap<String, Value>);

impl SetAside {
    /// Takes out of `new` the keys that its changes from `old` rule out, and puts back those that they allow again.
    pub fn settle(&mut self, keys: &[Key], old: &Values, new: &mut Values) {
        self.settle_at("", keys, old, new);
    }

    fn settle_at(&mut self, path: &str, keys: &[Key], old: &Values, new: &mut Values) {
        let path_of = |key: &Key| format!("{path}/{}", key.name);
        let fits = |key: &Key, values: &Values| {
            key.applies(values) && !keys.iter().any(|other| key.clashes_with(other, values))
        };
        let is_untouched = |key: &&Key| old.get(key.name) == new.get(key.name);
        let untouched = Vec::from_iter(keys.iter().filter(is_untouched));
        // Each key that goes or returns may take others with it, so the keys are gone through until none does.
        while let Some(key) =
            untouched.iter().find(|key| new.contains_key(key.name) && fits(key, old) && !fits(key, new))
        {
            self.0.extend(new.remove(key.name).map(|value| (path_of(key), value)));
        }
        while let Some(key) = untouched
            .iter()
            .find(|key| !fits(key, old) && fits(key, new) && self.0.contains_key(&path_of(key)))
        {
            new.extend(self.0.remove(&path_of(key)).map(|value| (key.name.into(), value)));
        }
        for key in keys {
            if let (Kind::Object(inner), Some(Value::Object(old)), Some(Value::Object(new))) =
                (&key.kind, old.get(key.name), new.get_mut(key.name))
            {
                self.settle_at(&path_of(key), inner, old, new);
            }
        }
    }
}

/// Makes the changes from `old` to `new` in a third object, and leaves its other keys as they are.
pub fn apply_changes(target: &mut Values, old: &Values, new: &Values) {
    target.retain(|name, _| new.contains_key(name) || !old.contains_key(name));
    let changed = new.iter().filter(|(name, value)| old.get(*name) != Some(value));
    target.extend(changed.map(|(name, value)| (name.clone(), value.clone())));
}
