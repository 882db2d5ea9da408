//! Godot's `Curve3D`, in text resources and scenes of Godot 3 and 4.

use std::collections::{HashMap, HashSet};

use glam::{DAffine3, DMat3, DVec3};

use crate::Node;
use crate::io::limits::NODES;
use crate::io::route::{Note, Route};
use crate::io::{Error, Result};

/// A `[kind key=value ...]` line and the `key = value` lines under it. Values are left as text.
#[derive(Default)]
struct Section<'a> {
    kind: &'a str,
    line: usize,
    attributes: HashMap<&'a str, &'a str>,
    properties: HashMap<&'a str, &'a str>,
}

pub(super) fn read(text: &str, note: &mut Note) -> Result<Vec<Route>> {
    let sections = sections(text)?;
    let is_curve_file = sections.first().is_some_and(|first| first.attribute("type") == Some("Curve3D"));
    let (mut curves, mut total) = (indexmap::IndexMap::new(), 0);
    for section in &sections {
        let is_sub_curve = section.kind == "sub_resource" && section.attribute("type") == Some("Curve3D");
        if is_sub_curve || (section.kind == "resource" && is_curve_file) {
            curves.insert(
                section.attribute("id"),
                curve(section).map_err(|error| error.at_line(section.line))?,
            );
        }
    }
    let (mut routes, mut used, mut transforms) = (Vec::new(), HashSet::new(), HashMap::new());
    for node in sections.iter().filter(|section| section.kind == "node") {
        let name = node.attribute("name").unwrap_or_default();
        let transform = place(node, name, &mut transforms).map_err(|error| error.at_line(node.line))?;
        let Some(reference) = node.properties.get("curve") else { continue };
        let id = arguments(reference).map(|id| id.trim().trim_matches('"'));
        match curves.get(&id) {
            Some(curve) if reference.starts_with("SubResource") => {
                total += curve.nodes.len();
                NODES.check(total)?;
                let mut route = Route { name: Some(name.into()), ..curve.clone() };
                if let Some(first) =
                    route.nodes.first_mut().filter(|_| transform.matrix3.y_axis.normalize() != DVec3::Y)
                {
                    first.up = Some(DVec3::Y.into());
                }
                route.transform(transform);
                routes.push(route);
                used.insert(id);
            }
            _ if matches!(node.attribute("type"), Some("Path3D" | "Path")) => {
                note(format!(
                    "the curve of {name:?} is not in this file, and is left out; read its own .tres instead"
                ));
            }
            _ => {}
        }
    }
    routes.extend(curves.into_iter().filter(|(id, _)| !used.contains(id)).map(|(_, curve)| curve));
    if routes.is_empty() {
        return Err(Error::invalid("it holds no Curve3D of its own; choose the .tres or .tscn that does"));
    }
    Ok(routes)
}

fn curve(section: &Section) -> Result<Route> {
    let data = section.properties.get("_data").copied().unwrap_or_default();
    let array = |key: &str| data.split_once(key).map_or(Ok(Vec::new()), |(_, rest)| numbers(rest));
    let (points, tilts) = (array("\"points\"")?, array("\"tilts\"")?);
    let (points, rest) = points.as_chunks::<9>();
    NODES.check(points.len())?;
    let stated = section.properties.get("point_count").and_then(|count| count.parse().ok());
    if !rest.is_empty()
        || [stated, Some(tilts.len()).filter(|&tilts| tilts > 0)]
            .iter()
            .flatten()
            .any(|&count| count != points.len())
    {
        return Err(Error::corrupt("this Curve3D does not have nine numbers and one tilt for each point"));
    }
    let node = |(index, point): (usize, &[f64; 9])| {
        let vector = |at: usize| DVec3::from_slice(&point[at..]);
        let tilt = tilts.get(index).copied().unwrap_or(0.0);
        Node::new(vector(6)).with_handle_in(vector(0)).with_handle_out(vector(3)).with_roll(tilt)
    };
    let name = section
        .properties
        .get("resource_name")
        .map(|name| name.trim_matches('"'))
        .or(section.attribute("id"));
    let mut route = Route::new(name.map(String::from), points.iter().enumerate().map(node).collect());
    if section.properties.get("closed").is_some_and(|closed| closed.eq_ignore_ascii_case("true")) {
        route.nodes.extend(route.nodes.first().copied());
    }
    Ok(route)
}

/// A node's place in the world. `transforms` has those of the nodes before it, by path.
fn place(node: &Section, name: &str, transforms: &mut HashMap<String, DAffine3>) -> Result<DAffine3> {
    let mut transform = DAffine3::IDENTITY;
    if let Some(value) = node.properties.get("transform").filter(|value| !value.starts_with("Transform2D")) {
        let numbers = numbers(value)?;
        if numbers.len() != 12 {
            return Err(Error::corrupt(format!("the transform of {name:?} does not have 12 numbers")));
        }
        let basis = DMat3::from_cols_slice(&numbers).transpose();
        transform = DAffine3::from_mat3_translation(basis, DVec3::from_slice(&numbers[9..]));
    }
    let parent = node.attribute("parent");
    if node.properties.get("top_level") != Some(&"true") {
        // A parent inside an instanced scene is not listed; its nearest listed ancestor stands in.
        let mut ancestors =
            std::iter::successors(parent, |path| Some(path.rsplit_once('/')?.0)).chain(parent.map(|_| "."));
        transform =
            ancestors.find_map(|path| transforms.get(path)).map_or(transform, |above| *above * transform);
    }
    let path = match parent {
        None => ".".into(),
        Some(".") => name.into(),
        Some(parent) => format!("{parent}/{name}"),
    };
    // A plain Node has no place, so its children start again from the world.
    transforms
        .insert(path, if node.attribute("type") == Some("Node") { DAffine3::IDENTITY } else { transform });
    Ok(transform)
}

/// What is between the first brackets, as in `Vector3(1, 2, 3)`.
fn arguments(value: &str) -> Option<&str> {
    Some(value.split_once('(')?.1.split_once(')')?.0)
}

fn numbers(value: &str) -> Result<Vec<f64>> {
    let list = arguments(value).ok_or_else(|| Error::corrupt("a list of numbers has no brackets"))?;
    let number = |word: &str| {
        let parsed = word.trim().parse().ok().filter(|number: &f64| number.is_finite());
        parsed.ok_or_else(|| Error::corrupt(format!("{:?} is not a finite number", word.trim())))
    };
    list.split_terminator(',').filter(|_| !list.trim().is_empty()).map(number).collect()
}

impl<'a> Section<'a> {
    fn attribute(&self, key: &str) -> Option<&'a str> {
        self.attributes.get(key).map(|value| value.trim_matches('"'))
    }
}

fn sections(text: &str) -> Result<Vec<Section<'_>>> {
    let (mut sections, mut rest, mut line) = (Vec::<Section>::new(), text, 1);
    while !rest.is_empty() {
        let statement = match rest.trim_start_matches([' ', '\t']).starts_with([';', '#']) {
            true => rest.split('\n').next(),
            false => up_to(rest, |byte| byte == b'\n'),
        };
        let statement = statement
            .ok_or_else(|| Error::corrupt("a bracket or quote here is never closed").at_line(line))?;
        if let Some(header) = statement.trim().strip_prefix('[') {
            sections.push(Section { line, ..parse_header(header.strip_suffix(']').unwrap_or(header)) });
        } else if let (Some(section), Some((key, value))) = (sections.last_mut(), statement.split_once('=')) {
            section.properties.insert(key.trim(), value.trim());
        }
        line += statement.matches('\n').count() + 1;
        rest = rest.get(statement.len() + 1..).unwrap_or_default();
    }
    match sections.first() {
        Some(first) if first.kind.starts_with("gd_") => Ok(sections),
        _ => Err(Error::malformed(
            "it does not start with [gd_scene] or [gd_resource]; save it from Godot as text",
        )
        .at_line(1)),
    }
}

fn parse_header(header: &str) -> Section<'_> {
    let (kind, mut rest) = header.trim().split_once(char::is_whitespace).unwrap_or((header.trim(), ""));
    let mut attributes = HashMap::new();
    while let Some((key, after)) = rest.split_once('=') {
        let after = after.trim_start();
        let value = up_to(after, |byte| byte.is_ascii_whitespace()).unwrap_or(after);
        attributes.insert(key.trim(), value);
        rest = &after[value.len()..];
    }
    Section { kind, attributes, ..Section::default() }
}

/// The text before the first such byte outside all brackets and quotes. `None` if they never close.
fn up_to(text: &str, is_end: impl Fn(u8) -> bool) -> Option<&str> {
    let (mut depth, mut is_quoted, mut is_escaped) = (0_usize, false, false);
    for (at, byte) in text.bytes().enumerate() {
        match byte {
            _ if is_escaped => is_escaped = false,
            b'\\' if is_quoted => is_escaped = true,
            b'"' => is_quoted = !is_quoted,
            _ if is_quoted => {}
            b'(' | b'[' | b'{' => depth += 1,
            b')' | b']' | b'}' => depth = depth.saturating_sub(1),
            _ if depth == 0 && is_end(byte) => return Some(&text[..at]),
            _ => {}
        }
    }
    (depth == 0 && !is_quoted).then_some(text)
}
