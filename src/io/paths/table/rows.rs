//! Finding a table's delimiter, and cutting its text into rows and cells.

use std::cmp::Reverse;

use super::numbers::is_number;
use crate::io::{Error, Result, text};

/// In order of preference. Commas and spaces come last, since numbers and names hold them too.
const DELIMITERS: &[u8] = b"\t;|, ";
/// How many rows at the top are looked at to learn a table's form.
pub(super) const SAMPLE_ROWS: usize = 500;

#[derive(Clone, Copy)]
pub(super) struct Table<'a> {
    text: &'a str,
    pub delimiter: u8,
}

/// A row with something in it.
pub(super) struct Row {
    /// Trimmed, and without the empty ones at the end.
    pub cells: Vec<String>,
    /// Whether it was cut at spaces, as any sentence can be.
    pub is_spaced: bool,
    /// In bytes from the start of the text.
    offset: usize,
}

impl<'a> Table<'a> {
    /// The delimiter is the one that gives most rows two numbers, with least text left over.
    pub fn new(text: &'a str) -> Self {
        let top = &text[..text.match_indices('\n').nth(4 * SAMPLE_ROWS).map_or(text.len(), |(at, _)| at)];
        let misfit = |delimiter: &&u8| {
            let (mut points, mut leftovers) = (0, 0);
            for row in (Table { text: top, delimiter: **delimiter }).rows().filter(|row| !row.is_comment()) {
                if row.numbers() >= 2 {
                    points += 1;
                    leftovers += row.cells.iter().filter(|cell| !cell.is_empty()).count() - row.numbers();
                }
            }
            (Reverse(points), leftovers)
        };
        Self { text, delimiter: *DELIMITERS.iter().min_by_key(misfit).unwrap_or(&b',') }
    }

    pub fn rows(self) -> impl Iterator<Item = Row> {
        let mut builder = csv::ReaderBuilder::new();
        let reader = builder
            .has_headers(false)
            .flexible(true)
            .delimiter(self.delimiter)
            .from_reader(self.text.as_bytes());
        // Reading cannot fail: the text is UTF-8 in memory, and rows may have any length.
        reader.into_records().flatten().filter_map(move |record| {
            let trimmed = record.iter().map(|cell| cell.trim().trim_matches('"').trim());
            let mut cells: Vec<String> =
                trimmed.filter(|cell| self.delimiter != b' ' || !cell.is_empty()).map(String::from).collect();
            cells.truncate(cells.iter().rposition(|cell| !cell.is_empty())? + 1);
            Some(Row {
                cells,
                is_spaced: self.delimiter == b' ',
                offset: record.position().map_or(0, |position| position.byte() as usize),
            })
        })
    }

    /// Visits the rows from `first` on, and gives an error its line.
    pub fn for_each_row(self, first: usize, mut visit: impl FnMut(&Row) -> Result<()>) -> Result<()> {
        self.rows().skip(first).try_for_each(|row| {
            self.check_quotes(&row)
                .and_then(|()| visit(&row))
                .map_err(|error| error.at_line(self.line_of(&row)))
        })
    }

    /// A quote that is never closed would swallow the rows after it.
    fn check_quotes(self, row: &Row) -> Result<()> {
        let is_point = |line: &str| {
            line.split(char::from(self.delimiter)).filter(|cell| is_number(cell.trim())).count() >= 2
        };
        if row.cells.iter().any(|cell| cell.lines().skip(1).any(is_point)) {
            return Err(Error::malformed(
                "a quote opens here and takes in the next rows; close it or remove it",
            ));
        }
        Ok(())
    }

    /// Takes time, so it is for messages only.
    pub fn line_of(self, row: &Row) -> usize {
        let blank =
            self.text.as_bytes()[row.offset..].iter().take_while(|byte| b"\r\n".contains(byte)).count();
        text::line_at(self.text, row.offset + blank)
    }
}

impl Row {
    pub fn is_comment(&self) -> bool {
        // A spreadsheet's "#N/A" and "#REF!" are failed values, not comments.
        let is_failure =
            |cell: &str| cell == "#N/A" || (cell.ends_with(['!', '?']) && !cell.contains(char::is_lowercase));
        (self.cells[0].starts_with('#') && !is_failure(&self.cells[0])) || self.cells[0].starts_with("//")
    }

    /// Its cells as a header. Between spaces, a comment's mark is a cell that the other rows lack.
    pub fn names(&self) -> &[String] {
        &self.cells[usize::from(self.is_spaced && self.cells[0] == "#")..]
    }

    /// How many cells are numbers.
    pub fn numbers(&self) -> usize {
        self.cells.iter().filter(|cell| is_number(cell)).count()
    }
}
