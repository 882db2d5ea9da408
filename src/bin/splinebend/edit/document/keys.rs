//! Writing edits into a scene's text. Only the keys whose values differ are touched.

use serde::Deserialize;
use splinebend::{Bend, Fill, Frame, Node, Spline, SplineOptions};

use super::json::{self, Step};
use crate::Result;

/// Each key with its value in JSON, or `None` at its default.
type Keys<const N: usize> = [(&'static str, Option<String>); N];

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum FillName {
    Stretch,
    Once,
    Repeat,
    Fit,
}

impl FillName {
    pub const ALL: [Self; 4] = [Self::Stretch, Self::Once, Self::Repeat, Self::Fit];

    pub fn key(self) -> &'static str {
        ["stretch", "once", "repeat", "fit"][self as usize]
    }
}

/// The keys of a bend that can be edited, as its file states them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
pub struct BendSettings {
    pub fill: Option<FillName>,
    pub count: Option<f64>,
    pub gap: Option<f64>,
    pub start: Option<f64>,
    pub end: Option<f64>,
    pub per_curve: Option<bool>,
}

impl BendSettings {
    pub fn fill(self) -> FillName {
        self.fill.unwrap_or(FillName::Stretch)
    }

    pub fn is_per_curve(self) -> bool {
        self.per_curve.unwrap_or(false)
    }

    /// Without the keys that the others rule out.
    pub(super) fn consistent(self) -> Self {
        Self {
            count: self.count.filter(|_| self.fill() == FillName::Fit),
            gap: self.gap.filter(|_| self.fill() == FillName::Repeat),
            start: self.start.filter(|_| !self.is_per_curve()),
            end: self.end.filter(|_| !self.is_per_curve()),
            ..self
        }
    }

    /// With the keys that were ruled out in `shown` taken from `earlier`, so that trying another
    /// fill and coming back loses nothing.
    pub(super) fn recalling(self, shown: Self, earlier: Self) -> Self {
        Self {
            count: self.count.or(earlier.count.filter(|_| shown.fill() != FillName::Fit)),
            gap: self.gap.or(earlier.gap.filter(|_| shown.fill() != FillName::Repeat)),
            start: self.start.or(earlier.start.filter(|_| shown.is_per_curve())),
            end: self.end.or(earlier.end.filter(|_| shown.is_per_curve())),
            ..self
        }
    }

    pub(super) fn applied_to(self, mut bend: Bend) -> Bend {
        bend.fill = match self.fill() {
            FillName::Stretch => Fill::Stretch,
            FillName::Once => Fill::Once,
            FillName::Repeat => Fill::Repeat { gap: self.gap.unwrap_or(0.0) },
            FillName::Fit => Fill::Fit { count: self.count.map(|count| count as u64) },
        };
        (bend.start, bend.end, bend.per_curve) = (self.start, self.end, self.is_per_curve());
        bend
    }

    fn keys(self) -> Keys<6> {
        [
            ("fill", (self.fill() != FillName::Stretch).then(|| format!("\"{}\"", self.fill().key()))),
            ("count", self.count.map(number)),
            ("gap", self.gap.map(number)),
            ("start", self.start.map(number)),
            ("end", self.end.map(number)),
            ("per_curve", self.is_per_curve().then(|| "true".into())),
        ]
    }
}

pub fn write_bend(text: &mut String, index: usize, old: BendSettings, new: BendSettings) -> Result<()> {
    write_changes(text, &[Step::Key("bends"), Step::Index(index)], old.keys(), new.keys())
}

pub fn write_spline(text: &mut String, name: &str, old: &Spline, new: &Spline) -> Result<()> {
    let [splines, name, nodes] = ["splines", name, "nodes"].map(Step::Key);
    write_changes(text, &[splines, name], option_keys(old.options()), option_keys(new.options()))?;

    // Nodes come and go where the two lists first part.
    let (mut written, new) = (old.nodes().to_vec(), new.nodes());
    let parting = written.iter().zip(new).take_while(|(old, new)| old.position == new.position).count();
    while written.len() > new.len() {
        json::remove(text, &[splines, name, nodes], parting)?;
        written.remove(parting);
    }
    for (index, added) in new.iter().enumerate().skip(parting).take(new.len() - written.len()) {
        let keys = node_keys(added).map(|(key, value)| Some(format!("\"{key}\": {}", value?)));
        let node = format!("{{ {} }}", Vec::from_iter(keys.into_iter().flatten()).join(", "));
        json::insert(text, &[splines, name, nodes], index, &node)?;
        written.insert(index, *added);
    }
    for (index, (old, new)) in written.iter().zip(new).enumerate().filter(|(_, (old, new))| old != new) {
        write_changes(text, &[splines, name, nodes, Step::Index(index)], node_keys(old), node_keys(new))?;
    }
    Ok(())
}

fn write_changes<const N: usize>(text: &mut String, path: &[Step], old: Keys<N>, new: Keys<N>) -> Result<()> {
    let mut changed = old.iter().zip(&new).filter(|(old, new)| old != new);
    changed.try_for_each(|(_, (key, value))| json::set(text, path, key, value.as_deref()))
}

fn option_keys(options: SplineOptions) -> Keys<3> {
    [
        ("closed", options.closed.then(|| "true".into())),
        ("frame", (options.frame == Frame::Up).then(|| "\"up\"".into())),
        ("twist", degrees(options.twist)),
    ]
}

fn node_keys(node: &Node) -> Keys<6> {
    let [width, height] = node.scale;
    let scale = if width == height { number(width) } else { list(node.scale) };
    [
        ("position", Some(list(node.position))),
        ("handle_in", node.handle_in.map(list)),
        ("handle_out", node.handle_out.map(list)),
        ("up", node.up.map(list)),
        ("scale", (node.scale != [1.0; 2]).then_some(scale)),
        ("roll", degrees(node.roll)),
    ]
}

fn degrees(radians: f64) -> Option<String> {
    (radians != 0.0).then(|| number(radians.to_degrees()))
}

fn list<const N: usize>(values: [f64; N]) -> String {
    format!("[{}]", values.map(number).join(", "))
}

/// To 14 digits, so that 0.1 + 0.2 is written as 0.3.
fn number(value: f64) -> String {
    (format!("{value:.13e}").parse().unwrap_or(value) + 0.0).to_string()
}
