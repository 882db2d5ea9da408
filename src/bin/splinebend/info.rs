//! `splinebend info FILE`.

use std::io::Write;
use std::path::Path;

use splinebend::io::{ColumnInfo, FileInfo, ObjectInfo, PathInfo};

use crate::Result;
use crate::args::InfoArgs;
use crate::messages::{self, escaped};

/// Objects that lie deeper than this are indented no further.
const MAX_INDENT: usize = 16;

pub fn run(file: &Path, args: &InfoArgs) -> Result<()> {
    let info = FileInfo::read(file, &args.flags.keys()?, args.read.options())?;
    let mut out = std::io::stdout().lock();
    if args.json {
        return Ok(writeln!(out, "{}", serde_json::to_string_pretty(&info)?)?);
    }
    let tables = [
        table(
            ["object", "name", "triangles", "size", "from", "left out as"],
            info.objects.iter().map(object_row),
        ),
        table(
            ["path", "name", "nodes", "length", "ends", "size", "from", "left out as"],
            info.paths.iter().map(path_row),
        ),
        table(["column", "header", "read as"], info.columns.iter().map(column_row)),
        info.map_origin.map(|[latitude, longitude]| format!("origin {latitude},{longitude}\n")),
    ];
    write!(out, "{}", Vec::from_iter(tables.into_iter().flatten()).join("\n"))?;
    info.notes.iter().for_each(messages::warning);
    Ok(())
}

fn object_row(object: &ObjectInfo) -> [String; 6] {
    [
        object.number.to_string(),
        "  ".repeat(object.depth.min(MAX_INDENT)) + object.name.as_deref().unwrap_or_default(),
        object.triangles.to_string(),
        object.size.map(|extent| figure(extent.into())).join(" x "),
        object.min.map(|least| figure(least.into())).join(", "),
        object.left_out.clone().unwrap_or_default(),
    ]
}

fn path_row(path: &PathInfo) -> [String; 8] {
    [
        path.number.to_string(),
        path.name.clone().unwrap_or_default(),
        path.nodes.to_string(),
        figure(path.length),
        if path.closed { "closed" } else { "open" }.into(),
        path.size.map(figure).join(" x "),
        path.min.map(figure).join(", "),
        path.left_out.clone().unwrap_or_default(),
    ]
}

fn column_row(column: &ColumnInfo) -> [String; 3] {
    [
        column.number.to_string(),
        column.name.clone().unwrap_or_default(),
        column.meaning.clone().unwrap_or("ignored".into()),
    ]
}

/// To three decimals, or six if it is below 1.
fn figure(value: f64) -> String {
    let scale = if value.abs() < 1.0 { 1e6 } else { 1e3 };
    ((value * scale).round() / scale + 0.0).to_string()
}

/// Lines up the cells under their headings, and drops the columns that are empty. `None` if there are no rows.
fn table<const N: usize>(headings: [&str; N], rows: impl Iterator<Item = [String; N]>) -> Option<String> {
    let rows =
        Vec::from_iter([headings.map(String::from)].into_iter().chain(rows.map(|row| row.map(escaped))));
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let filled = (0..N).filter(|&column| rows[1..].iter().any(|row| !row[column].is_empty()));
    let widths = Vec::from_iter(filled.map(|column| (column, width(column))));
    let line = |row: &[String; N]| {
        let cells: String =
            widths.iter().map(|&(column, width)| format!("{:width$}  ", row[column])).collect();
        format!("{}\n", cells.trim_end())
    };
    (rows.len() > 1).then(|| rows.iter().map(line).collect())
}
