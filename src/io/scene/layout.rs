//! From a scene's bend keys to where their copies go.

use glam::Vec2;
use indexmap::{IndexMap, IndexSet};

use super::advice::{self, Traits};
use super::meshes::{MESH, NamedMesh};
use super::names::{find, in_order_of_need};
use super::splines::SPLINE;
use crate::error::check_conflicts;
use crate::io::document::{BendKeys, CornerKey, Defaults, FillKey, MeasureKey, OrderKey, PlaceKey};
use crate::io::limits::{BENDS, INSTANCES, OUTPUT_TRIANGLES, OUTPUT_VERTICES};
use crate::io::{Error, Result};
use crate::weld::check_weld;
use crate::{Arrangement, Assembly, Bend, BendSet, Mesh, Order, Spline, SplineId, Tiling};

/// A spline of the set, as bends find it.
pub(super) struct Track {
    /// What it adds to a name.
    pub suffix: String,
    pub id: SplineId,
    pub traits: Traits,
    /// The greatest scale of its nodes.
    pub scale: f64,
}

/// One bend of the file along one of its splines.
pub(super) struct Layout<'a> {
    pub track: &'a Track,
    /// Each mesh with its name, as the pieces' tiles count them.
    pub tiles: Vec<(&'a str, &'a NamedMesh)>,
    pub assembly: Assembly<'a>,
}

pub(super) struct Planner<'a, 'n> {
    pub set: &'a BendSet,
    pub meshes: &'a IndexMap<String, NamedMesh>,
    pub tracks: &'a IndexMap<String, Vec<Track>>,
    pub defaults: Defaults,
    pub notes: &'n mut IndexSet<String>,
}

/// What messages call a bend.
pub(super) fn item(bends: &[BendKeys], index: usize) -> String {
    bends[index].name.as_ref().map_or_else(|| format!("bends[{index}]"), |name| format!("bend {name:?}"))
}

impl<'a> Planner<'a, '_> {
    /// The layouts of each bend, in the file's order.
    pub fn lay_out_all(&mut self, bends: &'a [BendKeys]) -> Result<Vec<Vec<Layout<'a>>>> {
        let posts = posts_of_each(bends)?;
        let order = in_order_of_need(&posts).map_err(|index| {
            Error::invalid("between leads back to it in a cycle; remove it from one of those bends")
                .in_item(item(bends, index))
        })?;
        let (mut all, mut least) =
            (Vec::from_iter(bends.iter().map(|_| Vec::<Layout>::new())), LeastTotals::default());
        for index in order {
            let (keys, name) = (&bends[index], item(bends, index));
            let mut lay_out = || {
                let (bend, mut layouts) = (keys.bend()?, Vec::new());
                for (path, track) in find(self.tracks, &keys.spline, SPLINE)?.1.iter().enumerate() {
                    let taken =
                        posts[index].iter().flat_map(|&post| all[post][path].assembly.occupied_ranges());
                    let layout =
                        self.lay_out(keys, bend, track, arrangement(keys).with_between(taken), &name)?;
                    least.add(keys, &layout.assembly)?;
                    layouts.push(layout);
                }
                Ok(layouts)
            };
            all[index] = lay_out().map_err(|error: Error| error.in_item(&name))?;
        }
        Ok(all)
    }

    fn lay_out(
        &mut self,
        keys: &'a BendKeys,
        bend: Bend,
        track: &'a Track,
        arrangement: Arrangement,
        name: &str,
    ) -> Result<Layout<'a>> {
        let spline = self.set.spline(track.id)?;
        check_seam(&bend, spline)?;
        let names = keys.start_cap.iter().chain([&keys.mesh]).chain(&keys.variants).chain(&keys.end_cap);
        let tiles = names
            .map(|name| Ok((name.as_str(), find(self.meshes, name, MESH)?.1)))
            .collect::<Result<Vec<_>>>()?;
        let overhangs = tiles.iter().any(|(_, tile)| tile.mesh.index().rigid_beyond.is_some());
        check_conflicts(
            "instances",
            [("rigid_overhang", overhangs && keys.instances == Some(true) && keys.place.is_none())],
        )?;

        let mut meshes = tiles.iter().map(|(_, tile)| tile.mesh.clone());
        let start_cap = keys.start_cap.as_ref().and_then(|_| meshes.next());
        let end_cap = keys.end_cap.as_ref().and_then(|_| meshes.next_back());
        let mut tiling = Tiling::new(meshes)
            .with_caps(start_cap, end_cap)
            .with_order(keys.order.map_or(Order::Cycle, Order::from))
            .with_whole_cycles(self.defaults.closes_loops);
        let first = tiles[usize::from(keys.start_cap.is_some())].1;
        let (mut advice, is_ring) = (Vec::new(), goes_right_round(keys, &bend, spline));
        let covers = matches!(keys.fill, None | Some(FillKey::Stretch | FillKey::Fit | FillKey::Trim));
        // At a cut corner an open tile could not be given a face.
        let is_seamless =
            is_ring && covers && tiles.len() == 1 && !bend.is_rigid() && keys.corner != Some(CornerKey::Cut);
        match first
            .without_ends
            .as_ref()
            .filter(|mesh| is_seamless && meets_itself(mesh, spline.options().twist))
        {
            Some(mesh) if self.defaults.closes_loops => tiling.variants[0] = mesh.clone(),
            Some(_) => advice.push(advice::END_FACES.into()),
            None => {}
        }

        let assembly = Assembly::with_arrangement(&tiling, spline, bend, &arrangement)?;
        let has_cycle = is_ring
            && keys.fill == Some(FillKey::Fit)
            && keys.count.is_none()
            && keys.order != Some(OrderKey::Random);
        if has_cycle && !self.defaults.closes_loops && !assembly.copies().is_multiple_of(tiles.len() as u64) {
            advice.push(advice::BROKEN_CYCLE.into());
        }
        advice.extend(advice::on_bend(keys, &bend, first, &assembly, &track.traits));
        self.notes.extend(advice.into_iter().map(|advice| format!("{name}: {advice}")));
        Ok(Layout { track, tiles, assembly })
    }
}

/// Later steps only add to these, so most jobs that are too large are refused before any work.
#[derive(Default)]
struct LeastTotals {
    pieces: u64,
    instances: u64,
    vertices: u64,
    triangles: u64,
}

impl LeastTotals {
    fn add(&mut self, keys: &BendKeys, assembly: &Assembly) -> Result<()> {
        let levels = keys.lods.as_ref().map_or(1, Vec::len) as u64;
        let add = |total: &mut u64, more: u64| *total = total.saturating_add(more.saturating_mul(levels));
        add(&mut self.pieces, assembly.pieces().len() as u64);
        if keys.instances == Some(true) {
            add(&mut self.instances, assembly.copies());
        } else {
            add(&mut self.vertices, assembly.vertices());
            add(&mut self.triangles, assembly.triangles());
        }
        BENDS.check(self.pieces).and(INSTANCES.check(self.instances))?;
        OUTPUT_VERTICES.check(self.vertices).and(OUTPUT_TRIANGLES.check(self.triangles))?;
        Ok(check_weld(if keys.weld == Some(true) { assembly.triangles() } else { 0 })?)
    }
}

fn arrangement(keys: &BendKeys) -> Arrangement {
    let plain = Arrangement::default()
        .with_trim(keys.fill == Some(FillKey::Trim))
        .with_in_plan(keys.measure == Some(MeasureKey::Plan));
    match &keys.place {
        Some(PlaceKey::At(distances)) => plain.with_at(distances.iter().copied()),
        _ => plain,
    }
}

/// Whether its tiles have a whole loop to themselves.
fn goes_right_round(keys: &BendKeys, bend: &Bend, spline: &Spline) -> bool {
    let [start, end] = bend.interval(spline.measured());
    spline.measured().is_lap(end - start)
        && keys.between.is_empty()
        && keys.start_cap.is_none()
        && keys.end_cap.is_none()
}

/// Whether an extrusion's outline is the same once it has been twisted by an angle.
fn meets_itself(mesh: &Mesh, twist: f64) -> bool {
    const SAME_POINT: f32 = 1e-5;
    const POINTS_TO_TRY: usize = 64;
    let outline = || mesh.data().positions.iter().map(|&[_, y, z]| Vec2::new(y, z));
    let turn = Vec2::from_angle((twist % std::f64::consts::TAU) as f32);
    let mut tried = outline().step_by(mesh.vertex_count().div_ceil(POINTS_TO_TRY));
    tried.all(|point| outline().any(|other| other.distance(turn.rotate(point)) <= SAME_POINT * mesh.radius()))
}

/// On a loop, swapping the ends of an interval would give the other arc.
fn check_seam(bend: &Bend, spline: &Spline) -> Result<()> {
    match (bend.start.unwrap_or(0.0), bend.end) {
        (start, Some(end)) if spline.options().closed && end < start => Err(Error::invalid(format!(
            "end ({end}) is before start ({start}); to cross the loop's seam, add its length to end: \"end\": {:.5}",
            end + spline.length() * ((start - end) / spline.length()).ceil()
        ))),
        _ => Ok(()),
    }
}

/// For each bend, those that its `between` names.
fn posts_of_each(bends: &[BendKeys]) -> Result<Vec<Vec<usize>>> {
    let mut by_name = IndexMap::<String, IndexMap<(&str, bool), Vec<usize>>>::new();
    if bends.iter().any(|keys| !keys.between.is_empty()) {
        for (index, keys) in bends.iter().enumerate() {
            by_name
                .entry(keys.name().into())
                .or_default()
                .entry((&keys.spline, keys.place.is_some()))
                .or_default()
                .push(index);
        }
    }
    let named = |name: &String, spline: &str| {
        let kinds = find(&by_name, name, ["bend", "bends"])?.1;
        kinds.get(&(spline, true)).cloned().ok_or_else(|| match kinds.keys().find(|(_, is_placed)| *is_placed) {
            Some((other, _)) => Error::invalid(format!("between names {name:?}, whose spline is {other:?} and not {spline:?}; put both on one spline")),
            None => Error::invalid(format!("between names {name:?}, which has no place; give it one, or name another bend")),
        })
    };
    let posts = |(index, keys): (usize, &BendKeys)| {
        let lists = keys.between.iter().map(|name| named(name, &keys.spline)).collect::<Result<Vec<_>>>();
        Ok(lists.map_err(|error| error.in_item(item(bends, index)))?.concat())
    };
    bends.iter().enumerate().map(posts).collect()
}
