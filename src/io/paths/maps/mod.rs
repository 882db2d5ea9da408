//! Lines on the Earth, from GPS receivers and mapping programs.

pub(super) mod geojson;
pub(super) mod gpx;
pub(super) mod kml;

use super::xml::{Element, Tree};
use super::{PathFile, earth};
use crate::io::limits::NODES;
use crate::io::route::{Note, Route};
use crate::io::{Error, Result, text};
use crate::{Frame, Node, SplineOptions};

/// A longitude, a latitude and perhaps a height.
type Point = (f64, f64, Option<f64>);

/// A file's paths, as they are gathered.
struct Lines<'a, 'n> {
    file: PathFile,
    node_count: usize,
    note: &'a mut Note<'n>,
}

impl<'a, 'n> Lines<'a, 'n> {
    fn new(note: &'a mut Note<'n>) -> Self {
        Self { file: PathFile { is_in_degrees: true, ..PathFile::default() }, node_count: 0, note }
    }

    /// A map draws straight from point to point, and what follows its lines stands upright.
    fn add(
        &mut self,
        name: Option<&str>,
        points: impl IntoIterator<Item = Result<Point>>,
    ) -> Result<&mut Route> {
        let mut nodes = Vec::new();
        for point in points {
            let (longitude, latitude, height) = point?;
            if self.file.is_in_degrees {
                earth::check_degrees(latitude, longitude)?;
            }
            self.node_count += 1;
            NODES.check(self.node_count)?;
            nodes.push(Node::new([longitude, height.unwrap_or(f64::NAN), latitude]));
        }
        earth::fill_heights(&mut nodes, self.note);
        nodes.dedup();
        let options = SplineOptions::default().with_smoothing(0.0).with_frame(Frame::Up);
        let (name, index) = (name.filter(|name| !name.is_empty()).map(text::name), self.file.routes.len());
        self.file.routes.push(Route { options, ..Route::new(name, nodes) });
        Ok(&mut self.file.routes[index])
    }

    /// Likewise, for points that a receiver logged.
    fn add_log(
        &mut self,
        name: Option<&str>,
        points: impl IntoIterator<Item = Result<Point>>,
    ) -> Result<&mut Route> {
        let route = self.add(name, points)?;
        route.nodes.dedup_by(|next, last| earth::is_standing_still(last, next));
        Ok(route)
    }

    fn leave_out_points(&mut self) {
        (self.note)("single points are left out; join them in a line to bend along them".into());
    }
}

/// Closes a polygon's ring where the file has left that out.
fn close(route: &mut Route) {
    if route.nodes.first() != route.nodes.last() {
        route.nodes.extend(route.nodes.first().copied());
    }
}

fn number(word: &str) -> Result<f64> {
    word.trim().parse().ok().filter(|number: &f64| number.is_finite()).ok_or_else(|| {
        Error::malformed(format!(
            "{:?} is not a finite number; write one such as 12.5",
            text::name(word.trim())
        ))
    })
}

impl<'a> Tree<'a> {
    fn children_named(&self, parent: &'a Element, name: &str) -> impl Iterator<Item = &Element> {
        self.children(parent).filter(move |child| &*child.name == name)
    }

    /// The text of the first child of a name, unless that is empty.
    fn text_of(&self, parent: &'a Element, name: &'a str) -> Option<&str> {
        self.children_named(parent, name)
            .next()
            .map(|child| child.text.trim())
            .filter(|text| !text.is_empty())
    }
}
