//! Dropping nodes, by Douglas and Peucker's method: start with the ends, and bring back the worst node until the
//! path is close. Distances are taken to the real curves, since automatic handles follow the nodes that are kept.

use std::collections::HashSet;

use glam::{DVec2, DVec3};

use super::source::Source;
use crate::error::{Result, check_distance};
use crate::spline::{Bezier, MeasuredSpline, Node, Spline};

/// Points of each old curve that must be near the new one, and their share of the tolerance.
const PROBES: u32 = 8;
const PROBE_MARGIN: f64 = 0.97;
/// How far a dropped node's roll, in radians, or its scale or up, as a fraction, may be from what takes its place.
const VALUE_TOLERANCE: f64 = 0.01;
/// After this many rounds the middle node comes back, and not the worst, which bounds the time.
const GREEDY_ROUNDS: usize = 24;
/// Within this many tolerances a node may be noise, and so many of its neighbours on each side are tried in its place.
const NOISE: f64 = 2.5;
const NEIGHBOURS: usize = 8;

impl Spline {
    /// Returns a spline of fewer nodes that stays within `tolerance` scene units of this one. It keeps the first
    /// node, an open spline's last, and any at which roll, scale or up changes course.
    ///
    /// # Errors
    ///
    /// - [`Error::InvalidNumber`](crate::Error::InvalidNumber) unless `tolerance` is positive and at most 1e12.
    /// - [`Error::Conflict`](crate::Error::Conflict) if the spline has a [`compat`](crate::SplineOptions::compat).
    pub fn simplified(&self, tolerance: f64) -> Result<Self> {
        check_distance("the tolerance to simplify to", tolerance)?;
        let Some(Source { spline }) = Source::new(self, "simplify")? else { return Ok(self.clone()) };
        let (old, count) = (Old { spline, tolerance }, self.nodes().len());
        let mut kept = vec![0, if spline.options.closed { old.furthest_node() } else { count - 1 }];
        // A curve depends on its own nodes and their neighbours.
        let mut close: HashSet<[usize; 4]> = HashSet::new();
        let mut round = 0;
        loop {
            let nodes: Vec<Node> = (0..kept.len()).map(|index| old.kept_node(&kept, index)).collect();
            let mut needed = Vec::new();
            for curve in 0..kept.len() - usize::from(!spline.options.closed) {
                let [before, next] = spline.options.neighbours(curve, kept.len());
                let [_, after] = spline.options.neighbours(next, kept.len());
                let key @ [_, from, to, _] = [before, curve, next, after].map(|index| kept[index]);
                if close.contains(&key) {
                    continue;
                }
                let ends @ [_, end] = [from, if to > from { to } else { count }];
                match old.worst_node(ends, &Bezier::leaving(&nodes, spline.options, curve)) {
                    None => close.extend([key]),
                    // Nothing was dropped here, so it is the handles that changed.
                    Some(_) if end == from + 1 => needed.extend(
                        [from, to].into_iter().flat_map(|node| spline.options.neighbours(node, count)),
                    ),
                    Some((worst, excess)) if round < GREEDY_ROUNDS => {
                        let worst = worst.clamp(from + 1, end - 1);
                        needed.push(if excess < NOISE { old.steadiest_node(ends, worst) } else { worst });
                    }
                    Some(_) => needed.push(from.midpoint(end)),
                }
            }
            let before = kept.len();
            kept.extend(needed);
            kept.sort_unstable();
            kept.dedup();
            if kept.len() == before {
                return Self::with_options(nodes, self.options());
            }
            round += 1;
        }
    }
}

/// The spline that is being simplified. On a loop, the count of nodes stands for the first one again.
struct Old<'a> {
    spline: MeasuredSpline<'a>,
    tolerance: f64,
}

impl Old<'_> {
    fn node(&self, index: usize) -> &Node {
        &self.spline.nodes[index % self.spline.nodes.len()]
    }

    fn distance(&self, node: usize) -> f64 {
        self.spline.table.curves.get(node).map_or(self.spline.length(), |curve| curve.distance[0])
    }

    fn furthest_node(&self) -> usize {
        let gap =
            |&node: &usize| DVec3::from(self.node(node).position).distance(self.node(0).position.into());
        (1..self.spline.nodes.len()).max_by(|a, b| gap(a).total_cmp(&gap(b))).unwrap_or(1)
    }

    /// One of the nodes that are kept. Its stated handles grow with their curves.
    fn kept_node(&self, kept: &[usize], index: usize) -> Node {
        let (at, count, options) = (kept[index], self.spline.nodes.len(), self.spline.options);
        let node = *self.node(at);
        let Some(handles) = node.stated_handles() else { return node };
        let [old, new] =
            [options.neighbours(at, count), options.neighbours(index, kept.len()).map(|index| kept[index])];
        let [handle_in, handle_out] = [0, 1].map(|side| {
            let [old, new] = [old[side], new[side]]
                .map(|other| DVec3::from(self.node(other).position).distance(node.position.into()));
            handles[side] * if old > 0.0 { new / old } else { 1.0 }
        });
        if old == new { node } else { node.with_handle_in(handle_in).with_handle_out(handle_out) }
    }

    /// The node near which a new curve is furthest from the old ones between its ends, and how far in tolerances, unless
    /// it is close. A change of roll, scale or up counts as infinitely far.
    fn worst_node(&self, ends @ [from, to]: [usize; 2], new: &Bezier) -> Option<(usize, f64)> {
        let (mut worst, mut furthest) = ((1.0, None), 0.0_f64);
        for node in from..to {
            let old = Bezier::leaving(self.spline.nodes, self.spline.options, node);
            for probe in 0..PROBES {
                let excess = gap(new, old.point(f64::from(probe) / f64::from(PROBES)))
                    / (PROBE_MARGIN * self.tolerance);
                furthest = furthest.max(excess);
                let excess = if probe == 0 && node > from {
                    excess.max(self.change(ends, node) / VALUE_TOLERANCE)
                } else {
                    excess
                };
                if excess > worst.0 {
                    worst = (excess, Some(node + usize::from(2 * probe > PROBES)));
                }
            }
        }
        Some((worst.1?, if worst.0 > furthest { f64::INFINITY } else { furthest }))
    }

    /// Of the nodes about the worst, the one whose two chords stay nearest to all between the ends. In noise the worst
    /// node is an outlier, and a path through those would zigzag.
    fn steadiest_node(&self, [from, to]: [usize; 2], worst: usize) -> usize {
        let position = |node: usize| DVec3::from(self.node(node).position);
        let furthest = |[from, to]: [usize; 2]| {
            (from + 1..to).map(move |node| gap_to_chord([position(from), position(to)], position(node)))
        };
        let stray =
            |node: usize| (furthest([from, node]).chain(furthest([node, to])).fold(0.0, f64::max), node);
        let near = worst.saturating_sub(NEIGHBOURS).max(from + 1)..(worst + NEIGHBOURS + 1).min(to);
        near.map(stray).fold(stray(worst), |best, next| if next.0 < best.0 { next } else { best }).1
    }

    /// How much a node's roll, scale or up would change if it were dropped from between two others.
    fn change(&self, [from, to]: [usize; 2], node: usize) -> f64 {
        let fraction = (self.distance(node) - self.distance(from))
            / (self.distance(to) - self.distance(from)).max(f64::MIN_POSITIVE);
        let ([first, last, node], [eased, _]) =
            ([from, to, node].map(|node| self.node(node)), self.spline.options.eased(fraction));
        let roll = (first.roll + (last.roll - first.roll) * eased - node.roll).abs();
        let scale = DVec2::from(first.scale).lerp(last.scale.into(), eased).distance(node.scale.into());
        let up = first.up_or_default().lerp(last.up_or_default(), fraction).normalize_or_zero();
        let has_up = node.up.is_some() || !self.spline.options.has_minimal_twist();
        let up = if has_up { up.distance(node.up_or_default().normalize()) } else { 0.0 };
        roll.max(up).max(scale / DVec2::from(node.scale).abs().max_element().max(1.0))
    }
}

/// The distance from a point to a curve, or a little more.
fn gap(curve: &Bezier, point: DVec3) -> f64 {
    const STARTS: u32 = 8;
    const STEPS: u32 = 4;
    if curve.is_straight() {
        return gap_to_chord([curve.start, curve.start + curve.chord()], point);
    }
    let at = |t: f64| (curve.point(t).distance(point), t);
    let starts = (0..=STARTS).map(|start| at(f64::from(start) / f64::from(STARTS)));
    let (mut least, mut t) =
        starts.fold((f64::INFINITY, 0.0), |best, next| if next < best { next } else { best });
    for _ in 0..STEPS {
        let velocity = curve.derivatives(t)[0];
        t = (t + (point - curve.point(t)).dot(velocity) / velocity.length_squared().max(f64::MIN_POSITIVE))
            .clamp(0.0, 1.0);
        least = least.min(at(t).0);
    }
    least
}

fn gap_to_chord([start, end]: [DVec3; 2], point: DVec3) -> f64 {
    let (chord, offset) = (end - start, point - start);
    offset
        .distance(chord * (offset.dot(chord) / chord.length_squared().max(f64::MIN_POSITIVE)).clamp(0.0, 1.0))
}
