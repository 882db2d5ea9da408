//! Paths drawn in other programs, as nodes.

#[cfg(feature = "dxf")]
mod dxf;
mod earth;
mod file;
mod godot;
#[cfg(feature = "maps")]
mod maps;
mod roll;
#[cfg(feature = "svg")]
mod svg;
mod table;
#[cfg(feature = "unity")]
mod unity;
#[cfg(any(feature = "maps", feature = "svg"))]
mod xml;

use std::path::Path;

pub(super) use file::PathFile;
use glam::{DAffine2, DAffine3, DVec2, DVec3};

use super::document::SplineKeys;
use super::loader::{Loader, extension_of};
use super::route::{Note, UpAxis};
use super::{Error, Result, obj, text};

const TABLES: [&str; 4] = ["csv", "tsv", "txt", "xyz"];
const KNOWN: &str = ".csv, .tsv, .svg, .dxf, .gpx, .geojson, .kml, .obj, .tres, .tscn, .unity or .prefab";

/// Every path in a file that has some length: at least one.
pub(super) fn read(path: &Path, keys: &SplineKeys, loader: &mut Loader) -> Result<PathFile> {
    let (bytes, mut notes) = (loader.read(path)?, indexmap::IndexSet::new());
    let file = parse(&extension_of(path), &text::decode(&bytes), keys, &mut |note| _ = notes.insert(note));
    let mut file = file.map_err(|error| error.in_file(path))?;
    let (routes, points): (Vec<_>, Vec<_>) = file.routes.into_iter().partition(|route| route.has_length());
    if routes.is_empty() {
        // What was left out is the likely cause.
        let causes: String = notes.iter().take(3).map(|note| format!("; {note}")).collect();
        return Err(Error::invalid(format!("it holds no path; a path needs two different points{causes}"))
            .in_file(path));
    }
    file.routes = routes;
    file.show_if_all_omitted(&mut |note| _ = notes.insert(note));
    notes.extend(points.iter().map(|route| {
        let name = route.name.as_ref().map_or("a path".into(), |name| format!("the path {name:?}"));
        format!("{name} has no length, and is left out")
    }));
    notes.iter().for_each(|note| loader.note(path, note));
    Ok(file)
}

fn parse(extension: &str, text: &str, keys: &SplineKeys, note: &mut Note) -> Result<PathFile> {
    if TABLES.contains(&extension) {
        return table::read(text, keys, note);
    }
    if keys.columns.is_some() {
        return Err(Error::invalid("columns applies only to a table, such as a .csv file; remove it"));
    }
    match extension {
        "obj" => obj::read_polylines(text, keys.up.unwrap_or_default(), note).map(PathFile::from),
        #[cfg(feature = "dxf")]
        "dxf" => dxf::read(text, keys.up.unwrap_or(UpAxis::Z), note).map(PathFile::from),
        _ => match (parse_with_own_axes(extension, text, note)?, keys.up) {
            (_, Some(UpAxis::Z)) => {
                Err(Error::invalid("this format has its own axes, which are converted already; remove up"))
            }
            (file, _) => Ok(file),
        },
    }
}

fn parse_with_own_axes(extension: &str, text: &str, note: &mut Note) -> Result<PathFile> {
    match extension {
        "tres" | "tscn" => godot::read(text, note).map(PathFile::from),
        #[cfg(feature = "svg")]
        "svg" => svg::read(text, note).map(PathFile::from),
        #[cfg(feature = "unity")]
        "unity" | "prefab" => unity::read(text, note).map(PathFile::from),
        #[cfg(feature = "maps")]
        "gpx" => maps::gpx::read(text, note),
        #[cfg(feature = "maps")]
        "geojson" | "json" => maps::geojson::read(text, note),
        #[cfg(feature = "maps")]
        "kml" => maps::kml::read(text, note),
        _ => Err(refusal(extension)),
    }
}

fn refusal(extension: &str) -> Error {
    match extension {
        "dxf" | "svg" => Error::needs_feature(extension),
        "unity" | "prefab" => Error::needs_feature("unity"),
        "gpx" | "geojson" | "kml" => Error::needs_feature("maps"),
        "kmz" => Error::unsupported("a .kmz is a ZIP archive; unpack it, and use the .kml inside"),
        "dwg" => Error::unsupported("DWG cannot be read; save the drawing as ASCII DXF"),
        _ => Error::unsupported(format!("this is no known kind of path file; use {KNOWN}")),
    }
}

/// A drawing's transform as one of the ground, where its (x, y) is (x, 0, y).
fn laid_flat(DAffine2 { matrix2, translation }: DAffine2) -> DAffine3 {
    let lay = |point: DVec2| DVec3::new(point.x, 0.0, point.y);
    DAffine3::from_cols(lay(matrix2.x_axis), DVec3::Y, lay(matrix2.y_axis), lay(translation))
}
