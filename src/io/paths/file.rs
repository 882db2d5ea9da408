//! A path file's contents, and the steps from those to splines.

use glam::{DAffine3, DVec3};
use indexmap::IndexSet;

use super::earth;
use crate::io::document::{Defaults, SplineKeys};
use crate::io::route::{Note, Route};
use crate::io::{ColumnInfo, Error, ErrorKind, Result, text};

#[derive(Clone, Default)]
pub(in crate::io) struct PathFile {
    pub routes: Vec<Route>,
    /// Until they are projected, its positions are longitude, height and latitude.
    pub is_in_degrees: bool,
    /// Of a table.
    pub columns: Vec<ColumnInfo>,
}

impl From<Vec<Route>> for PathFile {
    fn from(routes: Vec<Route>) -> Self {
        Self { routes, ..Self::default() }
    }
}

impl PathFile {
    /// A file that shows none of its paths would otherwise give nothing.
    pub fn show_if_all_omitted(&mut self, note: &mut Note) {
        if self.routes.iter().all(|route| route.omission.is_some()) {
            note("all its paths are hidden, so they are used nonetheless".into());
            self.routes.iter_mut().for_each(|route| route.omission = None);
        }
    }

    /// Keeps the paths of a name, or else the one of a number from 1. With no choice, it keeps those that are shown.
    pub fn choose(&mut self, choice: Option<&str>, note: &mut Note) -> Result<()> {
        let routes = &mut self.routes;
        let Some(choice) = choice else {
            let omitted = Vec::from_iter(routes.extract_if(.., |route| route.omission.is_some()));
            if let Some(omission) = omitted.first().and_then(|route| route.omission) {
                let names = IndexSet::<_>::from_iter(
                    omitted.iter().map(|route| route.name.as_deref().unwrap_or("unnamed")),
                );
                note(format!(
                    "left out as {omission}: {}; choose one with path to use it",
                    text::listed(names)
                ));
            }
            return Ok(());
        };
        let named = routes.iter().filter(|route| route.name.as_deref() == Some(choice));
        // Of those that share a name, the shown ones are meant.
        if let Some(omission) = named.map(|route| route.omission).min() {
            routes.retain(|route| route.name.as_deref() == Some(choice) && route.omission == omission);
        } else if let Some(number) = choice.parse().ok().filter(|number| (1..=routes.len()).contains(number))
        {
            *routes = vec![routes.swap_remove(number - 1)];
        } else {
            return Err(no_such_path(routes, choice));
        }
        Ok(())
    }

    /// The latitude and longitude of its first point, if it has such.
    pub fn first_place(&self) -> Option<[f64; 2]> {
        let [longitude, _, latitude] = self.routes.first()?.nodes.first()?.position;
        self.is_in_degrees.then_some([latitude, longitude])
    }

    /// Turns degrees into metres, and returns the origin: the stated one, or else `shared` if that is near.
    pub fn project(
        &mut self,
        keys: &SplineKeys,
        shared: Option<[f64; 2]>,
        note: &mut Note,
    ) -> Result<Option<[f64; 2]>> {
        let Some(first) = self.first_place() else {
            let unused = Error::invalid(
                "map_origin applies only to latitudes and longitudes, and this file has none; remove it",
            );
            return if keys.map_origin.is_some() { Err(unused) } else { Ok(None) };
        };
        let origin @ [latitude, longitude] =
            keys.map_origin.or(shared.filter(|&shared| earth::are_near(shared, first))).unwrap_or(first);
        earth::check_degrees(latitude, longitude).map_err(|error| error.in_item("map_origin"))?;
        if keys.map_origin.is_none() {
            note(format!(
                "degrees become metres about the origin {latitude},{longitude}; state that as map_origin to line other files up with it"
            ));
        }
        earth::project(&mut self.routes, origin, note);
        self.is_in_degrees = false;
        Ok(Some(origin))
    }

    /// Each path, with the options and the scale that the keys state.
    pub fn into_routes(
        mut self,
        keys: &SplineKeys,
        defaults: Defaults,
        note: &mut Note,
    ) -> Result<Vec<Route>> {
        let scale = keys.path_scale.unwrap_or(1.0);
        if scale <= 0.0 {
            return Err(Error::invalid(format!("path_scale is {scale}; use a number above 0")));
        }
        let is_alone = self.routes.len() == 1;
        for route in &mut self.routes {
            let is_loop = route.ends_where_it_began();
            route.options = keys.options(route.options.with_closed(is_loop), defaults);
            route.fit_to_edges(is_loop, scale);
            if is_loop && route.options.closed {
                route.join_ends();
            }
            route.transform(DAffine3::from_scale(DVec3::splat(scale)));
            if let Some(gap) = route.missing_step().filter(|_| keys.closed.is_none() && !is_loop && is_alone)
            {
                note(format!(
                    "the path stops one step ({gap:.3}) short of its start; state closed to join it, or to leave it open"
                ));
            }
        }
        Ok(self.routes)
    }
}

fn no_such_path(routes: &[Route], choice: &str) -> Error {
    const LISTED: usize = 30;
    let mut message = format!("there is no path {choice:?}; choose a number from 1 to {}", routes.len());
    let mut seen = IndexSet::new();
    let names = (1..).zip(routes).filter_map(|(number, route)| {
        Some(format!("{:?} ({number})", route.name.as_ref().filter(|name| seen.insert(*name))?))
    });
    let names: Vec<_> = names.take(LISTED).collect();
    if !names.is_empty() {
        message += &format!(", or a name, such as {}", names.join(", "));
    }
    Error::new(ErrorKind::UnknownName, message)
}
