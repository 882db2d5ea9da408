//! Writing edits into a scene's text. Only the keys whose values differ are touched.

use indexmap::IndexMap;
use serde::Serialize;
use serde_json::Value;
use splinebend::Spline;
use splinebend::io::document::{BendKeys, FillKey, NodeKeys, SplineKeys};

use super::json::{self, Step};
use crate::Result;

/// Without the keys that the others rule out, or that say what the default does.
pub(super) fn consistent(mut keys: BendKeys, shown: &BendKeys) -> BendKeys {
    keys.count.take_if(|_| keys.fill != Some(FillKey::Fit));
    keys.gap.take_if(|_| keys.fill != Some(FillKey::Repeat));
    keys.fill.take_if(|fill| *fill == FillKey::Stretch && shown.fill != Some(*fill));
    keys.per_curve.take_if(|is_on| !*is_on && shown.per_curve != Some(false));
    if keys.per_curve == Some(true) {
        (keys.start, keys.end) = (None, None);
    }
    keys
}

/// With the keys that were ruled out in `shown` taken from `earlier`, so that trying another fill and coming back
/// loses nothing.
pub(super) fn recalling(mut keys: BendKeys, shown: &BendKeys, earlier: &BendKeys) -> BendKeys {
    keys.count = keys.count.or(earlier.count.filter(|_| shown.fill != Some(FillKey::Fit)));
    keys.gap = keys.gap.or(earlier.gap.filter(|_| shown.fill != Some(FillKey::Repeat)));
    if shown.per_curve == Some(true) {
        (keys.start, keys.end) = (keys.start.or(earlier.start), keys.end.or(earlier.end));
    }
    keys
}

pub fn write_bend(text: &mut String, index: usize, old: &BendKeys, new: &BendKeys) -> Result<()> {
    write_changes(text, &[Step::Key("bends"), Step::Index(index)], old, new)
}

pub fn write_spline(text: &mut String, name: &str, old: &Spline, new: &Spline) -> Result<()> {
    let [splines, name, nodes] = ["splines", name, "nodes"].map(Step::Key);
    let [old_options, new_options] = [old, new].map(|spline| SplineKeys::from_options(spline.options()));
    write_changes(text, &[splines, name], &old_options, &new_options)?;

    // Nodes come and go where the two lists first part.
    let (mut written, new) = (old.nodes().to_vec(), new.nodes());
    let parting = written.iter().zip(new).take_while(|(old, new)| old.position == new.position).count();
    while written.len() > new.len() {
        json::remove(text, &[splines, name, nodes], parting)?;
        written.remove(parting);
    }
    for (index, added) in new.iter().enumerate().skip(parting).take(new.len() - written.len()) {
        let keys = keys_of(&NodeKeys::from(added))?
            .into_iter()
            .map(|(key, value)| format!("\"{key}\": {}", text_of(&value)));
        let node = format!("{{ {} }}", Vec::from_iter(keys).join(", "));
        json::insert(text, &[splines, name, nodes], index, &node)?;
        written.insert(index, *added);
    }
    for (index, (old, new)) in written.iter().zip(new).enumerate().filter(|(_, (old, new))| old != new) {
        write_changes(
            text,
            &[splines, name, nodes, Step::Index(index)],
            &NodeKeys::from(old),
            &NodeKeys::from(new),
        )?;
    }
    Ok(())
}

fn write_changes<T: Serialize>(text: &mut String, path: &[Step], old: &T, new: &T) -> Result<()> {
    let (old, new) = (keys_of(old)?, keys_of(new)?);
    let removed = old.keys().filter(|key| !new.contains_key(*key));
    let mut changed = new.keys().filter(|key| old.get(*key) != new.get(*key)).chain(removed);
    changed.try_for_each(|key| json::set(text, path, key, new.get(key).map(text_of).as_deref()))
}

/// In the order that a file has them.
fn keys_of(keys: &impl Serialize) -> Result<IndexMap<String, Value>> {
    Ok(serde_json::from_str(&serde_json::to_string(keys)?)?)
}

/// Numbers have 14 digits, so that 0.1 + 0.2 is written as 0.3.
fn text_of(value: &Value) -> String {
    match (value, value.as_f64().filter(|_| value.is_f64())) {
        (Value::Array(items), _) => format!("[{}]", Vec::from_iter(items.iter().map(text_of)).join(", ")),
        (_, Some(number)) => (format!("{number:.13e}").parse().unwrap_or(number) + 0.0).to_string(),
        _ => value.to_string(),
    }
}
