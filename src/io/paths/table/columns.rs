//! Which column of a table holds what.

use std::fmt;

use super::numbers::is_number;
use super::rows::{Row, SAMPLE_ROWS, Table};
use crate::io::route::Note;
use crate::io::{Error, Result};

const NAME_THEM: &str = "name the columns in a header: x, y and perhaps z, roll and scale";
/// Words that may stand before a coordinate's name, as in `pos_x` and `PositionX`.
const PREFIXES: [&str; 8] = ["position", "pos", "point", "location", "loc", "coordinate", "coord", "p"];
/// What a spreadsheet labels a row of sums with.
const TOTALS: [&str; 6] = ["total", "totals", "grand total", "subtotal", "sum", "average"];
/// Each unit that may follow a name, with its spellings.
const UNITS: [&[&str]; 9] = [
    &["m", "meter", "meters", "metre", "metres"],
    &["mm"],
    &["cm"],
    &["km"],
    &["ft", "feet"],
    &["in", "inch", "inches"],
    &["px"],
    &["deg", "degree", "degrees"],
    &["rad", "radian", "radians"],
];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Field {
    X,
    Y,
    Z,
    Roll,
    Scale,
}

impl Field {
    const ALL: [Self; 5] = [Self::X, Self::Y, Self::Z, Self::Roll, Self::Scale];

    pub fn is_coordinate(self) -> bool {
        matches!(self, Self::X | Self::Y | Self::Z)
    }

    fn name(self) -> &'static str {
        ["x", "y", "z", "roll", "scale"][self as usize]
    }

    /// The field that a header's cell names, and its unit if it states one.
    fn named_by(cell: &str) -> Option<(Self, Option<&'static str>)> {
        let cell = cell.to_lowercase();
        let mut words: Vec<&str> =
            cell.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
        let unit = words.last().copied().and_then(unit);
        words.truncate(words.len() - usize::from(unit.is_some()));
        let name = words.concat();
        let is_named = |field: &Self| {
            let affix = name.strip_suffix(field.name()).or_else(|| name.strip_prefix(field.name()));
            affix
                .is_some_and(|affix| affix.is_empty() || (field.is_coordinate() && PREFIXES.contains(&affix)))
        };
        Some((Self::ALL.into_iter().find(is_named)?, unit))
    }
}

impl fmt::Display for Field {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(self.name())
    }
}

#[derive(Default)]
pub(super) struct Columns {
    /// The column of each [`Field`].
    places: [Option<usize>; 5],
    /// The number of columns. A number beyond them means that a row is not what it seems.
    width: usize,
    /// How many rows come before the points.
    pub first_row: usize,
    pub roll_is_in_radians: bool,
}

impl Columns {
    pub fn find(table: &Table, note: &mut Note) -> Result<Self> {
        let rows: Vec<Row> = table.rows().take(SAMPLE_ROWS).collect();
        let Some(at) = find_header(&rows) else { return Self::unnamed(table, &rows, note) };
        let mut columns =
            Self::named(&rows[at], note).map_err(|error| error.at_line(table.line_of(&rows[at])))?;
        if let Some(above) =
            rows[..at].iter().find(|row| columns.cells(row).all(is_number) && !row.is_comment())
        {
            let message = "this row looks like a point, but is above the header; move the header to the top";
            return Err(Error::malformed(message).at_line(table.line_of(above)));
        }
        columns.first_row = at + 1;
        if let Some(units) = rows.get(at + 1).filter(|row| columns.is_units(row)) {
            columns.roll_is_in_radians |= columns.cell(units, Field::Roll).and_then(unit) == Some("rad");
            columns.first_row += 1;
        }
        Ok(columns)
    }

    fn is_units(&self, row: &Row) -> bool {
        self.cells(row).all(|cell| cell.trim_matches(['[', '-', '°', ']']).is_empty() || unit(cell).is_some())
    }

    fn named(header: &Row, note: &mut Note) -> Result<Self> {
        let cells = header.names();
        let (mut columns, mut ignored, mut length_unit) =
            (Self { width: cells.len(), ..Self::default() }, Vec::new(), None);
        for (place, cell) in cells.iter().enumerate().filter(|(_, cell)| !cell.is_empty()) {
            let Some((field, unit)) = Field::named_by(cell) else {
                ignored.push(format!("{cell:?}"));
                continue;
            };
            if let Some(other) = columns.places[field as usize].replace(place) {
                return Err(Error::malformed(format!(
                    "both {:?} and {cell:?} could be {field}; rename one",
                    cells[other]
                )));
            }
            if let Some(unit) = unit.filter(|_| field.is_coordinate())
                && let Some(other) = length_unit.replace(unit).filter(|other| *other != unit)
            {
                return Err(Error::malformed(format!(
                    "the coordinates are in both {other} and {unit}; convert them to one unit"
                )));
            }
            columns.roll_is_in_radians |= field == Field::Roll && unit == Some("rad");
        }
        if !ignored.is_empty() {
            note(format!("ignoring the column(s) {}", ignored.join(", ")));
        }
        Ok(columns)
    }

    /// With no header, two or three columns of numbers are the coordinates.
    fn unnamed(table: &Table, rows: &[Row], note: &mut Note) -> Result<Self> {
        // One number is enough, so that a first point with a fault is not taken for a title.
        let starts_points = |row: &Row| {
            let has_number =
                row.numbers() > 0 && row.cells.len() > 1 && (!row.is_spaced || is_number(&row.cells[0]));
            !row.is_comment() && (has_number || row.numbers() >= 2)
        };
        let Some(first_row) = rows.iter().position(starts_points) else {
            return Err(Error::malformed(
                "it has no rows of points; give each point a row with x, y and perhaps z",
            ));
        };
        let at_first = |message: String| Error::malformed(message).at_line(table.line_of(&rows[first_row]));
        let points: Vec<&Row> = rows[first_row..].iter().filter(|row| starts_points(row)).collect();
        let width = points.iter().map(|row| row.cells.len()).max().unwrap_or(0);
        let is_numeric = |place: &usize| {
            2 * points.iter().filter(|row| row.cells.get(*place).is_some_and(|cell| is_number(cell))).count()
                >= points.len()
        };
        let numeric: Vec<usize> = (0..width).filter(is_numeric).collect();

        if let Some(above) = rows[..first_row].last() {
            let names = &above.cells;
            if !above.is_comment()
                && !above.is_spaced
                && numeric.iter().all(|&place| names.get(place).is_some_and(|name| !name.is_empty()))
            {
                let message = format!(
                    "the header {:?} has no x and y; {NAME_THEM} (latitude and longitude must be projected first)",
                    names.join(", ")
                );
                return Err(Error::malformed(message).at_line(table.line_of(above)));
            }
            note(format!(
                "no header names x and y, so the columns go by their order, from line {}",
                table.line_of(&rows[first_row])
            ));
        }
        if !(2..=3).contains(&numeric.len()) {
            return Err(at_first(format!(
                "there are {} columns of numbers and no header, so which are the coordinates is ambiguous; {NAME_THEM}",
                numeric.len()
            )));
        }
        if points[0].cells.iter().filter(|cell| !cell.is_empty()).count() > numeric.len() {
            note("ignoring the columns of text".into());
        }
        let places = std::array::from_fn(|field| numeric.get(field).copied());
        Ok(Self { places, width: numeric[numeric.len() - 1] + 1, first_row, roll_is_in_radians: false })
    }

    /// `None` if the table has no such column.
    pub fn cell<'a>(&self, row: &'a Row, field: Field) -> Option<&'a str> {
        Some(row.cells.get(self.places[field as usize]?).map_or("", String::as_str))
    }

    /// The cells that are read.
    pub fn cells<'a>(&self, row: &'a Row) -> impl Iterator<Item = &'a str> {
        Field::ALL.into_iter().filter_map(|field| self.cell(row, field))
    }

    /// Whether a row among the points is a comment, a line of prose, totals, or the header again.
    pub fn is_remark(&self, row: &Row) -> bool {
        let is_total =
            |cell: &String| TOTALS.iter().any(|word| cell.trim_end_matches(':').eq_ignore_ascii_case(word));
        if row.is_comment() || row.cells.iter().any(is_total) {
            return true;
        }
        if self.cells(row).any(is_number) {
            return false;
        }
        let mut filled = row.cells.iter().filter(|cell| !cell.is_empty());
        let is_words =
            filled.next().is_some_and(|cell| cell.starts_with(|c: char| c.is_alphabetic() || c == '`'));
        (is_words && (row.is_spaced || filled.next().is_none())) || is_header(row)
    }

    pub fn check_width(&self, row: &Row) -> Result<()> {
        match row.cells.iter().skip(self.width).find(|cell| is_number(cell)) {
            None => Ok(()),
            Some(extra) => Err(Error::malformed(format!(
                "the number {extra:?} lies beyond the table's {} columns; name its column, or, if commas both \
                 mark decimals and part cells, save the file with semicolons",
                self.width
            ))),
        }
    }
}

/// The usual spelling of the unit that a word names.
fn unit(word: &str) -> Option<&'static str> {
    let word = word.trim_matches(['(', ')', '[', ']']).to_lowercase();
    UNITS.iter().find(|spellings| spellings.contains(&word.as_str())).map(|spellings| spellings[0])
}

/// The last header before the points. A title or a comment may mention x and y too.
fn find_header(rows: &[Row]) -> Option<usize> {
    let first = rows.iter().position(is_header)?;
    let points = (first..rows.len())
        .find(|&at| rows[at].numbers() >= 2 && !rows[at].is_comment() && !is_header(&rows[at]));
    let at = rows[..points.unwrap_or(rows.len())].iter().rposition(is_header)?;
    // Cut at its spaces, a sentence passes for a header, but for its length.
    let is_sentence =
        rows[at].is_spaced && points.is_some_and(|points| rows[at].names().len() > rows[points].cells.len());
    (!is_sentence).then_some(at)
}

/// Whether a row names x and another coordinate.
fn is_header(row: &Row) -> bool {
    let fields: Vec<Field> = row.cells.iter().filter_map(|cell| Some(Field::named_by(cell)?.0)).collect();
    fields.contains(&Field::X) && (fields.contains(&Field::Y) || fields.contains(&Field::Z))
}
