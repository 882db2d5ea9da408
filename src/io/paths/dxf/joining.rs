//! Joining the curves of one layer where their ends meet.

use std::collections::HashMap;

use glam::{DVec3, I64Vec3};

use crate::Node;
use crate::io::chains::join;
use crate::io::route::{Note, Route};

/// Ends meet if they are within this share of the layer's median curve. Files round their numbers.
const MEETING: f64 = 2e-4;
/// But never if they are further apart than this, in the drawing's units. Long rails lie close together.
const WIDEST_GAP: f64 = 0.01;

pub(super) fn joined(curves: Vec<Route>, note: &mut Note) -> Vec<Vec<Node>> {
    let position = |node: &Node| DVec3::from(node.position);
    let size = |nodes: &[Node]| {
        nodes.windows(2).map(|pair| position(&pair[0]).distance(position(&pair[1]))).sum::<f64>()
    };
    let mut sizes = Vec::from_iter(curves.iter().map(|curve| size(&curve.nodes)));
    sizes.sort_by(f64::total_cmp);
    let mut places =
        Places { reach: (MEETING * sizes[sizes.len() / 2]).min(WIDEST_GAP), cells: HashMap::new(), count: 0 };

    let is_loop = |nodes: &[Node]| {
        (position(&nodes[0]) - position(&nodes[nodes.len() - 1])).abs().max_element() <= places.reach
    };
    let (loops, open): (Vec<_>, Vec<_>) = curves.into_iter().partition(|curve| is_loop(&curve.nodes));
    let (mut pieces, mut ends, mut first_between) = (Vec::<Vec<Node>>::new(), Vec::new(), HashMap::new());
    for Route { nodes, .. } in open {
        let [first, last] = [&nodes[0], &nodes[nodes.len() - 1]].map(|node| places.number(position(node)));
        // A curve that is drawn twice looks like one, and would make a branch.
        let earlier = *first_between.entry([first.min(last), first.max(last)]).or_insert(pieces.len());
        if !pieces.get(earlier).is_some_and(|earlier| coincide(earlier, &nodes, places.reach)) {
            pieces.push(nodes);
            ends.push([first, last]);
        }
    }
    let mut paths = Vec::new();
    for links in join(&ends, note) {
        let mut path: Vec<Node> = Vec::new();
        for link in &links {
            let mut nodes = std::mem::take(&mut pieces[link.piece]);
            if link.is_reversed {
                nodes.reverse();
                nodes.iter_mut().for_each(|node| std::mem::swap(&mut node.handle_in, &mut node.handle_out));
            }
            nodes[0].handle_in = path.pop().and_then(|last| last.handle_in);
            path.append(&mut nodes);
        }
        if let ([first, .., last], [_, _, ..]) = (&mut path[..], &links[..])
            && places.number(position(first)) == places.number(position(last))
        {
            last.position = first.position;
        }
        paths.push(path);
    }
    paths.extend(loops.into_iter().map(|curve| curve.nodes));
    paths
}

/// Whether two curves have the same control points, in either direction.
fn coincide(first: &[Node], second: &[Node], reach: f64) -> bool {
    let controls = |nodes: &[Node]| {
        let around = |node: &Node| {
            [node.handle_in, None, node.handle_out]
                .map(|handle| DVec3::from(node.position) + DVec3::from(handle.unwrap_or_default()))
        };
        Vec::from_iter(nodes.iter().flat_map(around))
    };
    let is_near = |(own, other): (&DVec3, &DVec3)| own.abs_diff_eq(*other, reach);
    first.len() == second.len() && {
        let (first, second) = (controls(first), controls(second));
        first.iter().zip(&second).all(is_near) || first.iter().rev().zip(&second).all(is_near)
    }
}

/// Numbers points, and gives those within `reach` of an earlier one its number.
struct Places {
    reach: f64,
    /// The first point in each cube whose side is `reach`.
    cells: HashMap<I64Vec3, (DVec3, u32)>,
    count: u32,
}

impl Places {
    fn number(&mut self, point: DVec3) -> u32 {
        let cell = (point / self.reach).floor().as_i64vec3();
        let mut around = (0..27).map(|at| cell.saturating_add(I64Vec3::new(at % 3, at / 3 % 3, at / 9) - 1));
        let is_near = |&&(other, _): &&(DVec3, u32)| (other - point).abs().max_element() <= self.reach;
        around.find_map(|cell| Some(self.cells.get(&cell).filter(is_near)?.1)).unwrap_or_else(|| {
            self.count += 1;
            self.cells.insert(cell, (point, self.count));
            self.count
        })
    }
}
