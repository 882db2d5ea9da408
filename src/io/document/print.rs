//! Writing a scene file that is pleasant to edit: a key to a line, but each node on one.

use std::io::{self, Write};

use serde::Serialize;
use serde_json::ser::{Formatter, Serializer};

use super::Document;
use crate::io::Error;

/// Objects down to this depth have a line for each key: the scene, its meshes, and one mesh.
const OPEN_DEPTH: usize = 3;

impl Document {
    /// The text of a scene file, which [`parse`](Self::parse) reads back.
    ///
    /// # Errors
    ///
    /// [`Invalid`](crate::io::ErrorKind::Invalid) if the path of a file is not Unicode.
    pub fn to_text(&self) -> crate::io::Result<String> {
        let mut text = Vec::new();
        self.serialize(&mut Serializer::with_formatter(&mut text, Layout::default()))
            .map_err(|error| Error::invalid(format!("{error}; rename the file")))?;
        Ok(format!("{}\n", String::from_utf8_lossy(&text)))
    }
}

/// The objects and arrays that have been begun and not ended.
#[derive(Default)]
struct Layout(Vec<Level>);

#[derive(Clone, Copy, Default)]
struct Level {
    is_array: bool,
    /// Each of its items starts a line.
    has_lines: bool,
}

impl Layout {
    fn new_line<W: ?Sized + Write>(&self, out: &mut W) -> io::Result<()> {
        write!(out, "\n{}", "  ".repeat(self.0.len()))
    }

    fn end<W: ?Sized + Write>(&mut self, out: &mut W, bracket: &str) -> io::Result<()> {
        if self.0.pop().is_some_and(|level| level.has_lines) {
            self.new_line(out)?;
        }
        write!(out, "{bracket}")
    }

    fn begin_item<W: ?Sized + Write>(&mut self, out: &mut W, is_first: bool) -> io::Result<()> {
        write!(out, "{}", if is_first { "" } else { "," })?;
        match self.0.last() {
            Some(level) if level.has_lines => self.new_line(out),
            _ => write!(out, "{}", if is_first { "" } else { " " }),
        }
    }
}

impl Formatter for Layout {
    fn begin_object<W: ?Sized + Write>(&mut self, out: &mut W) -> io::Result<()> {
        // An array turns out to hold objects only as the first begins.
        if let Some(array) = self.0.last_mut().filter(|level| level.is_array && !level.has_lines) {
            array.has_lines = true;
            self.new_line(out)?;
        }
        self.0.push(Level::default());
        write!(out, "{{")
    }

    fn begin_object_key<W: ?Sized + Write>(&mut self, out: &mut W, is_first: bool) -> io::Result<()> {
        let depth = self.0.len();
        self.0[depth - 1].has_lines = depth <= OPEN_DEPTH;
        self.begin_item(out, is_first)
    }

    fn begin_object_value<W: ?Sized + Write>(&mut self, out: &mut W) -> io::Result<()> {
        write!(out, ": ")
    }

    fn end_object<W: ?Sized + Write>(&mut self, out: &mut W) -> io::Result<()> {
        self.end(out, "}")
    }

    fn begin_array<W: ?Sized + Write>(&mut self, out: &mut W) -> io::Result<()> {
        self.0.push(Level { is_array: true, has_lines: false });
        write!(out, "[")
    }

    fn begin_array_value<W: ?Sized + Write>(&mut self, out: &mut W, is_first: bool) -> io::Result<()> {
        self.begin_item(out, is_first)
    }

    fn end_array<W: ?Sized + Write>(&mut self, out: &mut W) -> io::Result<()> {
        self.end(out, "]")
    }

    /// A whole number has no point.
    fn write_f64<W: ?Sized + Write>(&mut self, out: &mut W, value: f64) -> io::Result<()> {
        write!(out, "{value}")
    }

    fn write_f32<W: ?Sized + Write>(&mut self, out: &mut W, value: f32) -> io::Result<()> {
        write!(out, "{value}")
    }
}
