//! Joining the curves of one layer where their ends meet.

use std::collections::{HashMap, HashSet};

use glam::{DVec3, I64Vec3};

use crate::Node;
use crate::io::chains::join;
use crate::io::route::{Note, Route};

/// Ends meet if they are within this share of the layer's median curve. Files round their numbers.
const MEETING: f64 = 2e-4;

pub(super) fn joined(curves: Vec<Route>, note: &mut Note) -> Vec<Vec<Node>> {
    let position = |node: &Node| DVec3::from(node.position);
    let size = |nodes: &[Node]| {
        nodes.windows(2).map(|pair| position(&pair[0]).distance(position(&pair[1]))).sum::<f64>()
    };
    let mut sizes = Vec::from_iter(curves.iter().map(|curve| size(&curve.nodes)));
    sizes.sort_by(f64::total_cmp);
    let mut places = Places { reach: MEETING * sizes[sizes.len() / 2], cells: HashMap::new(), count: 0 };

    let (loops, open): (Vec<_>, Vec<_>) = curves.into_iter().partition(Route::ends_where_it_began);
    let (mut pieces, mut ends, mut seen) = (Vec::new(), Vec::new(), HashSet::new());
    for Route { nodes, .. } in open {
        let [first, last] = [&nodes[0], &nodes[nodes.len() - 1]].map(|node| places.number(position(node)));
        // A curve that is drawn twice looks like one, and would make a branch.
        let controls = nodes.iter().map(|node| {
            position(node)
                + [node.handle_in, node.handle_out].into_iter().flatten().map(DVec3::from).sum::<DVec3>()
        });
        let middle = places.number(controls.sum::<DVec3>() / nodes.len() as f64);
        if seen.insert((first.min(last), first.max(last), middle, nodes.len())) {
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
