//! Notes on tables that can be read, but probably mean something else.

use glam::DVec3;

use super::columns::Columns;
use super::fields::{Field, words};
use super::header::Positions;
use super::rows::{Row, Table};
use crate::io::route::{Note, Route};
use crate::io::text;

/// Headers that may be over the ids of paths. So may any that ends in "id".
const PATH_NAMES: [&str; 14] = [
    "path", "track", "line", "segment", "curve", "spline", "route", "part", "ring", "string", "group",
    "layer", "name", "code",
];
/// No ground is higher than this, in metres or in feet.
const HIGHEST_GROUND: f64 = 30_000.0;

/// The columns that are not read, and any of them that seems to tell paths apart.
pub(super) fn on_ignored(table: &Table, columns: &Columns, note: &mut Note) {
    let is_ignored = |&(place, name): &(usize, &String)| {
        !name.is_empty() && columns.used.iter().all(|column| column.place != place)
    };
    let ignored = Vec::from_iter(columns.names.iter().enumerate().filter(is_ignored));
    if !ignored.is_empty() {
        note(format!(
            "ignoring the column(s) {}; say what they are with columns to use them",
            text::listed(ignored.iter().map(|(_, name)| name))
        ));
    }
    let may_be_id = |name: &str| {
        words(name).iter().any(|word| word.ends_with("id") || PATH_NAMES.contains(&word.as_str()))
    };
    for &(place, name) in
        ignored.iter().filter(|(_, name)| columns.get(Field::Path).is_none() && may_be_id(name)).take(3)
    {
        let rows = table.rows().skip(columns.first_row).filter(|row| !columns.is_remark(row));
        let (mut last, mut runs, mut count) = (String::new(), 0, 0);
        for row in rows.filter(|row| !row.cell(place).is_empty()) {
            (runs, count) = (runs + usize::from(row.cell(place) != last), count + 1);
            row.cell(place).clone_into(&mut last);
        }
        if runs > 1 && count >= 2 * runs {
            let name = name.trim_start_matches(['#', ' ']);
            return note(format!(
                "{name:?} seems to tell {runs} paths apart, but all rows are read as one; state columns path={name} to part them"
            ));
        }
    }
}

/// pandas writes `0,1,2` over a table whose columns have no names, but that may be a point too.
pub(super) fn on_first_row(table: &Table, columns: &Columns, note: &mut Note) {
    let counts_up = |row: &Row| row.cells.iter().enumerate().all(|(place, cell)| *cell == place.to_string());
    if let Some(first) = table.rows().next().filter(|row| columns.first_row == 0 && counts_up(row)) {
        note(format!(
            "the first row, {}, may be a header, but is read as a point; delete it if it is none",
            first.cells.join(",")
        ));
    }
}

/// Coordinates that look like degrees, or as if Z were up.
pub(super) fn on_coordinates(routes: &[Route], columns: &Columns, is_up_stated: bool, note: &mut Note) {
    let positions = || routes.iter().flat_map(|route| &route.nodes).map(|node| DVec3::from(node.position));
    let (Some(low), Some(high), Positions::Cartesian) =
        (positions().reduce(DVec3::min), positions().reduce(DVec3::max), columns.positions)
    else {
        return;
    };
    let (size, reach) = (high - low, low.abs().max(high.abs()));
    let is_y_up = !is_up_stated && columns.get(Field::Y).is_some() && columns.get(Field::Z).is_some();
    // The first two coordinates in the file.
    let plan = |vector: DVec3| if is_y_up { vector.x.max(vector.y) } else { vector.x.max(vector.z) };
    if plan(reach) <= 180.0 && plan(size) > 0.0 && plan(size) < (plan(reach) / 50.0).min(1.0) {
        let [x, y] =
            [Field::X, Field::Y].map(|field| columns.get(field).map_or(0, |column| column.place + 1));
        note(format!(
            "the coordinates look like degrees, but are read as lengths; if so, state columns longitude={x},latitude={y}, or the other way round"
        ));
    } else if is_y_up
        && (reach.y > HIGHEST_GROUND.max(10.0 * reach.z)
            || (size.z > 0.0 && size.y > (5.0 * size.z).max(50.0)))
    {
        note(
            "y is read as the height, but looks like a northing; if z is the height, state up as z (--up z)"
                .into(),
        );
    }
    let counts_up = positions().zip(1..).all(|(position, number)| position.x == f64::from(number));
    if counts_up
        && columns.names.iter().all(String::is_empty)
        && size.x > 1.0
        && reach.y.max(reach.z) > 100.0 * size.x
    {
        note(
            "the first column is read as x, but seems to number the points; if so, state columns x=2,y=3"
                .into(),
        );
    }
}
