//! Paths drawn in other programs, as nodes.

mod godot;
#[cfg(feature = "svg")]
mod svg;
mod table;
#[cfg(feature = "unity")]
mod unity;

use std::path::Path;

use super::loader::{Loader, extension_of};
use super::route::{Note, Route, UpAxis};
use super::{Error, ErrorKind, Result, obj, text};

/// Every path in a file that has some length: at least one.
pub(super) fn read(path: &Path, up: UpAxis, loader: &mut Loader) -> Result<Vec<Route>> {
    let bytes = loader.read(path)?;
    let note = &mut |note| loader.note(path, note);
    let routes = parse(&extension_of(path), &text::decode(&bytes), up, note);
    let mut routes = routes.map_err(|error| error.in_file(path))?;
    routes.retain(|route| {
        if !route.has_length() {
            let name = route.name.as_ref().map_or("a path".into(), |name| format!("the path {name:?}"));
            note(format!("{name} has no length, and is left out"));
        }
        route.has_length()
    });
    if routes.is_empty() {
        return Err(Error::invalid("it holds no path; a path needs two different points").in_file(path));
    }
    Ok(routes)
}

fn parse(extension: &str, text: &str, up: UpAxis, note: &mut Note) -> Result<Vec<Route>> {
    let has_own_axes = ["svg", "tres", "tscn", "unity", "prefab"].contains(&extension);
    if has_own_axes && up != UpAxis::Y {
        return Err(Error::invalid("this format has its own axes, which are converted already; remove up"));
    }
    match extension {
        "csv" | "tsv" | "txt" | "xyz" => Ok(vec![table::read(text, up, note)?]),
        "obj" => obj::read_polylines(text, up, note),
        "tres" | "tscn" => godot::read(text, note),
        #[cfg(feature = "svg")]
        "svg" => svg::read(text, note),
        #[cfg(feature = "unity")]
        "unity" | "prefab" => unity::read(text, note),
        _ if has_own_axes => Err(Error::needs_feature(if extension == "svg" { "svg" } else { "unity" })),
        _ => Err(Error::unsupported(
            "this is no known kind of path file; use .csv, .tsv, .svg, .obj, .tres, .tscn, .unity or .prefab",
        )),
    }
}

/// The routes of a name, or else the one of a number, counting from 1.
pub(super) fn choose(mut routes: Vec<Route>, choice: &str) -> Result<Vec<Route>> {
    const LISTED: usize = 30;
    let is_chosen = |route: &Route| route.name.as_deref() == Some(choice);
    if routes.iter().any(is_chosen) {
        routes.retain(is_chosen);
        return Ok(routes);
    }
    if let Some(number) = choice.parse::<usize>().ok().filter(|number| (1..=routes.len()).contains(number)) {
        return Ok(vec![routes.swap_remove(number - 1)]);
    }
    let mut message = format!("there is no path {choice:?}; choose a number from 1 to {}", routes.len());
    let names = (1..)
        .zip(&routes)
        .filter_map(|(number, route)| Some(format!("{:?} ({number})", route.name.as_ref()?)));
    let names: Vec<_> = names.take(LISTED).collect();
    if !names.is_empty() {
        message += &format!(", or a name, such as {}", names.join(", "));
    }
    Err(Error::new(ErrorKind::UnknownName, message))
}
