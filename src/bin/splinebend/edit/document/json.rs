//! Edits to JSON text that leave every other byte as it was.

use std::ops::Range;

use indexmap::IndexMap;
use serde_json::value::RawValue;

use crate::Result;

/// A step from an object or an array to a value in it.
#[derive(Clone, Copy)]
pub enum Step<'a> {
    Key(&'a str),
    Index(usize),
}

/// Gives a key of the object at `path` a value, in JSON, or removes the key.
pub fn set(text: &mut String, path: &[Step], key: &str, value: Option<&str>) -> Result<()> {
    let object = Container::at(text, locate(text, path)?)?;
    match (object.position(Step::Key(key)), value) {
        (Some(index), Some(value)) => text.replace_range(object.values[index].clone(), value),
        (Some(index), None) => object.remove(text, index),
        (None, Some(value)) => object.insert(text, object.values.len(), &format!("\"{key}\": {value}")),
        (None, None) => {}
    }
    Ok(())
}

/// Adds an item, in JSON, to the array at `path`. It is spaced as its neighbours are.
pub fn insert(text: &mut String, path: &[Step], index: usize, item: &str) -> Result<()> {
    Container::at(text, locate(text, path)?).map(|array| array.insert(text, index, item))
}

/// Removes an item from the array at `path`.
pub fn remove(text: &mut String, path: &[Step], index: usize) -> Result<()> {
    Container::at(text, locate(text, path)?).map(|array| array.remove(text, index))
}

/// The bytes of the value at a path.
fn locate(text: &str, path: &[Step]) -> Result<Range<usize>> {
    let whole = span_of(text.trim_start_matches('\u{feff}').trim(), text);
    path.iter().try_fold(whole, |span, &step| {
        let container = Container::at(text, span)?;
        let index = container.position(step).ok_or("this item is not written out in the scene file")?;
        Ok(container.values[index].clone())
    })
}

/// Where a slice of `text` lies in it.
fn span_of(part: &str, text: &str) -> Range<usize> {
    let start = part.as_ptr().addr() - text.as_ptr().addr();
    start..start + part.len()
}

/// An object or an array, by the bytes of its parts.
struct Container {
    /// Between the brackets.
    inside: Range<usize>,
    /// Empty for an array.
    keys: Vec<String>,
    values: Vec<Range<usize>>,
}

impl Container {
    fn at(text: &str, span: Range<usize>) -> Result<Self> {
        let json = &text[span.clone()];
        let (keys, values): (Vec<String>, Vec<&RawValue>) = if json.starts_with('{') {
            serde_json::from_str::<IndexMap<_, &RawValue>>(json)?.into_iter().unzip()
        } else {
            (Vec::new(), serde_json::from_str(json)?)
        };
        let values = values.iter().map(|value| span_of(value.get(), text)).collect();
        Ok(Self { inside: span.start + 1..span.end - 1, keys, values })
    }

    fn position(&self, step: Step) -> Option<usize> {
        match step {
            Step::Key(key) => self.keys.iter().position(|found| found == key),
            Step::Index(index) => (index < self.values.len()).then_some(index),
        }
    }

    /// The comma and the spaces before a member.
    fn gap_before(&self, text: &str, index: usize) -> Range<usize> {
        let start = index.checked_sub(1).map_or(self.inside.start, |before| self.values[before].end);
        start..text.len() - text[start..].trim_start_matches([',', ' ', '\t', '\r', '\n']).len()
    }

    fn insert(&self, text: &mut String, index: usize, member: &str) {
        let separator = match self.values.len() {
            0 => return text.insert_str(self.inside.start, member),
            1 => format!(",{}", &text[self.gap_before(text, 0)]),
            count => text[self.gap_before(text, index.clamp(1, count - 1))].to_owned(),
        };
        match index.checked_sub(1) {
            Some(before) => text.insert_str(self.values[before].end, &format!("{separator}{member}")),
            None => text.insert_str(self.gap_before(text, 0).end, &format!("{member}{separator}")),
        }
    }

    fn remove(&self, text: &mut String, index: usize) {
        let bytes = match (index, self.values.len()) {
            (_, 1) => self.inside.clone(),
            (0, _) => self.gap_before(text, 0).end..self.gap_before(text, 1).end,
            _ => self.values[index - 1].end..self.values[index].end,
        };
        text.replace_range(bytes, "");
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn edited(text: &str, edit: impl FnOnce(&mut String) -> Result<()>) -> String {
        let mut text = text.to_owned();
        edit(&mut text).unwrap();
        text
    }

    #[test]
    fn keys_are_set_and_removed_in_the_texts_own_style() {
        for (before, key, value, after) in [
            (r#"{ "a": 1.50, "b": 2 }"#, "b", Some("3"), r#"{ "a": 1.50, "b": 3 }"#),
            (r#"{"\u0061":1}"#, "a", Some("[2]"), r#"{"\u0061":[2]}"#),
            (r#"{ "a": "},\"" }"#, "b", Some("3"), r#"{ "a": "},\"", "b": 3 }"#),
            ("{\r\n\t\"a\": 1\r\n}", "b", Some("3"), "{\r\n\t\"a\": 1,\r\n\t\"b\": 3\r\n}"),
            ("\u{feff} {} ", "b", Some("3"), "\u{feff} {\"b\": 3} "),
            (r#"{ "a": 1, "b": 2 }"#, "a", None, r#"{ "b": 2 }"#),
            (r#"{ "a": 1 , "b": 2 }"#, "b", None, r#"{ "a": 1 }"#),
            (r#"{ "a": 1 }"#, "a", None, "{}"),
            (r#"{ "a": 1 }"#, "b", None, r#"{ "a": 1 }"#),
        ] {
            assert_eq!(edited(before, |text| set(text, &[], key, value)), after);
        }
    }

    #[test]
    fn removing_an_item_undoes_inserting_it() {
        let (text, path) = ("{ \"é\": [[\n  1,\n  2\n]] }", [Step::Key("é"), Step::Index(0)]);
        for (index, items) in ["7,\n  1,\n  2", "1,\n  7,\n  2", "1,\n  2,\n  7"].iter().enumerate() {
            let longer = edited(text, |text| insert(text, &path, index, "7"));
            assert_eq!(longer, format!("{{ \"é\": [[\n  {items}\n]] }}"));
            assert_eq!(edited(&longer, |text| remove(text, &path, index)), text);
        }
    }
}
