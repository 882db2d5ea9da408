//! Godot's `Curve3D` and `Curve2D`, in text resources and scenes of Godot 3 and 4.

mod curve;
mod nodes;
mod syntax;

use std::collections::{HashMap, HashSet};

use curve::{Curve, Rotation};
use glam::DAffine3;
use indexmap::IndexMap;
use nodes::{Places, path_of, referred_to};
use syntax::{Section, arguments, sections};

use crate::io::limits::NODES;
use crate::io::route::{Note, Route};
use crate::io::{Error, Result, text};

pub(super) fn read(text: &str, note: &mut Note) -> Result<Vec<Route>> {
    let sections = sections(text)?;
    let (curves, is_godot_3) =
        (curves(&sections)?, matches!(sections[0].attribute("format"), Some("1" | "2")));
    let nodes = || sections.iter().filter(|section| section.kind == "node");
    let rotations = rotations(nodes(), note);
    let has_3d = curves.values().any(|curve| !curve.is_2d);

    let (mut routes, mut total) = (Vec::new(), 0);
    let mut add = |curve: &Curve, name: Option<String>, transform, rotation, note: &mut Note| {
        let route = curve.placed(transform, rotation, is_godot_3, note)?;
        total += route.nodes.len();
        // Beside 3D curves, 2D ones belong to menus and maps, and are in pixels.
        routes.push(Route { name, omission: (curve.is_2d && has_3d).then_some("2D"), ..route });
        NODES.check(total)
    };
    let (mut used, mut places) = (HashSet::new(), Places::default());
    for node in nodes() {
        let (name, at_node) =
            (node.attribute("name").unwrap_or_default(), |error: Error| error.at_line(node.line));
        let transform = places.add(node).map_err(|error| at_node(error.in_item(format!("{name:?}"))))?;
        let Some(reference) = node.property("curve") else { continue };
        let id = arguments(reference).map(|id| id.trim().trim_matches('"'));
        match curves.get(&id) {
            Some(curve) if reference.starts_with("SubResource") => {
                let rotation = rotations.get(&path_of(node)).or(rotations.get(&format!("%{name}"))).copied();
                add(curve, Some(text::name(name)), transform, rotation, note).map_err(at_node)?;
                used.insert(id);
            }
            _ if matches!(node.attribute("type"), Some("Path3D" | "Path2D" | "Path")) => {
                note(format!(
                    "the curve of {name:?} is not in this file, and is left out; read its own .tres instead"
                ));
            }
            _ => {}
        }
    }
    for (_, curve) in curves.iter().filter(|(id, _)| !used.contains(*id)) {
        add(curve, curve.route.name.clone(), DAffine3::IDENTITY, None, note)?;
    }
    if routes.is_empty() {
        return Err(Error::invalid(
            "it holds no Curve3D or Curve2D of its own; choose the .tres or .tscn that does",
        ));
    }
    // The numbers of the 3D curves do not depend on the others.
    routes.sort_by_key(|route| route.omission.is_some());
    Ok(routes)
}

/// By their ids. The file's own resource has none.
fn curves<'a>(sections: &[Section<'a>]) -> Result<IndexMap<Option<&'a str>, Curve>> {
    let mut curves = IndexMap::new();
    for section in sections {
        let class = match section.kind {
            "sub_resource" => section.attribute("type"),
            "resource" => sections[0].attribute("type"),
            _ => None,
        };
        if let Some(class @ ("Curve2D" | "Curve3D")) = class {
            let curve =
                Curve::read(section, class == "Curve2D").map_err(|error| error.at_line(section.line))?;
            curves.insert(section.attribute("id"), curve);
        }
    }
    Ok(curves)
}

/// For each path that polygons are swept along, by its place in the scene, how the first of them turns.
fn rotations<'a>(nodes: impl Iterator<Item = &'a Section<'a>>, note: &mut Note) -> HashMap<String, Rotation> {
    const PATH_MODE: &str = "2";
    let mut rotations = HashMap::new();
    for polygon in nodes.filter(|node| {
        matches!(node.attribute("type"), Some("CSGPolygon3D" | "CSGPolygon")) && node.is("mode", PATH_MODE)
    }) {
        let Some(path) = referred_to(polygon, "path_node") else { continue };
        let name = polygon.attribute("name").unwrap_or_default();
        let rotation = match polygon.property("path_rotation") {
            Some("0") => {
                note(format!(
                    "{name:?} does not turn with its path at all; here a mesh turns, and stays level"
                ));
                Rotation::Path
            }
            Some("1") => Rotation::Path,
            _ => Rotation::PathFollow,
        };
        if *rotations.entry(path).or_insert(rotation) != rotation {
            note(format!(
                "{name:?} has another path_rotation than the first polygon on its path, which is the one used; state frame to choose"
            ));
        }
    }
    rotations
}
