//! The keys of a mesh.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use serde_with::skip_serializing_none;

#[cfg(test)]
use super::hint;
use super::values::{as_one_or_each, as_one_or_more, one_or_each, one_or_more};
use super::{ExtrudeKeys, HeightmapKeys};
use crate::{Axis, MeshOptions};

/// A mesh, and what is done to it before it is bent.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct MeshKeys {
    /// The mesh file, relative to the scene file.
    #[cfg_attr(test, schemars(transform = hint::file("mesh")))]
    pub file: Option<PathBuf>,
    /// With file: the name or number of the one object to take from it, or several. Default: all that the file shows.
    #[serde(default, deserialize_with = "one_or_more", serialize_with = "as_one_or_more")]
    #[cfg_attr(test, schemars(with = "Option<super::values::OneOrMore>"))]
    #[cfg_attr(test, schemars(transform = hint::example("1").with(&["file"])))]
    pub object: Option<Vec<String>>,
    /// In place of a file: an outline to sweep.
    #[cfg_attr(test, schemars(transform = hint::example(hint::json!({"shape": "box"})).in_place_of(&["file"])))]
    pub extrude: Option<ExtrudeKeys>,
    /// In place of a file: a terrain from an image.
    #[cfg_attr(test, schemars(transform = hint::plain().in_place_of(&["file", "extrude"])))]
    pub heightmap: Option<HeightmapKeys>,
    /// The direction in the mesh that follows the spline. Default +x.
    pub axis: Option<AxisKey>,
    /// One factor, or factors along X, Y and Z. A negative one mirrors the mesh.
    #[serde(default, deserialize_with = "one_or_each", serialize_with = "as_one_or_each")]
    #[cfg_attr(test, schemars(with = "Option<super::values::OneOrEach<[f64; 3]>>"))]
    #[cfg_attr(test, schemars(transform = hint::factor(1)))]
    pub scale: Option<[f64; 3]>,
    /// Degrees about X, then Y, then Z.
    #[cfg_attr(test, schemars(transform = hint::degrees([0; 3])))]
    pub rotate: Option<[f64; 3]>,
    /// An offset, after scale and rotate.
    #[cfg_attr(test, schemars(transform = hint::distance([0; 3])))]
    pub translate: Option<[f64; 3]>,
    /// The range along the axis that makes one copy. Default: the mesh's extent.
    #[cfg_attr(test, schemars(transform = hint::distance([0, 1])))]
    pub span: Option<[f64; 2]>,
    /// With span: what lies outside it is neither stretched nor bent.
    #[cfg_attr(test, schemars(transform = hint::plain().with(&["span"])))]
    pub rigid_overhang: Option<bool>,
}

/// A direction in a mesh.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[non_exhaustive]
pub enum AxisKey {
    /// +X.
    #[serde(rename = "+x")]
    PlusX,
    /// -X.
    #[serde(rename = "-x")]
    MinusX,
    /// +Y.
    #[serde(rename = "+y")]
    PlusY,
    /// -Y.
    #[serde(rename = "-y")]
    MinusY,
    /// +Z.
    #[serde(rename = "+z")]
    PlusZ,
    /// -Z.
    #[serde(rename = "-z")]
    MinusZ,
}

impl MeshKeys {
    pub(in crate::io) fn options(&self) -> MeshOptions {
        MeshOptions {
            axis: match self.axis {
                None | Some(AxisKey::PlusX) => Axis::PlusX,
                Some(AxisKey::MinusX) => Axis::MinusX,
                Some(AxisKey::PlusY) => Axis::PlusY,
                Some(AxisKey::MinusY) => Axis::MinusY,
                Some(AxisKey::PlusZ) => Axis::PlusZ,
                Some(AxisKey::MinusZ) => Axis::MinusZ,
            },
            scale: self.scale.unwrap_or([1.0; 3]),
            rotate: self.rotate.unwrap_or_default().map(f64::to_radians),
            translate: self.translate.unwrap_or_default(),
            span: self.span,
            rigid_overhang: self.rigid_overhang.unwrap_or(false),
        }
    }
}
