//! What a table's column can hold, and the names by which headers say so.

use std::fmt;

use crate::io::document::ColumnKeys;

/// Words that may stand beside a coordinate's name, as in `pos_x` and `PositionX`.
const AFFIXES: [&str; 8] = ["position", "pos", "point", "location", "loc", "coordinate", "coord", "p"];
/// Each unit that may follow a name: its spellings, and how many metres it is if it is a length.
const UNITS: [(&[&str], Option<f64>); 12] = [
    (&["m", "meter", "meters", "metre", "metres"], Some(1.0)),
    (&["mm"], Some(0.001)),
    (&["cm"], Some(0.01)),
    (&["km"], Some(1000.0)),
    (&["ft", "feet"], Some(0.3048)),
    (&["in", "inch", "inches"], Some(0.0254)),
    (&["usft", "ftus"], Some(1200.0 / 3937.0)),
    (&["px"], None),
    (&["%", "percent", "pct"], None),
    (&["gon"], None),
    (&["deg", "degree", "degrees", "°"], None),
    (&["rad", "radian", "radians"], None),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Field {
    X,
    Y,
    Z,
    Latitude,
    Longitude,
    Height,
    Roll,
    Scale,
    Left,
    Right,
    Path,
    /// With its axis, from 0 for X.
    Vector(Vector, usize),
    // These only stand in for the ones above, while a header is read.
    Easting,
    Northing,
    /// A name that means height only in a survey, such as `h`.
    SurveyHeight,
    /// Dreamteck's name for scale.
    Size,
}

/// What takes three columns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Vector {
    Up,
    HandleIn,
    HandleOut,
    ControlIn,
    ControlOut,
    LeftEdge,
    RightEdge,
    /// Dreamteck's name for up.
    Normal,
}

const NAMES: [(Field, &[&str]); 12] = [
    (Field::X, &["x"]),
    (Field::Y, &["y"]),
    (Field::Z, &["z"]),
    (Field::Latitude, &["latitude", "lat"]),
    (Field::Longitude, &["longitude", "lon", "lng", "long"]),
    (Field::Easting, &["easting", "eastings", "east", "e"]),
    (Field::Northing, &["northing", "northings", "north", "n"]),
    (Field::Height, &["height", "elevation", "elev", "ele", "altitude", "alt"]),
    (Field::SurveyHeight, &["h", "el", "rl", "level", "up", "u"]),
    (Field::Roll, &["roll"]),
    (Field::Scale, &["scale"]),
    (Field::Size, &["size"]),
];
/// Each is followed by `x`, `y` or `z`. Dreamteck's "tangents" are control points.
const VECTOR_NAMES: [(Vector, &[&str]); 8] = [
    (Vector::Up, &["up"]),
    (Vector::HandleIn, &["handlein"]),
    (Vector::HandleOut, &["handleout"]),
    (Vector::ControlIn, &["controlin", "tangent"]),
    (Vector::ControlOut, &["controlout", "tangent2"]),
    (Vector::LeftEdge, &["leftedge", "leftbound", "left"]),
    (Vector::RightEdge, &["rightedge", "rightbound", "right"]),
    (Vector::Normal, &["normal"]),
];

impl Field {
    /// Whether each row must have it.
    pub fn is_coordinate(self) -> bool {
        let is_edge = matches!(self, Self::Vector(Vector::LeftEdge | Vector::RightEdge, _));
        is_edge
            || matches!(
                self,
                Self::X
                    | Self::Y
                    | Self::Z
                    | Self::Latitude
                    | Self::Longitude
                    | Self::Easting
                    | Self::Northing
            )
    }

    /// The field that a header's cell names.
    pub fn named_by(cell: &str) -> Option<Self> {
        let mut words = words(cell);
        words.truncate(words.len() - usize::from(words.last().is_some_and(|word| unit(word).is_some())));
        let name = words.concat();
        // A logger's `gps_x` stands beside its `x`, but its `gps_lat` stands alone.
        let name = name.strip_prefix("gps").filter(|rest| rest.len() > 2).unwrap_or(&name);
        let is_named = |(field, known): &&(Self, &[&str])| {
            let takes_affix = field.is_coordinate() || *field == Self::Height;
            known.iter().any(|known| {
                let affix = name.strip_suffix(known).or_else(|| name.strip_prefix(known));
                let is_clear = known.len() > 1 || matches!(field, Self::X | Self::Y | Self::Z);
                affix.is_some_and(|affix| {
                    affix.is_empty() || (takes_affix && is_clear && AFFIXES.contains(&affix))
                })
            })
        };
        NAMES.iter().find(is_named).map(|&(field, _)| field).or_else(|| {
            let (axis, stem) = ["x", "y", "z"]
                .iter()
                .enumerate()
                .find_map(|(axis, end)| Some((axis, name.strip_suffix(end)?)))?;
            VECTOR_NAMES
                .iter()
                .find(|(_, known)| known.contains(&stem))
                .map(|&(vector, _)| Self::Vector(vector, axis))
        })
    }

    /// Each field that the keys state, with its column's name or number.
    pub fn stated(keys: &ColumnKeys) -> Vec<(Self, &str)> {
        let singles = [
            (Self::X, &keys.x),
            (Self::Y, &keys.y),
            (Self::Z, &keys.z),
            (Self::Latitude, &keys.latitude),
            (Self::Longitude, &keys.longitude),
            (Self::Height, &keys.height),
            (Self::Roll, &keys.roll),
            (Self::Scale, &keys.scale),
            (Self::Left, &keys.left),
            (Self::Right, &keys.right),
            (Self::Path, &keys.path),
        ];
        let vectors = [
            (Vector::Up, &keys.up),
            (Vector::HandleIn, &keys.handle_in),
            (Vector::HandleOut, &keys.handle_out),
            (Vector::ControlIn, &keys.control_in),
            (Vector::ControlOut, &keys.control_out),
            (Vector::LeftEdge, &keys.left_edge),
            (Vector::RightEdge, &keys.right_edge),
        ];
        let components = vectors.into_iter().flat_map(|(vector, columns)| {
            columns
                .iter()
                .flatten()
                .enumerate()
                .map(move |(axis, column)| (Self::Vector(vector, axis), column.as_str()))
        });
        singles
            .into_iter()
            .filter_map(|(field, column)| Some((field, column.as_deref()?)))
            .chain(components)
            .collect()
    }
}

impl fmt::Display for Field {
    /// As the keys of `columns` name it, such as `roll` or `handle_in x`.
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let Self::Vector(vector, axis) = *self else {
            return formatter.write_str(&format!("{self:?}").to_lowercase());
        };
        let name = match vector {
            Vector::Up | Vector::Normal => "up",
            Vector::HandleIn => "handle_in",
            Vector::HandleOut => "handle_out",
            Vector::ControlIn => "control_in",
            Vector::ControlOut => "control_out",
            Vector::LeftEdge => "left_edge",
            Vector::RightEdge => "right_edge",
        };
        write!(formatter, "{name} {}", ["x", "y", "z"][axis])
    }
}

/// In lower case.
pub(super) fn words(cell: &str) -> Vec<String> {
    cell.split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .map(str::to_lowercase)
        .collect()
}

/// The usual spelling of the unit that a word names.
pub(super) fn unit(word: &str) -> Option<&'static str> {
    let word = word.trim_matches(['(', ')', '[', ']']).to_lowercase();
    UNITS.iter().find(|(spellings, _)| spellings.contains(&word.as_str())).map(|(spellings, _)| spellings[0])
}

/// The unit in a header's cell, as in `X [mm]`, `Altitude (ft MSL)` and `AltitudeFeet`.
pub(super) fn unit_of(cell: &str) -> Option<&'static str> {
    let words = words(cell);
    // Anywhere but at the end, "in" is only a word.
    let inner = || words.iter().skip(1).filter(|word| *word != "in").find_map(|word| unit(word));
    let joined = || ["%", "feet"].into_iter().find(|mark| cell.to_lowercase().contains(mark)).and_then(unit);
    unit(words.last()?).or_else(inner).or_else(joined)
}

pub(super) fn metres_in(unit: &str) -> Option<f64> {
    UNITS.iter().find(|(spellings, _)| spellings[0] == unit)?.1
}
