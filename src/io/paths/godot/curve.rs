//! One `Curve3D` or `Curve2D`, with the up vectors that Godot gives it.

use glam::{DAffine3, DVec3};

use super::syntax::{Section, numbers};
use crate::io::limits::NODES;
use crate::io::paths::roll::blend_by_parameter;
use crate::io::route::{Note, Route};
use crate::io::{Error, Result, text};
use crate::{Frame, Node, Spline};

/// Godot 4 and Godot 3 take a direction as vertical if its Y is within these of ±1.
const VERTICAL_4: f64 = 1e-3;
const VERTICAL_3: f64 = 1e-5;

pub(super) struct Curve {
    pub route: Route,
    pub is_2d: bool,
    has_up_vectors: bool,
}

/// How the `CSGPolygon3D`s that follow a path turn with it.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Rotation {
    /// They only follow its direction, and stay level.
    Path,
    /// They follow its up vectors and tilts too.
    PathFollow,
}

impl Curve {
    pub fn read(section: &Section, is_2d: bool) -> Result<Self> {
        let data = section.property("_data").unwrap_or_default();
        let array = |key: &str| data.split_once(key).map_or(Ok(Vec::new()), |(_, rest)| numbers(rest));
        let (values, tilts, width) = (array("\"points\"")?, array("\"tilts\"")?, if is_2d { 2 } else { 3 });
        let points = values.chunks_exact(3 * width);
        NODES.check(points.len())?;
        let counts = [
            section.property("point_count").and_then(|count| count.parse().ok()),
            Some(tilts.len()).filter(|&tilts| tilts > 0),
        ];
        if !points.remainder().is_empty() || counts.iter().flatten().any(|&count| count != points.len()) {
            return Err(Error::corrupt(match is_2d {
                true => "this Curve2D does not have six numbers for each point",
                false => "this Curve3D does not have nine numbers and one tilt for each point",
            }));
        }
        let node = |(index, point): (usize, &[f64])| {
            let vector = |at: usize| match point[at * width..][..width] {
                [x, y] => DVec3::new(x, 0.0, y),
                ref whole => DVec3::from_slice(whole),
            };
            let tilt = tilts.get(index).copied().unwrap_or(0.0);
            Node::new(vector(2)).with_handle_in(vector(0)).with_handle_out(vector(1)).with_roll(tilt)
        };
        let name =
            section.property("resource_name").map(|name| name.trim_matches('"')).or(section.attribute("id"));
        let mut route = Route::new(name.map(text::name), points.enumerate().map(node).collect());
        if section.is("closed", "true") {
            route.nodes.extend(route.nodes.first().copied());
        }
        Ok(Self { route, is_2d, has_up_vectors: !section.is("up_vector_enabled", "false") })
    }

    /// The curve under a transform. `rotation` is `None` if no polygon follows it.
    pub fn placed(
        &self,
        transform: DAffine3,
        rotation: Option<Rotation>,
        is_godot_3: bool,
        note: &mut Note,
    ) -> Result<Route> {
        let mut route = self.route.clone();
        let is_tipped = transform.matrix3.y_axis.normalize() != DVec3::Y;
        let is_level = !self.has_up_vectors || rotation == Some(Rotation::Path);
        if is_level && rotation.is_some() {
            route.nodes.iter_mut().for_each(|node| node.roll = 0.0);
        }
        if route.nodes.windows(2).any(|pair| pair[0].roll != pair[1].roll) {
            route.nodes =
                blend_by_parameter(&route.nodes, |curve| Ok(curve.nodes()[1].roll - curve.nodes()[0].roll))?;
        }
        if is_level {
            route.options.frame = Frame::Up;
            route.nodes.iter_mut().for_each(|node| node.up = is_tipped.then_some(DVec3::Y.into()));
        } else if route.has_length() {
            let spline = Spline::new(route.nodes.iter().copied())?;
            let [start, end] = [0.0, spline.length()].map(|distance| spline.station_at(distance));
            let (start, end) = (start?, end?);
            route.nodes[0].up = up_if_vertical(start.tangent[1], is_godot_3)
                .or(is_tipped.then_some(DVec3::Y))
                .map(Into::into);
            let agree = |[first, last]: [[f64; 3]; 2]| DVec3::from(first).dot(last.into()) > 1.0 - VERTICAL_4;
            let is_flat = route.nodes.iter().all(|node| node.position[1] == start.position[1]);
            if route.ends_where_it_began() && !is_flat && (is_godot_3 || !agree([start.tangent, end.tangent]))
            {
                note("Godot may leave a twist at this loop's seam, which is spread round it here; set closed to false to keep it".into());
            }
        }
        route.transform(transform);
        Ok(route)
    }
}

/// The first up of a curve whose first tangent has this Y.
fn up_if_vertical(rise: f64, is_godot_3: bool) -> Option<DVec3> {
    match is_godot_3 {
        true => (rise.abs() > 1.0 - VERTICAL_3).then_some(DVec3::NEG_Z * rise.signum()),
        false => (rise.abs() > 1.0 - VERTICAL_4).then_some(DVec3::X),
    }
}
