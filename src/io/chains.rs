//! Joining loose pieces of line into paths.

use std::collections::HashMap;

use super::route::Note;

/// One piece of a chain.
#[derive(Clone, Copy)]
pub(super) struct Link {
    pub piece: usize,
    pub is_reversed: bool,
}

/// Joins pieces wherever exactly two ends meet. `ends` has the numbers of each piece's first and last point.
/// A chain runs the way that its earliest piece does.
pub(super) fn join(ends: &[[u32; 2]], note: &mut Note) -> Vec<Vec<Link>> {
    let mut meeting = HashMap::<u32, Vec<usize>>::new();
    for (piece, ends) in ends.iter().enumerate() {
        ends.iter().for_each(|&end| meeting.entry(end).or_default().push(piece));
    }
    if meeting.values().any(|pieces| pieces.len() > 2) {
        note("its lines branch, so each stretch between branches is a path of its own".into());
    }
    let (mut is_taken, mut chains) = (vec![false; ends.len()], Vec::new());
    for first in 0..ends.len() {
        if std::mem::replace(&mut is_taken[first], true) {
            continue;
        }
        let mut follow = |mut tip: u32| {
            let mut links = Vec::new();
            while let pair @ [_, _] = &meeting[&tip][..]
                && let Some(&piece) = pair.iter().find(|&&piece| !is_taken[piece])
            {
                let is_reversed = ends[piece][0] != tip;
                (is_taken[piece], tip) = (true, ends[piece][usize::from(!is_reversed)]);
                links.push(Link { piece, is_reversed });
            }
            links
        };
        let (ahead, behind) = (follow(ends[first][1]), follow(ends[first][0]));
        let behind = behind.into_iter().rev().map(|link| Link { is_reversed: !link.is_reversed, ..link });
        chains.push(behind.chain([Link { piece: first, is_reversed: false }]).chain(ahead).collect());
    }
    chains
}
