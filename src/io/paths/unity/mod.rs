//! Splines in Unity scenes and prefabs saved as text: those of Unity's Splines package, and SplineMesh's.

mod hierarchy;
mod package;
mod spline_mesh;
mod yaml;

use glam::{DAffine3, DVec3};
use hierarchy::Hierarchy;
use serde_json::Value;
use yaml::{Object, objects, reference};

use crate::io::limits::NODES;
use crate::io::route::{Note, Route};
use crate::io::{Error, Result};

// Unity's numbers for its classes.
const MONO_BEHAVIOUR: &str = "114";
const PREFAB_INSTANCE: &str = "1001";

pub(super) fn read(text: &str, note: &mut Note) -> Result<Vec<Route>> {
    let objects = objects(text);
    if objects.is_empty() {
        return Err(Error::unsupported(
            "this is not Unity's text format; set Asset Serialization to Force Text in the project's settings, and save again",
        ));
    }
    let mentions = |object: &Object, class: &str, words: [&str; 2]| {
        object.class == class && words.iter().any(|word| object.body.contains(word))
    };
    let instances = "the splines of prefab instances are left out; unpack those prefabs in Unity, or read the prefab itself";
    let has_instances =
        objects.iter().any(|object| mentions(object, PREFAB_INSTANCE, ["nodes.Array", "m_Knots.Array"]));
    let hierarchy = Hierarchy::new(&objects)?;
    let (mut routes, mut total) = (Vec::new(), 0);
    for object in objects.iter().filter(|object| mentions(object, MONO_BEHAVIOUR, ["nodes:", "m_Knots:"])) {
        let own = splines(&object.fields()?, &hierarchy, note).map_err(|error| error.at_line(object.line))?;
        total += own.iter().map(|route| route.nodes.len()).sum::<usize>();
        NODES.check(total)?;
        routes.extend(own);
    }
    match (routes.is_empty(), has_instances) {
        (true, true) => return Err(Error::invalid(instances)),
        (true, false) => {
            return Err(Error::invalid(
                "it holds no SplineContainer and no SplineMesh spline; choose the scene or prefab that does",
            ));
        }
        (false, true) => note(instances.into()),
        (false, false) => {}
    }
    // A path's number stays the same whether or not a file has containers too.
    routes.sort_by_key(|route| route.options.compat.is_none());
    if routes[0].options.compat.is_some() {
        note("Unity mirrors X in the meshes that it imports, so give a mesh the axis -x (--axis -x) to lay it as SplineMesh does".into());
    }
    Ok(routes)
}

/// Those of one script, in the right-handed world.
fn splines(fields: &Value, hierarchy: &Hierarchy, note: &mut Note) -> Result<Vec<Route>> {
    let (nodes, contained) = (spline_mesh::stored(fields), package::stored(fields));
    if nodes.is_empty() && contained.is_empty() {
        return Ok(Vec::new());
    }
    let owner = reference(&fields["m_GameObject"]);
    let name = hierarchy.name(owner)?;
    let mut note = |what: &str| note(format!("spline {:?}: {what}", name.as_deref().unwrap_or_default()));
    let transform = hierarchy.world_transform(owner, &mut note)?;
    let mut routes = match nodes {
        [] => contained.into_iter().map(package::spline).collect::<Result<_>>()?,
        nodes => vec![spline_mesh::spline(nodes, transform, note)?],
    };
    for route in &mut routes {
        route.name.clone_from(&name);
        route.omission = hierarchy.is_hidden(owner).then_some("hidden");
        route.transform(DAffine3::from_scale(DVec3::new(-1.0, 1.0, 1.0)) * transform);
    }
    Ok(routes)
}
