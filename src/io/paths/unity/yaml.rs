//! The objects of a Unity file, and the values in them.

use glam::{DQuat, DVec4};
use serde_json::Value;
use yaml_rust2::parser::{Event, Parser};

use crate::io::limits::MAX_DEPTH;
use crate::io::{Error, Result};

/// One object of the file, still as YAML. Most are never needed.
pub(super) struct Object<'a> {
    pub class: &'a str,
    pub id: &'a str,
    /// It only stands in for an object of a prefab.
    pub is_stripped: bool,
    pub line: usize,
    pub body: &'a str,
}

pub(super) fn rotation(value: &Value) -> Result<DQuat> {
    Ok(DQuat::from_vec4(DVec4::from(vector(value)?).normalize_or(DVec4::W)))
}

pub(super) fn reference(value: &Value) -> &str {
    value["fileID"].as_str().unwrap_or("0")
}

pub(super) fn number(value: &Value) -> Result<f64> {
    match value.as_str().map(str::parse::<f64>) {
        Some(Ok(number)) if number.is_finite() => Ok(number),
        None => Err(Error::corrupt("this object lacks a number")),
        _ => Err(Error::corrupt(format!("{value} in this object is not a finite number"))),
    }
}

pub(super) fn vector<const N: usize>(value: &Value) -> Result<[f64; N]> {
    let mut vector = [0.0; N];
    for (component, key) in vector.iter_mut().zip(["x", "y", "z", "w"]) {
        *component = number(&value[key])?;
    }
    Ok(vector)
}

/// Cuts the file at its `--- !u!CLASS &ID` lines, which are not quite YAML.
pub(super) fn objects(text: &str) -> Vec<Object<'_>> {
    let (mut objects, mut start, mut end) = (Vec::<Object>::new(), 0, 0);
    for (line, content) in (1..).zip(text.split_inclusive('\n')) {
        end += content.len();
        if let Some(header) = content.strip_prefix("--- !u!") {
            let mut words = header.split_whitespace();
            let [class, id] = [(); 2].map(|()| words.next().unwrap_or_default().trim_start_matches('&'));
            objects.push(Object { class, id, is_stripped: words.next() == Some("stripped"), line, body: "" });
            start = end;
        } else if let Some(object) = objects.last_mut() {
            object.body = &text[start..end];
        }
    }
    objects
}

impl Object<'_> {
    /// The mapping under the class's name, with every scalar as a string.
    pub fn fields(&self) -> Result<Value> {
        let mut parser = Parser::new_from_str(self.body);
        let tree = next_value(&mut parser, 0)
            .map_err(|(line, problem)| Error::corrupt(problem).at_line(self.line + line))?;
        Ok(match tree {
            Some(Value::Object(classes)) => classes.into_values().next().unwrap_or_default(),
            _ => Value::Null,
        })
    }
}

/// `None` at the end of a collection. An error has its line. Unity writes no aliases, so they are
/// not expanded, and a small file cannot grow into a huge tree.
fn next_value(parser: &mut Parser<std::str::Chars>, depth: usize) -> Result<Option<Value>, (usize, String)> {
    loop {
        let (event, mark) =
            parser.next_token().map_err(|error| (error.marker().line(), error.info().into()))?;
        if depth > MAX_DEPTH {
            return Err((mark.line(), "the YAML is nested too deeply".into()));
        }
        let mut items = || {
            std::iter::from_fn(|| next_value(parser, depth + 1).transpose()).collect::<Result<Vec<_>, _>>()
        };
        return Ok(Some(match event {
            Event::StreamStart | Event::DocumentStart | Event::Nothing => continue,
            Event::SequenceEnd | Event::MappingEnd | Event::DocumentEnd | Event::StreamEnd => {
                return Ok(None);
            }
            Event::Alias(_) => Value::Null,
            Event::Scalar(text, ..) => text.into(),
            Event::SequenceStart(..) => items()?.into(),
            Event::MappingStart(..) => {
                let mut items = items()?.into_iter();
                let entry = || Some((items.next()?.as_str().unwrap_or_default().to_owned(), items.next()?));
                std::iter::from_fn(entry).collect()
            }
        }));
    }
}
