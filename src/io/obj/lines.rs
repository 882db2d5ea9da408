//! An OBJ file's `l` statements, as paths.

use std::collections::{HashMap, HashSet};

use indexmap::IndexMap;

use super::parse::Obj;
use crate::Node;
use crate::io::chains::join;
use crate::io::limits::NODES;
use crate::io::route::{Note, Route, UpAxis};
use crate::io::{Error, Result};

pub(in crate::io) fn read_polylines(text: &str, up: UpAxis, note: &mut Note) -> Result<Vec<Route>> {
    let obj = Obj::parse(text)?;
    if obj.lines.is_empty() {
        return Err(Error::invalid(
            "it has no `l` lines to follow; export a curve without bevel, or edges without faces",
        ));
    }
    NODES.check(obj.lines.iter().map(|line| line.corners.len() - 1).sum::<usize>())?;
    obj.unread_note().into_iter().for_each(&mut *note);

    // Some exporters give each edge vertices of its own, so vertices in one place count as one.
    let mut first_at = HashMap::new();
    let mut weld = |vertex: u32| {
        *first_at.entry(obj.positions[vertex as usize].map(|value| (value + 0.0).to_bits())).or_insert(vertex)
    };
    let mut pieces_by_name = IndexMap::<_, Vec<Vec<u32>>>::new();
    for line in &obj.lines {
        let mut piece: Vec<u32> =
            obj.corners[line.corners.clone()].iter().map(|corner| weld(corner.position)).collect();
        piece.dedup();
        pieces_by_name.entry(&obj.groups[line.group].name).or_default().push(piece);
    }
    let mut routes = Vec::new();
    for (name, pieces) in pieces_by_name {
        for chain in chains(pieces, note) {
            let nodes = chain.iter().map(|&vertex| Node::new(up.to_y_up(obj.positions[vertex as usize])));
            routes.push(Route::new(name.clone(), nodes.collect()));
        }
    }
    Ok(routes)
}

/// Joins pieces wherever exactly two ends meet. The result does not depend on the order of loose
/// edges: their chain starts at its lowest vertex, or lowest end, and heads for the lower neighbour.
fn chains(mut pieces: Vec<Vec<u32>>, note: &mut Note) -> Vec<Vec<u32>> {
    let mut seen = HashSet::new();
    pieces.retain(|piece| match piece[..] {
        [a, b] => seen.insert([a.min(b), a.max(b)]),
        _ => piece.len() > 2,
    });
    let ends = Vec::from_iter(pieces.iter().map(|piece| [piece[0], piece[piece.len() - 1]]));
    let mut chains = Vec::new();
    for links in join(&ends, note) {
        let mut chain = Vec::new();
        for link in &links {
            if link.is_reversed {
                pieces[link.piece].reverse();
            }
            chain.pop();
            chain.extend(&pieces[link.piece]);
        }
        if links.len() > 1 && chain.len() == links.len() + 1 {
            orient(&mut chain);
        }
        chains.push(chain);
    }
    chains.sort();
    chains
}

fn orient(chain: &mut Vec<u32>) {
    if chain.first() == chain.last() {
        chain.pop();
        let lowest = (0..chain.len()).min_by_key(|&at| chain[at]).unwrap_or(0);
        chain.rotate_left(lowest);
        chain.push(chain[0]);
    }
    if chain.iter().rev().lt(chain.iter()) {
        chain.reverse();
    }
}
