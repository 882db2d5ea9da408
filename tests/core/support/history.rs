//! What a follower must hold of each bend, from what it wrote before and what has been done to the bend since.

use std::collections::{HashMap, HashSet};

use glam::{DVec3, Vec3};
use splinebend::{Attribute, BendId, BendSet, Mesh, MeshId, VertexLayout};

use super::{assert_matches_reference, attribute};

/// One bend, as it was last written.
struct Written {
    mesh: (MeshId, Mesh),
    origin: DVec3,
    positions: Vec<[f32; 3]>,
}

#[derive(Default)]
pub struct History {
    last: HashMap<BendId, Written>,
    /// The bends that are to show no motion when they are next written.
    reset: HashSet<BendId>,
    /// How often each case has come up.
    cases: HashMap<&'static str, usize>,
}

impl History {
    pub fn note_reset(&mut self, bend: BendId) {
        self.reset.insert(bend);
    }

    /// Call it when the follower is invalidated.
    pub fn forget(&mut self) {
        self.last.clear();
    }

    /// How many vertices a follower must hold of a bend.
    pub fn vertex_count(&self, set: &BendSet, bend: BendId) -> usize {
        match set.is_paused(bend).unwrap() {
            true => self.last.get(&bend).map_or(0, |last| last.positions.len()),
            false => set.vertex_count(bend).unwrap() as usize,
        }
    }

    /// Whether a pool must have draws for a bend. A replaced mesh must differ from the old one.
    pub fn is_drawn(&self, set: &BendSet, bend: BendId) -> bool {
        let has_mesh = |Written { mesh: (id, mesh), .. }: &Written| {
            set.mesh(*id).is_ok_and(|now| now.data() == mesh.data())
        };
        self.vertex_count(set, bend) > 0 && (!set.is_paused(bend).unwrap() || has_mesh(&self.last[&bend]))
    }

    /// Call it for every bend after every update.
    #[track_caller]
    pub fn check(&mut self, set: &BendSet, bend: BendId, layout: &VertexLayout, bytes: &[u8]) {
        let [positions, previous] = [Attribute::Position, Attribute::PreviousPosition]
            .map(|name| attribute::<3>(bytes, layout, name));
        if set.is_paused(bend).unwrap() {
            if !bytes.is_empty() {
                assert!(
                    positions == self.last[&bend].positions && previous == positions,
                    "a paused bend has moved"
                );
                *self.cases.entry("is paused").or_default() += 1;
            }
            return;
        }
        assert_matches_reference(set, bend, layout, bytes);
        let (mesh, origin) =
            (set.mesh_of(bend).unwrap(), set.bend(bend).unwrap().origin.unwrap_or_default().into());
        let now = Written { mesh: (mesh, set.mesh(mesh).unwrap().clone()), origin, positions };
        let is_same_mesh = |last: &Written| last.mesh.0 == mesh && last.mesh.1.data() == now.mesh.1.data();
        let (expected, case) = match (self.reset.remove(&bend), self.last.get(&bend)) {
            (_, None) => (now.positions.clone(), "is new"),
            (true, _) => (now.positions.clone(), "was reset or resumed"),
            (_, Some(last)) if !is_same_mesh(last) => (now.positions.clone(), "has another mesh"),
            (_, Some(last)) if last.positions.len() != now.positions.len() => {
                (now.positions.clone(), "has other copies")
            }
            (_, Some(last)) if last.origin != origin => {
                let shift = (last.origin - origin).as_vec3();
                (
                    last.positions.iter().map(|&at| (Vec3::from(at) + shift).into()).collect(),
                    "has moved its origin",
                )
            }
            (_, Some(last)) if last.positions == now.positions => (now.positions.clone(), "is still"),
            (_, Some(last)) => (last.positions.clone(), "has moved"),
        };
        assert!(previous == expected, "wrong previous positions in a bend that {case}");
        *self.cases.entry(case).or_default() += 1;
        self.last.insert(bend, now);
    }

    #[track_caller]
    pub fn assert_saw_every_case(&self) {
        let cases = &self.cases;
        assert!(
            cases.len() == 8 && cases.values().all(|&count| count >= 20),
            "some cases are too rare: {cases:?}"
        );
    }
}
