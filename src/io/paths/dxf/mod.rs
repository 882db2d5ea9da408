//! ASCII DXF: the curves of model space, named by their layers.

mod curves;
mod joining;
mod nurbs;
mod records;

use std::collections::HashMap;

use curves::{FLAGS, POINT, plane_of};
use glam::{DAffine3, DVec3};
use indexmap::{IndexMap, IndexSet};
use records::Record;

use crate::io::limits::{ELEMENTS, MAX_DEPTH, NODES};
use crate::io::route::{Note, Route, UpAxis};
use crate::io::{Error, Result, text};

// Group codes.
const NAME: i32 = 2;
const LAYER: i32 = 8;
const VARIABLE: i32 = 9;
const INVISIBLE: i32 = 60;
const COLOR: i32 = 62;
const PAPER_SPACE: i32 = 67;

/// The common values of `$INSUNITS` but for metres, each with its length in metres.
const UNITS: [(&str, &str, f64); 7] = [
    ("1", "inches", 0.0254),
    ("2", "feet", 0.3048),
    ("4", "millimetres", 0.001),
    ("5", "centimetres", 0.01),
    ("7", "kilometres", 1000.0),
    ("10", "yards", 0.9144),
    ("21", "US survey feet", 0.304_800_61),
];

pub(super) fn read(text: &str, up: UpAxis, note: &mut Note) -> Result<Vec<Route>> {
    let records = records::parse(text)?;
    let section = |name: &str| {
        let is_start = |record: &Record| {
            record.kind == "SECTION" && record.text(NAME).is_some_and(|own| own.eq_ignore_ascii_case(name))
        };
        let rest = &records[records.iter().position(is_start).unwrap_or(records.len())..];
        rest.split(|record| record.kind == "ENDSEC").next().unwrap_or_default()
    };
    note_units(section("HEADER"), note);
    let mut walk = Walk {
        blocks: blocks(section("BLOCKS")),
        hidden_layers: hidden_layers(section("TABLES")),
        ..Walk::default()
    };
    let [x, y, z] = DVec3::AXES.map(|axis| up.to_y_up(axis.into()).into());
    let top = Context {
        transform: DAffine3::from_cols(x, y, z, DVec3::ZERO),
        layer: "0",
        is_hidden: false,
        depth: 0,
    };
    walk.visit(section("ENTITIES").get(1..).unwrap_or_default(), top)?;

    if !walk.left_out.is_empty() {
        note(format!(
            "left out: {}; explode any that should be paths into lines and polylines",
            text::listed(&walk.left_out)
        ));
    }
    if records.iter().any(|record| record.kind == "SPATIAL_FILTER") {
        note("clipped blocks are read whole; explode and trim them to bend only what is shown".into());
    }
    let mut routes = Vec::new();
    for ((layer, is_hidden), curves) in walk.layers {
        let route = |nodes| Route {
            omission: is_hidden.then_some("hidden"),
            ..Route::new(Some(layer_name(layer)), nodes)
        };
        routes.extend(joining::joined(curves, note).into_iter().map(route));
    }
    Ok(routes)
}

/// Templates state units whatever is drawn in them, so they are reported and not converted.
fn note_units(header: &[Record], note: &mut Note) {
    let mut variables = header.iter().flat_map(|header| header.split_at(VARIABLE));
    let stated = variables
        .find(|variable| variable.pairs[0].1.eq_ignore_ascii_case("$INSUNITS"))
        .and_then(|units| units.text(FLAGS));
    if let Some((_, name, metres)) = UNITS.iter().find(|(code, ..)| Some(*code) == stated) {
        note(format!(
            "it says that its units are {name}, and they are not converted; path_scale {metres} gives metres"
        ));
    }
}

/// How a layer is hidden.
#[derive(Clone, Copy, PartialEq)]
enum Hiding {
    /// Its own entities are not shown.
    Off,
    /// Nor is anything in a block that is on it.
    Frozen,
}

/// By their names in upper case, since case does not count.
fn hidden_layers(tables: &[Record]) -> HashMap<String, Hiding> {
    const FROZEN: u32 = 1;
    let entry = |layer: &Record| {
        let off = layer.text(COLOR).filter(|color| color.starts_with('-')).map(|_| Hiding::Off);
        Some((
            layer.text(NAME)?.to_uppercase(),
            layer.has_flag(FLAGS, FROZEN).then_some(Hiding::Frozen).or(off)?,
        ))
    };
    tables.iter().filter(|record| record.kind == "LAYER").filter_map(entry).collect()
}

/// Each block's `BLOCK` record and then its entities, by its name in upper case.
fn blocks<'a>(section: &'a [Record<'a>]) -> HashMap<String, &'a [Record<'a>]> {
    let blocks = section.get(1..).unwrap_or_default().split(|record| record.kind == "ENDBLK");
    blocks.filter_map(|block| Some((block.first()?.text(NAME)?.to_uppercase(), block))).collect()
}

/// Older files write a character outside their code page as `\U+00E9`.
fn layer_name(stored: &str) -> String {
    let mut parts = stored.split("\\U+");
    let start = parts.next().unwrap_or_default().to_owned();
    parts.fold(start, |name, part| {
        match part.get(..4).and_then(|code| char::from_u32(u32::from_str_radix(code, 16).ok()?)) {
            Some(character) => format!("{name}{character}{}", &part[4..]),
            None => format!("{name}\\U+{part}"),
        }
    })
}

#[derive(Default)]
struct Walk<'a> {
    blocks: HashMap<String, &'a [Record<'a>]>,
    hidden_layers: HashMap<String, Hiding>,
    /// Each layer's name as it was first written, by that in upper case.
    spellings: HashMap<String, &'a str>,
    /// The curves so far, by their layer and whether they are hidden.
    layers: IndexMap<(&'a str, bool), Vec<Route>>,
    left_out: IndexSet<String>,
    // Totals so far, which blocks of blocks can multiply.
    visits: usize,
    node_count: usize,
}

/// What the entities of a block inherit.
#[derive(Clone, Copy)]
struct Context<'a> {
    transform: DAffine3,
    /// That of the entities on layer 0.
    layer: &'a str,
    is_hidden: bool,
    depth: usize,
}

impl<'a> Walk<'a> {
    fn visit(&mut self, records: &'a [Record<'a>], context: Context<'a>) -> Result<()> {
        for run in records.chunk_by(|_, next| ["VERTEX", "ATTRIB", "SEQEND"].contains(&next.kind.as_str())) {
            self.draw(run, context).map_err(|error| match error.line() {
                Some(_) => error,
                None => error.in_item(&run[0].kind).at_line(run[0].line),
            })?;
        }
        Ok(())
    }

    /// `run` is an entity, and then the records that belong to it.
    fn draw(&mut self, run: &'a [Record<'a>], mut context: Context<'a>) -> Result<()> {
        let entity = &run[0];
        self.count_visit(run)?;
        if entity.has_flag(PAPER_SPACE, 1) {
            self.left_out.insert("paper space".into());
            return Ok(());
        }
        context.layer = entity
            .text(LAYER)
            .filter(|layer| !["", "0"].contains(layer))
            .map_or(context.layer, text::shortened);
        let layer = context.layer.to_uppercase();
        let hiding = self.hidden_layers.get(&layer).copied();
        context.is_hidden |= entity.has_flag(INVISIBLE, 1) || hiding == Some(Hiding::Frozen);
        if entity.kind == "INSERT" {
            return self.insert(entity, context);
        }
        let vertices = run[1..].split(|record| record.kind != "VERTEX").next().unwrap_or_default();
        let Some(mut curve) = curves::trace(entity, vertices)? else {
            self.left_out.insert(entity.kind.clone());
            return Ok(());
        };
        self.node_count += curve.nodes.len();
        NODES.check(self.node_count)?;
        curve.transform(context.transform);
        if curve.has_length() {
            let is_hidden = context.is_hidden || hiding.is_some();
            let spelling = *self.spellings.entry(layer).or_insert(context.layer);
            self.layers.entry((spelling, is_hidden)).or_default().push(curve);
        }
        Ok(())
    }

    /// A long record counts as several, since it is read again for each copy of its block.
    fn count_visit(&mut self, run: &[Record]) -> Result<()> {
        const BYTES_A_VISIT: usize = 512;
        let bytes =
            run.iter().map(|record| 16 + record.pairs.iter().map(|pair| 4 + pair.1.len()).sum::<usize>());
        self.visits += 1 + bytes.sum::<usize>() / BYTES_A_VISIT;
        ELEMENTS.check(self.visits)
    }

    /// Draws a block, perhaps in rows and columns.
    fn insert(&mut self, insert: &Record, mut context: Context<'a>) -> Result<()> {
        const EXTERNAL: u32 = 4;
        let name = insert.text(NAME).unwrap_or_default();
        let Some([block, entities @ ..]) = self
            .blocks
            .get(&name.to_uppercase())
            .copied()
            .filter(|block| !block[0].has_flag(FLAGS, EXTERNAL))
        else {
            self.left_out.insert(format!("the block {}, which is in another file", text::name(name)));
            return Ok(());
        };
        context.depth += 1;
        if context.depth > MAX_DEPTH {
            return Err(Error::malformed(
                "its blocks are nested too deeply, or one holds itself; explode them",
            ));
        }
        let scale = DVec3::new(insert.number(41, 1.0)?, insert.number(42, 1.0)?, insert.number(43, 1.0)?);
        let [columns, rows] =
            [insert.number(70, 1.0)?, insert.number(71, 1.0)?].map(|count| (count as usize).max(1));
        let spacing = DVec3::new(insert.number(44, 0.0)?, insert.number(45, 0.0)?, 0.0);
        let outer = context.transform
            * plane_of(insert)?
            * DAffine3::from_translation(insert.point(POINT)?)
            * DAffine3::from_rotation_z(insert.number(50, 0.0)?.to_radians());
        let inner = DAffine3::from_scale(scale) * DAffine3::from_translation(-block.point(POINT)?);
        self.count_visit(std::slice::from_ref(block))?;
        self.visits = self.visits.saturating_add(columns.saturating_mul(rows));
        ELEMENTS.check(self.visits)?;
        for cell in 0..columns * rows {
            let offset = spacing * DVec3::new((cell % columns) as f64, (cell / columns) as f64, 0.0);
            self.visit(
                entities,
                Context { transform: outer * DAffine3::from_translation(offset) * inner, ..context },
            )?;
        }
        Ok(())
    }
}
