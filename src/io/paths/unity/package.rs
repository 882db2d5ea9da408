//! The `SplineContainer` of Unity's own Splines package.

use glam::DVec3;
use serde_json::Value;

use super::yaml::{rotation, vector};
use crate::io::Result;
use crate::io::paths::roll::blend_by_parameter;
use crate::io::route::Route;
use crate::{Node, Spline};

/// Its stored splines. Version 1 of the package has just one, under another key.
pub(super) fn stored(fields: &Value) -> Vec<&Value> {
    let has_knots = |spline: &&Value| spline["m_Knots"].as_array().is_some_and(|knots| !knots.is_empty());
    let splines = Vec::from_iter(fields["m_Splines"].as_array().into_iter().flatten().filter(has_knots));
    if splines.is_empty() { Vec::from_iter(Some(&fields["m_Spline"]).filter(has_knots)) } else { splines }
}

/// In its object's space. Unity carries the up along each curve with no twist, and spreads what it then misses the next
/// knot's up by over the curve's parameter.
pub(super) fn spline(stored: &Value) -> Result<Route> {
    let knots = stored["m_Knots"].as_array().into_iter().flatten().enumerate();
    let read = |(index, knot)| node(knot).map_err(|error| error.in_item(format!("knot {index}")));
    let mut nodes = knots.map(read).collect::<Result<Vec<_>>>()?;
    if stored["m_Closed"] == "1" {
        nodes.extend(nodes.first().copied());
    }
    Ok(Route::new(None, blend_by_parameter(&nodes, missed_angle)?))
}

/// A knot's tangents are in its own rotation.
fn node(knot: &Value) -> Result<Node> {
    let rotation = rotation(&knot["Rotation"]["value"])?;
    let handle = |key: &str| vector(&knot[key]).map(|tangent| rotation * DVec3::from(tangent));
    Ok(Node::new(vector::<3>(&knot["Position"])?)
        .with_handle_in(handle("TangentIn")?)
        .with_handle_out(handle("TangentOut")?)
        .with_up(rotation * DVec3::Y))
}

/// The roll that takes the first node's up, carried along one curve, to the second's.
fn missed_angle(curve: &Spline) -> Result<f64> {
    let (start, end) = (curve.nodes()[0], curve.nodes()[1]);
    let carried = Spline::new([start, Node { up: None, ..end }])?.station_at(curve.length())?;
    let up = end.up_or_default();
    Ok(up.dot(carried.side.into()).atan2(up.dot(carried.up.into())))
}
