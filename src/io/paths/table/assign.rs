//! Working out which column holds what, from the user's keys, the header, or the columns' order.

use indexmap::IndexSet;

use super::columns::{Column, Columns};
use super::fields::{Field, unit, unit_of};
use super::header::{self, Positions, place_of};
use super::numbers::{is_number, is_quantity};
use super::rows::{Row, SAMPLE_ROWS, Table};
use crate::io::route::Note;
use crate::io::{Error, ErrorKind, Result, text};

const NAME_THEM: &str = "say which is which with columns, such as x=2,y=3,height=4, or in a header";

impl Columns {
    /// `stated` are the fields that the user gave, each with its column's name or number.
    pub fn find(table: &Table, stated: &[(Field, &str)], note: &mut Note) -> Result<Self> {
        let rows: Vec<Row> = table.rows().take(SAMPLE_ROWS).collect();
        let at = header_for(&rows, stated)?;
        let mut columns = Self {
            used: Vec::new(),
            positions: Positions::Cartesian,
            names: Vec::new(),
            full_row: None,
            first_row: 0,
        };
        for &(field, column) in stated {
            let place = match column.parse::<usize>() {
                Ok(number) => {
                    number.checked_sub(1).filter(|&place| rows.iter().any(|row| place < row.cells.len()))
                }
                Err(_) => at.and_then(|at| place_of(column, &rows[at])),
            };
            let width = rows.iter().map(|row| row.cells.len()).max().unwrap_or(0);
            let beyond = || {
                Error::invalid(format!(
                    "there is no column {column} for {field}; use a number from 1 to {width}"
                ))
            };
            columns.used.push(Column { field, place: place.ok_or_else(beyond)?, unit: None });
        }
        match at {
            Some(at) => columns
                .add_named(table, &rows, at)
                .map_err(|error| error.at_line(table.line_of(&rows[at])))?,
            None => columns.add_unnamed(table, &rows, note)?,
        }
        let fields = columns.fields();
        columns.positions = match Positions::given_by(&fields) {
            Some(Positions::Cartesian) if columns.positions == Positions::Survey => Positions::Survey,
            Some(way) => way,
            None => {
                return Err(Error::invalid(
                    "columns gives no whole position; state x and y, latitude and longitude, or both edges",
                ));
            }
        };
        columns.check_fit()?;
        if !stated.is_empty() || columns.positions != Positions::Cartesian {
            let longest =
                rows.iter().filter(|row| row.is_spaced && row.is_point()).max_by_key(|row| row.cells.len());
            columns.full_row = longest.map(|row| row.cells.iter().map(|cell| is_number(cell)).collect());
        }
        Ok(columns)
    }

    fn fields(&self) -> Vec<Field> {
        self.used.iter().map(|column| column.field).collect()
    }

    /// Adds what the header at a row says of the columns that the user has not spoken for.
    fn add_named(&mut self, table: &Table, rows: &[Row], at: usize) -> Result<()> {
        self.names = rows[at].names().to_vec();
        let (stated, points) =
            (self.fields(), Vec::from_iter(rows[at + 1..].iter().filter(|row| row.is_point())));
        // A column of words is something else, whatever it is called.
        let has_numbers = |place: usize| points.iter().any(|row| is_quantity(row.cell(place)));
        let is_free = |place: &usize| self.used.iter().all(|column| column.place != *place);
        let named = (0..self.names.len())
            .filter(is_free)
            .filter_map(|place| Some((place, Field::named_by(&self.names[place])?)));
        let named = Vec::from_iter(named.filter(|&(place, field)| match field {
            Field::Z if stated.contains(&Field::Height) => false,
            Field::Roll | Field::Scale => true,
            _ => field.is_coordinate() || has_numbers(place),
        }));
        let all = Vec::from_iter(IndexSet::<_>::from_iter(
            stated.iter().copied().chain(named.iter().map(|&(_, field)| field)),
        ));
        let by_headers = Vec::from_iter(
            self.used.iter().filter_map(|column| Field::named_by(self.names.get(column.place)?)),
        );
        self.positions = match Positions::given_by(&stated) {
            // Stating which of a survey's columns are x and y leaves its Z the height.
            Some(Positions::Cartesian)
                if !stated.contains(&Field::Z)
                    && Positions::given_by(&by_headers) == Some(Positions::Survey) =>
            {
                Positions::Survey
            }
            way => way.or(Positions::given_by(&all)).unwrap_or(Positions::Cartesian),
        };

        for (place, field) in named {
            let Some(field) = self.positions.meaning(field, &all).filter(|field| !stated.contains(field))
            else {
                continue;
            };
            match self.get(field) {
                None => self.used.push(Column { field, place, unit: None }),
                Some(other) if field.is_coordinate() || matches!(field, Field::Roll | Field::Scale) => {
                    let (first, second) = (&self.names[other.place], &self.names[place]);
                    return Err(Error::malformed(format!(
                        "both {first:?} and {second:?} could be {field}; rename one, or choose with columns"
                    )));
                }
                Some(_) => {}
            }
        }
        if let Some(above) = rows[..at].iter().find(|row| self.cells(row).all(is_number) && !row.is_comment())
        {
            let message = "this row looks like a point, but is above the header; move the header to the top";
            return Err(Error::malformed(message).at_line(table.line_of(above)));
        }
        let is_unit = |cell: &str| cell.trim_matches(['[', '-', '°', ']']).is_empty() || unit(cell).is_some();
        let units = rows.get(at + 1).filter(|row| self.cells(row).all(is_unit));
        self.first_row = at + 1 + usize::from(units.is_some());
        for column in &mut self.used {
            let below = units.and_then(|row| unit(row.cells.get(column.place)?));
            column.unit = self.names.get(column.place).and_then(|name| unit_of(name)).or(below);
        }
        Ok(())
    }

    /// With no header, two or three columns of numbers are the coordinates, unless the user has said which are.
    fn add_unnamed(&mut self, table: &Table, rows: &[Row], note: &mut Note) -> Result<()> {
        let Some(first_row) = rows.iter().position(Row::starts_points) else {
            return Err(Error::malformed(
                "it has no rows of points; give each point a row with x, y and perhaps z, and no # before it",
            ));
        };
        let points: Vec<&Row> = rows[first_row..].iter().filter(|row| row.starts_points()).collect();
        let width = points.iter().map(|row| row.cells.len()).max().unwrap_or(0);
        (self.first_row, self.names) = (first_row, vec![String::new(); width]);
        if self.fields().iter().any(|field| field.is_coordinate()) {
            return Ok(());
        }
        let is_free = |place: &usize| self.used.iter().all(|column| column.place != *place);
        let columns_of = |is_of_kind: fn(&str) -> bool| {
            let is_mostly = |&place: &usize| {
                2 * points.iter().filter(|row| is_of_kind(row.cell(place))).count() >= points.len()
            };
            Vec::from_iter((0..width).filter(is_free).filter(is_mostly))
        };
        // Numbers with units are taken only so that their cells get the right message.
        let numeric = Some(columns_of(is_number))
            .filter(|plain| plain.len() >= 2)
            .unwrap_or_else(|| columns_of(is_quantity));
        if let Some(above) = unknown_header(&rows[..first_row], &numeric) {
            let message = format!("the header {:?} has no x and y; {NAME_THEM}", above.cells.join(", "));
            return Err(Error::malformed(message).at_line(table.line_of(above)));
        }
        if first_row > 0 {
            note(format!(
                "no header over the columns names x and y, so the columns go by their order, from line {}",
                table.line_of(&rows[first_row])
            ));
        }
        if !(2..=3).contains(&numeric.len()) {
            let count = numeric.len();
            let message = format!(
                "there are {count} columns of numbers and no header, so which are the coordinates is ambiguous; {NAME_THEM}"
            );
            return Err(Error::malformed(message).at_line(table.line_of(&rows[first_row])));
        }
        if points[0].cells.iter().filter(|cell| !cell.is_empty()).count() > numeric.len() + self.used.len() {
            note("ignoring the columns of text".into());
        }
        self.used.extend(
            [Field::X, Field::Y, Field::Z].into_iter().zip(numeric).map(|(field, place)| Column {
                field,
                place,
                unit: None,
            }),
        );
        self.names.truncate(self.used.iter().map(|column| column.place + 1).max().unwrap_or(0));
        Ok(())
    }

    /// Refuses fields that contradict each other.
    fn check_fit(&self) -> Result<()> {
        let fields = self.fields();
        let fits = |field: Field| match (self.positions, field) {
            (_, Field::Roll | Field::Scale | Field::Path) => true,
            (Positions::Degrees, _) => matches!(
                field,
                Field::Latitude | Field::Longitude | Field::Height | Field::Left | Field::Right
            ),
            (Positions::Edges, _) => self.positions.meaning(field, &fields).is_some(),
            (_, Field::Height) => !fields.contains(&Field::Y) || !fields.contains(&Field::Z),
            _ => !field.is_coordinate() || matches!(field, Field::X | Field::Y | Field::Z),
        };
        if let Some(field) = fields.iter().find(|&&field| !fits(field)) {
            return Err(Error::invalid(format!(
                "{field} does not go with the columns that give the position; remove it from columns"
            )));
        }
        let mut units =
            self.used.iter().filter(|column| column.field.is_coordinate()).filter_map(|column| column.unit);
        match units.next().and_then(|first| Some((first, units.find(|&other| other != first)?))) {
            Some((first, other)) => Err(Error::malformed(format!(
                "the coordinates are in both {first} and {other}; convert them to one unit"
            ))),
            None => Ok(()),
        }
    }
}

/// The row of the header: one that has all the stated names, one that names a position, or one over the stated numbers.
fn header_for(rows: &[Row], stated: &[(Field, &str)]) -> Result<Option<usize>> {
    let (numbers, names): (Vec<&str>, Vec<&str>) =
        stated.iter().map(|&(_, column)| column).partition(|column| column.parse::<usize>().is_ok());
    let above = &rows[..rows.iter().position(Row::is_point).unwrap_or(rows.len())];
    let known = header::find(rows);
    if names.is_empty() {
        let places =
            Vec::from_iter(numbers.iter().filter_map(|number| number.parse::<usize>().ok()?.checked_sub(1)));
        let has_position =
            Positions::given_by(&Vec::from_iter(stated.iter().map(|&(field, _)| field))).is_some();
        let unknown =
            above.iter().rposition(|row| unknown_header(std::slice::from_ref(row), &places).is_some());
        return Ok(known.or(unknown.filter(|_| has_position)));
    }
    let count = |row: &Row| names.iter().filter(|name| place_of(name, row).is_some()).count();
    let best = (0..rows.len())
        .filter(|&at| at <= above.len() || Some(at) == known)
        .max_by_key(|&at| (count(&rows[at]), Some(at) == known, at < above.len()));
    let header = best.map(|at| &rows[at]).filter(|row| count(row) > 0 || !row.is_point());
    let Some(name) = names.iter().find(|name| header.is_none_or(|row| place_of(name, row).is_none())) else {
        return Ok(best);
    };
    let remedy = header.map_or("the table has no header, so use a number from 1".into(), |row| {
        format!("use a number from 1, or one of {}", text::listed(row.names()))
    });
    Err(Error::new(ErrorKind::UnknownName, format!("there is no column {name:?}; {remedy}")))
}

/// The last of the rows above the points that has a name over each of these columns. Comments do not count.
fn unknown_header<'a>(above: &'a [Row], places: &[usize]) -> Option<&'a Row> {
    let row = above.iter().rfind(|row| !row.is_comment())?;
    (!row.is_spaced && places.iter().all(|&place| !row.cell(place).is_empty())).then_some(row)
}
