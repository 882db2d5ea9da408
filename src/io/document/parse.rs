//! From the text of a scene file to its keys, with errors that say where and what to write.

use super::Document;
use super::root::check_version;
use crate::io::limits::NODES;
use crate::io::{Error, ErrorKind, Result, text};

impl Document {
    /// Reads the text of a scene file, and none of the files that it names. It checks the version and each key's
    /// name and type; [`Scene::from_document`](crate::io::Scene::from_document) checks the rest.
    pub fn parse(text: &str) -> Result<Self> {
        #[derive(serde::Deserialize)]
        struct Versioned {
            version: f64,
        }

        let text = text.trim_start_matches('\u{feff}');
        // Counted first, since a node takes far more memory than its text does.
        NODES.check(text.matches("\"position\"").count())?;
        let mut json = serde_json::Deserializer::from_str(text);
        let parsed: Result<Self> = serde_path_to_error::deserialize(&mut json)
            .map_err(|error| explain(error.inner(), &error.path().to_string()))
            .and_then(|keys| json.end().map(|()| keys).map_err(|error| explain(&error, ".")));
        // A later version's keys are no mistake, so its version is what to report.
        let version = match &parsed {
            Ok(document) => Some(document.version.into()),
            Err(_) => serde_json::from_str(text).ok().map(|Versioned { version }| version),
        };
        version.map_or(Ok(()), check_version).and(parsed)
    }
}

/// Rewords serde's message. `item` is a path such as `bends[2].fill`, or `.` for the whole scene.
fn explain(error: &serde_json::Error, item: &str) -> Error {
    let message = error.to_string();
    let message = message.rsplit_once(" at line ").map_or(&*message, |(message, _)| message);
    let quoted = |prefix: &str| message.strip_prefix(prefix)?.strip_suffix('`');
    let explained = if let Some((key, remedy, known)) = unknown(message, "unknown field `") {
        let message = format!("unknown key {key:?}; {remedy} The keys here are {known}");
        Error::new(ErrorKind::UnknownKey, message)
    } else if let Some((value, remedy, known)) = unknown(message, "unknown variant `") {
        Error::malformed(format!("unknown value {value:?}; {remedy} The values are {known}"))
    } else if let Some(key) = quoted("missing field `") {
        Error::malformed(format!("the key {key:?} is missing; add it"))
    } else if let Some(key) = quoted("duplicate field `") {
        Error::malformed(format!("the key {key:?} is given twice; remove one"))
    } else if error.is_data() {
        Error::malformed(message.replace("f64", "a number"))
    } else if error.is_eof() {
        Error::malformed("the JSON ends early; close its brackets, or copy the file again")
    } else {
        Error::malformed(format!(
            "{message} at column {}; write plain JSON, which has no comments, NaN or trailing commas",
            error.column()
        ))
    };
    let item = item.trim_end_matches(['.', '?']);
    if item.is_empty() { explained } else { explained.in_item(item) }.at_line(error.line())
}

/// From "PREFIXword`, expected one of `a`, `b`": the word, the remedy, and the known words.
fn unknown<'a>(message: &'a str, prefix: &str) -> Option<(&'a str, String, String)> {
    let (word, expected) = message.strip_prefix(prefix)?.rsplit_once("`, expected ")?;
    let known: Vec<&str> = expected.split('`').skip(1).step_by(2).collect();
    let remedy = match text::nearest(word, known.iter().copied()) {
        Some(nearest) => format!("did you mean {nearest:?}?"),
        None => "change it or remove it.".into(),
    };
    Some((word, remedy, known.join(", ")))
}
