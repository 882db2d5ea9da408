//! From the text of a scene file to its keys, with errors that say where and what to write.

use serde_json::value::RawValue;

use super::root::check_version;
use super::{Document, explain};
use crate::io::limits::NODES;
use crate::io::{Error, Result, text};

impl Document {
    /// Reads the text of a scene file, and none of the files that it names. It checks the version and each key's
    /// name and type; [`Scene::from_document`](crate::io::Scene::from_document) checks the rest.
    ///
    /// # Errors
    ///
    /// [`Malformed`](crate::io::ErrorKind::Malformed) for broken JSON or a value of the wrong type, and
    /// [`UnknownKey`](crate::io::ErrorKind::UnknownKey), each with its line. [`Unsupported`](crate::io::ErrorKind::Unsupported)
    /// for a later version, and [`TooLarge`](crate::io::ErrorKind::TooLarge) for over five million nodes.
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
            .map_err(|error| diagnose(text, error.inner(), &error.path().to_string()))
            .and_then(|keys| json.end().map(|()| keys).map_err(|error| diagnose(text, &error, ".")));
        // A later version's keys are no mistake, so its version is what to report.
        let version = match &parsed {
            Ok(document) => Some(document.version.into()),
            Err(_) => serde_json::from_str(text).ok().map(|Versioned { version }| version),
        };
        version.map_or(Ok(()), check_version).and(parsed)
    }
}

/// Says why a text could not be read. Reading stopped within `item`: a path such as `bends[2].fill`, or `.`.
fn diagnose(text: &str, stop: &serde_json::Error, item: &str) -> Error {
    let broken = match serde_json::from_str::<&RawValue>(text).map(|scene| explain::check(text, scene)) {
        Ok(Err(fault)) => return fault,
        Ok(Ok(())) => None,
        Err(broken) => Some(broken),
    };
    let error = broken.as_ref().unwrap_or(stop);
    let explained = Error::malformed(match error.is_eof() {
        true => "the JSON ends early; close its brackets, or copy the file again".into(),
        false => format!(
            "the JSON cannot be read at column {}, near `{}`; write plain JSON, which has double quotes, commas between \
             items, and no comments, NaN or trailing commas",
            error.column(),
            text::near(text, error.line(), error.column())
        ),
    });
    let item = item.trim_end_matches(['.', '?']);
    if item.is_empty() || stop.is_data() { explained } else { explained.in_item(item) }.at_line(error.line())
}
