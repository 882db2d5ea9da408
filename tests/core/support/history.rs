//! What the previous positions of each bend must be, from what its follower wrote the update before.

use std::collections::HashMap;

use splinebend::{Attribute, BendId, BendSet, Mesh, VertexLayout};

use super::attribute;

/// One bend after one update.
struct Written {
    mesh: Mesh,
    origin: [f64; 3],
    positions: Vec<[f32; 3]>,
}

#[derive(Default)]
pub struct History {
    last: HashMap<BendId, Written>,
    /// How often a bend has moved, kept still, and lost its previous positions to an edit.
    moves: usize,
    rests: usize,
    resets: usize,
}

impl History {
    /// Call it for every bend after every update. A replaced mesh must differ from the old one.
    #[track_caller]
    pub fn check(&mut self, set: &BendSet, bend: BendId, layout: &VertexLayout, bytes: &[u8]) {
        let now = Written {
            mesh: set.mesh(set.mesh_of(bend).unwrap()).unwrap().clone(),
            origin: set.bend(bend).unwrap().origin.unwrap_or_default(),
            positions: attribute(bytes, layout, Attribute::Position),
        };
        let continues = |last: &Written| {
            (last.origin, last.positions.len()) == (now.origin, now.positions.len())
                && last.mesh.data() == now.mesh.data()
        };
        let (expected, case) = match self.last.get(&bend) {
            None => (&now.positions, "is new"),
            Some(last) if !continues(last) => {
                self.resets += 1;
                (&now.positions, "has another mesh, origin or number of copies")
            }
            Some(last) if last.positions == now.positions => {
                self.rests += 1;
                (&now.positions, "is still")
            }
            Some(last) => {
                self.moves += 1;
                (&last.positions, "has moved")
            }
        };
        let previous = attribute::<3>(bytes, layout, Attribute::PreviousPosition);
        assert!(previous == *expected, "wrong previous positions in a bend that {case}");
        self.last.insert(bend, now);
    }

    /// Call it when the follower is invalidated.
    pub fn forget(&mut self) {
        self.last.clear();
    }

    #[track_caller]
    pub fn assert_saw_every_case(&self) {
        let counts = [self.moves, self.rests, self.resets];
        assert!(counts.iter().all(|&count| count >= 20), "too few moves, rests or resets: {counts:?}");
    }
}
