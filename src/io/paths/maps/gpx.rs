//! GPX 1.0 and 1.1. The `gpx` crate refuses a whole file for a longitude of 180 or an element that it does not know.

use super::{Element, Lines, PathFile, Point, Tree, earth, number};
use crate::io::route::Note;
use crate::io::{Error, Result};

pub(in crate::io::paths) fn read(text: &str, note: &mut Note) -> Result<PathFile> {
    let (tree, mut lines) = (Tree::parse(text, "gpx")?, Lines::new(note));
    for item in tree.children(&tree.elements[0]) {
        let mut add = |holder: &Element, name: Option<&str>, tag: &str| {
            let read = |element| point(&tree, element).map_err(|error| tree.locate(error, element));
            let route = lines.add(name, tree.children_named(holder, tag).map(read))?;
            // A receiver that stands still logs one place with many heights, which would be a vertical stretch.
            route.nodes.dedup_by_key(|node| [node.position[0], node.position[2]]);
            Ok::<_, Error>(())
        };
        let name = tree.text_of(item, "name");
        match &*item.name {
            "trk" => {
                tree.children_named(item, "trkseg").try_for_each(|segment| add(segment, name, "trkpt"))?
            }
            "rte" => add(item, name, "rtept")?,
            "wpt" => lines.leave_out_points(),
            _ => {}
        }
    }
    Ok(lines.file)
}

fn point(tree: &Tree, element: &Element) -> Result<Point> {
    let degrees = |name: &str| {
        number(element.attribute(name).ok_or_else(|| Error::corrupt(format!("it has no {name}")))?)
    };
    let (latitude, longitude) = (degrees("lat")?, degrees("lon")?);
    earth::check_degrees(latitude, longitude)?;
    Ok((longitude, latitude, tree.text_of(element, "ele").map(number).transpose()?))
}
