//! Removing an item, so that what is left still builds.

use serde_json::Value;
use splinebend::io::Document;

use super::{GONE, Item, every_item, is_named_on_spline};
use crate::Result;
use crate::edit::keys::{Kind, List, SetAside};

impl Item {
    /// Removes it, with the splines and the bends that cannot do without it. Returns how many items went in all.
    pub fn remove(&self, document: &mut Document) -> Result<usize> {
        self.name(document).ok_or(GONE)?;
        let (mut doomed, mut removed) = (vec![self.clone()], 0);
        while !doomed.is_empty() {
            removed += doomed.len();
            let before = document.clone();
            // From the last, so that the bends' indices hold.
            for item in doomed.iter().rev() {
                match item {
                    Self::Mesh(name) => drop(document.meshes.remove(name)),
                    Self::Spline(name) => drop(document.splines.remove(name)),
                    Self::Bend(index) => drop(document.bends.remove(*index)),
                    Self::Scene => {}
                }
            }
            doomed = forget_what_is_gone(document, &before)?;
        }
        Ok(removed)
    }
}

/// Drops the keys that need something which `before` had and the document lacks. Returns the items that cannot do
/// without such a key, and leaves those as they are.
fn forget_what_is_gone(document: &mut Document, before: &Document) -> Result<Vec<Item>> {
    let has = |document: &Document, list: List, name: &str, spline: &str| match list {
        List::Meshes => document.meshes.get(name).is_some(),
        List::Splines => document.splines.get(name).is_some(),
        List::Bends => is_named_on_spline(document, name, spline),
    };
    let is_ground_gone = before.ground.as_ref().is_some_and(|name| document.meshes.get(name).is_none());
    let mut doomed = Vec::new();
    for item in every_item(document) {
        let old = item.values(document)?;
        let spline = old.get("spline").and_then(Value::as_str).unwrap_or_default();
        let is_gone = |kind: &Kind, value: &Value| match (kind, value.as_str()) {
            (Kind::Name(list), Some(name)) => {
                has(before, *list, name, spline) && !has(document, *list, name, spline)
            }
            _ => false,
        };
        let (mut new, mut is_doomed) = (old.clone(), false);
        for key in item.keys() {
            let names_nothing = match (&key.kind, new.get_mut(key.name)) {
                (Kind::List { of, .. }, Some(Value::Array(names))) => {
                    names.retain(|name| !is_gone(of, name));
                    names.is_empty() && matches!(**of, Kind::Name(_))
                }
                (kind, value) => value.is_some_and(|value| is_gone(kind, value)),
            };
            // The only name that a spline states is that of its source.
            is_doomed |= names_nothing && (key.is_required || matches!(item, Item::Spline(_)));
            if names_nothing || is_ground_gone && key.needs_ground() {
                new.remove(key.name);
            }
        }
        if is_doomed {
            doomed.push(item);
        } else if new != old {
            SetAside::default().settle(item.keys(), &old, &mut new);
            item.set_values(document, new)?;
        }
    }
    Ok(doomed)
}
