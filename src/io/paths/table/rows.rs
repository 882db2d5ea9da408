//! Finding a table's delimiter, and cutting its text into rows and cells.

use std::cmp::Reverse;

use super::cells::{join_names, strip_brackets};
use super::header::way_named_by;
use super::numbers::{is_number, is_quantity};
use crate::io::{Error, Result, text};

/// In order of preference. Commas and spaces come last, since numbers and names hold them too.
const DELIMITERS: &[u8] = b"\t;|, ";
/// How many rows at the top are looked at to learn a table's form.
pub(super) const SAMPLE_ROWS: usize = 500;

#[derive(Clone, Copy)]
pub(super) struct Table<'a> {
    text: &'a str,
    pub delimiter: u8,
    /// Whether its first column holds names, so that `#1` there is one and no comment.
    has_names: bool,
}

/// A row with something in it.
pub(super) struct Row {
    /// Trimmed, and without the empty ones at the end.
    pub cells: Vec<String>,
    /// Whether it was cut at spaces, as any sentence can be.
    pub is_spaced: bool,
    is_comment: bool,
    has_open_quote: bool,
    /// In bytes from the start of the text.
    offset: usize,
}

impl<'a> Table<'a> {
    /// The delimiter is the one that gives most rows two numbers, with least text left over.
    pub fn new(text: &'a str) -> Self {
        let top = &text[..text.match_indices('\n').nth(4 * SAMPLE_ROWS).map_or(text.len(), |(at, _)| at)];
        let misfit = |delimiter: &&u8| {
            let (mut points, mut leftovers, mut has_header) = (0, 0, false);
            for row in (Table { text: top, delimiter: **delimiter, has_names: true }).rows() {
                if row.is_point() {
                    points += 1;
                    leftovers += row.cells.iter().filter(|cell| !cell.is_empty()).count() - row.numbers();
                }
                has_header = has_header || (points == 0 && way_named_by(&row).is_some());
            }
            // With no numbers to go by, a header still lets the message name the cell at fault.
            (Reverse(points), leftovers, points == 0 && !has_header)
        };
        let delimiter = *DELIMITERS.iter().min_by_key(misfit).unwrap_or(&b',');
        let mut points = Table { text: top, delimiter, has_names: false }.rows().filter(Row::is_point);
        Self { text, delimiter, has_names: !points.any(|row| is_number(&row.cells[0])) }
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
            strip_brackets(&mut cells)?;
            if self.delimiter == b' ' {
                join_names(&mut cells);
            }
            Some(Row {
                has_open_quote: record.iter().any(|cell| self.holds_rows(cell)),
                is_comment: self.is_comment(&cells),
                cells,
                is_spaced: self.delimiter == b' ',
                offset: record.position().map_or(0, |position| position.byte() as usize),
            })
        })
    }

    fn is_comment(self, cells: &[String]) -> bool {
        let Some(rest) = cells[0].strip_prefix('#') else { return cells[0].starts_with("//") };
        // A spreadsheet's "#N/A" and "#REF!" are failed values.
        let is_failure = rest == "N/A" || (rest.ends_with(['!', '?']) && !rest.contains(char::is_lowercase));
        let has_point = || cells.iter().filter(|cell| is_number(cell)).count() >= 2;
        let is_name = self.has_names
            && !rest.is_empty()
            && rest.bytes().all(|byte| byte.is_ascii_digit())
            && has_point();
        !is_failure && !is_name
    }

    /// Visits the rows from `first` on, and gives an error its line.
    pub fn for_each_row(self, first: usize, mut visit: impl FnMut(&Row) -> Result<()>) -> Result<()> {
        let open_quote =
            || Error::malformed("a quote opens here and takes in the next rows; close it or remove it");
        self.rows().skip(first).try_for_each(|row| {
            if row.has_open_quote { Err(open_quote()) } else { visit(&row) }
                .map_err(|error| error.at_line(self.line_of(&row)))
        })
    }

    /// A quote that is not closed swallows the rows after it.
    fn holds_rows(self, cell: &str) -> bool {
        let is_point = |line: &str| {
            line.split(char::from(self.delimiter)).filter(|cell| is_number(cell.trim())).count() >= 2
        };
        cell.lines().skip(1).any(is_point)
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
        self.is_comment
    }

    /// Empty past the row's end.
    pub fn cell(&self, place: usize) -> &str {
        self.cells.get(place).map_or("", String::as_str)
    }

    pub fn is_point(&self) -> bool {
        !self.is_comment && self.numbers() >= 2
    }

    /// One number is enough, so that a first point with a fault is not taken for a title.
    pub fn starts_points(&self) -> bool {
        let has_number =
            self.numbers() > 0 && self.cells.len() > 1 && (!self.is_spaced || is_number(&self.cells[0]));
        self.is_point() || (has_number && !self.is_comment)
    }

    /// Its cells as a header. Between spaces, a comment's mark is a cell that the other rows lack.
    pub fn names(&self) -> &[String] {
        &self.cells[usize::from(self.is_spaced && self.cells[0] == "#")..]
    }

    /// How many cells are numbers.
    pub fn numbers(&self) -> usize {
        self.cells.iter().filter(|cell| is_quantity(cell)).count()
    }
}
