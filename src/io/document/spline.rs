//! The keys of a spline and of its nodes, and the library's settings that each stands for.

use std::path::PathBuf;

use glam::DVec3;
use serde::{Deserialize, Serialize};
use serde_with::rust::double_option;
use serde_with::skip_serializing_none;

#[cfg(test)]
use super::hint;
use super::values::{as_one_or_each, name_or_number, one_or_each, tidy};
use super::{ColumnKeys, Defaults, UpAxis};
use crate::{Compat, Drape, Frame, Node, Offset, Spline, SplineOptions};

/// Nodes joined by cubic Bézier curves.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct SplineKeys {
    /// In place of nodes: a file of paths, relative to the scene file.
    #[cfg_attr(test, schemars(transform = hint::file("paths").in_place_of(&["nodes"])))]
    pub file: Option<PathBuf>,
    /// In place of nodes: the name of another spline to start from, with its settings.
    #[cfg_attr(test, schemars(transform = hint::name_in("splines").in_place_of(&["nodes", "file"])))]
    pub from: Option<String>,
    /// With file: the name of one path, or its number from 1. Default: all of them.
    #[serde(default, deserialize_with = "name_or_number")]
    #[cfg_attr(test, schemars(with = "Option<super::values::NameOrNumber>"))]
    #[cfg_attr(test, schemars(transform = hint::example("1").with(&["file"])))]
    pub path: Option<String>,
    /// With a table, an OBJ or a DXF file: the axis that points up in it. Default y, but z in DXF.
    #[cfg_attr(test, schemars(transform = hint::plain().with(&["file"])))]
    pub up: Option<UpAxis>,
    /// With a table: which column is what, by its header or its number from 1. Default: by the header.
    #[cfg_attr(test, schemars(transform = hint::plain().with(&["file"])))]
    pub columns: Option<ColumnKeys>,
    /// With a file in degrees: the latitude and longitude that become 0, 0. Default: the scene's first such point.
    #[cfg_attr(test, schemars(transform = hint::degrees([0, 0]).with(&["file"])))]
    pub map_origin: Option<[f64; 2]>,
    /// With file: a factor for its coordinates.
    #[cfg_attr(test, schemars(transform = hint::factor(1).with(&["file"])))]
    pub path_scale: Option<f64>,
    /// Adds a curve from the last node to the first. Default: whether a file's path ends where it began.
    pub closed: Option<bool>,
    /// How the up direction is chosen. Default minimal-twist.
    pub frame: Option<FrameKey>,
    /// The length of an automatic handle, as a share of the way to the next node. Default 1/3.
    #[cfg_attr(test, schemars(transform = hint::factor(0.33)))]
    pub smoothing: Option<f64>,
    /// Degrees of roll added evenly over the whole length.
    #[cfg_attr(test, schemars(transform = hint::degrees(0)))]
    pub twist: Option<f64>,
    /// An automatic handle takes its leg as at most this many times the node's other leg. Default 4, but none in version 1.
    #[serde(default, with = "double_option")]
    #[cfg_attr(test, schemars(with = "Option<f64>"))]
    #[cfg_attr(test, schemars(transform = hint::factor(4).or_none()))]
    pub handle_limit: Option<Option<f64>>,
    /// Mitres corners, widening a ring of vertices there by up to this factor. Default 4, but none in version 1.
    #[serde(default, with = "double_option")]
    #[cfg_attr(test, schemars(with = "Option<f64>"))]
    #[cfg_attr(test, schemars(transform = hint::factor(4).or_none()))]
    pub miter_limit: Option<Option<f64>>,
    /// Makes scale and roll start and stop gently at each node.
    pub ease: Option<bool>,
    /// With the minimal-twist frame: the starting direction that the first node's up is stated for.
    #[cfg_attr(test, schemars(transform = hint::numbers("XYZ", [1, 0, 0]).in_place_of(&["frame=up", "compat"])))]
    pub rest_direction: Option<[f64; 3]>,
    /// Reproduces another tool's results, faults included.
    pub compat: Option<CompatKey>,
    /// Runs the other way, with the same shape, up and bank.
    pub reverse: Option<bool>,
    /// Drops nodes while the path stays within this distance.
    #[cfg_attr(test, schemars(transform = hint::distance(0.1)))]
    pub simplify: Option<f64>,
    /// Makes straight legs, joined by arcs of this radius.
    #[cfg_attr(test, schemars(transform = hint::distance(1)))]
    pub corner_radius: Option<f64>,
    /// Moves the spline sideways or up, in its own frame.
    #[cfg_attr(test, schemars(transform = hint::example(hint::json!({"side": 1}))))]
    pub offset: Option<OffsetKeys>,
    /// Moves the whole curve vertically onto the ground.
    #[cfg_attr(test, schemars(transform = hint::plain().on_ground()))]
    pub drape: Option<DrapeKeys>,
    /// Hangs each curve as a catenary, with its middle this far below its chord's.
    #[cfg_attr(test, schemars(transform = hint::distance(0.5)))]
    pub sag: Option<f64>,
    /// The points that the spline passes through: two or more.
    pub nodes: Option<Vec<NodeKeys>>,
}

/// How a spline's up direction is chosen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum FrameKey {
    /// It is carried along with no twist: for cables and loops.
    MinimalTwist,
    /// It follows the nodes' up vectors: for roads and walls.
    Up,
}

/// A tool whose results are reproduced.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum CompatKey {
    /// Unity's SplineMesh.
    #[serde(rename = "splinemesh")]
    SplineMesh,
}

/// A line beside a spline.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct OffsetKeys {
    /// The distance to the right of travel; to the left if negative.
    #[cfg_attr(test, schemars(transform = hint::distance(1)))]
    pub side: Option<f64>,
    /// The distance upwards.
    #[cfg_attr(test, schemars(transform = hint::distance(1)))]
    pub up: Option<f64>,
    /// A further distance to the right that is multiplied by the spline's width, as a mesh's edge is.
    #[cfg_attr(test, schemars(transform = hint::distance(0.5)))]
    pub edge: Option<f64>,
}

/// How a spline is laid on the ground.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct DrapeKeys {
    /// The height above the ground. Default 0.
    #[cfg_attr(test, schemars(transform = hint::distance(0)))]
    pub lift: Option<f64>,
    /// The distance over which heights are averaged. Default 0.
    #[cfg_attr(test, schemars(transform = hint::distance(10)))]
    pub smooth: Option<f64>,
}

impl SplineKeys {
    /// The keys of the spline as it is stated, without those that then make another of it.
    #[must_use]
    pub fn without_steps(&self) -> Self {
        Self {
            reverse: None,
            simplify: None,
            corner_radius: None,
            offset: None,
            drape: None,
            sag: None,
            ..self.clone()
        }
    }

    /// `base`, with whatever the keys state. A spline from another keeps that one's limits.
    pub(in crate::io) fn options(&self, base: SplineOptions, defaults: Defaults) -> SplineOptions {
        let compat = self.compat.map(|CompatKey::SplineMesh| Compat::SplineMesh).or(base.compat);
        let limit = defaults.limit.filter(|_| compat.is_none() && self.from.is_none());
        SplineOptions {
            closed: self.closed.unwrap_or(base.closed),
            frame: match self.frame {
                None => base.frame,
                Some(FrameKey::MinimalTwist) => Frame::MinimalTwist,
                Some(FrameKey::Up) => Frame::Up,
            },
            smoothing: self.smoothing.unwrap_or(base.smoothing),
            twist: self.twist.map_or(base.twist, f64::to_radians),
            compat,
            handle_limit: self.handle_limit.unwrap_or(base.handle_limit.or(limit)),
            miter_limit: self.miter_limit.unwrap_or(base.miter_limit.or(limit)),
            ease: self.ease.unwrap_or(base.ease),
            rest_direction: self.rest_direction.or(base.rest_direction),
        }
    }

    /// The keys that state some options in the latest version, but for those at their defaults.
    fn from_options(options: SplineOptions) -> Self {
        let SplineOptions {
            closed,
            frame,
            smoothing,
            twist,
            handle_limit,
            miter_limit,
            ease,
            rest_direction,
            compat,
        } = options;
        let default_limit = Defaults::LATEST.limit.filter(|_| compat.is_none());
        let [handle_limit, miter_limit] =
            [handle_limit, miter_limit].map(|limit| (limit != default_limit).then_some(limit));
        Self {
            closed: closed.then_some(true),
            frame: (frame == Frame::Up).then_some(FrameKey::Up),
            smoothing: (smoothing != SplineOptions::default().smoothing).then_some(smoothing),
            twist: degrees(twist),
            handle_limit,
            miter_limit,
            ease: ease.then_some(true),
            rest_direction: rest_direction.map(|direction| direction.map(tidy)),
            compat: compat.map(|Compat::SplineMesh| CompatKey::SplineMesh),
            ..Self::default()
        }
    }
}

impl From<&Spline> for SplineKeys {
    /// Its nodes, and those of its options that are not the defaults of the latest version.
    fn from(spline: &Spline) -> Self {
        let keys = |node: &Node| {
            let is_mirrored = |handle: &[f64; 3]| node.handle_out == Some((-DVec3::from(*handle)).into());
            NodeKeys::from(&Node { handle_in: node.handle_in.filter(|handle| !is_mirrored(handle)), ..*node })
        };
        Self {
            nodes: Some(spline.nodes().iter().map(keys).collect()),
            ..Self::from_options(spline.options())
        }
    }
}

impl From<&OffsetKeys> for Offset {
    fn from(keys: &OffsetKeys) -> Self {
        let [side, up, edge] = [keys.side, keys.up, keys.edge].map(Option::unwrap_or_default);
        Self { side, up, edge }
    }
}

impl From<&DrapeKeys> for Drape {
    fn from(keys: &DrapeKeys) -> Self {
        Self { lift: keys.lift.unwrap_or(0.0), smooth: keys.smooth.unwrap_or(0.0) }
    }
}

/// A point that a spline passes through.
#[skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct NodeKeys {
    /// Where the node is.
    #[cfg_attr(test, schemars(transform = hint::distance([0; 3])))]
    pub position: [f64; 3],
    /// The offset to the control point before the node. Default: minus handle_out, or automatic.
    #[cfg_attr(test, schemars(transform = hint::distance([-1, 0, 0])))]
    pub handle_in: Option<[f64; 3]>,
    /// The offset to the control point after the node. Default: minus handle_in, or automatic.
    #[cfg_attr(test, schemars(transform = hint::distance([1, 0, 0])))]
    pub handle_out: Option<[f64; 3]>,
    /// The up vector. Default +Y.
    #[cfg_attr(test, schemars(transform = hint::numbers("XYZ", [0, 1, 0])))]
    pub up: Option<[f64; 3]>,
    /// One factor, or factors for width and height.
    #[serde(default, deserialize_with = "one_or_each", serialize_with = "as_one_or_each")]
    #[cfg_attr(test, schemars(with = "Option<super::values::OneOrEach<[f64; 2]>>"))]
    #[cfg_attr(test, schemars(transform = hint::factor(1)))]
    pub scale: Option<[f64; 2]>,
    /// Degrees about the tangent, by the right-hand rule. Not wrapped.
    #[cfg_attr(test, schemars(transform = hint::degrees(0)))]
    pub roll: Option<f64>,
    /// The node only shapes the curve: per_curve, sag and placing on nodes pass it by.
    pub minor: Option<bool>,
}

impl From<&NodeKeys> for Node {
    fn from(keys: &NodeKeys) -> Self {
        Self {
            position: keys.position,
            handle_in: keys.handle_in,
            handle_out: keys.handle_out,
            up: keys.up,
            scale: keys.scale.unwrap_or([1.0; 2]),
            roll: keys.roll.unwrap_or(0.0).to_radians(),
            minor: keys.minor.unwrap_or(false),
        }
    }
}

impl From<&Node> for NodeKeys {
    /// The keys that are not at their defaults, to 14 digits.
    fn from(node: &Node) -> Self {
        let Node { position, handle_in, handle_out, up, scale, roll, minor } = *node;
        let [handle_in, handle_out, up] = [handle_in, handle_out, up].map(|vector| Some(vector?.map(tidy)));
        let scale = (scale != [1.0; 2]).then(|| scale.map(tidy));
        Self {
            position: position.map(tidy),
            handle_in,
            handle_out,
            up,
            scale,
            roll: degrees(roll),
            minor: minor.then_some(true),
        }
    }
}

fn degrees(radians: f64) -> Option<f64> {
    (radians != 0.0).then(|| tidy(radians.to_degrees()))
}
