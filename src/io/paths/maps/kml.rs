//! KML. The `kml` crate has no tracks, and nests without limit.

use super::{Element, Lines, PathFile, Point, Tree, close, number};
use crate::io::route::Note;
use crate::io::{Error, Result, text};

pub(in crate::io::paths) fn read(text: &str, note: &mut Note) -> Result<PathFile> {
    let (tree, mut lines) = (Tree::parse(text, "kml")?, Lines::new(note));
    visit(&tree, &tree.elements[0], Context::default(), &mut lines)?;
    Ok(lines.file)
}

/// What an element inherits.
#[derive(Clone, Copy, Default)]
struct Context<'a> {
    /// Of the nearest placemark or folder that has one.
    name: Option<&'a str>,
    is_hidden: bool,
    altitude_mode: Option<&'a str>,
}

fn visit<'a>(tree: &'a Tree, element: &'a Element, outer: Context<'a>, lines: &mut Lines) -> Result<()> {
    let context = Context {
        name: tree.text_of(element, "name").or(outer.name),
        is_hidden: outer.is_hidden || matches!(tree.text_of(element, "visibility"), Some("0" | "false")),
        altitude_mode: tree.text_of(element, "altitudeMode").or(outer.altitude_mode),
    };
    match &*element.name {
        "kml" | "Document" | "Folder" | "Placemark" | "MultiGeometry" | "MultiTrack" | "Polygon"
        | "outerBoundaryIs" | "innerBoundaryIs" => {
            tree.children(element).try_for_each(|child| visit(tree, child, context, lines))?
        }
        "LineString" | "LinearRing" | "Track" => {
            add(tree, element, context, lines).map_err(|error| tree.locate(error, element))?
        }
        "Point" => lines.leave_out_points(),
        "NetworkLink" => {
            (lines.note)("network links are never followed; save what they show, and read that".into())
        }
        _ => {}
    }
    Ok(())
}

fn add(tree: &Tree, element: &Element, context: Context, lines: &mut Lines) -> Result<()> {
    let route = if &*element.name == "Track" {
        // A track may have times with no place.
        let places = tree.children_named(element, "coord").filter(|place| !place.text.trim().is_empty());
        lines.add_log(context.name, places.map(|place| point(&place.text, place.text.split_whitespace())))?
    } else {
        // Spaces part the points, but Google Earth allows them beside a comma too.
        let listed = tree.text_of(element, "coordinates").unwrap_or_default();
        let listed = Vec::from_iter(listed.split(',').map(str::trim)).join(",");
        lines.add(context.name, listed.split_whitespace().map(|tuple| point(tuple, tuple.split(','))))?
    };
    let lift = tree.text_of(element, "altitudeOffset").map_or(Ok(0.0), number)?;
    route.nodes.iter_mut().for_each(|node| node.position[1] += lift);
    route.omission = context.is_hidden.then_some("hidden");
    if &*element.name == "LinearRing" {
        close(route);
    }
    if route.nodes.iter().any(|node| node.position[1] != 0.0) {
        match context.altitude_mode {
            Some("absolute") => {}
            Some("relativeToGround" | "relativeToSeaFloor") => {
                (lines.note)("some heights are above a ground that the file does not have, which is taken as 0".into());
            }
            _ => (lines.note)("a map shows its lines on the ground, but their stored heights are used; drape them if those are wrong".into()),
        }
    }
    Ok(())
}

fn point<'a>(tuple: &str, words: impl Iterator<Item = &'a str>) -> Result<Point> {
    match words.take(4).map(number).collect::<Result<Vec<_>>>()?[..] {
        [longitude, latitude] => Ok((longitude, latitude, None)),
        [longitude, latitude, height] => Ok((longitude, latitude, Some(height))),
        _ => Err(Error::malformed(format!(
            "{:?} is no point; write longitude, latitude and perhaps height, with decimal points",
            text::name(tuple)
        ))),
    }
}
