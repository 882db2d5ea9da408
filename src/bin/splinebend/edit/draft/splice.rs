//! Edits to JSON text that leave every other byte as it was.
//!
//! `serde_json` finds the parts. `docs/architecture.md` says why no crate makes the edits.

use std::ops::Range;

use indexmap::IndexMap;
use serde_json::value::RawValue;

use crate::Result;

/// Where a slice of `text` lies in it.
fn span_of(part: &str, text: &str) -> Range<usize> {
    let start = part.as_ptr().addr() - text.as_ptr().addr();
    start..start + part.len()
}

/// An object or an array, by its parts.
pub struct Container<'a> {
    json: &'a str,
    /// Empty for an array.
    pub keys: Vec<String>,
    pub values: Vec<&'a str>,
}

/// The parts of the text before a member's value. In an array there is only a gap.
struct Lead<'a> {
    /// The comma and the spaces.
    gap: &'a str,
    /// With its quotes.
    key: &'a str,
    /// With the spaces around it.
    colon: &'a str,
}

/// One member of a container that is being written.
pub struct Member {
    /// Its index in the old container, unless it is new.
    pub old: Option<usize>,
    /// In an object: its key, if that is new or has changed.
    pub key: Option<String>,
    pub value: String,
}

impl<'a> Container<'a> {
    /// `None` for any other value.
    pub fn parse(json: &'a str) -> Result<Option<Self>> {
        let (keys, values): (Vec<String>, Vec<&RawValue>) = match json.chars().next() {
            Some('{') => serde_json::from_str::<IndexMap<_, &RawValue>>(json)?.into_iter().unzip(),
            Some('[') => (Vec::new(), serde_json::from_str(json)?),
            _ => return Ok(None),
        };
        Ok(Some(Self { json, keys, values: values.into_iter().map(RawValue::get).collect() }))
    }

    pub fn is_object(&self) -> bool {
        self.json.starts_with('{')
    }

    pub fn value_of(&self, key: &str) -> Option<&'a str> {
        self.keys.iter().position(|found| found == key).map(|index| self.values[index])
    }

    /// What comes between a member's value and the value or the bracket before it.
    fn lead(&self, index: usize) -> Lead<'a> {
        let start = index.checked_sub(1).map_or(1, |before| span_of(self.values[before], self.json).end);
        let lead = &self.json[start..span_of(self.values[index], self.json).start];
        let (gap, rest) = lead.split_at(lead.find('"').unwrap_or(lead.len()));
        let (key, colon) = rest.split_at(rest.rfind('"').map_or(0, |quote| quote + 1));
        Lead { gap, key, colon }
    }

    /// The comma and the spaces to put before a member, when it is not the first.
    fn separator(&self, index: usize) -> String {
        match self.lead(0).gap {
            _ if self.values.len() > 1 => self.lead(index.max(1)).gap.into(),
            "" => ", ".into(),
            indent => format!(",{indent}"),
        }
    }

    /// The text with other members. Old ones keep the spaces around them, and new ones are spaced as their neighbours
    /// are. The container must have had a member.
    pub fn with_members(&self, members: &[Member]) -> String {
        let (last, (opening, closing)) =
            (self.values.len() - 1, (&self.json[..1], &self.json[self.json.len() - 1..]));
        if members.is_empty() {
            return format!("{opening}{closing}");
        }
        let (mut text, mut neighbour) = (format!("{opening}{}", self.lead(0).gap), 0);
        for (index, member) in members.iter().enumerate() {
            neighbour = member.old.unwrap_or((neighbour + 1).min(last));
            if index > 0 {
                text += &self.separator(neighbour);
            }
            let Lead { key, colon, .. } = self.lead(neighbour);
            text += &member.key.as_ref().map_or(key.into(), |new| serde_json::json!(new).to_string());
            text += colon;
            text += &member.value;
        }
        text + &self.json[span_of(self.values[last], self.json).end..]
    }
}
