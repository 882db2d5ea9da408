//! Writing edits into a scene's text. Only the keys whose values differ are touched.

use std::cmp::Reverse;

use splinebend::io::Document;

use super::splice::{Container, Member};
use crate::Result;

/// `text`, which describes `old`, changed so that it describes `new`.
pub fn rewritten(text: &str, old: &Document, new: &Document) -> Result<String> {
    // In their standard form, equal values have equal texts.
    let (old_text, new_text) = (old.to_text()?, new.to_text()?);
    let rewritten = if text == old_text {
        new_text
    } else {
        let json = text.trim_start_matches('\u{feff}').trim();
        text.replacen(json, &Style::of(json).rewrite(json, old_text.trim(), new_text.trim())?, 1)
    };
    // A number that is not finite has no place in a file.
    if Document::parse(&rewritten).ok().as_ref() != Some(new) {
        return Err("a scene file cannot hold that value; use a smaller number".into());
    }
    Ok(rewritten)
}

/// How a file ends and indents its lines. One that has a single line does neither.
struct Style<'a> {
    line_end: &'a str,
    indent: &'a str,
}

impl<'a> Style<'a> {
    fn of(json: &'a str) -> Self {
        let Some((first, rest)) = json.split_once('\n') else { return Self { line_end: " ", indent: "" } };
        let indent = &rest[..rest.len() - rest.trim_start_matches([' ', '\t']).len()];
        Self { line_end: if first.ends_with('\r') { "\r\n" } else { "\n" }, indent }
    }

    /// A value in the standard form, which indents by two spaces, in this style.
    fn restyle(&self, standard: &str) -> String {
        let line = |line: &str| {
            let content = line.trim_start_matches(' ');
            format!("{}{content}", self.indent.repeat((line.len() - content.len()) / 2))
        };
        Vec::from_iter(standard.split('\n').map(line)).join(self.line_end)
    }

    /// `stated` is a value as the file has it. `old` is the same value in the standard form, and `new` is its successor.
    fn rewrite(&self, stated: &str, old: &str, new: &str) -> Result<String> {
        if old == new {
            return Ok(stated.into());
        }
        let (Some(file), Some(old), Some(wanted)) =
            (Container::parse(stated)?, Container::parse(old)?, Container::parse(new)?)
        else {
            return Ok(self.restyle(new));
        };
        let members = match [&file, &old, &wanted].map(Container::is_object) {
            _ if file.values.is_empty() => None,
            [true, true, true] => Some(self.object_members(&file, &old, &wanted)?),
            [false, false, false] if file.values.len() == old.values.len() => {
                Some(self.array_members(&file, &old, &wanted)?)
            }
            _ => None,
        };
        Ok(members.map_or_else(|| self.restyle(new), |members| file.with_members(&members)))
    }

    /// New keys go at the end, except that one which takes another's value and place is that key renamed.
    fn object_members(&self, file: &Container, old: &Container, new: &Container) -> Result<Vec<Member>> {
        let renamed = |key: &String| {
            let index = old.keys.iter().position(|found| found == key)?;
            new.keys.get(index).filter(|name| {
                !old.keys.contains(name)
                    && !file.keys.contains(name)
                    && new.values[index] == old.values[index]
            })
        };
        let (mut members, mut written) = (Vec::new(), Vec::from_iter(&file.keys));
        for (index, (key, &stated)) in file.keys.iter().zip(&file.values).enumerate() {
            let (key, value) = match (old.value_of(key), new.value_of(key)) {
                (Some(old), Some(new)) => (None, self.rewrite(stated, old, new)?),
                // The file states a null or an empty list, which the standard form leaves out.
                (None, Some(new)) => (None, self.restyle(new)),
                (None, None) => (None, stated.into()),
                (Some(_), None) => match renamed(key) {
                    Some(name) => (Some(name), stated.into()),
                    None => continue,
                },
            };
            written.extend(key);
            members.push(Member { old: Some(index), key: key.cloned(), value });
        }
        for (key, &value) in new.keys.iter().zip(&new.values) {
            if !written.contains(&key) && old.value_of(key) != Some(value) {
                members.push(Member { old: None, key: Some(key.clone()), value: self.restyle(value) });
            }
        }
        Ok(members)
    }

    fn array_members(&self, file: &Container, old: &Container, new: &Container) -> Result<Vec<Member>> {
        let member = |(&value, from): (&&str, Option<usize>)| {
            let value = match from {
                Some(from) => self.rewrite(file.values[from], old.values[from], value)?,
                None => self.restyle(value),
            };
            Ok(Member { old: from, key: None, value })
        };
        new.values.iter().zip(predecessors(&old.values, &new.values)).map(member).collect()
    }
}

/// For each new item of a list, the index of the old one that it is or was made from.
///
/// While the lists differ in length, items come or go wherever that makes the next pair more alike. That is exact for
/// what one edit does: nodes or bends are added or removed, and the items beside them may change a little.
fn predecessors(old: &[&str], new: &[&str]) -> Vec<Option<usize>> {
    const SAME: usize = usize::MAX;
    // Of two that differ, the number of bytes up to their first difference.
    let likeness = |from: usize, to: usize| match (old.get(from), new.get(to)) {
        (Some(old), Some(new)) if old == new => SAME,
        (Some(old), Some(new)) => old.bytes().zip(new.bytes()).take_while(|(old, new)| old == new).count(),
        _ => 0,
    };
    let (mut found, mut from) = (Vec::new(), 0);
    for to in 0..new.len() {
        let (old_left, new_left) = (old.len() - from, new.len() - to);
        let (added, removed) = (new_left.saturating_sub(old_left), old_left.saturating_sub(new_left));
        let here = likeness(from, to);
        let is_added =
            old_left == 0 || here < SAME && (1..=added).any(|later| likeness(from, to + later) > here);
        if is_added {
            found.push(None);
            continue;
        }
        // The old items before the first of the most alike were removed.
        let candidates = from..=from + removed;
        let same = candidates.clone().find(|&candidate| likeness(candidate, to) == SAME);
        from = same
            .or_else(|| candidates.min_by_key(|&candidate| Reverse(likeness(candidate, to))))
            .unwrap_or(from);
        found.push(Some(from));
        from += 1;
    }
    found
}
