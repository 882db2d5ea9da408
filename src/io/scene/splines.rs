//! From a scene's spline keys to its splines: from nodes, a path file or another spline, and then step by step.

use std::path::Path;

use indexmap::IndexMap;

use super::advice::Traits;
use super::names::{find, in_order_of_need};
use crate::io::document::{Defaults, SplineKeys};
use crate::io::limits::NODES;
use crate::io::loader::Loader;
use crate::io::route::Route;
use crate::io::{Error, Result, paths};
use crate::{Ground, Node, Spline, SplineOptions, Warning};

pub(super) const SPLINE: [&str; 2] = ["spline", "splines"];
/// How many warnings of one spline become notes. A noisy path can have thousands.
const WARNINGS_NOTED: usize = 5;

/// One of the splines that an item under `splines` makes.
pub(super) struct NamedSpline {
    /// What it adds to a name: `/path` if its file has several, or nothing.
    pub suffix: String,
    pub spline: Spline,
    pub traits: Traits,
}

pub(super) struct SplineReader<'a> {
    pub folder: &'a Path,
    pub loader: &'a mut Loader,
    pub defaults: Defaults,
    pub ground: Option<&'a Ground>,
    /// The latitude and longitude that files in degrees share, so that they line up.
    pub origin: Option<[f64; 2]>,
}

impl SplineReader<'_> {
    /// The splines of each item, in the file's order.
    pub fn read_all(&mut self, items: &IndexMap<String, SplineKeys>) -> Result<Vec<Vec<NamedSpline>>> {
        let in_item =
            |index: usize| move |error: Error| error.in_item(format!("spline {:?}", items.keys()[index]));
        let need = |(index, keys): (usize, &SplineKeys)| {
            keys.from.iter().map(|name| Ok(find(items, name, SPLINE).map_err(in_item(index))?.0)).collect()
        };
        let needs: Vec<Vec<usize>> = items.values().enumerate().map(need).collect::<Result<_>>()?;
        let order = in_order_of_need(&needs).map_err(|index| {
            in_item(index)(Error::invalid(
                "\"from\" leads back to it in a cycle; give one of those splines nodes or a file",
            ))
        })?;
        let (mut all, mut nodes) = (Vec::from_iter(items.keys().map(|_| Vec::new())), 0);
        for index in order {
            let source = needs[index].first().map(|&source| all[source].as_slice());
            all[index] =
                self.read(&items.keys()[index], &items[index], source, &mut nodes).map_err(in_item(index))?;
        }
        Ok(all)
    }

    /// `nodes` is the total so far, for the limit.
    fn read(
        &mut self,
        name: &str,
        keys: &SplineKeys,
        source: Option<&[NamedSpline]>,
        nodes: &mut usize,
    ) -> Result<Vec<NamedSpline>> {
        let routes = self.routes(keys, source)?;
        *nodes += routes.iter().map(|route| route.nodes.len()).sum::<usize>();
        NODES.check(*nodes)?;
        let mut paths = Vec::new();
        for (index, route) in routes.into_iter().enumerate() {
            let suffix = route.name.as_ref().map(|name| format!("/{name}")).unwrap_or_default();
            let stated = spline(route).map_err(|error| match &keys.file {
                Some(file) => error
                    .in_item(format!("path {:?}", format!("{name}{suffix}")))
                    .in_file(&self.folder.join(file)),
                None => error,
            })?;
            let traits =
                Traits::new(keys, &stated, self.defaults, source.map(|source| &source[index].traits));
            let stated_nodes = stated.nodes().len();
            let (spline, warnings) = self.derived(keys, stated)?;
            *nodes += spline.nodes().len().saturating_sub(stated_nodes);
            NODES.check(*nodes)?;
            let more = (warnings.len() > WARNINGS_NOTED)
                .then(|| format!("and {} more", warnings.len() - WARNINGS_NOTED));
            let notes = warnings.iter().take(WARNINGS_NOTED).map(Warning::to_string).chain(more);
            self.loader
                .notes
                .extend(notes.map(|note| format!("spline {:?}: {note}", format!("{name}{suffix}"))));
            paths.push(NamedSpline { suffix, spline, traits });
        }
        Ok(paths)
    }

    /// Each has its stated nodes and options, and a name if the file's paths need telling apart.
    fn routes(&mut self, keys: &SplineKeys, source: Option<&[NamedSpline]>) -> Result<Vec<Route>> {
        let for_files = [
            keys.path.is_some(),
            keys.up.is_some(),
            keys.path_scale.is_some(),
            keys.columns.is_some(),
            keys.map_origin.is_some(),
        ];
        if keys.file.is_none() && for_files.contains(&true) {
            return Err(Error::invalid(
                "columns, map_origin, path, up and path_scale apply only to a \"file\"; remove them (a node takes an up vector)",
            ));
        }
        let route = |name, nodes, base| Route {
            options: keys.options(base, self.defaults),
            ..Route::new(name, nodes)
        };
        let copy = |path: &NamedSpline| {
            route(
                path.suffix.strip_prefix('/').map(Into::into),
                path.spline.nodes().into(),
                path.spline.options(),
            )
        };
        let both = |first: &str, second: &str| {
            Err(Error::invalid(format!("it has both {first} and {second}; remove one")))
        };
        match (&keys.nodes, &keys.file, source) {
            (Some(nodes), None, None) => {
                Ok(vec![route(None, nodes.iter().map(Node::from).collect(), SplineOptions::default())])
            }
            (None, Some(file), None) => self.routes_of_file(keys, &self.folder.join(file)),
            (None, None, Some(source)) => Ok(source.iter().map(copy).collect()),
            (Some(_), Some(_), _) => both("\"nodes\"", "a \"file\""),
            (Some(_), None, Some(_)) => both("\"nodes\"", "\"from\""),
            (None, Some(_), Some(_)) => both("a \"file\"", "\"from\""),
            (None, None, None) => Err(Error::invalid(
                "it has no \"nodes\"; add two or more, or a \"file\" with a path, or \"from\" another spline",
            )),
        }
    }

    fn routes_of_file(&mut self, keys: &SplineKeys, path: &Path) -> Result<Vec<Route>> {
        let reading = (path, keys.up, &keys.columns);
        let mut file = self.loader.cached_for_later(reading, |loader| paths::read(path, keys, loader))?;
        let (note, in_file) = (&mut |note| self.loader.note(path, note), |error: Error| error.in_file(path));
        let shared = self.origin.or(file.first_place());
        file.choose(keys.path.as_deref(), note).map_err(in_file)?;
        self.origin = self.origin.or(file.project(keys, shared, note)?);
        let mut routes = file.into_routes(keys, self.defaults, note)?;
        let has_several = routes.len() > 1;
        for (number, route) in (1..).zip(&mut routes) {
            route.name = has_several.then(|| route.name.take().unwrap_or_else(|| number.to_string()));
        }
        Ok(routes)
    }

    /// Applies the steps that the keys ask for, in the manual's order.
    fn derived(&self, keys: &SplineKeys, mut spline: Spline) -> Result<(Spline, Vec<Warning>)> {
        let mut warnings = Vec::new();
        let mut noting = |(spline, more): (Spline, Vec<Warning>)| {
            warnings.extend(more);
            spline
        };
        if keys.reverse == Some(true) {
            spline = spline.reversed()?;
        }
        if let Some(tolerance) = keys.simplify {
            spline = spline.simplified(tolerance)?;
        }
        if let Some(radius) = keys.corner_radius {
            spline = noting(spline.rounded(radius)?);
        }
        if let Some(offset) = &keys.offset {
            spline = spline.offset(offset.into())?;
        }
        if let Some(drape) = &keys.drape {
            spline = noting(spline.draped(needed(self.ground, "drape")?, drape.into())?);
        }
        if let Some(sag) = keys.sag {
            spline = spline.sagging(sag)?;
        }
        if spline.length() == 0.0 {
            return Err(Error::invalid(
                "nothing is left of its length after drape or simplify; give it some length on the level",
            ));
        }
        Ok((spline, warnings))
    }
}

/// The ground, for a key that needs it.
pub(super) fn needed<'a>(ground: Option<&'a Ground>, key: &str) -> Result<&'a Ground> {
    ground.ok_or_else(|| {
        Error::invalid(format!(
            "{key} needs a ground; name a mesh as the scene's \"ground\", or remove {key}"
        ))
    })
}

fn spline(route: Route) -> Result<Spline> {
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
