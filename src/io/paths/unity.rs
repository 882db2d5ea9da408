//! SplineMesh's splines, in Unity scenes and prefabs saved as text.

use std::collections::HashMap;

use glam::{DAffine3, DQuat, DVec3, DVec4};
use serde_json::Value;
use yaml_rust2::parser::{Event, Parser};

use crate::io::limits::NODES;
use crate::io::route::{Note, Route};
use crate::io::{Error, Result, text};
use crate::{Compat, Node, SplineOptions};

// Unity's numbers for its classes.
const GAME_OBJECT: &str = "1";
const TRANSFORM: &str = "4";
const MONO_BEHAVIOUR: &str = "114";
const RECT_TRANSFORM: &str = "224";
const PREFAB_INSTANCE: &str = "1001";

/// How deep YAML or Transforms may nest; a cycle of Transforms has no end.
const MAX_DEPTH: usize = 256;

/// One object of the file, still as YAML. Most are never needed.
struct Object<'a> {
    class: &'a str,
    id: &'a str,
    /// It only stands in for an object of a prefab.
    is_stripped: bool,
    line: usize,
    body: &'a str,
}

/// The objects that give a spline its name and place.
#[derive(Default)]
struct Hierarchy<'a> {
    objects: HashMap<&'a str, &'a Object<'a>>,
    /// By a Transform's id: its local transform and its parent's id.
    transforms: HashMap<&'a str, (DAffine3, String)>,
    /// By a GameObject's id: its Transform's.
    transform_of: HashMap<String, &'a str>,
}

pub(super) fn read(text: &str, note: &mut Note) -> Result<Vec<Route>> {
    let objects = objects(text);
    if objects.is_empty() {
        return Err(Error::unsupported(
            "this is not Unity's text format; set Asset Serialization to Force Text in the project's settings, and save again",
        ));
    }
    if objects.iter().any(|object| object.class == PREFAB_INSTANCE && object.body.contains("nodes.Array")) {
        note("the splines of prefab instances are left out; unpack those prefabs in Unity, or read the prefab itself".into());
    }
    let hierarchy = Hierarchy::new(&objects)?;
    let (mut routes, mut total) = (Vec::new(), 0);
    for object in
        objects.iter().filter(|object| object.class == MONO_BEHAVIOUR && object.body.contains("nodes:"))
    {
        let route =
            spline(&object.fields()?, &hierarchy, note).map_err(|error| error.at_line(object.line))?;
        total += route.as_ref().map_or(0, |route| route.nodes.len());
        NODES.check(total)?;
        routes.extend(route);
    }
    if routes.is_empty() {
        return Err(Error::invalid("it holds no SplineMesh spline; choose the scene or prefab that does"));
    }
    Ok(routes)
}

/// `None` for some other script that has `nodes`.
fn spline(fields: &Value, hierarchy: &Hierarchy, note: &mut Note) -> Result<Option<Route>> {
    let stored = field(fields, "nodes").as_array().map_or(&[][..], Vec::as_slice);
    if stored.first().is_none_or(|first| field(first, "direction").is_null()) {
        return Ok(None);
    }
    let owner = reference(&fields["m_GameObject"]);
    let name = hierarchy.object(owner)?.fields()?["m_Name"].as_str().map(text::name);
    let mut note = |what: &str| note(format!("spline {:?}: {what}", name.as_deref().unwrap_or_default()));
    let read =
        |(index, stored)| node(stored, &mut note).map_err(|error| error.in_item(format!("node {index}")));
    let mut nodes = stored.iter().enumerate().map(read).collect::<Result<Vec<_>>>()?;

    // SplineMesh bends in its object's space, so the object's scale applies to the mesh as well.
    let transform = hierarchy.world_transform(owner, &mut note)?;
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

    let mut route = Route { name, nodes, options: SplineOptions::default().with_compat(Compat::SplineMesh) };
    route.transform(DAffine3::from_scale(DVec3::new(-1.0, 1.0, 1.0)) * transform);
    Ok(Some(route))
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

impl<'a> Hierarchy<'a> {
    fn new(objects: &'a [Object<'a>]) -> Result<Self> {
        let mut hierarchy = Self::default();
        for object in objects {
            let is_transform = [TRANSFORM, RECT_TRANSFORM].contains(&object.class);
            if is_transform || object.class == GAME_OBJECT {
                hierarchy.objects.insert(object.id, object);
            }
            if is_transform && !object.is_stripped {
                let fields = object.fields()?;
                let local = local_transform(&fields).map_err(|error| error.at_line(object.line))?;
                hierarchy.transforms.insert(object.id, (local, reference(&fields["m_Father"]).into()));
                hierarchy.transform_of.insert(reference(&fields["m_GameObject"]).into(), object.id);
            }
        }
        Ok(hierarchy)
    }

    fn object(&self, id: &str) -> Result<&Object<'a>> {
        self.objects
            .get(id)
            .copied()
            .ok_or_else(|| Error::corrupt(format!("object {id:?} is not in the file")))
    }

    fn world_transform(&self, game_object: &str, note: &mut impl FnMut(&str)) -> Result<DAffine3> {
        let (mut world, mut id) =
            (DAffine3::IDENTITY, self.transform_of.get(game_object).copied().unwrap_or(game_object));
        for _ in 0..MAX_DEPTH {
            match self.transforms.get(id) {
                Some((local, parent)) => (world, id) = (*local * world, parent),
                None if id == "0" => return Ok(world),
                None if self.object(id)?.is_stripped => {
                    note(
                        "it is under a prefab instance, whose Transform is not applied; unpack that prefab in Unity",
                    );
                    return Ok(world);
                }
                None => return Err(Error::corrupt(format!("object {id:?} has no Transform"))),
            }
        }
        Err(Error::corrupt("this spline's Transform is its own ancestor"))
    }
}

fn local_transform(fields: &Value) -> Result<DAffine3> {
    let rotation = DQuat::from_vec4(DVec4::from(vector(&fields["m_LocalRotation"])?).normalize_or(DVec4::W));
    let (scale, position) = (vector(&fields["m_LocalScale"])?, vector(&fields["m_LocalPosition"])?);
    Ok(DAffine3::from_scale_rotation_translation(scale.into(), rotation, position.into()))
}

/// A field of a spline, which one fork of SplineMesh names with a leading underscore.
fn field<'a>(fields: &'a Value, name: &str) -> &'a Value {
    fields.get(name).unwrap_or_else(|| &fields[format!("_{name}")])
}

fn reference(value: &Value) -> &str {
    value["fileID"].as_str().unwrap_or("0")
}

fn number(value: &Value) -> Result<f64> {
    match value.as_str().map(str::parse::<f64>) {
        Some(Ok(number)) if number.is_finite() => Ok(number),
        None => Err(Error::corrupt("this object lacks a number")),
        _ => Err(Error::corrupt(format!("{value} in this object is not a finite number"))),
    }
}

fn vector<const N: usize>(value: &Value) -> Result<[f64; N]> {
    let mut vector = [0.0; N];
    for (component, key) in vector.iter_mut().zip(["x", "y", "z", "w"]) {
        *component = number(&value[key])?;
    }
    Ok(vector)
}

/// Cuts the file at its `--- !u!CLASS &ID` lines, which are not quite YAML.
fn objects(text: &str) -> Vec<Object<'_>> {
    let (mut objects, mut start, mut end) = (Vec::<Object>::new(), 0, 0);
    for (line, content) in (1..).zip(text.split_inclusive('\n')) {
        end += content.len();
        if let Some(header) = content.strip_prefix("--- !u!") {
            let mut words = header.split_whitespace();
            let [class, id] = [(); 2].map(|()| words.next().unwrap_or_default().trim_start_matches('&'));
            objects.push(Object { class, id, is_stripped: words.next() == Some("stripped"), line, body: "" });
            start = end;
        } else if let Some(object) = objects.last_mut() {
            object.body = &text[start..end];
        }
    }
    objects
}

impl Object<'_> {
    /// The mapping under the class's name, with every scalar as a string.
    fn fields(&self) -> Result<Value> {
        let mut parser = Parser::new_from_str(self.body);
        let tree = next_value(&mut parser, 0)
            .map_err(|(line, problem)| Error::corrupt(problem).at_line(self.line + line))?;
        Ok(match tree {
            Some(Value::Object(classes)) => classes.into_values().next().unwrap_or_default(),
            _ => Value::Null,
        })
    }
}

/// `None` at the end of a collection. An error has its line. Unity writes no aliases, so they are
/// not expanded, and a small file cannot grow into a huge tree.
fn next_value(parser: &mut Parser<std::str::Chars>, depth: usize) -> Result<Option<Value>, (usize, String)> {
    loop {
        let (event, mark) =
            parser.next_token().map_err(|error| (error.marker().line(), error.info().into()))?;
        if depth > MAX_DEPTH {
            return Err((mark.line(), "the YAML is nested too deeply".into()));
        }
        let mut items = || {
            std::iter::from_fn(|| next_value(parser, depth + 1).transpose()).collect::<Result<Vec<_>, _>>()
        };
        return Ok(Some(match event {
            Event::StreamStart | Event::DocumentStart | Event::Nothing => continue,
            Event::SequenceEnd | Event::MappingEnd | Event::DocumentEnd | Event::StreamEnd => {
                return Ok(None);
            }
            Event::Alias(_) => Value::Null,
            Event::Scalar(text, ..) => text.into(),
            Event::SequenceStart(..) => items()?.into(),
            Event::MappingStart(..) => {
                let mut items = items()?.into_iter();
                let entry = || Some((items.next()?.as_str().unwrap_or_default().to_owned(), items.next()?));
                std::iter::from_fn(entry).collect()
            }
        }));
    }
}
