//! Points in rows of text: CSV, TSV and their relatives, as spreadsheets and loggers write them.

mod assign;
mod cells;
mod columns;
mod doubts;
mod fields;
mod header;
mod numbers;
mod points;
mod rows;

use columns::Columns;
use fields::Field;
use header::Positions;
use indexmap::IndexMap;
use numbers::DecimalMark;
use points::{Point, PointReader};
use rows::Table;

use super::{PathFile, earth};
use crate::Frame;
use crate::io::document::SplineKeys;
use crate::io::limits::NODES;
use crate::io::route::{Note, Route};
use crate::io::{Error, Result, text};

pub(super) fn read(text: &str, keys: &SplineKeys, note: &mut Note) -> Result<PathFile> {
    let (table, stated) = (Table::new(text), keys.columns.as_ref().map(Field::stated).unwrap_or_default());
    let columns = Columns::find(&table, &stated, note)?;
    let lines = text.lines().filter(|line| line.bytes().any(|byte| byte.is_ascii_digit()));
    NODES.check(lines.count().saturating_sub(columns.first_row))?;
    doubts::on_first_row(&table, &columns, note);
    doubts::on_ignored(&table, &columns, note);
    let reader = PointReader::new(&columns, decimal_mark(&table, &columns)?, keys.up);

    let is_in_degrees = columns.positions == Positions::Degrees;
    let mut file = PathFile { is_in_degrees, columns: columns.describe(), ..PathFile::default() };
    for (name, points) in points_of_paths(&table, &reader, note)? {
        let mut route = Route::new(name, points.iter().map(|point| point.node).collect());
        earth::fill_heights(&mut route.nodes, note);
        route.edges.extend(points.iter().filter_map(|point| point.edges));
        if !route.edges.is_empty()
            || columns.get(Field::Height).is_some()
            || columns.positions != Positions::Cartesian
        {
            // What is surveyed stands upright.
            route.options.frame = Frame::Up;
        }
        file.routes.push(route);
    }
    doubts::on_coordinates(&file.routes, &columns, keys.up.is_some(), note);
    Ok(file)
}

/// By each path's id. A row with none goes on with the path before.
fn points_of_paths(
    table: &Table,
    reader: &PointReader,
    note: &mut Note,
) -> Result<IndexMap<Option<String>, Vec<Point>>> {
    let columns = reader.columns;
    let (mut paths, mut current) = (IndexMap::<_, Vec<Point>>::new(), None);
    let (mut repeats, mut first_remark, mut first_commented) = (0, None, None);
    table.for_each_row(columns.first_row, |row| {
        if columns.is_remark(row) {
            if !row.is_comment() {
                first_remark.get_or_insert_with(|| table.line_of(row));
            } else if columns.cells(row).all(numbers::is_number) {
                first_commented.get_or_insert_with(|| table.line_of(row));
            }
            return Ok(());
        }
        let id = columns.get(Field::Path).map(|column| row.cell(column.place)).filter(|id| !id.is_empty());
        current = id.map(text::name).or(current.take());
        let (point, points) = (reader.read(row)?, paths.entry(current.clone()).or_default());
        let is_repeat = |last: &Point| match columns.positions {
            Positions::Degrees => earth::is_standing_still(&last.node, &point.node),
            _ => *last == point,
        };
        if points.last().is_some_and(is_repeat) {
            repeats += 1
        } else {
            points.push(point)
        }
        Ok(())
    })?;
    if let Some(line) = first_remark {
        note(format!(
            "rows of text or totals are skipped, the first at line {line}; if that is a point, change its label"
        ));
    }
    if let Some(line) = first_commented {
        note(format!(
            "rows that start with # are skipped, though line {line} holds a point; remove the # to use it"
        ));
    }
    if repeats > 0 {
        note(format!("{repeats} row(s) only repeat the point before, and are skipped"));
    }
    Ok(paths)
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
