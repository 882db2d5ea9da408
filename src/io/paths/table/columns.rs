//! A table's columns, and what they make of a row.

use super::fields::{Field, metres_in};
use super::header::{Positions, way_named_by};
use super::numbers::is_number;
use super::rows::Row;
use crate::io::{ColumnInfo, Error, Result, text};

/// What a spreadsheet labels a row of sums with.
const TOTALS: [&str; 6] = ["total", "totals", "grand total", "subtotal", "sum", "average"];

#[derive(Clone, Copy)]
pub(super) struct Column {
    pub field: Field,
    /// From 0.
    pub place: usize,
    pub unit: Option<&'static str>,
}

pub(super) struct Columns {
    /// Those that are read.
    pub used: Vec<Column>,
    pub positions: Positions,
    /// The header's cells, or empty ones. A number beyond them means that a row is not what it seems.
    pub names: Vec<String>,
    /// Where spaces part the cells: which cells of the longest row are numbers.
    pub full_row: Option<Vec<bool>>,
    /// How many rows come before the points.
    pub first_row: usize,
}

impl Columns {
    pub fn get(&self, field: Field) -> Option<&Column> {
        self.used.iter().find(|column| column.field == field)
    }

    /// A column's number in radians if it is a roll, and in the unit of the coordinates if it is a height or a width.
    pub fn converted(&self, column: &Column, number: f64) -> f64 {
        let coordinates =
            self.used.iter().filter(|column| column.field.is_coordinate()).find_map(|column| column.unit);
        let target =
            if self.positions == Positions::Degrees { Some(1.0) } else { coordinates.and_then(metres_in) };
        match (column.field, column.unit) {
            (Field::Roll, Some("rad")) => number,
            (Field::Roll, Some("%")) => (number / 100.0).atan(),
            (Field::Roll, Some("gon")) => number * std::f64::consts::PI / 200.0,
            (Field::Roll, _) => number.to_radians(),
            (Field::Latitude | Field::Longitude, Some("rad")) => number.to_degrees(),
            (Field::Height | Field::Left | Field::Right, Some(unit)) => {
                number * metres_in(unit).zip(target).map_or(1.0, |(own, target)| own / target)
            }
            _ => number,
        }
    }

    /// The cells that are read as numbers.
    pub fn cells<'a>(&self, row: &'a Row) -> impl Iterator<Item = &'a str> {
        self.used.iter().filter(|column| column.field != Field::Path).map(|column| row.cell(column.place))
    }

    /// Whether a row among the points is a comment, a line of prose, totals, or the header again.
    pub fn is_remark(&self, row: &Row) -> bool {
        let is_total = |cell: &String| text::is_among(cell.trim_end_matches(':'), &TOTALS);
        if row.is_comment() || row.cells.iter().any(is_total) {
            return true;
        }
        if self.cells(row).any(is_number) {
            return false;
        }
        let mut filled = row.cells.iter().filter(|cell| !cell.is_empty());
        let is_words =
            filled.next().is_some_and(|cell| cell.starts_with(|c: char| c.is_alphabetic() || c == '`'));
        (is_words && (row.is_spaced || filled.next().is_none()))
            || row.cells == self.names
            || way_named_by(row).is_some()
    }

    pub fn check_width(&self, row: &Row) -> Result<()> {
        // Between spaces, an empty cell leaves no trace, and those after it move left.
        if let Some(full) = self.full_row.as_ref().filter(|full| row.cells.len() < full.len())
            && full.iter().enumerate().any(|(place, &has_number)| has_number && place >= row.cells.len())
        {
            return Err(Error::malformed(
                "this row has fewer cells than others, and spaces cannot show which is empty; fill it in, or use commas",
            ));
        }
        match row.cells.iter().skip(self.names.len()).find(|cell| is_number(cell)) {
            None => Ok(()),
            Some(extra) => Err(Error::malformed(format!(
                "the number {extra:?} lies beyond the table's {} columns; name its column, or, if commas both \
                 mark decimals and part cells, save the file with semicolons",
                self.names.len()
            ))),
        }
    }

    /// Each column, and what it is read as.
    pub fn describe(&self) -> Vec<ColumnInfo> {
        let describe = |(place, name): (usize, &String)| {
            let fields = Vec::from_iter(
                self.used
                    .iter()
                    .filter(|column| column.place == place)
                    .map(|column| column.field.to_string()),
            );
            ColumnInfo {
                number: place + 1,
                name: Some(text::name(name.trim_start_matches(['#', ' ']))).filter(|name| !name.is_empty()),
                meaning: (!fields.is_empty()).then(|| fields.join(" and ")),
            }
        };
        self.names.iter().enumerate().map(describe).collect()
    }
}
