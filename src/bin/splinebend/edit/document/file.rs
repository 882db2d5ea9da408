//! A scene file on disk: its text, in whatever encoding it came in, and when it or its inputs change.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};
use splinebend::io::replace_file;

use crate::Result;

/// What a file holds. A byte order mark is part of the text.
#[derive(Clone, PartialEq)]
pub struct Contents {
    pub text: String,
    pub encoding: &'static Encoding,
}

impl Contents {
    pub fn read(path: &Path) -> Result<Self> {
        let failed = |why: &dyn std::fmt::Display| format!("{}: cannot read it: {why}", path.display());
        let bytes = std::fs::read(path).map_err(|error| failed(&error) + "; check the path")?;
        // JSON starts with ASCII, so a zero beside its first byte means UTF-16.
        let encoding = match bytes[..] {
            [0xff, 0xfe, ..] | [_, 0, ..] => UTF_16LE,
            [0xfe, 0xff, ..] | [0, ..] => UTF_16BE,
            _ if str::from_utf8(&bytes).is_ok() => UTF_8,
            _ => WINDOWS_1252,
        };
        let text = encoding.decode_without_bom_handling_and_without_replacement(&bytes);
        Ok(Self { text: text.ok_or_else(|| failed(&"it is not text; save it as UTF-8"))?.into(), encoding })
    }

    /// Replaces the file whole, or not at all.
    pub fn write(&self, path: &Path) -> Result<()> {
        // Renaming over it would work, and defeat the locks of version control.
        if path.metadata().is_ok_and(|metadata| metadata.permissions().readonly()) {
            return Err(format!("{} is read-only; make it writable, and save again", path.display()).into());
        }
        let bytes = match self.encoding {
            encoding if encoding == UTF_16LE => self.text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            encoding if encoding == UTF_16BE => self.text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            encoding => match encoding.encode(&self.text) {
                (bytes, _, false) => bytes,
                // Undoing a reload brought back text that this encoding cannot hold.
                (.., true) => self.text.as_bytes().into(),
            },
        };
        Ok(replace_file(path, &[], |out| out.write_all(&bytes))?)
    }
}

/// A file's time and size, if it exists.
type Stamp = Option<(SystemTime, u64)>;

fn stamp(path: &Path) -> Stamp {
    let metadata = path.metadata().ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}

/// Notices changes by polling, which works on network drives and however a file is replaced.
#[derive(Default)]
pub struct Watch(HashMap<PathBuf, Stamp>);

impl Watch {
    pub fn add(&mut self, path: &Path) {
        self.0.entry(path.into()).or_insert_with(|| stamp(path));
    }

    /// The files that have changed since the last call, or since they were added.
    pub fn changed(&mut self) -> Vec<PathBuf> {
        let changed = self.0.iter_mut().filter_map(|(path, known)| {
            let now = stamp(path);
            (std::mem::replace(known, now) != now).then(|| path.clone())
        });
        changed.collect()
    }
}
