//! The splines of the SplineMesh library.

use glam::{DAffine3, DQuat, DVec3};
use serde_json::Value;

use super::yaml::{number, vector};
use crate::io::Result;
use crate::io::route::Route;
use crate::{Compat, Node, SplineOptions};

/// Its stored nodes. Some other script that has `nodes` gives none.
pub(super) fn stored(fields: &Value) -> &[Value] {
    let stored = field(fields, "nodes").as_array().map_or(&[][..], Vec::as_slice);
    if stored.first().is_some_and(|first| !field(first, "direction").is_null()) { stored } else { &[] }
}

/// In its object's space, which `transform` takes to the world.
pub(super) fn spline(stored: &[Value], transform: DAffine3, mut note: impl FnMut(&str)) -> Result<Route> {
    let read =
        |(index, stored)| node(stored, &mut note).map_err(|error| error.in_item(format!("node {index}")));
    let mut nodes = stored.iter().enumerate().map(read).collect::<Result<Vec<_>>>()?;

    // SplineMesh bends in its object's space, so the object's scale applies to the mesh as well.
    let factor = transform.matrix3.determinant().abs().cbrt();
    let axes = [DVec3::X, DVec3::Y, DVec3::Z].map(|axis| transform.matrix3 * axis);
    if axes.iter().any(|axis| (axis.length() - factor).abs() > 1e-3 * factor) {
        note(
            "its Transform is scaled unevenly; the path follows that, and the mesh's width and height take the mean",
        );
    } else if (factor - 1.0).abs() > 1e-3 {
        let factor = factor as f32;
        note(&format!(
            "its Transform's scale of {factor} is in the nodes; to tile as Unity does, make the mesh {factor} times as long"
        ));
    }
    if axes[2].normalize_or_zero().z < 0.9999 && nodes.iter().any(|node| node.roll != 0.0) {
        note("its Transform is rotated, so SplineMesh's extra roll about Z will differ from Unity's");
    }
    nodes.iter_mut().for_each(|node| node.scale = node.scale.map(|scale| scale * factor));

    Ok(Route { nodes, options: SplineOptions::default().with_compat(Compat::SplineMesh), ..Route::default() })
}

/// A node in its object's left-handed space. Old versions have no up, scale or roll.
fn node(stored: &Value, note: &mut impl FnMut(&str)) -> Result<Node> {
    let given = |key: &str| Some(field(stored, key)).filter(|value| !value.is_null());
    let position = DVec3::from(vector(field(stored, "position"))?);
    let handle = DVec3::from(vector(field(stored, "direction"))?) - position;
    let mut up = given("up").map_or(Ok([0.0, 1.0, 0.0]), vector)?;
    if up == [0.0; 3] {
        note("where up is zero, nodes take the up that Unity falls back on; between them it may differ");
        up = (DQuat::from_rotation_arc(DVec3::Z, handle.normalize_or(DVec3::Z)) * DVec3::Y).into();
    }
    Ok(Node::new(position)
        .with_handle_in(-handle)
        .with_handle_out(handle)
        .with_up(up)
        .with_scale(given("scale").map_or(Ok([1.0; 2]), vector)?)
        .with_roll(given("roll").map_or(Ok(0.0), number)?.to_radians()))
}

/// A field of a spline, which one fork of SplineMesh names with a leading underscore.
fn field<'a>(fields: &'a Value, name: &str) -> &'a Value {
    fields.get(name).unwrap_or_else(|| &fields[format!("_{name}")])
}
