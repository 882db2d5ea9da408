//! The keys of a scene file, and the library's settings that each stands for.
//!
//! To add a key, add a field here and use it in the conversion below its struct. Its doc comment
//! becomes its description in the schema; see `schema.rs`. `export.rs` writes the keys of splines.

use std::path::PathBuf;

use indexmap::IndexMap;
use serde::Deserialize;

use super::bend_keys::BendKeys;
use super::shapes::ExtrudeKeys;
use super::values::{name_or_number, named, one_or_each};
use crate::io::route::UpAxis;
use crate::{Axis, Compat, Frame, MeshOptions, Node, SplineOptions};

pub(super) const VERSION: u32 = 1;

/// Meshes, splines, and the bends that lay the one along the other.
#[derive(Debug, Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, expecting = "a scene, as an object")]
pub(super) struct SceneKeys {
    /// Where an editor finds this schema.
    #[serde(rename = "$schema")]
    pub _schema: Option<String>,
    /// The version of the format: 1.
    #[cfg_attr(test, schemars(extend("const" = VERSION)))]
    pub version: f64,
    /// Meshes by name.
    #[serde(default, deserialize_with = "named")]
    pub meshes: IndexMap<String, MeshKeys>,
    /// Splines by name.
    #[serde(default, deserialize_with = "named")]
    pub splines: IndexMap<String, SplineKeys>,
    /// The bends, in the order of the output.
    #[serde(default)]
    pub bends: Vec<BendKeys>,
}

/// A mesh, and what is done to it before it is bent.
#[derive(Debug, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, expecting = "a mesh, such as {\"file\": \"tile.glb\"}")]
pub(super) struct MeshKeys {
    /// The mesh file, relative to the scene file.
    pub file: Option<PathBuf>,
    /// In place of a file: an outline to sweep.
    pub extrude: Option<ExtrudeKeys>,
    /// The direction in the mesh that follows the spline. Default +x.
    axis: Option<AxisKey>,
    /// One factor, or factors along X, Y and Z. A negative one mirrors the mesh.
    #[serde(default, deserialize_with = "one_or_each")]
    #[cfg_attr(test, schemars(with = "Option<super::values::OneOrEach<[f64; 3]>>"))]
    scale: Option<[f64; 3]>,
    /// Degrees about X, then Y, then Z.
    rotate: Option<[f64; 3]>,
    /// An offset, after scale and rotate.
    translate: Option<[f64; 3]>,
    /// The range along the axis that makes one copy. Default: the mesh's extent.
    span: Option<[f64; 2]>,
    /// With span: what lies outside it is neither stretched nor bent.
    rigid_overhang: Option<bool>,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
enum AxisKey {
    #[serde(rename = "+x")]
    PlusX,
    #[serde(rename = "-x")]
    MinusX,
    #[serde(rename = "+y")]
    PlusY,
    #[serde(rename = "-y")]
    MinusY,
    #[serde(rename = "+z")]
    PlusZ,
    #[serde(rename = "-z")]
    MinusZ,
}

impl MeshKeys {
    pub fn options(&self) -> MeshOptions {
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

/// Nodes joined by cubic Bézier curves.
#[derive(Debug, Default, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, expecting = "a spline, such as {\"nodes\": [...]}")]
pub(super) struct SplineKeys {
    /// The points that the spline passes through: two or more.
    pub nodes: Option<Vec<NodeKeys>>,
    /// In place of nodes: a file of paths, relative to the scene file.
    pub file: Option<PathBuf>,
    /// With file: the name of one path, or its number from 1. Default: all of them.
    #[serde(default, deserialize_with = "name_or_number")]
    #[cfg_attr(test, schemars(with = "Option<super::values::NameOrNumber>"))]
    pub path: Option<String>,
    /// With a CSV or OBJ file: the axis that points up in it. Default y.
    pub up: Option<UpAxis>,
    /// With file: a factor for its coordinates.
    pub path_scale: Option<f64>,
    /// Adds a curve from the last node to the first. Default: whether a file's path ends where it began.
    closed: Option<bool>,
    /// How the up direction is chosen. Default minimal-twist.
    frame: Option<FrameKey>,
    /// The length of an automatic handle, as a share of the way to the next node. Default 1/3.
    smoothing: Option<f64>,
    /// Degrees of roll added evenly over the whole length.
    twist: Option<f64>,
    /// Mitres corners, widening a ring of vertices there by up to this factor.
    miter_limit: Option<f64>,
    /// Makes scale and roll start and stop gently at each node.
    ease: Option<bool>,
    /// With the minimal-twist frame: the starting direction that the first node's up is stated for.
    rest_direction: Option<[f64; 3]>,
    /// Reproduces another tool's results, faults included.
    compat: Option<CompatKey>,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
enum FrameKey {
    MinimalTwist,
    Up,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "lowercase")]
enum CompatKey {
    SplineMesh,
}

impl SplineKeys {
    /// `base`, with whatever the keys state.
    pub fn options(&self, base: SplineOptions) -> SplineOptions {
        SplineOptions {
            closed: self.closed.unwrap_or(base.closed),
            frame: match self.frame {
                None => base.frame,
                Some(FrameKey::MinimalTwist) => Frame::MinimalTwist,
                Some(FrameKey::Up) => Frame::Up,
            },
            smoothing: self.smoothing.unwrap_or(base.smoothing),
            twist: self.twist.map_or(base.twist, f64::to_radians),
            compat: self.compat.map(|CompatKey::SplineMesh| Compat::SplineMesh).or(base.compat),
            miter_limit: self.miter_limit.or(base.miter_limit),
            ease: self.ease.unwrap_or(base.ease),
            rest_direction: self.rest_direction.or(base.rest_direction),
        }
    }
}

/// A point that a spline passes through.
#[derive(Debug, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields, expecting = "a node, such as {\"position\": [0, 0, 0]}")]
pub(super) struct NodeKeys {
    /// Where the node is.
    position: [f64; 3],
    /// The offset to the control point before the node. Default: minus handle_out, or automatic.
    handle_in: Option<[f64; 3]>,
    /// The offset to the control point after the node. Default: minus handle_in, or automatic.
    handle_out: Option<[f64; 3]>,
    /// The up vector. Default +Y.
    up: Option<[f64; 3]>,
    /// One factor, or factors for width and height.
    #[serde(default, deserialize_with = "one_or_each")]
    #[cfg_attr(test, schemars(with = "Option<super::values::OneOrEach<[f64; 2]>>"))]
    scale: Option<[f64; 2]>,
    /// Degrees about the tangent, by the right-hand rule. Not wrapped.
    roll: Option<f64>,
}

impl NodeKeys {
    pub fn node(&self) -> Node {
        Node {
            position: self.position,
            handle_in: self.handle_in,
            handle_out: self.handle_out,
            up: self.up,
            scale: self.scale.unwrap_or([1.0; 2]),
            roll: self.roll.unwrap_or(0.0).to_radians(),
        }
    }
}
