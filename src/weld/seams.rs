//! Closing the seams where a vertex of one side lies on an edge of the other, as at a cut corner.

use std::collections::HashMap;

use glam::Vec3Swizzles;

use super::patches::edges;
use super::points::Points;
use super::surface::{Face, Shell};
use crate::plan_index::PlanIndex;

/// A point within this many tolerances of an edge is on it, since both of the edge's ends may have moved too.
const ON_EDGE: f64 = 2.0;

/// The points inside an edge, with their fractions of it, in order.
type Stops = Vec<(f64, u32)>;

/// Splits each open edge at the ends of other open edges that lie on it. Returns how many each shell has left.
pub(super) fn close(shells: &mut [Shell], points: &Points) -> Vec<usize> {
    let mut open = open_edges(shells);
    let stops = stops(&open, points);
    if !stops.is_empty() {
        for shell in shells.iter_mut() {
            std::mem::take(&mut shell.faces).into_iter().for_each(|face| shell.push_split(face, &stops));
        }
        open = open_edges(shells);
    }
    let mut counts = vec![0; shells.len()];
    open.iter().for_each(|&(_, shell)| counts[shell as usize] += 1);
    counts
}

/// The edges that more faces run along one way than the other, each once and with its shell.
fn open_edges(shells: &[Shell]) -> Vec<([u32; 2], u32)> {
    let undirected =
        |&([from, to], _): &([u32; 2], u32)| (u64::from(from.min(to)) << 32) | u64::from(from.max(to));
    let mut all = Vec::new();
    for (index, shell) in (0..).zip(shells) {
        all.extend(
            shell.faces.iter().flat_map(|face| edges(shell.points_of(face))).map(|edge| (edge, index)),
        );
    }
    all.sort_unstable_by_key(undirected);
    let is_open =
        |uses: &&[([u32; 2], u32)]| 2 * uses.iter().filter(|([from, to], _)| from < to).count() != uses.len();
    all.chunk_by(|a, b| undirected(a) == undirected(b)).filter(is_open).map(|uses| uses[0]).collect()
}

fn stops(open: &[([u32; 2], u32)], points: &Points) -> HashMap<[u32; 2], Stops> {
    let mut ends: Vec<u32> = open.iter().flat_map(|&(edge, _)| edge).collect();
    ends.sort_unstable();
    ends.dedup();
    // The index is flat, so it looks along the axis in which the points are least spread.
    let [low, high] = [glam::DVec3::min, glam::DVec3::max]
        .map(|pick| ends.iter().map(|&end| points.at(end)).reduce(pick).unwrap_or_default());
    let flat = |point: u32| {
        [points.at(point).yz(), points.at(point).xz(), points.at(point).xy()][(high - low).min_position()]
    };
    let (index, margin) = (PlanIndex::new(ends.iter().map(|&end| [flat(end)])), ON_EDGE * points.tolerance);
    let stops_of = |edge: [u32; 2]| {
        let (from, along) = (points.at(edge[0]), points.at(edge[1]) - points.at(edge[0]));
        let stop = |point: u32| {
            let fraction = (points.at(point) - from).dot(along) / along.length_squared();
            let is_inside = !edge.contains(&point) && fraction > 0.0 && fraction < 1.0;
            (is_inside && points.at(point).distance(from + along * fraction) <= margin)
                .then_some((fraction, point))
        };
        let mut stops: Stops = index.near(edge.map(flat), margin).filter_map(|end| stop(ends[end])).collect();
        stops.sort_by(|a, b| a.0.total_cmp(&b.0));
        (!stops.is_empty()).then_some((edge, stops))
    };
    open.iter().flat_map(|&([from, to], _)| [[from, to], [to, from]]).filter_map(stops_of).collect()
}

impl Shell {
    /// Adds a face, as a fan from the far corner of each edge that has stops.
    fn push_split(&mut self, face: Face, stops: &HashMap<[u32; 2], Stops>) {
        let corners = self.points_of(&face);
        let mut fan = vec![face.vertices];
        for (edge, [from, to]) in edges(corners).into_iter().zip(edges(face.vertices)) {
            let Some(stops) = stops.get(&edge) else { continue };
            let holder = |(index, &triangle): (usize, &[u32; 3])| {
                Some((index, edges(triangle).iter().position(|&own| own == [from, to])?))
            };
            let Some((index, side)) = fan.iter().enumerate().find_map(holder) else { continue };
            let (far, mut last) = (fan.swap_remove(index)[(side + 2) % 3], from);
            for &(fraction, point) in stops.iter().filter(|(_, point)| !corners.contains(point)) {
                let added = self.points.len() as u32;
                self.data.push_between(from as usize, to as usize, fraction as f32);
                self.points.push(point);
                fan.push([std::mem::replace(&mut last, added), added, far]);
            }
            fan.push([last, to, far]);
        }
        self.faces.extend(fan.into_iter().map(|vertices| Face { vertices, ..face }));
    }
}
