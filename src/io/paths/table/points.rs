//! From a table's rows to nodes.

use glam::DVec3;

use super::columns::Columns;
use super::fields::{Field, Vector};
use super::header::Positions;
use super::numbers::{DecimalMark, is_number, is_quantity};
use super::rows::Row;
use crate::Node;
use crate::io::paths::earth;
use crate::io::route::{Edges, UpAxis};
use crate::io::{Error, Result};

pub(super) struct PointReader<'a> {
    pub columns: &'a Columns,
    mark: DecimalMark,
    /// For the table's positions and vectors alike.
    up: UpAxis,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Point {
    pub node: Node,
    pub edges: Option<Edges>,
}

impl<'a> PointReader<'a> {
    pub fn new(columns: &'a Columns, mark: DecimalMark, stated: Option<UpAxis>) -> Self {
        let has = |field: Field| columns.get(field).is_some();
        let up = match (columns.positions, has(Field::Y), has(Field::Z)) {
            // Track surveys have Z up, and x and y alone are a map.
            (Positions::Edges, ..) => stated.unwrap_or(UpAxis::Z),
            (_, true, false) => UpAxis::Z,
            (_, false, true) if has(Field::Height) => UpAxis::Y,
            _ => stated.unwrap_or_default(),
        };
        Self { columns, mark, up }
    }

    /// `None` if there is no such column, or if its cell may be empty and is.
    fn value(&self, row: &Row, field: Field) -> Result<Option<f64>> {
        let Some(column) = self.columns.get(field) else { return Ok(None) };
        let cell = row.cell(column.place);
        let is_needed = field.is_coordinate() || matches!(field, Field::Left | Field::Right);
        let problem = match self.mark.parse(cell) {
            Some(number) => return Ok(Some(self.columns.converted(column, number))),
            None if cell.is_empty() && !is_needed => return Ok(None),
            // A logger writes these where it had no value.
            None if matches!(field, Field::Height | Field::Vector(..))
                && !is_needed
                && !cell.contains(|c: char| c.is_ascii_digit()) =>
            {
                return Ok(None);
            }
            None if cell.is_empty() => "empty; fill it in, or delete the row".into(),
            None if is_quantity(cell) && !is_number(cell) => {
                format!("{cell:?}; keep the number, and move its unit to the header")
            }
            None => format!("{cell:?}; use a finite number, such as {}", self.mark.example()),
        };
        Err(Error::malformed(format!("{field} is {problem}")))
    }

    fn vector(&self, row: &Row, vector: Vector) -> Result<Option<DVec3>> {
        let [x, y, z] = [0, 1, 2].map(|axis| self.value(row, Field::Vector(vector, axis)));
        let components = [x?, y?, z?];
        Ok((components != [None; 3])
            .then(|| self.up.to_y_up(components.map(Option::unwrap_or_default)).into()))
    }

    /// A height that is missing is NaN.
    pub fn read(&self, row: &Row) -> Result<Point> {
        self.columns.check_width(row)?;
        let number = |field: Field| self.value(row, field).map(Option::unwrap_or_default);
        let vector = |vector: Vector| self.vector(row, vector);
        let mut position =
            DVec3::from(self.up.to_y_up([number(Field::X)?, number(Field::Y)?, number(Field::Z)?]));
        let has_widths = self.columns.get(Field::Left).or(self.columns.get(Field::Right)).is_some();
        let mut edges = has_widths.then_some(Edges::Widths([number(Field::Left)?, number(Field::Right)?]));
        if let (Some(left), Some(right)) = (vector(Vector::LeftEdge)?, vector(Vector::RightEdge)?) {
            (edges, position) = (Some(Edges::Across(right - left)), left.midpoint(right));
        }
        if self.columns.positions == Positions::Degrees {
            // Loggers write the hemisphere as a letter in the next cell.
            let signed = |field: Field, letter: &str| {
                let is_negative = self
                    .columns
                    .get(field)
                    .is_some_and(|column| row.cell(column.place + 1).eq_ignore_ascii_case(letter));
                number(field).map(|degrees| if is_negative { -degrees.abs() } else { degrees })
            };
            position = DVec3::new(signed(Field::Longitude, "W")?, 0.0, signed(Field::Latitude, "S")?);
            earth::check_degrees(position.z, position.x)?;
        }
        if self.columns.get(Field::Height).is_some() {
            position.y = self.value(row, Field::Height)?.unwrap_or(f64::NAN);
        }
        let handle = |offset: Vector, control: Vector| {
            Ok::<_, Error>(
                vector(offset)?.or(vector(control)?.map(|control| control - position)).map(Into::into),
            )
        };
        let node = Node {
            handle_in: handle(Vector::HandleIn, Vector::ControlIn)?,
            handle_out: handle(Vector::HandleOut, Vector::ControlOut)?,
            up: vector(Vector::Up)?.filter(|&up| up != DVec3::ZERO).map(Into::into),
            scale: [self.value(row, Field::Scale)?.unwrap_or(1.0); 2],
            roll: number(Field::Roll)?,
            ..Node::new(position)
        };
        Ok(Point { node, edges })
    }
}
