//! From a spline's keys to its splines: one from nodes, or any number from a path file.

use std::path::Path;

use glam::{DAffine3, DVec3};

use super::keys::{NodeKeys, SplineKeys};
use crate::io::loader::Loader;
use crate::io::paths;
use crate::io::route::Route;
use crate::io::{Error, Result};
use crate::{Spline, SplineOptions};

/// Each has its final nodes and options, and a name if the file's paths need telling apart.
pub(super) fn routes(keys: &SplineKeys, folder: &Path, loader: &mut Loader) -> Result<Vec<Route>> {
    match (&keys.nodes, &keys.file) {
        (None, Some(file)) => routes_of_file(keys, &folder.join(file), loader),
        (Some(_), None) if keys.path.is_some() || keys.up.is_some() || keys.path_scale.is_some() => {
            Err(Error::invalid(
                "path, up and path_scale apply only to a \"file\"; remove them (a node takes an up vector)",
            ))
        }
        (Some(nodes), None) => {
            let options = keys.options(SplineOptions::default());
            Ok(vec![Route { name: None, nodes: nodes.iter().map(NodeKeys::node).collect(), options }])
        }
        (Some(_), Some(_)) => Err(Error::invalid("it has both \"nodes\" and a \"file\"; remove one")),
        (None, None) => {
            Err(Error::invalid("it has no \"nodes\"; add two or more, or a \"file\" with a path"))
        }
    }
}

fn routes_of_file(keys: &SplineKeys, file: &Path, loader: &mut Loader) -> Result<Vec<Route>> {
    let scale = keys.path_scale.unwrap_or(1.0);
    if scale <= 0.0 {
        return Err(Error::invalid(format!("path_scale is {scale}; use a number above 0")));
    }
    let mut routes = paths::read(file, keys.up.unwrap_or_default(), loader)?;
    if let Some(choice) = &keys.path {
        routes = paths::choose(routes, choice).map_err(|error| error.in_file(file))?;
    }
    let has_several = routes.len() > 1;
    for (number, route) in (1..).zip(&mut routes) {
        let is_loop = route.ends_where_it_began();
        route.name = has_several.then(|| route.name.take().unwrap_or_else(|| number.to_string()));
        route.options = keys.options(route.options.with_closed(is_loop));
        if is_loop && route.options.closed {
            route.join_ends();
        }
        route.transform(DAffine3::from_scale(DVec3::splat(scale)));
    }
    Ok(routes)
}

pub(super) fn spline(route: Route) -> Result<Spline> {
    if route.options.rest_direction.is_some() && !route.options.has_minimal_twist() {
        return Err(Error::invalid(
            "rest_direction applies only to the minimal-twist frame, without compat; use that, or remove it",
        ));
    }
    let spline = Spline::with_options(route.nodes, route.options)?;
    if spline.length() == 0.0 {
        return Err(Error::invalid("it has no length, since all its nodes are in one place; move one"));
    }
    Ok(spline)
}
