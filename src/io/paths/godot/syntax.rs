//! The text format of Godot's scenes and resources.

use std::collections::HashMap;

use crate::io::{Error, Result};

/// A `[kind key=value ...]` line and the `key = value` lines under it. Values are left as text.
#[derive(Default)]
pub(super) struct Section<'a> {
    pub kind: &'a str,
    pub line: usize,
    attributes: HashMap<&'a str, &'a str>,
    properties: HashMap<&'a str, &'a str>,
}

/// What is between the first brackets, as in `Vector3(1, 2, 3)`.
pub(super) fn arguments(value: &str) -> Option<&str> {
    Some(value.split_once('(')?.1.split_once(')')?.0)
}

pub(super) fn numbers(value: &str) -> Result<Vec<f64>> {
    let list = arguments(value).ok_or_else(|| Error::corrupt("a list of numbers has no brackets"))?;
    let number = |word: &str| {
        let parsed = word.trim().parse().ok().filter(|number: &f64| number.is_finite());
        parsed.ok_or_else(|| Error::corrupt(format!("{:?} is not a finite number", word.trim())))
    };
    list.split_terminator(',').filter(|_| !list.trim().is_empty()).map(number).collect()
}

impl<'a> Section<'a> {
    pub fn property(&self, key: &str) -> Option<&'a str> {
        self.properties.get(key).copied()
    }

    /// Whether a property is stated as this word, such as `true`.
    pub fn is(&self, key: &str, word: &str) -> bool {
        self.property(key).is_some_and(|value| value.eq_ignore_ascii_case(word))
    }

    /// A property of `N` numbers, such as `1.5` or `Vector2(1, 2)`.
    pub fn vector<const N: usize>(&self, key: &str) -> Result<Option<[f64; N]>> {
        let Some(value) = self.property(key) else { return Ok(None) };
        let values = if N == 1 { numbers(&format!("({value})")) } else { numbers(value) }?;
        values
            .try_into()
            .map(Some)
            .map_err(|_| Error::corrupt(format!("its {key} does not have {N} numbers")))
    }

    pub fn attribute(&self, key: &str) -> Option<&'a str> {
        self.attributes.get(key).map(|value| value.trim_matches('"'))
    }
}

pub(super) fn sections(text: &str) -> Result<Vec<Section<'_>>> {
    let (mut sections, mut rest, mut line) = (Vec::<Section>::new(), text, 1);
    while !rest.is_empty() {
        let statement = match rest.trim_start_matches([' ', '\t']).starts_with([';', '#']) {
            true => rest.split('\n').next(),
            false => up_to(rest, |byte| byte == b'\n'),
        };
        let statement = statement
            .ok_or_else(|| Error::corrupt("a bracket or quote here is never closed").at_line(line))?;
        if let Some(header) = statement.trim().strip_prefix('[') {
            sections.push(Section { line, ..parse_header(header.strip_suffix(']').unwrap_or(header)) });
        } else if let (Some(section), Some((key, value))) = (sections.last_mut(), statement.split_once('=')) {
            section.properties.insert(key.trim(), value.trim());
        }
        line += statement.matches('\n').count() + 1;
        rest = rest.get(statement.len() + 1..).unwrap_or_default();
    }
    match sections.first() {
        Some(first) if first.kind.starts_with("gd_") => Ok(sections),
        _ => Err(Error::malformed(
            "it does not start with [gd_scene] or [gd_resource]; save it from Godot as text",
        )
        .at_line(1)),
    }
}

fn parse_header(header: &str) -> Section<'_> {
    let (kind, mut rest) = header.trim().split_once(char::is_whitespace).unwrap_or((header.trim(), ""));
    let mut attributes = HashMap::new();
    while let Some((key, after)) = rest.split_once('=') {
        let after = after.trim_start();
        let value = up_to(after, |byte| byte.is_ascii_whitespace()).unwrap_or(after);
        attributes.insert(key.trim(), value);
        rest = &after[value.len()..];
    }
    Section { kind, attributes, ..Section::default() }
}

/// The text before the first such byte outside all brackets and quotes. `None` if they never close.
fn up_to(text: &str, is_end: impl Fn(u8) -> bool) -> Option<&str> {
    let (mut depth, mut is_quoted, mut is_escaped) = (0_usize, false, false);
    for (at, byte) in text.bytes().enumerate() {
        match byte {
            _ if is_escaped => is_escaped = false,
            b'\\' if is_quoted => is_escaped = true,
            b'"' => is_quoted = !is_quoted,
            _ if is_quoted => {}
            b'(' | b'[' | b'{' => depth += 1,
            b')' | b']' | b'}' => depth = depth.saturating_sub(1),
            _ if depth == 0 && is_end(byte) => return Some(&text[..at]),
            _ => {}
        }
    }
    (depth == 0 && !is_quoted).then_some(text)
}
