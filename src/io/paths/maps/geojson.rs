//! GeoJSON.

use geojson::{Feature, GeoJson, Geometry, GeometryValue, JsonValue, Position};

use super::{Lines, PathFile, close};
use crate::io::route::Note;
use crate::io::{Error, Result, text};

/// The properties that may name a feature, in any letter case and in order of preference.
const NAMES: [&str; 6] = ["name", "title", "label", "ref", "layer", "id"];
/// How the names of reference systems in degrees end. The last two are within 2 m of WGS 84.
const IN_DEGREES: [&str; 6] = ["CRS84", "CRS84h", ":4326", ":4979", ":4258", ":4269"];
const MERCATOR: [&str; 6] = [":3857", ":3785", ":3395", ":900913", ":102100", ":102113"];

pub(in crate::io::paths) fn read(text: &str, note: &mut Note) -> Result<PathFile> {
    let document: GeoJson = serde_json::from_str(text).map_err(|error| {
        let message = format!(
            "it is not GeoJSON near `{}`; export one FeatureCollection, with two or three numbers in each position",
            text::near(text, error.line(), error.column())
        );
        Error::malformed(message).at_line(error.line().max(1))
    })?;
    let (features, foreign) = match document {
        GeoJson::FeatureCollection(collection) => (collection.features, collection.foreign_members),
        GeoJson::Feature(mut feature) => {
            let foreign = feature.foreign_members.take();
            (vec![feature], foreign)
        }
        GeoJson::Geometry(mut geometry) => {
            let foreign = geometry.foreign_members.take();
            (vec![geometry.into()], foreign)
        }
    };
    let mut lines = Lines::new(note);
    // The standard allows only degrees, but GIS programs still name other systems as its first edition did.
    let system = foreign.as_ref().and_then(|members| members.get("crs")?["properties"]["name"].as_str());
    let system = system.filter(|system| !IN_DEGREES.iter().any(|end| system.ends_with(end)));
    if system.is_some_and(|system| MERCATOR.iter().any(|end| system.ends_with(end))) {
        return Err(Error::unsupported(
            "it is in Web Mercator or its like, which stretches lengths; export it in WGS 84 (EPSG:4326)",
        ));
    }
    lines.file.is_in_degrees = system.is_none();
    for (index, feature) in features.iter().enumerate() {
        let added = feature
            .geometry
            .iter()
            .try_for_each(|geometry| add(geometry, name(feature).as_deref(), &mut lines));
        added.map_err(|error| error.in_item(format!("feature {index}")))?;
    }
    if let Some(system) = system {
        settle_units(system, &mut lines);
    }
    Ok(lines.file)
}

/// No projected system keeps its coordinates as small as degrees.
fn settle_units(system: &str, lines: &mut Lines) {
    let mut positions = Vec::from_iter(
        lines.file.routes.iter_mut().flat_map(|route| &mut route.nodes).map(|node| &mut node.position),
    );
    let are_degrees =
        positions.iter().all(|position| super::earth::check_degrees(position[2], position[0]).is_ok());
    if !are_degrees {
        positions.iter_mut().for_each(|position| position[2] = -position[2]);
    }
    lines.file.is_in_degrees = are_degrees;
    let taken = if are_degrees { "WGS 84 degrees" } else { "eastings and northings, in its own units" };
    (lines.note)(format!("its reference system is {system:?}, so its coordinates are taken as {taken}"));
}

fn name(feature: &Feature) -> Option<String> {
    let word = |value: &JsonValue| match value {
        JsonValue::String(name) if !name.is_empty() => Some(name.clone()),
        JsonValue::Number(number) => Some(number.to_string()),
        _ => None,
    };
    let property = |wanted: &&str| {
        feature
            .properties_iter()
            .filter(|(key, _)| key.eq_ignore_ascii_case(wanted))
            .find_map(|(_, value)| word(value))
    };
    NAMES.iter().find_map(property).or_else(|| word(&serde_json::to_value(&feature.id).ok()?))
}

/// The JSON parser limits how deep collections nest.
fn add(geometry: &Geometry, name: Option<&str>, lines: &mut Lines) -> Result<()> {
    let point = |position: &Position| match *position.as_slice() {
        [longitude, latitude, ref rest @ ..] => Ok((longitude, latitude, rest.first().copied())),
        _ => Err(Error::corrupt("a position has fewer than two numbers")),
    };
    let mut line = |line: &Vec<Position>, is_ring: bool| {
        lines.add(name, line.iter().map(point)).map(|route| {
            if is_ring {
                close(route)
            }
        })
    };
    match &geometry.value {
        GeometryValue::LineString { coordinates } => line(coordinates, false),
        GeometryValue::MultiLineString { coordinates } => {
            coordinates.iter().try_for_each(|each| line(each, false))
        }
        GeometryValue::Polygon { coordinates } => coordinates.iter().try_for_each(|ring| line(ring, true)),
        GeometryValue::MultiPolygon { coordinates } => {
            coordinates.iter().flatten().try_for_each(|ring| line(ring, true))
        }
        GeometryValue::GeometryCollection { geometries } => {
            geometries.iter().try_for_each(|each| add(each, name, lines))
        }
        GeometryValue::Point { .. } | GeometryValue::MultiPoint { .. } => {
            lines.leave_out_points();
            Ok(())
        }
    }
}
