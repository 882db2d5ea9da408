//! The keys that say which column of a table is what.

use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

#[cfg(test)]
use super::values::NameOrNumber;
use super::values::{name_or_number, names_or_numbers};

/// Columns of a table, each by its header or its number from 1. Those that are not stated go by the header.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct ColumnKeys {
    /// The first coordinate, or the easting.
    #[serde(deserialize_with = "name_or_number")]
    #[cfg_attr(test, schemars(with = "Option<NameOrNumber>"))]
    pub x: Option<String>,
    /// The second coordinate, or the northing.
    #[serde(deserialize_with = "name_or_number")]
    #[cfg_attr(test, schemars(with = "Option<NameOrNumber>"))]
    pub y: Option<String>,
    /// The third coordinate.
    #[serde(deserialize_with = "name_or_number")]
    #[cfg_attr(test, schemars(with = "Option<NameOrNumber>"))]
    pub z: Option<String>,
    /// In place of x and y: degrees north.
    #[serde(deserialize_with = "name_or_number")]
    #[cfg_attr(test, schemars(with = "Option<NameOrNumber>"))]
    pub latitude: Option<String>,
    /// In place of x and y: degrees east.
    #[serde(deserialize_with = "name_or_number")]
    #[cfg_attr(test, schemars(with = "Option<NameOrNumber>"))]
    pub longitude: Option<String>,
    /// In place of a third coordinate: the height, whichever axis is up.
    #[serde(deserialize_with = "name_or_number")]
    #[cfg_attr(test, schemars(with = "Option<NameOrNumber>"))]
    pub height: Option<String>,
    /// Degrees about the tangent, or radians if the header says so.
    #[serde(deserialize_with = "name_or_number")]
    #[cfg_attr(test, schemars(with = "Option<NameOrNumber>"))]
    pub roll: Option<String>,
    /// A factor for width and height.
    #[serde(deserialize_with = "name_or_number")]
    #[cfg_attr(test, schemars(with = "Option<NameOrNumber>"))]
    pub scale: Option<String>,
    /// The distance to the left edge, which a mesh of width 1 then reaches.
    #[serde(deserialize_with = "name_or_number")]
    #[cfg_attr(test, schemars(with = "Option<NameOrNumber>"))]
    pub left: Option<String>,
    /// The distance to the right edge.
    #[serde(deserialize_with = "name_or_number")]
    #[cfg_attr(test, schemars(with = "Option<NameOrNumber>"))]
    pub right: Option<String>,
    /// An id that the rows of one path share.
    #[serde(deserialize_with = "name_or_number")]
    #[cfg_attr(test, schemars(with = "Option<NameOrNumber>"))]
    pub path: Option<String>,
    /// The up vector.
    #[serde(deserialize_with = "names_or_numbers")]
    #[cfg_attr(test, schemars(with = "Option<[NameOrNumber; 3]>"))]
    pub up: Option<[String; 3]>,
    /// The offset to the control point before the node.
    #[serde(deserialize_with = "names_or_numbers")]
    #[cfg_attr(test, schemars(with = "Option<[NameOrNumber; 3]>"))]
    pub handle_in: Option<[String; 3]>,
    /// The offset to the control point after the node.
    #[serde(deserialize_with = "names_or_numbers")]
    #[cfg_attr(test, schemars(with = "Option<[NameOrNumber; 3]>"))]
    pub handle_out: Option<[String; 3]>,
    /// In place of handle_in: where that control point is.
    #[serde(deserialize_with = "names_or_numbers")]
    #[cfg_attr(test, schemars(with = "Option<[NameOrNumber; 3]>"))]
    pub control_in: Option<[String; 3]>,
    /// In place of handle_out: where that control point is.
    #[serde(deserialize_with = "names_or_numbers")]
    #[cfg_attr(test, schemars(with = "Option<[NameOrNumber; 3]>"))]
    pub control_out: Option<[String; 3]>,
    /// In place of a position: a point on the left edge.
    #[serde(deserialize_with = "names_or_numbers")]
    #[cfg_attr(test, schemars(with = "Option<[NameOrNumber; 3]>"))]
    pub left_edge: Option<[String; 3]>,
    /// In place of a position: the point across from it, on the right edge.
    #[serde(deserialize_with = "names_or_numbers")]
    #[cfg_attr(test, schemars(with = "Option<[NameOrNumber; 3]>"))]
    pub right_edge: Option<[String; 3]>,
}
