//! GPX 1.0 and 1.1. The `gpx` crate refuses a whole file for a longitude of 180 or an element that it does not know.

use super::{Element, Lines, PathFile, Point, Tree, earth, number};
use crate::io::route::Note;
use crate::io::{Error, Result};

pub(in crate::io::paths) fn read(text: &str, note: &mut Note) -> Result<PathFile> {
    let (tree, mut lines) = (Tree::parse(text, "gpx")?, Lines::new(note));
    for item in tree.children(&tree.elements[0]) {
        let mut add = |points: Vec<&Element>, name: Option<&str>| {
            let read = |element| point(&tree, element).map_err(|error| tree.locate(error, element));
            lines.add_log(name, points.into_iter().map(read)).map(drop)
        };
        let name = tree.text_of(item, "name");
        match &*item.name {
            "trk" => {
                let mut segments = tree.children_named(item, "trkseg");
                segments
                    .try_for_each(|segment| add(tree.children_named(segment, "trkpt").collect(), name))?;
            }
            "rte" => add(
                tree.children_named(item, "rtept").flat_map(|stop| with_road(&tree, stop)).collect(),
                name,
            )?,
            "wpt" => lines.leave_out_points(),
            _ => {}
        }
    }
    Ok(lines.file)
}

/// A route's point, and then those by which Garmin's programs follow the road to the next.
fn with_road<'a>(tree: &'a Tree, stop: &'a Element) -> impl Iterator<Item = &'a Element> {
    let extensions = tree.children_named(stop, "extensions").flat_map(|all| tree.children(all));
    std::iter::once(stop).chain(extensions.flat_map(|extension| tree.children_named(extension, "rpt")))
}

fn point(tree: &Tree, element: &Element) -> Result<Point> {
    let degrees = |name: &str| {
        number(element.attribute(name).ok_or_else(|| Error::corrupt(format!("it has no {name}")))?)
    };
    let (latitude, longitude) = (degrees("lat")?, degrees("lon")?);
    earth::check_degrees(latitude, longitude)?;
    Ok((longitude, latitude, tree.text_of(element, "ele").map(number).transpose()?))
}
