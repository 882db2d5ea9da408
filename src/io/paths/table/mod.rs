//! Points in rows of text: CSV, TSV and their relatives, as spreadsheets and loggers write them.

mod columns;
mod numbers;
mod rows;

use columns::{Columns, Field};
use numbers::DecimalMark;
use rows::{Row, Table};

use crate::Node;
use crate::io::limits::NODES;
use crate::io::route::{Note, Route, UpAxis};
use crate::io::{Error, Result};

pub(super) fn read(text: &str, up: UpAxis, note: &mut Note) -> Result<Route> {
    let table = Table::new(text);
    let columns = Columns::find(&table, note)?;
    NODES.check(
        text.lines()
            .filter(|line| line.bytes().any(|byte| byte.is_ascii_digit()))
            .count()
            .saturating_sub(columns.first_row),
    )?;
    let mark = decimal_mark(&table, &columns)?;

    let (mut nodes, mut repeats, mut remarks) = (Vec::new(), 0, Vec::new());
    table.for_each_row(columns.first_row, |row| {
        if columns.is_remark(row) {
            remarks.extend((!row.is_comment() && remarks.is_empty()).then(|| table.line_of(row)));
            return Ok(());
        }
        let node = read_node(row, &columns, mark, up)?;
        if nodes.last() == Some(&node) {
            repeats += 1
        } else {
            nodes.push(node)
        }
        Ok(())
    })?;
    if let Some(line) = remarks.first() {
        note(format!("rows of text or totals are skipped, the first at line {line}"));
    }
    if repeats > 0 {
        note(format!("{repeats} row(s) only repeat the point before, and are skipped"));
    }
    Ok(Route::new(None, nodes))
}

/// The first number that can be read only one way settles it for the whole file.
fn decimal_mark(table: &Table, columns: &Columns) -> Result<DecimalMark> {
    let mut rows = table.rows().skip(columns.first_row).filter(|row| !columns.is_remark(row));
    if let Some(mark) = rows.find_map(|row| columns.cells(&row).find_map(DecimalMark::shown_by)) {
        return Ok(mark);
    }
    let mut mark = DecimalMark::Point;
    table.for_each_row(columns.first_row, |row| {
        match columns.cells(row).find(|cell| cell.contains(',') && numbers::is_number(cell)) {
            // Spreadsheets write semicolons just where the comma is taken.
            Some(_) if table.delimiter == b';' => mark = DecimalMark::Comma,
            Some(cell) if !row.is_comment() => {
                return Err(Error::malformed(format!(
                    "the comma in {cell:?} could mark decimals or thousands, and no other number tells which; \
                     use decimal points and no thousands separators"
                )));
            }
            _ => {}
        }
        Ok(())
    })?;
    Ok(mark)
}

fn read_node(row: &Row, columns: &Columns, mark: DecimalMark, up: UpAxis) -> Result<Node> {
    columns.check_width(row)?;
    let value = |field: Field| {
        let Some(cell) = columns.cell(row, field) else { return Ok(None) };
        match mark.parse(cell) {
            Some(number) => Ok(Some(number)),
            None if cell.is_empty() && !field.is_coordinate() => Ok(None),
            None if cell.is_empty() => {
                Err(Error::malformed(format!("{field} is empty; fill it in, or delete the row")))
            }
            None => Err(Error::malformed(format!(
                "{field} is {cell:?}; use a finite number, such as {}",
                mark.example()
            ))),
        }
    };
    let position = match [value(Field::X)?, value(Field::Y)?, value(Field::Z)?] {
        [Some(x), Some(y), None] => UpAxis::Z.to_y_up([x, y, 0.0]),
        coordinates => up.to_y_up(coordinates.map(|coordinate| coordinate.unwrap_or(0.0))),
    };
    let roll = value(Field::Roll)?.unwrap_or(0.0);
    Ok(Node::new(position)
        .with_roll(if columns.roll_is_in_radians { roll } else { roll.to_radians() })
        .with_scale([value(Field::Scale)?.unwrap_or(1.0); 2]))
}
